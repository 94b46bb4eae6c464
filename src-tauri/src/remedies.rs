//! One decision about all the writes on a card.

use counterfoil_app::Session;
use counterfoil_domain::view::WriteView;
use counterfoil_facts::{CaseId, Result, WriteId};
use serde::Deserialize;
use ts_rs::TS;

/// A card as it stood when the person decided.
#[derive(Deserialize, TS)]
pub struct ShownRemedy {
    pub case: CaseId,
    /// In the order in which they are sent.
    shown: Vec<WriteId>,
    left_out: Vec<WriteId>,
}

impl ShownRemedy {
    pub async fn approve(&self, by: &Session, solo_reason: Option<&str>) -> Result<Vec<WriteView>> {
        by.approvals.approve_remedy(&self.case, &self.shown, &self.left_out, solo_reason).await
    }

    pub async fn reject(&self, by: &Session, why: &str) -> Result<()> {
        by.approvals.reject_all(&self.case, &self.shown, why).await
    }
}
