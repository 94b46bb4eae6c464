//! `.eml` files and mboxes.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use counterfoil_facts::{Code, Result};

use crate::Placed;
use crate::file::{self, MIB};
use crate::mail::Mail;
use crate::mime::Unread;

/// In MiB.
const LARGEST_MESSAGE: u64 = 64;
const LARGEST_MAILBOX: u64 = 2048;

pub(crate) fn read_message(path: &Path) -> Result<Vec<Placed<Mail>>> {
    let mut raw = Vec::new();
    let read = file::open(path, LARGEST_MESSAGE)?.read_to_end(&mut raw);
    read.map_err(|fault| file::unreadable(path, &fault))?;
    let file = path.display().to_string();
    match Mail::parse(&raw) {
        Err(why @ Unread::TooIntricate) => Err(Code::TooLarge.because(format!("{file}: {why}"))),
        read => Ok(vec![Placed { file, line: 1, item: read.map_err(|why| why.to_string()) }]),
    }
}

/// A line that begins `From ` starts a message only if a header follows it, since not every
/// program escapes such lines in a body.
pub(crate) fn read_mailbox(path: &Path) -> Result<Vec<Placed<Mail>>> {
    let file = path.display().to_string();
    let limit = LARGEST_MESSAGE * MIB;
    let mut source = BufReader::new(file::open(path, LARGEST_MAILBOX)?);
    let mut found = Vec::new();
    let mut raw = Vec::new();
    let mut line = Vec::new();
    let mut text = 0;
    // The line on which the present message begins, and where in `raw` the next one may.
    let mut begins = None;
    let mut separator = None;
    for number in 1_u64.. {
        line.clear();
        let read = source.by_ref().take(limit).read_until(b'\n', &mut line);
        let ended = read.map_err(|fault| file::unreadable(path, &fault))? == 0;
        let next = separator.take().filter(|_| file::is_header(&String::from_utf8_lossy(&line)));
        if ended || next.is_some() {
            raw.truncate(next.unwrap_or(raw.len()));
            if let Some(line) = begins {
                let item = Mail::parse(&raw).map_err(|why| why.to_string());
                text += item.as_ref().map_or(0, Mail::size);
                found.push(Placed { file: file.clone(), line, item });
            }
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
