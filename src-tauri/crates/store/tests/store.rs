//! What every store has to do. Two handles on one store stand for two processes.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;

use counterfoil_domain::case::{Case, Event};
use counterfoil_domain::journal::{Document, Entry, Head, Record, Stream};
use counterfoil_domain::money::{Currency, Money};
use counterfoil_domain::view::{Attention, CaseRow};
use counterfoil_domain::workspace::Actor;
use counterfoil_domain::writes::{WriteKind, WriteRow, WriteState};
use counterfoil_domain::{Code, Time};
use counterfoil_store::*;
use tempfile::TempDir;

fn two_handles() -> (Box<dyn Store>, Box<dyn Store>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let open = || Box::new(Sqlite::open(&folder.path().join("store.db")).unwrap());
    (open(), open(), folder)
}

fn keys(keys: &[&str]) -> BTreeSet<String> {
    keys.iter().map(|key| key.to_string()).collect()
}

fn write(case: &str, payment: &str, state: WriteState) -> WriteRow {
    WriteRow {
        id: format!("wr_{case}").into(),
        case: case.into(),
        kind: WriteKind::Refund,
        payment: payment.into(),
        money: Money::new(100, Currency::USD),
        state,
        refund: None,
        proposed_at: Time::default(),
        counted_at: None,
        due: None,
        revision: 1,
    }
}

/// Event `seq` of a case of the customer `kim`, decided in ignorance of any other case.
fn commit(case: &str, seq: u64, adjust: impl FnOnce(&mut CaseCommit)) -> Commit {
    let stream = Stream::Case(case.into());
    let entry =
        Entry {
            actor: Actor::Host, at: Time::default(), event: Event::Noted { text: "é".into() }
        };
    let record = Head { seq: seq - 1, hash: String::new() }.seal(&stream, &entry, || "salt".into());
    let mut index = CaseCommit {
        guard: Guard { workspace_seq: 0, customer_keys: keys(&["kim"]), revisions: 0 },
        row: Case::new(case.into()).row(),
        wants_resuming: false,
        writes: Vec::new(),
        keys: Some(keys(&["kim"])),
        search_text: None,
        sources: BTreeSet::new(),
        summary: None,
        erases: false,
    };
    adjust(&mut index);
    Commit {
        stream,
        records: vec![record.unwrap()],
        documents: vec![Document::of(&case)],
        case: Some(index),
        credential: None,
    }
}

#[tokio::test]
async fn an_append_names_the_next_sequence_number_and_comes_back_whole() {
    let (one, other, _folder) = two_handles();
    let first = commit("a", 1, |_| {});
    one.commit(first.clone()).await.unwrap();
    for seq in [1, 3] {
        assert_eq!(other.commit(commit("a", seq, |_| {})).await.unwrap_err().code, Code::Conflict);
    }
    assert_eq!(other.read(&first.stream, 0).await.unwrap(), first.records);
    assert_eq!(other.read(&first.stream, 1).await.unwrap(), []);
    assert_eq!(other.document(&first.documents[0].digest).await.unwrap().as_deref(), Some("\"a\""));
}

#[tokio::test]
async fn a_decision_that_missed_another_write_or_a_policy_change_is_refused_and_leaves_nothing() {
    let (one, other, _folder) = two_handles();
    let earlier = write("a", "ch_1", WriteState::Prepared);
    one.commit(commit("a", 1, |it| it.writes.push(earlier.clone()))).await.unwrap();

    let ignorant = commit("b", 1, |_| {});
    assert_eq!(other.commit(ignorant.clone()).await.unwrap_err().code, Code::Conflict);
    assert_eq!(other.read(&ignorant.stream, 0).await.unwrap(), []);
    assert_eq!(other.document(&ignorant.documents[0].digest).await.unwrap(), None);

    let of_kim = WriteQuery::Customer { keys: keys(&["lee", "kim"]), except: "b".into() };
    assert_eq!(other.writes(of_kim).await.unwrap(), [earlier]);
    other.commit(commit("b", 1, |it| it.guard.revisions = 1)).await.unwrap();

    one.commit(Commit { stream: Stream::Workspace, case: None, ..commit("w", 1, |_| {}) })
        .await
        .unwrap();
    let under_old_policy = commit("b", 2, |it| it.guard.revisions = 1);
    assert_eq!(other.commit(under_old_policy).await.unwrap_err().code, Code::Conflict);
}

#[tokio::test]
async fn a_payment_has_one_unfinished_write_even_across_customers() {
    let (store, _, _folder) = two_handles();
    let with_write = |case, seq, state| {
        commit(case, seq, |it| {
            it.guard.customer_keys.clear();
            it.writes.push(write(case, "ch_1", state));
        })
    };
    store.commit(with_write("a", 1, WriteState::Unresolved)).await.unwrap();
    let second = with_write("b", 1, WriteState::Proposed);
    assert_eq!(store.commit(second.clone()).await.unwrap_err().code, Code::Conflict);
    store.commit(with_write("a", 2, WriteState::Confirmed)).await.unwrap();
    store.commit(second).await.unwrap();
}

#[tokio::test]
async fn a_lease_has_one_holder_at_a_time() {
    let (one, other, _folder) = two_handles();
    let held = one.lease("../a").await.unwrap();
    assert!(held.is_some() && other.lease("../a").await.unwrap().is_none());
    assert!(other.lease("b").await.unwrap().is_some());
    drop(held);
    assert!(other.lease("../a").await.unwrap().is_some());
}

#[tokio::test]
async fn a_subscriber_hears_of_another_handles_commit() {
    let (one, other, _folder) = two_handles();
    let mut changes = one.changes();
    changes.changed().await.unwrap();
    other.commit(commit("a", 1, |_| {})).await.unwrap();
    tokio::time::timeout(std::time::Duration::from_secs(60), changes.changed())
        .await
        .unwrap()
        .unwrap();
}

#[tokio::test]
async fn needs_me_depends_on_who_asks() {
    let (store, _, _folder) = two_handles();
    for (case, attention, assignee) in [
        ("anyones", Attention::Agent, None),
        ("gils", Attention::Agent, Some("gil")),
        ("second", Attention::SecondApprover, Some("gil")),
    ] {
        let row = CaseRow {
            attention,
            assignee: assignee.map(Into::into),
            ..Case::new(case.into()).row()
        };
        store.commit(commit(case, 1, |it| it.row = row)).await.unwrap();
    }
    for (name, works, supervises, expected) in [
        ("gil", true, false, &["gils", "anyones"][..]),
        ("sue", true, true, &["second", "anyones"]),
        ("rex", false, false, &[]),
    ] {
        let viewer = Viewer { name: name.into(), works, supervises };
        let query = CaseQuery { filter: CaseFilter::NeedsMe, ..CaseQuery::default() };
        let rows = store.cases(&query, &viewer).await.unwrap();
        assert_eq!(rows.iter().map(|row| row.id.as_str()).collect::<Vec<_>>(), expected);
        let counts = store.counts(&viewer).await.unwrap();
        assert_eq!((counts.needs_me, counts.waiting, counts.open), (expected.len() as u64, 1, 3));
    }
}

#[tokio::test]
async fn a_source_belongs_to_one_case() {
    let (one, other, _folder) = two_handles();
    one.commit(commit("a", 1, |it| it.sources = keys(&["mail"]))).await.unwrap();
    let again = commit("b", 1, |it| it.sources = keys(&["fresh", "mail"]));
    assert_eq!(other.commit(again.clone()).await.unwrap_err().code, Code::AlreadyExists);
    assert_eq!(other.read(&again.stream, 0).await.unwrap(), []);
    let held = other.sources(&keys(&["fresh", "mail"])).await.unwrap();
    assert_eq!(Vec::from_iter(held), [("mail".into(), "a".into())]);
}

#[tokio::test]
async fn summaries_come_in_pages_by_opening() {
    let (store, _, _folder) = two_handles();
    for (case, opened) in [("early", 9), ("c", 10), ("b", 11), ("a", 11), ("late", 12)] {
        let opening = commit(case, 1, |it| {
            (it.row.opened, it.summary) = (Time::from_millis(opened), Some(format!("{opened}")));
        });
        store.commit(opening).await.unwrap();
    }
    let (after, until) = ((Time::from_millis(10), "".into()), Time::from_millis(12));
    let first = store.summaries(&SummaryQuery { after, until, limit: 2 }).await.unwrap();
    let after = (first[1].opened, first[1].id.clone());
    let second = store.summaries(&SummaryQuery { after, until, limit: 2 }).await.unwrap();
    let all: Vec<_> =
        first.iter().chain(&second).map(|it| (it.id.as_str(), it.summary.as_deref())).collect();
    assert_eq!(all, [("c", Some("10")), ("a", Some("11")), ("b", Some("11"))]);
}

#[tokio::test]
async fn batches_are_listed_apart_from_cases() {
    let (store, _, _folder) = two_handles();
    store.commit(commit("case_a", 1, |_| {})).await.unwrap();
    for seq in [1, 2] {
        let stream = Stream::Batch("batch_a".into());
        store.commit(Commit { stream, case: None, ..commit("x", seq, |_| {}) }).await.unwrap();
    }
    assert_eq!(store.batches().await.unwrap(), ["batch_a".into()]);
}

#[tokio::test]
async fn erasure_drops_one_cases_words_and_a_backup_holds_what_is_left() {
    let (store, _, folder) = two_handles();
    let (erased, kept) = (commit("a", 1, |_| {}), commit("b", 1, |_| {}));
    for change in [erased.clone(), kept.clone(), commit("a", 2, |it| it.erases = true)] {
        store.commit(change).await.unwrap();
    }
    store.scrub().await.unwrap();
    let copy = folder.path().join("copy.db");
    store.back_up(&copy).await.unwrap();
    for store in [store, Box::new(Sqlite::open(&copy).unwrap())] {
        let expected = Record { erasable: None, ..erased.records[0].clone() };
        assert_eq!(store.read(&erased.stream, 0).await.unwrap()[0], expected);
        assert_eq!(store.read(&kept.stream, 0).await.unwrap(), kept.records);
    }
}
