//! How each event changes a case. Nothing is decided here, so old journals mean what they meant.

use counterfoil_facts::evidence::{Evidence, Provenance};
use counterfoil_facts::payments::{Began, PaymentStatus, Refund, Source};
use counterfoil_facts::{PaymentId, Time, WriteId};

use super::outdated::Outdated;
use super::{AfterRelease, Case, Draft, Event, Footing, Phase, Released};
use crate::journal::Entry;
use crate::run::Outcome;
use crate::run::brief::News;
use crate::writes::{Occasion, Withdrawal, Write, WriteState, WriteStep};

impl Case {
    pub fn apply(&mut self, entry: &Entry<Event>) {
        let (at, by) = (entry.at, entry.actor.name());
        self.past.apply(entry);
        if entry.event.is_review() {
            return;
        }
        self.events += 1;
        self.run.apply(&entry.event);
        self.origin.apply(&entry.event);
        self.batches.apply(&entry.event, at);
        for approval in self.writes.iter_mut().flat_map(|write| &mut write.approvals) {
            approval.note_time(at);
        }
        if !matches!(
            entry.event,
            Event::Read { .. } | Event::Write { .. } | Event::TermsApplied { .. }
        ) {
            self.updated = at;
        }
        if matches!(
            entry.event,
            Event::Opened { .. } | Event::Swept { .. } | Event::CustomerWrote { .. }
        ) {
            self.heard = at;
        }
        match &entry.event {
            Event::Opened { text, .. } => self.question.hear(text),
            Event::CustomerWrote { text } => {
                self.question.hear(text);
                if self.writes().any(|write| write.withdrawal == Some(Withdrawal::CustomerWrote)) {
                    self.interrupting_words.push(text.clone());
                }
            }
            Event::Imported { envelope, .. } => {
                envelope.subject.iter().for_each(|subject| self.question.hear_subject(subject));
            }
            _ => {}
        }
        match &entry.event {
            Event::Opened { email, .. } | Event::Swept { email, .. } => {
                (self.email, self.opened) = (email.clone(), at);
            }
            Event::CustomerWrote { .. } | Event::Instructed { .. } => {
                self.forget_answer();
                self.writes.iter_mut().for_each(|write| write.before_latest_message = true);
                if self.phase != Phase::Running {
                    self.phase = Phase::Open;
                }
            }
            Event::Noted { text } => self.notes.push(text.clone()),
            Event::Assigned { person } => self.assignee.clone_from(person),
            Event::Linked { link } => {
                self.links.retain(|earlier| !earlier.target.same_as(&link.target));
                self.links.push(link.clone());
                self.needs_another_look();
            }
            Event::Unlinked { target } => {
                self.links.retain(|link| !link.target.same_as(target));
                self.forget_evidence();
            }
            Event::RuledOut { payment } => self.ruled_out.push(payment.clone()),
            Event::Readdressed { email, .. } => {
                self.ruled_out.clear();
                (self.email, self.writes_of_another) = (email.clone(), self.writes.len());
                (self.links, self.origin.swept, self.open_questions) = Default::default();
                (self.draft, self.replaced_draft) = (None, None);
                self.forget_evidence();
                if self.phase != Phase::Running {
                    self.phase = Phase::Open;
                }
            }
            Event::TermsApplied { terms, workspace_seq, elsewhere } => {
                let (terms, elsewhere) = (terms.clone(), elsewhere.clone());
                self.footing = Some(Footing { terms, workspace_seq: *workspace_seq, elsewhere });
            }
            Event::Closed => self.phase = Phase::Closed,
            Event::Erased => self.erased = true,
            // An earlier run's verdict says nothing about what this one finds.
            Event::RunStarted => (self.phase, self.answer) = (Phase::Running, None),
            Event::AnswerOutdated => {
                let text = self.draft.take_if(|draft| draft.by.is_none()).map(|draft| draft.text);
                self.outdated = Some(Outdated { after: self.events, text });
                if self.has_standing_answer() {
                    (self.phase, self.answer) = (Phase::Open, None);
                    let text =
                        "The facts have changed since your answer. Look up the payments again.";
                    self.run.tell(News::HostNotice { text: text.into() });
                }
            }
            Event::Reopened | Event::RunPaused | Event::Retried { .. } => self.phase = Phase::Open,
            Event::Stopped { stop } => self.phase = Phase::Escalated(stop.clone()),
            Event::Answered { answer } => {
                self.open_questions.clone_from(&answer.open_questions);
                self.answer = Some(answer.clone());
                (self.answered_on, self.outdated) = (Some(self.facts()), None);
                if answer.outcome != Outcome::Escalate {
                    self.set_draft(Draft { text: answer.reply.clone(), by: None });
                    self.phase = Phase::Ready;
                }
            }
            Event::Read {
                source,
                began,
                after,
                provider_time,
                changed,
                unchanged,
                coverage,
                suggestions,
                missing,
            } => {
                let began =
                    Began { after: after.unwrap_or(self.events - 1), ..self.begin_read(*began) };
                let read =
                    Provenance { began, provider_time: *provider_time, source: source.clone() };
                // The key is no longer the sandbox's. The first release kept watching.
                let of_sandbox = |id| self.evidence.payment(id).is_some_and(|it| !it.live);
                for id in missing.iter().filter(|id| after.is_some() && of_sandbox(id)) {
                    let on_it = self.writes.iter_mut().filter(|write| write.payment() == id);
                    on_it.for_each(Write::stop_watching);
                }
                for payment in changed {
                    self.evidence.learn(payment.clone(), read.clone());
                }
                for id in unchanged {
                    self.evidence.refresh(id, read.clone());
                }
                if let Some(coverage) = coverage {
                    self.evidence.cover(coverage.clone());
                    self.suggestions.clone_from(suggestions);
                    if *source == Source::Host {
                        self.reread = began;
                    }
                }
            }
            Event::ReadFailed { lookup: true, .. } => self.evidence.note_failed_lookup(),
            Event::WriteProposed { proposal } => {
                let mut write = Write::new(proposal.as_ref().clone(), by.cloned(), at);
                write.new_words.clone_from(&self.interrupting_words);
                self.writes.push(write);
            }
            Event::Write { write, step } => self.apply_write_step(write, step, entry),
            Event::DraftSaved { text } if text.is_empty() => self.draft = None,
            Event::DraftSaved { text } => {
                self.set_draft(Draft { text: text.clone(), by: by.cloned() })
            }
            Event::ReplyReleased { release } => {
                let release = release.clone();
                self.phase = match (release.then, &self.phase) {
                    (AfterRelease::Close, _) => Phase::Closed,
                    (AfterRelease::AwaitCustomer, _) => Phase::AwaitingCustomer,
                    (AfterRelease::KeepOpen, Phase::Ready) => Phase::Open,
                    (AfterRelease::KeepOpen, phase) => phase.clone(),
                };
                self.released.push(Released { release, by: by.cloned(), at, outdated: false });
                (self.draft, self.replaced_draft, self.outdated) = (None, None, None);
            }
            Event::BudgetExtended
            | Event::ConversationStarted { .. }
            | Event::BatchJoined { .. }
            | Event::BatchReturned { .. }
            | Event::BatchLeft { .. }
            | Event::Imported { .. }
            | Event::Told { .. }
            | Event::TurnReceived { .. }
            | Event::AttemptFailed { .. }
            | Event::CallGated { .. }
            | Event::CallAnswered { .. }
            | Event::AnswerRefused { .. }
            | Event::Reviewed { .. }
            | Event::StepCommented { .. }
            | Event::ReadFailed { lookup: false, .. } => {}
        }
    }

    fn apply_write_step(&mut self, id: &WriteId, step: &WriteStep, entry: &Entry<Event>) {
        let Some(write) = self.writes.iter_mut().find(|write| write.id() == id) else { return };
        let before = write.state;
        let occasion = Occasion {
            by: entry.actor.name(),
            at: entry.at,
            workspace_seq: self.footing.as_ref().and_then(|footing| footing.workspace_seq),
            read: self.evidence.provenance(write.payment()),
        };
        write.apply(step, occasion);
        let (after, payment, news) = (write.state, write.payment().clone(), write.news());
        if *step != WriteStep::Checked {
            self.updated = entry.at;
        }
        match step {
            WriteStep::Confirmed { refund } => {
                self.learn_written(&payment, refund.as_ref(), entry.at)
            }
            WriteStep::RefundFailed => {
                self.released.iter_mut().for_each(|released| released.outdated = true);
                self.forget_answer();
            }
            _ if before == after || after.is_underway() => return,
            _ => {}
        }
        // An open call carries the news in its result. Otherwise the driver has to be told.
        if !self.run.awaits(id) {
            self.run.tell(News::HostNotice { text: news });
        }
        if matches!(after, WriteState::Confirmed | WriteState::Failed | WriteState::Unresolved) {
            self.needs_another_look();
        }
    }

    /// The provider's reply to a write is evidence too. `refund` is `None` for a void.
    fn learn_written(&mut self, id: &PaymentId, refund: Option<&Refund>, at: Time) {
        let Some(mut payment) = self.evidence.payment(id).cloned() else { return };
        match refund {
            Some(refund) if payment.refund(&refund.id).is_some() => return,
            Some(refund) => payment.refunds.push(refund.clone()),
            None => payment.status = PaymentStatus::Voided,
        }
        payment.restate();
        let began = Began { after: self.events - 1, with_next_event: true, at };
        self.evidence
            .learn(payment, Provenance { began, provider_time: None, source: Source::Host });
    }

    fn set_draft(&mut self, draft: Draft) {
        let from_driver = draft.by.is_none();
        if let Some(earlier) = self.draft.replace(draft)
            && from_driver
            && earlier.by.is_some()
        {
            self.replaced_draft = Some(earlier.text);
        }
    }

    /// Drops a driver's answer that events have overtaken. An agent's own words stay.
    fn forget_answer(&mut self) {
        self.answer = None;
        self.draft.take_if(|draft| draft.by.is_none());
    }

    /// Some of it is not this customer's.
    fn forget_evidence(&mut self) {
        (self.evidence, self.rebound_after) = (Evidence::default(), self.events);
        self.suggestions.clear();
        self.forget_answer();
        self.needs_another_look();
    }

    fn needs_another_look(&mut self) {
        if matches!(self.phase, Phase::Ready | Phase::AwaitingCustomer | Phase::Closed) {
            self.phase = Phase::Open;
        }
    }
}
