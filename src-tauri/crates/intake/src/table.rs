//! A CSV file as spreadsheets save it: any separator, and whatever stands above the header.

use std::io::{Cursor, Read};
use std::path::Path;

use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Error, Result};
use csv::{ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::file;
use crate::lines::{BUFFER, LONGEST_ROW, Lines};

/// In MiB. A million payments with every column take about 600.
const LARGEST: u64 = 2048;
/// The header is sought within this many bytes and rows.
const HEAD: (u64, usize) = (64 << 10, 50);

pub(crate) struct Table {
    pub name: String,
    /// As written.
    pub header: Vec<String>,
    /// Where the present row begins.
    pub line: u64,
    row: StringRecord,
    /// The columns in which the present row is not UTF-8.
    undecoded: Vec<usize>,
    reader: csv::Reader<Lines>,
}

/// A column's name without case, spaces or punctuation.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Table {
    /// The header is the early row with the most names whose [`key`] is `known`.
    pub fn open(path: &Path, encoding: Option<&str>, known: impl Fn(&str) -> bool) -> Result<Self> {
        let encoding = encoding.map(|label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                let label = shorten(label, 40);
                Code::InvalidInput
                    .because(format!("{label:?} is not an encoding, such as windows-1252."))
            })
        });
        let mut decoder = DecodeReaderBytesBuilder::new();
        // UTF-8 passes as it is, so that a fault in it differs from a U+FFFD that someone wrote.
        decoder.utf8_passthru(encoding.is_none()).bom_override(true).strip_bom(true);
        decoder.encoding(encoding.transpose()?);
        let mut text = decoder.build(file::open(path, LARGEST)?);
        let mut head = Vec::new();
        let read = text.by_ref().take(HEAD.0).read_to_end(&mut head);
        read.map_err(|fault| file::unreadable(path, &fault))?;
        let name = path.display().to_string();
        if head.iter().take(200).filter(|byte| **byte == 0).count() > 1 {
            return Err(Code::InvalidInput
                .because(format!("{name} is not a text file. Save it as CSV in UTF-8.")));
        }
        let (separator, above) = find_header(&head, known);
        let lines = Lines::new(Box::new(Cursor::new(head).chain(text)));
        let reader = csv_reader(separator, lines);
        let (header, row, undecoded) = Default::default();
        let mut table = Self { name, header, line: 0, row, undecoded, reader };
        for _ in 0..=above {
            table.read()?;
        }
        table.header = table.row.iter().map(|cell| cell.trim().to_owned()).collect();
        while table.header.pop_if(|name| name.is_empty()).is_some() {}
        Ok(table)
    }

    /// The column with the earliest of these keys.
    pub fn column(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|wanted| self.header.iter().position(|name| key(name) == *wanted))
    }

    pub fn column_names(&self) -> String {
        shorten(&self.header.join(", "), 300)
    }

    /// Moves to the next row that holds anything and is not the header again.
    pub fn advance(&mut self) -> Result<bool> {
        while self.read()? {
            let cells = || self.row.iter().map(str::trim);
            let repeated = cells().take(self.header.len()).eq(&self.header);
            if !repeated && cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Empty where there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        let cell = column.and_then(|column| self.row.get(column)).unwrap_or_default().trim();
        // The formula by which a spreadsheet is made to keep leading zeros.
        cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
    }

    /// Whether the cell has lost letters, since the file is in another encoding.
    pub fn is_garbled(&self, column: Option<usize>) -> bool {
        column.is_some_and(|column| self.undecoded.contains(&column))
    }

    /// Why the row's cells cannot be trusted to stand under their names.
    pub fn misshapen(&self) -> Option<String> {
        let cells = self.row.len();
        let columns = self.header.len();
        if cells > columns && self.row.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            return Some(format!("It has {cells} cells, and the header has {columns}."));
        }
        (cells < columns && self.reader.get_ref().unfinished)
            .then(|| "The file ends in the middle of this row.".into())
    }

    pub fn refuse(&self, code: Code, why: impl std::fmt::Display) -> Error {
        code.because(format!("{}, line {}: {why}", self.name, self.line))
    }

    fn read(&mut self) -> Result<bool> {
        let next_line = self.reader.position().line();
        self.reader.get_mut().in_row = 0;
        match self.read_row() {
            Ok(false) => Ok(false),
            Ok(true) => {
                // The reader passes over empty lines, so the row is placed by its end.
                let after = self.reader.position().line();
                let breaks = || self.row.as_slice().matches('\n').count() as u64;
                let open_quote = self.reader.get_ref().ended;
                self.line = match after - next_line {
                    1 => next_line,
                    _ => after.saturating_sub(breaks() + u64::from(!open_quote)),
                };
                if open_quote {
                    return Err(self.refuse(
                        Code::InvalidInput,
                        "a quotation mark opens a cell and is never closed.",
                    ));
                }
                Ok(true)
            }
            Err(_) if self.reader.get_ref().in_row > LONGEST_ROW => {
                Err(Code::TooLarge.because(format!(
                    "{}, line {next_line}: the row is longer than the limit of 1 MiB. A quotation \
                     mark may have been left open.",
                    self.name
                )))
            }
            Err(fault) => Err(file::unreadable(Path::new(&self.name), &fault)),
        }
    }

    fn read_row(&mut self) -> csv::Result<bool> {
        let mut bytes = std::mem::take(&mut self.row).into_byte_record();
        let more = self.reader.read_byte_record(&mut bytes)?;
        self.undecoded.clear();
        self.row = StringRecord::from_byte_record(bytes).unwrap_or_else(|fault| {
            let bytes = fault.into_byte_record();
            self.undecoded
                .extend((0..bytes.len()).filter(|at| str::from_utf8(&bytes[*at]).is_err()));
            StringRecord::from_byte_record_lossy(bytes)
        });
        Ok(more)
    }
}

fn csv_reader<R: Read>(separator: u8, source: R) -> csv::Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(BUFFER);
    builder.from_reader(source)
}

/// The separator, and how many rows stand above the header.
fn find_header(head: &[u8], known: impl Fn(&str) -> bool) -> (u8, usize) {
    let mut best = ((0, 0), b',', 0);
    for separator in *b",;\t|" {
        let rows =
            csv_reader(separator, head).into_byte_records().take(HEAD.1).map_while(Result::ok);
        for (above, row) in rows.map(StringRecord::from_byte_record_lossy).enumerate() {
            let cells = || row.iter().filter(|cell| !cell.trim().is_empty());
            // Under a header of unknown names, a row may hold a known word such as "Email".
            let named = cells().filter(|cell| known(&key(cell))).count();
            let names_only = cells().all(|cell| cell.len() < 80 && !cell.contains('@'));
            let score = (if named > 1 { named } else { 0 }, cells().count());
            if score > best.0 && (names_only || score.0 > 0) {
                best = (score, separator, above);
            }
        }
    }
    (best.1, best.2)
}
