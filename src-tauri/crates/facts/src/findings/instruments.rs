//! Whether two payments were made with the same card or account.

use crate::payments::Payment;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Instruments {
    SameCard,
    SameAccount,
    /// Neither payment names one, and the methods agree.
    Absent,
    SameDigits,
    Wallet,
    OneUnknown,
    /// Neither can see what the other was paid with.
    TwoProviders,
    Different,
}

impl Instruments {
    pub fn of(a: &Payment, b: &Payment) -> Self {
        if a.provider != b.provider {
            return Self::TwoProviders;
        }
        let fingerprints = agree(a.fingerprint(), b.fingerprint());
        let digits = agree(a.last4(), b.last4());
        if let Some((one, other)) = a.card.as_ref().zip(b.card.as_ref()) {
            let digits = digits == Some(true) && one.brand.eq_ignore_ascii_case(&other.brand);
            return match fingerprints {
                Some(true) => Self::SameCard,
                None if digits => Self::SameCard,
                _ if one.wallet.is_some() || other.wallet.is_some() => Self::Wallet,
                _ if digits => Self::SameDigits,
                _ => Self::Different,
            };
        }
        let named = |payment: &Payment| payment.card.is_some() || payment.paying_account.is_some();
        match (agree(a.method.as_deref(), b.method.as_deref()), fingerprints.or(digits)) {
            // iDEAL and a SEPA debit can draw on one account.
            (_, Some(true)) if a.card.is_none() && b.card.is_none() => Self::SameAccount,
            (Some(false), _) if hides_a_card(a) || hides_a_card(b) => Self::Wallet,
            (Some(false), _) | (_, Some(false)) => Self::Different,
            _ if named(a) || named(b) => Self::OneUnknown,
            _ => Self::Absent,
        }
    }

    /// Whether nothing about them tells two payments apart.
    pub fn are_alike(self) -> bool {
        matches!(self, Self::SameCard | Self::SameAccount | Self::Absent)
    }

    pub fn plain_words(self) -> &'static str {
        match self {
            Self::SameCard => "same card",
            Self::SameAccount => "paid from the same account",
            Self::Absent => "no card details on either",
            Self::SameDigits => "same last four digits, but not the same card number",
            Self::Wallet => "a wallet was used, so it may be the same card",
            Self::OneUnknown => "card details on only one",
            Self::TwoProviders => "one through Stripe and one through PayPal",
            Self::Different => "different cards or methods",
        }
    }
}

fn hides_a_card(payment: &Payment) -> bool {
    let wallets = ["link", "paypal", "amazon_pay", "revolut_pay", "cashapp"];
    payment.card.is_none() && payment.method.as_deref().is_some_and(|it| wallets.contains(&it))
}

/// `None` unless both are known.
pub(super) fn agree(a: Option<&str>, b: Option<&str>) -> Option<bool> {
    Some(a? == b?)
}
