//! What was put to the rules, read back from the events that came of it.

use std::time::Duration;

use counterfoil_facts::payments::{Began, Reading};
use counterfoil_facts::{Code, DeskId, Digest, Result};

use super::Loop;
use super::reads::reads;
use crate::batch::{Fate, Returned};
use crate::case::{Case, Change, Event, ReleaseOrder, StopCause};
use crate::journal::Entry;
use crate::policy::Wish;
use crate::run::{Discard, Effect, Offer, StopReason, Turn, Usage};
use crate::writes::{Action, Amendment, Proposal, Withdrawal, WriteStep};

type Command<'a> = Box<dyn Fn(&mut Change<'_>) -> Result<()> + 'a>;

/// One command that may have been given, and at which desk.
pub(super) struct Input<'a> {
    pub desk: DeskId,
    pub command: Command<'a>,
}

pub(super) fn input<'a>(command: impl Fn(&mut Change<'_>) -> Result<()> + 'a) -> Input<'a> {
    Input { desk: "another desk".into(), command: Box::new(command) }
}

/// For a command that cannot be refused.
pub(super) fn report<'a, T>(command: impl Fn(&mut Change<'_>) -> T + 'a) -> Input<'a> {
    input(move |change| {
        command(change);
        Ok(())
    })
}

/// Every command that could have begun with `recorded`, the likeliest first. There are several
/// where the journal leaves an input out, such as the desk that only looked at a write.
pub(super) fn inputs<'a>(case: &Case, run: &Loop, recorded: &'a [Entry<Event>]) -> Vec<Input<'a>> {
    let setup = recorded.iter().find_map(|entry| match &entry.event {
        Event::ConversationStarted { setup, .. } => Some(setup.clone()),
        _ => None,
    });
    let mut events = recorded.iter().map(|entry| &entry.event);
    let opening: Vec<_> = events.clone().take(3).collect();
    let mut inputs = Vec::from_iter(begun_by(&opening, setup.clone()));
    if let [Event::RunStarted, Event::BatchJoined { .. } | Event::BatchReturned { .. }, ..] =
        opening[..]
    {
        return inputs;
    }
    if let Some(event) = events.find(|event| !clears_the_way(event)) {
        inputs.extend(behind(event, case, run, recorded));
    }
    inputs.push(report(move |change| advance(change, setup.as_ref())));
    inputs
}

/// Lets the loop decide all that it can. Which prompt a desk had on offer is an input.
pub(super) fn advance(change: &mut Change<'_>, setup: Option<&Digest>) -> Effect {
    let setup = setup.cloned().unwrap_or_else(|| "".into());
    change.advance(change.case.run.epoch(), Offer { claude: &setup, playbook: &setup })
}

/// The commands that begin with an event which is usually another's.
fn begun_by<'a>(events: &[&'a Event], setup: Option<Digest>) -> Option<Input<'a>> {
    Some(match *events {
        [Event::Closed, Event::Erased, ..] => input(|change| change.erase()),
        [Event::RunStarted, Event::BatchJoined { id, .. }, ..] => input(move |change| {
            let setup = &setup.clone().unwrap_or_else(|| "".into());
            change.join_batch(id, Offer { claude: setup, playbook: setup }).map(drop)
        }),
        [Event::RunStarted, Event::BatchReturned { id }, Event::TurnReceived { turn, .. }] => {
            report(|change| change.batch_ended(id, Returned::Turn(turn.clone())))
        }
        [
            Event::Write { write, step: WriteStep::AttemptEnded { attempt, sent } },
            Event::Write { step: WriteStep::PassedOn, .. },
            ..,
        ] => input(|change| change.pass_on(write, *attempt, sent).map(drop)),
        [Event::Write { write, step }, ..] => match step {
            WriteStep::Withdrawn { withdrawal: Withdrawal::CaseClosed } => {
                input(|change| change.close())
            }
            WriteStep::Withdrawn { withdrawal: Withdrawal::Restored } => report(|change| {
                let restore = change.cx.workspace.restore.as_ref();
                restore.map(|restore| change.withdraw_from_before(restore.at))
            }),
            WriteStep::Withdrawn {
                withdrawal: Withdrawal::FindingChanged | Withdrawal::PaymentChanged,
            } => input(|change| change.approve(write, None)),
            WriteStep::Returned => input(|change| change.hold_back(write)),
            _ => return None,
        },
        _ => return None,
    })
}

/// Only what a discarded result used is on the record.
fn left_batch(reason: Fate, detail: &str, usage: Usage) -> Returned {
    if usage == Usage::default() {
        return Returned::Nothing(reason, detail.to_owned());
    }
    let (request_id, model, explanation, blocks, raw) = Default::default();
    let stop_reason = StopReason::EndTurn;
    Returned::Turn(Box::new(Turn {
        request_id,
        model,
        stop_reason,
        explanation,
        blocks,
        usage,
        raw,
    }))
}

/// A command may withdraw writes and answer open calls before its own event.
fn clears_the_way(event: &Event) -> bool {
    matches!(
        event,
        Event::CallGated { .. }
            | Event::CallAnswered { .. }
            | Event::Write { step: WriteStep::Withdrawn { .. } | WriteStep::Returned, .. }
    )
}

/// Erased words read as empty, which no command takes.
fn words(text: &str) -> &str {
    if text.is_empty() { "erased" } else { text }
}

fn behind<'a>(
    event: &'a Event,
    case: &Case,
    run: &Loop,
    recorded: &'a [Entry<Event>],
) -> Vec<Input<'a>> {
    let wanted = run.ask.filter(|ask| case.run.still_wants(ask));
    let unasked = || Code::WrongState.because("The loop had not asked for a turn.");
    vec![match event {
        Event::Opened { email, text } => {
            let email = if email.as_str().is_empty() { "a@erased.invalid" } else { email.as_str() };
            input(move |change| change.open(email, words(text)))
        }
        Event::CustomerWrote { text } => input(|change| change.customer_wrote(words(text))),
        Event::Swept { .. } | Event::Imported { .. } => input(|it| it.note_origin(event.clone())),
        Event::Instructed { text } => input(|change| change.instruct(words(text))),
        Event::Noted { text } => input(|change| change.note(words(text))),
        Event::Assigned { person } => {
            input(|change| change.assign(person.as_ref().map(|name| name.as_str())))
        }
        Event::Linked { link } => input(|change| {
            let verified = link.verified.as_deref().map(words);
            change.link(link.target.clone(), link.billed.clone(), verified)
        }),
        Event::Unlinked { target } => input(|change| change.unlink(target.clone())),
        Event::RuledOut { payment } => input(|change| change.rule_out(payment)),
        Event::Readdressed { email, verified } => {
            let email = if email.as_str().is_empty() { "b@erased.invalid" } else { email.as_str() };
            input(move |change| change.readdress(email, words(verified)))
        }
        Event::Closed => input(|change| change.close()),
        Event::Erased => input(|change| change.erase()),
        Event::BatchLeft { id, reason, detail, usage, .. } => {
            report(|change| change.batch_ended(id, left_batch(*reason, detail, *usage)))
        }
        Event::Reopened => input(|change| change.reopen()),
        Event::RunStarted => input(|change| change.start_run().map(drop)),
        Event::Retried { driver } => input(|change| change.retry(*driver)),
        Event::BudgetExtended => input(|change| change.extend_budget()),
        Event::Stopped { stop } if stop.reason == StopCause::Cancelled => {
            input(|change| change.cancel())
        }
        Event::TurnReceived { turn, discarded, ms, .. } => {
            let outdated = run.outdated.filter(|_| *discarded == Some(Discard::Superseded));
            let (ask, elapsed) = (outdated.or(wanted), Duration::from_millis(*ms));
            input(move |change| {
                change.turn_ended(&ask.ok_or_else(unasked)?, Ok(turn.as_ref().clone()), elapsed);
                Ok(())
            })
        }
        Event::AttemptFailed { failure, ms, .. } => input(move |change| {
            let elapsed = Duration::from_millis(*ms);
            change.turn_ended(&wanted.ok_or_else(unasked)?, Err(failure.clone()), elapsed);
            Ok(())
        }),
        Event::Read {
            source,
            began,
            after,
            provider_time,
            changed,
            unchanged,
            missing,
            coverage,
            suggestions,
        } => {
            let known = unchanged.iter().filter_map(|id| case.evidence.payment(id));
            let reading = Reading {
                payments: changed.iter().chain(known).cloned().collect(),
                missing: missing.clone(),
                coverage: coverage.clone(),
                suggestions: suggestions.clone(),
                provider_time: *provider_time,
            };
            let now = case.begin_read(*began);
            let began = Began { after: after.unwrap_or(now.after), ..now };
            return reads(source, began, Ok(reading), case, recorded);
        }
        Event::ReadFailed { source, failure, .. } => {
            return reads(source, Began::default(), Err(failure.clone()), case, recorded);
        }
        Event::WriteProposed { proposal } => return proposals(proposal, case),
        Event::Write { write, step } => match step {
            WriteStep::Approved { desk, solo_reason, .. } => Input {
                desk: desk.clone(),
                ..input(|change| change.approve(write, solo_reason.as_deref().map(words)))
            },
            WriteStep::TakenOver { desk } => {
                Input { desk: desk.clone(), ..input(|change| change.take_over(write)) }
            }
            WriteStep::Rejected { why } => input(|change| change.reject(write, words(why))),
            WriteStep::Abandoned { why } => input(|change| {
                change.abandon(write, words(why.split_once(": ").map_or("", |(_, own)| own)))
            }),
            WriteStep::Confirmed { refund: Some(refund) } => {
                input(|change| change.match_refund(write, &refund.id))
            }
            WriteStep::Unresolved { .. } => input(|change| change.take_up(write).map(drop)),
            WriteStep::AttemptEnded { attempt, sent } => {
                input(|change| change.sent(write, *attempt, sent.clone()).map(drop))
            }
            _ => return Vec::new(),
        },
        Event::DraftSaved { text } => input(|change| change.save_draft(text)),
        Event::ReplyReleased { release } => {
            let (text, confirmed) = (Some(release.text.clone()), release.confirmed.clone());
            let order = ReleaseOrder { text, confirmed, then: Some(release.then) };
            // A lookup that failed leaves no time on the record.
            let began =
                if release.stale { Began { after: u64::MAX, ..case.reread } } else { case.reread };
            input(move |change| change.release(&order, began).map(drop))
        }
        Event::Reviewed { score, comment } => {
            input(|change| change.review(*score, comment.as_deref().map(words)))
        }
        Event::StepCommented { seq, text } => {
            input(|change| change.comment_on_step(*seq, words(text)))
        }
        // Nobody asks for the rest: they follow from one of the above, or from the loop's advance.
        _ => return Vec::new(),
    }]
}

fn proposals<'a>(proposal: &'a Proposal, case: &Case) -> Vec<Input<'a>> {
    let old = proposal.replaces.as_ref().and_then(|old| case.write(old).ok());
    let keep = proposal
        .keeps
        .clone()
        .filter(|_| old.is_some_and(|it| it.proposal.keeps != proposal.keeps));
    let (wish, amendment) = match proposal.action.clone() {
        Action::Refund { payment, amount, reason, payer } => (
            Wish::Refund { payment, amount, reason, payer },
            Amendment { amount: Some(amount), reason: Some(reason), payer, keep },
        ),
        Action::Void { payment, .. } => (Wish::Void { payment }, Amendment::default()),
    };
    let mut refunds = case.evidence.payments().iter().flat_map(|payment| &payment.refunds);
    let adopted =
        refunds.find(|it| it.write.as_ref() == Some(&proposal.id)).map(|it| it.id.clone());
    vec![match (&proposal.replaces, adopted) {
        (Some(old), _) => input(move |change| change.edit(old, amendment.clone()).map(drop)),
        _ if proposal.call.is_some() => return Vec::new(),
        (None, Some(refund)) => input(move |change| change.adopt(&refund).map(drop)),
        (None, None) => {
            input(move |change| change.propose(&wish, words(&proposal.explanation)).map(drop))
        }
    }]
}
