//! The mark of text that is nobody's personal data, and so outlives an erasure.
//!
//! Ids, times and currencies carry it, and an enum needs none. Any other string is erased, unless
//! its field says `#[serde(serialize_with = "permanent::mark")]`.

use serde::{Serialize, Serializer};

/// The journal looks for a wrapper of this name. JSON shows nothing of it.
pub const MARK: &str = "Permanent";

pub fn mark<T: Serialize + ?Sized, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(MARK, value)
}
