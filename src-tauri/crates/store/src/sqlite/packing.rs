//! The compact form of a cell. One of type BLOB is packed, and one of type TEXT is as it reads,
//! which is how earlier formats stored them all. Hashes are over the text, so packing changes none.

use std::io;
use std::sync::LazyLock;

use counterfoil_domain::journal::Part;
use parking_lot::Mutex;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, Value, ValueRef};
use zstd::bulk::{Compressor, Decompressor};
use zstd::dict::{DecoderDictionary, EncoderDictionary};
use zstd::zstd_safe::get_frame_content_size;

const LEVEL: i32 = 4;
/// A frame's own header takes about half of this.
const SHORTEST: usize = 20;
/// So that a damaged frame cannot ask for all the memory.
const LONGEST: usize = 64 << 20;

/// The names and phrases that most events share. It holds nobody's words, and each cell is packed
/// alone, so erasing a cell leaves nothing of it in another. Stored cells refer to it by position:
/// it can never be edited. Its line ends are left out, since a checkout may change them.
static VOCABULARY: LazyLock<String> =
    LazyLock::new(|| include_str!("vocabulary.txt").lines().collect());
static TO_PACK: LazyLock<EncoderDictionary<'_>> =
    LazyLock::new(|| EncoderDictionary::copy(VOCABULARY.as_bytes(), LEVEL));
static TO_UNPACK: LazyLock<DecoderDictionary<'_>> =
    LazyLock::new(|| DecoderDictionary::copy(VOCABULARY.as_bytes()));
/// One of each, since a context is large and the store's work moves between many threads.
static PACKER: LazyLock<Mutex<io::Result<Compressor<'static>>>> =
    LazyLock::new(|| Mutex::new(Compressor::with_prepared_dictionary(&TO_PACK)));
static UNPACKER: LazyLock<Mutex<io::Result<Decompressor<'static>>>> =
    LazyLock::new(|| Mutex::new(Decompressor::with_prepared_dictionary(&TO_UNPACK)));

static WORDLESS: LazyLock<String> = LazyLock::new(|| Part::wordless().digest());

/// JSON as one Zstandard frame, where that is shorter.
pub(super) fn json(text: &str) -> ToSqlOutput<'_> {
    let pack = || PACKER.lock().as_mut().ok()?.compress(text.as_bytes()).ok();
    let frame = (SHORTEST..=LONGEST).contains(&text.len()).then(pack).flatten();
    cell(text, frame.filter(|frame| frame.len() < text.len()))
}

/// A salt or a digest as its bytes. The digest of no words, which is the commonest, has none.
pub(super) fn digits(text: &str) -> ToSqlOutput<'_> {
    if text == *WORDLESS {
        return cell(text, Some(Vec::new()));
    }
    let is_lower_case = !text.bytes().any(|byte| byte.is_ascii_uppercase());
    cell(text, hex::decode(text).ok().filter(|bytes| is_lower_case && !bytes.is_empty()))
}

fn cell(text: &str, packed: Option<Vec<u8>>) -> ToSqlOutput<'_> {
    packed.map_or(text.into(), |bytes| ToSqlOutput::Owned(Value::Blob(bytes)))
}

/// The text of the frame that `bytes` begin with, if they begin with one.
pub fn unpack(bytes: &[u8]) -> Option<String> {
    let frame = bytes.get(..zstd::zstd_safe::find_frame_compressed_size(bytes).ok()?)?;
    let length = usize::try_from(get_frame_content_size(frame).ok()??).ok()?;
    let unpack = || UNPACKER.lock().as_mut().ok()?.decompress(frame, length).ok();
    String::from_utf8((length <= LONGEST).then(unpack)??).ok()
}

/// Reads what [`json`] stored. A damaged frame reads as empty, so that the chain names its event,
/// and its case can still be erased.
pub(super) struct Json(pub String);

impl FromSql for Json {
    fn column_result(cell: ValueRef<'_>) -> FromSqlResult<Self> {
        read(cell, |frame| unpack(frame).unwrap_or_default()).map(Self)
    }
}

/// Reads what [`digits`] stored.
pub(super) struct Digits(pub String);

impl FromSql for Digits {
    fn column_result(cell: ValueRef<'_>) -> FromSqlResult<Self> {
        let unpack = |bytes: &[u8]| match bytes {
            [] => WORDLESS.clone(),
            bytes => counterfoil_facts::hex(bytes),
        };
        read(cell, unpack).map(Self)
    }
}

fn read(cell: ValueRef<'_>, unpack: impl Fn(&[u8]) -> String) -> Result<String, FromSqlError> {
    match cell {
        ValueRef::Blob(bytes) => Ok(unpack(bytes)),
        text => String::column_result(text),
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;

    #[test]
    fn the_vocabulary_is_the_one_that_stored_cells_refer_to() {
        assert_eq!(
            counterfoil_facts::digest(&[&VOCABULARY]),
            "42f05433568ebba3d28a7df1bbfa27601fa16f95487fd220b281c93a913aa70c"
        );
    }

    #[test]
    fn any_text_reads_back_as_it_was() {
        let db = Connection::open_in_memory().unwrap();
        let long = r#"{"/text":"Été 二重"}"#.repeat(9_000);
        for text in ["", "{}", "s", "abc", "00ff", "00FF", "12", "\0", &long, &WORDLESS] {
            let both = |row: &rusqlite::Row<'_>| <(Json, Digits)>::try_from(row);
            let read = db.query_one("SELECT ?, ?", [json(text), digits(text)], both).unwrap();
            assert_eq!([read.0.0, read.1.0], [text, text]);
        }
    }

    #[test]
    fn a_frame_that_is_cut_short_or_is_none_has_no_text() {
        let ToSqlOutput::Owned(Value::Blob(frame)) = json(&VOCABULARY) else { unreachable!() };
        assert_eq!(unpack(&frame).as_ref(), Some(&*VOCABULARY));
        assert!((0..frame.len()).all(|length| unpack(&frame[..length]).is_none()));
        assert_eq!(unpack(b"not a frame at all"), None);
    }
}
