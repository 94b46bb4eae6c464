//! The one hash by which records, documents and mails are known.

use sha2::{Digest as _, Sha256};

/// SHA-256 over each field's length, as eight big-endian bytes, and then its bytes.
pub fn digest(fields: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for field in fields {
        hasher.update((field.len() as u64).to_be_bytes());
        hasher.update(field);
    }
    hex::encode(hasher.finalize())
}
