//! Parses a mail's parts, within limits that keep its memory in line with its size.

use std::fmt;
use std::sync::LazyLock;

use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders};
use regex::bytes::Regex;

use crate::file::{self, MIB};

const MOST_PARTS: usize = 1_000;
/// The parser can begin a part at any two dashes, and has no limit of its own.
const MOST_DASHED_LINES: usize = 50_000;
const MOST_HEADER_MIB: u64 = 2;

/// The parser would descend into an attached message, however deep and however encoded. Under
/// this type it leaves the message as bytes, which are then parsed within the same limits.
const SEALED: (&str, &str) = ("message", "x-sealed");

#[expect(clippy::expect_used, reason = "a constant pattern, compiled by the tests of mail")]
static NESTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?im-u)^content-type:\s*(?:message/(?:rfc822|global)\b|(multipart)/digest)")
        .expect("a valid pattern")
});

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unread {
    NotMail,
    TooIntricate,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotMail => f.write_str("It cannot be read as mail."),
            Self::TooIntricate => write!(
                f,
                "It passes the limit of {MOST_PARTS} parts, or {MOST_HEADER_MIB} MiB of headers."
            ),
        }
    }
}

pub(crate) fn parse<T>(raw: &[u8], read: impl FnOnce(&Message<'_>) -> T) -> Result<T, Unread> {
    let raw = file::without_preamble(raw);
    if is_too_intricate(raw) {
        return Err(Unread::TooIntricate);
    }
    let flat = NESTING.replace_all(raw, |found: &regex::bytes::Captures<'_>| {
        let (kind, subtype) = if found.get(1).is_some() { ("multipart", "mixed") } else { SEALED };
        format!("Content-Type: {kind}/{subtype}")
    });
    match MessageParser::default().parse(&*flat) {
        None => Err(Unread::NotMail),
        Some(message) if message.parts.len() > MOST_PARTS => Err(Unread::TooIntricate),
        Some(message) => Ok(read(&message)),
    }
}

pub(crate) fn is_attached_mail(part: &MessagePart<'_>) -> bool {
    let named = part.attachment_name().is_some_and(|name| name.to_lowercase().ends_with(".eml"));
    named || part.is_content_type(SEALED.0, SEALED.1)
}

fn is_too_intricate(raw: &[u8]) -> bool {
    let mut dashed = 0;
    let mut headers = 0;
    let mut in_header = true;
    let mut after_boundary = false;
    for line in raw.split(|byte| *byte == b'\n') {
        in_header |= after_boundary && line.contains(&b':');
        in_header &= !line.trim_ascii().is_empty();
        after_boundary = line.starts_with(b"--");
        if in_header {
            headers += line.len() as u64 + 1;
        }
        if line.contains(&b'-') && line.windows(2).any(|pair| pair == b"--") {
            dashed += 1;
        }
        if dashed > MOST_DASHED_LINES || headers > MOST_HEADER_MIB * MIB {
            return true;
        }
    }
    false
}
