//! Opens a file within its limit, and tells what kind it is.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use counterfoil_facts::{Code, Error, Result};

const MOST_MESSAGES: usize = 50_000;
pub(crate) const MOST_TEXT: u64 = 256;
pub(crate) const MIB: u64 = 1 << 20;

const SAVE_AS_CSV: &str = "Open it in a spreadsheet, and save it as CSV";
/// By their first bytes: what the file is, and what to do.
const OTHER_KINDS: [(&[u8], &str, &str); 7] = [
    (b"PK\x03\x04", "a spreadsheet workbook (.xlsx, .ods) or a ZIP archive", SAVE_AS_CSV),
    (b"\xd0\xcf\x11\xe0", "an .xls workbook or an Outlook .msg file", "Save it as CSV or .eml"),
    (b"!BDN", "an Outlook data file", "Export its messages as .eml or mbox"),
    (b"\x1f\x8b", "compressed", "Unpack it first"),
    (b"%PDF", "a PDF document", "Export the data as CSV, .eml or mbox"),
    (b"{", "JSON", "Export the data as CSV"),
    (b"<", "HTML or XML", SAVE_AS_CSV),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Message,
    Mailbox,
    Table,
}

pub(crate) fn unreadable(path: &Path, fault: &dyn std::fmt::Display) -> Error {
    Code::Io.because(format!("{} cannot be read: {fault}.", path.display()))
}

/// Messages are held in memory until every file has been read.
pub(crate) fn check_size(name: &str, messages: usize, text: usize) -> Result<()> {
    if messages <= MOST_MESSAGES && text as u64 <= MOST_TEXT * MIB {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!(
        "With {name} the import passes its limit of {MOST_MESSAGES} messages, or {MOST_TEXT} MiB \
         of their text. Import it in parts."
    )))
}

/// `limit` is in MiB.
pub(crate) fn open(path: &Path, limit: u64) -> Result<File> {
    let name = path.display();
    let about = path.metadata().map_err(|it| unreadable(path, &it))?;
    if !about.is_file() {
        return Err(
            Code::InvalidInput.because(format!("{name} is a folder or a pipe, not a file."))
        );
    }
    if about.len() > limit.saturating_mul(MIB) {
        return Err(Code::TooLarge.because(format!(
            "{name} is larger than the limit of {limit} MiB. Import it in parts."
        )));
    }
    File::open(path).map_err(|fault| unreadable(path, &fault))
}

pub(crate) fn kind(path: &Path) -> Result<Kind> {
    let name = path.display();
    let mut head = Vec::new();
    let read = open(path, u64::MAX)?.take(32 << 10).read_to_end(&mut head);
    read.map_err(|fault| unreadable(path, &fault))?;
    let head = without_preamble(&head);
    if head.is_empty() {
        return Err(Code::InvalidInput.because(format!("{name} is empty.")));
    }
    if let Some((_, what, remedy)) = OTHER_KINDS.iter().find(|other| head.starts_with(other.0)) {
        return Err(Code::InvalidInput.because(format!("{name} is {what}. {remedy}.")));
    }
    let text = String::from_utf8_lossy(head).to_lowercase();
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    let second = lines.next().unwrap_or_default();
    let mut headers = text.lines().take_while(|line| !line.is_empty());
    let of_mail = ["from:", "received:", "message-id:", "mime-version:", "reply-to:", "subject:"];
    let is_mail = is_header(first) && headers.any(|it| of_mail.iter().any(|h| it.starts_with(h)));
    let named_as_mail = has_extension(path, &["eml", "mbox"]);
    let only_returns = head.contains(&b'\r') && !head.contains(&b'\n');
    Ok(match () {
        () if only_returns && (is_mail || named_as_mail) => {
            return Err(Code::InvalidInput.because(format!(
                "{name} ends its lines with carriage returns alone, which mail does not. Save it \
                 with Windows or Unix line endings."
            )));
        }
        () if first.starts_with("from ") && is_header(second) => Kind::Mailbox,
        () if is_mail => Kind::Message,
        () if named_as_mail => {
            return Err(Code::InvalidInput
                .because(format!("{name} is not mail: it does not begin with mail headers.")));
        }
        () => Kind::Table,
    })
}

/// Editors add a byte-order mark or an empty line.
pub(crate) fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

pub(crate) fn is_header(line: &str) -> bool {
    line.split_once(':').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
    })
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|it| among.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// The paths, with each folder replaced by the mail and CSV files directly in it.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = path.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(|fault| unreadable(path, &fault))?;
        let mut inside: Vec<_> = entries.iter().map(std::fs::DirEntry::path).collect();
        // Apple Mail exports a folder that holds a file named `mbox`.
        inside
            .retain(|it| has_extension(it, &["eml", "mbox", "csv", "tsv"]) || it.ends_with("mbox"));
        inside.retain(|it| it.is_file());
        if inside.is_empty() {
            return Err(Code::InvalidInput
                .because(format!("{} holds no .eml, .mbox or .csv file.", path.display())));
        }
        inside.sort();
        files.extend(inside);
    }
    check_size("these files", files.len(), 0).map(|()| files)
}
