//! What a person does to a case that takes nothing but their word.

use counterfoil_domain::decide::Command;
use counterfoil_domain::workspace::Driver;
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, Email, Name, PaymentId, Result};
use counterfoil_reply::Language;

use crate::seat::Seat;

#[derive(Clone)]
pub struct Handling {
    pub(crate) seat: Seat,
}

impl Handling {
    pub async fn instruct(&self, id: &CaseId, instruction: &str) -> Result<()> {
        let text = Words::typed("instruction", instruction)?;
        self.give(id, Command::Instruct { text }).await
    }

    pub async fn note(&self, id: &CaseId, note: &str) -> Result<()> {
        self.give(id, Command::Note { text: Words::typed("note", note)? }).await
    }

    pub async fn assign(&self, id: &CaseId, to: Option<&str>) -> Result<()> {
        self.give(id, Command::Assign { person: to.map(Name::from) }).await
    }

    pub async fn close(&self, id: &CaseId) -> Result<()> {
        self.give(id, Command::Close).await
    }

    pub async fn reopen(&self, id: &CaseId) -> Result<()> {
        self.give(id, Command::Reopen).await
    }

    pub async fn cancel(&self, id: &CaseId) -> Result<()> {
        self.give(id, Command::Cancel).await
    }

    /// Clears a stop, so that the next run goes on, with `driver` from now on if one is given.
    pub async fn retry(&self, id: &CaseId, driver: Option<Driver>) -> Result<()> {
        self.give(id, Command::Retry { driver }).await
    }

    pub async fn choose_language(&self, id: &CaseId, language: Language) -> Result<()> {
        self.give(id, Command::ChooseLanguage { language }).await
    }

    pub async fn extend_budget(&self, id: &CaseId) -> Result<()> {
        self.give(id, Command::ExtendBudget).await
    }

    /// Says that a suggested payment is not this customer's.
    pub async fn rule_out(&self, id: &CaseId, payment: &PaymentId) -> Result<()> {
        self.give(id, Command::RuleOut { payment: payment.clone() }).await
    }

    /// Corrects whom the case is about. `verified` says how the agent made sure of the address.
    pub async fn readdress(&self, id: &CaseId, address: &str, verified: &str) -> Result<()> {
        let email = Email::parse(address)?;
        let verified = Words::typed("verification", verified)?;
        self.give(id, Command::Readdress { email, verified }).await
    }

    async fn give(&self, id: &CaseId, command: Command) -> Result<()> {
        self.seat.give(id, command).await.map(drop)
    }
}
