//! Decisions. [`decide`] is the one way in: a command goes in, and events and an effect come out.

mod admission;
mod advance;
mod answers;
mod approvals;
pub mod arrivals;
mod basis;
mod batching;
mod calls;
mod change;
mod command;
mod custody;
mod decision;
mod deliveries;
mod effect;
mod fetched;
mod follow_ups;
mod gate;
mod handling;
mod links;
mod listed;
mod reads;
mod recovery;
mod remedies;
mod replies;
mod reviews;
mod sending;
mod tickets;
mod turns;
mod writes;

use counterfoil_facts::Result;

use self::change::Change;
use crate::case::Case;
use crate::events::{Event, Link};
use crate::rules::Context;

pub use advance::may_run;
pub use batching::{expiry_gate, may_join_batch};
pub use command::Command;
pub use decision::Decision;
pub(crate) use decision::Inputs;
pub use effect::{Ask, Dispatch, Effect};
pub use fetched::Fetched;
pub use listed::Listed;

/// It touches no file and no clock. A refused command leaves nothing to commit.
pub fn decide(case: Case, cx: Context<'_>, mut command: Command) -> Result<Decision> {
    if let Command::Check { read, .. }
    | Command::TakeRead { read, .. }
    | Command::TakeLookup { read } = &mut command
    {
        read.sift(&case.evidence);
    }
    let mut change = Change::new(case, cx);
    let effect = carry_out(&mut change, &command)?;
    let (case, entries) = change.finish()?;
    let inputs = Inputs::of(command, &cx, &entries);
    Ok(Decision { case, entries, effect, inputs })
}

fn carry_out(change: &mut Change<'_>, command: &Command) -> Result<Effect> {
    match command {
        Command::Open { email, text } => {
            handling::take_in(change, Event::Opened { email: email.clone(), text: text.into() })?;
        }
        Command::OpenSwept { email, text, found, sources } => {
            let swept = Event::Swept {
                email: email.clone(),
                text: text.into(),
                found: found.clone(),
                sources: sources.clone(),
            };
            handling::take_in(change, swept)?;
        }
        Command::CustomerWrote { text } => handling::customer_wrote(change, text)?,
        Command::NoteEnvelope { envelope, sources } => {
            let imported = Event::Imported { envelope: envelope.clone(), sources: sources.clone() };
            handling::take_in(change, imported)?;
        }

        Command::ColleagueReplied { text, source } => {
            tickets::colleague_replied(change, text, source)?
        }
        Command::TicketSolved { solved } => tickets::solved(change, *solved)?,
        Command::CloseWithTicket => tickets::close_if_done(change)?,
        Command::TicketTold { news, told } => tickets::told(change, news, *told),

        Command::Queue { via, seen } => deliveries::queue(change, via.as_ref(), *seen)?,
        Command::Attempt { delivery, began, audience } => {
            deliveries::attempt(change, delivery, *began, audience)?;
        }
        Command::Handed { delivery, attempts, handed } => {
            deliveries::handed(change, delivery, *attempts, handed)?;
        }
        Command::Filed { delivery } => deliveries::filed(change, delivery)?,
        Command::Bounced { message_id, status } => {
            deliveries::bounced(change, message_id, status.as_ref())
        }
        Command::Settle { settlement } => deliveries::settle(change, *settlement)?,

        Command::Instruct { text } => handling::instruct(change, text)?,
        Command::Note { text } => handling::add(change, Event::Noted { text: text.into() })?,
        Command::Assign { person } => handling::assign(change, person.as_ref())?,
        Command::Close => handling::close(change)?,
        Command::Reopen => handling::reopen(change)?,
        Command::Cancel => handling::cancel(change)?,
        Command::Retry { driver } => handling::retry(change, *driver)?,
        Command::ExtendBudget => handling::extend_budget(change)?,
        Command::Link { target, billed, verified } => {
            let verified = verified.as_ref().map(String::from);
            links::link(change, Link { target: target.clone(), billed: billed.clone(), verified })?;
        }
        Command::Unlink { target } => links::unlink(change, target.clone())?,
        Command::ChooseLanguage { language } => handling::choose_language(change, *language)?,
        Command::RuleOut { payment } => links::rule_out(change, payment)?,
        Command::Readdress { email, verified } => links::readdress(change, email, verified)?,
        Command::SaveDraft { text } => replies::save_draft(change, text.as_str())?,
        Command::Release { text, confirmed, then, began } => {
            replies::release(change, text.as_str(), confirmed, *then, *began)?;
        }
        Command::ReleaseAsShown { text, shared, began } => {
            replies::release_as_shown(change, text.as_str(), shared.as_ref(), *began)?;
        }
        Command::Review { score, comment } => reviews::review(change, *score, comment.as_ref())?,
        Command::CommentOnStep { seq, text } => reviews::comment_on_step(change, *seq, text)?,
        Command::Erase => custody::erase(change)?,

        Command::Propose { write, explanation } => approvals::propose(change, write, explanation)?,
        Command::Edit { write, amendment } => approvals::edit(change, write, amendment)?,
        Command::Approve { write, solo_reason } => {
            approvals::approve(change, write, solo_reason.as_ref())?;
        }
        Command::ApproveRemedy { shown, left_out, solo_reason } => {
            remedies::approve(change, shown, left_out, solo_reason.as_ref())?;
        }
        Command::KeepSubscription { subscription, at_period_end } => {
            remedies::keep(change, subscription, *at_period_end)?;
        }
        Command::Reject { write, why } => approvals::reject(change, write, why)?,
        Command::HoldBack { write } => approvals::hold_back(change, write)?,
        Command::TakeOver { write } => recovery::take_over(change, write)?,
        Command::MatchRefund { write, refund } => recovery::match_refund(change, write, refund)?,
        Command::Abandon { write, why } => recovery::abandon(change, write, why)?,
        Command::Adopt { refund } => recovery::adopt(change, refund)?,

        Command::TakeUp { write } => sending::take_up(change, write)?,
        Command::Check { write, outgoing, read } => {
            return sending::check(change, write, outgoing.as_ref(), read);
        }
        Command::CheckListed { write, listed } => listed::check(change, write, listed)?,
        Command::Sent { write, attempt, sent } => {
            return sending::sent(change, write, *attempt, sent.clone());
        }
        Command::WithdrawRestored { restored } => custody::withdraw_from_before(change, *restored),

        Command::LeaveToWorker => handling::take_in(change, Event::LeftToWorker)?,
        Command::LeaveToPlaybook { saving } => {
            handling::take_in(change, Event::LeftToPlaybook { saving: *saving })?;
        }
        Command::ResumeRun if !change.case.wants_resuming() => {}
        Command::StartRun | Command::ResumeRun => return advance::start_run(change),
        Command::Advance { epoch } => return Ok(advance::advance(change, *epoch)),
        Command::TakeTurn { asked, turn, ms } => turns::take_turn(change, *asked, turn, *ms),
        Command::TakeFailure { asked, failure, ms } => {
            turns::take_failure(change, *asked, failure, *ms);
        }
        Command::TakeRead { call, ms, read } => gate::read_ended(change, call, read, *ms),
        Command::TakeLookup { read } => reads::looked_up(change, read),
        Command::JoinBatch { batch } => return batching::join_batch(change, batch),
        Command::TakeBatchResult { batch, returned } => {
            return Ok(batching::batch_ended(change, batch, returned));
        }
    }
    Ok(Effect::Rest)
}
