//! Whose money a desk would move. A locked keyring prompts at every look, so this is remembered.

use std::path::Path;

use counterfoil_domain::workspace::Service;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::files;
use crate::local::Local;

const FILE: &str = "mode.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Practice,
    Test,
    Live,
    NoKey,
    /// A key may be in the keyring, and nothing has needed it yet.
    Unread,
}

/// Of the Stripe key, when the keyring was last read or written.
#[derive(Serialize, Deserialize)]
struct Remembered {
    mode: Mode,
}

impl Mode {
    pub fn of_accounts(are_live: bool) -> Self {
        if are_live { Self::Live } else { Self::Test }
    }

    pub(crate) fn of(key: Option<&SecretString>) -> Self {
        match key.and_then(|key| key.expose_secret().split('_').nth(1)) {
            Some("live") => Self::Live,
            Some("test") => Self::Test,
            _ => Self::NoKey,
        }
    }
}

pub(crate) fn last_known(home: &Path) -> Mode {
    remembered(home).unwrap_or_else(|| presumed(home))
}

/// For a key that has just been read or written.
pub(crate) fn note(home: &Path, service: Service, key: Option<&SecretString>) {
    let mode = match service {
        Service::Stripe => Mode::of(key),
        Service::Anthropic | Service::Slack => last_known(home),
    };
    if remembered(home) != Some(mode)
        && files::write_toml(home, FILE, &Remembered { mode }).is_err()
    {
        tracing::warn!("the key's mode was not saved");
    }
}

fn presumed(home: &Path) -> Mode {
    let local = Local::load_or_create(home);
    let stored_any = local.is_ok_and(|it| it.keys_changed > 0 || it.own_keys_changed > 0);
    if stored_any { Mode::Unread } else { Mode::NoKey }
}

fn remembered(home: &Path) -> Option<Mode> {
    files::read_toml::<Remembered>(home, FILE).ok()?.map(|it| it.mode)
}
