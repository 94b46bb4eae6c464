//! A case's draft, and the replies that were released.

use counterfoil_facts::{Name, Time};
use serde::Serialize;
use ts_rs::TS;

use crate::events::Release;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    /// Who last edited it. `None` while it is as the driver wrote it.
    pub by: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Released {
    #[serde(flatten)]
    pub release: Release,
    pub by: Option<Name>,
    pub at: Time,
    /// A refund has failed since, so the customer may have been told what is no longer true.
    pub outdated: bool,
}
