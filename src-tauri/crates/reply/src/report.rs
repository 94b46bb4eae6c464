//! Collects problems and verified spans into a [`Reply`].

use crate::span::Span;
use crate::{Grounds, Problem, ProblemKind, Reply, Verdict, VerifiedFact};

/// A problem quotes no more than this on either side of itself, so that the result stays linear.
const QUOTED: usize = 500;
/// A verified span names no more payments than this.
const NAMED: usize = 20;

pub(super) struct Report<'a> {
    grounds: &'a Grounds<'a>,
    problems: Vec<Problem>,
    facts: Vec<VerifiedFact>,
    /// The sentences that no rule could read, in order.
    unread: Vec<Span>,
}

impl<'a> Report<'a> {
    pub(super) fn new(grounds: &'a Grounds<'a>) -> Self {
        Self { grounds, problems: Vec::new(), facts: Vec::new(), unread: Vec::new() }
    }

    pub(super) fn block(
        &mut self,
        kind: ProblemKind,
        span: Span,
        why: impl Into<String>,
        fix: Option<String>,
    ) {
        self.add(Verdict::Block, kind, span, why.into(), fix);
    }

    pub(super) fn review(&mut self, kind: ProblemKind, span: Span, why: impl Into<String>) {
        self.add(Verdict::Review, kind, span, why.into(), None);
    }

    pub(super) fn add(
        &mut self,
        verdict: Verdict,
        kind: ProblemKind,
        span: Span,
        message: String,
        fix: Option<String>,
    ) {
        let Span { start, end } = span;
        self.problems.push(Problem {
            kind,
            verdict,
            start,
            end,
            message,
            fix,
            sentence: String::new(),
        });
    }

    pub(super) fn confirm_once(&mut self, unread: Vec<Span>) {
        self.unread = unread;
    }

    /// Drops the rulings within `spans`.
    pub(super) fn forget(&mut self, spans: &[Span]) {
        let is_outside = |start, end| !Span { start, end }.is_within(spans);
        self.facts.retain(|it| is_outside(it.start, it.end));
        self.problems.retain(|it| is_outside(it.start, it.end));
    }

    /// How many rulings there have been.
    pub(super) fn len(&self) -> usize {
        self.problems.len() + self.facts.len()
    }

    /// The evidence bears `span` out, unless it is too old to.
    pub(super) fn verified(&mut self, span: Span, payments: &[usize]) {
        if self.grounds.stale {
            let why = "The provider could not be read just now. This was so at the last reading.";
            return self.review(ProblemKind::Stale, span, why);
        }
        let payments =
            payments.iter().take(NAMED).map(|&at| self.grounds.payments[at].id.clone()).collect();
        self.facts.push(VerifiedFact { start: span.start, end: span.end, payments });
    }

    /// `sentences` are in order, and do not overlap.
    pub(super) fn finish(self, text: &str, chars: &[char], sentences: &[Span]) -> Reply {
        let Self { mut problems, mut facts, unread, .. } = self;
        // One confirmation covers all that could not be read, but no amount or id that is unknown.
        problems.retain(|it| {
            it.verdict == Verdict::Block
                || matches!(it.kind, ProblemKind::WrongAmount | ProblemKind::UnverifiedId)
                || !Span { start: it.start, end: it.end }.is_within(&unread)
        });
        problems.sort_by_key(|problem| {
            (problem.start, problem.end, std::cmp::Reverse(problem.verdict))
        });
        problems.dedup_by_key(|problem| (problem.start, problem.end));
        for problem in &mut problems {
            let around = sentences.get(sentences.partition_point(|span| span.end <= problem.start));
            let (start, end) =
                around.map_or((problem.start, problem.end), |span| (span.start, span.end));
            let start = start.clamp(problem.start.saturating_sub(QUOTED), problem.start);
            problem.sentence =
                chars[start..end.clamp(problem.end, problem.end + QUOTED)].iter().collect();
        }

        facts.sort_by_key(|fact| (fact.start, fact.end));
        facts.dedup_by_key(|fact| fact.start);
        facts.retain(|fact| {
            problems.binary_search_by_key(&fact.start, |problem| problem.start).is_err()
        });
        problems.extend(unread_problem(&unread, chars));
        problems.sort_by_key(|problem| problem.start);
        let verdict = problems.iter().map(|problem| problem.verdict).max().unwrap_or(Verdict::Pass);
        Reply { text: text.to_owned(), verdict, problems, facts }
    }
}

/// It marks the first unbroken stretch of unread sentences, and quotes them all.
fn unread_problem(unread: &[Span], chars: &[char]) -> Option<Problem> {
    let follows =
        |one: &Span, next: &Span| chars[one.end..next.start].iter().all(|c| !c.is_alphanumeric());
    let stretches = unread.chunk_by(follows).filter_map(|run| Some(run.first()?.to(*run.last()?)));
    let stretches: Vec<Span> = stretches.collect();
    let texts = stretches.iter().map(|span| chars[span.start..span.end].iter().collect::<String>());
    let Span { start, end } = *stretches.first()?;
    Some(Problem {
        kind: ProblemKind::OtherLanguage,
        verdict: Verdict::Review,
        start,
        end,
        message: "Only the ids, amounts and cards of this text were checked. Confirm what it says."
            .into(),
        fix: None,
        sentence: texts.collect::<Vec<_>>().join(" … "),
    })
}
