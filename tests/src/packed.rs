//! Seeing into a workspace's packed cells, behind the product's back.

use std::path::Path;

use counterfoil_store::unpack;
use rusqlite::Connection;
use rusqlite::types::ValueRef;

const FRAME_BEGINS: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const COLUMNS: [(&str, &str); 3] =
    [("events", "permanent"), ("events", "erasable"), ("cases", "summary")];

/// A cell's JSON, packed or not.
pub fn text(cell: ValueRef<'_>) -> String {
    cell.as_blob().map_or_else(|_| cell.as_str().unwrap().into(), |frame| unpack(frame).unwrap())
}

/// Rewrites every packed cell as text, so that SQL can edit it.
pub fn unpack_all(db: &Connection) {
    for (table, column) in COLUMNS {
        let sql = format!("UPDATE {table} SET {column} = ? WHERE rowid = ?");
        for (row, frame) in frames(db, table, column) {
            db.execute(&sql, (unpack(&frame).unwrap(), row)).unwrap();
        }
    }
}

/// Whether a file holds `words`: as they are, or packed, in a row, in free space or in a log.
pub fn holds(path: &Path, words: &str) -> bool {
    let bytes = match std::fs::read(path) {
        // A running program removes its leases' files.
        Err(fault) if fault.kind() == std::io::ErrorKind::NotFound => return false,
        bytes => bytes.unwrap(),
    };
    let packed = |frame: &[u8]| unpack(frame).is_some_and(|text| text.contains(words));
    let mut tails = (0..bytes.len()).map(|start| &bytes[start..]);
    tails.any(|it| it.starts_with(words.as_bytes()) || it.starts_with(&FRAME_BEGINS) && packed(it))
        || long_frames(path, &bytes).iter().any(|frame| packed(frame))
}

/// A frame that is longer than a page lies in pieces. A copy is opened, to leave the file as it is.
fn long_frames(path: &Path, bytes: &[u8]) -> Vec<Vec<u8>> {
    if !bytes.starts_with(b"SQLite format 3") {
        return Vec::new();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("copy"), bytes).unwrap();
    let _ = std::fs::copy(format!("{}-wal", path.display()), folder.path().join("copy-wal"));
    let db = Connection::open(folder.path().join("copy")).unwrap();
    let all = COLUMNS.iter().flat_map(|(table, column)| frames(&db, table, column));
    all.map(|(_, frame)| frame).collect()
}

/// None in a database that has no such column.
fn frames(db: &Connection, table: &str, column: &str) -> Vec<(i64, Vec<u8>)> {
    let sql = format!("SELECT rowid, {column} FROM {table} WHERE typeof({column}) = 'blob'");
    let Ok(mut statement) = db.prepare(&sql) else { return Vec::new() };
    statement.query_map([], |row| row.try_into()).unwrap().map_while(Result::ok).collect()
}
