//! Settings and keys as a person types them: the workspace's, and this desk's own.

use counterfoil_domain::workspace::{Duty, Service, Setting, WorkspaceEvent, WorkspaceKind};
use counterfoil_facts::{Code, Result};
use secrecy::SecretString;
use serde_json::{Map, Value};

use crate::desk::{Desk, Session};
use crate::keys;
use crate::local::Local;

/// Every setting, the workspace's and this desk's, by its dotted name.
pub async fn all(desk: &Desk) -> Result<Map<String, Value>> {
    let mut settings = desk.journal().workspace().await?.state.settings.entries();
    settings.extend(Local::load_or_create(desk.home())?.entries());
    settings.sort_keys();
    Ok(settings)
}

pub async fn set(session: &Session, key: &str, value: &str) -> Result<()> {
    let key = key.trim().to_lowercase();
    let value = value.trim().to_owned();
    if keys::looks_like_a_key(&value) {
        return Err(Code::InvalidInput.because(
            "That looks like a key. Keys go in the keyring: use Keys in Settings, or \
             `counterfoil secret set`.",
        ));
    }
    if Local::owns(&key) {
        return set_desk_setting(session, key, value).await;
    }
    session.seat.require(Duty::Administer).await?;
    session.administration.set(Setting::typed(&key, &value)?).await
}

pub async fn set_key(session: &Session, provider: Service, key: SecretString) -> Result<()> {
    require_desk_keeper(session).await?;
    if provider == Service::Stripe && session.desk.kind() == WorkspaceKind::Practice {
        return Err(practice_has_no_stripe());
    }
    let key = keys::trimmed(&key);
    session.desk.clients.check_key(provider, key.clone()).await?;
    session.desk.keys.keep(provider, Some(key)).await?;
    note_at_desk(session, WorkspaceEvent::KeyStored { provider }).await
}

pub async fn remove_key(session: &Session, provider: Service) -> Result<()> {
    require_desk_keeper(session).await?;
    session.desk.keys.keep(provider, None).await?;
    note_at_desk(session, WorkspaceEvent::KeyRemoved { provider }).await
}

async fn set_desk_setting(session: &Session, key: String, value: String) -> Result<()> {
    require_desk_keeper(session).await?;
    if key == "stripe.base_url" && session.desk.kind() == WorkspaceKind::Practice {
        return Err(practice_has_no_stripe());
    }
    let mut local = Local::load_or_create(session.desk.home())?;
    local.set(&key, &value)?;
    local.save(session.desk.home())?;
    note_at_desk(session, WorkspaceEvent::DeskSettingChanged { key, value }).await
}

/// In a team each person has a desk of their own to look after.
async fn require_desk_keeper(session: &Session) -> Result<()> {
    let duty = if session.desk.is_team() { Duty::Read } else { Duty::Administer };
    session.seat.require(duty).await.map(drop)
}

/// A team's database learns nothing of a desk's keys and addresses.
async fn note_at_desk(session: &Session, event: WorkspaceEvent) -> Result<()> {
    if session.desk.is_team() { Ok(()) } else { session.administration.record(event).await }
}

fn practice_has_no_stripe() -> counterfoil_facts::Error {
    Code::WrongState.because(
        "A practice workspace always uses the practice ledger. For Stripe, make a live workspace.",
    )
}
