//! Whether each amount is the right one for what is said of it: a payment, a refund, a sum or a rest.

use super::clause::{Clause, Mode};
use super::judge::{Judge, Statement};
use super::status::{Context, Stage, Status, Truth};
use super::subject::Reach;
use super::tokens::Value;
use super::vocabulary::Tag;
use super::{ProblemKind, Verdict};
use crate::evidence::{Payment, Refund};
use crate::money::Money;

const MOST_IN_A_CLAUSE: usize = 12;

/// What an amount is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Payment,
    Refund,
    Total,
    Rest,
    /// One payment, or several together: "you were charged $98".
    Taken,
    /// Anything that the evidence holds or adds up to.
    Any,
}

impl Judge<'_, '_> {
    pub(super) fn amounts(&mut self, statement: &mut Statement<'_>) {
        let places: Vec<usize> = statement.clause.positions(Tag::Amount).collect();
        if let Some(&at) = places.get(MOST_IN_A_CLAUSE) {
            let why =
                "There are too many amounts here to tie each to its payment. Give each a line.";
            return self.report.review(
                ProblemKind::Unsettled,
                statement.clause.tokens[at].span,
                why,
            );
        }
        for (order, &at) in places.iter().enumerate() {
            let (clause, subject) = (&statement.clause, &statement.subject);
            let (token, stance) = (clause.tokens[at], clause.stances[at]);
            let Value::Figure(figure) = token.value else { continue };
            let role =
                role(at, statement, self.topic.as_ref().is_some_and(|topic| topic.of_refund));
            let in_turn = places.len() > 1
                && places.len() == subject.payments.len()
                && clause.positions(Tag::Id).count() == places.len();
            let among =
                if in_turn { &subject.payments[order..=order] } else { &subject.payments[..] };
            let fits = |index: &usize| {
                self.figures(role, *index, statement).into_iter().any(|money| figure.is(money))
            };
            let mut fitting: Vec<usize> = among.iter().copied().filter(fits).collect();
            let of_each =
                subject.reach == Reach::Each && places.len() == 1 && role == Role::Payment;
            if of_each && fitting.len() < among.len() {
                fitting.clear();
            }
            let sums = if fitting.is_empty() { self.sums(role, statement) } else { Vec::new() };
            let about_money = !statement.claims.is_empty()
                || (clause.has(&[Tag::Owed]) && clause.tag(0) == Some(Tag::We))
                || clause.tokens.iter().any(|token| {
                    token.tag.is_payment_noun()
                        || matches!(
                            token.tag,
                            Tag::Id | Tag::Money | Tag::Total | Tag::Rest | Tag::Both | Tag::Twice
                        )
                        || token.tag.is_selector()
                });
            let priced = clause.has(&[Tag::Price, Tag::Unsettled])
                || (clause.has(&[Tag::Subscription]) && !about_money);
            if priced && !about_money {
                self.report.review(
                    ProblemKind::Unsettled,
                    token.span,
                    "This amount is not said of a payment, so the evidence cannot confirm it.",
                );
            } else if clause.is_aside(at) {
                if !fitting.is_empty() && role != Role::Any {
                    self.rule(Truth::Maybe, ProblemKind::WrongAmount, token.span, &fitting, None);
                }
            } else if figure.is_zero() && statement.claims.iter().any(|claim| claim.negated) { // The denial that it makes has been judged.
            } else if !fitting.is_empty() {
                self.report.verified(token.span, &fitting);
                if subject.reach != Reach::Each && places.len() == 1 {
                    statement.subject.payments = fitting;
                }
            } else if sums.iter().any(|money| figure.is(*money)) {
                self.report.verified(token.span, among);
            } else if !(stance.negated
                && statement.claims.is_empty()
                && clause.has(&[Tag::Find, Tag::No]))
            {
                let right = if matches!(role, Role::Total) {
                    sums.first().copied()
                } else {
                    self.sole_figure(role, among, statement)
                };
                let definite = clause.before(at) == Some(Tag::The)
                    || clause.noun_after(at).is_some_and(Tag::is_payment_noun);
                let said = about_money || (subject.inherited && clause.has(&[Tag::It, Tag::They]));
                let firm = said
                    && !priced
                    && !clause.hedged
                    && !figure.is_zero()
                    && !stance.negated
                    && (stance.mode != Mode::Supposed || (definite && !among.is_empty()));
                let elsewhere = || {
                    (0..self.ledger.payments.len())
                        .any(|index| figure.is(self.ledger.payments[index].money()))
                };
                let firm = firm
                    && (figure.has_currency() || !statement.claims.is_empty())
                    && !((!subject.sure || subject.inherited) && elsewhere());
                // Where several figures, a denial or an unknown word share a clause, which is which is a guess.
                let tangled = places.len() > 2
                    || self.obscure
                    || clause.tokens.iter().any(|token| {
                        matches!(token.tag, Tag::Unknown | Tag::Relative | Tag::Compare)
                    })
                    || (subject.inherited && statement.claims.is_empty())
                    || statement.claims.iter().any(|claim| claim.negated);
                let known = || {
                    self.sums(Role::Any, statement)
                        .into_iter()
                        .chain(
                            self.scope
                                .payments
                                .iter()
                                .flat_map(|&index| self.figures(Role::Any, index, statement)),
                        )
                        .any(|money| figure.is(money))
                };
                let firm = firm && !(tangled && known());
                let why = match right {
                    Some(right) => {
                        format!("The evidence does not show this amount here. It shows {right}.")
                    }
                    None => "The evidence does not show this amount here.".to_owned(),
                };
                let verdict = if firm { Verdict::Block } else { Verdict::Review };
                self.report.add(
                    verdict,
                    ProblemKind::WrongAmount,
                    token.span,
                    why,
                    right.filter(|_| firm).map(|right| right.to_string()),
                );
            }
        }
    }

    fn sole_figure(&self, role: Role, among: &[usize], statement: &Statement<'_>) -> Option<Money> {
        let mut figures =
            among.iter().filter_map(|&index| self.figures(role, index, statement).first().copied());
        let first = figures.next()?;
        figures.all(|other| other == first).then_some(first)
    }

    /// The figures of one payment that an amount in this role may be, the likeliest first.
    fn figures(&self, role: Role, index: usize, statement: &Statement<'_>) -> Vec<Money> {
        let payment = &self.ledger.payments[index];
        let money = |amount| Money::new(amount, payment.currency);
        let taking =
            statement.claims.iter().any(|claim| claim.status.is_taking() && claim.affirms());
        let mut figures = Vec::new();
        if matches!(role, Role::Payment | Role::Taken | Role::Any) {
            figures.extend((payment.captured > 0).then_some(money(payment.captured)));
            figures.extend((!taking || payment.captured == 0).then_some(payment.money()));
            figures.extend(payment.presented);
            figures.extend(payment.disputes.iter().map(|dispute| money(dispute.amount)));
        }
        if matches!(role, Role::Refund | Role::Any) {
            let refunds: Vec<i64> =
                self.refunds_meant(index, statement).map(|refund| refund.amount).collect();
            let sum = refunds.iter().fold(0_i64, |sum, amount| sum.saturating_add(*amount));
            figures.extend(
                refunds.iter().chain((sum > 0).then_some(&sum)).map(|amount| money(*amount)),
            );
            figures.extend(payment.presented.filter(|_| refunds.contains(&payment.amount)));
        }
        if matches!(role, Role::Rest | Role::Any) {
            let unreturned = payment.captured.saturating_sub(payment.refunded());
            let rests =
                [unreturned, payment.refundable(), payment.amount.saturating_sub(payment.captured)];
            figures.extend(rests.into_iter().filter(|rest| *rest > 0).map(money));
        }
        figures
    }

    /// The refunds of a payment that all of the clause's claims hold for.
    pub(super) fn refunds_meant<'s>(
        &'s self,
        index: usize,
        statement: &'s Statement<'_>,
    ) -> impl Iterator<Item = &'s Refund> {
        let payment = &self.ledger.payments[index];
        let named = Context { refunds: &statement.subject.refunds, ..Default::default() };
        let refunds: Vec<_> = named.refunds_of(index, payment).collect();
        refunds.into_iter().filter(move |refund| {
            statement.claims.iter().filter(|claim| claim.affirms()).all(|claim| {
                match claim.status {
                    Status::Refund(stage) => {
                        stage.fits(refund, payment, &self.context(*claim, statement)) > Truth::No
                    }
                    _ => true,
                }
            })
        })
    }

    /// What the payments spoken of add up to in each currency, the likeliest first.
    fn sums(&self, role: Role, statement: &Statement<'_>) -> Vec<Money> {
        let (clause, subject) = (&statement.clause, &statement.subject);
        let affirmed = |test: fn(Status) -> bool| {
            statement.claims.iter().any(|claim| claim.affirms() && test(claim.status))
        };
        let net = |payment: &Payment| payment.captured.saturating_sub(payment.refunded());
        let returning = |payment: &Payment| payment.captured.saturating_sub(payment.refundable());
        let measures: &[fn(&Payment) -> i64] = match role {
            Role::Payment => &[],
            Role::Refund => &[Payment::refunded],
            Role::Total if affirmed(|status| status == Status::Refund(Stage::Done)) => {
                &[Payment::refunded]
            }
            Role::Total if affirmed(Status::is_of_refund) => &[Payment::refunded, returning],
            Role::Rest => &[net, Payment::refundable],

            Role::Total | Role::Taken if is_net(clause) => &[net],
            Role::Total | Role::Taken
                if affirmed(Status::is_taking) && !clause.has(&[Tag::Paid, Tag::Rest]) =>
            {
                &[|payment| payment.captured]
            }
            Role::Total | Role::Taken
                if affirmed(|status| status.is_taking() || status == Status::Stands) =>
            {
                &[|payment| payment.captured, net]
            }
            // Only the lines on a statement add up to more than was taken.
            Role::Total
                if !clause.has(&[
                    Tag::Entries,
                    Tag::Payments,
                    Tag::Both,
                    Tag::Count,
                    Tag::They,
                    Tag::Find,
                ]) && !affirmed(|_| true)
                    && clause.positions(Tag::Amount).count() == 1 =>
            {
                &[|payment| payment.captured, net]
            }
            Role::Total | Role::Taken => {
                &[|payment| payment.amount, |payment| payment.captured, net]
            }
            Role::Any => &[
                |payment| payment.amount,
                |payment| payment.captured,
                net,
                Payment::refundable,
                returning,
            ],
        };
        let all = self.ledger.all();
        // "The disputed amount" adds up only what is disputed.
        let narrowed = affirmed(|status| {
            !status.is_taking() && !status.is_of_refund() && status != Status::Stands
        });
        let named =
            (narrowed || subject.reach == Reach::Each && !subject.inherited) && role != Role::Any;
        let groups = [&subject.payments, &self.scope.payments, &all];
        let mut sums = Vec::new();
        for group in &groups[usize::from(
            !named
                && subject.reach == Reach::Some
                && role == Role::Total
                && affirmed(Status::is_taking),
        )..if named { 1 } else { 3 }]
        {
            for measure in measures {
                let start = sums.len();
                for payment in group.iter().map(|&index| &self.ledger.payments[index]) {
                    match sums[start..]
                        .iter_mut()
                        .find(|sum: &&mut Money| sum.currency == payment.currency)
                    {
                        Some(sum) => sum.amount = sum.amount.saturating_add(measure(payment)),
                        None => sums.push(Money::new(measure(payment), payment.currency)),
                    }
                }
            }
        }
        sums
    }
}

/// "After the refund you have paid $49."
fn is_net(clause: &Clause<'_>) -> bool {
    [Tag::Paid, Tag::When, Tag::Refund].iter().all(|tag| clause.has(&[*tag]))
        && clause.positions(Tag::Amount).count() == 1
}

fn role(at: usize, statement: &Statement<'_>, topic_is_refund: bool) -> Role {
    use Tag::*;
    let (clause, subject) = (&statement.clause, &statement.subject);
    let nearest = |cue: Tag| {
        clause.positions(cue).any(|word| {
            clause.positions(Amount).min_by_key(|other| (other.abs_diff(word), *other < word))
                == Some(at)
        })
    };
    let of_refund =
        statement.claims.iter().any(|claim| claim.status.is_of_refund() && claim.affirms())
            || (statement.claims.is_empty()
                && (!subject.refunds.is_empty() || (subject.inherited && topic_is_refund)));
    let mut before = clause.tags_before(at);
    let (previous, earlier) = (before.next(), before.next());
    let names_payment =
        clause.noun_after(at).is_some_and(|noun| noun.is_payment_noun() || noun == Hold)
            || (previous == Some(Of)
                && earlier.is_some_and(|noun| noun.is_payment_noun() || noun == Hold)
                && !nearest(Total)
                && !nearest(Rest));
    let share_of =
        previous == Some(The) && earlier == Some(Of) && clause.positions(Amount).count() > 1;
    let each = clause.after(at) == Some(Both)
        || clause.has(&[Twice, Times])
        || clause.tags_before(at).any(|tag| tag == Both);
    match () {
        () if names_payment => Role::Payment,
        () if share_of
            || (matches!(previous, Some(First | Second | Last))
                && clause.positions(Amount).count() > 1)
            || (previous == Some(Of) && earlier == Some(Amount)) =>
        {
            Role::Any
        }
        () if clause.stances[at].mode != Mode::Stated
            && !(of_refund && clause.stances[at].mode == Mode::Promised) =>
        {
            Role::Any
        }
        () if nearest(Total) || is_net(clause) => Role::Total,
        // "You have paid $49 net" is said of all the payments together.
        () if clause.after(at) == Some(Rest)
            && clause.has(&[Paid, Charged])
            && subject.reach != Reach::Each =>
        {
            Role::Total
        }
        () if clause.after(at) == Some(Rest)
            || (statement.claims.iter().all(|claim| claim.mode != Mode::Stated)
                && nearest(Rest)) =>
        {
            Role::Rest
        }
        () if of_refund && clause.prices_payment(at) => Role::Any,
        () if of_refund => Role::Refund,
        () if statement.claims.iter().any(|claim| claim.status.is_of_refund() && claim.negated)
            && clause.has(&[Unrefunded]) =>
        {
            Role::Rest
        }
        () if statement
            .claims
            .iter()
            .any(|claim| claim.status.is_of_refund() || claim.status == Status::Reversed) =>
        {
            Role::Any
        }
        () if nearest(Rest) => Role::Rest,
        () if each || (subject.is_one() && !subject.inherited) => Role::Payment,
        () if statement.claims.is_empty() && !subject.inherited => Role::Any,
        () => Role::Taken,
    }
}
