//! A currency, and how the provider counts it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use crate::{Code, Error};

/// A three-letter code, lowercase.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct Currency([u8; 3]);

impl Currency {
    pub const USD: Self = Self(*b"usd");
    pub const EUR: Self = Self(*b"eur");
    pub const GBP: Self = Self(*b"gbp");

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }

    /// Decimal places in Stripe's amounts. These are not ISO 4217's: krónur have two.
    pub fn exponent(self) -> u32 {
        match self.as_str() {
            "bif" | "clp" | "djf" | "gnf" | "jpy" | "kmf" | "krw" | "mga" | "pyg" | "rwf"
            | "vnd" | "vuv" | "xaf" | "xof" | "xpf" => 0,
            "bhd" | "jod" | "kwd" | "omr" | "tnd" => 3,
            _ => 2,
        }
    }

    /// Stripe accepts only multiples of this.
    pub fn step(self) -> i64 {
        match (self.as_str(), self.exponent()) {
            ("isk", _) => 100,
            (_, 3) => 10,
            _ => 1,
        }
    }

    /// Stripe documents two different exponents for Ugandan shillings.
    pub fn exponent_in_doubt(self) -> bool {
        self.as_str() == "ugx"
    }

    /// Other currencies are written with their code, which nobody can misread.
    pub(crate) fn symbol(self) -> Option<&'static str> {
        match self.as_str() {
            "usd" => Some("$"),
            "eur" => Some("€"),
            "gbp" => Some("£"),
            "jpy" => Some("¥"),
            _ => None,
        }
    }
}

impl FromStr for Currency {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self, Error> {
        let letters = <[u8; 3]>::try_from(code.trim().to_ascii_lowercase().as_bytes()).ok();
        letters.filter(|letters| letters.iter().all(u8::is_ascii_lowercase)).map(Self).ok_or_else(
            || Code::InvalidInput.because(format!("{code:?} is not a currency code, such as usd.")),
        )
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::permanent::mark(self.as_str(), serializer)
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
