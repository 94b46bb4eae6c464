//! A payment's order number, and whether it can be trusted to name one purchase.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::payments::{Payment, ProviderKind};
use crate::time::HOUR;

/// Payments further apart than this were made on different occasions.
pub(super) const ONE_OCCASION: Duration = HOUR.saturating_mul(12);
/// What comes before the label, the marks after it, the number, and a word that follows.
#[expect(clippy::expect_used, reason = "a constant pattern, compiled by every test")]
static DESCRIBED: LazyLock<Regex> = LazyLock::new(|| {
    let label = "order|ord|invoice|inv|booking|reservation|bestellung|rechnung|commande|facture|\
                 pedido|factura";
    let marks = "[ :#._-]*(?:no|nr|number|id)?[ :#.]*";
    let number = "[a-z_-]*[0-9][a-z0-9_/-]*";
    let pattern = format!(r"(pre[ -])?(?-u:\b)(?:{label})({marks})({number})( +[a-z])?");
    Regex::new(&pattern).expect("a valid pattern")
});

/// Two that differ always tell payments apart. Two that agree tie them only if one is firm.
pub(super) struct Order {
    pub number: String,
    pub firm: bool,
}

impl Order {
    /// From the metadata, or else from the description.
    pub fn of(payment: &Payment) -> Option<Self> {
        let stated = payment.order.as_deref().and_then(Self::stated);
        stated.or_else(|| Self::described(&payment.description.as_deref()?.to_lowercase()))
    }

    /// A key named "order" can also hold a product's name, a sort order or the buyer.
    fn stated(value: &str) -> Option<Self> {
        let number = bare(value)?;
        let words = value.split_whitespace().filter(|word| bare(word).is_some());
        let wordy = words.filter(|word| word.chars().all(char::is_alphabetic)).count() > 0;
        let person =
            value.contains('@') || ["cus-", "user"].iter().any(|it| number.starts_with(it));
        Some(Self { firm: digits(&number) > 0 && !wordy && !person, number })
    }

    /// "Order #1042" names an order. "Booking 2 nights" and "Pre-order 2027" name products.
    fn described(description: &str) -> Option<Self> {
        let found = DESCRIBED.captures(description)?;
        let number = bare(found.get(3)?.as_str())?;
        let marked = !found.get(2)?.as_str().trim().is_empty();
        let stands_alone = marked || found.get(4).is_none() || digits(&number) >= 5;
        let firm = found.get(1).is_none() && stands_alone && digits(&number) >= 3;
        Some(Self { number, firm })
    }

    /// From its first digit on.
    pub fn without_prefix(&self) -> &str {
        self.number.trim_start_matches(|c: char| !c.is_ascii_digit())
    }

    /// `None` where the two say nothing.
    pub fn agree(a: Option<&Self>, b: Option<&Self>) -> Option<bool> {
        let (a, b) = a.zip(b)?;
        if a.number == b.number { (a.firm || b.firm).then_some(true) } else { Some(false) }
    }
}

/// Whether two payments to different accounts are for one order. `None` where they say nothing.
pub(super) fn agree_across_accounts(
    (a, of_a): (&Payment, Option<&Order>),
    (b, of_b): (&Payment, Option<&Order>),
) -> Option<bool> {
    let (of_a, of_b) = of_a.zip(of_b)?;
    // PayPal's plugins put letters of their own before the number, to keep shops apart.
    let may_have_a_prefix =
        |it: &Payment| it.provider == ProviderKind::Paypal && !it.order_is_shared;
    let with_prefix = |long: &Order, short: &Order| {
        let prefix = long.number.strip_suffix(&short.number);
        prefix.is_some_and(|it| digits(it) == 0) && digits(&short.number) > 0
    };
    let same = of_a.number == of_b.number
        || (may_have_a_prefix(a) && with_prefix(of_a, of_b))
        || (may_have_a_prefix(b) && with_prefix(of_b, of_a));
    // Some shops give PayPal an id of the payment, which says nothing about the order.
    let is_comparable = |payment: &Payment, order: &Order| {
        !may_have_a_prefix(payment) || order.without_prefix().bytes().all(|it| it.is_ascii_digit())
    };
    match same {
        true => (of_a.firm || of_b.firm).then_some(true),
        false => (is_comparable(a, of_a) && is_comparable(b, of_b)).then_some(false),
    }
}

/// What payments to different accounts have in common if they are for one order.
pub fn order_key(payment: &Payment) -> Option<String> {
    Order::of(payment).map(|order| order.without_prefix().to_owned()).filter(|it| !it.is_empty())
}

impl Payment {
    /// Whether `other`, made to another account, has this amount and this order number, and was
    /// made at about this time.
    pub fn names_order_of(&self, other: &Self) -> bool {
        self.money() == other.money()
            && self.created.apart_from(other.created) <= ONE_OCCASION
            && agree_across_accounts(
                (self, Order::of(self).as_ref()),
                (other, Order::of(other).as_ref()),
            ) == Some(true)
    }
}

/// The order as a person should be shown it.
pub fn order_of(payment: &Payment) -> Option<String> {
    let described = || Order::of(payment).filter(|it| it.firm).map(|it| it.number.to_uppercase());
    payment.order.clone().filter(|order| !order.is_empty()).or_else(described)
}

fn digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// `ORD-1001`, `#1001` and `Order 1001` are one reference.
fn bare(reference: &str) -> Option<String> {
    let lower = reference.to_lowercase();
    let parts = lower.split(|c: char| !c.is_alphanumeric());
    let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | "order" | "ord")).collect();
    let joined = parts.join("-");
    // Shops fill an empty field with these, and they would make every purchase one order.
    (!matches!(joined.as_str(), "" | "0" | "none" | "null" | "undefined" | "unknown" | "n-a"))
        .then_some(joined)
}
