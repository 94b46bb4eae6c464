//! The names of channels and accounts. Each also names its secret's variable.

use counterfoil_facts::text::shorten;
use counterfoil_facts::{AccountName, ChannelName, Code, Result};

use super::channels::PRACTICE_CHANNEL;

/// Their secrets' variables have other uses.
const TAKEN: [&str; 4] = ["anthropic", "stripe", "slack", PRACTICE_CHANNEL];
const LONGEST: usize = 40;

pub fn channel_name(typed: &str) -> Result<ChannelName> {
    plain(typed, "a channel").map(Into::into)
}

pub fn new_channel_name(typed: &str) -> Result<ChannelName> {
    plain(typed, "a channel").and_then(unless_taken).map(Into::into)
}

pub fn account_name(typed: &str) -> Result<AccountName> {
    plain(typed, "an account").map(Into::into)
}

pub fn new_account_name(typed: &str) -> Result<AccountName> {
    plain(typed, "an account").and_then(unless_taken).map(Into::into)
}

/// In lower case, with `-` for `_`, so that no two names share a variable.
fn plain(typed: &str, what: &str) -> Result<String> {
    let name = typed.trim().to_lowercase().replace('_', "-");
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_plain && (1..=LONGEST).contains(&name.len()) {
        return Ok(name);
    }
    Err(Code::InvalidInput.because(format!(
        "{:?} cannot name {what}. Use up to {LONGEST} letters, digits and hyphens.",
        shorten(typed, 60)
    )))
}

fn unless_taken(name: String) -> Result<String> {
    if TAKEN.contains(&name.as_str()) {
        return Err(Code::InvalidInput.because(format!("The name {name} is taken. Use another.")));
    }
    Ok(name)
}
