//! A team's own voice.

use std::collections::BTreeMap;

use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Error, Result, Time};
use jiff::civil::Date;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::{Deserialize, Serialize};

use crate::language::Language;
use crate::name::first_name;
use crate::{catalogue, locale};

/// How replies are worded, whichever driver writes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    /// For a customer whose words do not show theirs.
    pub language: Language,
    pub zone: Zone,
    /// Whether a draft lists the provider's ids.
    pub references: bool,
    /// Notes for Claude.
    pub tone: String,
    pub phrases: BTreeMap<(Phrase, Language), String>,
    /// Text that agents insert, by name.
    pub saved: BTreeMap<String, String>,
}

/// What a team may word for each language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phrase {
    Greeting,
    /// A last paragraph for every draft.
    Closing,
    Signature,
    RefundTimeline,
    HoldTimeline,
}

/// From the database that is built in, so that every desk and every replay agrees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone(TimeZone);

impl Phrase {
    pub const ALL: [Self; 5] =
        [Self::Greeting, Self::Closing, Self::Signature, Self::RefundTimeline, Self::HoldTimeline];

    /// In English. Workspaces that never set one rest on these.
    fn usual(self) -> &'static str {
        match self {
            Self::Greeting | Self::Closing => "",
            Self::Signature => "Kind regards,\nCustomer support",
            Self::RefundTimeline => "5-10 business days",
            Self::HoldTimeline => "7 days",
        }
    }
}

impl Default for Wording {
    fn default() -> Self {
        let phrases = Phrase::ALL.map(|phrase| ((phrase, Language::En), phrase.usual().into()));
        Self {
            language: Language::En,
            zone: Zone(TimeZone::UTC),
            references: true,
            tone: String::new(),
            phrases: phrases.into(),
            saved: BTreeMap::new(),
        }
    }
}

impl Wording {
    /// For a mail that answers none.
    pub fn subject(language: Language) -> String {
        catalogue::text(language, "subject", &[])
    }

    pub fn set(&mut self, phrase: Phrase, language: Language, text: String) {
        if text.is_empty() && language != Language::En {
            self.phrases.remove(&(phrase, language));
        } else {
            self.phrases.insert((phrase, language), text);
        }
    }

    pub fn own(&self, phrase: Phrase, language: Language) -> Option<&str> {
        self.phrases.get(&(phrase, language)).map(String::as_str).filter(|it| !it.is_empty())
    }

    pub fn greeting(&self, language: Language, name: Option<&str>) -> String {
        let own = self.own(Phrase::Greeting, language);
        let Some(name) = name else {
            let own = own.filter(|own| !own.contains("name}")).map(String::from);
            return own.unwrap_or_else(|| catalogue::text(language, "greeting-nameless", &[]));
        };
        let first_name = first_name(name);
        match own {
            Some(own) => own.replace("{name}", name).replace("{first_name}", first_name),
            None => catalogue::text(
                language,
                "greeting",
                &[("name", name.into()), ("first_name", first_name.into())],
            ),
        }
    }

    /// A team's English one names the shop, so it serves until a language has its own.
    pub fn signature(&self, language: Language) -> String {
        let english = self.own(Phrase::Signature, Language::En);
        match self.own(Phrase::Signature, language).or(english) {
            Some(own) if own == Phrase::Signature.usual() => {
                catalogue::text(language, "signature", &[])
            }
            own => own.unwrap_or_default().to_owned(),
        }
    }

    /// `None` if the team's English one cannot be put into that language.
    pub fn timeline(&self, phrase: Phrase, language: Language) -> Option<String> {
        let own = self.own(phrase, language).map(String::from);
        own.or_else(|| locale::translate_timeline(language, self.own(phrase, Language::En)?))
    }
}

impl Zone {
    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    pub fn date(&self, time: Time) -> Date {
        self.0.to_datetime(time.timestamp()).date()
    }

    pub(crate) fn time_of_day(&self, time: Time) -> String {
        self.0.to_datetime(time.timestamp()).strftime("%H:%M:%S").to_string()
    }

    /// In seconds east of UTC.
    pub(crate) fn offset(&self, time: Time) -> i64 {
        self.0.to_offset(time.timestamp()).seconds().into()
    }

    /// Such as "CET" in winter.
    pub(crate) fn abbreviation(&self, time: Time) -> String {
        self.0.to_offset_info(time.timestamp()).abbreviation().to_owned()
    }
}

impl TryFrom<String> for Zone {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let zone = TimeZoneDatabase::bundled().get(&name.replace(' ', "_")).ok();
        zone.filter(|zone| !zone.is_unknown()).map(Self).ok_or_else(|| {
            let name = shorten(&name, 40);
            Code::InvalidInput
                .because(format!("{name:?} is not a time zone, such as Europe/Berlin."))
        })
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.name().to_owned()
    }
}
