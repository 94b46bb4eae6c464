//! A payment provider that fails in every way that its documentation allows.

mod billing;
mod order;

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_domain::events::SendOutcome;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Card, Coverage, Dispute, Payment, PaymentStatus, Period, ProviderKind, ReadFailure,
    ReadFailureKind, Reading, Refund, RefundList, RefundStatus,
};
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use counterfoil_facts::{Email, PaymentId, Subject, Time, WriteId};
use fastrand::Rng;

use crate::tally::reached;

pub use billing::Plan;
pub use order::{Deed, Order};

const LONGEST_LAG: Duration = Duration::from_secs(50);

pub struct Charge {
    /// Without its refunds, which are movements.
    pub payment: Payment,
    pub customer: usize,
    /// Charges for one purchase are duplicates of each other.
    pub purchase: usize,
}

/// A refund, or else a change of state.
pub struct Movement {
    pub subject: Subject,
    pub refund: Option<Refund>,
    /// The write that caused it, whatever its metadata says. `None` from the Dashboard.
    pub cause: Option<WriteId>,
    pub at: Time,
    /// When a later change to the subscription left no trace of this one.
    pub superseded: Option<Time>,
    listed_from: Time,
}

impl Movement {
    fn new(subject: Subject, refund: Option<Refund>, cause: Option<&WriteId>, at: Time) -> Self {
        Self { subject, refund, cause: cause.cloned(), at, superseded: None, listed_from: at }
    }
}

enum Task {
    Arrive { key: String, order: Order },
    Finish { key: String, order: Order },
    Complete { order: Order, labelled: bool },
    Restate { movement: usize, status: RefundStatus },
    Forget { key: String },
}

pub struct Ledger {
    pub charges: Vec<Charge>,
    pub plans: Vec<Plan>,
    pub movements: Vec<Movement>,
    /// Some of the charges are in a second account, at PayPal.
    pub has_paypal: bool,
    /// The share of requests that meet a fault, in percent.
    pub faults: u8,
    pub now: Time,
    /// How far the provider's clock is from the workspace's.
    skew_ms: i64,
    /// `None` while the key's first request is still running.
    keys: BTreeMap<String, Option<SendOutcome>>,
    agenda: Vec<(Time, Task)>,
    rng: Rng,
}

pub fn address(customer: usize) -> String {
    format!("customer{customer}@example.com")
}

fn move_to_paypal(payment: &mut Payment) {
    payment.id = format!("PP{:0>15}", payment.id.as_str().trim_start_matches("ch_")).into();
    (payment.account, payment.provider) = ("paypal".into(), ProviderKind::Paypal);
    (payment.card, payment.customer) = (None, None);
}

fn unknown(resend_useless: bool) -> SendOutcome {
    SendOutcome::Unknown { message: "No answer.".into(), resend_useless }
}

fn refused(transient: bool) -> SendOutcome {
    SendOutcome::Refused {
        message: "Refused.".into(),
        transient,
        replayed: false,
        forbidden: false,
        retry_after: None,
    }
}

impl Ledger {
    pub fn new(mut rng: Rng, now: Time, customers: usize) -> Self {
        use PaymentStatus::{Authorized, Settled};
        let (faults, skew_ms) = (rng.choice([10, 40, 70]).unwrap(), rng.i64(-7_200_000..7_200_000));
        let subscribers = rng.u8(..5) < 2;
        let has_paypal = rng.u8(..3) == 0;
        let (charges, plans, movements, keys, agenda) = Default::default();
        let mut ledger =
            Self { charges, plans, movements, has_paypal, faults, now, skew_ms, keys, agenda, rng };
        for (customer, purchase) in (0..customers).flat_map(|it| [(it, 2 * it), (it, 2 * it + 1)]) {
            if subscribers && purchase % 2 == 1 {
                ledger.subscribe(customer);
                continue;
            }
            let shapes: [&[PaymentStatus]; 4] =
                [&[Settled, Settled], &[Settled; 3], &[Authorized, Settled], &[Settled]];
            let shape = shapes[ledger.rng.usize(..if purchase % 2 == 0 { 2 } else { 4 })];
            let money = Money::new(12_000 + 1_500 * purchase as i64, Currency::USD);
            for &status in shape {
                let later = Duration::from_secs(7 * ledger.charges.len() as u64);
                let is_at_paypal = has_paypal && ledger.rng.bool();
                let created = now.minus(3 * DAY).plus(later);
                let payment = ledger.add(customer, purchase, status, money, created);
                payment.order = has_paypal.then(|| format!("100{purchase}"));
                if is_at_paypal {
                    move_to_paypal(payment);
                }
            }
        }
        ledger
    }

    fn add(
        &mut self,
        customer: usize,
        purchase: usize,
        status: PaymentStatus,
        money: Money,
        created: Time,
    ) -> &mut Payment {
        let n = self.charges.len();
        let mut payment = Payment::new(format!("ch_{n}").into(), status, money, created);
        let (brand, last4) = ("visa".into(), "4242".into());
        payment.card = Some(Card { brand, last4, fingerprint: None, wallet: None });
        payment.live = true;
        payment.intent = Some(format!("pi_{n}"));
        payment.invoice = Some(format!("in_{purchase}"));
        payment.customer = Some(format!("cus_{customer}").into());
        payment.email = Email::parse(&address(customer)).ok();
        self.charges.push(Charge { payment, customer, purchase });
        &mut self.charges[n].payment
    }

    pub fn charge(&self, id: &PaymentId) -> &Charge {
        self.charges.iter().find(|it| it.payment.id == *id).unwrap()
    }

    fn payment_mut(&mut self, id: &PaymentId) -> &mut Payment {
        &mut self.charges.iter_mut().find(|it| it.payment.id == *id).unwrap().payment
    }

    /// Moves the clock on, doing what falls due on the way.
    pub fn pass(&mut self, span: Duration) {
        let end = self.now.plus(span);
        while let Some(next) = (0..self.agenda.len())
            .filter(|&it| self.agenda[it].0 <= end)
            .min_by_key(|&it| self.agenda[it].0)
        {
            let (at, task) = self.agenda.remove(next);
            self.now = at;
            match task {
                Task::Arrive { key, order } => drop(self.accept(key, order)),
                Task::Finish { key, order } => drop(self.finish(key, &order)),
                Task::Complete { order, labelled } => {
                    reached("ledger: completed after an error or its own approval");
                    self.execute(&order, labelled);
                }
                Task::Restate { movement, status } => {
                    self.movements[movement].refund.as_mut().unwrap().status = status;
                }
                Task::Forget { key } => drop(self.keys.remove(&key)),
            }
        }
        self.now = end;
    }

    fn faulty(&mut self) -> bool {
        self.rng.u8(..100) < self.faults
    }

    fn within(&mut self, longest: Duration) -> Time {
        self.now.plus(Duration::from_millis(self.rng.u64(..longest.as_millis() as u64)))
    }

    fn provider_clock(&self, at: Time) -> Time {
        Time::from_millis(at.millis() + self.skew_ms)
    }

    /// The payment as a read would show it now.
    pub fn listed(&self, id: &PaymentId) -> Payment {
        let mut payment = self.charge(id).payment.clone();
        let own = self.movements.iter().filter(|it| it.subject == *id);
        let listed = own.filter(|it| it.listed_from <= self.now);
        payment.refunds = listed.filter_map(|it| it.refund.clone()).collect();
        payment.restate();
        payment
    }

    pub fn read(&mut self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        if self.faulty() && self.rng.u8(..5) == 0 {
            let (kind, message) = (ReadFailureKind::Unavailable, "No answer.".into());
            return Err(ReadFailure { kind, message, request_id: None });
        }
        let payments = ids.iter().map(|id| self.listed(id)).collect();
        let provider_time = Some(self.provider_clock(self.now));
        Ok(Reading { payments, provider_time, ..Reading::default() })
    }

    /// Two refunds to a page, newest first, so that lists are often cut short.
    pub fn list_refunds(&mut self, since: Time, pages: usize) -> Result<RefundList, ReadFailure> {
        let ids: Vec<_> = self.charges.iter().map(|it| it.payment.id.clone()).collect();
        let Reading { payments, provider_time, .. } = self.read(&ids)?;
        let disputed = payments.iter().filter(|it| !it.disputes.is_empty());
        let disputed = disputed.map(|it| it.id.clone()).collect();
        let mut list = RefundList { disputed, provider_time, ..RefundList::default() };
        let all = payments.iter().flat_map(|it| it.refunds.iter().map(|refund| (&it.id, refund)));
        let mut all: Vec<_> = all.filter(|(_, refund)| refund.created >= since).collect();
        all.sort_by_key(|(_, refund)| refund.created);
        for (payment, refund) in all.into_iter().rev().take(2 * pages) {
            list.refunds.entry(payment.clone()).or_default().push(refund.clone());
        }
        Ok(list)
    }

    /// Every address of a customer ends as the one that was billed.
    pub fn look_up(
        &mut self,
        side: ProviderKind,
        by: &Email,
        period: Period,
    ) -> Result<Reading, ReadFailure> {
        let is_theirs = |customer| by.normalised().ends_with(&address(customer));
        let own = self.charges.iter().filter(|it| is_theirs(it.customer));
        let own = own.filter(|charge| charge.payment.provider == side);
        let ids: Vec<_> = own.map(|charge| charge.payment.id.clone()).collect();
        let own = self.plans.iter().filter(|it| is_theirs(it.customer));
        let own = own.filter(|plan| plan.subscription.provider == side);
        let subscriptions = own.map(|plan| plan.subscription.clone()).collect();
        let coverage = Some(Coverage { subscriptions, ..Coverage::of_nothing(period) });
        let is_late = side == ProviderKind::Paypal && self.faulty();
        let listed_until = is_late.then(|| self.now.minus(3 * HOUR));
        Ok(Reading { coverage, listed_until, ..self.read(&ids)? })
    }

    /// One attempt, and how it looks to its sender.
    pub fn post(&mut self, key: String, order: Order) -> SendOutcome {
        if !self.faulty() {
            return self.accept(key, order);
        }
        match self.rng.u8(..10) {
            0 => SendOutcome::NotSent { message: "No connection.".into() },
            1 | 2 => refused(true),
            3 => refused(false),
            4 => unknown(false),
            5 => {
                reached("ledger: request delayed past its sender's timeout");
                let at = self.within(10 * MINUTE);
                self.agenda.push((at, Task::Arrive { key, order }));
                unknown(false)
            }
            6 | 7 => {
                reached("ledger: reply lost");
                self.accept(key, order);
                unknown(false)
            }
            _ => self.accept(key, order),
        }
    }

    fn accept(&mut self, key: String, order: Order) -> SendOutcome {
        // A DELETE takes no key.
        let key = if order.deed == Deed::Cancel { self.rng.u64(..).to_string() } else { key };
        match self.keys.get(&key) {
            Some(None) => {
                reached("ledger: 409, key in use");
                return unknown(false);
            }
            Some(Some(stored)) => return replay(stored.clone()),
            None => {}
        }
        self.keys.insert(key.clone(), None);
        self.agenda.push((self.now.plus(DAY), Task::Forget { key: key.clone() }));
        let outcome = match if self.faulty() { self.rng.u8(..6) } else { u8::MAX } {
            0 | 1 => {
                let at = self.within(10 * MINUTE);
                self.agenda.push((at, Task::Finish { key, order }));
                return unknown(false);
            }
            2 => {
                let delay = self.rng.choice([None, Some(MINUTE), Some(3 * DAY)]).unwrap();
                if let Some(at) = delay.map(|delay| self.within(delay)) {
                    self.agenda.push((at, Task::Complete { order, labelled: true }));
                }
                unknown(true)
            }
            3 => self.hold_for_approval(order),
            4 => refused(false),
            _ => return self.finish(key, &order),
        };
        self.keys.insert(key, Some(outcome.clone()));
        outcome
    }

    fn hold_for_approval(&mut self, order: Order) -> SendOutcome {
        let lapses = self.now.plus(self.rng.choice([MINUTE, HOUR, DAY]).unwrap());
        let sooner = self.within(lapses.since(self.now));
        let last_second = lapses.minus(Duration::from_secs(1));
        if let Some(at) = self.rng.choice([None, Some(sooner), Some(last_second)]).unwrap() {
            let labelled = self.rng.bool();
            self.agenda.push((at, Task::Complete { order, labelled }));
        }
        let expires = (self.rng.u8(..8) > 0).then(|| self.provider_clock(lapses));
        SendOutcome::AwaitingProvider { expires }
    }

    fn finish(&mut self, key: String, order: &Order) -> SendOutcome {
        let outcome = self.execute(order, true);
        self.keys.insert(key, Some(outcome.clone()));
        outcome
    }

    fn execute(&mut self, order: &Order, labelled: bool) -> SendOutcome {
        let (payment, cause) = (order.subject.as_str().into(), Some(&order.write));
        match order.deed {
            Deed::Refund(amount) => self.move_money(&payment, Some(amount), cause, labelled),
            Deed::Void => self.move_money(&payment, None, cause, labelled),
            deed => self.change_billing(&order.subject, deed, cause),
        }
    }

    fn move_money(
        &mut self,
        id: &PaymentId,
        amount: Option<i64>,
        cause: Option<&WriteId>,
        labelled: bool,
    ) -> SendOutcome {
        let refunds =
            self.movements.iter().filter(|it| it.subject == *id).flat_map(|it| &it.refund);
        let gone: i64 =
            refunds.filter(|it| it.status != RefundStatus::Failed).map(|it| it.amount).sum();
        let payment = self.payment_mut(id);
        let refund = match (payment.status, amount) {
            (PaymentStatus::Authorized, None) => {
                payment.status = PaymentStatus::Voided;
                None
            }
            (PaymentStatus::Settled, Some(amount)) if gone + amount <= payment.captured => {
                Some(self.new_refund(amount, cause.filter(|_| labelled)))
            }
            _ => return refused(false),
        };
        let listed_from = if self.faulty() { self.within(LONGEST_LAG) } else { self.now };
        let outcome =
            refund.clone().map_or(SendOutcome::Voided, |refund| SendOutcome::Refunded { refund });
        let movement = Movement::new(id.into(), refund, cause, self.now);
        self.movements.push(Movement { listed_from, ..movement });
        outcome
    }

    fn new_refund(&mut self, amount: i64, label: Option<&WriteId>) -> Refund {
        use RefundStatus::{Failed, Pending, Succeeded};
        let movement = self.movements.len();
        let fates = [(Pending, Succeeded), (Pending, Failed), (Succeeded, Failed)];
        let (first, last) =
            fates.get(self.rng.usize(..8)).copied().unwrap_or((Succeeded, Succeeded));
        if first != last {
            let longest = self.rng.choice([2 * MINUTE, DAY, 29 * DAY]).unwrap();
            let at = self.within(longest);
            self.agenda.push((at, Task::Restate { movement, status: last }));
        }
        let created = self.provider_clock(self.now);
        let refund = Refund::new(format!("re_{movement}").into(), first, amount, created);
        Refund { write: label.cloned(), ..refund }
    }

    /// Something that happens to a payment behind Counterfoil's back.
    pub fn meddle(&mut self, id: &PaymentId, amount: i64) {
        let roll = self.rng.u8(..6);
        let payment = self.payment_mut(id);
        match (payment.status, roll) {
            (PaymentStatus::Authorized, 0..3) => payment.status = PaymentStatus::Expired,
            (PaymentStatus::Authorized, _) => drop(self.move_money(id, None, None, false)),
            (PaymentStatus::Settled, 0) => {
                let (id, status) = (format!("dp_{id}"), "needs_response".into());
                payment.disputes.push(Dispute::new(id, status, payment.amount));
                payment.status = PaymentStatus::Disputed;
            }
            _ => drop(self.move_money(id, Some(amount), None, false)),
        }
    }
}

fn replay(mut stored: SendOutcome) -> SendOutcome {
    match &mut stored {
        SendOutcome::Refused { replayed, .. } => {
            reached("ledger: replayed a refusal");
            *replayed = true;
        }
        SendOutcome::Unknown { .. } => reached("ledger: replayed a 500"),
        SendOutcome::Refunded { .. } => reached("ledger: replayed a refund"),
        _ => {}
    }
    stored
}
