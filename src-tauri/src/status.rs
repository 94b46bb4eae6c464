//! What the page needs to choose its screen.

use counterfoil_app::Mode;
use counterfoil_app::{Desk, exists};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{Code, Error, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::shell::Shell;
use crate::workspace_status::{Me, WorkspaceStatus};

#[derive(Serialize, TS)]
pub struct Status {
    workspace: Option<WorkspaceStatus>,
    /// Why the workspace could not be opened.
    fault: Option<String>,
    has_live: bool,
}

pub async fn status(shell: &Shell) -> Result<Status> {
    let (workspace, fault) = match shell.desk() {
        Ok(desk) => (Some(status_of(shell, &desk).await?), None),
        Err(error) => (None, (error.code != Code::NoWorkspace).then_some(error.message)),
    };
    Ok(Status { workspace, fault, has_live: exists(&shell.homes.live()) })
}

async fn status_of(shell: &Shell, desk: &Desk) -> Result<WorkspaceStatus> {
    let fresh = match desk.is_offline() {
        true => Err(Code::Offline.because("")),
        false => read_status(shell, desk).await,
    };
    let seat = shell.seat()?;
    let closed = WorkspaceStatus::closed(desk);
    let last = seat.as_ref().map(|seat| seat.name.clone());
    match fresh {
        Err(error) if error.code == Code::Offline => {
            let known = shell.last_status(None)?.unwrap_or(closed);
            let me = known.me.filter(|_| seat.is_some_and(|seat| !seat.locked));
            Ok(WorkspaceStatus { me, last, offline: true, ..known })
        }
        // Nobody has signed in, or their login has since been refused.
        Err(Error {
            code: Code::SignInRequired | Code::Forbidden | Code::WrongPassphrase, ..
        }) => Ok(WorkspaceStatus { last, ..closed }),
        fresh => Ok(shell.last_status(Some(fresh?))?.unwrap_or(closed)),
    }
}

async fn read_status(shell: &Shell, desk: &Desk) -> Result<WorkspaceStatus> {
    shell.lock_if_revoked().await?;
    let people = desk.people().await?;
    let workspace = &desk.journal().workspace().await?.state;
    let settings = &workspace.settings;
    let mode = match (desk.keys.mode(), workspace.accounts.are_live()) {
        (Mode::Practice, _) => Mode::Practice,
        (of_the_key, of_the_others) => of_the_others.map_or(of_the_key, Mode::of_accounts),
    };
    let seat = shell.seat()?;
    let now = desk.journal().now().await?;
    let seated = seat.as_ref().filter(|seat| !seat.locked).map(|seat| &seat.name);
    let me = people.iter().find(|it| Some(&it.name) == seated && !it.disabled).map(|it| Me {
        name: it.name.clone(),
        role: it.role,
        works: it.may(Duty::Work, now),
        supervises: it.may(Duty::Supervise, now),
        reviews: it.may(Duty::Review, now),
        administers: it.may(Duty::Administer, now),
    });

    Ok(WorkspaceStatus {
        mode,
        driver: settings.driver,
        solo: settings.policy.solo,
        people,
        me,
        last: seat.map(|seat| seat.name),
        ..WorkspaceStatus::closed(desk)
    })
}
