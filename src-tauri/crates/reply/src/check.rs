//! The reply check. The host's own sentences are held against the evidence whole. Other English
//! passes through `words`, `sentences`, `claims`, `subjects` and `judge`, and the rest is `foreign`.

use crate::host::{self, Recognised, Ruling};
use crate::judge::{Judge, answers};
use crate::language::Language;
use crate::report::Report;
use crate::sentences::{self, Sentence};
use crate::span::Span;
use crate::words::{self, Tag, Token, Value};
use crate::{Grounds, MAX_CHARS, ProblemKind, Reply, Verdict, foreign};
use std::collections::HashMap;

const UNSETTLED: &str = "The evidence does not settle this sentence.";

pub fn check(text: &str, grounds: &Grounds<'_>) -> Reply {
    let chars: Vec<char> = text.chars().take(MAX_CHARS + 1).collect();
    let mut report = Report::new(grounds);
    if chars.len() > MAX_CHARS {
        let why = format!("The reply is longer than the limit of {MAX_CHARS} characters.");
        report.block(ProblemKind::TooLong, Span { start: MAX_CHARS, end: chars.len() }, why, None);
        return report.finish(text, &chars, &[]);
    }
    if chars.iter().all(|&c| c.is_whitespace() || words::is_invisible(c)) {
        let whole = Span { start: 0, end: chars.len() };
        report.block(ProblemKind::Unsettled, whole, "The reply is empty.", None);
    }
    if let Some(start) = chars.iter().position(|c| matches!(c, '\u{202d}' | '\u{202e}')) {
        let why = "A hidden character here changes the order in which the text is shown.";
        let span = Span { start, end: start + 1 };
        report.block(ProblemKind::Unsettled, span, why, Some(String::new()));
    }

    let recognised = host::recognise(&chars, grounds).into_iter();
    let (unproven, own): (Vec<_>, Vec<_>) =
        recognised.partition(|it| matches!(it.ruling, Ruling::Unproven));
    let spans_of = |wanted: fn(&Recognised) -> bool| -> Vec<Span> {
        own.iter().filter(|it| wanted(it)).map(|it| it.span).collect()
    };
    let tokens = words::tokens(&chars, grounds, &mut report);
    // The host's English stays, since "it" in the next sentence may point into it.
    let tokens = without(tokens, &spans_of(|it| it.language != Language::En || is_exempt(it)));
    let sentences = sentences::sentences(&tokens, &chars);
    let own_spans = spans_of(|_| true);
    let is_prose = |sentence: &&Sentence<'_>| !sentence.span.is_within(&own_spans);
    let prose: Vec<_> = sentences.iter().filter(is_prose).collect();
    let all_foreign = foreign::is_foreign(&prose, &chars);

    let mut unreadable = Vec::new();
    let mut judge = Judge::new(grounds, &chars, &tokens, &sentences, &mut report);
    for sentence in &sentences {
        if is_prose(&sentence) && (all_foreign || sentence.is_foreign(&chars)) {
            unreadable.push(sentence);
        } else {
            judge.sentence(sentence);
        }
    }
    answers::finish(judge);
    foreign::check(&unreadable, &chars, grounds, &mut report);

    report.forget(&own_spans);
    let mut spans: Vec<Span> = prose.iter().map(|sentence| sentence.span).collect();
    spans.extend(&own_spans);
    spans.sort_by_key(|span| span.end);
    let mut in_english = HashMap::new();
    for recognised in own.into_iter().chain(unproven) {
        rule_on(recognised, grounds, &mut in_english, &mut report);
    }
    report.finish(text, &chars, &spans)
}

fn is_exempt(recognised: &Recognised) -> bool {
    matches!(recognised.ruling, Ruling::Exempt)
}

/// Each stretch that is taken out ends the sentence before it.
fn without(tokens: Vec<Token>, spans: &[Span]) -> Vec<Token> {
    let blank = |token: Token| match token.span.is_within(spans) {
        true => Token { tag: Tag::Stop, value: Value::None, ..token },
        false => token,
    };
    tokens.into_iter().map(blank).collect()
}

/// `in_english` keeps the verdicts on the doubtful sentences so far.
fn rule_on(
    Recognised { span, ruling, .. }: Recognised,
    grounds: &Grounds<'_>,
    in_english: &mut HashMap<String, Verdict>,
    report: &mut Report<'_>,
) {
    match ruling {
        Ruling::Exempt => {}
        Ruling::Unproven | Ruling::Unsettled => {
            report.review(ProblemKind::Unsettled, span, UNSETTLED)
        }
        Ruling::True { is_completion: true, .. } if grounds.stale => {
            let why = "The provider could not be read just now, so this cannot be said to be done.";
            report.block(ProblemKind::Stale, span, why, None);
        }
        Ruling::True { facts, .. } => {
            facts.into_iter().for_each(|(span, about)| report.verified(span, &about));
        }
        Ruling::False { kind, span, why, fix } => report.block(kind, span, why, fix),
        Ruling::Doubtful { in_english: text } => {
            match in_english.entry(text).or_insert_with_key(|text| check(text, grounds).verdict) {
                Verdict::Block => {
                    let why = "The evidence contradicts this sentence.";
                    report.block(ProblemKind::WrongStatus, span, why, None);
                }
                Verdict::Pass | Verdict::Review => {
                    report.review(ProblemKind::Unsettled, span, UNSETTLED)
                }
            }
        }
    }
}
