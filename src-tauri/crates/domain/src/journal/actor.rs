//! On whose account an event is recorded.

use std::fmt;

use counterfoil_facts::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    Person(Name),
    /// The app itself: the loop's decisions and reconciliation.
    Host,
}

impl Actor {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Person(name) => Some(name),
            Self::Host => None,
        }
    }

    /// The reverse of `Display`. `None` for an actor that this version does not know.
    pub fn from_record(text: &str) -> Option<Self> {
        match text.strip_prefix("person:") {
            Some(name) => Some(Self::Person(name.into())),
            None => (text == "host").then_some(Self::Host),
        }
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Person(name) => write!(f, "person:{name}"),
            Self::Host => f.write_str("host"),
        }
    }
}
