//! What is stored gives the same case back, shows any tampering, and can lose its words.

use std::collections::BTreeSet;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::Event;
use counterfoil_domain::journal::{Actor, Entry, Head, Record, Stream};
use counterfoil_domain::rules::erasure;
use counterfoil_domain::view::{CaseRow, CaseView};
use counterfoil_domain::workspace::WorkspaceEvent;
use counterfoil_facts::time::MINUTE;
use counterfoil_facts::{Code, Result, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::host::{PLANTED, replay, words};
use crate::life::live;

const SEEDS: u64 = 150;

fn stream() -> Stream {
    Stream::Case("case_1".into())
}

fn open(records: &[Record]) -> Result<(Vec<Entry<Event>>, Head)> {
    let mut head = Head::default();
    let entries = records.iter().map(|record| head.open(&stream(), record));
    Ok((entries.collect::<Result<_>>()?, head))
}

#[test]
fn the_stored_events_give_back_the_live_case() {
    let mut kinds = BTreeSet::new();
    for seed in 0..SEEDS {
        let mut host = live(seed, |_, _| {});
        crate::life::correspond(&mut host);
        host.actor = Actor::Person("ada".into());
        host.tell(Command::CommentOnStep { seq: 1, text: words(PLANTED) });
        host.tell(Command::Review { score: 3, comment: None });
        let erasable = erasure::may_be_erased(&host.case);
        assert_eq!(host.give(Command::Erase).map(drop), erasable, "seed {seed}");
        let records = host.records();
        let (entries, _) = open(&records).unwrap();
        assert_eq!(entries, host.journal, "seed {seed}");
        let seen =
            |case: &Case| host.in_context(|cx| json!([CaseView::of(case, &cx), CaseRow::of(case)]));
        let replayed = replay(&entries);
        assert_eq!(seen(&replayed), seen(&host.case), "seed {seed}");
        assert_eq!(replayed.run.history(), host.case.run.history(), "seed {seed}");
        kinds.extend(records.iter().map(|it| it.kind.split('.').next().unwrap().to_owned()));
    }
    // Serde's complaint about an unknown kind lists every known one.
    let complaint = serde_json::from_value::<Event>(json!({ "kind": "" })).unwrap_err().to_string();
    let every: BTreeSet<_> = complaint.split('`').skip(3).step_by(2).map(str::to_owned).collect();
    assert_eq!(kinds, every);
}

fn money_record(case: &Case) -> Value {
    let writes = case.writes.iter().map(|write| {
        let approvals: Vec<_> = write.approvals.iter().map(|it| (&it.by, it.at, it.rule)).collect();
        let attempts: Vec<_> = write.attempts.iter().map(|it| (&it.desk, &it.request)).collect();
        json!([
            write.row(&case.id),
            write.proposal.action,
            write.proposal.basis,
            approvals,
            attempts
        ])
    });
    let payments = case.evidence.payments().iter();
    let payments = payments.map(|it| json!([it.id, it.status, it.money(), it.created, it.refunds]));
    writes.chain(payments).collect()
}

#[test]
fn an_erased_case_still_verifies_and_keeps_its_money_record_and_nobodys_words() {
    for seed in 0..SEEDS {
        let mut host = live(seed, |_, _| {});
        crate::life::correspond(&mut host);
        host.actor = Actor::Person("ada".into());
        host.tell(Command::CommentOnStep { seq: 1, text: words(PLANTED) });
        host.tell(Command::Review { score: 3, comment: Some(words(PLANTED)) });
        let mut records = host.records();
        let (_, head) = open(&records).unwrap();
        for record in &mut records {
            record.erasable = None;
            assert!(!format!("{record:?}").contains(PLANTED), "seed {seed}: {record:?}");
        }
        let (entries, erased_head) = open(&records).unwrap();
        assert_eq!(erased_head, head, "seed {seed}");
        let erased = replay(&entries);
        assert_eq!(money_record(&erased), money_record(&host.case), "seed {seed}");
        assert_eq!(
            host.in_context(|cx| CaseView::of(&erased, &cx)).state,
            host.case.state(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_changed_dropped_or_moved_record_is_refused_by_its_place() {
    let tamperings: [fn(&mut Vec<Record>, usize); 14] = [
        |all, at| all[at].seq += 1,
        |all, at| all[at].kind.push('x'),
        |all, at| all[at].actor = "person:eve".into(),
        |all, at| all[at].at = all[at].at.plus(MINUTE),
        |all, at| all[at].format -= 1,
        |all, at| all[at].permanent.json.push(' '),
        |all, at| all[at].permanent.salt.push('0'),
        |all, at| all[at].erasable.as_mut().unwrap().json.push(' '),
        |all, at| (all[at].erasable, all[at].erasable_digest) = (None, String::new()),
        |all, at| all[at].hash.push('0'),
        |all, at| drop(all.remove(at)),
        |all, at| all.swap(at, at + 1),
        |all, at| {
            all.remove(at);
            all[at..].iter_mut().for_each(|record| record.seq -= 1);
        },
        |all, at| {
            all.swap(at, at + 1);
            (all[at].seq, all[at + 1].seq) = (all[at + 1].seq, all[at].seq);
        },
    ];
    for seed in 0..20 {
        let (records, mut rng) = (live(seed, |_, _| {}).records(), Rng::with_seed(seed));
        for (kind, tamper) in tamperings.iter().enumerate() {
            let (mut records, at) = (records.clone(), rng.usize(..records.len() - 1));
            tamper(&mut records, at);
            let refusal = open(&records).unwrap_err();
            assert_eq!(refusal.code, Code::Damaged, "seed {seed}, tampering {kind}");
            let place = format!("Event {} of case_1 ", at + 1);
            assert!(
                refusal.message.starts_with(&place),
                "seed {seed}, tampering {kind}: {refusal}"
            );
        }
    }
}

#[test]
fn a_record_of_another_case_or_a_newer_format_is_refused_by_its_place() {
    let mut records = live(0, |_, _| {}).records();
    let refusal = Head::default().open::<Event>(&Stream::Case("case_2".into()), &records[0]);
    assert!(refusal.unwrap_err().message.starts_with("Event 1 of case_2 has been changed"));
    records[2].format += 1;
    let refusal = open(&records).unwrap_err();
    assert_eq!(refusal.code, Code::NewerFormat);
    assert!(refusal.message.starts_with("Event 3 of case_1 "), "{refusal}");
}

#[test]
fn people_and_policy_read_the_same_with_or_without_their_erasable_part() {
    let events = json!([
        { "kind": "created", "id": "ws_1", "mode": "live" },
        { "kind": "person_added", "person": "ann", "role": "agent" },
        { "kind": "role_changed", "person": "ann", "role": "admin" },
        { "kind": "person_disabled", "person": "ann" },
        { "kind": "person_enabled", "person": "ann" },
        { "kind": "passphrase_set", "person": "ann" },
        { "kind": "deputy_named", "person": "ann", "term": { "from": "2026-09-01", "until": "2026-09-02" } },
        { "kind": "wrong_passphrase", "person": "ann" },
        { "kind": "signed_in", "person": "ann" },
        { "kind": "setting_changed", "key": "policy.solo", "value": "true" },
        { "kind": "setting_set", "setting": { "phrase": { "phrase": "signature", "language": "de", "text": "Viele Grüße" } } },
        { "kind": "desk_setting_changed", "key": "stripe.account", "value": "acct_1" },
        { "kind": "key_stored", "provider": "stripe" },
        { "kind": "key_removed", "provider": "stripe" },
        { "kind": "account_added", "account": { "name": "eu", "provider": "paypal", "invoice_prefix": "WC-",
            "identity": { "id": "M1", "live": true, "payment": "8MC585209K746392H" } } },
        { "kind": "account_removed", "name": "eu" },
    ]);
    let mut head = Head::default();
    for event in serde_json::from_value::<Vec<WorkspaceEvent>>(events).unwrap() {
        let (entry, before) =
            (Entry { actor: Actor::Host, at: Time::default(), event }, head.clone());
        let whole = head.seal(&Stream::Workspace, &entry, || "salt".into()).unwrap();
        for record in [Record { erasable: None, ..whole.clone() }, whole] {
            assert_eq!(before.clone().open(&Stream::Workspace, &record).as_ref(), Ok(&entry));
        }
    }
}
