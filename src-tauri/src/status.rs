//! What the page needs to choose its screen.

use counterfoil_desk::{Desk, Mode, exists};
use counterfoil_domain::run::Driver;
use counterfoil_domain::workspace::{Duty, Person, Role};
use counterfoil_domain::{Code, Name, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::shell::Shell;

#[derive(Serialize, TS)]
pub struct Status {
    workspace: Option<WorkspaceStatus>,
    /// Why the workspace could not be opened.
    fault: Option<String>,
    has_live: bool,
}

#[derive(Serialize, TS)]
pub struct WorkspaceStatus {
    mode: Mode,
    folder: String,
    driver: Driver,
    solo: bool,
    people: Vec<Person>,
    me: Option<Me>,
    /// Who was signed in last.
    last: Option<Name>,
}

/// The duties only choose which buttons to show.
#[derive(Serialize, TS)]
pub struct Me {
    name: Name,
    role: Role,
    works: bool,
    supervises: bool,
    administers: bool,
}

impl Shell {
    pub async fn status(&self) -> Result<Status> {
        let (workspace, fault) = match self.desk() {
            Ok(desk) => (Some(self.status_of(&desk).await?), None),
            Err(error) => (None, (error.code != Code::NoWorkspace).then_some(error.message)),
        };
        Ok(Status { workspace, fault, has_live: exists(&self.homes.live()) })
    }

    async fn status_of(&self, desk: &Desk) -> Result<WorkspaceStatus> {
        let (people, settings, seat) = (desk.people().await?, desk.settings().await?, self.seat()?);
        let now = desk.now().await?;
        let seated = seat.as_ref().filter(|seat| !seat.locked).map(|seat| &seat.name);
        let me = people.iter().find(|it| Some(&it.name) == seated && !it.disabled).map(|it| Me {
            name: it.name.clone(),
            role: it.role,
            works: it.may(Duty::Work, now),
            supervises: it.may(Duty::Supervise, now),
            administers: it.may(Duty::Administer, now),
        });
        let claude = settings["model.driver"] == "claude";
        Ok(WorkspaceStatus {
            mode: desk.mode().await,
            folder: desk.home().display().to_string(),
            driver: if claude { Driver::Claude } else { Driver::Playbook },
            solo: settings["policy.solo"] == true,
            people,
            me,
            last: seat.map(|seat| seat.name),
        })
    }
}
