//! What a reviewer is told of each event, beyond what the case's own screen tells.

use counterfoil_domain::actions::{Action, CancelAction};
use counterfoil_domain::briefs::ToolReport;
use counterfoil_domain::case::{BEST_SCORE, Providers};
use counterfoil_domain::events::{
    AfterRelease, Block, Cause, Event, Gate, ToolResult, Turn, WriteStep,
};
use counterfoil_domain::journal::Entry;
use counterfoil_domain::view::{Tone, Voice};
use counterfoil_domain::workspace::Driver;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, Source};
use counterfoil_facts::text::{name_of, shorten};
use counterfoil_facts::{CallId, WriteId};

use super::{CheckedReply, Field, Moment, Reading, spoken};
use crate::dollars;

const PAYMENTS_LISTED: usize = 12;

impl Moment {
    fn tell(&mut self, voice: Voice, tone: Tone, title: impl Into<String>) {
        self.step.voice = voice;
        self.step.tone = tone;
        self.step.title = title.into();
        self.step.detail = None;
        self.routine = false;
    }

    fn aside(&mut self, title: impl Into<String>) {
        self.step.title = title.into();
        self.routine = true;
    }

    fn field(&mut self, label: impl Into<String>, value: impl ToString) {
        let label = label.into();
        let value = value.to_string();
        self.fields.extend((!value.is_empty()).then_some(Field { label, value }));
    }

    fn optional(&mut self, label: &str, value: Option<impl ToString>) {
        value.into_iter().for_each(|value| self.field(label, value));
    }

    fn listing(&mut self, label: impl Into<String>, text: &str) {
        let label = label.into();
        let value = text.to_owned();
        self.listings.extend((!value.is_empty()).then_some(Field { label, value }));
    }
}

impl Reading<'_> {
    /// The case is as it stood just before `entry`.
    pub(super) fn describe(&self, moment: &mut Moment, entry: &Entry<Event>) {
        let checked = |text, draft| Some(CheckedReply::of(text, draft, entry.at, self));
        match &entry.event {
            Event::Opened { email, .. } => moment.field("From", email),
            Event::Swept { email, .. } => moment.field("Customer", email),
            Event::Imported { envelope, .. } => {
                moment.aside("Imported from a file");
                moment.field("With it", envelope.plain_words().unwrap_or_default());
            }
            Event::TermsApplied { terms, elsewhere, .. } => {
                moment.aside("Terms in force");
                moment.field("Policy and rules", shorten(terms.as_str(), 12));
                for write in elsewhere {
                    let state = spoken(&write.state);
                    moment
                        .field("Another case", format!("{}: {}, {state}", write.case, write.money));
                }
            }
            Event::RunStarted => moment.aside("The investigation started"),
            Event::RunPaused => moment.aside("The investigation paused"),
            Event::ConversationStarted { driver, cause, brief, .. } => {
                let driver =
                    if *driver == Driver::Claude { "Claude" } else { "the built-in rules" };
                moment.tell(
                    Voice::Host,
                    Tone::Plain,
                    format!("Began a conversation with {driver}"),
                );
                moment.step.detail = (*cause != Cause::First).then(|| spoken(cause));
                moment.listing("What it was told", brief);
            }
            Event::Told { brief } => {
                moment.aside("Passed on the news");
                moment.listing("What it was told", brief);
            }
            Event::TurnReceived { turn, discarded, micro_usd, ms, .. } => {
                let number = self.turns + 1;
                let why = moment.step.detail.take();
                match discarded {
                    None => moment.tell(Voice::Driver, Tone::Plain, format!("Turn {number}")),
                    Some(_) => {
                        moment.tell(
                            Voice::Driver,
                            Tone::Warning,
                            format!("Turn {number}, discarded"),
                        );
                        moment.optional("Why", why);
                    }
                }
                describe_turn(moment, turn, discarded.is_some());
                if turn.usage.tokens() > 0 {
                    let tokens = turn.usage.tokens();
                    let seconds = *ms as f64 / 1000.0;
                    let cost = micro_usd.map_or("no price".into(), dollars);
                    moment.field("Cost", format!("{cost}, {tokens} tokens, {seconds:.1} s"));
                }
            }
            Event::AttemptFailed { failure, micro_usd, .. } => {
                moment.field("Kind", spoken(&failure.kind));
                moment.optional("Cost", micro_usd.filter(|cost| *cost > 0).map(dollars));
                moment.optional("Request", failure.request_id.as_ref());
            }
            Event::BatchJoined { model, .. } => moment.field("Model", model),
            Event::BatchLeft { micro_usd, .. } => {
                moment.optional("Cost", micro_usd.filter(|cost| *cost > 0).map(dollars));
            }
            Event::CallGated { call, gate } => self.describe_gate(moment, call, gate),
            Event::CallAnswered { result, .. } => self.describe_result(moment, result),
            Event::Answered { answer } => {
                moment.step.detail = Some(spoken(&answer.outcome));
                answer.open_questions.iter().for_each(|question| moment.field("Open", question));
                moment.reply = checked(&answer.reply, None).filter(|_| !answer.reply.is_empty());
            }
            Event::FollowUpDrafted { answer } => moment.reply = checked(&answer.reply, None),
            Event::Read { source, changed, unchanged, subscriptions, coverage, .. } => {
                for subscription in subscriptions {
                    let ending = if subscription.ending { ", ending" } else { "" };
                    moment.field(
                        "Subscription",
                        format!("{}: {}{ending}", subscription.id, subscription.status),
                    );
                }
                let asked = coverage.iter().flat_map(Providers::asked);
                let known = unchanged.iter().filter_map(|id| self.case.evidence.payment(id));
                let read: Providers = (asked.filter_map(|(it, was_read)| was_read.then_some(it)))
                    .chain(changed.iter().chain(known).map(|it| it.provider))
                    .chain(subscriptions.iter().map(|it| it.provider))
                    .collect();
                let title = read.joined("and").map(|names| format!("Read from {names}"));
                moment.tell(Voice::Provider, Tone::Plain, title.unwrap_or("Read".into()));
                moment.step.detail = Some(format!(
                    "{} new or changed, {} as before",
                    changed.len(),
                    unchanged.len()
                ));
                // A call's result, which follows, tells the same.
                moment.routine = changed.is_empty() || *source != Source::Host;
                for payment in changed.iter().take(PAYMENTS_LISTED) {
                    moment.field("Payment", standing(payment));
                }
            }
            Event::ReadFailed { failure, .. } => {
                moment.tell(Voice::Host, Tone::Warning, self.could_not_read());
                moment.step.detail = Some(spoken(&failure.kind));
                moment.field("Why", &failure.message);
            }
            Event::WriteProposed { proposal } => {
                moment.step.quote = Some(proposal.explanation.clone());
                moment.field("Reference", &proposal.id);
                moment.optional("Payment", proposal.basis.first().map(|basis| &basis.payment));
                moment.optional("Keeps", proposal.keeps.as_ref());
                if let Some(CancelAction { subscription, keeps, at_period_end }) =
                    proposal.action.as_cancellation()
                {
                    moment.field("Cancels", subscription);
                    moment
                        .field("When", if *at_period_end { "at the period's end" } else { "now" });
                    moment.field("Keeps", keeps);
                }
                if let Action::VoidInvoice(void) = &proposal.action {
                    moment.field("Invoice", &void.invoice);
                }
                moment.optional("Follows", proposal.after.as_ref());
                moment.optional("Replaces", proposal.replaces.as_ref());
                moment.field(
                    "Duplicate",
                    if proposal.duplicate { "yes" } else { "no strong finding" },
                );
            }
            Event::Write { write, step } => self.describe_write(moment, write, step),
            Event::DraftSaved { text } if text.is_empty() => moment.aside("Discarded the draft"),
            Event::DraftSaved { text } if entry.actor.name().is_none() => {
                moment.tell(Voice::Driver, Tone::Warning, "Kept the blocked draft");
                moment.reply = checked(text, None);
            }
            Event::DraftSaved { text } => {
                moment.aside("Edited the draft");
                moment.step.voice = Voice::Person;
                moment.step.quote = Some(text.clone());
            }
            Event::ReplyReleased { release } => {
                let then = match release.then {
                    AfterRelease::Close => "and closed the case",
                    AfterRelease::AwaitCustomer => "to await the customer",
                    AfterRelease::KeepOpen => "and kept the case open",
                };
                moment.step.quote = None;
                moment.step.detail = Some(then.into());
                moment.field("To", &release.to);
                moment.field("Reply check", spoken(&release.verdict));
                moment.optional("Stale", release.stale.then(|| self.could_not_read() + " again"));
                release.confirmed.iter().for_each(|sentence| moment.field("Vouched for", sentence));
                moment.reply = checked(&release.text, self.draft);
            }
            Event::Reviewed { score, comment } => {
                moment.tell(Voice::Person, Tone::Done, "Reviewed");
                moment.step.detail = Some(format!("{score} of {BEST_SCORE}"));
                moment.step.quote.clone_from(comment);
            }
            // The comment stands at its step.
            Event::StepCommented { seq, .. } => moment.aside(format!("Commented on step {seq}")),
            _ => {}
        }
    }

    fn tool(&self, call: &CallId) -> String {
        let tool = self.calls.get(call).map(|known| shorten(&known.call.tool, 40));
        tool.filter(|tool| !tool.is_empty()).unwrap_or_else(|| "a call".into())
    }

    /// What a call asks for, as it would follow "Asked to".
    fn request(&self, call: &CallId) -> &'static str {
        match self.tool(call).as_str() {
            "lookup_payments" => "look up payments",
            "get_payment_status" => "check a payment",
            "propose_refund" => "refund a payment",
            "propose_void" => "release a hold",
            "propose_cancellation" => "cancel a subscription",
            "propose_void_invoice" => "void an invoice",
            _ => "do something unknown",
        }
    }

    fn describe_gate(&self, moment: &mut Moment, call: &CallId, gate: &Gate) {
        let (tone, decision) = match gate {
            Gate::Allow { .. } => (Tone::Plain, "allowed".to_owned()),
            Gate::Ask { .. } => (Tone::Plain, "a person has to approve".into()),
            Gate::Deny { code } => (Tone::Failed, format!("denied: {}", spoken(code))),
            Gate::NotRun { over_budget: true } => (Tone::Warning, "not run: over budget".into()),
            Gate::NotRun { over_budget: false } => (Tone::Warning, "not run".into()),
        };
        moment.tell(Voice::Host, tone, format!("Asked to {}", self.request(call)));
        moment.field("Tool", self.tool(call));
        moment.step.detail = Some(decision);
        moment.listing("Input", self.calls.get(call).map_or("", |known| &known.call.input));
    }

    fn describe_result(&self, moment: &mut Moment, result: &ToolResult) {
        let report: ToolReport = serde_json::from_str(&result.content).unwrap_or_default();
        let (voice, tone) = if result.is_error {
            (Voice::Host, Tone::Failed)
        } else {
            (Voice::Provider, Tone::Done)
        };
        moment.tell(voice, tone, format!("Result: {}", self.request(&result.call)));
        moment.pair = self.calls.get(&result.call).and_then(|known| known.gated);
        let payments = report.payments.unwrap_or_default();
        moment.step.detail = match (&report.error, report.lookup, report.write) {
            (Some(error), ..) => Some(spoken(&error.code)),
            (None, Some(lookup), _) if lookup.complete => Some(format!("{} found", payments.len())),
            (None, Some(_), _) => Some(format!("{} found, incomplete", payments.len())),
            (None, None, Some(write)) => Some(spoken(&write.state)),
            (None, None, None) => payments.first().map(|payment| spoken(&payment.status)),
        };
        moment.optional("Error", report.error.map(|error| error.message));
        for payment in payments.iter().take(PAYMENTS_LISTED) {
            let status = payment.status.plain_words();
            moment.field("Payment", format!("{}: {}, {status}", payment.id, payment.shown));
        }
        moment.listing("Result", &result.content);
    }

    fn could_not_read(&self) -> String {
        let what = self.case.providers().joined("or").unwrap_or("The payments".into());
        format!("{what} could not be read")
    }

    fn describe_write(&self, moment: &mut Moment, id: &WriteId, step: &WriteStep) {
        let write = self.case.write(id).ok();
        let provider = write.map(|write| write.provider()).unwrap_or_default();
        moment.field(
            "About",
            write.map_or(id.to_string(), |it| format!("{id}: {}", it.description())),
        );
        match step {
            WriteStep::Approved { rule, .. } => {
                let currency = write.map(|write| write.proposal.money.currency);
                moment.optional("Rule", currency.map(|currency| rule.plain_words(currency)));
            }
            WriteStep::Prepared => moment.tell(Voice::Host, Tone::Plain, "Ready to send"),
            WriteStep::Submitted { desk, request, .. } => {
                moment.tell(Voice::Host, Tone::Plain, format!("Sent to {provider}"));
                let attempt = write.map(|write| write.attempts.len() + 1);
                moment.step.detail = attempt.map(|attempt| format!("attempt {attempt}"));
                moment.field("From desk", desk);
                let method = name_of(&request.method).to_uppercase();
                moment.listing("Request", &format!("{method} {}\n{}", request.path, request.body));
            }
            WriteStep::AttemptEnded { sent, .. } => {
                // What came of it is the next step.
                if moment.routine {
                    moment.aside("The attempt ended");
                    moment.step.detail = Some(sent.outcome.plain_words(provider));
                }
                moment.optional("Request", sent.request_id.as_ref());
            }
            WriteStep::Cleared => moment.aside("The cancellation went through, so this may go"),
            WriteStep::Checked => moment.aside(format!("Asked {provider} what became of it")),
            WriteStep::Listed { .. } => {
                moment.aside(format!("Found its refund unchanged at {provider}"))
            }
            _ => {}
        }
    }
}

fn describe_turn(moment: &mut Moment, turn: &Turn, discarded: bool) {
    moment.step.detail = Some(format!("stop reason {}", shorten(&name_of(&turn.stop_reason), 64)));
    moment.field("Model", &turn.model);
    moment.optional("Explanation", turn.explanation.as_ref());
    for block in &turn.blocks {
        match block {
            Block::Text { text } => moment.listing("Text", text),
            // A call that was kept shows its input at the gate.
            Block::Call(call) if discarded => {
                moment.listing(format!("Not run: {}", shorten(&call.tool, 40)), &call.input);
            }
            Block::Call(call) => moment.field("Calls", shorten(&call.tool, 40)),
            Block::ServerCall { tool, .. } => moment.field("Server tool", shorten(tool, 40)),
            Block::ServerResult { .. } | Block::Thinking | Block::Other { .. } => {}
        }
    }
    moment.optional("Request", turn.request_id.as_ref());
}

fn standing(payment: &Payment) -> String {
    let refunds = payment.refunds.iter().map(|refund| {
        let money = Money::new(refund.amount, payment.currency);
        format!("; refund of {money} {}", spoken(&refund.status))
    });
    let id = &payment.id;
    let status = payment.status.plain_words();
    format!("{id}: {}, {status}{}", payment.money(), refunds.collect::<String>())
}
