//! Checks a passphrase against a workspace on this machine, which counts the wrong ones.

use counterfoil_domain::journal::Actor;
use counterfoil_domain::workspace::WorkspaceEvent;
use counterfoil_facts::{Name, Result};
use secrecy::SecretString;

use crate::desk::Desk;
use crate::passphrase::{verify, wrong_passphrase};

pub(crate) async fn check_passphrase(
    desk: &Desk,
    name: &Name,
    passphrase: SecretString,
) -> Result<()> {
    let may_try = async || {
        let workspace = desk.journal().workspace().await?;
        let now = desk.journal().now().await?;
        let person = workspace.state.person(name.as_str())?;
        person.may_try_passphrase(now).map(|()| person.wrong_passphrases)
    };
    may_try().await?;
    let right = verify(passphrase, desk.journal().store.credential(name).await?).await;
    // Asked again before any answer is given, so that guessing side by side gains nothing.
    let wrong_before = may_try().await?;
    let person = name.clone();
    if right {
        if wrong_before > 0 {
            let actor = Actor::Person(name.clone());
            let event = WorkspaceEvent::SignedIn { person };
            desk.journal().change_workspace(&actor, None, |_, _| Ok(event.clone())).await?;
        }
        return Ok(());
    }
    tracing::warn!("wrong passphrase");
    let event = WorkspaceEvent::WrongPassphrase { person };
    desk.journal().change_workspace(&Actor::Host, None, |_, _| Ok(event.clone())).await?;
    Err(wrong_passphrase(name))
}
