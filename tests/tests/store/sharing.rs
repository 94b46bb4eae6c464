//! SQLite's commits that share a transaction.

use counterfoil_facts::Code;
use futures_util::future::join_all;
use rusqlite::Connection;

use crate::rig::{Rig, keys, note, proposed};

#[tokio::test]
async fn a_commit_that_meets_a_fault_of_the_file_does_not_take_the_others_with_it() {
    let rig = Rig::sqlite().await;
    rig.put("damaged", &[proposed("wr_a", "ch_1")], |it| it.keys = Some(keys(&["lee"]))).await;
    let mut commits = Vec::new();
    for name in ["a", "refused", "b", "c", "d"] {
        commits.push(rig.commit(name, &[note()], |_| {}).await);
    }
    commits[3].case.as_mut().unwrap().guard.customer_keys = keys(&["lee"]);
    let db = Connection::open(rig.folder.path().join("workspace.db")).unwrap();
    db.execute_batch(
        "UPDATE writes SET json = '{}';
         CREATE TRIGGER fault BEFORE INSERT ON events WHEN new.stream = 'case_refused'
         BEGIN SELECT raise(ABORT, 'a fault'); END;
         BEGIN IMMEDIATE;",
    )
    .unwrap();

    // All of them are in the queue before the first can begin.
    let all = join_all(commits.iter().map(|commit| rig.one.commit(commit.clone())));
    let (answers, ()) = tokio::join!(biased; all, async { db.execute_batch("COMMIT").unwrap() });
    let codes = Vec::from_iter(answers.iter().map(|it| Some(it.as_ref().err()?.code)));
    assert_eq!(codes, [None, Some(Code::Storage), None, Some(Code::Damaged), None]);
    for (commit, code) in commits.iter().zip(codes) {
        let stored = rig.other.read(&commit.stream, 0).await.unwrap();
        assert_eq!(stored.len(), usize::from(code.is_none()));
    }
}
