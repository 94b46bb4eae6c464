//! Wrong passphrases at a team's desk. They are counted in its folder, since nobody can write to
//! the database before signing in.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use counterfoil_domain::journal::Document;
use counterfoil_domain::workspace::may_try_passphrase;
use counterfoil_facts::{Code, Digest, Result, Time};
use serde::{Deserialize, Serialize};

use crate::disk::io_error;
use crate::files;

const FILE: &str = "guesses.toml";
const LOCK: &str = "guesses.lock";

#[derive(Default, Serialize, Deserialize)]
struct Series {
    wrong: u32,
    last: Time,
}

/// Those for one name, which need not be anybody's.
pub(super) struct Guesses<'a> {
    home: &'a Path,
    name: &'a str,
    /// Not the name itself, which may be a passphrase typed into the wrong box.
    key: Digest,
}

impl<'a> Guesses<'a> {
    pub fn at(home: &'a Path, name: &'a str) -> Self {
        let name = name.trim();
        Self { home, name, key: Document::of_text(&name.to_lowercase()).digest }
    }

    pub fn may_try(&self) -> Result<()> {
        let series = self.all()?.remove(&self.key).unwrap_or_default();
        may_try_passphrase(self.name, series.wrong, series.last, now())
    }

    /// Gives a try's outcome back, unless other tries have used up its turn meanwhile.
    pub fn count<T>(&self, outcome: Result<T>) -> Result<T> {
        let wrong = match &outcome {
            Ok(_) if self.all()?.contains_key(&self.key) => false,
            Err(error) if error.code == Code::WrongPassphrase => true,
            _ => return outcome,
        };
        let lock = self.home.join(LOCK);
        let alone = File::create(&lock).and_then(|file| file.lock().map(|()| file));
        let _alone = alone.map_err(|fault| io_error("write", &lock, &fault))?;
        self.may_try()?;
        let mut all = self.all()?;
        let before = all.remove(&self.key).unwrap_or_default().wrong;
        if wrong {
            tracing::warn!("wrong passphrase");
            all.insert(self.key.clone(), Series { wrong: before.saturating_add(1), last: now() });
        }
        files::write_toml(self.home, FILE, &all)?;
        outcome
    }

    fn all(&self) -> Result<BTreeMap<Digest, Series>> {
        Ok(files::read_toml(self.home, FILE)?.unwrap_or_default())
    }
}

fn now() -> Time {
    jiff::Timestamp::now().into()
}
