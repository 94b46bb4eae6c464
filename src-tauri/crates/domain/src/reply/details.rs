//! Cards, dates and the time between payments.

use super::clause::Mode;
use super::judge::{Judge, Statement};
use super::status::Truth;
use super::subject::{self, Reach};
use super::tokens::{Token, Value};
use super::vocabulary::Tag;
use super::{ProblemKind, Verdict};
use crate::Time;
use crate::time::DAY;

impl Judge<'_, '_> {
    pub(super) fn details(&mut self, statement: &mut Statement<'_>) {
        for at in 0..statement.clause.tokens.len() {
            match statement.clause.tokens[at].value {
                Value::Last4(_) | Value::Brand(_) => self.card(at, statement),
                Value::Day(_) => self.date(at, statement),
                Value::Gap(count, unit) => self.gap(count, unit, at, statement),
                _ => self.sameness(at, statement),
            }
        }
        self.order(statement);
    }

    /// Whether a payment has the amount, date or card in `token`. None for any other token.
    pub(super) fn agrees(&self, token: &Token, index: usize) -> Option<bool> {
        let payment = &self.ledger.payments[index];
        let card = payment.card.as_ref();
        Some(match token.value {
            Value::Figure(figure) if token.tag == Tag::Amount => {
                figure.is(payment.money())
                    || payment.presented.is_some_and(|money| figure.is(money))
            }
            Value::Day(day) if day.is_of_calendar() => day.covers(payment.created),
            Value::Last4(digits) => card.is_some_and(|card| card.last4.parse() == Ok(digits)),
            Value::Brand(brand) => card.is_some_and(|card| {
                card.brand.to_lowercase().replace("american express", "amex").starts_with(brand)
            }),
            _ => return None,
        })
    }

    /// Narrows the subject to those that `fits`. False if none does, or not all where all are meant.
    fn bears_out(&mut self, at: usize, statement: &mut Statement<'_>, fitting: Vec<usize>) -> bool {
        let (token, subject) = (statement.clause.tokens[at], &mut statement.subject);
        let alone = statement.clause.positions(token.tag).count() == 1;
        let of_each = subject.reach == Reach::Each && !subject.inherited && subject.sure;
        if fitting.is_empty() || (alone && of_each && fitting.len() < subject.payments.len()) {
            return false;
        }
        self.report.verified(token.span, &fitting);
        if alone && !of_each {
            subject.payments = fitting;
        }
        true
    }

    fn card(&mut self, at: usize, statement: &mut Statement<'_>) {
        let (token, stance) = (statement.clause.tokens[at], statement.clause.stances[at]);
        let agreeing = |among: &[usize]| {
            among
                .iter()
                .copied()
                .filter(|&index| self.agrees(&token, index) == Some(true))
                .collect::<Vec<_>>()
        };
        let fitting = agreeing(&statement.subject.payments);
        let known = !fitting.is_empty() || !agreeing(&self.ledger.all()).is_empty();
        if statement.clause.is_aside(at) || self.bears_out(at, statement, fitting) {
            return;
        }
        let subject = &statement.subject;
        let mut cards =
            subject.payments.iter().filter_map(|&index| self.ledger.payments[index].card.as_ref());
        let right = cards.next().filter(|first| {
            cards.all(|other| (&other.last4, &other.brand) == (&first.last4, &first.brand))
        });
        let why = match right {
            Some(card) => {
                format!("The evidence shows another card here: {} •••• {}.", card.brand, card.last4)
            }
            None => "The evidence does not show this card here.".to_owned(),
        };
        let fix = right.map(|card| {
            if token.tag == Tag::Digits { card.last4.clone() } else { capitalised(&card.brand) }
        });
        let loose = stance.mode == Mode::Supposed || stance.negated || statement.clause.hedged;
        let wallet = right.is_some_and(|card| card.wallet.is_some());
        let unsure = loose
            || wallet
            || (known
                && (self.obscure
                    || !subject.sure
                    || (subject.inherited && statement.claims.is_empty())));
        self.report.add(
            if unsure { Verdict::Review } else { Verdict::Block },
            ProblemKind::WrongCard,
            token.span,
            why,
            fix,
        );
    }

    fn date(&mut self, at: usize, statement: &mut Statement<'_>) {
        use Tag::*;
        let clause = &statement.clause;
        let (token, stance) = (clause.tokens[at], clause.stances[at]);
        let Value::Day(day) = token.value else { return };
        let of_letter = clause.tags_before(at).take(3).any(|tag| tag == OtherThing)
            || clause.after(at) == Some(OtherThing);
        let about_money = !statement.claims.is_empty()
            || clause.tokens.iter().any(|token| {
                token.tag.is_payment_noun()
                    || token.tag.is_selector()
                    || matches!(token.tag, Id | Amount | Both | It | They | Count)
            });
        let stated = statement.claims.iter().any(|claim| claim.affirms())
            || (clause.has(&[Issued])
                && clause.tokens.iter().any(|token| token.tag.is_payment_noun()));
        if (!day.is_of_calendar() && (!stated || stance.mode != Mode::Stated))
            || (of_letter && !about_money)
        {
            return;
        }
        let times = |index: usize| self.times(index, at, statement);
        let fitting = statement
            .subject
            .payments
            .iter()
            .copied()
            .filter(|&index| times(index).iter().any(|time| day.covers(*time)))
            .collect();
        let mut dates = statement
            .subject
            .payments
            .iter()
            .filter_map(|&index| times(index).first().map(|time| time.date()));
        let right = dates.next().filter(|first| dates.all(|other| other == *first));
        let is_absent = stance.negated && statement.claims.is_empty() && clause.has(&[Find, No]);
        // The evidence does not say when a hold ended or a dispute began.
        let undated = statement.claims.iter().any(|claim| {
            claim.status.ends_a_hold()
                && claim.status != super::status::Status::Failed
                && !claim.status.is_of_refund()
        }) || clause.has(&[Disputed, Arrived]) && !clause.has(&[Issued]);
        let dates_payment = self.dates_payment(at, statement);
        let firm = about_money
            && day.is_exact()
            && clause.states(at)
            && !clause.hedged
            && !of_letter
            && (!undated || dates_payment);
        let deadline = clause.conditional && !dates_payment;
        if self.bears_out(at, statement, fitting) || is_absent || deadline {
            return;
        }
        let elsewhere = (statement.subject.inherited || !statement.subject.sure)
            && self.ledger.payments.iter().any(|payment| day.covers(payment.created));
        let right = right.map(|date| date.strftime("%-d %B %Y").to_string());
        let why = match &right {
            Some(right) => {
                format!("The evidence does not show this date here. It shows {right} (UTC).")
            }
            None => "The evidence does not show this date here.".to_owned(),
        };
        // With no claim read, it may be the date of a refund.
        let mut refunds =
            self.scope.payments.iter().flat_map(|&index| &self.ledger.payments[index].refunds);
        let of_a_refund = (!stated || self.obscure)
            && !dates_payment
            && refunds.any(|refund| day.covers(refund.created));
        let firm = firm && !elsewhere && !of_a_refund;
        self.report.add(
            if firm { Verdict::Block } else { Verdict::Review },
            ProblemKind::WrongDate,
            token.span,
            why,
            right.filter(|_| firm),
        );
    }

    /// Whether the date hangs on a payment, whatever else the clause says: "the charge from 5 May".
    fn dates_payment(&self, at: usize, statement: &Statement<'_>) -> bool {
        let clause = &statement.clause;
        let noun = clause.tags_before(at).take(5).find(|tag| {
            !matches!(
                tag,
                Tag::Preposition
                    | Tag::Of
                    | Tag::Amount
                    | Tag::Comma
                    | Tag::Colon
                    | Tag::Cell
                    | Tag::The
                    | Tag::Issued
                    | Tag::Plain
            )
        });
        let after_verb = clause.tokens[..at]
            .iter()
            .any(|token| token.tag.is_status() && token.past && token.tag != Tag::Issued)
            || clause.tags_before(at).any(|tag| tag == Tag::We);
        let from = clause.tokens[..at]
            .last()
            .is_some_and(|word| word.tag == Tag::Of || word.value == Value::Origin);
        clause.noun_after(at).is_some_and(Tag::is_payment_noun)
            || (noun.is_some_and(|noun| {
                noun.is_payment_noun()
                    || noun.is_selector()
                    || matches!(noun, Tag::Id | Tag::Hold | Tag::Charged)
            }) && (from || !after_verb))
    }

    /// The instants of a payment that the date at `at` can mean, the likeliest first.
    fn times(&self, index: usize, at: usize, statement: &Statement<'_>) -> Vec<Time> {
        let payment = &self.ledger.payments[index];
        let claimed = |affirmed: bool| {
            statement.claims.iter().any(|claim| {
                (claim.status.is_of_refund() || claim.status == super::status::Status::Reversed)
                    && (claim.affirms() || !affirmed)
            })
        };
        let of_refund =
            (claimed(true) || !statement.subject.refunds.is_empty()) && !payment.refunds.is_empty();
        let maybe_refund = claimed(false)
            || (statement.subject.inherited
                && self.topic.as_ref().is_some_and(|topic| topic.of_refund));
        let mut times = Vec::new();
        if !of_refund
            || self.dates_payment(at, statement)
            || statement.clause.positions(Tag::Date).count() > 1
        {
            times.push(payment.created);
        }
        if of_refund || maybe_refund {
            times.extend(self.refunds_meant(index, statement).map(|refund| refund.created));
        }
        if statement.clause.has(&[Tag::Expired, Tag::Gone, Tag::Voided, Tag::Condition])
            || statement.clause.stances[at].mode != Mode::Stated
        {
            times.extend(payment.hold_expires);
        }
        times
    }

    /// "42 seconds apart", "two minutes later": right to within one unit.
    fn gap(&mut self, count: u32, unit: u32, at: usize, statement: &Statement<'_>) {
        if !statement.clause.states(at) {
            return;
        }
        let payments: Vec<_> = self
            .scope
            .payments
            .iter()
            .take(24)
            .map(|&index| &self.ledger.payments[index])
            .collect();
        let times: Vec<Time> = payments
            .iter()
            .flat_map(|payment| {
                payment.refunds.iter().take(3).map(|refund| refund.created).chain([payment.created])
            })
            .collect();
        let said = u64::from(count) * u64::from(unit);
        let near = |gap: u64| {
            gap > 0 && gap.abs_diff(said) < u64::from(unit).max(said / 10).min(said * 2 / 3 + 1)
        };
        let fits = times.iter().any(|a| times.iter().any(|b| near(a.since(*b).as_secs())));
        let span = statement.clause.tokens[at].span;
        if fits {
            self.report.verified(span, &self.scope.payments);
        } else {
            // Between the only two payments there are, no rounding makes minutes into a day.
            let widest = times
                .iter()
                .max()
                .zip(times.iter().min())
                .map(|(last, first)| last.since(*first).as_secs());
            let wild = self.ledger.payments.len() == 2
                && statement.clause.has(&[Tag::Payments, Tag::Both])
                && !statement.clause.hedged
                && !self.obscure
                && said >= DAY.as_secs()
                && widest.is_some_and(|all| all * 10 < said);
            let (verdict, why) = (
                if wild { Verdict::Block } else { Verdict::Review },
                "The times in the evidence are not this far apart.",
            );
            self.report.add(verdict, ProblemKind::WrongDate, span, why.to_owned(), None);
        }
    }

    /// "The same card", "different cards", "the same day".
    fn sameness(&mut self, at: usize, statement: &Statement<'_>) {
        let (clause, token) = (&statement.clause, statement.clause.tokens[at]);
        let of_card = matches!(token.tag, Tag::Same | Tag::Separate)
            && matches!(clause.after(at), Some(Tag::Card | Tag::Brand));
        if !(of_card || token.tag == Tag::SameDay) || clause.stances[at].mode != Mode::Stated {
            return;
        }
        let compared = self.compared(statement);
        let payments = || compared.iter().map(|&index| &self.ledger.payments[index]);
        let of_refund = statement.claims.iter().any(|claim| claim.status.is_of_refund());
        let Some(first) = payments().next() else { return };
        let same = match (of_card, of_refund) {
            // A refund always goes to the card that paid.
            (true, true) => return,
            (true, false) => payments().all(|each| {
                each.card.as_ref().map(|card| &card.last4)
                    == first.card.as_ref().map(|card| &card.last4)
            }),
            (false, true) => payments().any(|each| {
                each.refunds.iter().any(|refund| refund.created.since(each.created) < DAY)
            }),
            (false, false) => payments().all(|each| each.created.since(first.created) < DAY),
        };
        let said = (token.tag != Tag::Separate) != clause.stances[at].negated;
        let certain = of_card
            && self.scope.sure
            && compared.len() > 1
            && !clause.hedged
            && !clause.stances[at].negated;
        let truth = if same == said {
            Truth::Yes
        } else if certain {
            Truth::No
        } else {
            Truth::Maybe
        };
        let kind = if of_card { ProblemKind::WrongCard } else { ProblemKind::WrongDate };
        self.rule(truth, kind, token.span, &compared, None);
    }

    /// "The second charge, ch_1", where ch_1 was the first.
    fn order(&mut self, statement: &Statement<'_>) {
        let clause = &statement.clause;
        let mut words = subject::selectors(clause);
        let (Some(at), None) = (words.next(), words.next()) else { return };
        let word = clause.tokens[at];
        let of_refund =
            !statement.subject.refunds.is_empty() && clause.noun_after(at) == Some(Tag::Entry);
        let named = !of_refund
            && clause.has(&[Tag::Id])
            && statement.subject.is_one()
            && self.ledger.are_repeats(&self.scope.payments)
            && self.scope.sure;
        if named
            && matches!(word.tag, Tag::First | Tag::Second | Tag::Last)
            && self.scope.payments.contains(&statement.subject.payments[0])
        {
            let picked = subject::select(word.tag, &self.ledger, &self.scope, None);
            if picked.payments != statement.subject.payments {
                self.rule(
                    Truth::Maybe,
                    ProblemKind::WrongStatus,
                    word.span,
                    &picked.payments,
                    None,
                );
            }
        }
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
