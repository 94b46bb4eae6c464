//! Every lookup reads the shop's newest page of charges afresh, and most of it is as it was a moment
//! ago. A charge whose text has not changed is not taken apart again.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::other::Other;
use crate::reader::Reader;
use crate::wire::{Bare, Charge, Object};

/// A charge as Stripe wrote it.
pub(super) struct Unparsed {
    text: Box<str>,
    id: OnceLock<Option<Bare>>,
}

impl<'de> Deserialize<'de> for Unparsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Box::<RawValue>::deserialize(deserializer)?.into();
        Ok(Self { text, id: OnceLock::new() })
    }
}

impl Object for Unparsed {
    fn id(&self) -> &str {
        let bare = self.id.get_or_init(|| serde_json::from_str(&self.text).ok());
        bare.as_ref().map_or("", Object::id)
    }
}

/// The charges of the last such page, by their text.
#[derive(Default)]
pub(super) struct Newest(Mutex<HashMap<Box<str>, Arc<Other>>>);

impl Newest {
    /// `None` if one of them is no charge.
    pub fn parse(&self, page: Vec<Unparsed>, reader: &Reader<'_>) -> Option<Vec<Arc<Other>>> {
        let mut known = self.0.lock();
        let parse = |text: &str| {
            let charge: Charge = serde_json::from_str(text).ok()?;
            Some(Arc::new(Other::of(&charge, reader)))
        };
        let parsed = page.iter().map(|it| known.get(&it.text).cloned().or_else(|| parse(&it.text)));
        let parsed = parsed.collect::<Option<Vec<_>>>()?;
        *known = page.into_iter().map(|it| it.text).zip(parsed.iter().cloned()).collect();
        Some(parsed)
    }
}
