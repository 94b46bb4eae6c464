//! A payment account as a person describes it.

use counterfoil_domain::workspace::{KnownAccount, WorkspaceKind};
use counterfoil_facts::{Code, Result};
use counterfoil_ports::is_loopback;
use serde::Deserialize;
use ts_rs::TS;
use url::Url;

use crate::keys::looks_like_a_key;
use crate::providers::setup::Setup;

const LONGEST_PREFIX: usize = 40;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NewAccount {
    pub name: String,
    pub source: AccountSource,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "provider", rename_all = "snake_case")]
pub enum AccountSource {
    Stripe {
        base_url: Option<String>,
    },
    Paypal {
        client_id: String,
        sandbox: bool,
        base_url: Option<String>,
        /// `None` keeps what the account has, and an empty one clears that.
        invoice_prefix: Option<String>,
    },
}

impl AccountSource {
    pub(super) fn secret(&self) -> &'static str {
        match self {
            Self::Stripe { .. } => "The account's Stripe key",
            Self::Paypal { .. } => "The PayPal app's secret",
        }
    }

    pub(super) fn invoice_prefix(&self, earlier: Option<&KnownAccount>) -> Result<Option<String>> {
        let Self::Paypal { invoice_prefix: Some(typed), .. } = self else {
            return Ok(earlier.and_then(|known| known.invoice_prefix.clone()));
        };
        let prefix = typed.trim();
        let is_plain =
            prefix.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.#/".contains(&it));
        if !is_plain || prefix.len() > LONGEST_PREFIX {
            return Err(Code::InvalidInput.because(format!(
                "An invoice prefix has up to {LONGEST_PREFIX} letters, digits and the marks - _ . # \
                 and /. It is what stands before the order's number in PayPal's invoice id."
            )));
        }
        Ok((!prefix.is_empty()).then(|| prefix.to_owned()))
    }

    pub(super) fn into_setup(self, kind: WorkspaceKind) -> Result<Setup> {
        let given =
            |url: Option<String>| url.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let setup = match self {
            Self::Stripe { base_url } => Setup::Stripe { base_url: given(base_url) },
            Self::Paypal { client_id, sandbox, base_url, .. } => {
                let base_url = given(base_url);
                let live = is_live(base_url.as_deref(), sandbox)?;
                Setup::Paypal { base_url, client_id: checked_client_id(&client_id)?, live }
            }
        };
        if !is_loopback(&setup.url()?) && !kind.has_real_payments() {
            return Err(Code::WrongState.because(
                "A practice workspace takes only accounts on this computer. For a real one, make a \
                 live workspace.",
            ));
        }
        Ok(setup)
    }
}

/// Nothing that PayPal sends says which it is, so at its own addresses the host decides.
fn is_live(base_url: Option<&str>, sandbox: bool) -> Result<bool> {
    let url = base_url.and_then(|url| Url::parse(url).ok());
    match url.as_ref().and_then(Url::domain).map(|host| host.trim_end_matches('.')) {
        Some(host) if host.ends_with(".sandbox.paypal.com") => Ok(false),
        Some(host) if host.ends_with(".paypal.com") && sandbox => Err(Code::InvalidInput.because(
            "That is PayPal's live address, and not the sandbox's. Leave one of the two out.",
        )),
        _ => Ok(!sandbox),
    }
}

fn checked_client_id(typed: &str) -> Result<String> {
    let id = typed.trim();
    let is_plain = id.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':');
    if is_plain && (1..=200).contains(&id.len()) && !looks_like_a_key(id) {
        return Ok(id.to_owned());
    }
    Err(Code::InvalidInput.because(
        "That is not a client id. PayPal's developer dashboard shows it above the app's secret.",
    ))
}

#[cfg(test)]
mod tests {
    use super::is_live;

    #[test]
    fn paypals_own_host_decides_the_mode() {
        assert_eq!(is_live(Some("https://api-m.sandbox.paypal.com"), false), Ok(false));
        assert_eq!(is_live(Some("https://api-m.paypal.com"), false), Ok(true));
        assert!(is_live(Some("https://API.paypal.com./"), true).is_err());
        assert_eq!(is_live(Some("http://127.0.0.1:9"), true), Ok(false));
        assert_eq!(is_live(None, false), Ok(true));
    }
}
