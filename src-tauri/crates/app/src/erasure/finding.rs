//! Which cases hold an address.

use counterfoil_desk::Loaded;
use counterfoil_domain::events::Target;
use counterfoil_domain::journal::Stream;
use counterfoil_domain::rules::{customer, erasure};
use counterfoil_domain::view::CaseRow;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Email, Result};
use counterfoil_ports::Store;
use serde::Serialize;
use ts_rs::TS;

use super::retired;
use crate::desk::Session;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Erasure {
    /// The customer's own, and any whose erasure was interrupted.
    pub cases: Vec<CaseRow>,
    /// Other people's cases in which the address occurs, as in a quotation or a removed link.
    pub mentions: Vec<CaseRow>,
}

/// `whose` is an address, or a case's id. Fails unless all of its own cases may be erased.
pub async fn erasure_of(session: &Session, whose: &str) -> Result<Erasure> {
    session.seat.require(Duty::Administer).await?;
    let erasure = match whose.contains('@') {
        true => holders_of(session, &Email::parse(whose)?).await?,
        false => {
            Erasure { cases: vec![row(session, &whose.trim().into()).await?], mentions: vec![] }
        }
    };
    may_erase(session, &erasure.cases).await?;
    Ok(erasure)
}

/// Fails unless all of them may be erased.
pub async fn may_erase(session: &Session, cases: &[CaseRow]) -> Result<()> {
    for row in cases {
        match session.desk.journal().load(&row.id).await {
            Err(error) if error.code == Code::NotFound => {}
            loaded => erasure::may_be_erased(&loaded?.state)?,
        }
    }
    Ok(())
}

async fn row(session: &Session, id: &CaseId) -> Result<CaseRow> {
    match session.desk.journal().load(id).await {
        Err(error) if error.code == Code::NotFound => {
            retired::row(session.desk.home(), id).await.ok_or(error)
        }
        loaded => Ok(CaseRow::of(&loaded?.state)),
    }
}

async fn holders_of(session: &Session, address: &Email) -> Result<Erasure> {
    let mut erasure = Erasure::default();
    let mut unreadable = Ok(());
    erasure.search(&*session.desk.journal().store, address).await?;
    for file in retired::files(session.desk.home()) {
        unreadable = unreadable.and(erasure.search(&file, address).await);
    }
    if erasure.cases.is_empty() && erasure.mentions.is_empty() {
        unreadable?;
        return Err(Code::NotFound.because("No case holds that address."));
    }
    Ok(erasure)
}

impl Erasure {
    /// Adds what `store` holds. A case that is listed already stays where it is.
    async fn search(&mut self, store: &dyn Store, address: &Email) -> Result<()> {
        let key = Target::Address { email: address.clone() }.key();
        let address = address.as_str().to_lowercase();
        // Neither store folds the case of other letters.
        let ascii = address.split(|c: char| !c.is_ascii()).max_by_key(|run| run.len());
        for id in store.cases_holding(ascii.unwrap_or_default()).await? {
            if self.lists(&id) {
                continue;
            }
            let records = store.read(&Stream::Case(id.clone()), 0).await?;
            let case = &Loaded::blank(&id).extended(&records)?.state;
            let mut words = records.iter().filter_map(|record| record.erasable.as_ref());
            if customer::customer_keys(case).contains(&key) {
                self.cases.push(CaseRow::of(case));
            } else if words.any(|part| occurs(&address, &part.json.to_lowercase())) {
                self.mentions.push(CaseRow::of(case));
            }
        }
        for id in store.unscrubbed().await? {
            if !self.lists(&id) {
                self.cases.push(CaseRow::of(&Loaded::wordless(store, &id).await?.state));
            }
        }
        Ok(())
    }

    fn lists(&self, id: &CaseId) -> bool {
        self.cases.iter().chain(&self.mentions).any(|row| row.id == *id)
    }
}

/// Whether JSON holds the address whole, and not only as a part of a longer one.
fn occurs(address: &str, json: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    json.match_indices(address).any(|(start, _)| {
        let before = &json[..start];
        let after = &json[start + address.len()..];
        let after_a_break = ["\\n", "\\r", "\\t"].iter().any(|escape| before.ends_with(escape));
        let before = before.strip_suffix(['.', '-', '_', '+']).unwrap_or(before);
        let after = after.strip_prefix(['.', '-']).unwrap_or(after);
        (after_a_break || !before.ends_with(is_plain)) && !after.starts_with(is_plain)
    })
}

#[test]
fn an_address_occurs_only_whole() {
    let holds = |text: &str| occurs("kim@example.com", &serde_json::json!(text).to_string());
    for text in
        ["kim@example.com", "Ask\nkim@example.com.", "<kim@example.com>", "はkim@example.comです"]
    {
        assert!(holds(text), "{text}");
    }
    for text in
        ["joakim@example.com", "a.kim@example.com", "kim@example.com.au", "kim@example.community"]
    {
        assert!(!holds(text), "{text}");
    }
}
