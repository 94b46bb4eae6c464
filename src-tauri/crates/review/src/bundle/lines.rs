//! Reads a bundle's lines, and says what became of one that is not as it was written.

use std::io::{BufRead, Read};

use counterfoil_facts::Code;
use counterfoil_facts::text::shorten;
use serde::Deserialize;

use super::{Content, LONGEST_HEADER, LONGEST_LINE, MIB, Refusal, VERSION, closing, link, opening};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const CHAIN_DIGITS: usize = 64;
/// The blank space that an editor may leave after the closing line.
const LONGEST_TAIL: u64 = 4_096;

/// The start of a line, and all that is needed to read on from there.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub offset: u64,
    /// How many lines lie before it.
    pub lines: u64,
    pub chain: String,
}

pub(super) struct Lines<R> {
    input: R,
    pub place: Place,
    /// What the last good line held, to tell a person where a bad one stands.
    after: String,
    has_mark: bool,
    has_crlf: bool,
}

/// As much of any line as shows what it was meant to be.
#[derive(Default, Deserialize)]
struct Claimed {
    line: Option<u64>,
    counterfoil: Option<String>,
    version: Option<u64>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, place: Place) -> Self {
        Self { input, place, after: String::new(), has_mark: false, has_crlf: false }
    }

    /// Refuses the line that was read last.
    pub fn refuse(&self, code: Code, what: impl std::fmt::Display) -> Refusal {
        let line = self.place.lines;
        Refusal { line: Some(line), error: code.because(format!("Line {line} {what}")) }
    }

    /// What was done to the file in transit that leaves every line as it was.
    pub fn notes(&self) -> Vec<String> {
        let notes = [
            (self.has_mark, "A byte order mark was added after the export."),
            (self.has_crlf, "The line endings were changed to CRLF after the export."),
        ];
        let notes = notes.into_iter().filter(|(seen, _)| *seen);
        notes.map(|(_, note)| format!("{note} The content is unchanged.")).collect()
    }

    /// The next line, which has to exist: a bundle ends only after its closing line.
    pub fn next(&mut self) -> Result<Content, Refusal> {
        self.place.lines += 1;
        let first = self.place.lines == 1;
        let limit = if first { LONGEST_HEADER } else { LONGEST_LINE };
        let mut bytes = Vec::new();
        let read = self.input.by_ref().take(limit + 2).read_until(b'\n', &mut bytes);
        let length = read.map_err(|fault| self.unreadable(&fault))? as u64;
        self.place.offset += length;
        if length > limit + 1 && !first {
            let what = format!("is longer than the limit of {} MiB.", limit / MIB);
            return Err(self.refuse(Code::TooLarge, what));
        }
        let unmarked = bytes.strip_prefix(BYTE_ORDER_MARK).filter(|_| first);
        self.has_mark |= unmarked.is_some();
        let line = unmarked.unwrap_or(&bytes);
        let ended = line.strip_suffix(b"\n");
        let without_cr = ended.and_then(|line| line.strip_suffix(b"\r"));
        self.has_crlf |= without_cr.is_some();
        let line = without_cr.or(ended).unwrap_or(line);

        let mut openings = (1..=VERSION).rev().map(|version| opening(self.place.lines, version));
        let body = &line[..line.len().saturating_sub(closing("").len() + CHAIN_DIGITS)];
        let chain = link(&self.place.chain, body);
        let fields = openings.find_map(|opening| body.strip_prefix(opening.as_bytes()));
        let Some(fields) = fields.filter(|_| line.ends_with(closing(&chain).as_bytes())) else {
            return Err(self.what_became_of(line, ended.is_some() || length > limit));
        };
        self.place.chain = chain;
        let content = serde_json::from_slice(&[b"{", fields, b"}"].concat()).map_err(|fault| {
            let fault = shorten(&fault.to_string(), 200);
            self.refuse(Code::Damaged, format!("is not a line of an audit file: {fault:?}."))
        })?;
        if let Content::Event(event) = &content {
            let stream = shorten(&event.stream, 64);
            self.after = format!(" The last good event is number {} of {stream}.", event.seq);
        }
        Ok(content)
    }

    /// Demands that nothing but blank space follows.
    pub fn finish(&mut self) -> Result<(), Refusal> {
        let mut tail = Vec::new();
        let read = self.input.by_ref().take(LONGEST_TAIL + 1).read_to_end(&mut tail);
        let length = read.map_err(|fault| self.unreadable(&fault))? as u64;
        let blank = tail.iter().take_while(|byte| byte.is_ascii_whitespace());
        if blank.clone().count() == tail.len() && length <= LONGEST_TAIL {
            return Ok(());
        }
        self.place.lines += 1 + blank.filter(|byte| **byte == b'\n').count() as u64;
        Err(self.refuse(Code::Damaged, "was added after the closing line."))
    }

    fn unreadable(&self, fault: &std::io::Error) -> Refusal {
        self.refuse(Code::Io, format!("cannot be read: {fault}."))
    }

    fn what_became_of(&self, line: &[u8], ended: bool) -> Refusal {
        let number = self.place.lines;
        let claimed = serde_json::from_slice::<Claimed>(line).unwrap_or_default();
        if let (1, Some(_), Some(version)) = (number, &claimed.counterfoil, claimed.version)
            && version > VERSION.into()
        {
            let what = format!(
                "says that this file is of version {version}, and this Counterfoil reads up to \
                 version {VERSION}. Upgrade to open it."
            );
            return self.refuse(Code::NewerFormat, what);
        }
        let ours = claimed.line.is_some() || line.starts_with(br#"{"counterfoil""#);
        let what = match claimed.line {
            _ if number == 1 && !ours => {
                let what = "is not the header of an audit file, which is UTF-8 text as \
                            Counterfoil exported it.";
                return self.refuse(Code::InvalidInput, what);
            }
            _ if line.is_empty() && !ended => {
                "is missing: the file ends with no closing line.".into()
            }
            None if !ended => "is cut off: the file ends in the middle of it.".into(),
            _ if line.trim_ascii().is_empty() => "is blank: it was added, or emptied.".into(),
            None => "has been changed or added.".into(),
            Some(was) if was > number => {
                format!(
                    "was dropped or moved: the line written as number {was} stands in its place."
                )
            }
            Some(was) if was < number => {
                format!("was added: it repeats the line written as number {was}.")
            }
            Some(_) => "has been changed since the export.".to_owned(),
        };
        self.refuse(Code::Damaged, what + &self.after)
    }
}
