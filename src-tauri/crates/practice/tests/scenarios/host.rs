//! A host whose every report a test can arrange, around the playbook.

use counterfoil_reply::language_of;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use counterfoil_domain::actions::WriteKind;
use counterfoil_domain::briefs::{
    Brief, LookupBrief, News, PaymentBrief, ToolError, ToolReport, WriteBrief,
};
use counterfoil_domain::case::Message;
use counterfoil_domain::events::{Answer, Outcome, Tool, ToolResult, WriteState};
use counterfoil_domain::playbook;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{
    Coverage, Gap, InvoiceStatus, Payment, PaymentStatus, Period, Reading, Refund, RefundStatus,
    Subscription,
};
use counterfoil_facts::question::Question;
use counterfoil_facts::text::{json, name_of};
use counterfoil_facts::{Code, PaymentId, Subject, Time};
use counterfoil_practice::scenarios::{Approver, Scenario};
use counterfoil_reply::{Grounds, Language, Reply, Wording, signed_name};

use crate::{now, subscriptions};

#[derive(Default)]
pub struct Host {
    /// The customer's own payments, oldest first.
    pub ledger: Vec<Payment>,
    pub subscriptions: Vec<Subscription>,
    question: Question,
    pub calls: Vec<Tool>,
    pub writes: Vec<WriteBrief>,
    /// What becomes of the next proposals. After these, each is confirmed.
    pub fates: VecDeque<WriteState>,
    pub why: Option<String>,
    pub failing_reads: usize,
    pub refunds_stay_pending: bool,
    pub denies: bool,
    pub suspended: bool,
    pub incomplete: bool,
    pub unread: bool,
    pub gaps: Vec<Gap>,
    pub language: Language,
    name: Option<String>,
    history: Vec<Message>,
    call_ids: BTreeSet<String>,
    /// What became of this round's cancellation, which its other writes follow.
    cancellation: Option<WriteState>,
}

impl Host {
    pub fn new(scenario: &Scenario) -> Self {
        let mut host = Self { ledger: scenario.payments(now()), ..Self::default() };
        host.language = language_of(&scenario.message).unwrap_or_default();
        host.name = signed_name(&scenario.message, &scenario.email);
        host.subscriptions = scenario.subscriptions(now());
        host.ledger.retain(|payment| payment.email.as_ref().unwrap().same_as(&scenario.email));
        if let Approver::Reject(why) = &scenario.approver {
            (host.fates, host.why) = ([WriteState::Rejected].into(), Some(why.clone()));
        }
        match scenario.fault.as_deref() {
            None => {}
            Some("reads_down") => host.failing_reads = usize::MAX,
            Some("refund_pending") => host.refunds_stay_pending = true,
            // The rest of a remedy waits until recovery has found its cancellation.
            Some("lose_reply") if !host.subscriptions.is_empty() => {}
            Some("lose_reply") => host.fates.push_back(WriteState::Unresolved),
            Some(other) => panic!("no fault is named {other}"),
        }
        host.tell(News::CustomerMessage { untrusted_text: scenario.message.clone() });
        host
    }

    pub fn tell(&mut self, news: News) {
        if let News::CustomerMessage { untrusted_text } = &news {
            self.question.hear(untrusted_text);
        }
        let brief =
            Brief { today: now().date(), news: vec![news], known_so_far: None, reply: None };
        self.history.push(Message::Host(json(&brief).unwrap()));
    }

    /// Plays one turn, and returns the answer if that was one.
    pub fn step(&mut self) -> Option<Answer> {
        let turn =
            Arc::new(self.with_grounds(|grounds| playbook::turn(&self.history, grounds)).unwrap());
        self.history.push(Message::Turn(turn.clone()));
        if let Some(text) = turn.last_text() {
            return Some(serde_json::from_str(text).unwrap());
        }
        self.cancellation = None;
        let results = turn.calls().map(|call| {
            assert!(self.call_ids.insert(call.id.to_string()));
            let report = self.perform(Tool::parse(call).unwrap());
            ToolResult {
                call: call.id.clone(),
                is_error: report.error.is_some(),
                content: json(&report).unwrap(),
            }
        });
        let results = results.collect();
        self.history.push(Message::Results(results));
        None
    }

    /// Plays to an answer within the turn budget, and holds it to the rules for answers.
    pub fn run(&mut self) -> Answer {
        let answer = (0..12).find_map(|_| self.step()).expect("an answer within 12 turns");
        assert!(!answer.summary.is_empty());
        assert!(!answer.reply.is_empty() || answer.outcome == Outcome::Escalate);
        assert_eq!(answer.open_questions.is_empty(), answer.outcome == Outcome::Resolved);
        for claim in &answer.claims {
            let payments = self.ledger.iter().map(|each| (each.id.as_str(), name_of(&each.status)));
            let refunds = self.ledger.iter().flat_map(|payment| &payment.refunds);
            let mut facts = payments.chain(refunds.map(|r| (r.id.as_str(), name_of(&r.status))));
            assert!(
                facts.any(|(id, status)| id == claim.id && status == claim.status),
                "{claim:?}"
            );
        }
        answer
    }

    pub fn check(&self, text: &str) -> Reply {
        self.with_grounds(|grounds| counterfoil_reply::check(text, grounds))
    }

    fn with_grounds<T>(&self, look: impl FnOnce(&Grounds<'_>) -> T) -> T {
        let doubtful = self.writes.iter().filter(|write| write.state == WriteState::Unresolved);
        let (of_payments, of_billing): (Vec<_>, Vec<_>) =
            doubtful.partition(|write| matches!(write.kind, WriteKind::Refund | WriteKind::Void));
        let in_doubt: Vec<_> = of_payments.iter().map(|it| it.subject.as_str().into()).collect();
        let billing_in_doubt: Vec<_> = of_billing.iter().map(|it| it.subject.to_string()).collect();
        let (payments, completeness) = match self.failing_reads {
            0 if self.incomplete || self.unread => (&self.ledger[..], Completeness::Partial),
            0 => (&self.ledger[..], Completeness::Complete),
            _ => (&[][..], Completeness::Failed),
        };
        let grounds = Grounds {
            payments,
            findings: &diagnose(payments, &self.subscriptions),
            completeness,
            gaps: &self.gaps,
            has_paypal: false,
            stale: false,
            in_doubt: &in_doubt,
            requested: &in_doubt,
            proposed: &[],
            subscriptions: &self.subscriptions,
            billing_in_doubt: &billing_in_doubt,
            now: now(),
            wording: &Wording::default(),
            language: self.language,
            name: self.name.as_deref(),
        };
        look(&grounds)
    }

    pub fn refund(&mut self, payment: usize, amount: i64) {
        let payment = &mut self.ledger[payment];
        let id = format!("re_{}{}", &payment.id.as_str()[3..], payment.refunds.len());
        let status =
            if self.refunds_stay_pending { RefundStatus::Pending } else { RefundStatus::Succeeded };
        payment.refunds.push(Refund::new(id.into(), status, amount, now()));
        payment.restate();
    }

    fn perform(&mut self, tool: Tool) -> ToolReport {
        self.calls.push(tool.clone());
        match tool {
            Tool::LookupPayments { .. } | Tool::GetPaymentStatus { .. }
                if self.failing_reads > 0 =>
            {
                self.failing_reads -= 1;
                failure(Code::Provider, "Stripe did not answer.")
            }
            Tool::LookupPayments { since, .. } => {
                self.look_up(since.map_or_else(|| self.period().since, Time::start_of))
            }
            Tool::GetPaymentStatus { payment_id } => {
                let payment = PaymentBrief::of(&self.ledger[self.position(&payment_id)]);
                ToolReport { payments: Some(vec![payment]), ..ToolReport::default() }
            }
            _ if self.denies => failure(Code::PayerRequired, "Someone must choose who pays."),
            Tool::ProposeRefund { payment_id, amount, .. } => self.write(&payment_id, Some(amount)),
            Tool::ProposeVoid { payment_id, .. } => self.write(&payment_id, None),
            Tool::ProposeCancellation { subscription_id, .. } => self.cancel(subscription_id),
            Tool::ProposeVoidInvoice { invoice_id, .. } => self.void_invoice(invoice_id),
        }
    }

    /// The usual one, or the longer one that the host turns to by itself.
    fn period(&self) -> Period {
        let reading = |period: Period| Reading {
            payments: self
                .ledger
                .iter()
                .filter(|it| period.contains(it.created))
                .cloned()
                .collect(),
            coverage: Some(Coverage {
                accounts: vec![],
                period,
                customers: Vec::new(),
                gaps: Vec::new(),
                subscriptions: self.subscriptions.clone(),
            }),
            ..Reading::default()
        };
        let recent = reading(Period::recent(now()));
        let further = self.question.further_back(&recent, now());
        let better =
            further.filter(|it| self.question.is_better_answered_by(&reading(*it), &recent));
        better.unwrap_or(Period::recent(now()))
    }

    fn look_up(&self, since: Time) -> ToolReport {
        let found: Vec<_> = self.ledger.iter().filter(|p| p.created >= since).cloned().collect();
        let complete = !self.incomplete && !self.unread;
        ToolReport {
            payments: Some(found.iter().map(PaymentBrief::of).collect()),
            lookup: Some(LookupBrief {
                since: since.date(),
                until: now().date(),
                complete,
                gaps: (!complete).then(|| "Some were not read.".into()).into_iter().collect(),
                payments_unread: self.unread,
                left_out: None,
            }),
            earlier_writes: self.writes.clone(),
            writes_suspended: self.suspended.then(|| "A write is unresolved elsewhere.".into()),
            ..self.diagnosis(&found)
        }
    }

    fn fate(&mut self) -> WriteState {
        match self.cancellation {
            None | Some(WriteState::Confirmed) => {
                self.fates.pop_front().unwrap_or(WriteState::Confirmed)
            }
            Some(_) => WriteState::Withdrawn,
        }
    }

    fn write(&mut self, id: &PaymentId, refund: Option<i64>) -> ToolReport {
        let was_read = self.calls.contains(&Tool::GetPaymentStatus { payment_id: id.clone() });
        assert!(was_read || self.cancellation.is_some());
        let (position, state) = (self.position(id), self.fate());
        match (state, refund) {
            (WriteState::Confirmed, Some(amount)) => self.refund(position, amount),
            (WriteState::Confirmed, None) => self.ledger[position].status = PaymentStatus::Voided,
            _ => {}
        }
        let payment = &self.ledger[position];
        let kind = if refund.is_some() { WriteKind::Refund } else { WriteKind::Void };
        let money = Money::new(refund.unwrap_or(payment.amount), payment.currency);
        let payments = Some(vec![PaymentBrief::of(payment)]);
        ToolReport { payments, ..self.report(kind, id.into(), money, state) }
    }

    fn cancel(&mut self, id: Subject) -> ToolReport {
        let state = self.fate();
        self.cancellation = Some(state);
        let goes = self.subscriptions.iter_mut().find(|it| it.id == id.as_str()).unwrap();
        if state == WriteState::Confirmed {
            (goes.status, goes.canceled) = ("canceled".into(), Some(now()));
        }
        let price = goes.price().unwrap();
        self.report(WriteKind::CancelSubscription, id, price, state)
    }

    fn void_invoice(&mut self, id: Subject) -> ToolReport {
        let state = self.fate();
        let invoice = subscriptions::invoice(&mut self.subscriptions, id.as_str());
        if state == WriteState::Confirmed {
            invoice.status = InvoiceStatus::Void;
        }
        let money = invoice.money;
        self.report(WriteKind::VoidInvoice, id, money, state)
    }

    fn report(
        &mut self,
        kind: WriteKind,
        subject: Subject,
        money: Money,
        state: WriteState,
    ) -> ToolReport {
        self.writes.push(WriteBrief {
            kind,
            subject,
            account: Default::default(),
            provider: Default::default(),
            amount: money.amount,
            currency: money.currency,
            state,
            refund: None,
            why: self.why.clone(),
            before_latest_message: false,
        });
        ToolReport { write: self.writes.last().cloned(), ..self.diagnosis(&self.ledger) }
    }

    fn diagnosis(&self, payments: &[Payment]) -> ToolReport {
        let findings = diagnose(payments, &self.subscriptions);
        let mended = self.writes.iter().any(|write| write.state == WriteState::Confirmed);
        let unexplained = self.question.unexplained_by(payments, &findings, mended);
        let subscriptions = subscriptions::briefs(&self.subscriptions, payments);
        ToolReport { findings: Some(findings), unexplained, subscriptions, ..ToolReport::default() }
    }

    fn position(&self, id: &PaymentId) -> usize {
        self.ledger.iter().position(|payment| payment.id == *id).unwrap()
    }
}

fn failure(code: Code, message: &str) -> ToolReport {
    let message = message.to_owned();
    let error = ToolError { code, message, attempted: true, side_effect_possible: false };
    ToolReport { error: Some(error), ..ToolReport::default() }
}
