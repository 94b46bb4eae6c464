//! The promises of a `Provider` that has subscriptions, on which ending the right one depends.

use counterfoil_domain::actions::{Action, BillingChange, CancelAction, VoidInvoiceAction};
use counterfoil_domain::events::{Outgoing, Proposal, SendOutcome};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Interval, IntervalUnit, Invoice, InvoiceStatus, Payment, Subscription, SubscriptionItem, Term,
};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Subject, Time};

use super::provider::{KIM, Moment, Rig, at, dollars, kims, paid, send, since};

pub trait Biller: Rig {
    /// Those that this provider can make.
    const CHANGES: &[BillingChange];

    fn id(number: i64) -> String;
    /// Without what this provider does not have.
    fn nearest_to(subscription: Subscription) -> Subscription;
    /// With its unpaid invoices.
    fn subscribe(&self, payer_of: &Payment, subscription: &Subscription);
    fn cancel_by_hand(&self, subscription: &str);
}

fn cancellations<R: Biller>() -> impl Iterator<Item = BillingChange> {
    R::CHANGES.iter().copied().filter(|change| *change != BillingChange::InvoiceVoided)
}

fn monthly<R: Biller>(number: i64) -> Subscription {
    let now = Time::from_seconds(jiff::Timestamp::now().as_second());
    let item = SubscriptionItem {
        id: "price_1".into(),
        plan: Some("Plus".into()),
        quantity: 1,
        price: Some(dollars(4900)),
        interval: Some(Interval { kind: IntervalUnit::Month, count: 1 }),
    };
    Subscription {
        id: R::id(number),
        status: "active".into(),
        created: at(number),
        items: vec![item],
        term: Some(Term { since: now.minus(10 * DAY), until: now.plus(20 * DAY) }),
        invoices: Some(Vec::new()),
        ..Subscription::default()
    }
}

fn invoice(number: i64, status: InvoiceStatus, paid: i64) -> Invoice {
    Invoice { id: format!("in_{number}"), status, money: dollars(4900), paid, created: at(number) }
}

async fn subscribed_to<R: Biller>(subscriptions: &[Subscription]) -> R {
    let payment = paid::<R>(1, KIM);
    let rig = R::holding(std::slice::from_ref(&payment)).await;
    subscriptions.iter().for_each(|subscription| rig.subscribe(&payment, subscription));
    rig
}

/// The one that stays, and the one that goes, which has an open invoice.
async fn twice_subscribed<R: Biller>() -> (R, [Subscription; 2]) {
    let invoices = Some(vec![invoice(1, InvoiceStatus::Open, 0)]);
    let both = [monthly::<R>(1), Subscription { invoices, ..monthly::<R>(2) }].map(R::nearest_to);
    (subscribed_to(&both).await, both)
}

fn write<R: Biller>(rig: &R, change: BillingChange) -> Outgoing {
    let (subscription, keeps) = (R::id(2).into(), R::id(1).into());
    let action = if change == BillingChange::InvoiceVoided {
        Action::VoidInvoice(VoidInvoiceAction { invoice: "in_1".into(), subscription, keeps })
    } else {
        let at_period_end = change == BillingChange::SetToEnd;
        Action::CancelSubscription(CancelAction { subscription, keeps, at_period_end })
    };
    let write = Proposal::new("wr_1".into(), action, Money::new(0, Currency::USD));
    rig.client().prepare(&write, &"case_1".into())
}

async fn read<R: Biller>(rig: &R, number: i64) -> Subscription {
    rig.client().read_subscriptions(&[R::id(number).into()]).await.unwrap().subscriptions.remove(0)
}

fn shows(goes: &Subscription, change: BillingChange) -> bool {
    let is_tagged = goes.write == Some("wr_1".into());
    match change {
        BillingChange::Cancelled => is_tagged && goes.is_canceled(),
        BillingChange::SetToEnd => is_tagged && goes.ending && !goes.is_canceled(),
        BillingChange::InvoiceVoided => goes.invoice("in_1").unwrap().status == InvoiceStatus::Void,
    }
}

pub async fn a_lookup_and_a_read_give_the_same_subscriptions<R: Biller>() {
    let invoices = vec![invoice(1, InvoiceStatus::Void, 0), invoice(2, InvoiceStatus::Open, 900)];
    let all = [
        Subscription { scheduled: true, ..monthly::<R>(1) },
        Subscription { paused: true, ..monthly::<R>(2) },
        Subscription { status: "past_due".into(), invoices: Some(invoices), ..monthly::<R>(3) },
    ]
    .map(R::nearest_to);
    let rig = subscribed_to::<R>(&all).await;
    let looked_up = rig.client().lookup(&kims(), since(0)).await.unwrap();
    assert_eq!(looked_up.coverage.unwrap().subscriptions, all);
    let ids = [1, 9, 2, 3].map(R::id).map(Subject::from);
    assert_eq!(rig.client().read_subscriptions(&ids).await.unwrap().subscriptions, all);
}

pub async fn an_outage_is_a_failure_and_never_an_empty_list<R: Biller>() {
    let (rig, _) = twice_subscribed::<R>().await;
    rig.fail_reads();
    assert!(rig.client().read_subscriptions(&[R::id(2).into()]).await.is_err());
}

pub async fn a_cancellation_is_read_back_with_its_write_and_changes_nothing_else<R: Biller>() {
    for change in cancellations::<R>() {
        let (rig, [stays, goes]) = twice_subscribed::<R>().await;
        let payments = async || rig.client().lookup(&kims(), since(0)).await.unwrap().payments;
        let before = payments().await;
        assert_eq!(send(&rig, &write(&rig, change)).await, SendOutcome::Changed { change });
        let after = read(&rig, 2).await;
        assert!(shows(&after, change) && !after.will_renew(), "{after:?}");
        assert_eq!((after.invoices, read(&rig, 1).await), (goes.invoices, stays));
        // A proration would show as a caution, and a last invoice as a payment.
        assert_eq!(payments().await, before);
    }
}

pub async fn a_voided_invoice_is_read_back_as_void<R: Biller>() {
    let (rig, [_, goes]) = twice_subscribed::<R>().await;
    let change = BillingChange::InvoiceVoided;
    assert_eq!(send(&rig, &write(&rig, change)).await, SendOutcome::Changed { change });
    let invoices = Some(vec![invoice(1, InvoiceStatus::Void, 0)]);
    assert_eq!(read(&rig, 2).await, Subscription { invoices, ..goes });
}

pub async fn a_broken_attempt_is_unknown_and_a_read_tells_what_it_did<R: Biller>() {
    for &change in R::CHANGES {
        for moment in [Moment::BeforeItActs, Moment::AfterItActs] {
            let (rig, _) = twice_subscribed::<R>().await;
            rig.break_next_write(moment);
            let outcome = send(&rig, &write(&rig, change)).await;
            assert!(matches!(outcome, SendOutcome::Unknown { .. }), "{change:?}: {outcome:?}");
            let happened = shows(&read(&rig, 2).await, change);
            assert_eq!(happened, moment == Moment::AfterItActs, "{change:?} {moment:?}");
        }
    }
}

pub async fn a_resend_of_a_write_that_happened_is_never_called_a_refusal<R: Biller>() {
    for &change in R::CHANGES {
        let (rig, _) = twice_subscribed::<R>().await;
        let outgoing = write(&rig, change);
        if outgoing.guarantees.resend_safe_for_s.is_none() {
            continue;
        }
        rig.break_next_write(Moment::AfterItActs);
        send(&rig, &outgoing).await;
        let once = read(&rig, 2).await;
        let outcome = send(&rig, &outgoing).await;
        let is_true = matches!(outcome, SendOutcome::Changed { .. } | SendOutcome::Unknown { .. });
        assert!(is_true, "{change:?}: {outcome:?}");
        assert_eq!(read(&rig, 2).await, once);
    }
}

pub async fn another_persons_cancellation_names_no_write<R: Biller>() {
    for change in cancellations::<R>() {
        let (rig, _) = twice_subscribed::<R>().await;
        rig.cancel_by_hand(&R::id(2));
        assert_eq!(send(&rig, &write(&rig, change)).await.receipt(), None);
        let after = read(&rig, 2).await;
        assert_eq!((after.is_canceled(), after.write), (true, None));
    }
}
