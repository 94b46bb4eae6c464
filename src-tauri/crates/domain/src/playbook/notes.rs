//! What the playbook tells the agent: explanations, summaries and open questions.

use counterfoil_facts::findings::{Finding, FindingKind, Pattern, Strength};
use counterfoil_facts::money::Money;
use counterfoil_facts::text::name_of;

use super::conclusion::{Cause, Conclusion};
use super::memory::Memory;
use crate::actions::WriteKind;
use crate::briefs::WriteBrief;
use crate::events::WriteState;

/// Why a write is proposed, for the person who approves it.
pub(super) fn explanation(finding: &Finding) -> String {
    let what = match finding.kind {
        FindingKind::HoldAndSettled => "This hold is left over from",
        _ if finding.pattern == Some(Pattern::StoppedSubscription) => {
            "This payment is for a period that is covered by"
        }
        FindingKind::Disputed => {
            "The customer's bank is asking about this payment, and a refund ends that. It repeats"
        }
        _ => "This payment repeats",
    };
    let keep = finding.keep.as_ref().map(ToString::to_string).unwrap_or_default();
    format!("{what} {keep}, which stays: {}.", finding.reasons.join(", "))
}

pub(super) fn summary(memory: &Memory, conclusion: &Conclusion<'_>, topics: &[&Finding]) -> String {
    let mut parts = Vec::new();
    match conclusion {
        Conclusion::CouldNotRead => parts.push("The payments could not be checked.".into()),
        Conclusion::Escalate(cause) => parts.push(needs_a_person(cause)),
        _ => {}
    }
    let has_cancelled = memory.has_cancelled();
    if has_cancelled {
        parts.push("The customer had more than one subscription.".into());
    } else if let Some(finding) = topics.first().filter(|_| memory.lookup.is_some()) {
        // What was wrong says more to an agent than "already refunded" does.
        let title = match memory.mended(finding).filter(|_| finding.keep.is_some()) {
            Some(kind) => kind.about().mends.plain_words(),
            None => finding.title(),
        };
        let doubt = if finding.strength == Strength::Weak { " (weak evidence)" } else { "" };
        parts.push(format!("{title}{doubt}: {}.", finding.reasons.join(", ")));
    }
    let mut writes: Vec<_> = memory.current_writes().collect();
    writes.retain(|write| !has_cancelled || write.state != WriteState::Withdrawn);
    let writes = writes.into_iter().rev();
    parts.extend(writes.map(|write| match write.state {
        WriteState::Failed => format!("The {} failed.", name(write)),
        state => format!("The {} is {}.", name(write), name_of(&state)),
    }));
    if parts.is_empty() { FindingKind::NothingFound.plain_words().into() } else { parts.join(" ") }
}

pub(super) fn open_question(memory: &Memory, conclusion: &Conclusion<'_>) -> Option<String> {
    Some(match conclusion {
        Conclusion::Explained => return None,
        Conclusion::Answered
            if memory.subscriptions.iter().filter(|it| it.will_renew).count() > 1 =>
        {
            "The customer has answered. Read their message, and choose the subscription to keep."
                .into()
        }
        Conclusion::Answered => {
            "The customer has answered. Read their message, and finish by hand.".into()
        }
        Conclusion::Unexplained | Conclusion::NeedsDetails if !memory.unexplained.is_empty() => {
            let reasons = memory.unexplained.iter().map(|reason| reason.plain_words());
            reasons.collect::<Vec<_>>().join(" ")
        }
        Conclusion::Unexplained => "What does the customer see that was not found?".into(),
        Conclusion::NothingFound => {
            "Which address or card did the customer pay with, when, and how much?".into()
        }
        Conclusion::NeedsDetails => {
            "Which two lines does the customer see, and did they mean to buy once or twice?".into()
        }
        Conclusion::WhichSubscription => {
            "Which subscription does the customer want to keep?".into()
        }
        Conclusion::StillProcessing => "Does the payment that is processing settle or fail?".into(),
        Conclusion::CouldNotRead => {
            format!("What is the state of the customer's payments? {}", memory.effort.read_error)
        }
        Conclusion::PartlyRead => {
            let gaps = memory.lookup.iter().flat_map(|lookup| &lookup.gaps);
            gaps.fold("What do the unread payments show?".into(), |text: String, gap| {
                text + " " + gap
            })
        }
        Conclusion::LeftStanding(write) if write.state == WriteState::Confirmed => {
            format!("What should happen to what is left of {}?", write.subject)
        }
        Conclusion::LeftStanding(write) => {
            format!("The {} was rejected. What should the customer be told?", name(write))
        }
        Conclusion::InDoubt(write) => format!("Did the {} go through?", name(write)),
        Conclusion::Escalate(cause) => needs_a_person(cause),
    })
}

fn needs_a_person(cause: &Cause<'_>) -> String {
    match cause {
        Cause::Dispute => "A payment is disputed, and a refund as well could pay out twice.".into(),
        Cause::RefundFailed => {
            "A refund failed: the customer may need repaying another way.".into()
        }
        Cause::UnknownState(payment) => format!("The state of {payment} could not be established."),
        Cause::WriteFailed(write) => {
            let why = write.why.as_deref().unwrap_or_default();
            format!("The {} was not confirmed. {why}", name(write)).trim_end().to_owned()
        }
        Cause::Denied(why) => format!("It was not allowed. {why}"),
        Cause::Suspended(why) => {
            format!("Nothing can be refunded or cancelled for this customer just now. {why}")
        }
        Cause::UnclearCapture(payment) => format!(
            "Only part of {} was taken, and its refund may only be the released rest of \
             the hold. Look at it in {}.",
            payment.id,
            payment.provider.site()
        ),
        Cause::AmountUnclear(Pattern::StoppedSubscription) => {
            "A subscription that has stopped was \
            paid for time that another covers. Work out how much is owed."
                .into()
        }
        Cause::AmountUnclear(Pattern::PlanChange) => {
            "A subscription billed again within its period. \
            Check on the invoices that the unused time was credited."
                .into()
        }
        Cause::AmountUnclear(_) => {
            "A proration or a credit may have repaid the extra already. Check \
            the invoices and the customer's balance before refunding."
                .into()
        }
        Cause::Scheduled(id) => format!(
            "Subscription {id} repeats another, and a schedule manages it. Cancel the schedule in \
             the Stripe Dashboard, with proration turned off."
        ),
        Cause::KeepsChanging => "It was withdrawn twice before it could be sent.".into(),
        Cause::OutOfTurns => "There is more to put right than one investigation allows.".into(),
        Cause::AnswerRefused(faults) => format!("The draft was refused. {}", faults.join(" ")),
    }
}

fn name(write: &WriteBrief) -> String {
    let money = Money::new(write.amount, write.currency);
    match write.kind {
        WriteKind::Refund | WriteKind::Void => {
            format!("{} of {money} on {}", name_of(&write.kind), write.subject)
        }
        kind => format!("{} {}", kind.about().words.noun, write.subject),
    }
}
