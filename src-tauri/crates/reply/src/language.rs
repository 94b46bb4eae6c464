//! The languages that replies are written in.

use std::str::FromStr;

use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Error};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    En,
    De,
    Fr,
    Es,
    Pt,
    Ja,
}

impl Language {
    pub const ALL: [Self; 6] = [Self::En, Self::De, Self::Fr, Self::Es, Self::Pt, Self::Ja];

    pub fn tag(self) -> &'static str {
        ["en", "de", "fr", "es", "pt", "ja"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["English", "German", "French", "Spanish", "Portuguese", "Japanese"][self as usize]
    }

    /// All six, with this one first.
    pub(crate) fn and_the_others(self) -> impl Iterator<Item = Self> {
        [self].into_iter().chain(Self::ALL.into_iter().filter(move |other| *other != self))
    }

    /// What stands between two sentences of a paragraph.
    pub(crate) fn gap(self) -> &'static str {
        if self == Self::Ja { "" } else { " " }
    }
}

impl FromStr for Language {
    type Err = Error;

    /// Also takes `pt-BR` and `German`.
    fn from_str(typed: &str) -> Result<Self, Error> {
        let first = typed.trim().split(['-', '_']).next().unwrap_or_default();
        let is_meant =
            |it: &Self| [it.tag(), it.name()].iter().any(|it| it.eq_ignore_ascii_case(first));
        Self::ALL.into_iter().find(is_meant).ok_or_else(|| {
            let typed = shorten(typed, 40);
            Code::InvalidInput.because(format!("{typed:?} is not en, de, fr, es, pt or ja."))
        })
    }
}
