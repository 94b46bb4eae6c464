//! A write follows the present evidence, whatever an outage or a wrong clock does meanwhile.

use std::time::Duration;

use counterfoil_domain::decide::{Command, Effect};
use counterfoil_domain::events::{SendOutcome, StopCause, WriteState};
use counterfoil_domain::rules::approvers;
use counterfoil_domain::view::CaseView;
use counterfoil_facts::payments::{Billing, Payment, Reading};
use counterfoil_facts::time::{DAY, HOUR};

use crate::host::Host;

#[test]
fn later_evidence_of_two_purchases_withdraws_the_refund_at_any_step() {
    let changes: [fn(&mut Payment); 2] = [
        |it| (it.order, it.invoice) = (Some("77".into()), Some("in_77".into())),
        |it| it.billing = Billing::Unread,
    ];
    for (change, approved) in changes.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut host = Host::new();
        let write = host.propose();
        if approved {
            host.approve(&write).unwrap();
        }
        change(&mut host.payments[1]);
        match approved {
            true => assert_eq!(host.check(&write), Effect::Rest),
            false => host.look_up(),
        }
        assert_eq!(host.write().state, WriteState::Withdrawn);
    }
}

#[test]
fn a_write_that_was_asked_to_wait_keeps_its_approval_and_waits() {
    let (mut host, wait) = (Host::new(), Duration::from_secs(30));
    let write = host.propose();
    host.dispatch(&write);
    let (message, retry_after) = ("429".into(), Some(30));
    let busy = SendOutcome::Refused {
        message,
        transient: true,
        replayed: false,
        forbidden: false,
        retry_after,
    };
    assert_eq!(host.sent(&write, 0, busy), Effect::Rest);
    assert_eq!(
        (host.write().state, host.write().due()),
        (WriteState::Prepared, Some(host.now.plus(wait)))
    );
    host.pass(wait / 2);
    assert_eq!(host.check(&write), Effect::Rest);
    host.pass(wait / 2);
    assert!(matches!(host.check(&write), Effect::Send(again) if again.attempt == 1));
}

fn with_a_refund(ahead: Duration) -> Host {
    let mut host = Host::new();
    let write = host.propose();
    let right = host.now;
    host.pass(ahead);
    host.dispatch(&write);
    let refund = host.refund("re_1", Some(&write));
    host.sent(&write, 0, SendOutcome::Refunded { refund });
    host.now = right;
    host
}

#[test]
fn a_clock_that_was_fast_hides_no_failed_refund() {
    let mut host = with_a_refund(HOUR);
    host.fail_refund();
    host.check(&host.write().id().clone());
    let stop = host.in_context(|cx| CaseView::of(&host.case, &cx)).stop;
    assert_eq!(stop.map(|stop| stop.reason), Some(StopCause::RefundFailed));
}

fn check_with(host: &mut Host, reading: Reading) {
    let (write, began) = (host.write().id().clone(), host.began());
    host.checked(&write, began, Ok(reading));
}

#[test]
fn only_the_providers_clock_ends_a_watch() {
    let mut host = with_a_refund(Duration::ZERO);
    let today = host.reading();
    host.pass(400 * DAY);
    check_with(&mut host, today);
    assert!(host.write().due().is_some());
    host.check(&host.write().id().clone());
    assert_eq!(host.write().due(), None);
}

#[test]
fn another_key_ends_the_watch_on_a_sandboxs_refund_only() {
    for live in [false, true] {
        let mut host = with_a_refund(Duration::ZERO);
        host.payments[1].live = live;
        host.look_up();
        check_with(&mut host, Reading { missing: vec!["ch_1".into()], ..Reading::default() });
        assert_eq!(host.write().due().is_some(), live);
    }
}

#[test]
fn an_approval_under_a_fast_clock_lapses_for_good_once_that_is_corrected() {
    let mut host = Host::new();
    let (write, right) = (host.propose(), host.now);
    host.pass(400 * DAY);
    host.approve(&write).unwrap();
    let wrong = std::mem::replace(&mut host.now, right.plus(30 * DAY));
    let stands =
        |host: &Host| host.in_context(|cx| approvers::stands(&host.write().approvals[0], &cx));
    assert!(!stands(&host));
    host.tell(Command::TakeUp { write: write.clone() });
    assert_eq!(host.check(&write), Effect::Rest);
    assert_eq!(host.write().state, WriteState::Proposed);
    host.now = wrong;
    assert!(!stands(&host));
}
