//! Rare orders of events, each spelled out.

use std::time::Duration;

use counterfoil_domain::actions::{NewWrite, RefundAction, RefundReason};
use counterfoil_domain::case::{Case, CaseState, Write};
use counterfoil_domain::decide::{Command, Effect};
use counterfoil_domain::events::{
    Event, Rule, SendOutcome, Sent, StopCause, StopReason, Target, WriteState,
};
use counterfoil_domain::rules::policy;
use counterfoil_domain::view::{self, CaseRow};
use counterfoil_facts::payments::{ReadFailure, ReadFailureKind, Refund, RefundStatus};
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use counterfoil_facts::{Code, WriteId};
use serde_json::json;

use crate::host::{Host, call, turn, words};

const SECOND: Duration = Duration::from_secs(1);

impl Host {
    pub fn propose(&mut self) -> WriteId {
        self.look_up();
        let (payment, reason) = ("ch_1".into(), RefundReason::Duplicate);
        let write = NewWrite::Refund(RefundAction { payment, amount: 900, reason, payer: None });
        self.tell(Command::Propose { write, explanation: words("A duplicate.") });
        self.case.writes.last().unwrap().id().clone()
    }

    pub fn dispatch(&mut self, write: &WriteId) {
        self.approve(write).unwrap();
        assert!(matches!(self.check(write), Effect::Send(_)));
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
    host.tell(Command::Close);
    host.propose();
    host.tell(Command::Close);
    assert_eq!((host.write().state, host.case.state()), (WriteState::Withdrawn, CaseState::Closed));
}

#[test]
fn another_desk_puts_off_a_rate_limited_write_whose_sender_is_gone() {
    let (mut host, write) = with_a_write_in_flight();
    assert!(matches!(host.sent(&write, 0, rate_limited()), Effect::Again(_)));
    host.desk = "desk_2".into();
    assert_eq!(host.check(&write), Effect::Rest);
    assert_eq!(host.write().state, WriteState::Prepared);
    host.pass(HOUR);
    assert_eq!(host.check(&write), Effect::Rest, "only its own desk sends it");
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
    host.tell(Command::MatchRefund { write: write.clone(), refund: "re_dashboard".into() });
    (host, write)
}

#[test]
fn a_matched_write_that_lands_after_all_is_recorded_with_its_own_refund() {
    for by_reply in [true, false] {
        let (mut host, write) = with_a_matched_write();
        host.tell(Command::Close);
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
    let epoch = host.start_run().unwrap();
    let Effect::Ask(ask) = host.advance(epoch) else { panic!("the driver is asked first") };
    let input =
        json!({ "payment_id": "ch_1", "amount": 900, "reason": "duplicate", "explanation": "" });
    let turn = turn(StopReason::ToolUse, vec![call("toolu_1", "propose_refund", &input)]);
    host.tell(Command::TakeTurn { asked: ask.mark, turn: Box::new(turn), ms: 1_000 });
    assert_eq!(host.advance(epoch), Effect::Rest);
    let write = host.write().id().clone();
    host.dispatch(&write);
    let refund = host.refund("re_1", Some(&write));
    host.sent(&write, 0, SendOutcome::Refunded { refund });
    host.tell(Command::Close);
    host.fail_refund();
    host.check(&write);
    assert_eq!(host.case.stop().map(|stop| stop.reason), Some(StopCause::RefundFailed));
    assert_eq!(CaseRow::of(&host.case).attention, view::Attention::Agent);
}

#[test]
fn only_a_read_that_succeeds_ends_the_watch() {
    let (mut host, write) = with_a_write_in_flight();
    let refund = host.refund("re_1", Some(&write));
    host.sent(&write, 0, SendOutcome::Refunded { refund });
    host.pass(31 * DAY);
    let (kind, now) = (ReadFailureKind::TimedOut, host.now);
    let failure = ReadFailure { kind, message: "No answer.".into(), request_id: None };
    host.checked(&write, host.began(), Err(failure));
    assert!(host.write().due().is_some_and(|due| due > now));
    host.check(&write);
    assert_eq!(host.write().due(), None);
}

#[test]
fn nothing_leaves_on_a_read_that_a_newer_one_or_the_clock_has_overtaken() {
    for overtaken_by_a_read in [true, false] {
        let mut host = Host::new();
        let write = host.propose();
        host.approve(&write).unwrap();
        let (began, slow) = (host.began(), host.reading());
        host.refund("re_dashboard", None);
        host.pass(if overtaken_by_a_read { SECOND } else { HOUR });
        if overtaken_by_a_read {
            host.look_up();
        }
        let effect = host.checked(&write, began, Ok(slow));
        assert!(!matches!(effect, Effect::Send(_)));
        host.check(&write);
        assert_eq!(host.write().state, WriteState::Withdrawn);
    }
}

#[test]
fn a_lookup_that_began_before_an_unlink_brings_nothing_back() {
    let mut host = Host::new();
    let target = Target::Customer { id: "cus_stranger".into() };
    host.tell(Command::Link { target: target.clone(), billed: None, verified: None });
    let (began, slow) = (host.began(), host.reading());
    host.pass(SECOND);
    host.tell(Command::Unlink { target });
    host.looked_up(began, slow);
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
    host.approve(&write).unwrap();
    let began = host.began();
    host.pass(SECOND);
    host.look_up();
    host.checked(&write, began, Ok(lagging));
    assert_eq!(host.write().state, WriteState::Withdrawn);
}

#[test]
fn an_attempt_refused_after_its_resend_has_left_does_not_fail_the_write() {
    let (mut host, write) = with_a_write_in_flight();
    assert!(matches!(host.check(&write), Effect::Send(resend) if resend.attempt == 1));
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
    host.approve(&write).unwrap();
    host.pass(DAY);
    assert_eq!((host.check(&write), host.write().state), (Effect::Rest, WriteState::Proposed));
    host.dispatch(&write);
}

#[test]
fn a_write_leaves_and_is_resent_only_from_the_desk_that_approved_it() {
    let mut host = Host::new();
    let write = host.propose();
    host.approve(&write).unwrap();
    for _first_attempt_then_resend in 0..2 {
        let own = std::mem::replace(&mut host.desk, "desk_2".into());
        assert_eq!(host.check(&write), Effect::Rest);
        host.desk = own;
        assert!(matches!(host.check(&write), Effect::Send(_)));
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
        let rule = host.in_context(|cx| policy::rule(&host.case, &host.case.writes[1], &cx));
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

#[test]
fn where_nothing_makes_a_resend_safe_a_person_is_asked() {
    let mut host = Host::new();
    host.guarantees.resend_safe_for_s = None;
    let write = host.propose();
    host.dispatch(&write);
    // What the attempt recorded counts, and not what the provider promises later.
    host.guarantees.resend_safe_for_s = Some(3_600);
    assert_eq!(host.check(&write), Effect::Rest);
    assert_eq!((host.write().state, host.write().attempts.len()), (WriteState::Unresolved, 1));
    assert!(host.write().why.as_ref().unwrap().contains("could pay twice"));
}

#[test]
fn a_step_of_a_write_or_an_attempt_that_the_case_lacks_is_an_error() {
    let (mut host, write) = with_a_write_in_flight();
    let sent = Sent::kept_back("Never sent.");
    for (write, attempt) in [("wr_unknown".into(), 0), (write, 1)] {
        let refusal = host.give(Command::Sent { write, attempt, sent: sent.clone() }).unwrap_err();
        assert!(matches!(refusal.code, Code::Damaged | Code::NotFound), "{refusal}");
    }
    let mut entries = host.journal.clone();
    entries.retain(|entry| !matches!(entry.event, Event::WriteProposed { .. }));
    assert_eq!(Case::after(host.case.id, &entries).unwrap_err().code, Code::Damaged);
}
