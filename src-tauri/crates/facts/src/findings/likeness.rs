//! Whether two payments of one amount are for one purchase.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::Pattern;
use super::instruments::{Instruments, agree};
use super::marks::Marked;
use super::orders::{Order, agree_across_accounts};
use crate::payments::{Payment, ProviderKind};
use crate::time::{DAY, HOUR, MINUTE};

/// A second click, a reload or a retry.
pub(super) const MOMENTS: Duration = MINUTE.saturating_mul(15);
/// Time to go through a checkout again, which may make a new order.
const ANOTHER_CHECKOUT: Duration = HOUR;
/// Short of a day, so that a daily habit is not suspected.
const SAME_DAY: Duration = HOUR.saturating_mul(20);
/// Short of a week, the quickest usual plan that repeats one order number.
pub(super) const SAME_ORDER: Duration = DAY.saturating_mul(5);
/// A failed attempt or an ended hold is no longer on a statement after this.
const FORGOTTEN: Duration = DAY.saturating_mul(26);

/// Billing periods, in whole days.
const PERIODS: [(u64, u64, &str); 6] = [
    (6, 7, "a week"),
    (13, 14, "two weeks"),
    (26, 33, "a month"),
    (87, 94, "a quarter"),
    (179, 186, "half a year"),
    (362, 368, "a year"),
];

#[expect(clippy::expect_used, reason = "a constant pattern, compiled by every test")]
static PART_PAYMENT: LazyLock<Regex> = LazyLock::new(|| {
    let words = "install?ments?|deposit|balance|(?:part|payment|shipment) [0-9]|[0-9]+ of [0-9]+";
    Regex::new(&format!("(?:^| )(?:{words})(?: |$)")).expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    /// Something tells them apart.
    Apart,
    /// Nothing joins them but the amount, and nothing tells them apart.
    Unclear,
    Weak,
    Strong,
}

/// A grade, and what decided it beyond card and time.
type Ruling = (Grade, &'static str);

#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub grade: Grade,
    pub instruments: Instruments,
    pub gap: Duration,
    why: &'static str,
    period: Option<&'static str>,
}

/// The two payments, and what is plain about them.
struct Pair<'a> {
    a: &'a Marked<'a>,
    b: &'a Marked<'a>,
    instruments: Instruments,
    gap: Duration,
    periodic: bool,
    /// Their descriptions differ by more than added words, such as "retry".
    worded_apart: bool,
    /// A description speaks of an instalment or a deposit.
    in_parts: bool,
}

impl Likeness {
    pub fn of(a: &Marked<'_>, b: &Marked<'_>) -> Self {
        let gap = a.created.apart_from(b.created);
        let instruments = Instruments::of(a, b);
        // A hold that lapses after a week and is then charged is no renewal.
        let period = period(gap).filter(|_| a.is_billed() && b.is_billed());
        let in_parts = [a, b].iter().flat_map(|each| &each.words).any(|w| PART_PAYMENT.is_match(w));
        let periodic = period.is_some();
        let worded_apart = worded_apart(a, b);
        let (grade, why) =
            Pair { a, b, instruments, gap, periodic, worded_apart, in_parts }.judge();
        Self { grade, instruments, gap, why, period }
    }

    pub fn reasons(&self) -> Vec<String> {
        let apart = match self.period {
            Some(period) if self.grade == Grade::Apart => {
                format!("about {period} apart, like a renewal or an instalment")
            }
            _ => format!("{} apart", span(self.gap)),
        };
        let reasons = ["same amount", self.instruments.plain_words(), &apart, self.why];
        reasons.into_iter().filter(|reason| !reason.is_empty()).map(str::to_owned).collect()
    }

    pub fn pattern(&self) -> Option<Pattern> {
        self.period.filter(|_| self.grade == Grade::Apart).map(|_| Pattern::Renewals)
    }
}

impl Pair<'_> {
    /// What the payments were for decides first, and only then when they were made.
    fn judge(&self) -> Ruling {
        let Self { a, b, .. } = *self;
        if agree(a.intent.as_deref(), b.intent.as_deref()) == Some(true) {
            // One intent is paid once, so two amounts taken under it are captures of its parts.
            return match a.status.took_money() && b.status.took_money() {
                true => (Grade::Weak, "parts of one checkout"),
                false => (Grade::Strong, "attempts at one checkout"),
            };
        }
        if agree(a.subscription.as_deref(), b.subscription.as_deref()) == Some(false) {
            return (Grade::Apart, "different subscriptions");
        }
        if a.account != b.account {
            return self.in_two_accounts();
        }
        if self.in_parts && self.worded_apart {
            return (Grade::Apart, "described as different parts of one price");
        }
        let orders = Order::agree(a.order_number.as_ref(), b.order_number.as_ref());
        let references = agree(a.reference.as_deref(), b.reference.as_deref());
        let ruling = match (orders, agree(a.invoice.as_deref(), b.invoice.as_deref())) {
            (Some(true), Some(false)) if self.gap <= SAME_DAY => DISAGREE,
            (Some(false), Some(true)) => DISAGREE,
            (_, Some(true)) => self.one_invoice(),
            (_, Some(false)) if self.bill_one_term() => {
                (Grade::Weak, "two invoices for the same billing period")
            }
            (Some(false), _) => self.numbered_apart("different orders"),
            (_, Some(false)) => self.numbered_apart("different invoices"),
            (Some(true), None) => self.one_order(),
            (None, None) if references == Some(false) => {
                self.numbered_apart("different checkout references")
            }
            (None, None) => self.unmarked(),
        };
        match ruling {
            (Grade::Strong, _) if a.invoice_unread() || b.invoice_unread() => {
                (Grade::Weak, "invoices could not be read")
            }
            ruling => ruling,
        }
    }

    /// Each account has its own invoices, cards and wording. Only the shop's order number ties two.
    fn in_two_accounts(&self) -> Ruling {
        let Self { a, b, gap, .. } = *self;
        let orders =
            agree_across_accounts((a, a.order_number.as_ref()), (b, b.order_number.as_ref()));
        let one_address = a.email.as_ref().zip(b.email.as_ref()).is_some_and(|(a, b)| a.same_as(b));
        // Order 1042 exists in every shop.
        let is_one_shop = one_address || a.order_is_shared || b.order_is_shared;
        match orders {
            _ if gap <= MOMENTS && (may_mirror(a, b) || may_mirror(b, a)) => {
                (Grade::Weak, "it may be one PayPal payment that shows in both accounts")
            }
            Some(true) if !a.is_live() || !b.is_live() => {
                self.unless_forgotten("same order, in two accounts")
            }
            Some(true) if self.in_parts || gap > SAME_ORDER => {
                (Grade::Weak, "same order, but it may be paid in instalments")
            }
            Some(true) if is_one_shop => (Grade::Strong, "same order, paid in two accounts"),
            Some(true) => (Grade::Weak, "same order number in two accounts, under two addresses"),
            Some(false) if gap <= ANOTHER_CHECKOUT => {
                (Grade::Weak, "different orders, in two accounts")
            }
            Some(false) => (Grade::Apart, "different orders"),
            None if self.periodic => (Grade::Apart, ""),
            None if gap <= SAME_DAY => {
                (Grade::Weak, "in two accounts, with no shared order number")
            }
            None => (Grade::Unclear, UNMARKED),
        }
    }

    fn one_invoice(&self) -> Ruling {
        let together = self.a.charged().saturating_add(self.b.charged());
        let total = [self.a, self.b].iter().find_map(|each| each.billing.bill()?.total);
        match total {
            Some(total) if total >= together => (Grade::Apart, "parts of one invoice"),
            Some(total) if total > self.a.charged() => {
                (Grade::Weak, "same invoice, which one of them does not cover")
            }
            None if self.in_parts => (Grade::Weak, "same invoice, which may be paid in parts"),
            _ => self.unless_forgotten("same invoice"),
        }
    }

    fn one_order(&self) -> Ruling {
        match () {
            () if self.gap <= MOMENTS || !self.a.is_live() || !self.b.is_live() => {
                self.unless_forgotten("same order")
            }
            () if self.worded_apart => (Grade::Weak, "same order, but different descriptions"),
            () if self.in_parts || self.gap > SAME_ORDER => {
                (Grade::Weak, "same order, but it may be paid in instalments")
            }
            () => (Grade::Strong, "same order"),
        }
    }

    fn unless_forgotten(&self, why: &'static str) -> Ruling {
        let ended = !self.a.is_live() || !self.b.is_live();
        (if ended && self.gap > FORGOTTEN { Grade::Apart } else { Grade::Strong }, why)
    }

    /// A reload can make a new order or a new invoice for the same basket.
    fn numbered_apart(&self, why: &'static str) -> Ruling {
        match self.instruments {
            Instruments::Different if self.gap <= MOMENTS => (Grade::Unclear, why),
            Instruments::Different => (Grade::Apart, why),
            _ if self.gap <= ANOTHER_CHECKOUT => (Grade::Weak, why),
            _ => (Grade::Apart, why),
        }
    }

    fn unmarked(&self) -> Ruling {
        let may_be_one = self.instruments != Instruments::Different;
        match () {
            () if self.periodic => (Grade::Apart, ""),
            () if self.worded_apart && self.gap <= MOMENTS && may_be_one => {
                (Grade::Weak, "different descriptions")
            }
            () if self.worded_apart => (Grade::Unclear, "different descriptions"),
            () if self.gap <= MOMENTS && self.instruments.are_alike() => {
                (Grade::Strong, "nothing tells them apart")
            }
            () if self.gap <= SAME_DAY && may_be_one => (Grade::Weak, UNMARKED),
            () => (Grade::Unclear, UNMARKED),
        }
    }

    /// Whether one subscription billed both for mostly the same time.
    fn bill_one_term(&self) -> bool {
        let terms = self.a.term().zip(self.b.term());
        agree(self.a.subscription.as_deref(), self.b.subscription.as_deref()) == Some(true)
            && terms.is_some_and(|(a, b)| a.shared_with(b) > a.length().max(b.length()) / 2)
    }
}

const DISAGREE: Ruling = (Grade::Weak, "the order and invoice references disagree");
const UNMARKED: &str = "no shared order or invoice reference";

/// Stripe took it through PayPal, and did not say which PayPal payment it became.
fn may_mirror(at_stripe: &Payment, at_paypal: &Payment) -> bool {
    at_stripe.provider == ProviderKind::Stripe
        && at_stripe.method.as_deref() == Some("paypal")
        && at_stripe.also_known_as.is_none()
        && at_paypal.provider == ProviderKind::Paypal
}

fn worded_apart(a: &Marked<'_>, b: &Marked<'_>) -> bool {
    let (Some(a), Some(b)) = (&a.words, &b.words) else { return false };
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    !format!(" {long} ").contains(&format!(" {short} "))
}

/// The billing period that `gap` resembles.
fn period(gap: Duration) -> Option<&'static str> {
    let days = gap.as_secs() / DAY.as_secs();
    PERIODS.iter().find(|(least, most, _)| (*least..=*most).contains(&days)).map(|each| each.2)
}

pub(super) fn span(gap: Duration) -> String {
    match gap.as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}
