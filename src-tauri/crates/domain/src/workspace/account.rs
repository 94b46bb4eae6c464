//! The merchant accounts that a workspace works on. How to reach one is each desk's own affair.

use std::collections::BTreeSet;

use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{AccountName, PaymentId, permanent};
use serde::{Deserialize, Serialize};

/// What an account is recognised by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// `None` if the provider would not say.
    #[serde(serialize_with = "permanent::mark")]
    pub id: Option<String>,
    pub live: bool,
    /// One of its payments, by which it is known where an id is lacking.
    pub payment: Option<PaymentId>,
}

/// An account that was added by name. This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownAccount {
    pub name: AccountName,
    pub provider: ProviderKind,
    pub identity: Account,
    /// What the shop puts before an order's number in PayPal's invoice id.
    #[serde(serialize_with = "permanent::mark")]
    pub invoice_prefix: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Accounts {
    /// That of the Stripe key, once a team has used one or another account has joined it.
    pub bound: Option<Account>,
    pub added: Vec<KnownAccount>,
    /// This workspace's one desk has stored a Stripe key.
    key_stored: bool,
    removed: BTreeSet<AccountName>,
}

impl Account {
    /// Such as "acct_123 in test mode".
    pub fn plain_words(&self) -> String {
        let mode = if self.live { "live" } else { "test" };
        format!("{} in {mode} mode", self.id.as_deref().unwrap_or("an account"))
    }

    /// Whether anything tells it from another account of its mode.
    pub fn is_recognisable(&self) -> bool {
        self.id.is_some() || self.payment.is_some()
    }
}

impl Accounts {
    pub fn named(&self, name: &AccountName) -> Option<&KnownAccount> {
        self.added.iter().find(|account| account.name == *name)
    }

    pub fn was_removed(&self, name: &AccountName) -> bool {
        self.removed.contains(name)
    }

    /// Whether the shop is known to have the Stripe key's account, so that a desk without that key
    /// misses payments.
    pub fn has_used_the_key(&self) -> bool {
        self.key_stored || self.bound.is_some()
    }

    /// The mode of those that were added, which all share one.
    pub fn are_live(&self) -> Option<bool> {
        self.added.first().map(|account| account.identity.live)
    }

    /// The same, or else the mode in which the Stripe key's account was bound.
    pub fn were_found_live(&self) -> Option<bool> {
        self.are_live().or(self.bound.as_ref().map(|bound| bound.live))
    }

    pub(super) fn add(&mut self, account: &KnownAccount) {
        self.removed.remove(&account.name);
        match self.added.iter_mut().find(|known| known.name == account.name) {
            Some(known) => *known = account.clone(),
            None => self.added.push(account.clone()),
        }
    }

    pub(super) fn remove(&mut self, name: &AccountName) {
        self.added.retain(|known| known.name != *name);
        self.removed.insert(name.clone());
        if *name == AccountName::default() {
            self.bound = None;
            self.key_stored = false;
        }
    }

    pub(super) fn bind(&mut self, account: &Account) {
        self.bound = Some(account.clone());
        self.removed.remove(&AccountName::default());
    }

    /// Only a desk that is alone records this, and its new key may be another account's.
    pub(super) fn note_key(&mut self) {
        self.bound = None;
        self.key_stored = true;
        self.removed.remove(&AccountName::default());
    }

    /// Beside other accounts, the key's stays until it is removed by name.
    pub(super) fn note_no_key(&mut self) {
        self.key_stored &= !self.added.is_empty();
    }
}
