//! Work on the record itself that was cut short, and that a person has to finish.

use counterfoil_facts::{CaseId, Result};
use counterfoil_store::Sqlite;

use super::{Check, Health};
use crate::{Desk, home};

impl Desk {
    pub(super) async fn check_unfinished(&self) -> Result<Vec<Check>> {
        let failed =
            |name: &str, detail| Check { name: name.into(), health: Health::Failed, detail };
        let mut checks = Vec::new();
        if !self.is_team() && Sqlite::open(&home::database(self.home()))?.is_sealed().await? {
            let detail = "This workspace was sealed for a move to a team, and takes no work. Move \
                          it again to finish, in Settings or with `counterfoil team move`.";
            checks.push(failed("Move", detail.into()));
        }
        let mut owed = self.0.store.unscrubbed().await?;
        owed.extend(self.brought_back().await?);
        if !owed.is_empty() {
            let cases = owed.iter().map(CaseId::as_str).collect::<Vec<_>>().join(", ");
            let detail = format!(
                "An erasure was interrupted, or a restore undid it. Have an admin erase {cases} again."
            );
            checks.push(failed("Erasure", detail));
        }
        Ok(checks)
    }
}
