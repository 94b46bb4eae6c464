use counterfoil_domain::actions::Receipt;
use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::{Guarantees, Request, WriteStep};
use counterfoil_domain::journal::Stream;
use counterfoil_domain::view::Attention;
use counterfoil_facts::payments::{Refund, RefundStatus};
use counterfoil_facts::{Code, Time};
use counterfoil_ports::{CaseFilter, CaseQuery, SummaryQuery, Viewer, WriteQuery};

use crate::rig::{Rig, keys, note, proposed, step};

async fn names(rig: &Rig, query: &CaseQuery, viewer: &Viewer) -> Vec<String> {
    let rows = rig.other.cases(query, viewer).await.unwrap();
    rows.iter().map(|row| row.id.as_str().replace("case_", "")).collect()
}

pub async fn needs_me_depends_on_who_asks(rig: Rig) {
    for (case, attention, assignee) in [
        ("anyones", Attention::Agent, None),
        ("gils", Attention::Agent, Some("gil")),
        ("second", Attention::SecondApprover, Some("gil")),
    ] {
        let assignee = assignee.map(Into::into);
        rig.put(case, &[note()], |it| (it.row.attention, it.row.assignee) = (attention, assignee))
            .await;
    }
    for (name, works, supervises, expected) in [
        ("gil", true, false, &["gils", "anyones"][..]),
        ("sue", true, true, &["second", "anyones"]),
        ("rex", false, false, &[]),
    ] {
        let viewer = Viewer { name: name.into(), works, supervises };
        let query = CaseQuery { filter: CaseFilter::NeedsMe, ..CaseQuery::default() };
        assert_eq!(names(&rig, &query, &viewer).await, expected);
        let counts = rig.other.counts(&viewer).await.unwrap();
        assert_eq!((counts.needs_me, counts.waiting, counts.open), (expected.len() as u64, 1, 3));
    }
}

pub async fn a_search_needs_every_word_in_any_letter_case(rig: Rig) {
    for (case, text) in [("a", "Zoë ÉCRIT: 100% sure"), ("b", "Order_7 of O'Neil, sure\0")] {
        let address = keys(&[&format!("address:{case}@example.com")]);
        rig.put(case, &[note()], |it| {
            (it.search_text, it.keys) = (Some(text.into()), Some(address))
        })
        .await;
    }
    let viewer = Viewer { name: "gil".into(), works: true, supervises: false };
    for (search, expected) in [
        ("SURE", &["b", "a"][..]),
        ("écrit ZOË", &["a"]),
        ("%", &["a"]),
        ("_ o'neil", &["b"]),
        ("zoë order", &[]),
    ] {
        let query = CaseQuery { search: Some(search.into()), ..CaseQuery::default() };
        assert_eq!(names(&rig, &query, &viewer).await, expected, "{search}");
    }
    let by_address = CaseQuery { email: Some("A@Example.com".into()), ..CaseQuery::default() };
    assert_eq!(names(&rig, &by_address, &viewer).await, ["a"]);
    let second_page = CaseQuery { limit: Some(1), offset: 1, ..CaseQuery::default() };
    assert_eq!(names(&rig, &second_page, &viewer).await, ["a"]);
}

/// A team's database derives the row for itself, and has to arrive at the domain's.
pub async fn a_writes_row_follows_its_steps(rig: Rig) {
    let one = |taken| vec![step("wr_a", taken)];
    let request = Request { method: Default::default(), path: "/".into(), body: String::new() };
    let sent = || {
        one(WriteStep::Submitted {
            desk: "d".into(),
            request: request.clone(),
            provider_time: None,
            guarantees: Guarantees { resend_safe_for_s: Some(60) },
        })
    };
    let made = Refund::new("re_1".into(), RefundStatus::Pending, 100, Time::default());
    for events in [
        vec![proposed("wr_a", "ch_1")],
        rig.approved("wr_a").await,
        one(WriteStep::Returned),
        rig.approved("wr_a").await,
        sent(),
        one(WriteStep::Postponed { why: "busy".into() }),
        sent(),
        one(WriteStep::PassedOn),
        rig.approved("wr_a").await,
        sent(),
        one(WriteStep::Unresolved { why: "lost".into(), doubt: None }),
        one(WriteStep::TakenOver { desk: "e".into() }),
        one(WriteStep::Checked),
        sent(),
        one(WriteStep::Abandoned { why: "late".into() }),
        one(WriteStep::Confirmed {
            receipt: Receipt::Refunded(Refund { write: Some("wr_a".into()), ..made }),
        }),
        one(WriteStep::Listed { began: Time::default(), provider_time: None }),
        one(WriteStep::RefundFailed),
    ] {
        let commit = rig.commit("a", &events, |_| {}).await;
        let expected = commit.case.clone().unwrap().writes;
        rig.one.commit(commit).await.unwrap();
        let stored = rig.other.writes(WriteQuery::One("wr_a".into())).await.unwrap();
        assert_eq!(stored, expected, "after {events:?}");
        let watched = rig.other.writes(WriteQuery::Watched { limit: 9 }).await.unwrap();
        assert_eq!(watched.is_empty(), expected[0].due.is_none());
    }
}

pub async fn a_source_belongs_to_one_case(rig: Rig) {
    rig.put("a", &[note()], |it| it.sources = keys(&["mail"])).await;
    let again = rig.commit("b", &[note()], |it| it.sources = keys(&["fresh", "mail"])).await;
    assert_eq!(rig.other.commit(again.clone()).await.unwrap_err().code, Code::AlreadyExists);
    assert_eq!(rig.other.read(&again.stream, 0).await.unwrap(), []);
    let held = rig.other.sources(&keys(&["fresh", "mail"])).await.unwrap();
    assert_eq!(Vec::from_iter(held), [("mail".into(), "case_a".into())]);
}

pub async fn summaries_come_in_pages_by_opening(rig: Rig) {
    for (case, opened) in [("early", 9), ("c", 10), ("b", 11), ("a", 11), ("late", 12)] {
        rig.put(case, &[note()], |it| {
            (it.row.opened, it.summary) = (Time::from_millis(opened), Some(format!("{opened}")));
        })
        .await;
    }
    let (after, until) = ((Time::from_millis(10), "".into()), Time::from_millis(12));
    let first = rig.other.summaries(&SummaryQuery { after, until, limit: 2 }).await.unwrap();
    let after = (first[1].opened, first[1].id.clone());
    let second = rig.other.summaries(&SummaryQuery { after, until, limit: 2 }).await.unwrap();
    let all: Vec<_> =
        first.iter().chain(&second).map(|it| (it.id.as_str(), it.summary.as_deref())).collect();
    assert_eq!(all, [("case_c", Some("10")), ("case_a", Some("11")), ("case_b", Some("11"))]);
}

pub async fn batches_are_listed_apart_from_cases(rig: Rig) {
    rig.put("a", &[note()], |_| {}).await;
    for _ in 0..2 {
        let commit = rig.appending(Stream::Batch("batch_a".into()), &[note()]).await;
        rig.one.commit(commit).await.unwrap();
    }
    assert_eq!(rig.other.batches().await.unwrap(), ["batch_a".into()]);
}

pub async fn the_worker_is_given_its_cases_oldest_first_until_it_is_done_with_them(rig: Rig) {
    rig.put("z_arrived", &[note()], |it| it.row.arrived = true).await;
    rig.put("a_persons", &[note()], |_| {}).await;
    rig.put("closed", &[note()], |it| (it.row.errand, it.row.state) = (true, CaseState::Closed))
        .await;
    rig.put("stranded", &[note()], |it| it.row.stranded = true).await;
    let given = async || -> Vec<String> {
        let rows = rig.other.cases_for_the_worker().await.unwrap();
        rows.iter().map(|row| row.id.as_str().replace("case_", "")).collect()
    };
    assert_eq!(given().await, ["z_arrived", "closed", "stranded"]);
    rig.put("z_arrived", &[note()], |_| {}).await;
    rig.put("a_persons", &[note()], |it| it.row.errand = true).await;
    assert_eq!(given().await, ["a_persons", "closed", "stranded"]);
}

pub async fn a_mark_keeps_its_last_value_and_is_found_by_the_very_start_of_its_key(rig: Rig) {
    let written = r#"{"b": "é\u0000'", "a": 1}"#;
    for (key, json) in [("a.x", "1"), ("a.y", "2"), ("A.z", "3"), ("ba.x", "4"), ("a.x", written)] {
        rig.one.set_mark(key, json).await.unwrap();
    }
    let found = Vec::from_iter(rig.other.marks("a.").await.unwrap());
    assert_eq!(found, [("a.x".into(), written.into()), ("a.y".into(), "2".into())]);
    for (prefix, count) in [("", 4), ("a_", 0), ("%", 0), ("a.x", 1), ("a.xx", 0)] {
        assert_eq!(rig.other.marks(prefix).await.unwrap().len(), count, "{prefix}");
    }
}
