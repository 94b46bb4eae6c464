//! What policy relies on, over seeded heaps of look-alike payments.

use std::collections::BTreeSet;

use counterfoil_facts::PaymentId;
use counterfoil_facts::findings::{Finding, FindingKind, Strength, diagnose};
use counterfoil_facts::payments::PaymentStatus::*;
use counterfoil_facts::payments::{Payment, RefundStatus};
use fastrand::Rng;

use crate::{Build, DAY, HOUR, MINUTE, payment};

fn heap(rng: &mut Rng) -> Vec<Payment> {
    let statuses =
        [Settled, Settled, Settled, Settled, Authorized, Voided, Failed, Disputed, Unknown];
    let refunds = [RefundStatus::Succeeded, RefundStatus::Pending, RefundStatus::Failed];
    let one = |n| {
        let at = rng.i64(0..3) * rng.choice([0, 7, 9 * MINUTE, 3 * HOUR, 15 * DAY]).unwrap();
        let mut made = payment(&format!("p{n}"), rng.choice(statuses).unwrap(), at);
        made.order =
            rng.choice([None, None, Some("PLANTED-1"), Some("PLANTED-2")]).unwrap().map(Into::into);
        made.description = (rng.u8(..4) == 0).then(|| "planted words".into());
        if made.status == Settled && rng.u8(..3) == 0 {
            made = made.given_back(rng.choice(refunds).unwrap(), rng.choice([900, 4900]).unwrap());
        }
        if rng.u8(..5) == 0 { made.card("1881", "two") } else { made }
    };
    (0..8).map(one).collect()
}

/// The findings under which an agent alone may approve a refund.
fn duplicates(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| {
        matches!(finding.kind, FindingKind::SettledTwice | FindingKind::RefundFailed)
            && finding.strength == Strength::Strong
            && finding.keep.is_some()
    })
}

#[test]
fn findings_ignore_input_order_and_quote_no_free_text() {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let mut payments = heap(&mut rng);
        let findings = diagnose(&payments, &[]);
        rng.shuffle(&mut payments);
        assert_eq!(diagnose(&payments, &[]), findings, "seed {seed}");
        assert!(!findings.is_empty(), "seed {seed}");
        let mut reasons = findings.iter().flat_map(|finding| &finding.reasons);
        assert!(reasons.all(|reason| !reason.to_lowercase().contains("planted")), "seed {seed}");
    }
}

#[test]
fn refunding_every_extra_leaves_each_order_paid_and_nothing_more_to_refund() {
    let mut refunds = 0;
    for seed in 0..1000 {
        let payments = heap(&mut Rng::with_seed(seed));
        let findings = diagnose(&payments, &[]);
        let by_id = |id: &PaymentId| payments.iter().find(|payment| payment.id == *id).unwrap();
        let extras: BTreeSet<_> = duplicates(&findings).flat_map(Finding::extras).collect();
        for finding in duplicates(&findings) {
            let keep = by_id(finding.keep.as_ref().unwrap());
            assert!(!extras.contains(&keep.id), "seed {seed}");
            let members = || finding.payments.iter().map(by_id);
            assert!(members().all(|each| matches!(each.status, Settled | PartlyRefunded)));
            assert!(members().all(|each| (1..=keep.refundable()).contains(&each.refundable())));
            let orders: BTreeSet<_> = members().flat_map(|each| &each.order).collect();
            assert!(orders.len() <= 1, "seed {seed}");
        }
        refunds += extras.len();
        let after = payments.iter().map(|each| match extras.contains(&each.id) {
            true => each.clone().given_back(RefundStatus::Succeeded, each.refundable()),
            false => each.clone(),
        });
        let after = diagnose(&after.collect::<Vec<_>>(), &[]);
        assert_eq!(duplicates(&after).count(), 0, "seed {seed}");
    }
    assert!(refunds > 500, "only {refunds} extras were drawn");
}
