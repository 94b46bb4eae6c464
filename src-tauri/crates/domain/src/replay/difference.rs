//! A decision that came out otherwise than it was recorded, and what accounts for that.

use counterfoil_facts::text::{no_json, shorten};
use counterfoil_facts::{CaseId, Error, Result};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::events::{Event, Withdrawal, WriteStep};
use crate::journal;

const LONGEST_VALUE: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Difference {
    pub case: CaseId,
    /// The number of the event at which the two part.
    pub seq: u64,
    pub cause: DifferenceCause,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceCause {
    /// The same rules, given the same inputs, do not decide so.
    Mismatch,

    /// It may rest on words that have been erased.
    Erased,
}

/// Approving and sending rest on ids, amounts and times alone, so erasure excuses nothing there.
pub(super) fn needs_no_words(event: &Event) -> bool {
    use WriteStep::{Approved, Prepared, Submitted};
    matches!(event, Event::Write { step: Approved { .. } | Prepared | Submitted { .. }, .. })
}

/// Findings rest on order numbers and descriptions.
pub(super) fn follows_a_finding(event: &Event) -> bool {
    let withdrawal = Withdrawal::FindingChanged;
    matches!(event, Event::Write { step, .. } if *step == WriteStep::Withdrawn { withdrawal })
}

/// What the rules did where the record has another event, or none.
#[derive(Debug)]
pub(super) enum Instead {
    Decided(Box<Event>),
    Refused(Error),
    Nothing,
}

/// What is compared of an event: all of it, unless words have been `erased`.
pub(super) fn form(event: &Event, erased: bool) -> Result<Value> {
    let form = if erased {
        journal::split(event, None::<&()>).map(|(permanent, _)| permanent)
    } else {
        serde_json::to_value(event)
    };
    form.map_err(no_json)
}

pub(super) fn describe(
    recorded: Option<&Event>,
    instead: &Instead,
    erased: bool,
) -> Result<String> {
    let recorded = recorded.map(|event| form(event, erased)).transpose()?.unwrap_or_default();
    let has = kind(&recorded);
    Ok(match instead {
        Instead::Nothing => format!("The record has {has}, which the rules do not decide here."),
        Instead::Refused(error) => {
            let why = shorten(&error.message.replace('\n', " "), 2 * LONGEST_VALUE);
            format!("The record has {has}, which the rules refuse: {why}")
        }
        Instead::Decided(replayed) => match form(replayed, erased)? {
            replayed if kind(&replayed) != has => {
                format!("The record has {has} where the rules decide {}.", kind(&replayed))
            }
            replayed => {
                let mut field = Vec::new();
                let (one, other) = first_unlike(&recorded, &replayed, &mut field);
                let (one, other) = excerpts(&one.to_string(), &other.to_string());
                let field = field.join(".");
                format!("In {has}, {field} is recorded as {one}, and the rules give {other}.")
            }
        },
    })
}

fn kind(event: &Value) -> String {
    match (event["kind"].as_str(), event["step"]["kind"].as_str()) {
        (Some(kind), Some(step)) => format!("`{kind}.{step}`"),
        (Some(kind), None) => format!("`{kind}`"),
        (None, _) => "no further event".into(),
    }
}

fn first_unlike<'a>(
    one: &'a Value,
    other: &'a Value,
    field: &mut Vec<&'a str>,
) -> (&'a Value, &'a Value) {
    let mut fields = one.as_object().filter(|_| other.is_object()).into_iter().flatten();
    let Some((name, value)) = fields.find(|(name, value)| other[name.as_str()] != **value) else {
        return (one, other);
    };
    field.push(name);
    first_unlike(value, &other[name.as_str()], field)
}

/// Two long values, from just before where they part.
fn excerpts(one: &str, other: &str) -> (String, String) {
    let alike = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
    let skipped = alike.saturating_sub(LONGEST_VALUE / 4);
    let excerpt = |text: &str| {
        let rest = shorten(&text.chars().skip(skipped).collect::<String>(), LONGEST_VALUE);
        if skipped > 0 { format!("…{rest}") } else { rest }
    };
    (excerpt(one), excerpt(other))
}
