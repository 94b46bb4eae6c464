//! Imported mail and tickets become cases, or join them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use counterfoil_domain::case::Letter;
use counterfoil_domain::view::CaseRow;
use counterfoil_domain::workspace::Duty;
use counterfoil_domain::{CaseId, Code, Email, Result};
use counterfoil_intake::{Found, ImportChoices, Skipped, messages_in};
use serde::Serialize;
use ts_rs::TS;

use crate::{Job, Session};

/// Another desk may take one of a letter's keys between the look and the commit.
const TRIES: usize = 3;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct CaseImport {
    /// The new cases, in the order of their first messages.
    pub cases: Vec<CaseRow>,
    /// The follow-ups.
    pub joined: Vec<Joined>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Joined {
    pub file: String,
    pub line: u64,
    pub case: CaseId,
}

enum Fate {
    Opened(CaseId),
    Joined(CaseId),
    Skipped(String),
}

impl Session {
    /// Every file is read before any case is opened, so one that is refused leaves nothing behind.
    /// An import that is cut short is finished by repeating it.
    pub async fn import_cases(
        &self,
        paths: Vec<PathBuf>,
        choices: ImportChoices,
        job: &Job,
    ) -> Result<CaseImport> {
        self.require(Duty::Work).await?;
        let named = choices.team.clone();
        let reading = tokio::task::spawn_blocking(move || messages_in(&paths, &choices)).await;
        let found = reading.map_err(|_| Code::Io.because("The files could not be read."))??;
        let team = Team::of(named, &found);
        let (mut report, mut opened) = (CaseImport::default(), Vec::new());
        let total = found.len();
        for (done, Found { file, line, letter }) in found.into_iter().enumerate() {
            job.report("Importing", done, total)?;
            let fate = match letter {
                Err(why) => Fate::Skipped(why),
                Ok(letter) if team.has(&letter.sender) => {
                    Fate::Skipped(format!("It is from {}, the team's own address.", letter.sender))
                }
                Ok(letter) => self.take_in(&letter).await?,
            };
            match fate {
                Fate::Opened(case) => opened.push(case),
                Fate::Joined(case) => report.joined.push(Joined { file, line, case }),
                Fate::Skipped(reason) => report.skipped.push(Skipped { file, line, reason }),
            }
        }
        for id in opened {
            report.cases.push(self.desk.load(&id).await?.state.row());
        }
        report.skipped.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Ok(report)
    }

    async fn take_in(&self, letter: &Letter) -> Result<Fate> {
        for _ in 1..TRIES {
            match self.try_taking_in(letter).await {
                Err(error) if error.code == Code::AlreadyExists => {}
                fate => return fate,
            }
        }
        self.try_taking_in(letter).await
    }

    async fn try_taking_in(&self, letter: &Letter) -> Result<Fate> {
        let (key, thread) = (letter.key(), letter.thread_keys());
        let mut free: BTreeSet<_> = thread.iter().chain([&key]).cloned().collect();
        let held = self.desk.0.store.sources(&free).await?;
        if let Some(case) = held.get(&key) {
            return Ok(Fate::Skipped(format!("It was already imported, into {case}.")));
        }
        free.retain(|key| !held.contains_key(key));
        let threads =
            letter.answered_cases().chain(thread.iter().filter_map(|it| held.get(it).cloned()));
        let (threads, mut answered): (Vec<_>, _) = (threads.collect(), None);
        for id in threads {
            let case = match self.desk.load(&id).await {
                Err(error) if error.code == Code::NotFound => continue,
                loaded => loaded?,
            };
            if case.state.is_bound_to(&letter.sender) {
                self.change(&id, |change| change.join(letter, &free)).await?;
                return Ok(Fate::Joined(id));
            }
            // An erased case no longer knows its customer, and our reply would quote them.
            let to_its_customer = letter.to.iter().any(|to| case.state.is_bound_to(to));
            if !letter.received && (to_its_customer || case.state.is_erased()) {
                answered = Some(id);
            }
        }
        if let Some(id) = answered {
            return Ok(Fate::Skipped(format!("It is the team's reply to the customer of {id}.")));
        }
        let opening =
            self.desk.create_case(&self.actor, |change, _| change.open_with(letter, &free));
        opening.await.map(Fate::Opened)
    }
}

/// The team's own addresses and domains, in lowercase.
struct Team(BTreeSet<String>);

impl Team {
    /// To those named it adds whose mailbox this is: the address to which the most people, and at
    /// least two, began a thread.
    fn of(named: Vec<String>, found: &[Found]) -> Self {
        let named = named.iter().map(|it| it.trim().trim_start_matches('@').to_lowercase());
        let (mut team, mut writers) =
            (named.collect::<BTreeSet<_>>(), BTreeMap::<_, BTreeSet<_>>::new());
        let letters = found.iter().filter_map(|found| found.letter.as_ref().ok());
        for letter in letters.filter(|letter| letter.envelope.references.is_empty()) {
            for to in letter.to.iter().filter(|to| !to.same_as(&letter.sender)) {
                writers.entry(to.normalised()).or_default().insert(letter.sender.normalised());
            }
        }
        let most = writers.values().map(BTreeSet::len).max().unwrap_or(0).max(2);
        team.extend(writers.into_iter().filter(|(_, from)| from.len() == most).map(|(to, _)| to));
        Self(team)
    }

    fn has(&self, address: &Email) -> bool {
        let address = address.normalised();
        self.0.contains(&address) || address.split_once('@').is_some_and(|it| self.0.contains(it.1))
    }
}
