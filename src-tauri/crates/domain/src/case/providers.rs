//! Which provider a sentence about a case may name.

use std::collections::BTreeSet;

use counterfoil_facts::payments::{Coverage, ProviderKind};

use super::Case;

#[derive(Clone, Debug, Default)]
pub struct Providers(BTreeSet<ProviderKind>);

impl Providers {
    /// Those that a lookup asked, and whether each answered.
    pub fn asked(coverage: &Coverage) -> impl Iterator<Item = (ProviderKind, bool)> {
        let alone = coverage.accounts.is_empty().then_some((ProviderKind::Stripe, true));
        coverage.accounts.iter().map(|it| (it.provider, it.was_read)).chain(alone)
    }

    /// "Stripe", or "Stripe and PayPal" with the word given. `None` if none is known.
    pub fn joined(&self, word: &str) -> Option<String> {
        let names: Vec<_> = self.0.iter().map(ToString::to_string).collect();
        (!names.is_empty()).then(|| names.join(&format!(" {word} ")))
    }
}

impl FromIterator<ProviderKind> for Providers {
    fn from_iter<T: IntoIterator<Item = ProviderKind>>(providers: T) -> Self {
        Self(providers.into_iter().collect())
    }
}

impl Case {
    pub fn providers(&self) -> Providers {
        let asked = self.evidence.coverage().into_iter().flat_map(Providers::asked);
        let paid = self.evidence.payments().iter().map(|payment| payment.provider);
        asked.map(|(provider, _)| provider).chain(paid).collect()
    }
}
