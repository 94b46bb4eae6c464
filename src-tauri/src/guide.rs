//! The guide that leads a newcomer through one practice case.

use counterfoil_app::Session;
use counterfoil_domain::case::CaseState;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Result};
use counterfoil_ports::CaseQuery;
use counterfoil_practice::scenarios::FIRST_TO_WRITE;
use serde::Serialize;
use ts_rs::TS;

const DISMISSED: &str = "guide_dismissed";

#[derive(Serialize, TS)]
pub struct Guide {
    step: GuideStep,
    case: Option<CaseId>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "snake_case")]
enum GuideStep {
    Begin,
    Approve,
    Reply,
    Done,
}

/// Its step is read from the case, so it follows whatever the person does.
pub async fn guide(me: &Session) -> Result<Option<Guide>> {
    let store = &me.desk.journal().store;
    if me.desk.kind().has_real_payments() || !store.marks(DISMISSED).await?.is_empty() {
        return Ok(None);
    }
    let query = CaseQuery { email: Some(FIRST_TO_WRITE.into()), ..CaseQuery::default() };
    let row = me.cases.list(&query).await?.pop();
    let step = match &row {
        None => GuideStep::Begin,
        Some(row) if row.replied || row.state == CaseState::Closed => GuideStep::Done,
        Some(row) if matches!(row.state, CaseState::Ready | CaseState::Escalated) => {
            GuideStep::Reply
        }
        Some(_) => GuideStep::Approve,
    };
    Ok(Some(Guide { step, case: row.map(|row| row.id) }))
}

pub async fn dismiss_guide(me: &Session) -> Result<()> {
    me.seat.require(Duty::Work).await?;
    me.desk.journal().store.set_mark(DISMISSED, "true").await
}
