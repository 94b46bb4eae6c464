//! The promises of `Provider`, on which moving money once depends.

use std::sync::LazyLock;

use counterfoil_domain::actions::{Action, RefundAction, RefundReason, VoidAction};
use counterfoil_domain::events::{Outgoing, Proposal, SendOutcome};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::PaymentStatus::{Authorized, PartlyRefunded, Settled, Voided};
use counterfoil_facts::payments::{CardSearch, Dispute, Payment, PaymentStatus, Period, Scope};
use counterfoil_facts::{Email, PaymentId, Time};
use counterfoil_ports::Provider;

/// A client, and a server on loopback that speaks its provider's protocol.
pub trait Rig {
    /// Whether a payment can be refunded while the buyer's inquiry is open.
    const REFUNDS_DURING_INQUIRIES: bool;

    /// Under this provider's ids, and paid with a card that ends 4242.
    fn payment(number: i64, status: PaymentStatus, money: Money, at: Time, by: &Email) -> Payment;
    async fn holding(payments: &[Payment]) -> Self;
    fn client(&self) -> &dyn Provider;
    /// The amount of each refund, by the server's own books.
    fn refunded(&self) -> Vec<i64>;
    fn break_next_write(&self, moment: Moment);
    fn fail_reads(&self);
    /// Its port is closed from now on.
    async fn stop(&mut self);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    BeforeItActs,
    AfterItActs,
}

pub const KIM: &str = "kim@example.com";
const LEE: &str = "lee@example.com";

/// Counted from some days ago, since a hold lapses and a search goes back only so far.
pub fn at(minute: i64) -> Time {
    static START: LazyLock<i64> = LazyLock::new(|| jiff::Timestamp::now().as_second() - 1_000_000);
    Time::from_seconds(*START + 60 * minute)
}

pub fn since(minute: i64) -> Period {
    Period { since: at(minute), until: None }
}

pub fn dollars(cents: i64) -> Money {
    Money::new(cents, Currency::USD)
}

pub fn paid<R: Rig>(number: i64, by: &str) -> Payment {
    R::payment(number, Settled, dollars(4900), at(number), &Email::parse(by).unwrap())
}

pub fn kims() -> Scope {
    Scope { addresses: vec![Email::parse(KIM).unwrap()], ..Scope::default() }
}

fn ids<'a>(payments: impl IntoIterator<Item = &'a Payment>) -> Vec<&'a PaymentId> {
    payments.into_iter().map(|payment| &payment.id).collect()
}

/// Of a part, since a provider itself refuses a second refund in full.
fn refund(rig: &impl Rig, payment: &Payment, amount: i64) -> Outgoing {
    let reason = RefundReason::Duplicate;
    let refund = RefundAction { payment: payment.id.clone(), amount, reason, payer: None };
    let money = Money::new(amount, payment.currency);
    let write = Proposal::new("wr_1".into(), Action::Refund(refund), money);
    rig.client().prepare(&write, &"case_1".into())
}

pub async fn send(rig: &impl Rig, outgoing: &Outgoing) -> SendOutcome {
    rig.client().send(&outgoing.request, &"wr_1".into()).await.outcome
}

async fn read(rig: &impl Rig, payment: &Payment) -> Payment {
    let reading = rig.client().read_to_send(std::slice::from_ref(&payment.id)).await;
    reading.unwrap().payments.remove(0)
}

pub async fn a_lookup_gives_one_customers_payments_oldest_first<R: Rig>() {
    let all = [paid::<R>(3, KIM), paid::<R>(2, LEE), paid::<R>(1, KIM)];
    let rig = R::holding(&all).await;
    let reading = rig.client().lookup(&kims(), since(0)).await.unwrap();
    assert_eq!(ids(&reading.payments), ids([&all[2], &all[0]]));
    let first = &reading.payments[0];
    assert_eq!((first.money(), first.status, first.created), (dollars(4900), Settled, at(1)));
    assert_eq!(reading.coverage.unwrap().period.since, at(0));
}

pub async fn a_read_names_what_is_missing<R: Rig>() {
    let [held, absent] = [paid::<R>(1, KIM), paid::<R>(2, KIM)];
    let rig = R::holding(std::slice::from_ref(&held)).await;
    let reading = rig.client().read(&[held.id.clone(), absent.id.clone()]).await.unwrap();
    assert_eq!(ids(&reading.payments), [&held.id]);
    assert_eq!(reading.missing, [absent.id]);
}

pub async fn a_dispute_comes_with_its_reason_and_deadline<R: Rig>() {
    for (status, due_by, refundable) in [
        ("warning_needs_response", Some(at(9000)), R::REFUNDS_DURING_INQUIRIES),
        ("needs_response", Some(at(9000)), false),
        ("under_review", None, false),
    ] {
        let plain = Dispute::new("dp-1".into(), status.into(), 4900);
        let disputes =
            vec![Dispute { reason: Some("duplicate".into()), due_by, refundable, ..plain }];
        let payment = Payment { status: PaymentStatus::Disputed, disputes, ..paid::<R>(1, KIM) };
        let rig = R::holding(std::slice::from_ref(&payment)).await;
        assert_eq!(read(&rig, &payment).await.disputes, payment.disputes);
    }
}

pub async fn an_outage_is_a_failure_and_never_an_empty_list<R: Rig>() {
    let payment = paid::<R>(1, KIM);
    let rig = R::holding(std::slice::from_ref(&payment)).await;
    rig.fail_reads();
    let client = rig.client();
    let named = [payment.id];
    let scope = kims();
    let failed = tokio::join!(
        async { client.lookup(&scope, since(0)).await.is_err() },
        async { client.read(&named).await.is_err() },
        async { client.read_to_send(&named).await.is_err() },
        async { client.sweep(since(0)).await.next_page().await.is_err() },
        async { client.probe().await.iter().any(|it| it.required && it.result.is_err()) },
    );
    assert_eq!(failed, (true, true, true, true, true));
}

pub async fn a_card_search_finds_anyones_payment_of_that_amount<R: Rig>() {
    let cheaper = R::payment(3, Settled, dollars(4800), at(3), &Email::parse(KIM).unwrap());
    let all = [paid::<R>(1, KIM), paid::<R>(2, LEE), cheaper];
    let rig = R::holding(&all).await;
    let search = |last4: &str| CardSearch {
        last4: last4.into(),
        money: dollars(4900),
        period: Period { since: at(0), until: Some(at(10)) },
    };
    assert_eq!(ids(&rig.client().find(&search("4242")).await.unwrap()), ids(&all[..2]));
    assert_eq!(rig.client().find(&search("1881")).await.unwrap(), []);
    rig.fail_reads();
    assert!(rig.client().find(&search("4242")).await.is_err());
}

pub async fn a_sweep_lists_each_payment_of_its_period_once<R: Rig>() {
    let all: Vec<_> = (1..=130).map(|number| paid::<R>(number, KIM)).collect();
    let rig = R::holding(&all).await;
    let mut sweeper = rig.client().sweep(since(11)).await;
    let mut listed = Vec::new();
    while let Some(page) = sweeper.next_page().await.unwrap() {
        listed.extend(page.into_iter().map(|it| it.payment));
    }
    assert_eq!(ids(&listed), ids(all[10..].iter().rev()));
}

pub async fn a_request_is_the_same_each_time_and_moves_nothing<R: Rig>() {
    let payment = paid::<R>(1, KIM);
    let rig = R::holding(std::slice::from_ref(&payment)).await;
    assert_eq!(refund(&rig, &payment, 1000), refund(&rig, &payment, 1000));
    assert_ne!(refund(&rig, &payment, 1000), refund(&rig, &payment, 1001));
    assert!(rig.refunded().is_empty());
}

pub async fn a_refund_is_read_back_with_its_write<R: Rig>() {
    let payment = paid::<R>(1, KIM);
    let rig = R::holding(std::slice::from_ref(&payment)).await;
    let outcome = send(&rig, &refund(&rig, &payment, 1000)).await;
    let SendOutcome::Refunded { refund } = outcome else { panic!("{outcome:?}") };
    assert_eq!((refund.amount, &refund.write), (1000, &Some("wr_1".into())));
    let after = read(&rig, &payment).await;
    assert_eq!((after.status, after.refunds), (PartlyRefunded, vec![refund]));
    assert_eq!(rig.refunded(), [1000]);
}

pub async fn a_void_releases_the_hold<R: Rig>() {
    let hold = R::payment(1, Authorized, dollars(4900), at(1), &Email::parse(KIM).unwrap());
    let rig = R::holding(std::slice::from_ref(&hold)).await;
    let intent = read(&rig, &hold).await.intent.unwrap();
    let void = Action::Void(VoidAction { payment: hold.id.clone(), intent, duplicate: true });
    let write = Proposal::new("wr_1".into(), void, hold.money());
    let outgoing = rig.client().prepare(&write, &"case_1".into());
    assert_eq!(send(&rig, &outgoing).await, SendOutcome::Voided);
    assert_eq!(read(&rig, &hold).await.status, Voided);
    assert!(rig.refunded().is_empty());
}

pub async fn a_broken_attempt_is_unknown_and_is_not_retried<R: Rig>() {
    for (moment, made) in [(Moment::BeforeItActs, 0), (Moment::AfterItActs, 1)] {
        let payment = paid::<R>(1, KIM);
        let rig = R::holding(std::slice::from_ref(&payment)).await;
        rig.break_next_write(moment);
        let outcome = send(&rig, &refund(&rig, &payment, 1000)).await;
        assert!(matches!(outcome, SendOutcome::Unknown { .. }), "{moment:?}: {outcome:?}");
        assert_eq!(rig.refunded().len(), made, "{moment:?}");
        let writes: Vec<_> =
            read(&rig, &payment).await.refunds.into_iter().map(|it| it.write).collect();
        assert_eq!(writes, vec![Some("wr_1".into()); made], "{moment:?}");
    }
}

pub async fn a_resend_that_is_called_safe_moves_money_once<R: Rig>() {
    for moment in [Moment::BeforeItActs, Moment::AfterItActs] {
        let payment = paid::<R>(1, KIM);
        let rig = R::holding(std::slice::from_ref(&payment)).await;
        let outgoing = refund(&rig, &payment, 1000);
        if outgoing.guarantees.resend_safe_for_s.is_none() {
            continue;
        }
        rig.break_next_write(moment);
        send(&rig, &outgoing).await;
        for _ in 0..2 {
            let outcome = send(&rig, &outgoing).await;
            assert!(matches!(outcome, SendOutcome::Refunded { .. }), "{moment:?}: {outcome:?}");
        }
        assert_eq!(rig.refunded(), [1000], "{moment:?}");
    }
}

pub async fn a_refusal_moves_nothing<R: Rig>() {
    let payment = paid::<R>(1, KIM);
    let rig = R::holding(std::slice::from_ref(&payment)).await;
    let outcome = send(&rig, &refund(&rig, &payment, 4901)).await;
    assert!(matches!(outcome, SendOutcome::Refused { transient: false, .. }), "{outcome:?}");
    assert!(rig.refunded().is_empty());
}

pub async fn no_connection_means_not_sent<R: Rig>() {
    let payment = paid::<R>(1, KIM);
    let mut rig = R::holding(std::slice::from_ref(&payment)).await;
    rig.stop().await;
    let outcome = send(&rig, &refund(&rig, &payment, 1000)).await;
    assert!(matches!(outcome, SendOutcome::NotSent { .. }), "{outcome:?}");
}
