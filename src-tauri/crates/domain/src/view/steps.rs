//! A case's events as steps that a person can follow.

use std::collections::BTreeMap;

use counterfoil_facts::payments::{ProviderKind, Source};
use counterfoil_facts::{CallId, Name, Time, WriteId};
use serde::Serialize;
use ts_rs::TS;

use crate::actions::Receipt;
use crate::briefs::ToolReport;
use crate::events::{
    Cause, DeliveryState, DeliveryStep, Discard, Envelope, Event, Gate, SendOutcome, Settlement,
    TicketNews, TicketStatus, Tool, WriteStep,
};
use crate::journal::Entry;
use crate::workspace::Driver;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Step {
    /// The event behind it.
    pub seq: u64,
    pub at: Time,
    pub by: Option<Name>,
    /// Who drove at the time, once a conversation had begun.
    pub driver: Option<Driver>,
    pub voice: Voice,
    pub tone: Tone,
    pub title: String,
    /// A few words of the host's that go beside the title.
    pub detail: Option<String>,
    /// `detail` is for an engineer.
    pub technical: bool,
    /// The words of whoever `voice` names.
    pub quote: Option<String>,
    /// The write that was proposed here, whose card belongs at this place.
    pub write: Option<WriteId>,
    /// What came with the customer's words, if they were imported.
    pub envelope: Option<Envelope>,
}

/// Whose word a step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Voice {
    Customer,
    Driver,
    Provider,
    Person,
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Working,
    Done,
    Warning,
    Failed,
}

struct Line {
    voice: Voice,
    tone: Tone,
    title: String,
    detail: Option<String>,
    technical: bool,
    quote: Option<String>,
}

fn line(voice: Voice, tone: Tone, title: impl Into<String>) -> Line {
    Line { voice, tone, title: title.into(), detail: None, technical: false, quote: None }
}

impl Line {
    fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    fn technical(self, technical: bool) -> Self {
        Self { technical, ..self }
    }

    fn quote(self, quote: Option<&String>) -> Self {
        Self { quote: quote.cloned(), ..self }
    }
}

/// `entries` is a case's whole journal. A call's step is replaced by its result's.
pub fn steps(entries: &[Entry<Event>]) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut tools: BTreeMap<&CallId, Option<Tool>> = BTreeMap::new();
    let mut working: BTreeMap<&CallId, usize> = BTreeMap::new();
    let mut providers: BTreeMap<&WriteId, ProviderKind> = BTreeMap::new();
    let mut driver = None;
    for (seq, Entry { actor, at, event }) in (1..).zip(entries) {
        if let Event::ConversationStarted { driver: next, .. } = event {
            driver = Some(*next);
        }
        let mut place = None;
        let mut write = None;
        let line = match event {
            Event::TurnReceived { turn, discarded: None, .. } => {
                tools.extend(turn.calls().map(|call| (&call.id, Tool::parse(call).ok())));
                None
            }
            Event::CallGated { call, gate: Gate::Allow { .. } } => {
                working.insert(call, steps.len());
                Some(call_line(tools.get(call).and_then(Option::as_ref), None))
            }
            // The write's own steps tell how that call ended.
            Event::CallGated { call, gate: Gate::Ask { .. } } => tools.remove(call).and(None),
            Event::CallAnswered { result, .. } => tools.remove(&result.call).map(|tool| {
                place = working.remove(&result.call);
                let report = serde_json::from_str(&result.content).unwrap_or_default();
                call_line(tool.as_ref(), Some(report))
            }),
            Event::WriteProposed { proposal } => {
                write = Some(proposal.id.clone());
                providers.insert(&proposal.id, proposal.provider);
                let voice = if actor.name().is_some() { Voice::Person } else { Voice::Driver };
                let title = proposal.action.kind().about().words.proposed;
                Some(line(voice, Tone::Plain, title).detail(proposal.money.to_string()))
            }
            Event::Imported { envelope, .. } => {
                if let Some(message) = steps.last_mut() {
                    message.detail = envelope.plain_words();
                    message.envelope = Some(envelope.as_ref().clone());
                }
                None
            }
            Event::Write { write, step } => {
                write_line(step, providers.get(write).copied().unwrap_or_default())
            }
            event => event_line(event),
        };
        let Some(Line { voice, tone, title, detail, technical, quote }) = line else { continue };
        let by = actor.name().cloned();
        let step = Step {
            seq,
            at: *at,
            by,
            driver,
            voice,
            tone,
            title,
            detail,
            technical,
            quote,
            write,
            envelope: None,
        };
        match place.and_then(|place| steps.get_mut(place)) {
            Some(earlier) => *earlier = step,
            None => steps.push(step),
        }
    }
    steps
}

fn call_line(tool: Option<&Tool>, report: Option<ToolReport>) -> Line {
    let (doing, done, failed) = match tool {
        Some(Tool::LookupPayments { .. }) => {
            ("Looking up payments", "Looked up payments", "The lookup failed")
        }
        Some(Tool::GetPaymentStatus { .. }) => {
            ("Checking a payment", "Checked", "A payment could not be checked")
        }
        Some(Tool::ProposeRefund { .. }) => ("", "", "A refund was denied"),
        Some(Tool::ProposeVoid { .. }) => ("", "", "Releasing a hold was denied"),
        Some(Tool::ProposeCancellation { .. }) => ("", "", "A cancellation was denied"),
        Some(Tool::ProposeVoidInvoice { .. }) => ("", "", "Voiding an invoice was denied"),
        None => ("", "", "A request was denied"),
    };
    let Some(report) = report else { return line(Voice::Provider, Tone::Working, doing) };
    let payments = report.payments.unwrap_or_default();
    match (report.error, report.lookup, payments.first()) {
        (Some(error), ..) => {
            line(Voice::Host, Tone::Failed, failed).detail(error.message).technical(tool.is_none())
        }
        (None, Some(lookup), _) => {
            let more = if lookup.left_out.is_some() { "or more " } else { "" };
            let (tone, caveat) =
                if lookup.complete { (Tone::Done, "") } else { (Tone::Warning, ", incomplete") };
            line(Voice::Provider, tone, done)
                .detail(format!("{} {more}found{caveat}", payments.len()))
        }
        (None, None, Some(payment)) => {
            line(Voice::Provider, Tone::Done, format!("{done} {}", payment.id))
                .detail(payment.status.plain_words())
        }
        (None, None, None) if tool.is_none() => {
            line(Voice::Host, Tone::Plain, "A step whose details are erased")
        }
        (None, None, None) => line(Voice::Provider, Tone::Plain, done),
    }
}

fn event_line(event: &Event) -> Option<Line> {
    use Tone::{Done, Failed, Plain, Warning};
    use Voice::{Customer, Host, Person};
    let person = |title: &str| line(Person, Plain, title);
    Some(match event {
        Event::Opened { text, .. } => line(Customer, Plain, "The customer wrote").quote(Some(text)),
        Event::Swept { text, .. } => line(Host, Plain, "Found by a sweep")
            .detail(format!("{text} The customer has not written.")),
        Event::CustomerWrote { text } => {
            line(Customer, Plain, "The customer wrote again").quote(Some(text))
        }
        Event::ColleagueReplied { text, .. } => {
            line(Host, Warning, "A colleague answered outside Counterfoil").quote(Some(text))
        }
        Event::TicketSolved { .. } => line(Host, Plain, "The ticket was solved in the helpdesk"),
        Event::TicketTold { news, told: true } => line(Host, Plain, ticket_title(news)),
        Event::LeftToPlaybook { saving } => {
            line(Host, Plain, "Investigated without Claude").detail(saving.plain_words())
        }
        Event::Delivery { step, .. } => delivery_line(step)?,
        Event::Instructed { text } => person("Instruction").quote(Some(text)),
        Event::Noted { text } => person("Internal note").quote(Some(text)),
        Event::Assigned { person: Some(name) } => person(&format!("Assigned to {name}")),
        Event::Assigned { person: None } => person("Unassigned"),
        Event::Linked { link } => person(&format!("Linked {}", link.target))
            .detail(if link.verified.is_some() { "ownership verified" } else { "not verified" })
            .quote(link.verified.as_ref()),
        Event::Unlinked { target } => person(&format!("Unlinked {target}")),
        Event::Readdressed { email, verified } => {
            person(&format!("Corrected the address to {email}")).quote(Some(verified))
        }
        Event::LanguageChosen { language } => {
            person(&format!("Chose {} for the reply", language.name()))
        }
        Event::RuledOut { payment } => person(&format!("Ruled out payment {payment}")),
        Event::AnswerOutdated => {
            line(Host, Plain, "The facts changed, so the draft is out of date")
        }
        Event::Closed => person("Closed the case"),
        Event::Erased => person("Erased the personal data"),
        Event::Reopened => person("Reopened the case"),
        Event::Retried { driver: None } => person("Asked for another try"),
        Event::Retried { driver: Some(Driver::Playbook) } => {
            person("Switched to the built-in rules")
        }
        Event::Retried { driver: Some(Driver::Claude) } => person("Switched to Claude"),
        Event::BudgetExtended => person("Extended the budget"),
        Event::ConversationStarted { cause: Cause::First | Cause::HandOver, .. } => return None,
        Event::ConversationStarted { .. } => line(Host, Plain, "Started again from the evidence"),
        Event::TurnReceived { discarded: Some(discard), .. } => {
            line(Host, Warning, "A response was set aside")
                .detail(match discard {
                    Discard::Truncated => "It was cut off.",
                    Discard::Context => "It did not fit the context window.",
                    Discard::Schema => "It did not fit the schema.",
                    Discard::Refusal => "It was a refusal.",
                    Discard::Protocol => "It was inconsistent.",
                    Discard::Empty => "It was empty.",
                    Discard::Superseded => "The case changed while it was being written.",
                })
                .technical(true)
        }
        Event::BatchJoined { id, .. } => person("Sent in a batch").detail(id.as_str()),
        Event::BatchReturned { .. } => line(Host, Done, "The batch brought Claude's response"),
        Event::BatchLeft { reason, detail, .. } => line(Host, Warning, "Nothing from the batch")
            .detail(format!("{} {detail}", reason.plain_words()).trim_end()),
        Event::AttemptFailed { failure, .. } => {
            line(Host, Warning, "No answer from Claude").detail(&failure.message)
        }
        Event::AnswerRefused { faults, .. } => line(Host, Warning, "The answer was not accepted")
            .detail(faults.join(" "))
            .technical(true),
        Event::Answered { answer } => {
            line(Voice::Driver, Done, "Answered").quote(Some(&answer.summary))
        }
        Event::FollowUpDrafted { answer } => {
            line(Host, Plain, "Drafted a follow-up").detail(&answer.summary)
        }
        Event::Stopped { stop } => line(Host, Failed, stop.reason.plain_words())
            .detail(&stop.detail)
            .technical(stop.reason.is_technical()),
        Event::ReadFailed { source: Source::Host, lookup: true, failure } => {
            line(Host, Warning, "The payments could not be read again").detail(&failure.message)
        }
        Event::ReplyReleased { release } => line(Person, Done, "Finalised the reply")
            .detail(format!("to {}", release.to))
            .quote(Some(&release.text)),
        _ => return None,
    })
}

fn write_line(step: &WriteStep, provider: ProviderKind) -> Option<Line> {
    use Tone::{Done, Failed, Plain, Warning};
    use Voice::{Host, Person, Provider};
    Some(match step {
        WriteStep::Approved { solo_reason, .. } => {
            line(Person, Done, "Approved").quote(solo_reason.as_ref())
        }
        WriteStep::Returned => line(Host, Warning, "It needs approval again"),
        WriteStep::Rejected { why } => line(Person, Warning, "Rejected").quote(Some(why)),
        WriteStep::Withdrawn { withdrawal } => {
            line(Host, Warning, "Withdrawn unsent").detail(withdrawal.plain_words(provider))
        }
        WriteStep::AttemptEnded { sent, .. } => match &sent.outcome {
            outcome @ (SendOutcome::NotSent { .. } | SendOutcome::Refused { .. }) => {
                line(Host, Warning, "An attempt did not go through")
                    .detail(outcome.plain_words(provider))
            }
            _ => return None,
        },
        WriteStep::Confirmed { receipt: Receipt::Refunded(refund) } => {
            line(Provider, Done, format!("{provider} has the refund")).detail(refund.id.as_str())
        }
        WriteStep::Confirmed { receipt: Receipt::Voided } => {
            line(Provider, Done, format!("{provider} released the hold"))
        }
        WriteStep::Confirmed { receipt: Receipt::Changed(change) } => {
            line(Provider, Done, change.plain_words(provider))
        }
        WriteStep::Failed { why } => line(Host, Failed, "It did not go through").detail(why),
        WriteStep::Unresolved { why, .. } => {
            line(Host, Warning, "The outcome is not known").detail(why)
        }
        WriteStep::Abandoned { why } => {
            line(Person, Warning, "Gave up waiting for its outcome").quote(Some(why))
        }
        WriteStep::RefundFailed => {
            line(Provider, Failed, format!("{provider} reports that the refund failed"))
        }
        WriteStep::Undone => line(Provider, Failed, "Somebody undid the cancellation"),
        WriteStep::TakenOver { .. } => line(Person, Plain, "Took over sending it"),
        WriteStep::Postponed { why } => {
            line(Host, Warning, format!("Put off until {provider} answers")).detail(why)
        }
        WriteStep::PassedOn => line(Host, Warning, "Passed on to the supervisors")
            .detail(format!("The {provider} key at this desk can only read.")),
        WriteStep::Prepared
        | WriteStep::Submitted { .. }
        | WriteStep::Checked
        | WriteStep::Listed { .. }
        | WriteStep::Cleared => return None,
    })
}

fn delivery_line(step: &DeliveryStep) -> Option<Line> {
    let became = |state: DeliveryState, tone| line(Voice::Host, tone, state.plain_words());
    Some(match step {
        DeliveryStep::Attempted | DeliveryStep::Filed => return None,
        DeliveryStep::Sent => became(DeliveryState::Sent, Tone::Done),
        DeliveryStep::Postponed { why } => became(DeliveryState::Queued, Tone::Warning).detail(why),
        DeliveryStep::Unknown { why } => became(DeliveryState::Unknown, Tone::Warning).detail(why),
        DeliveryStep::Failed { why } => became(DeliveryState::Failed, Tone::Failed).detail(why),
        DeliveryStep::Bounced { status } => {
            Line { detail: status.clone(), ..became(DeliveryState::Bounced, Tone::Failed) }
        }
        DeliveryStep::Withdrawn { recall } => {
            became(DeliveryState::Withdrawn, Tone::Warning).detail(recall.plain_words())
        }
        DeliveryStep::Settled { settlement } => {
            let title = match settlement {
                Settlement::Sent => "Confirmed that the reply was sent",
                Settlement::Resend => "Asked for the reply to be sent again",
                Settlement::TakeBack => "Took the reply back",
            };
            line(Voice::Person, Tone::Plain, title)
        }
    })
}

fn ticket_title(news: &TicketNews) -> &'static str {
    match news {
        TicketNews::Note(_) => "Left a private note on the ticket",
        TicketNews::Status(TicketStatus::Open) => "Set the ticket to open",
        TicketNews::Status(TicketStatus::AwaitingCustomer) => {
            "Set the ticket to wait for the customer"
        }
        TicketNews::Status(TicketStatus::Solved) => "Set the ticket to solved",
    }
}
