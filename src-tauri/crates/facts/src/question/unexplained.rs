//! Why the findings do not answer what the customer asked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Question;
use crate::findings::{Finding, Pattern};
use crate::money::Money;
use crate::payments::{ALIKE_WITHIN, Payment};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unexplained {
    NoPayments,
    SecondChargeNotFound,
    AmountNotFound,
    RefundNotFound,
    OtherWayOfPaying,
    OtherMatter,
}

impl Unexplained {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::NoPayments => "No payment of this customer was found.",
            Self::SecondChargeNotFound => {
                "The customer sees two charges, and no second one was found to match."
            }
            Self::AmountNotFound => "No payment was found for the amount that the customer gave.",
            Self::RefundNotFound => "The customer is waiting for a refund, and there is none.",
            Self::OtherWayOfPaying => {
                "The customer names a way of paying, such as PayPal, by which no payment was found."
            }
            Self::OtherMatter => {
                "The customer asks about something that the payments do not answer."
            }
        }
    }

    /// Whether older payments, or more details from the customer, could explain it.
    pub fn may_be_found(self) -> bool {
        matches!(self, Self::NoPayments | Self::SecondChargeNotFound | Self::AmountNotFound)
    }
}

impl Question {
    /// `mended` says that people have approved a write here, and so have matched the payments to
    /// the message themselves.
    pub fn unexplained_by(
        &self,
        payments: &[Payment],
        findings: &[Finding],
        mended: bool,
    ) -> Vec<Unexplained> {
        let named: BTreeSet<_> = findings.iter().flat_map(|finding| &finding.payments).collect();
        let named: Vec<&Payment> = payments.iter().filter(|it| named.contains(&it.id)).collect();
        let refunded = payments.iter().any(|payment| !payment.refunds.is_empty());
        let paired = findings.iter().any(Finding::shows_a_repeat);
        let answered = self.of_a_repeat
            || (self.of_a_refund && refunded)
            || (paired && !self.other_subject)
            || named.iter().any(|payment| payment.released() > 0 || !payment.disputes.is_empty());
        let unread = |way: &&str| payments.iter().all(|it| !it.was_paid_by(way));
        let sought = !payments.is_empty() && !mended;
        let two_lines = paired || self.two_lines_among(&named, findings, refunded);
        [
            (Unexplained::NoPayments, payments.is_empty()),
            (Unexplained::SecondChargeNotFound, sought && self.sees_a_repeat && !two_lines),
            (Unexplained::AmountNotFound, sought && self.names_another_amount(&named)),
            (Unexplained::RefundNotFound, self.awaits_a_refund && !refunded && !mended),
            (Unexplained::OtherWayOfPaying, self.other_ways_of_paying.iter().any(unread)),
            (
                Unexplained::OtherMatter,
                self.asked
                    && (self.other_request || !answered || (self.contests && !paired && !mended)),
            ),
        ]
        .into_iter()
        .filter_map(|(reason, holds)| (holds && self.asked).then_some(reason))
        .collect()
    }

    /// Whether payments that repeat nothing could still be the two lines that the customer sees.
    fn two_lines_among(&self, named: &[&Payment], findings: &[Finding], refunded: bool) -> bool {
        let renewals = findings.iter().any(|finding| finding.pattern == Some(Pattern::Renewals));
        let look_double = |pair: &[&Payment]| {
            let close = pair[1].created.since(pair[0].created) <= ALIKE_WITHIN;
            close || (!self.at_one_time && (renewals || pair[0].money() == pair[1].money()))
        };
        let amounts = &self.hints.amounts;
        named.windows(2).any(look_double)
            || named.iter().any(|payment| payment.released() > 0 || !payment.disputes.is_empty())
            || (self.of_a_refund && refunded)
            || (amounts.len() > 1 && amounts.iter().all(|money| shows(named, *money)))
    }

    /// A figure in a currency that none of them has may be the bank's conversion.
    fn names_another_amount(&self, named: &[&Payment]) -> bool {
        let comparable = |money: &&Money| named.iter().any(|it| it.currency == money.currency);
        let mut amounts = self.hints.amounts.iter().filter(comparable).peekable();
        amounts.peek().is_some()
            && !amounts.any(|money| shows(named, *money) || is_sum(named, *money))
    }
}

/// Whether a statement could show this figure for one of the payments.
fn shows(payments: &[&Payment], money: Money) -> bool {
    payments.iter().any(|payment| {
        let refunds = payment.refunds.iter().map(|refund| refund.amount);
        let mut figures = refunds.chain([payment.amount, payment.captured, payment.released()]);
        payment.presented == Some(money)
            || (payment.currency == money.currency && figures.any(|it| it == money.amount))
    })
}

/// Whether it is what two or three neighbouring payments add up to.
fn is_sum(payments: &[&Payment], money: Money) -> bool {
    let sum = |run: &[&Payment]| run.iter().fold(0_i64, |sum, it| sum.saturating_add(it.amount));
    payments.windows(2).chain(payments.windows(3)).any(|run| sum(run) == money.amount)
}
