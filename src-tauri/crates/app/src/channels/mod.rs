//! Adding and removing mailboxes and helpdesks.

mod typed;

use std::time::Duration;

use counterfoil_domain::workspace::{
    ChannelKind, Duty, KnownChannel, PRACTICE_CHANNEL, channel_name, new_channel_name,
};
use counterfoil_facts::{ChannelName, Code, Result, Time};
use counterfoil_intercom::Intercom;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::connections::secrets::{self, Secrets, Which};
use crate::connections::setup::{Setup, Setups};
use crate::connections::{Credential, has_client_secret};
use crate::desk::Session;

pub use crate::connections::setup::{MailHost, MailSignIn};
pub use typed::{ChannelSource, NewChannel};

const TIME_TO_SIGN_IN: Duration = Duration::from_secs(300);

/// What a person has to be asked for before [`add`], if anything.
pub fn secret_wanted(new: &NewChannel) -> Result<Option<&'static str>> {
    let is_given = secrets::given(&new_channel_name(&new.name)?).is_some();
    Ok(new.source.secret().filter(|_| !is_given))
}

/// What this desk was told of a channel, but for its secret.
pub async fn source(session: &Session, name: &ChannelName) -> Result<Option<ChannelSource>> {
    session.require_right_to_connect().await?;
    let workspace = session.desk.journal().workspace().await?;
    let setups = Setups::load(session.desk.home())?;
    Ok(setups.of(workspace.state.channel(name)?).cloned().map(ChannelSource::of))
}

/// Keeps nothing unless every server answers. Adding a channel again replaces this desk's way in,
/// and keeps what is not given.
/// `browse` is given the page of a sign-in, where there is one.
pub async fn add(
    session: &Session,
    new: NewChannel,
    typed: Option<SecretString>,
    browse: impl FnOnce(&Url) -> Result<()>,
) -> Result<ChannelName> {
    let desk = &session.desk;
    session.require_right_to_connect().await?;
    let name = new_channel_name(&new.name)?;
    let typed = typed.filter(|secret| !secret.expose_secret().trim().is_empty());
    if let Some(wanted) = secret_wanted(&new)?.filter(|_| typed.is_none()) {
        return Err(Code::InvalidInput.because(format!("{wanted} is missing.")));
    }
    let workspace = desk.journal().workspace().await?;
    if workspace.state.accounts.named(&name.as_str().into()).is_some() {
        return Err(Code::AlreadyExists.because(format!("{name} names an account. Use another.")));
    }
    let earlier = workspace.state.channel(&name).ok();
    let now = Time::from_seconds(desk.journal().now().await?.seconds());
    let since = new.since.map(Time::start_of).or(earlier.map(KnownChannel::since)).unwrap_or(now);
    let only = new.source.only().or(earlier.and_then(|it| it.only.clone()));
    let mut setup = new.source.into_setup(since, only.clone())?;
    if !desk.kind().has_real_payments() {
        typed::is_fit_for_practice(&setup)?;
    }

    let (secret, to_keep) = sign_in(session, &name, &setup, typed, browse).await?;
    let credential = || Credential::Secret(secret.clone());
    if let Setup::Intercom { settings } = &mut setup {
        let proxy = desk.connections.proxy()?;
        let intercom =
            Intercom::new(name.clone(), settings, credential().bearer(), proxy.as_ref())?;
        settings.app_id = Some(intercom.identify().await?.app_id);
    }
    desk.connections.adapter(&name, &setup, credential())?.check().await?;

    let is_helpdesk = setup.kind() != ChannelKind::Mailbox;
    let option = |asked: Option<bool>, kept: fn(&KnownChannel) -> bool| {
        is_helpdesk && asked.unwrap_or(earlier.is_some_and(kept))
    };
    let known = KnownChannel {
        name: name.clone(),
        kind: setup.kind(),
        place: setup.place()?,
        only,
        since_s: earlier.map_or(since.seconds(), |earlier| earlier.since_s),
        sets_status: option(new.sets_status, |it| it.sets_status),
        leaves_notes: option(new.leaves_notes, |it| it.leaves_notes),
    };
    desk.services.channels.may_add(&session.seat, &known).await?;
    let secrets = Secrets::of(desk.journal(), &name).await?;
    for (which, secret) in to_keep {
        secrets.keep(which, secret).await?;
    }
    Setups::keep(desk.home(), &name, Some(setup))?;
    desk.services.channels.add(&session.seat, &known).await.map(|()| name)
}

/// Returns the password or token to try, and what goes into the keyring if it works.
async fn sign_in(
    session: &Session,
    name: &ChannelName,
    setup: &Setup,
    typed: Option<SecretString>,
    browse: impl FnOnce(&Url) -> Result<()>,
) -> Result<(SecretString, Vec<(Which, SecretString)>)> {
    if let Some(given) = secrets::given(name) {
        return Ok((given, Vec::new()));
    }
    // Only a password can begin or end with a space.
    let is_password = matches!(setup, Setup::Mailbox { oauth: None, .. });
    let typed = typed.map(|it| if is_password { it } else { crate::keys::trimmed(&it) });
    let of_client = typed.clone().filter(|_| has_client_secret(setup));
    let Some(client) = session.desk.connections.client(setup, of_client.clone())? else {
        let secret = typed.unwrap_or_default();
        return Ok((secret.clone(), vec![(Which::Own, secret)]));
    };
    let sign_in = client.begin()?;
    browse(sign_in.url())?;
    let grant = sign_in.finish(TIME_TO_SIGN_IN).await?;
    let token = grant.access_token().cloned().unwrap_or_default();
    let to_keep = of_client.map(|secret| (Which::Clients, secret)).into_iter();
    Ok((token, to_keep.chain([(Which::Own, grant.to_secret())]).collect()))
}

/// An admin removes it for everyone, and anyone else from their own desk. Returns whether it is
/// gone for everyone.
pub async fn remove(session: &Session, name: &str) -> Result<bool> {
    let desk = &session.desk;
    session.require_right_to_connect().await?;
    let name = channel_name(name)?;
    if name.as_str() == PRACTICE_CHANNEL {
        return Err(Code::WrongState.because("The practice mailbox cannot be removed."));
    }
    let is_here = Setups::load(desk.home())?.channels.contains_key(&name);
    let is_known = desk.journal().workspace().await?.state.channel(&name).is_ok();
    if !is_here && !is_known {
        return Err(Code::NotFound.because(format!("There is no channel named {name}.")));
    }
    let is_admin = session.seat.require(Duty::Administer).await.is_ok();
    if is_known && (is_admin || !is_here) {
        desk.services.channels.remove(&session.seat, &name).await?;
    }
    if is_here {
        Setups::keep(desk.home(), &name, None)?;
        // A machine with no keyring has nothing in one.
        let forgotten = Secrets::of(desk.journal(), &name).await?.forget().await;
        if let Err(error) = forgotten {
            tracing::warn!(code = ?error.code, "a channel's secret may still be in the keyring");
        }
    }
    Ok(is_admin)
}
