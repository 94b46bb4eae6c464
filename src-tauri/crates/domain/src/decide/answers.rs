//! The host, not the driver, decides whether an answer is complete.

use crate::rules::grounds::CaseGrounds;
use counterfoil_facts::evidence::{Completeness, Evidence};
use counterfoil_facts::text::{mask_cards, name_of, shorten};
use counterfoil_reply::Verdict;
use serde_json::Value;

use super::calls;
use super::change::Change;
use crate::case::Case;
use crate::events::{Answer, Claim, Event, Outcome, StopCause, lower_case};
use crate::rules::explained;

const FOLLOW_UPS: u32 = 2;

const MOST_FAULTS_NAMED: usize = 12;

/// `text` is the last text block of an `end_turn`.
pub(super) fn take_answer(change: &mut Change<'_>, text: Option<&str>) {
    let answer = match parse(text) {
        Ok(answer) => answer,
        Err(fault) => return refuse_answer(change, vec![fault], None),
    };
    let mut faults = shortcomings(&change.case, &answer);
    let mut blocked_reply = None;
    // An empty reply is a shortcoming already, and no draft to mend.
    if answer.outcome != Outcome::Escalate && !answer.reply.is_empty() {
        let reply = CaseGrounds::of(&change.case, &change.cx).check(&answer.reply);
        let blocking = reply.problems.iter().filter(|it| it.verdict == Verdict::Block);
        faults.extend(blocking.map(|problem| {
            format!(
                "The reply is blocked at {}: {}",
                shorten(&problem.quoted(), 200),
                problem.message
            )
        }));
        blocked_reply = (reply.verdict == Verdict::Block).then_some(reply.text);
    }
    if !faults.is_empty() {
        return refuse_answer(change, faults, blocked_reply);
    }
    let escalation = (answer.outcome == Outcome::Escalate).then(|| answer.summary.clone());
    let answer = Answer { outcome: explained::borne_out(&change.case, answer.outcome), ..answer };
    let holding = escalation.as_ref().map(|_| holding_reply(change, &answer.reply));
    change.emit(Event::Answered { answer });
    if let Some((summary, text)) = escalation.zip(holding) {
        change.emit(Event::DraftSaved { text });
        calls::stop(change, StopCause::DriverAsked, summary);
    }
}

/// What the customer can be told while a colleague takes over: the driver's words, if they may go.
fn holding_reply(change: &Change<'_>, drafted: &str) -> String {
    let grounds = CaseGrounds::of(&change.case, &change.cx);
    match grounds.check(drafted).verdict {
        Verdict::Block => grounds.holding_reply(),
        Verdict::Pass | Verdict::Review => drafted.to_owned(),
    }
}

fn refuse_answer(change: &mut Change<'_>, mut faults: Vec<String>, blocked_reply: Option<String>) {
    faults.truncate(MOST_FAULTS_NAMED);
    let detail = faults.join(" ");
    change.emit(Event::AnswerRefused { faults, blocked: Some(blocked_reply.is_some()) });
    if change.case.run.streaks.follow_ups <= FOLLOW_UPS {
        return;
    }
    match blocked_reply {
        // Kept so that an agent can mend it. It cannot be released as it is.
        Some(text) => {
            change.emit(Event::DraftSaved { text: shorten(&text, counterfoil_reply::MAX_CHARS) });
            calls::stop(change, StopCause::ReplyBlocked, detail);
        }
        None => calls::stop(change, StopCause::Incomplete, detail),
    }
}

fn shortcomings(case: &Case, answer: &Answer) -> Vec<String> {
    let mut faults = Vec::new();
    if answer.summary.is_empty() {
        faults.push("The summary is empty.".to_owned());
    }
    // An escalation sends nothing to the customer, so it is never argued with.
    if answer.outcome == Outcome::Escalate {
        return faults;
    }
    if answer.reply.is_empty() {
        faults.push("The reply is empty.".to_owned());
    }
    faults.extend(answer.claims.iter().filter_map(|claim| false_claim(claim, &case.evidence)));
    if case.evidence.completeness() == Completeness::NotLookedUp
        && answer.outcome == Outcome::Resolved
    {
        faults.push("No lookup has been made, so the outcome cannot be resolved.".to_owned());
    }
    for matter in open_matters(case) {
        if answer.outcome == Outcome::Resolved || answer.open_questions.is_empty() {
            faults.push(format!(
                "{matter}. The outcome cannot be resolved, and open_questions and the reply \
                 must say what remains open."
            ));
        }
    }
    faults
}

/// What an answer has to own up to.
fn open_matters(case: &Case) -> Vec<String> {
    let lookup = match case.evidence.completeness() {
        Completeness::Failed => Some("The last lookup failed"),
        _ => case.evidence.has_unread_payments().then_some("Some payments went unread"),
    };
    let writes = case.writes.iter().filter(|write| write.state.is_open());
    let writes = writes.map(|it| format!("The {} is {}", it.description(), name_of(&it.state)));
    lookup.map(str::to_owned).into_iter().chain(writes).collect()
}

fn parse(text: Option<&str>) -> Result<Answer, String> {
    let text = text.ok_or("The turn held no answer. Give the final answer as JSON.")?;
    let parsed = serde_json::from_str::<Value>(text).and_then(|mut value| {
        value.get_mut("outcome").map(lower_case);
        serde_json::from_value::<Answer>(value)
    });
    let mut answer = parsed.map_err(|fault| {
        format!(
            "The answer is not the JSON that was asked for: {}.",
            shorten(&fault.to_string(), 200)
        )
    })?;
    answer.open_questions.retain(|question| !question.trim().is_empty());
    for text in
        [&mut answer.summary, &mut answer.reply].into_iter().chain(&mut answer.open_questions)
    {
        *text = mask_cards(text.trim());
    }
    Ok(answer)
}

fn false_claim(claim: &Claim, evidence: &Evidence) -> Option<String> {
    let id = claim.id.as_str();
    let statuses = evidence.payments().iter().find_map(|payment| {
        let refund = payment.refunds.iter().find(|refund| refund.id.as_str() == id);
        let dispute = payment.disputes.iter().find(|dispute| dispute.id == id);
        let own = (payment.id.as_str() == id).then(|| name_of(&payment.status));
        own.or(refund.map(|it| name_of(&it.status))).or(dispute.map(|it| it.status.clone()))
    });
    let statuses = statuses.or_else(|| Some(evidence.subscription(id)?.status.clone()));
    let id = shorten(id, 64);
    match statuses {
        None => Some(format!("The claim about {id:?} names nothing that a tool has verified.")),
        Some(status) if status.eq_ignore_ascii_case(&claim.status) => None,
        Some(status) => Some(format!("The claim about {id} is wrong: its status is {status}.")),
    }
}
