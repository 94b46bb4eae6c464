//! What a reply asks the customer. Nothing is asked for that they have already given.

use counterfoil_facts::findings::{Finding, FindingKind, Strength};

use super::conclusion::Conclusion;
use super::memory::Memory;

pub(super) fn questions(
    memory: &Memory,
    conclusion: &Conclusion<'_>,
    topics: &[&Finding],
) -> Vec<String> {
    let unfound = matches!(conclusion, Conclusion::NothingFound) || !memory.unexplained.is_empty();
    let other_address = (unfound && memory.question.hints.addresses.is_empty())
        .then(|| "Could you have used another email address?".to_owned());
    match conclusion {
        Conclusion::WhichSubscription => vec!["Which one would you like to keep?".into()],
        // Both payments are known, so their details would add nothing.
        Conclusion::NeedsDetails if !unfound && topics.iter().any(|topic| may_be_meant(topic)) => {
            vec!["Did you mean to buy once or twice?".into()]
        }
        _ => missing_details(memory).into_iter().chain(other_address).collect(),
    }
}

fn missing_details(memory: &Memory) -> Option<String> {
    let dated = memory.question.dated;
    let hints = &memory.question.hints;
    let of_lines = match (dated, !hints.amounts.is_empty()) {
        (false, false) => Some("the date and amount of each line on your statement"),
        (false, true) => Some("the date of each line on your statement"),
        (true, false) => Some("the amount of each line on your statement"),
        (true, true) => None,
    };
    let of_card = hints.last4.is_empty().then_some("the last four digits of the card");
    let wanted: Vec<&str> = of_lines.into_iter().chain(of_card).collect();
    (!wanted.is_empty()).then(|| format!("Could you send us {}?", wanted.join(", and ")))
}

/// Whether only the customer knows if there was one purchase or two.
fn may_be_meant(finding: &Finding) -> bool {
    use FindingKind::{HoldAndSettled, SeparatePurchases, SettledTwice};
    finding.strength == Strength::Weak
        && matches!(finding.kind, SettledTwice | HoldAndSettled | SeparatePurchases)
}
