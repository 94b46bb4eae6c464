//! Running a case in the background, so that no command waits for it.

use counterfoil_app::Session;
use counterfoil_domain::view::WriteView;
use counterfoil_facts::{CaseId, Code, Result};

use crate::shell::Shell;

/// Runs a case in the background, where several may run at once.
pub fn run(shell: &Shell, id: CaseId) -> Result<()> {
    let session = shell.session()?;
    shell.spawn(async move {
        match session.runs.run(&id).await {
            Err(error) if error.code != Code::CaseBusy => Err(error),
            _ => Ok(()),
        }
    });
    Ok(())
}

/// Lets a case go on after a decision about one of its writes.
pub fn resume(shell: &Shell, session: Session, write: WriteView) -> WriteView {
    resume_after(shell, &session, &write.case.clone(), write)
}

/// Lets the draft follow whatever a command has learnt, even if the command was then refused.
pub fn resume_after<T>(shell: &Shell, session: &Session, id: &CaseId, outcome: T) -> T {
    let session = session.clone();
    let id = id.clone();
    shell.spawn(async move { session.runs.resume(&id).await });
    outcome
}
