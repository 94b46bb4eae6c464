//! Rare orders of events, each spelled out.

use std::time::Duration;

use counterfoil_domain::case::{CaseState, StopCause, Target};
use counterfoil_domain::policy::{Rule, Wish};
use counterfoil_domain::run::{Effect, StopReason};
use counterfoil_domain::view;
use counterfoil_domain::writes::{Pursuit, RefundReason, SendOutcome, Write, WriteState};
use counterfoil_facts::WriteId;
use counterfoil_facts::payments::{ReadFailure, ReadFailureKind, Refund, RefundStatus};
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use serde_json::json;

use crate::host::{Host, call, request, turn};

const SECOND: Duration = Duration::from_secs(1);

impl Host {
    pub fn propose(&mut self) -> WriteId {
        self.look_up();
        let (payment, reason) = ("ch_1".into(), RefundReason::Duplicate);
        let wish = Wish::Refund { payment, amount: 900, reason, payer: None };
        self.change(|it| it.propose(&wish, "A duplicate.")).unwrap()
    }

    pub fn dispatch(&mut self, write: &WriteId) {
        self.change(|it| it.approve(write, None)).unwrap();
        assert!(matches!(self.check(write), Pursuit::Send(_)));
    }

    /// The provider refunds $9.00 of `ch_1`.
    pub fn refund(&mut self, id: &str, write: Option<&WriteId>) -> Refund {
        let refund = Refund::new(id.into(), RefundStatus::Succeeded, 900, self.now);
        let refund = Refund { write: write.cloned(), ..refund };
        self.payments[1].refunds.push(refund.clone());
        self.payments[1].restate();
        refund
    }

    pub fn fail_refund(&mut self) {
        self.payments[1].refunds[0].status = RefundStatus::Failed;
        self.payments[1].restate();
    }

    pub fn pass(&mut self, span: Duration) {
        self.now = self.now.plus(span);
    }

    pub fn write(&self) -> &Write {
        &self.case.writes[0]
    }
}

fn rate_limited() -> SendOutcome {
    SendOutcome::Refused {
        message: "429".into(),
        transient: true,
        replayed: false,
        forbidden: false,
        retry_after: None,
    }
}

fn with_a_write_in_flight() -> (Host, WriteId) {
    let mut host = Host::new();
    let write = host.propose();
    host.dispatch(&write);
    (host, write)
}

#[test]
fn closing_withdraws_a_write_that_was_proposed_after_an_earlier_close() {
    let mut host = Host::new();
    host.change(|it| it.close()).unwrap();
    host.propose();
    host.change(|it| it.close()).unwrap();
    assert_eq!((host.write().state, host.case.state()), (WriteState::Withdrawn, CaseState::Closed));
}

#[test]
fn another_desk_puts_off_a_rate_limited_write_whose_sender_is_gone() {
    let (mut host, write) = with_a_write_in_flight();
    assert!(matches!(host.sent(&write, 0, rate_limited()), Pursuit::Again(_)));
    host.desk = "desk_2".into();
    assert_eq!(host.check(&write), Pursuit::Rest);
    assert_eq!(host.write().state, WriteState::Prepared);
    host.pass(HOUR);
    assert_eq!(host.check(&write), Pursuit::Rest, "only its own desk sends it");
}

#[test]
fn a_providers_approval_in_its_last_second_has_time_to_show() {
    let (mut host, write) = with_a_write_in_flight();
    host.sent(&write, 0, SendOutcome::AwaitingProvider { expires: Some(host.now.plus(HOUR)) });
    host.pass(HOUR + SECOND);
    host.check(&write);
    assert_eq!(host.write().state, WriteState::Unresolved);
    host.pass(MINUTE);
    host.check(&write);
    assert_eq!(host.write().state, WriteState::Failed);
}

/// An unresolved write that a supervisor has matched to a refund from the Dashboard.
fn with_a_matched_write() -> (Host, WriteId) {
    let (mut host, write) = with_a_write_in_flight();
    host.refund("re_dashboard", None);
    host.check(&write);
    host.change(|it| it.match_refund(&write, &"re_dashboard".into())).unwrap();
    (host, write)
}

#[test]
fn a_matched_write_that_lands_after_all_is_recorded_with_its_own_refund() {
    for by_reply in [true, false] {
        let (mut host, write) = with_a_matched_write();
        host.change(|it| it.close()).unwrap();
        let refund = host.refund("re_own", Some(&write));
        match by_reply {
            true => host.sent(&write, 0, SendOutcome::Refunded { refund }),
            false => host.check(&write),
        };
        assert_eq!(host.write().refund, Some("re_own".into()));
        assert!(host.write().why.as_ref().unwrap().contains("re_dashboard"));
        assert_eq!(host.case.state(), CaseState::Open);
    }
}

#[test]
fn a_matched_write_stays_watched_and_counted_when_the_refund_it_was_matched_to_fails() {
    let (mut host, write) = with_a_matched_write();
    host.fail_refund();
    host.check(&write);
    let row = host.write().row(&host.case.id);
    assert!(row.due.is_some() && row.counted_at.is_some());
}

#[test]
fn a_failed_refund_reopens_a_case_that_was_closed_before_its_driver_heard_of_the_refund() {
    let mut host = Host::new();
    host.look_up();
    let epoch = host.change(|it| it.start_run()).unwrap().unwrap();
    let Effect::Ask(ask) = host.advance(epoch) else { panic!("the driver is asked first") };
    let input =
        json!({ "payment_id": "ch_1", "amount": 900, "reason": "duplicate", "explanation": "" });
    let turn = turn(StopReason::ToolUse, vec![call("toolu_1", "propose_refund", &input)]);
    host.tell(|it| it.turn_ended(&ask, Ok(turn), SECOND));
    assert_eq!(host.advance(epoch), Effect::Rest);
    let write = host.write().id().clone();
    host.dispatch(&write);
    let refund = host.refund("re_1", Some(&write));
    host.sent(&write, 0, SendOutcome::Refunded { refund });
    host.change(|it| it.close()).unwrap();
    host.fail_refund();
    host.check(&write);
    assert_eq!(host.case.stop().map(|stop| stop.reason), Some(StopCause::RefundFailed));
    assert_eq!(host.case.row().attention, view::Attention::Agent);
}

#[test]
fn only_a_read_that_succeeds_ends_the_watch() {
    let (mut host, write) = with_a_write_in_flight();
    let refund = host.refund("re_1", Some(&write));
    host.sent(&write, 0, SendOutcome::Refunded { refund });
    host.pass(31 * DAY);
    let (kind, now) = (ReadFailureKind::TimedOut, host.now);
    let failure = ReadFailure { kind, message: "No answer.".into(), request_id: None };
    host.change(|it| it.checked(&write, it.case().begin_read(now), Err(failure), request()))
        .unwrap();
    assert!(host.write().due().is_some_and(|due| due > now));
    host.check(&write);
    assert_eq!(host.write().due(), None);
}

#[test]
fn nothing_leaves_on_a_read_that_a_newer_one_or_the_clock_has_overtaken() {
    for overtaken_by_a_read in [true, false] {
        let mut host = Host::new();
        let write = host.propose();
        host.change(|it| it.approve(&write, None)).unwrap();
        let (began, slow) = (host.began(), host.reading());
        host.refund("re_dashboard", None);
        host.pass(if overtaken_by_a_read { SECOND } else { HOUR });
        if overtaken_by_a_read {
            host.look_up();
        }
        let pursuit = host.change(|it| it.checked(&write, began, Ok(slow), request())).unwrap();
        assert!(!matches!(pursuit, Pursuit::Send(_)));
        host.check(&write);
        assert_eq!(host.write().state, WriteState::Withdrawn);
    }
}

#[test]
fn a_lookup_that_began_before_an_unlink_brings_nothing_back() {
    let mut host = Host::new();
    let target = Target::Customer { id: "cus_stranger".into() };
    host.change(|it| it.link(target.clone(), None, None)).unwrap();
    let (began, slow) = (host.began(), host.reading());
    host.pass(SECOND);
    host.change(|it| it.unlink(target)).unwrap();
    host.tell(|it| it.looked_up(began, Ok(slow)));
    assert!(host.case.evidence.payments().is_empty() && host.case.evidence.coverage().is_none());
    host.look_up();
    assert_eq!(host.case.evidence.payments().len(), 2);
}

#[test]
fn nothing_leaves_when_its_own_read_disagrees_with_a_newer_one() {
    let mut host = Host::new();
    let lagging = host.reading();
    host.refund("re_dashboard", None);
    let write = host.propose();
    host.change(|it| it.approve(&write, None)).unwrap();
    let began = host.began();
    host.pass(SECOND);
    host.look_up();
    host.change(|it| it.checked(&write, began, Ok(lagging), request())).unwrap();
    assert_eq!(host.write().state, WriteState::Withdrawn);
}

#[test]
fn an_attempt_refused_after_its_resend_has_left_does_not_fail_the_write() {
    let (mut host, write) = with_a_write_in_flight();
    assert!(matches!(host.check(&write), Pursuit::Send(resend) if resend.attempt == 1));
    host.sent(&write, 0, rate_limited());
    assert_eq!(host.write().state, WriteState::Unresolved);
    let refund = host.refund("re_1", Some(&write));
    host.sent(&write, 1, SendOutcome::Refunded { refund });
    assert_eq!(host.write().state, WriteState::Confirmed);
}

#[test]
fn an_approval_lapses_after_a_day_and_one_more_approval_revives_the_write() {
    let mut host = Host::new();
    let write = host.propose();
    host.change(|it| it.approve(&write, None)).unwrap();
    host.pass(DAY);
    assert_eq!((host.check(&write), host.write().state), (Pursuit::Rest, WriteState::Proposed));
    host.dispatch(&write);
}

#[test]
fn a_write_leaves_and_is_resent_only_from_the_desk_that_approved_it() {
    let mut host = Host::new();
    let write = host.propose();
    host.change(|it| it.approve(&write, None)).unwrap();
    for _first_attempt_then_resend in 0..2 {
        let own = std::mem::replace(&mut host.desk, "desk_2".into());
        assert_eq!(host.check(&write), Pursuit::Rest);
        host.desk = own;
        assert!(matches!(host.check(&write), Pursuit::Send(_)));
    }
}

#[test]
fn a_refund_counts_towards_the_limit_for_24_hours() {
    let (mut host, first) = with_a_write_in_flight();
    let refund = host.refund("re_1", Some(&first));
    host.sent(&first, 0, SendOutcome::Refunded { refund });
    host.propose();
    for (later, earlier) in [(DAY - SECOND, 900), (SECOND, 0)] {
        host.pass(later);
        let rule = host.in_context(|cx| host.case.rule(&host.case.writes[1], &cx));
        assert_eq!(rule, Rule::WithinLimit { limit: 10_000, earlier });
    }
}

#[test]
fn a_refund_is_watched_for_thirty_days_with_few_reads() {
    let (mut host, write) = with_a_write_in_flight();
    let (refund, sent_at) = (host.refund("re_1", Some(&write)), host.now);
    host.sent(&write, 0, SendOutcome::Refunded { refund });
    let mut reads = 0;
    while let Some(due) = host.write().due() {
        (host.now, reads) = (due, reads + 1);
        host.check(&write);
    }
    assert_eq!((host.now.since(sent_at), reads), (30 * DAY, 16));
}
