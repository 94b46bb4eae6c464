use counterfoil_domain::workspace::Setting;
use std::time::Duration;

use counterfoil_domain::actions::Receipt;
use counterfoil_domain::events::{Event, WriteStep};
use counterfoil_domain::journal::{Record, Stream};
use counterfoil_domain::workspace::WorkspaceEvent;
use counterfoil_facts::Code;
use counterfoil_ports::{CaseCommit, Store, WriteQuery};
use counterfoil_store::Sqlite;
use counterfoil_tests::office::ADMIN;
use futures_util::future::join_all;
use tokio::time::timeout;

use crate::rig::{Rig, keys, note, proposed, step};

const PATIENCE: Duration = Duration::from_secs(60);

pub async fn an_append_names_the_next_sequence_number_and_comes_back_whole(rig: Rig) {
    let first = rig.commit("a", &[note()], |_| {}).await;
    rig.one.commit(first.clone()).await.unwrap();
    let mut skipping = rig.commit("a", &[note(), note()], |_| {}).await;
    skipping.records.remove(0);
    for commit in [first.clone(), skipping] {
        assert_eq!(rig.other.commit(commit).await.unwrap_err().code, Code::Conflict);
    }
    assert_eq!(rig.other.read(&first.stream, 0).await.unwrap(), first.records);
    assert_eq!(rig.other.read(&first.stream, 1).await.unwrap(), []);
    let document = rig.other.document(&first.documents[0].digest).await.unwrap();
    assert_eq!(document.as_deref(), Some("\"a\""));
}

pub async fn a_decision_that_missed_another_write_or_a_policy_change_leaves_nothing(rig: Rig) {
    rig.put("a", &[proposed("wr_a", "ch_1")], |_| {}).await;

    let ignorant = rig.commit("b", &[note()], |_| {}).await;
    assert_eq!(rig.other.commit(ignorant.clone()).await.unwrap_err().code, Code::Conflict);
    assert_eq!(rig.other.read(&ignorant.stream, 0).await.unwrap(), []);
    assert_eq!(rig.other.document(&ignorant.documents[0].digest).await.unwrap(), None);

    let of_kim = WriteQuery::Customer { keys: keys(&["lee", "kim"]), except: "case_b".into() };
    let found = rig.other.writes(of_kim).await.unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.id.as_str())), ["wr_a"]);
    rig.put("b", &[note()], |it| it.guard.revisions = 1).await;

    let under_old_policy = rig.commit("b", &[note()], |it| it.guard.revisions = 1).await;
    let solo = WorkspaceEvent::SettingSet { setting: Setting::Solo(true) };
    rig.one.commit(rig.appending(Stream::Workspace, &[solo]).await).await.unwrap();
    assert_eq!(rig.other.commit(under_old_policy).await.unwrap_err().code, Code::Conflict);
}

pub async fn of_two_decisions_at_once_about_one_customer_one_is_refused(rig: Rig) {
    for round in 0..20 {
        let decision = async |side: &str| {
            let (name, customer) = (format!("{side}{round}"), keys(&[&round.to_string()]));
            let events = [proposed(&format!("wr_{name}"), &format!("ch_{name}"))];
            let own = |it: &mut CaseCommit| {
                (it.guard.customer_keys, it.keys) = (customer.clone(), Some(customer));
            };
            rig.commit(&name, &events, own).await
        };
        let (a, b) = (decision("a").await, decision("b").await);
        let (a, b) = tokio::join!(rig.one.commit(a), rig.other.commit(b));
        let refusals: Vec<_> = [a, b].into_iter().filter_map(|it| Some(it.err()?.code)).collect();
        assert_eq!(refusals, [Code::Conflict]);
    }
}

pub async fn a_payment_has_one_unfinished_write_even_across_customers(rig: Rig) {
    let nobodys = |it: &mut CaseCommit| (it.guard.customer_keys, it.keys) = (keys(&[]), None);
    rig.put("a", &[vec![proposed("wr_a", "ch_1")], rig.approved("wr_a").await].concat(), nobodys)
        .await;
    let second = rig.commit("b", &[proposed("wr_b", "ch_1")], nobodys).await;
    assert_eq!(rig.one.commit(second.clone()).await.unwrap_err().code, Code::Conflict);
    let adopted =
        [proposed("wr_c", "ch_1"), step("wr_c", WriteStep::Confirmed { receipt: Receipt::Voided })];
    rig.put("c", &adopted, nobodys).await;
    rig.put("a", &[step("wr_a", WriteStep::Rejected { why: "no".into() })], nobodys).await;
    rig.one.commit(second).await.unwrap();
}

pub async fn a_lease_has_one_holder_at_a_time(rig: Rig) {
    let held = rig.one.lease("../a").await.unwrap();
    assert!(held.is_some());
    for store in [&rig.one, &rig.other] {
        assert!(store.lease("../a").await.unwrap().is_none());
    }
    assert!(rig.other.lease("b").await.unwrap().is_some());
    drop(held);
    assert!(rig.one.lease("../a").await.unwrap().is_some());
    // Sooner than it would expire.
    let handed_over = async { while rig.other.lease("../a").await.unwrap().is_none() {} };
    timeout(Duration::from_secs(15), handed_over).await.unwrap();
}

pub async fn a_subscriber_hears_of_another_handles_commit(rig: Rig) {
    let mut changes = rig.one.changes();
    for name in ["a", "b", "c"] {
        let commit = rig.commit(name, &[note()], |_| {}).await;
        changes.mark_unchanged();
        rig.other.commit(commit).await.unwrap();
        timeout(PATIENCE, changes.changed()).await.unwrap().unwrap();
    }
}

pub async fn erasure_drops_one_cases_words_and_a_backup_holds_what_is_left(rig: Rig) {
    let erased = rig.commit("a", &[note()], |_| {}).await;
    let kept = rig.commit("b", &[note()], |_| {}).await;
    for commit in [&erased, &kept] {
        rig.one.commit(commit.clone()).await.unwrap();
    }
    rig.put("a", &[Event::Erased], |it| it.erases = true).await;
    rig.one.scrub().await.unwrap();
    let copy = rig.folder.path().join("copy.db");
    rig.one.back_up(&copy).await.unwrap();
    for store in [&*rig.other, &Sqlite::open(&copy).unwrap() as &dyn Store] {
        let expected = Record { erasable: None, ..erased.records[0].clone() };
        assert_eq!(store.read(&erased.stream, 0).await.unwrap()[0], expected);
        assert_eq!(store.read(&kept.stream, 0).await.unwrap(), kept.records);
        assert!(store.credential(&ADMIN.into()).await.unwrap().is_some());
        store.check().await.unwrap();
    }
}

pub async fn of_many_commits_at_once_only_the_refused_ones_are_lost(rig: Rig) {
    let mut commits = Vec::new();
    for number in 0..24 {
        // Every third is a second try at the same place in the stream before it.
        let name = (number - usize::from(number % 3 == 2)).to_string();
        commits.push(rig.commit(&name, &[note()], |_| {}).await);
    }
    let answers = join_all(commits.iter().map(|commit| rig.one.commit(commit.clone()))).await;
    let refusals: Vec<_> = answers.iter().filter_map(|it| Some(it.as_ref().err()?.code)).collect();
    assert_eq!(refusals, [Code::Conflict; 8]);
    for (commit, _) in commits.iter().zip(&answers).filter(|(_, answer)| answer.is_ok()) {
        assert_eq!(rig.other.read(&commit.stream, 0).await.unwrap(), commit.records);
    }
}
