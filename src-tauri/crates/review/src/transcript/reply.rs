//! A reply with the step behind each of its facts, and how it differs from the draft.

use std::time::Duration;

use counterfoil_domain::rules::grounds::CaseGrounds;
use counterfoil_facts::Time;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use ts_rs::TS;

use super::Reading;

/// After this the comparison gets coarser, and stays true.
const COMPARING_TAKES: Duration = Duration::from_secs(1);

/// Checked by today's rules against the evidence as it then stood.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CheckedReply {
    /// Together they spell the reply.
    pub parts: Vec<ReplyPart>,
    /// Empty unless a released reply differs from the driver's draft.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ReplyPart {
    pub text: String,
    /// For a verified fact, the step that told it: a tool result, or a later read that changed it.
    pub source: Option<u64>,
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Edit {
    pub kind: EditKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    Kept,
    Removed,
    Added,
}

impl CheckedReply {
    pub(super) fn of(text: &str, draft: Option<&str>, at: Time, reading: &Reading<'_>) -> Self {
        let reply = CaseGrounds::new(&reading.case, reading.wording, at).check(text);
        let facts = reply.facts.iter().map(|fact| {
            let source = fact.payments.iter().filter_map(|id| reading.sources.get(id)).max();
            (fact.start, fact.end, source.copied(), None)
        });
        let problems = reply.problems.iter().map(|it| (it.start, it.end, None, Some(&it.message)));
        let mut marks: Vec<_> = problems.chain(facts).collect();
        marks.sort_by_key(|(start, ..)| *start);

        let mut chars = text.chars();
        let mut done = 0;
        let mut parts = Vec::new();
        let mut cut = |end: usize, source, problem: Option<&String>| {
            let text: String = chars.by_ref().take(end.saturating_sub(done)).collect();
            done = done.max(end);
            parts.extend((!text.is_empty()).then(|| ReplyPart {
                text,
                source,
                problem: problem.cloned(),
            }));
        };
        for (start, end, source, problem) in marks {
            cut(start, None, None);
            cut(end, source, problem);
        }
        cut(usize::MAX, None, None);
        let edits = draft.filter(|draft| *draft != text && !draft.is_empty());
        Self { parts, edits: edits.map(|draft| compare(draft, text)).unwrap_or_default() }
    }
}

/// Each changed passage comes whole: first what was removed, then what was added.
fn compare(draft: &str, released: &str) -> Vec<Edit> {
    let diff = TextDiff::configure().timeout(COMPARING_TAKES).diff_words(draft, released);
    let changes: Vec<_> = diff.iter_all_changes().collect();
    // A space that two rewritten passages happen to share would chop them into single words.
    let kept = |index: usize| {
        let changed =
            |it: Option<&similar::Change<&str>>| it.is_some_and(|it| it.tag() != ChangeTag::Equal);
        let between =
            changed(changes.get(index.wrapping_sub(1))) && changed(changes.get(index + 1));
        changes[index].tag() == ChangeTag::Equal && !(between && changes[index].value() == " ")
    };
    let indexes: Vec<_> = (0..changes.len()).collect();
    let mut edits = Vec::new();
    for passage in indexes.chunk_by(|one, next| kept(*one) == kept(*next)) {
        let without = |tag| -> String {
            let words = passage.iter().map(|index| &changes[*index]);
            words.filter(|word| word.tag() != tag).map(|word| word.value()).collect()
        };
        let old = without(ChangeTag::Insert);
        let new = without(ChangeTag::Delete);
        match kept(passage[0]) {
            true => edits.push((EditKind::Kept, new)),
            false => edits.extend([(EditKind::Removed, old), (EditKind::Added, new)]),
        }
    }
    let edits = edits.into_iter().filter(|(_, text)| !text.is_empty());
    edits.map(|(kind, text)| Edit { kind, text }).collect()
}

#[test]
fn a_rewritten_passage_is_one_removal_and_one_addition() {
    let edits = compare("Hello, we are sorry. Bye", "Hello, many thanks indeed! Bye");
    let edits: Vec<_> = edits.iter().map(|edit| (edit.kind, edit.text.as_str())).collect();
    let expected = [
        (EditKind::Kept, "Hello, "),
        (EditKind::Removed, "we are sorry."),
        (EditKind::Added, "many thanks indeed!"),
        (EditKind::Kept, " Bye"),
    ];
    assert_eq!(edits, expected);
}
