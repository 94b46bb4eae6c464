//! Whether a date, a time of day, or the time between two payments, is the right one.

use crate::subjects::Reach;
use counterfoil_facts::Time;
use counterfoil_facts::time::DAY;

use crate::ProblemKind;
use crate::claims::Status;
use crate::judge::{Judge, Statement, amounts, rulings};
use crate::sentences::Mode;
use crate::words::{Tag, Value};

pub(super) fn date(judge: &mut Judge<'_, '_>, at: usize, statement: &mut Statement<'_>) {
    use Tag::*;
    let clause = &statement.clause;
    let token = clause.tokens[at];
    let stance = clause.stances[at];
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
        || (clause.has(&[Issued]) && clause.tokens.iter().any(|token| token.tag.is_payment_noun()));
    // "As of 5 May" and "between 5 and 9 May" date something else.
    let bound = clause.tokens[..at].iter().rev().take(4).any(|word| word.is(Bound));
    if (!day.is_of_calendar() && (!stated || bound || stance.mode != Mode::Stated))
        || (!about_money && (of_letter || clause.has(&[OtherThing])))
    {
        return;
    }
    let times = |index: usize| times(judge, index, at, statement);
    let on_the_day =
        |index: usize| Some((index, times(index).into_iter().find(|it| day.covers(*it))?));
    let mut fitting: Vec<_> =
        statement.subject.payments.iter().copied().filter_map(on_the_day).collect();
    // A day may be that of any zone, but not of one zone for one payment and another for the next.
    if let (Reach::Each, Some(&(_, first))) = (statement.subject.reach, fitting.first()) {
        fitting.retain(|(_, time)| !day.is_exact() || time.apart_from(first) < DAY);
    }
    let zone = &judge.grounds.wording.zone;
    let is_ours =
        |&(index, _): &(usize, Time)| times(index).iter().any(|it| day.falls_on(zone.date(*it)));
    let is_of_another_zone = !fitting.is_empty() && !fitting.iter().any(is_ours);
    let fitting = fitting.into_iter().map(|(index, _)| index).collect();
    let mut dates = statement
        .subject
        .payments
        .iter()
        .filter_map(|&index| times(index).first().map(|time| zone.date(*time)));
    let right = dates.next().filter(|first| dates.all(|other| other == *first));
    let is_absent = stance.negated && statement.claims.is_empty() && clause.has(&[Find, No]);
    // The evidence does not say when a hold ended or a dispute began.
    let undated = statement.claims.iter().any(|claim| {
        claim.status.ends_a_hold() && claim.status != Status::Failed && !claim.status.is_of_refund()
    }) || clause.has(&[Disputed, Arrived]) && !clause.has(&[Issued]);
    let dates_payment = dates_payment(at, statement);
    let attached = dates_payment || (!undated && (stated || clause.has(&[Id, Both])));
    let said =
        attached && day.is_exact() && clause.states(at) && !(clause.hedged || of_letter || bound);
    let deadline = clause.conditional && !dates_payment;
    if super::bears_out(judge, at, statement, fitting) {
        if is_of_another_zone {
            let why = format!(
                "This is not the date in {}. Confirm that it is the customer's.",
                zone.name()
            );
            judge.report.review(ProblemKind::WrongDate, token.span, why);
        }
        return;
    }
    if is_absent || deadline {
        return;
    }
    let known = judge.ledger.payments.iter().any(|payment| {
        day.covers(payment.created)
            || payment.refunds.iter().any(|refund| day.covers(refund.created))
    });
    let subject = &statement.subject;
    // A day that the evidence holds may date the payment or its refund, unless the reply says which.
    let says_which = subject.named || (stated && !statement.clause.has(&[Colon, Entry]));
    let pinned = judge.plain
        && subject.sure
        && !subject.inherited
        && says_which
        && (stated || dates_payment);
    let right = right.map(|date| date.strftime("%-d %B %Y").to_string());
    let why = match &right {
        Some(right) => {
            format!(
                "The evidence does not show this date here. It shows {right} ({}).",
                zone.name()
            )
        }
        None => "The evidence does not show this date here.".to_owned(),
    };
    rulings::contradict(
        judge,
        said && (pinned || !known),
        ProblemKind::WrongDate,
        token.span,
        why,
        right,
    );
}

/// Whether the date hangs on a payment, whatever else the clause says: "the charge from 5 May".
fn dates_payment(at: usize, statement: &Statement<'_>) -> bool {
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
    let from =
        clause.tokens[..at].last().is_some_and(|word| word.tag == Tag::Of || word.is(Tag::Origin));
    clause.noun_after(at).is_some_and(Tag::is_payment_noun)
        || clause.after(at).is_some_and(Tag::is_selector)
        || (noun.is_some_and(|noun| {
            noun.is_payment_noun()
                || noun.is_selector()
                || matches!(noun, Tag::Id | Tag::Hold | Tag::Charged)
        }) && (from || !after_verb))
}

/// The instants of a payment that the date at `at` can mean, the likeliest first.
fn times(judge: &Judge<'_, '_>, index: usize, at: usize, statement: &Statement<'_>) -> Vec<Time> {
    let payment = &judge.ledger.payments[index];
    let claimed = |affirmed: bool| {
        statement.claims.iter().any(|claim| {
            (claim.status.is_of_refund() || claim.status == Status::Reversed)
                && (claim.affirms() || !affirmed)
        })
    };
    let of_refund =
        (claimed(true) || !statement.subject.refunds.is_empty()) && !payment.refunds.is_empty();
    let maybe_refund = claimed(false) || (statement.subject.inherited && judge.topic_is_refund());
    let mut times = Vec::new();
    if !of_refund
        || dates_payment(at, statement)
        || statement.clause.positions(Tag::Date).count() > 1
    {
        times.push(payment.created);
    }
    if of_refund || maybe_refund {
        times.extend(amounts::refunds_meant(judge, index, statement).map(|refund| refund.created));
    }
    if statement.clause.has(&[Tag::Expired, Tag::Gone, Tag::Voided, Tag::Condition])
        || statement.clause.stances[at].mode != Mode::Stated
    {
        times.extend(payment.hold_expires);
    }
    times
}

/// The customer's zone is not known, so a time that is not the team's goes to a person.
pub(super) fn time_of_day(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let token = statement.clause.tokens[at];
    let Value::Clock(clock) = token.value else { return };
    let of_money = statement.claims.iter().any(|claim| claim.affirms())
        || clause.tokens.iter().any(|token| {
            token.tag.is_payment_noun()
                || token.tag.is_selector()
                || matches!(token.tag, Tag::Id | Tag::Amount | Tag::It | Tag::They | Tag::Both)
        });
    if !of_money || clause.stances[at].mode != Mode::Stated {
        return;
    }
    // "09:15 Pacific". "EST" and "IST" are also words of other languages.
    let named =
        clause.tokens.get(at + 1).filter(|it| it.value == Value::Name || it.tag == Tag::Foreign);
    let named = named.map(|it| String::from_iter(&judge.chars[it.span.start..it.span.end]));
    let zone = &judge.grounds.wording.zone;
    let is_then = |time: &Time| {
        clock.covers(*time, zone.offset(*time))
            && named.as_ref().is_none_or(|it| *it == zone.abbreviation(*time))
    };
    let times = |index: usize| times(judge, index, at, statement);
    let among = &statement.subject.payments;
    let fits = |index: &usize| times(*index).iter().any(is_then);
    let fitting: Vec<usize> = among.iter().copied().filter(fits).collect();
    if !fitting.is_empty() {
        return judge.report.verified(token.span, &fitting);
    }
    let shown = among.iter().flat_map(|&index| times(index)).take(3);
    let shown: Vec<_> = shown.map(|time| zone.time_of_day(time)).collect();
    let why = match shown.as_slice() {
        [] => "The evidence does not show this time.".to_owned(),
        _ => format!(
            "The evidence shows {} ({}). Confirm this time and its zone.",
            shown.join(", "),
            zone.name()
        ),
    };
    judge.report.review(ProblemKind::WrongDate, token.span, why);
}

/// "42 seconds apart", "two minutes later": right to within one unit.
pub(super) fn gap(
    judge: &mut Judge<'_, '_>,
    count: u32,
    unit: u32,
    at: usize,
    statement: &Statement<'_>,
) {
    if !statement.clause.states(at) {
        return;
    }
    let payments: Vec<_> =
        judge.scope.payments.iter().take(24).map(|&index| &judge.ledger.payments[index]).collect();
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
        judge.report.verified(span, &judge.scope.payments);
    } else {
        let why = "The times in the evidence are not this far apart.";
        judge.report.review(ProblemKind::WrongDate, span, why);
    }
}
