//! Cases, writes and replies as text for a terminal.

use counterfoil_domain::Time;
use counterfoil_domain::case::{CaseState, StopCause};
use counterfoil_domain::evidence::Caution;
use counterfoil_domain::findings::Strength;
use counterfoil_domain::money::Money;
use counterfoil_domain::policy::Place;
use counterfoil_domain::reply::{Reply, Verdict};
use counterfoil_domain::run::Driver;
use counterfoil_domain::text::{name_of, shorten};
use counterfoil_domain::view::{CaseRow, CaseView, PaymentView, Step, WriteView};
use counterfoil_domain::writes::{WriteKind, WriteState};

/// A JSON name as words: `awaiting approval`.
pub fn words(value: &impl serde::Serialize) -> String {
    name_of(value).replace('_', " ")
}

pub fn time(time: Time) -> String {
    time.timestamp().strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// Someone's words, set off so that no line of them can pass for one of ours.
pub fn quoted(text: &str) -> String {
    text.lines()
        .map(|line| format!("  │ {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Columns as wide as their widest cell, or `empty` if there are no rows.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>, empty: &str) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    };
    if rows.is_empty() {
        empty.to_owned()
    } else {
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

pub fn rows(rows: &[CaseRow]) -> String {
    let cells = rows.iter().map(|row| {
        let about = row.headline.clone().unwrap_or_else(|| shorten(&row.preview, 50));
        let state = if row.batch.is_some() { "in a batch".into() } else { words(&row.state) };
        [row.id.to_string(), state, row.email.to_string(), about]
    });
    table(cells, "No cases.")
}

/// The case, and the command that takes it further.
pub fn case(case: &CaseView) -> String {
    let next = next_step(case).map(|command| format!("\n\nNext: counterfoil {command}"));
    standing(case) + &next.unwrap_or_default()
}

pub fn standing(case: &CaseView) -> String {
    let mut parts = vec![format!("{}  {}  {}", case.id, case.email, words(&case.state))];
    parts.extend(case.batch.iter().map(|batch| {
        format!("It waits in {batch}. Working it by hand discards that batch's result.")
    }));
    parts.extend(case.swept.then(|| "Found by a sweep.".into()));
    let envelopes = case.envelopes.iter().filter_map(|envelope| envelope.plain_words());
    parts.extend(envelopes.map(|words| format!("Imported: {words}")));
    parts.extend(case.stop.iter().map(|stop| {
        format!("{}\n{}\n{} {}", stop.title, quoted(&stop.detail), stop.money, stop.advice)
    }));
    if !case.payments.is_empty() {
        parts.push(payments(&case.payments));
    }
    let findings = case.findings.iter().map(|view| {
        let weak = if view.finding.strength == Strength::Weak { " (weak evidence)" } else { "" };
        format!("Finding: {}{weak}. {}", view.title, view.finding.reasons.join("; "))
    });
    let notices = case.lookup.gaps.iter().map(|gap| format!("Not covered: {gap}"));
    let notices: Vec<_> = findings.chain(notices).chain(case.writes_suspended.clone()).collect();
    parts.extend((!notices.is_empty()).then(|| notices.join("\n")));
    parts.extend(case.writes.iter().map(write));
    if let Some((outcome, summary)) = case.outcome.zip(case.summary.as_ref()) {
        let open: String = case.open_questions.iter().map(|it| format!("\nOpen: {it}")).collect();
        parts.push(format!(
            "Outcome: {}\n{}",
            words(&outcome),
            quoted(&format!("{summary}{open}"))
        ));
    }
    parts.extend(case.reply.iter().map(|draft| {
        let title = if case.has_draft { "Draft" } else { "Released reply" };
        format!("{title}\n{}\n{}", quoted(&draft.text), verdict(draft))
    }));
    parts.join("\n\n")
}

fn next_step(case: &CaseView) -> Option<String> {
    let waiting = |state| case.writes.iter().find(|write| write.state == state);
    match (case.state, waiting(WriteState::Proposed)) {
        (_, Some(write)) => Some(towards_approval(write)),
        _ if waiting(WriteState::Unresolved).or(waiting(WriteState::Prepared)).is_some() => {
            Some("write reconcile".into())
        }
        _ if case.batch.is_some() => Some("batch collect".into()),
        (CaseState::Open | CaseState::Running, _) => Some(format!("case run {}", case.id)),
        (CaseState::Ready, _) => Some(format!("reply release {}", case.id)),
        _ => case.stop.as_ref().map(|stop| after_stop(case, stop.reason)),
    }
}

/// The command that a proposed write waits for.
pub fn towards_approval(write: &WriteView) -> String {
    let id = &write.id;
    match write.needs.as_slice() {
        _ if write.needs_payer => {
            format!("write edit {id} --payer platform|connected_account|both")
        }
        [Place::Supervisor] => format!("write approve {id} --as SUPERVISOR"),
        [_] if write.approvals.iter().any(|it| !it.lapsed) => {
            format!("write approve {id} --as AGENT")
        }
        _ => format!("write approve {id}"),
    }
}

/// The command behind the stop's advice. A retry is offered only where it could end differently.
fn after_stop(case: &CaseView, reason: StopCause) -> String {
    let id = &case.id;
    match reason {
        StopCause::DriverAsked => {
            format!("case instruct {id} --message TEXT, or reply edit {id} --file PATH")
        }
        StopCause::RefundFailed => format!("reply edit {id} --file PATH"),
        StopCause::Budget => format!("case extend {id} --as SUPERVISOR"),
        _ if case.driver == Driver::Playbook => format!("case run {id} --retry"),
        StopCause::Refusal | StopCause::Context => format!("case run {id} --driver playbook"),
        _ => format!("case run {id} --retry, or --driver playbook"),
    }
}

pub fn payments(payments: &[PaymentView]) -> String {
    let mut rows = Vec::new();
    for view in payments {
        let (payment, card) = (&view.payment, view.card_words.clone().unwrap_or_default());
        let conflict = payment.cautions.contains(&Caution::FlagsDisagree);
        let status = view.status_words.clone()
            + if conflict { " (its flags disagree with its refunds)" } else { "" };
        rows.push([
            payment.id.to_string(),
            view.shown.clone(),
            time(payment.created),
            card,
            status,
        ]);
        rows.extend(payment.refunds.iter().map(|refund| {
            let (money, status) =
                (Money::new(refund.amount, payment.currency), words(&refund.status));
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

/// Such as "refund of $49.00".
pub fn effect(write: &WriteView) -> String {
    match write.kind {
        WriteKind::Refund => format!("refund of {}", write.shown),
        WriteKind::Void => format!("release of the {} hold", write.shown),
    }
}

pub fn write(write: &WriteView) -> String {
    let money = |amount| Money::new(amount, write.currency).to_string();
    let card = write.card_words.as_ref().map(|card| format!(", {card}")).unwrap_or_default();
    let needs: Vec<_> = write.needs.iter().map(words).collect();
    let approvals = write
        .approvals
        .iter()
        .map(|it| format!("{}{}", it.by, if it.lapsed { " (lapsed)" } else { "" }));
    let listed = |items: Vec<String>| (!items.is_empty()).then(|| items.join(", "));
    let facts = [
        ("customer", Some(write.email.to_string())),
        ("payment", Some(format!("{}{card}", write.payment))),
        ("keeps", write.keeps.as_ref().map(ToString::to_string)),
        (
            "amount",
            write.decimals_in_doubt.then(|| {
                format!("{} minor units; check the figure in the Dashboard", write.amount)
            }),
        ),
        (
            "paid",
            write
                .paid_before
                .zip(write.paid_after)
                .map(|(now, then)| format!("{} → {}", money(now), money(then))),
        ),
        (
            "who pays",
            write
                .payer
                .as_ref()
                .map(words)
                .or_else(|| write.needs_payer.then(|| "not chosen: write edit --payer".into())),
        ),
        ("rule", write.state.is_unsent().then(|| write.rule_words.clone())),
        ("approved", listed(approvals.collect())),
        ("needs", listed(needs)),
        (
            "refund",
            write.refund.as_ref().map(|id| {
                format!("{id} {}", write.refund_status.as_ref().map(words).unwrap_or_default())
            }),
        ),
        ("could be", listed(write.matchable_refunds.iter().map(ToString::to_string).collect())),
    ];
    let facts = facts.into_iter().filter_map(|(name, fact)| Some([format!("  {name}"), fact?]));
    let mut text =
        format!("{}  {}  {}\n{}", write.id, effect(write), words(&write.state), table(facts, ""));
    if write.state.is_unsent() && !write.explanation.is_empty() {
        let whose = write.proposed_by.as_ref().map_or("The driver".into(), ToString::to_string);
        text += &format!("\n  {whose} says:\n{}", quoted(&write.explanation));
    }
    text + &write
        .why
        .as_ref()
        .map(|why| format!("\n  Why {}:\n{}", words(&write.state), quoted(why)))
        .unwrap_or_default()
}

pub fn writes(writes: &[WriteView], empty: &str) -> String {
    let cells = writes.iter().map(|write| {
        [
            write.id.to_string(),
            words(&write.state),
            effect(write),
            write.email.to_string(),
            write.case.to_string(),
        ]
    });
    table(cells, empty)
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
