//! A customer's words that an agent typed or pasted.

use counterfoil_domain::letter::Letter;
use counterfoil_domain::view::CaseView;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::text::accept;
use counterfoil_facts::{CaseId, Code, Email, Result};
use counterfoil_intake::{pasted_letter, pasted_sender};

use crate::desk::Session;

pub async fn open_case(session: &Session, email: &str, message: &str) -> Result<CaseView> {
    session.seat.require(Duty::Work).await?;
    session.inbox.open(&read(session, &Email::parse(email)?, message).await?).await
}

/// Adds the customer's follow-up.
pub async fn say(session: &Session, id: &CaseId, message: &str) -> Result<()> {
    session.seat.require(Duty::Work).await?;
    let customer = &session.desk.journal().load(id).await?.state.email;
    session.inbox.add(id, &read(session, customer, message).await?).await
}

/// The customer's address, as far as pasted text shows it.
pub async fn sender_of(session: &Session, message: &str) -> Result<Option<Email>> {
    session.seat.require(Duty::Read).await?;
    match accept("message", message) {
        Err(error) if error.code == Code::InvalidInput => Ok(None),
        text => {
            pasted_sender(&text?, &session.desk.journal().workspace().await?.state.settings.team)
        }
    }
}

async fn read(session: &Session, customer: &Email, message: &str) -> Result<Letter> {
    let team = &session.desk.journal().workspace().await?.state.settings.team;
    pasted_letter(customer, &accept("message", message)?, team)
}
