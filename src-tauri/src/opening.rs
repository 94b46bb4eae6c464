//! Opening a workspace, and signing in to it.

use counterfoil_app::{Desk, Session, exists, init_logging, people, practice, workspaces};
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_facts::Result;
use secrecy::SecretString;

use crate::background;
use crate::shell::Shell;

/// A workspace that cannot be opened is explained in the window.
pub async fn start(shell: &Shell, or_practice: bool) {
    let opened = match shell.homes.current() {
        Some(home) => async { enter(shell, workspaces::open(&home).await?).await }.await,
        None if or_practice => switch_to(shell, WorkspaceKind::Practice).await,
        None => Ok(()),
    };
    if let Err(error) = opened {
        shell.show_fault(error);
    }
}

pub async fn switch_to(shell: &Shell, kind: WorkspaceKind) -> Result<()> {
    let rehearsal = shell.homes.practice();
    let desk = match kind {
        WorkspaceKind::Live => workspaces::open(&shell.homes.live()).await?,
        WorkspaceKind::Practice if exists(&rehearsal) => workspaces::open(&rehearsal).await?,
        WorkspaceKind::Practice => practice::create(&rehearsal).await?,
    };
    enter(shell, desk).await
}

pub async fn create_live(shell: &Shell, admin: &str, passphrase: SecretString) -> Result<()> {
    enter(shell, workspaces::create_live(&shell.homes.live(), admin, passphrase.clone()).await?)
        .await?;
    sign_in(shell, admin, Some(passphrase)).await
}

fn open(shell: &Shell, desk: Desk) {
    init_logging(desk.home());
    shell.show(desk.clone(), |tasks| {
        if !desk.awaits_sign_in() {
            tasks.spawn(background::work(shell.clone(), desk.clone()));
            tasks.spawn(background::follow(shell.clone(), desk.clone()));
        }
        if desk.kind() == WorkspaceKind::Practice {
            tasks.spawn(background::work_unseen(shell.homes.live()));
        }
    });
}

async fn enter(shell: &Shell, desk: Desk) -> Result<()> {
    open(shell, desk.clone());
    // If that person has been disabled, the window asks who is there.
    if desk.kind() == WorkspaceKind::Practice {
        let _ = sign_in(shell, practice::AGENT, None).await;
    }
    Ok(())
}

pub async fn sign_in(shell: &Shell, name: &str, passphrase: Option<SecretString>) -> Result<()> {
    take_seat(shell, people::sign_in(&shell.desk()?, name, passphrase).await?).await
}

/// In a team a session brings a desk of its own, which then does the background work.
pub async fn take_seat(shell: &Shell, session: Session) -> Result<()> {
    let name = session.seat.person().await?.name;
    if session.desk.is_team() {
        open(shell, session.desk.clone());
    }
    shell.seat_at_its_desk(session.clone(), name)?;
    shell.spawn(async move { session.runs.resume_interrupted().await });
    Ok(())
}
