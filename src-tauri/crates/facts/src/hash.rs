//! The one hash by which records, documents and mails are known.

use sha2::{Digest as _, Sha256};

/// SHA-256 over each field's length, as eight big-endian bytes, and then its bytes.
pub fn digest(fields: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for field in fields {
        hasher.update((field.len() as u64).to_be_bytes());
        hasher.update(field);
    }
    hex(&hasher.finalize())
}

/// In lower case. `hex::encode` takes several times as long, and every event needs many of these.
pub fn hex(bytes: &[u8]) -> String {
    let mut digits = vec![0; bytes.len() * 2];
    let encoded = hex::encode_to_slice(bytes, &mut digits).ok();
    encoded.and_then(|()| String::from_utf8(digits).ok()).unwrap_or_default()
}
