//! A write, as an approver has to see it.

use counterfoil_domain::actions::WriteKind;
use counterfoil_domain::events::WriteState;
use counterfoil_domain::rules::approvers::Place;
use counterfoil_domain::view::{CancellationView, RemedyView, WriteView};
use counterfoil_facts::AccountName;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::text::shorten;

use super::subscription::subscription;
use super::{are_worth_naming, quoted, table, words};

/// Such as "refund of $49.00".
pub fn effect(write: &WriteView) -> String {
    let (before, after) = write.kind.about().words.effect;
    format!("{before}{}{after}", write.shown)
}

/// Its subject and the payment that is kept, each with its account where that says anything.
pub fn goes_and_stays(write: &WriteView) -> (String, Option<String>) {
    let is_named = are_worth_naming([&write.account].into_iter().chain(&write.kept_account));
    let at = |place: Option<(ProviderKind, &AccountName)>| match place.filter(|_| is_named) {
        Some((provider, account)) => format!(" at {}", provider.with_account(account)),
        None => String::new(),
    };
    let kept = write.kept_provider.zip(write.kept_account.as_ref());
    (
        format!("{}{}", write.subject, at(Some((write.provider, &write.account)))),
        write.keeps.as_ref().map(|id| format!("{id}{}", at(kept))),
    )
}

pub fn write(write: &WriteView) -> String {
    let (subject, kept) = goes_and_stays(write);
    let money = |amount| Money::new(amount, write.currency).to_string();
    let card = write.card_words.as_ref().filter(|card| **card != write.provider.to_string());
    let card = card.map(|card| format!(", {card}")).unwrap_or_default();
    let needs: Vec<_> = write.needs.iter().map(words).collect();
    let approvals = write
        .approvals
        .iter()
        .map(|it| format!("{}{}", it.by, if it.lapsed { " (lapsed)" } else { "" }));
    let listed = |items: Vec<String>| (!items.is_empty()).then(|| items.join(", "));
    let cancellation = write.cancellation.as_ref();
    let when = |it: &CancellationView| match it.goes.period_ends.filter(|_| it.at_period_end) {
        Some(end) => format!("at the end of its period, on {}", end.date()),
        None if it.at_period_end => "at the end of its period".into(),
        None => "at once".into(),
    };
    let are_named = |it: &CancellationView| are_worth_naming([&it.goes.account, &it.stays.account]);
    let facts = [
        ("customer", Some(write.email.to_string())),
        ("order", write.order.as_deref().map(|order| shorten(order, 60))),
        ("payment", write.payment.is_some().then(|| format!("{subject}{card}"))),
        ("invoice", (write.kind == WriteKind::VoidInvoice).then(|| subject.clone())),
        ("cancels", cancellation.map(|it| subscription(&it.goes, are_named(it)))),
        ("when", cancellation.map(when)),
        ("keeps", cancellation.map(|it| subscription(&it.stays, are_named(it)))),
        (
            "after",
            write.after.as_ref().filter(|_| write.state.is_unsent()).map(ToString::to_string),
        ),
        ("keeps", kept),
        (
            "amount",
            write.decimals_in_doubt.then(|| {
                let site = match write.provider {
                    ProviderKind::Stripe => "the Dashboard",
                    other => other.site(),
                };
                format!("{} minor units; check the figure in {site}", write.amount)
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
        ("decided by", write.decided_by.as_ref().map(ToString::to_string)),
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
    text.extend(write.warnings.iter().map(|warning| format!("\n  {warning}")));
    text.extend(cancellation.filter(|_| write.state.is_unsent()).map(asked));
    if !write.new_words.is_empty() {
        text += &format!(
            "\n  The customer has written again:\n{}",
            quoted(&write.new_words.join("\n"))
        );
    }
    if write.state.is_unsent() && !write.explanation.is_empty() {
        let whose = write.proposed_by.as_ref().map_or("The driver".into(), ToString::to_string);
        text += &format!("\n  {whose} says:\n{}", quoted(&write.explanation));
    }
    let heading = match write.state {
        WriteState::Confirmed => "Since then".into(),
        state => format!("Why {}", words(&state)),
    };
    text.extend(write.why.iter().map(|why| format!("\n  {heading}:\n{}", quoted(why))));
    text
}

/// Who asked for a cancellation.
fn asked(view: &CancellationView) -> String {
    let words = view.customer_words.iter().map(|words| quoted(&shorten(words, 1_000)));
    let words: String = words.map(|words| format!("\n  The customer wrote:\n{words}")).collect();
    format!("{words}\n  Their address: {}", view.address_check)
}

pub fn remedy(remedy: &RemedyView) -> String {
    remedy.writes.iter().map(write).collect::<Vec<_>>().join("\n\n")
}

/// The command that a case's waiting writes wait for.
pub fn towards_remedy(remedy: &RemedyView) -> Option<String> {
    let mut waiting = remedy.writes.iter().filter(|write| write.state == WriteState::Proposed);
    let write = waiting.clone().find(|write| write.needs_payer).or(waiting.next())?;
    let command = towards_approval(write);
    let whole = format!("approve --case {}", write.case);
    Some(match remedy.writes.len() {
        1 => command,
        _ => command.replace(&format!("approve {}", write.id), &whole),
    })
}

pub fn writes(writes: &[WriteView], empty: &str) -> String {
    let is_named = are_worth_naming(writes.iter().map(|write| &write.account));
    let cells = writes.iter().map(|write| {
        [
            write.id.to_string(),
            words(&write.state),
            match is_named {
                true => {
                    format!("{} at {}", effect(write), write.provider.with_account(&write.account))
                }
                false => effect(write),
            },
            write.email.to_string(),
            write.case.to_string(),
        ]
    });
    table(cells, empty)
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
