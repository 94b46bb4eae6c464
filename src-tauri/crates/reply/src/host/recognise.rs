//! Finds the host's own sentences in a reply.

use std::collections::HashMap;

use super::facts::{Purpose, true_statements};
use super::found::{Found, find};
use super::frame::{greeting, references, signature};
use super::ruling::{Recognised, rule, says};
use super::say::Say;
use crate::Grounds;

/// In order, and never overlapping.
pub fn recognise(chars: &[char], grounds: &Grounds<'_>) -> Vec<Recognised> {
    let greeting = greeting(chars, grounds);
    let body_start = greeting.as_ref().map_or(0, |it| it.span.end);
    let signature = signature(chars, grounds).filter(|it| it.span.start >= body_start);
    let body = &chars[..signature.as_ref().map_or(chars.len(), |it| it.span.start)];
    let (found, mut recognised) = scan(body, body_start, grounds);
    let mut truths = HashMap::new();
    for Found { pattern, .. } in &found {
        truths
            .entry(pattern.say)
            .or_insert_with(|| true_statements(pattern.say, Purpose::Checking, grounds));
    }
    let purchases = found.iter().filter(|it| it.pattern.say == Say::About);
    let named = purchases
        .flat_map(|it| truths[&Say::About].iter().filter(|truth| says(it, truth, grounds)));
    let topic = named.flat_map(|truth| truth.about.iter().copied()).collect();
    recognised.extend(found.iter().filter_map(|it| {
        let ruling = rule(it, &truths[&it.pattern.say], &topic, grounds)?;
        Some(Recognised { span: it.span, language: it.pattern.language, ruling })
    }));
    recognised.extend(greeting.into_iter().chain(signature));
    recognised.sort_by_key(|it| it.span.start);
    recognised
}

/// The sentences that have a pattern's shape, and the lines of references.
fn scan(
    body: &[char],
    start: usize,
    grounds: &Grounds<'_>,
) -> (Vec<Found<'static>>, Vec<Recognised>) {
    let mut found = Vec::new();
    let mut lines = Vec::new();
    let mut previous_end = start;
    for at in start..body.len() {
        let is_letter = body[at].is_alphabetic() || body[at] == '¿';
        if at < previous_end || !is_letter || !begins_a_sentence(body, at, previous_end) {
            continue;
        }
        if let Some(line) = references(body, at, grounds) {
            previous_end = line.span.end;
            lines.push(line);
        } else if let Some(sentence) = find(body, at, grounds) {
            previous_end = sentence.span.end;
            found.push(sentence);
        }
    }
    (found, lines)
}

/// Words just before it could turn it round, as "It is not so that" would.
fn begins_a_sentence(chars: &[char], at: usize, previous_end: usize) -> bool {
    let gap = chars[..at].iter().rev().take_while(|c| c.is_whitespace() || "-•".contains(**c));
    let start = at - gap.count();
    let breaks = chars[start..at].iter().filter(|c| **c == '\n').count();
    match chars[..start].last() {
        _ if start == previous_end || breaks > 1 => true,
        Some('。' | '？' | '！') => true,
        Some('.' | '?' | '!') => start < at && !chars[..start].ends_with(&['.', '.']),
        Some(':' | '：') => breaks > 0,
        _ => false,
    }
}
