//! The rows of the long tables. A screen asks again after every change, so a row is kept
//! until the indexes show that it may differ. Rows are only shown: no decision rests on one.

use std::collections::{BTreeSet, HashMap};

use counterfoil_domain::batch::Batch;
use counterfoil_domain::bulk::ReadyReply;
use counterfoil_domain::case::CaseState;
use counterfoil_domain::view::{CaseRow, WriteView};
use counterfoil_domain::workspace::Duty;
use counterfoil_domain::writes::WriteRow;
use counterfoil_facts::time::MINUTE;
use counterfoil_facts::{BatchId, CaseId, Code, Result, Time, WriteId};
use counterfoil_store::WriteQuery;
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use crate::Session;

#[derive(Default)]
pub(crate) struct Tables {
    writes: Mutex<HashMap<WriteId, Kept<WriteRow, WriteView>>>,
    replies: Mutex<HashMap<CaseId, Kept<CaseRow, ReadyReply>>>,
    pub ended_batches: Mutex<HashMap<BatchId, Batch>>,
}

struct Kept<R, V> {
    row: R,
    made: Moment,
    view: V,
}

#[derive(Clone, Copy)]
struct Moment {
    workspace_seq: u64,
    now: Time,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WaitingWrite {
    #[serde(flatten)]
    pub write: WriteView,
    /// The signed-in person's approval would take it further.
    pub mine: bool,
}

impl<R: PartialEq, V> Kept<R, V> {
    /// The age limit covers what no index shows, such as an approval that lapses.
    fn stands(&self, row: Option<&&R>, at: Moment) -> bool {
        row == Some(&&self.row)
            && at.workspace_seq == self.made.workspace_seq
            && at.now.since(self.made.now) < MINUTE
    }
}

impl Tables {
    /// For a case whose payments have been read again, which its row does not show.
    pub fn forget_reply(&self, id: &CaseId) {
        self.replies.lock().remove(id);
    }
}

impl Session {
    /// Oldest first.
    pub async fn waiting_writes(&self) -> Result<Vec<WaitingWrite>> {
        let (person, at) = (self.require(Duty::Read).await?, self.moment().await?);
        let (rows, kept) =
            (self.desk.0.store.writes(WriteQuery::Proposed).await?, &self.desk.0.tables.writes);
        {
            // One write's fate changes the rule for the same customer's others.
            let by_id: HashMap<_, _> = rows.iter().map(|row| (&row.id, row)).collect();
            let mut kept = kept.lock();
            let moved = kept.iter().filter(|(id, it)| !it.stands(by_id.get(id), at));
            let customers: BTreeSet<_> = moved.map(|(_, it)| it.view.email.normalised()).collect();
            kept.retain(|_, it| !customers.contains(&it.view.email.normalised()));
        }
        let mut waiting = Vec::with_capacity(rows.len());
        for row in rows {
            let known =
                kept.lock().get(&row.id).filter(|it| it.row == row).map(|it| it.view.clone());
            let write = match known {
                Some(view) => view,
                None => {
                    let view = self.write_in(&row.case, &row.id).await?;
                    kept.lock().insert(row.id.clone(), Kept { row, made: at, view: view.clone() });
                    view
                }
            };
            waiting.push(WaitingWrite { mine: write.awaits(&person, at.now), write });
        }
        Ok(waiting)
    }

    /// Oldest first, whatever their verdict.
    pub async fn ready_replies(&self) -> Result<Vec<ReadyReply>> {
        let (mut rows, at) = (self.unclosed_cases().await?, self.moment().await?);
        rows.retain(|row| row.state == CaseState::Ready);
        let kept = &self.desk.0.tables.replies;
        {
            let by_id: HashMap<_, _> = rows.iter().map(|row| (&row.id, row)).collect();
            kept.lock().retain(|id, it| it.stands(by_id.get(id), at));
        }
        let mut replies = Vec::with_capacity(rows.len());
        for row in rows {
            let known =
                kept.lock().get(&row.id).filter(|it| it.row == row).map(|it| it.view.clone());
            if let Some(reply) = known {
                replies.push(reply);
                continue;
            }
            match self.ready_reply(&row.id).await {
                Ok(view) => {
                    replies.push(view.clone());
                    kept.lock().insert(row.id.clone(), Kept { row, made: at, view });
                }
                // An agent has emptied the draft, or the case has just moved on.
                Err(error) if error.code == Code::NoDraft => {}
                Err(error) => return Err(error),
            }
        }
        Ok(replies)
    }

    pub async fn ready_reply(&self, id: &CaseId) -> Result<ReadyReply> {
        self.inspect(id, |case, cx| case.ready_reply(cx.now)).await
    }

    async fn moment(&self) -> Result<Moment> {
        let workspace_seq = self.desk.workspace().await?.head.seq;
        Ok(Moment { workspace_seq, now: self.desk.now().await? })
    }
}
