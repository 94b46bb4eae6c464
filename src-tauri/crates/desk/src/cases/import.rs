//! Imported mail and tickets become cases, or join them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use counterfoil_domain::case::Letter;
use counterfoil_domain::view::CaseRow;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_intake::{Found, ImportChoices, Messages, Skipped, messages_in};
use counterfoil_store::{CaseFilter, CaseQuery};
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
    /// What a person should look at.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Joined {
    pub file: String,
    pub line: u64,
    pub case: CaseId,
}

enum Fate {
    Opened(CaseId),
    Joins(CaseId),
    Skipped(String),
}

struct FollowUp {
    file: String,
    line: u64,
    letter: Letter,
}

/// An import under way. Each case takes all its follow-ups in one commit at the end, since a
/// commit costs as much as its case is long.
struct Import<'a> {
    session: &'a Session,
    follow_ups: BTreeMap<CaseId, Vec<FollowUp>>,
    /// The keys that those will take.
    promised: BTreeMap<String, CaseId>,
}

impl Session {
    /// Every file is read before any case is opened, so one that is refused leaves nothing behind.
    /// An import that is cut short is finished by repeating it.
    pub async fn import_cases(
        &self,
        paths: Vec<PathBuf>,
        mut choices: ImportChoices,
        job: &Job,
    ) -> Result<CaseImport> {
        self.require(Duty::Work).await?;
        choices.team.extend_from_slice(&self.desk.workspace().await?.state.settings.team);
        let reading = tokio::task::spawn_blocking(move || messages_in(&paths, &choices)).await;
        let Messages { found, notes } =
            reading.map_err(|_| Code::Io.because("The files could not be read."))??;
        let (mut report, mut opened) = (CaseImport { notes, ..CaseImport::default() }, Vec::new());
        let mut import =
            Import { session: self, follow_ups: BTreeMap::new(), promised: BTreeMap::new() };
        let total = found.len();
        for (done, Found { file, line, is_ticket, letter }) in found.into_iter().enumerate() {
            job.report("Importing", done, total)?;
            let letter = match letter {
                Ok(letter) => letter,
                Err(reason) => {
                    report.skipped.push(Skipped { file, line, reason });
                    continue;
                }
            };
            match again_if_taken(|| import.place(&letter, is_ticket)).await? {
                Fate::Opened(case) => opened.push(case),
                Fate::Joins(case) => import.promise(case, FollowUp { file, line, letter }),
                Fate::Skipped(reason) => report.skipped.push(Skipped { file, line, reason }),
            }
        }
        let total = import.follow_ups.len();
        for (done, (case, follow_ups)) in import.follow_ups.into_iter().enumerate() {
            job.report("Adding follow-ups", done, total)?;
            let held = again_if_taken(|| self.join_all(&case, &follow_ups)).await?;
            for FollowUp { file, line, letter } in follow_ups {
                match held.get(&letter.key()) {
                    Some(case) => report.skipped.push(Skipped { file, line, reason: known(case) }),
                    None => report.joined.push(Joined { file, line, case: case.clone() }),
                }
            }
        }
        for id in opened {
            report.cases.push(self.desk.load(&id).await?.state.row());
        }
        report.joined.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        report.skipped.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Ok(report)
    }

    /// Returns the keys that were held already. A letter whose own key is among them is left out.
    async fn join_all(
        &self,
        case: &CaseId,
        follow_ups: &[FollowUp],
    ) -> Result<BTreeMap<String, CaseId>> {
        let letters = || follow_ups.iter().map(|follow_up| &follow_up.letter);
        let held = self.desk.0.store.sources(&letters().flat_map(Letter::keys).collect()).await?;
        self.change(case, |change| {
            for letter in letters().filter(|letter| !held.contains_key(&letter.key())) {
                let (mut free, own) = (letter.keys(), &change.case().origin.sources);
                free.retain(|key| !held.contains_key(key) && !own.contains(key));
                change.join(letter, &free)?;
            }
            Ok(())
        })
        .await?;
        Ok(held)
    }
}

impl Import<'_> {
    /// Opens a case for the letter, unless it belongs to one.
    async fn place(&self, letter: &Letter, is_ticket: bool) -> Result<Fate> {
        let (Session { desk, actor, .. }, mut free) = (self.session, letter.keys());
        let stored = desk.0.store.sources(&free).await?;
        let holder = |key: &String| stored.get(key).or(self.promised.get(key)).cloned();
        if let Some(case) = holder(&letter.key()) {
            return Ok(Fate::Skipped(known(&case)));
        }
        free.retain(|key| holder(key).is_none());
        let mut threads: Vec<_> = letter.answered_cases().collect();
        threads.extend(letter.thread_keys().iter().filter_map(holder));
        let mut answered = None;
        for id in threads {
            let case = match desk.load(&id).await {
                Err(error) if error.code == Code::NotFound => continue,
                loaded => loaded?,
            };
            if case.state.is_bound_to(&letter.sender) {
                return Ok(Fate::Joins(id));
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
        // A helpdesk expects a reply to each of its tickets.
        if !is_ticket && let Some(id) = self.open_case_of(letter).await? {
            return Ok(Fate::Joins(id));
        }
        desk.create_case(actor, |change, _| change.open_with(letter, &free)).await.map(Fate::Opened)
    }

    /// The one that they last wrote to. Cases that only read their payments are someone else's.
    async fn open_case_of(&self, letter: &Letter) -> Result<Option<CaseId>> {
        let email = Some(letter.sender.to_string());
        let query =
            CaseQuery { filter: CaseFilter::Open, email, limit: Some(20), ..CaseQuery::default() };
        for row in self.session.cases(&query).await? {
            if row.email.same_as(&letter.sender)
                || self.session.desk.load(&row.id).await?.state.is_vouched_for(&letter.sender)
            {
                return Ok(Some(row.id));
            }
        }
        Ok(None)
    }

    fn promise(&mut self, case: CaseId, follow_up: FollowUp) {
        for key in follow_up.letter.keys() {
            self.promised.entry(key).or_insert_with(|| case.clone());
        }
        self.follow_ups.entry(case).or_default().push(follow_up);
    }
}

fn known(case: &CaseId) -> String {
    format!("It was already imported, into {case}.")
}

async fn again_if_taken<T, F: Future<Output = Result<T>>>(attempt: impl Fn() -> F) -> Result<T> {
    for _ in 1..TRIES {
        match attempt().await {
            Err(error) if error.code == Code::AlreadyExists => {}
            outcome => return outcome,
        }
    }
    attempt().await
}
