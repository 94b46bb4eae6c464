//! `.eml` files and mboxes.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use counterfoil_domain::case::{Attachment, Envelope, Letter};
use counterfoil_domain::{Code, Email, Result, Time};
use mail_parser::{Address, HeaderValue, Message, MessageParser, MimeHeaders, PartType};

use crate::file::{self, MIB};
use crate::{Found, body};

/// In MiB.
const LARGEST_MESSAGE: u64 = 64;
const LARGEST_MAILBOX: u64 = 2048;
/// The first of a thread, and the latest before this message.
const MOST_REFERENCES: usize = 20;
const MOST_ATTACHMENTS: usize = 100;

pub(crate) fn read_message(path: &Path) -> Result<Vec<Found>> {
    let mut raw = Vec::new();
    let read = file::open(path, LARGEST_MESSAGE)?.read_to_end(&mut raw);
    read.map_err(|fault| file::unreadable(path, &fault))?;
    Ok(vec![Found { file: path.display().to_string(), line: 1, letter: letter(&raw) }])
}

/// A line that begins `From ` starts a message only if a header follows it, since not every
/// program escapes such lines in a body.
pub(crate) fn read_mailbox(path: &Path) -> Result<Vec<Found>> {
    let (file, limit) = (path.display().to_string(), LARGEST_MESSAGE * MIB);
    let mut source = BufReader::new(file::open(path, LARGEST_MAILBOX)?);
    let (mut found, mut raw, mut line, mut text) = (Vec::new(), Vec::new(), Vec::new(), 0);
    // The line on which the present message begins, and where in `raw` the next one may.
    let (mut begins, mut separator) = (None, None);
    for number in 1_u64.. {
        line.clear();
        let read = source.by_ref().take(limit).read_until(b'\n', &mut line);
        let ended = read.map_err(|fault| file::unreadable(path, &fault))? == 0;
        let next = separator.take().filter(|_| file::is_header(&String::from_utf8_lossy(&line)));
        if ended || next.is_some() {
            raw.truncate(next.unwrap_or(raw.len()));
            let message =
                begins.map(|line| Found { file: file.clone(), line, letter: letter(&raw) });
            text += file::text_of(message.as_slice());
            found.extend(message);
            file::check_size(&file, found.len(), text)?;
            raw.clear();
            begins = Some(number - 1);
        }
        if raw.len() as u64 > limit {
            return Err(Code::TooLarge.because(format!(
                "{file}, line {}: the message is larger than the limit of {LARGEST_MESSAGE} MiB.",
                begins.unwrap_or(1)
            )));
        }
        if ended {
            break;
        }
        if is_separator(if begins.is_none() { file::without_preamble(&line) } else { &line }) {
            separator = Some(raw.len());
        }
        let quotes = line.iter().take_while(|byte| **byte == b'>').count();
        let escaped = quotes > 0 && line[quotes..].starts_with(b"From ");
        raw.extend_from_slice(&line[usize::from(escaped)..]);
    }
    Ok(found)
}

/// `From sender date`, or at least `From sender`: not a sentence.
fn is_separator(line: &[u8]) -> bool {
    line.strip_prefix(b"From ").is_some_and(|rest| {
        let time = |it: &[u8]| it[1] == b':' && it[0].is_ascii_digit() && it[2].is_ascii_digit();
        rest.windows(3).any(time) || !rest.trim_ascii().contains(&b' ')
    })
}

fn letter(raw: &[u8]) -> Result<Letter, String> {
    let message = MessageParser::default().parse(file::without_preamble(raw));
    let message = message.ok_or("It cannot be read as mail.")?;
    let (from, reply_to) = (addresses(message.from()).next(), addresses(message.reply_to()).next());
    if let Some(why) = not_from_a_customer(&message, reply_to.is_some()) {
        return Err(why.into());
    }
    let sender = reply_to.or_else(|| from.clone()).ok_or("It has no sender's address.")?;
    let mut references = ids(message.references());
    for id in ids(message.in_reply_to()) {
        if !references.contains(&id) {
            references.push(id);
        }
    }
    if references.len() > MOST_REFERENCES {
        references.drain(1..=references.len() - MOST_REFERENCES);
    }
    let attached = (0..)
        .zip(&message.parts)
        .filter(|(id, part)| message.attachments.contains(id) || part.attachment_name().is_some());
    let attachments = attached.take(MOST_ATTACHMENTS).map(|(_, part)| {
        let name = part.attachment_name().or_else(|| part.message()?.subject());
        Attachment { name: body::one_line(name.unwrap_or("unnamed")), bytes: part.len() as u64 }
    });
    let envelope = Envelope {
        subject: message.subject().map(body::one_line).filter(|subject| !subject.is_empty()),
        message_id: message.message_id().and_then(id),
        references,
        author: from.filter(|from| !from.same_as(&sender)),
        sent: (message.date().filter(|date| date.is_valid()))
            .map(|date| Time::from_seconds(date.to_timestamp())),
        attachments: attachments.collect(),
        ticket: None,
    };
    Ok(Letter {
        to: addresses(message.to()).collect(),
        received: message.header("Delivered-To").is_some(),
        ..body::letter(sender, &words(&message), envelope)?
    })
}

/// The parts of the body. One with a file name is an attachment, even if it is shown inline.
fn words(message: &Message<'_>) -> String {
    let read = |parts: &[u32]| {
        let parts = parts.iter().filter_map(|id| message.part(*id));
        let texts =
            parts.filter(|part| part.attachment_name().is_none()).map(|part| match &part.body {
                PartType::Text(text) => text.to_string(),
                PartType::Html(html) => body::from_html(html),
                _ => String::new(),
            });
        texts.collect::<Vec<_>>().join("\n")
    };
    let plain = read(&message.text_body);
    if plain.trim().is_empty() { read(&message.html_body) } else { plain }
}

/// A contact form's mail is automatic too, but it names the customer in `Reply-To`.
fn not_from_a_customer(message: &Message<'_>, has_reply_to: bool) -> Option<&'static str> {
    let header = |name: &str| {
        let mut headers = message.headers_raw();
        headers.find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1.trim().to_lowercase())
    };
    let says = |name, word| header(name).is_some_and(|value| value.contains(word));
    let from = message.from().and_then(Address::first).and_then(|from| from.address());
    let from = from.unwrap_or_default().to_lowercase();
    let labels = header("x-gmail-labels").unwrap_or_default();
    if message.is_content_type("multipart", "report")
        || matches!(from.split('@').next(), Some("mailer-daemon" | "postmaster"))
    {
        Some("It is a bounce or a delivery report.")
    } else if says("auto-submitted", "auto-replied")
        || says("precedence", "auto_reply")
        || header("x-autoreply").or_else(|| header("x-autorespond")).is_some()
    {
        Some("It is an automatic reply.")
    } else if !has_reply_to && (says("auto-submitted", "auto-") || says("precedence", "bulk")) {
        Some("It is automatic mail, with no customer to reply to.")
    } else if message.message_id().and_then(Envelope::case_of).is_some()
        || labels.split(',').any(|label| label.trim() == "sent") && !has_reply_to
    {
        Some("It is the team's own mail.")
    } else {
        None
    }
}

fn addresses<'a>(header: Option<&'a Address<'a>>) -> impl Iterator<Item = Email> + 'a {
    let all = header.into_iter().flat_map(Address::iter);
    all.filter_map(|each| Email::parse(each.address()?).ok())
}

fn ids(header: &HeaderValue<'_>) -> Vec<String> {
    header.as_text_list().unwrap_or_default().iter().filter_map(|each| id(each)).collect()
}

/// Only what can be written into a reply's header as it is.
fn id(written: &str) -> Option<String> {
    let plain = written.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte));
    (plain && (1..=500).contains(&written.len())).then(|| written.to_owned())
}
