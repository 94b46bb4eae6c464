//! A customer's words that an agent typed or pasted.

use std::collections::BTreeSet;

use counterfoil_domain::case::{Envelope, Letter};
use counterfoil_domain::view::CaseView;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::text::accept;
use counterfoil_facts::{CaseId, Code, Email, Result};
use counterfoil_intake::{pasted_letter, pasted_sender};

use crate::Session;

impl Session {
    pub async fn open_case(&self, email: &str, message: &str) -> Result<CaseView> {
        self.require(Duty::Work).await?;
        let letter = self.read_pasted(&Email::parse(email)?, message).await?;
        let free = self.free_keys(&letter).await?;
        let opening = self.desk.create_case(&self.actor, |change, _| match has_headers(&letter) {
            true => change.open_with(&letter, &free),
            false => change.open(letter.sender.as_str(), &letter.text),
        });
        self.case(&opening.await?).await
    }

    /// Adds the customer's follow-up, without the history that it quotes.
    pub async fn say(&self, id: &CaseId, message: &str) -> Result<()> {
        self.require(Duty::Work).await?;
        let customer = self.desk.load(id).await?.state.email.clone();
        let letter = self.read_pasted(&customer, message).await?;
        let free = self.free_keys(&letter).await?;
        self.change(id, |change| {
            match has_headers(&letter) && change.case().is_bound_to(&letter.sender) {
                true => change.join(&letter, &free),
                false => change.customer_wrote(letter.news()),
            }
        })
        .await
    }

    /// The customer's address, as far as pasted text shows it.
    pub async fn sender_of(&self, message: &str) -> Result<Option<Email>> {
        self.require(Duty::Read).await?;
        match accept("message", message) {
            Err(error) if error.code == Code::InvalidInput => Ok(None),
            text => pasted_sender(&text?, &self.desk.workspace().await?.state.settings.team),
        }
    }

    async fn read_pasted(&self, customer: &Email, message: &str) -> Result<Letter> {
        let team = &self.desk.workspace().await?.state.settings.team;
        pasted_letter(customer, &accept("message", message)?, team)
    }

    /// Only a mail's id tells that pasted words are a message that came before, or will again.
    async fn free_keys(&self, letter: &Letter) -> Result<BTreeSet<String>> {
        if letter.envelope.message_id.is_none() {
            return Ok(BTreeSet::new());
        }
        let mut keys = letter.keys();
        let held = self.desk.0.store.sources(&keys).await?;
        keys.retain(|key| !held.contains_key(key));
        Ok(keys)
    }
}

fn has_headers(letter: &Letter) -> bool {
    letter.envelope != Envelope::default()
}
