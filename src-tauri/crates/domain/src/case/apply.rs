//! How each event changes a case. Nothing is decided here, so old journals mean what they meant.

use counterfoil_facts::evidence::{Evidence, Provenance};
use counterfoil_facts::payments::{ReadStart, Source};
use counterfoil_facts::{Code, DeliveryId, Result, Time, WriteId};

use super::answer_basis::{AnswerBasis, Outdated};
use super::delivery::Delivery;
use super::reply::{Draft, Released};
use super::write::{StepContext, Write};
use super::{Case, Phase, RecordedTerms};
use crate::actions::{Action, Receipt, Written};
use crate::briefs::News;
use crate::events::{
    AfterRelease, Answer, DeliveryState, DeliveryStep, Event, Outcome, Recall, Withdrawal,
    WriteState, WriteStep,
};
use crate::journal::Entry;

const FACTS_CHANGED: &str = "The facts have changed since your answer. Look up the payments again.";

impl Case {
    /// Fails on a step of a write, or of an attempt, that the case does not have.
    pub fn apply(&mut self, entry: &Entry<Event>) -> Result<()> {
        let Entry { at, ref actor, .. } = *entry;
        let by = actor.name();
        self.trail.apply(entry);
        if entry.event.is_review() {
            return Ok(());
        }
        self.events += 1;
        self.run.apply(&entry.event);
        self.origin.apply(&entry.event, at);
        self.addressee.apply(&entry.event, &self.email);
        self.correspondence.apply(&entry.event);
        self.batches.apply(&entry.event, at);
        for approval in self.writes.iter_mut().flat_map(|write| &mut write.approvals) {
            approval.note_time(at);
        }
        if !matches!(
            entry.event,
            Event::Read { .. }
                | Event::Write { .. }
                | Event::TermsApplied { .. }
                | Event::TicketTold { .. }
                | Event::Delivery { step: DeliveryStep::Filed, .. }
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
                self.email = email.clone();
                self.opened = at;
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
                self.email = email.clone();
                self.writes_of_another = self.writes.len();
                (self.links, self.origin.swept, self.open_questions) = Default::default();
                self.draft = None;
                self.replaced_draft = None;
                self.forget_evidence();
                if self.phase != Phase::Running {
                    self.phase = Phase::Open;
                }
            }
            Event::TermsApplied { terms, workspace_seq, elsewhere } => {
                let terms = terms.clone();
                let elsewhere = elsewhere.clone();
                self.recorded_terms =
                    Some(RecordedTerms { terms, workspace_seq: *workspace_seq, elsewhere });
            }
            Event::Closed => self.phase = Phase::Closed,
            Event::Erased => self.erased = true,
            // An earlier run's verdict says nothing about what this one finds.
            Event::RunStarted => (self.phase, self.answer) = (Phase::Running, None),
            Event::AnswerOutdated => {
                let text = self.draft.take_if(|draft| draft.by.is_none()).map(|draft| draft.text);
                self.outdated = Some(Outdated { after: self.events, text });
                if self.has_standing_answer() {
                    self.phase = Phase::Open;
                    self.answer = None;
                    self.run.tell(News::HostNotice { text: FACTS_CHANGED.into() });
                }
            }
            Event::Reopened | Event::RunPaused | Event::Retried { .. } => self.phase = Phase::Open,
            Event::Stopped { stop } => self.phase = Phase::Escalated(stop.clone()),
            Event::Answered { answer } => {
                self.take_answer(answer);
                if answer.outcome != Outcome::Escalate {
                    self.set_draft(Draft { text: answer.reply.clone(), by: None });
                    self.phase = Phase::Ready;
                }
            }
            Event::FollowUpDrafted { answer } => {
                self.take_answer(answer);
                self.set_draft(Draft { text: answer.reply.clone(), by: None });
                if !matches!(self.phase, Phase::Escalated(_)) {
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
                subscriptions,
            } => {
                let began = ReadStart {
                    after: after.unwrap_or(self.events - 1),
                    ..self.begin_read(*began)
                };
                let read =
                    Provenance { began, provider_time: *provider_time, source: source.clone() };
                self.last_read = Some(read.clone());
                // The key is no longer the sandbox's. The first release kept watching.
                let of_sandbox = |id| self.evidence.payment(id).is_some_and(|it| !it.live);
                for id in missing.iter().filter(|id| after.is_some() && of_sandbox(id)) {
                    let on_it = self.writes.iter_mut().filter(|write| write.payment() == Some(id));
                    on_it.for_each(Write::stop_watching);
                }
                for payment in changed {
                    self.evidence.learn(payment.clone(), read.clone());
                }
                for id in unchanged {
                    self.evidence.refresh(id, read.clone());
                }
                for subscription in subscriptions {
                    self.evidence.learn_subscription(subscription.clone(), began);
                }
                if let Some(coverage) = coverage {
                    self.evidence.cover(coverage.clone(), began);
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
            Event::Write { write, step } => self.apply_write_step(write, step, entry)?,
            Event::DraftSaved { text } if text.is_empty() => self.draft = None,
            Event::DraftSaved { text } => {
                self.set_draft(Draft { text: text.clone(), by: by.cloned() })
            }
            Event::ReplyReleased { release } => {
                let release = release.clone();
                self.rest_after(release.then);
                self.released.push(Released { release, by: by.cloned(), at, outdated: false });
                self.draft = None;
                self.replaced_draft = None;
                self.outdated = None;
            }
            Event::DeliveryQueued { delivery, route, .. } => {
                let queued = Delivery {
                    id: delivery.clone(),
                    route: route.clone(),
                    state: DeliveryState::Queued,
                    asked: at,
                    attempts: 0,
                    why: None,
                    filed: false,
                    release: self.released.len().saturating_sub(1),
                    messages: self.correspondence.messages,
                    basis: AnswerBasis::of(self),
                };
                self.correspondence.deliveries.push(queued);
            }
            Event::Delivery { delivery, step } => self.apply_delivery_step(delivery, step, at),
            Event::BudgetExtended
            | Event::ColleagueReplied { .. }
            | Event::TicketSolved { .. }
            | Event::TicketTold { .. }
            | Event::LeftToWorker
            | Event::LeftToPlaybook { .. }
            | Event::LanguageChosen { .. }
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
        Ok(())
    }

    fn apply_write_step(
        &mut self,
        id: &WriteId,
        step: &WriteStep,
        entry: &Entry<Event>,
    ) -> Result<()> {
        let unknown = |what: &str| {
            Code::Damaged.because(format!(
                "{} records a step of {what} that it does not have. Restore the workspace from a backup.",
                self.id
            ))
        };
        let found = self.writes.iter_mut().find(|write| write.id() == id);
        let write = found.ok_or_else(|| unknown("a write"))?;
        if matches!(step, WriteStep::AttemptEnded { attempt, .. } if *attempt >= write.attempts.len())
        {
            return Err(unknown("an attempt"));
        }
        let before = write.state;
        let payment = write.payment();
        let read = payment.and_then(|payment| self.evidence.provenance(payment));
        // A subscription's read leaves no provenance, and its check follows a read of its own.
        let read = read.or(self.last_read.as_ref().filter(|_| payment.is_none()));
        let context = StepContext {
            by: entry.actor.name(),
            at: entry.at,
            workspace_seq: self
                .recorded_terms
                .as_ref()
                .and_then(|recorded_terms| recorded_terms.workspace_seq),
            read,
        };
        write.apply(step, context);
        let after = write.state;
        let news = write.news();
        if !step.is_a_look() {
            self.updated = entry.at;
        }
        match step {
            WriteStep::Confirmed { receipt } => {
                let action = write.proposal.action.clone();
                self.learn_written(id, &action, receipt, entry.at);
            }
            WriteStep::RefundFailed | WriteStep::Undone => {
                self.released.iter_mut().for_each(|released| released.outdated = true);
                self.forget_answer();
            }
            _ if before == after || after.is_underway() => return Ok(()),
            _ => {}
        }
        // An open call carries the news in its result. Otherwise the driver has to be told.
        if !self.run.awaits(id) {
            self.run.tell(News::HostNotice { text: news });
        }
        if matches!(after, WriteState::Confirmed | WriteState::Failed | WriteState::Unresolved) {
            self.needs_another_look();
        }
        Ok(())
    }

    fn rest_after(&mut self, then: AfterRelease) {
        self.phase = match (then, &self.phase) {
            (AfterRelease::Close, _) => Phase::Closed,
            (AfterRelease::AwaitCustomer, _) => Phase::AwaitingCustomer,
            (AfterRelease::KeepOpen, Phase::Ready) => Phase::Open,
            (AfterRelease::KeepOpen, phase) => phase.clone(),
        };
    }

    fn apply_delivery_step(&mut self, id: &DeliveryId, step: &DeliveryStep, at: Time) {
        let mut deliveries = self.correspondence.deliveries.iter_mut();
        let Some(delivery) = deliveries.find(|delivery| delivery.id == *id) else { return };
        let before = delivery.state;
        delivery.apply(step, at);
        let (after, place) = (delivery.state, delivery.release);
        let Some(released) = self.released.get(place).cloned() else { return };
        // Nothing has happened in the case since it was released.
        let is_at_rest = place + 1 == self.released.len()
            && self.draft.is_none()
            && self.run.rests_on_reply()
            && !self.is_unfinished();
        match after {
            _ if after == before || self.erased => {}
            DeliveryState::Unknown => self.needs_another_look(),
            _ if after.is_lost() => self.take_back(released, step, is_at_rest),
            _ if before == DeliveryState::Unknown && is_at_rest => {
                self.rest_after(released.release.then);
            }
            _ => {}
        }
    }

    /// The customer is still owed a reply, and no words of an agent's are lost.
    fn take_back(&mut self, released: Released, step: &DeliveryStep, is_at_rest: bool) {
        let text = released.release.text;
        self.run.take_back(&text);
        let recall = match step {
            DeliveryStep::Withdrawn { recall } => Some(*recall),
            _ => None,
        };
        match recall {
            Some(Recall::NewerReply | Recall::Erased) => return,
            Some(Recall::CustomerWrote | Recall::RecipientChanged) => {}
            Some(Recall::PaymentsChanged) => {
                self.answer = None;
                self.outdated = Some(Outdated { after: self.events, text: Some(text.clone()) });
                self.run.tell(News::HostNotice { text: FACTS_CHANGED.into() });
            }
            _ if is_at_rest => {
                self.draft = Some(Draft { text, by: released.by });
                if !matches!(self.phase, Phase::Escalated(_)) {
                    self.phase = Phase::Ready;
                }
                return;
            }
            _ => {}
        }
        if self.draft.is_none() {
            self.replaced_draft = Some(text);
            self.needs_another_look();
        } else if self.phase != Phase::Ready {
            self.needs_another_look();
        }
    }

    /// The provider's reply to a write is evidence too.
    fn learn_written(&mut self, id: &WriteId, action: &Action, receipt: &Receipt, at: Time) {
        let began = ReadStart { after: self.events - 1, with_next_event: true, at };
        match action.rules().after(receipt, &self.evidence, id, at) {
            Some(Written::Payment(payment)) => {
                let read = Provenance { began, provider_time: None, source: Source::Host };
                self.evidence.learn(*payment, read);
            }
            Some(Written::Subscription(it)) => self.evidence.learn_subscription(*it, began),
            None => {}
        }
    }

    fn take_answer(&mut self, answer: &Answer) {
        self.open_questions.clone_from(&answer.open_questions);
        self.answer = Some(answer.clone());
        self.answered_on = Some(AnswerBasis::of(self));
        self.outdated = None;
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
        self.evidence = Evidence::default();
        self.rebound_after = self.events;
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
