//! Commits that arrive while another is on its way to the disk share the next transaction, and
//! its sync. None is answered before that sync.

use std::path::Path;
use std::sync::Arc;

use counterfoil_facts::{Code, Result};
use counterfoil_ports::Commit;
use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

use super::Sqlite;
use super::commit::apply;
use super::failure::Failure;

pub(super) type Queue = Arc<Mutex<Vec<Waiting>>>;

pub(super) struct Waiting {
    commit: Commit,
    answer: oneshot::Sender<Result<()>>,
}

impl Sqlite {
    pub(super) async fn commit_in_turn(&self, commit: Commit) -> Result<()> {
        let (answer, answered) = oneshot::channel();
        let first = {
            let mut queue = self.queue.lock();
            queue.push(Waiting { commit, answer });
            queue.len() == 1
        };
        // The first in the queue sends for the writer, which takes all that are there by then.
        if first {
            let queue = self.queue.clone();
            let writer = self.writer.clone();
            let path = self.path.clone();
            let changes = self.changes.clone();
            tokio::task::spawn_blocking(move || {
                let mut db = writer.lock();
                let group = std::mem::take(&mut *queue.lock());
                let answers = store(&mut db, &group, &path);
                drop(db);
                if answers.iter().any(Result::is_ok) {
                    changes.send_replace(());
                }
                for (waiting, answer) in group.into_iter().zip(answers) {
                    let _ = waiting.answer.send(answer);
                }
            });
        }
        let gone = "The store stopped before it had answered. Try again.";
        answered.await.map_err(|_| Code::Storage.because(gone))?
    }
}

/// What came of each commit. One that fails for its own reasons does not take the others with it.
fn store(db: &mut Connection, group: &[Waiting], path: &Path) -> Vec<Result<()>> {
    let outcome = match together(db, group) {
        Ok(Err(_)) if group.len() > 1 => {
            return group.chunks(1).flat_map(|alone| store(db, alone, path)).collect();
        }
        Ok(outcome) => outcome,
        Err(fault) => Err(fault.into()),
    };
    vec![outcome.map_err(|failure| failure.explain(path)); group.len()]
}

/// The outer failure is the transaction's, and the inner one is that of one commit in it.
fn together(db: &mut Connection, group: &[Waiting]) -> rusqlite::Result<Result<(), Failure>> {
    // There is one writer at a time, so this also locks every customer.
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match group.iter().try_for_each(|waiting| apply(&transaction, &waiting.commit)) {
        Ok(()) => transaction.commit().map(Ok),
        failed => Ok(failed),
    }
}
