//! What people and drivers are told of a payment that is outside the Stripe key's account.

use counterfoil_domain::briefs::PaymentBrief;
use counterfoil_domain::events::{SendOutcome, WriteRow};
use counterfoil_domain::view::{CaseView, steps};
use counterfoil_facts::payments::{Dispute, PaymentStatus, ProviderKind};
use serde_json::json;

use crate::host::Host;

/// The second payment, which is the one to refund, is PayPal's.
fn paid_in_two_places() -> Host {
    let mut host = Host::new();
    (host.payments[1].account, host.payments[1].provider) = ("wallet".into(), ProviderKind::Paypal);
    for payment in &mut host.payments {
        (payment.invoice, payment.order_is_shared) = (None, true);
        payment.order = Some("1042".into());
    }
    host
}

fn view(host: &Host) -> CaseView {
    host.in_context(|cx| CaseView::of(&host.case, &cx))
}

#[test]
fn an_approver_is_shown_both_accounts_and_told_to_check_the_order() {
    let mut host = paid_in_two_places();
    let id = host.propose();
    let write = json!(view(&host).writes[0]);
    let places = ["account", "provider", "kept_account", "kept_provider"].map(|it| &write[it]);
    assert_eq!(places, ["wallet", "paypal", "stripe", "stripe"]);
    assert!(write["warnings"][0].as_str().unwrap().ends_with("Check the order afterwards."));
    host.dispatch(&id);
    assert!(view(&host).writes[0].warnings.is_empty());

    let mut at_stripe = Host::new();
    at_stripe.propose();
    assert!(view(&at_stripe).writes[0].warnings.is_empty());
}

#[test]
fn a_write_is_told_of_by_its_own_provider() {
    for (mut host, own, other) in
        [(paid_in_two_places(), "PayPal", "Stripe"), (Host::new(), "Stripe", "PayPal")]
    {
        let id = host.propose();
        host.dispatch(&id);
        let refund = host.refund("re_1", Some(&id));
        host.sent(&id, 0, SendOutcome::Refunded { refund });
        assert_eq!(view(&host).writes[0].attempts[0].result, format!("{own} made refund re_1."));
        let titles: Vec<_> = steps(&host.journal).into_iter().map(|step| step.title).collect();
        assert!(titles.contains(&format!("{own} has the refund")), "{titles:?}");
        assert!(titles.iter().all(|title| !title.contains(other)), "{titles:?}");
    }
}

#[test]
fn a_row_from_before_there_were_accounts_is_the_stripe_keys() {
    let mut host = paid_in_two_places();
    host.propose();
    let mut row = json!(host.write().row(&host.case.id));
    assert_eq!([&row["account"], &row["provider"]], ["wallet", "paypal"]);
    row.as_object_mut().unwrap().retain(|field, _| field != "account" && field != "provider");
    let old: WriteRow = serde_json::from_value(row).unwrap();
    assert_eq!((old.account.as_str(), old.provider), ("stripe", ProviderKind::Stripe));
}

#[test]
fn a_driver_is_told_only_of_an_account_that_is_not_the_usual_one() {
    let host = paid_in_two_places();
    let [usual, other] = [0, 1].map(|at| json!(PaymentBrief::of(&host.payments[at])));
    assert_eq!((usual.get("account"), usual.get("provider")), (None, None));
    assert_eq!([&other["account"], &other["provider"]], ["wallet", "paypal"]);
}

#[test]
fn a_dispute_at_paypal_is_answered_there() {
    for status in ["needs_response", "warning_needs_response", "under_review"] {
        let mut host = paid_in_two_places();
        host.payments[1].status = PaymentStatus::Disputed;
        host.payments[1].disputes.push(Dispute::new("PP-D-1".into(), status.into(), 4_900));
        host.look_up();
        let dispute = view(&host).disputes.remove(0);
        for words in [dispute.advice, dispute.reason] {
            assert!(words.contains("PayPal"), "{words}");
            assert!(!words.contains("bank") && !words.contains("Stripe"), "{words}");
        }
    }
}
