//! Ends every line with one line feed, so that lines are counted as an editor counts them.

use std::io::{self, BufRead, BufReader, Read};

use crate::file::MIB;

pub(crate) const LONGEST_ROW: u64 = MIB;
pub(crate) const BUFFER: usize = 32 << 10;

pub(crate) struct Lines {
    source: BufReader<Box<dyn Read + Send>>,
    last: u8,
    /// The bytes given out since the present row began.
    pub in_row: u64,
    /// The last line had no ending of its own.
    pub unfinished: bool,
    /// A row that is whole never needs to read this far.
    pub ended: bool,
}

impl Lines {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        let source = BufReader::with_capacity(BUFFER, source);
        Self { source, last: b'\n', in_row: 0, unfinished: false, ended: false }
    }
}

impl Read for Lines {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.in_row > LONGEST_ROW {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if self.last == b'\r' && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        let read = self.source.read(out)?;
        let Some(&last) = out[..read].last() else {
            self.ended = matches!(std::mem::replace(&mut self.last, b'\n'), b'\n' | b'\r');
            self.unfinished |= !self.ended;
            return if self.ended { Ok(0) } else { b"\n".as_slice().read(out) };
        };
        self.last = last;
        self.in_row += read as u64;
        if !out[..read].contains(&b'\r') {
            return Ok(read);
        }
        let mut kept = 0;
        let mut before = 0;
        for place in 0..read {
            let byte = out[place];
            if (before, byte) != (b'\r', b'\n') {
                out[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            before = byte;
        }
        Ok(kept)
    }
}
