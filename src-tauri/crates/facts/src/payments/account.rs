//! The merchant accounts that payments are made to.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::AccountName;
use crate::money::Currency;

/// What was stored before there were several accounts is all Stripe's.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum ProviderKind {
    #[default]
    Stripe,
    Paypal,
}

const PAYPAL_ID_LENGTH: usize = 17;

impl ProviderKind {
    /// Whose spelling a payment's, a refund's or a subscription's id has.
    pub fn that_spells(id: &str) -> Self {
        let is_plain =
            |part: &str| part.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit());
        let is_paypals = match id.strip_prefix("I-") {
            Some(subscription) => !subscription.is_empty() && is_plain(subscription),
            None => id.len() == PAYPAL_ID_LENGTH && is_plain(id),
        };
        if is_paypals { Self::Paypal } else { Self::Stripe }
    }

    /// In minor units. A refund is a multiple of it.
    pub fn smallest_amount(self, currency: Currency) -> i64 {
        let is_whole = ["huf", "twd"].iter().any(|it| currency.as_str().eq_ignore_ascii_case(it));
        match self {
            Self::Paypal if is_whole => 10_i64.pow(currency.exponent()),
            _ => currency.step(),
        }
    }

    /// Where a person looks at a payment for themselves.
    pub fn site(self) -> &'static str {
        match self {
            Self::Stripe => "the Stripe Dashboard",
            Self::Paypal => "the shop's PayPal account",
        }
    }

    /// "PayPal", or "Stripe (eu)" where the account's name says more than its provider's.
    pub fn with_account(self, account: &AccountName) -> String {
        match self.to_string() {
            provider if provider.eq_ignore_ascii_case(account.as_str()) => provider,
            provider => format!("{provider} ({account})"),
        }
    }
}

impl fmt::Display for ProviderKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stripe => "Stripe",
            Self::Paypal => "PayPal",
        })
    }
}

/// The account of the Stripe key, which was once the only one.
impl Default for AccountName {
    fn default() -> Self {
        "stripe".into()
    }
}
