//! A case: its payments, its draft, its steps, and the command that takes it further.

use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::{DeliveryState, Outcome, StopCause, WriteState};
use counterfoil_domain::view::{CaseRow, CaseView, DisputeView, PaymentView, Step};
use counterfoil_domain::workspace::Driver;
use counterfoil_facts::findings::{FindingKind, Strength};
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Caution, ProviderKind};
use counterfoil_facts::text::shorten;
use counterfoil_reply::{Reply, Verdict};

use super::subscription::subscriptions;
use super::{are_worth_naming, quoted, table, time, towards_remedy, words, write};

pub fn rows(rows: &[CaseRow]) -> String {
    let cells = rows.iter().map(|row| {
        let about = row.headline.clone().unwrap_or_else(|| shorten(&row.preview, 50));
        let state = if row.batch.is_some() { "in a batch".into() } else { words(&row.state) };
        let due = row.due_by.filter(|_| row.state != CaseState::Closed);
        let about = about + &due.map(|due| format!(", due {}", due.date())).unwrap_or_default();
        let ticket = row.ticket.as_ref().map(|number| format!(" (ticket {number})"));
        [row.id.to_string(), state, row.email.to_string(), about + &ticket.unwrap_or_default()]
    });
    table(cells, "No cases.")
}

/// The case, and the command that takes it further.
pub fn case(case: &CaseView) -> String {
    let next = next_step(case).map(|command| format!("\n\nNext: counterfoil {command}"));
    overview(case) + &next.unwrap_or_default()
}

pub fn overview(case: &CaseView) -> String {
    let mut parts = vec![format!("{}  {}  {}", case.id, case.email, words(&case.state))];
    parts.extend(case.batch.iter().map(|batch| {
        format!("It waits in {batch}. Working it by hand discards that batch's result.")
    }));
    parts.extend(case.swept.then(|| "Found by a sweep.".into()));
    let origins = case.envelopes.iter().filter_map(|envelope| {
        let came = envelope.channel.as_ref().map_or("Imported".into(), |it| format!("From {it}"));
        Some(format!("{came}: {}", envelope.plain_words()?))
    });
    parts.extend(origins);
    // Each comment of a ticket has the same one.
    parts.dedup();
    parts.extend(case.ticket.iter().filter_map(|ticket| ticket.url.clone()));
    let unseen = case.channel.is_some() || case.sending.draft_is_behind;
    let latest = case.sending.customers_words.iter().filter(|it| unseen && !it.is_empty());
    parts.extend(latest.map(|text| format!("The customer's latest message\n{}", quoted(text))));
    parts.extend(case.stop.iter().map(|stop| {
        format!("{}\n{}\n{} {}", stop.title, quoted(&stop.detail), stop.money, stop.advice)
    }));
    if !case.payments.is_empty() {
        parts.push(payments(&case.payments));
    }
    parts.extend((!case.subscriptions.is_empty()).then(|| subscriptions(&case.subscriptions)));
    parts.extend(case.disputes.iter().map(dispute));
    let findings = case.findings.iter().map(|view| {
        let weak = if view.finding.strength == Strength::Weak { " (weak evidence)" } else { "" };
        format!("Finding: {}{weak}. {}", view.title, view.finding.reasons.join("; "))
    });
    let notices = case.lookup.gaps.iter().map(|gap| format!("Not covered: {gap}"));
    let notices: Vec<_> = findings.chain(notices).chain(case.writes_suspended.clone()).collect();
    parts.extend((!notices.is_empty()).then(|| notices.join("\n")));
    parts.extend((!case.suggestions.is_empty()).then(|| suggestions(case)));
    parts.extend(case.written_elsewhere.iter().map(|it| {
        let kind = words(&it.kind);
        let state = words(&it.state);
        format!("{} has a {kind} of {} on {}: {state}.", it.case, it.shown, it.subject)
    }));
    parts.extend(case.writes.iter().map(write));
    if let Some((outcome, summary)) = case.outcome.zip(case.summary.as_ref()) {
        let asked = |why: &&String| case.open_questions.iter().any(|it| it.contains(*why));
        let open = case.open_questions.iter().chain(case.why_open.iter().filter(|why| !asked(why)));
        let open: String = open.map(|it| format!("\nOpen: {it}")).collect();
        parts.push(format!(
            "Outcome: {}\n{}",
            words(&outcome),
            quoted(&format!("{summary}{open}"))
        ));
    }
    let colleagues = case.sending.colleagues_reply.iter();
    parts.extend(colleagues.map(|text| format!("A colleague has answered\n{}", quoted(text))));
    parts.extend(case.deliveries.last().map(super::delivery::delivery));
    parts.extend(case.reply.iter().map(|draft| {
        let title = if case.has_draft { "Draft" } else { "Released reply" };
        format!("{title}\n{}\n{}", quoted(&draft.text), verdict(draft))
    }));
    parts.join("\n\n")
}

fn dispute(view: &DisputeView) -> String {
    let what = match (view.provider, view.inquiry) {
        (ProviderKind::Stripe, true) => "Bank inquiry",
        (ProviderKind::Stripe, false) => "Dispute",
        (ProviderKind::Paypal, true) => "PayPal inquiry",
        (ProviderKind::Paypal, false) => "PayPal dispute",
    };
    let due = view.due_by.map(|due| format!(" Answer by {}.", time(due))).unwrap_or_default();
    let DisputeView { payment, shown, reason, advice, .. } = view;
    let facts = view.evidence.iter().map(|draft| format!("\n{}", quoted(&draft.text)));
    format!("{what} about {shown} on {payment}. {reason}.{due}\n{advice}")
        + &facts.collect::<String>()
}

fn suggestions(case: &CaseView) -> String {
    let rows = case.suggestions.iter().map(|view| {
        let found = &view.suggestion;
        [
            format!("  {}", found.payment),
            view.shown.clone(),
            time(found.created),
            found.paid_with.clone().unwrap_or_default(),
            found.billed.as_ref().map(ToString::to_string).unwrap_or_default(),
            view.why.clone(),
        ]
    });
    format!(
        "These may be the customer's too. Use `case link` or `case rule-out`:\n{}",
        table(rows, "")
    )
}

fn next_step(case: &CaseView) -> Option<String> {
    let waiting = |state| case.writes.iter().find(|write| write.state == state);
    let has_a_choice =
        case.findings.iter().any(|it| it.finding.kind == FindingKind::TwoSubscriptions);
    match (case.state, case.remedy.as_ref().and_then(towards_remedy)) {
        (_, Some(command)) => Some(command),
        _ if waiting(WriteState::Unresolved).or(waiting(WriteState::Prepared)).is_some() => {
            Some("write reconcile".into())
        }
        _ if case.written_elsewhere.iter().any(|it| it.unread) => {
            Some(format!("case refresh {}", case.id))
        }
        _ if case.batch.is_some() => Some("batch collect".into()),
        _ if case.deliveries.last().is_some_and(|it| it.state == DeliveryState::Unknown) => {
            Some(format!("reply settle {} --sent, or --resend", case.id))
        }
        (CaseState::Open, _) if case.channel.is_some() && case.email.as_str().is_empty() => Some(
            format!("case readdress {} ADDRESS --verified HOW, since it has no address", case.id),
        ),
        (CaseState::AwaitingCustomer, _) if has_a_choice => {
            Some(format!("case keep {} SUBSCRIPTION, once the customer has answered", case.id))
        }
        (CaseState::Ready, _) if has_a_choice && case.outcome == Some(Outcome::Unresolved) => {
            Some(format!("case keep {0} SUBSCRIPTION, or reply release {0}", case.id))
        }
        (CaseState::Open | CaseState::Running, _) => Some(format!("case run {}", case.id)),
        (CaseState::Ready, _) if case.stranded => Some(format!("case run {}", case.id)),
        (CaseState::Ready, _) if case.sending.about_something_else => {
            Some(format!("case close {}", case.id))
        }
        (CaseState::Ready, _) if case.channel.is_some() && case.sending.draft_is_behind => {
            Some(format!("reply send {0} --seen, or case close {0}", case.id))
        }
        (CaseState::Ready, _) if case.channel.is_some() => Some(format!("reply send {}", case.id)),
        (CaseState::Ready, _) => Some(format!("reply release {}", case.id)),
        _ => case.stop.as_ref().map(|stop| after_stop(case, stop.reason)),
    }
}

/// The command behind the stop's advice. A retry is offered only where it could end differently.
fn after_stop(case: &CaseView, reason: StopCause) -> String {
    let id = &case.id;
    match reason {
        StopCause::DriverAsked => {
            format!("case instruct {id} --message TEXT, or reply edit {id} --file PATH")
        }
        StopCause::RefundFailed | StopCause::CancellationUndone => {
            format!("reply edit {id} --file PATH")
        }
        StopCause::Budget => format!("case extend {id} --as SUPERVISOR"),
        _ if case.driver == Driver::Playbook => format!("case run {id} --retry"),
        StopCause::Refusal | StopCause::Context => format!("case run {id} --driver playbook"),
        _ => format!("case run {id} --retry, or --driver playbook"),
    }
}

pub fn payments(payments: &[PaymentView]) -> String {
    let is_named = are_worth_naming(payments.iter().map(|view| &view.payment.account));
    let mut rows = Vec::new();
    for view in payments {
        let payment = &view.payment;
        let at =
            is_named.then(|| format!(" at {}", payment.provider.with_account(&payment.account)));
        let card = view.card_words.clone().unwrap_or_default();
        let conflict = payment.cautions.contains(&Caution::FlagsDisagree);
        let mut status = view.status_words.clone();
        if view.released > 0 {
            let [taken, released] =
                [payment.captured, view.released].map(|it| Money::new(it, payment.currency));
            status += &format!(": {taken} taken, {released} released");
        }
        status += if conflict { " (its flags disagree with its refunds)" } else { "" };
        rows.push([
            payment.id.to_string() + &at.unwrap_or_default(),
            view.shown.clone(),
            time(payment.created),
            card,
            status,
        ]);
        rows.extend(payment.refunds.iter().map(|refund| {
            let money = Money::new(refund.amount, payment.currency);
            let status = words(&refund.status);
            [
                format!("  {}", refund.id),
                money.to_string(),
                time(refund.created),
                String::new(),
                format!("Refund {status}"),
            ]
        }));
    }
    table(rows, "No payments.")
}

pub fn verdict(reply: &Reply) -> String {
    let mut text = match reply.verdict {
        Verdict::Pass => format!("Check: pass, {} facts verified.", reply.facts.len()),
        Verdict::Review => "Check: review. These need an agent's confirmation:".into(),
        Verdict::Block => "Check: block. It cannot be released as it is:".into(),
    };
    for problem in &reply.problems {
        let span: String = reply.text.chars().take(problem.end).skip(problem.start).collect();
        let fix =
            problem.fix.as_ref().map(|fix| format!(" Right value: {fix}")).unwrap_or_default();
        text += &format!(
            "\n  {} {:?}: {}{fix}",
            words(&problem.verdict),
            shorten(&span, 120),
            problem.message
        );
    }
    text
}

pub fn steps(steps: &[Step]) -> String {
    let line = |step: &Step| {
        let by = step.by.as_ref().map(|by| format!(" ({by})")).unwrap_or_default();
        let detail = step
            .detail
            .as_ref()
            .map(|it| format!(": {}", it.replace('\n', " ")))
            .unwrap_or_default();
        let quote =
            step.quote.as_ref().map(|quote| format!("\n{}", quoted(quote))).unwrap_or_default();
        format!("{}  {}{by}{detail}{quote}", time(step.at), step.title)
    };
    steps.iter().map(line).collect::<Vec<_>>().join("\n")
}
