//! The reply to the customer: the answer, the payments behind it, and what happens next.

use counterfoil_facts::findings::{Finding, FindingKind, Pattern, Strength};
use counterfoil_facts::payments::PaymentStatus;
use counterfoil_facts::question::Unexplained;

use super::conclusion::{Cause, Conclusion};
use super::memory::Memory;
use super::{asks, facts};
use crate::briefs::PaymentBrief;
use crate::events::{Claim, WriteState};
use crate::workspace::Wording;

/// The most payments that a reply lists.
const MOST_LISTED: usize = 12;

/// The reply, and the claims that it relies on. Empty where only a person can know what to say.
pub(super) fn draft(
    memory: &Memory,
    conclusion: &Conclusion<'_>,
    topics: &[&Finding],
    wording: &Wording,
) -> (String, Vec<Claim>) {
    let payments = match conclusion {
        Conclusion::Escalate(Cause::AnswerRefused(_)) => return Default::default(),
        Conclusion::CouldNotRead => Vec::new(),
        _ => listed(memory, topics),
    };
    let mut lines = Vec::new();
    let mut outlook = Vec::new();
    let mut claims = Vec::new();
    for payment in payments {
        let write = memory.latest_write(&payment.id);
        if write.is_some_and(|write| write.state.is_open() || write.state == WriteState::Abandoned)
        {
            lines.push(format!("- {}", facts::still_checking(payment, memory.today)));
            continue;
        }
        lines.push(format!("- {}", facts::describe(payment, memory.today)));
        claims.extend(facts::claims(payment));
        for sentence in facts::outlook(payment, wording) {
            if !outlook.contains(&sentence) {
                outlook.push(sentence);
            }
        }
    }
    let (answer, next) = frame(memory, conclusion, topics);
    let opening = match memory.unprompted {
        true => "We are writing because we noticed something on your account.",
        false => "Thank you for getting in touch.",
    };
    let paragraphs = [
        "Hello,",
        &format!("{opening} {answer}"),
        &lines.join("\n"),
        &outlook.join(" "),
        &next,
        wording.signature.trim(),
    ];
    let paragraphs: Vec<_> = paragraphs.into_iter().filter(|text| !text.is_empty()).collect();
    (paragraphs.join("\n\n"), claims)
}

/// Oldest first. Past the limit, the newest payments of the first topics are the ones listed.
fn listed<'a>(memory: &'a Memory, topics: &[&'a Finding]) -> Vec<&'a PaymentBrief> {
    let newest_first = topics.iter().flat_map(|finding| finding.payments.iter().rev());
    let mut listed: Vec<&PaymentBrief> = Vec::new();
    for payment in newest_first.filter_map(|id| memory.payments.get(id)) {
        if listed.len() < MOST_LISTED && listed.iter().all(|other| other.id != payment.id) {
            listed.push(payment);
        }
    }
    listed.sort_by_key(|payment| (payment.created, &payment.id));
    listed
}

/// The sentences before the list of payments, and those after it.
fn frame(memory: &Memory, conclusion: &Conclusion<'_>, topics: &[&Finding]) -> (String, String) {
    let headline = || topics.first().map(|topic| headline(memory, topic)).unwrap_or_default();
    let fixed = |answer: &str, next: &str| (answer.to_owned(), next.to_owned());
    let questions = || asks::questions(memory, conclusion, topics).join(" ");
    let will_recur = topics.iter().any(|topic| topic.pattern == Some(Pattern::WillRecur));
    match conclusion {
        Conclusion::Explained => (
            headline(),
            "If your statement shows anything else, just reply and we will look again.".into(),
        ),
        Conclusion::Unexplained if memory.payments.is_empty() => {
            fixed("I have not been able to match what you describe to our records yet.", COLLEAGUE)
        }
        Conclusion::Unexplained => (headline(), format!("{}{COLLEAGUE}", not_covered(memory))),
        Conclusion::Answered => fixed("I have noted what you told us.", COLLEAGUE),
        Conclusion::NothingFound => {
            ("I need a few more details to find what you are seeing.".into(), questions())
        }
        Conclusion::WhichSubscription if will_recur => {
            let recurs =
                "While both subscriptions are active, this will happen again at each renewal.";
            (headline(), format!("{recurs} {}", questions()))
        }
        Conclusion::NeedsDetails | Conclusion::WhichSubscription => (headline(), questions()),
        Conclusion::StillProcessing => fixed(
            "I cannot give you a final answer just yet. Here is where things stand.",
            "We will check again and write to you when we know the result.",
        ),
        Conclusion::CouldNotRead => fixed(
            "I'm sorry, I could not check our records just now, so I cannot give you an answer yet.",
            "We will try again and write to you as soon as we know more.",
        ),
        Conclusion::PartlyRead => fixed(
            "I could only check part of our records just now, so this may not be the whole picture.",
            "We will check the rest and write to you again.",
        ),
        Conclusion::LeftStanding(_) => fixed(
            "We have looked into this, and here is where things stand.",
            "If you can tell us more about what you ordered, please reply and we will take another look.",
        ),
        Conclusion::InDoubt(_) => fixed(
            "I'm sorry for the trouble. We are working on this, and I cannot confirm the result yet.",
            "There is nothing you need to do. We will write again as soon as we know.",
        ),
        Conclusion::Escalate(Cause::Dispute) => fixed(
            "I have asked a colleague to take this from here.",
            "We will write to you once they have reviewed it.",
        ),
        Conclusion::Escalate(Cause::RefundFailed) => fixed(
            "I'm sorry to say that the refund failed.",
            "I have asked a colleague to put this right, and they will write to you.",
        ),
        Conclusion::Escalate(_) => fixed(
            "This needs a closer look, so I have passed it to a colleague.",
            "We will write to you once they have reviewed it.",
        ),
    }
}

const COLLEAGUE: &str =
    "I have asked a colleague to look into this further, and they will write to you.";

/// What the customer should know was not checked, with a space after it.
fn not_covered(memory: &Memory) -> &'static str {
    match memory.unexplained.contains(&Unexplained::OtherWayOfPaying) {
        true => "Other ways of paying are outside what I can check from here. ",
        false => "",
    }
}

/// The answer to "was I charged twice?", as far as a finding gives one.
fn headline(memory: &Memory, finding: &Finding) -> String {
    let only_one = memory.lookup.as_ref().is_some_and(|lookup| lookup.complete)
        && finding.strength == Strength::Strong
        && memory.unexplained.iter().all(|reason| reason.may_be_found());
    // Extras in another state, such as one refunded earlier, are in findings of their own.
    let of_purchase = memory
        .findings
        .iter()
        .filter(|other| other.keep == finding.keep && other.strength == Strength::Strong);
    let extras = of_purchase.flat_map(Finding::extras).filter_map(|id| memory.payments.get(id));
    let copies = 1 + extras.filter(|extra| extra.status.took_money()).count();
    let paired = finding.keep.is_some() && finding.strength == Strength::Strong;
    let all_settled = memory.payments_of(finding).all(|each| each.status == PaymentStatus::Settled);
    let sorry = match copies {
        2 => "You were charged twice, and I'm sorry about that.".to_owned(),
        _ => format!("You were charged {copies} times, and I'm sorry about that."),
    };
    let overlap = finding.pattern == Some(Pattern::StoppedSubscription);
    let in_part = memory.payments_of(finding).any(|each| each.partial_capture.is_some());
    let mut refunds = memory.payments_of(finding).flat_map(|each| &each.refunds);
    let pending = match refunds.any(facts::is_from_export) {
        true => "We have started a refund.",
        false => "A refund is pending.",
    };
    match finding.kind {
        FindingKind::AlreadyRefunded if overlap => {
            "I'm sorry about the payment for your old subscription. We have issued a refund, and \
             here are the details."
        }
        FindingKind::AlreadyRefunded if paired && copies == 2 => {
            return format!("{sorry} We have refunded the duplicate payment.");
        }
        FindingKind::AlreadyRefunded if paired => {
            return format!("{sorry} We have issued a refund, and here are the details.");
        }
        FindingKind::RefundPending if paired => return format!("{sorry} {pending}"),
        FindingKind::RefundPending => pending,
        FindingKind::AlreadyRefunded => "We have issued a refund, and here are the details.",
        FindingKind::VoidedAndSettled if memory.mended(finding).is_some() => {
            "I'm sorry for the worry. The extra line was a temporary hold. We have now released it."
        }
        FindingKind::VoidedAndSettled if paired => {
            "One of the lines you can see was only a temporary hold."
        }
        FindingKind::FailedAndSettled if paired => "One of the attempts failed.",
        FindingKind::TwoSubscriptions => "It looks as though you have more than one subscription.",
        FindingKind::SinglePayment if in_part => "Here is what happened to your payment.",
        FindingKind::SinglePayment if only_one && all_settled => {
            "I found only one payment in the period I checked."
        }
        _ if !memory.unexplained.is_empty() => "Here is what I can see.",
        _ if finding.strength == Strength::Weak => {
            "I need your help to be sure what happened. Here is what I can see."
        }
        FindingKind::SeparatePurchases if finding.pattern == Some(Pattern::Renewals) => {
            "These look like regular payments, each for its own billing period."
        }
        FindingKind::SeparatePurchases if all_settled => {
            "Each of these appears to belong to an order of its own."
        }
        _ => "Here is what I can see.",
    }
    .into()
}
