//! What the page needs to choose its screen.

use counterfoil_desk::{Desk, Mode, exists};
use counterfoil_domain::run::Driver;
use counterfoil_domain::workspace::{Duty, Person, Role};
use counterfoil_facts::{Code, Error, Name, Result};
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

#[derive(Clone, Serialize, TS)]
pub struct WorkspaceStatus {
    mode: Mode,
    folder: String,
    driver: Driver,
    solo: bool,
    people: Vec<Person>,
    me: Option<Me>,
    /// Who was signed in last.
    last: Option<Name>,
    /// The address of the team's database. `people` is empty until someone signs in there.
    team: Option<String>,
    offline: bool,
}

/// The duties only choose which buttons to show.
#[derive(Clone, Serialize, TS)]
pub struct Me {
    name: Name,
    role: Role,
    works: bool,
    supervises: bool,
    reviews: bool,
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
        let fresh = match desk.is_offline() {
            true => Err(Code::Offline.because("")),
            false => self.read_status(desk).await,
        };
        let (seat, closed) = (self.seat()?, WorkspaceStatus::closed(desk));
        let last = seat.as_ref().map(|seat| seat.name.clone());
        match fresh {
            Err(error) if error.code == Code::Offline => {
                let known = self.last_status(None)?.unwrap_or(closed);
                let me = known.me.filter(|_| seat.is_some_and(|seat| !seat.locked));
                Ok(WorkspaceStatus { me, last, offline: true, ..known })
            }
            // Nobody has signed in, or their login has since been refused.
            Err(Error {
                code: Code::SignInRequired | Code::Forbidden | Code::WrongPassphrase,
                ..
            }) => Ok(WorkspaceStatus { last, ..closed }),
            fresh => Ok(self.last_status(Some(fresh?))?.unwrap_or(closed)),
        }
    }

    async fn read_status(&self, desk: &Desk) -> Result<WorkspaceStatus> {
        self.lock_if_revoked().await?;
        let (people, settings, seat) = (desk.people().await?, desk.settings().await?, self.seat()?);
        let now = desk.now().await?;
        let seated = seat.as_ref().filter(|seat| !seat.locked).map(|seat| &seat.name);
        let me = people.iter().find(|it| Some(&it.name) == seated && !it.disabled).map(|it| Me {
            name: it.name.clone(),
            role: it.role,
            works: it.may(Duty::Work, now),
            supervises: it.may(Duty::Supervise, now),
            reviews: it.may(Duty::Review, now),
            administers: it.may(Duty::Administer, now),
        });
        let claude = settings["model.driver"] == "claude";
        Ok(WorkspaceStatus {
            mode: desk.mode().await,
            driver: if claude { Driver::Claude } else { Driver::Playbook },
            solo: settings["policy.solo"] == true,
            people,
            me,
            last: seat.map(|seat| seat.name),
            ..WorkspaceStatus::closed(desk)
        })
    }
}

impl WorkspaceStatus {
    /// All that is known without reading the workspace.
    fn closed(desk: &Desk) -> Self {
        Self {
            mode: Mode::NoKey,
            folder: desk.home().display().to_string(),
            driver: Driver::Playbook,
            solo: false,
            people: Vec::new(),
            me: None,
            last: None,
            team: desk.team_url(),
            offline: false,
        }
    }
}
