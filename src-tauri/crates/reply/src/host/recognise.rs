//! Finds the host's own sentences in a reply.

use std::collections::HashMap;

use super::facts::true_statements;
use super::found::find;
use super::frame::{greeting, references, signature};
use super::ruling::{Recognised, rule};
use crate::Grounds;

/// In order, and never overlapping.
pub fn recognise(chars: &[char], grounds: &Grounds<'_>) -> Vec<Recognised> {
    let greeting = greeting(chars, grounds);
    let body_start = greeting.as_ref().map_or(0, |it| it.span.end);
    let signature = signature(chars, grounds).filter(|it| it.span.start >= body_start);
    let body = &chars[..signature.as_ref().map_or(chars.len(), |it| it.span.start)];
    let mut recognised: Vec<_> = greeting.into_iter().collect();
    let mut truths = HashMap::new();
    let mut at = body_start;
    while at < body.len() {
        let is_start = body[at].is_alphabetic() || body[at] == '¿';
        let previous_end = recognised.last().map_or(0, |it| it.span.end);
        let next = (is_start && begins_a_sentence(body, at, previous_end)).then(|| {
            references(body, at, grounds).or_else(|| {
                let found = find(body, at, grounds)?;
                let say = found.pattern.say;
                let truths = truths.entry(say).or_insert_with(|| true_statements(say, grounds));
                let ruling = rule(&found, truths, grounds)?;
                Some(Recognised { span: found.span, language: found.pattern.language, ruling })
            })
        });
        match next.flatten() {
            Some(next) => {
                at = next.span.end;
                recognised.push(next);
            }
            None => at += 1,
        }
    }
    recognised.extend(signature);
    recognised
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
