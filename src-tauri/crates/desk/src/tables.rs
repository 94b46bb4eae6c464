//! The rows of the long tables. A screen asks again after every change, so a row is kept
//! until the indexes show that it may differ. Rows are only shown: no decision rests on one.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::WriteRow;
use counterfoil_domain::view::{self, CaseRow, ReadyReply, WriteView};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::time::MINUTE;
use counterfoil_facts::{CaseId, Code, Result, Time, WriteId};
use counterfoil_ports::WriteQuery;
use parking_lot::Mutex;

use crate::cases::Cases;
use crate::journal::Journal;
use crate::replies::Replies;
use crate::seat::Seat;
use crate::writes::Writes;

pub(crate) struct Kept<R, V> {
    row: R,
    made: Moment,
    view: V,
}

#[derive(Clone, Copy)]
struct Moment {
    workspace_seq: u64,
    now: Time,
}

impl<R: PartialEq, V> Kept<R, V> {
    /// The age limit covers what no index shows, such as an approval that lapses.
    fn stands(&self, row: Option<&&R>, at: Moment) -> bool {
        row == Some(&&self.row)
            && at.workspace_seq == self.made.workspace_seq
            && at.now.since(self.made.now) < MINUTE
    }
}

type KeptRows<K, R, V> = Arc<Mutex<HashMap<K, Kept<R, V>>>>;

#[derive(Clone)]
pub struct Tables {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) cases: Cases,
    pub(crate) writes: Writes,
    pub(crate) replies: Replies,
    pub(crate) kept_writes: KeptRows<WriteId, WriteRow, WriteView>,
    pub(crate) kept_replies: KeptRows<CaseId, CaseRow, ReadyReply>,
}

impl Tables {
    /// Oldest first.
    pub async fn waiting_writes(&self) -> Result<Vec<WriteView>> {
        self.seat.require(Duty::Read).await?;
        let at = self.moment().await?;
        let rows = self.journal.store.writes(WriteQuery::Proposed).await?;
        let kept = &self.kept_writes;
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
                    let view = self.writes.view_in(&row.case, &row.id).await?;
                    kept.lock().insert(row.id.clone(), Kept { row, made: at, view: view.clone() });
                    view
                }
            };
            waiting.push(write);
        }
        Ok(waiting)
    }

    /// What those of these writes that wait add up to, in words.
    pub async fn totals(&self, ids: &[WriteId]) -> Result<Vec<String>> {
        let chosen = BTreeSet::from_iter(ids);
        let waiting = self.waiting_writes().await?;
        let totals = view::totals(waiting.iter().filter(|write| chosen.contains(&write.id)));
        Ok(totals.iter().map(ToString::to_string).collect())
    }

    /// Oldest first, whatever their verdict.
    pub async fn ready_replies(&self) -> Result<Vec<ReadyReply>> {
        let mut rows = self.cases.unclosed().await?;
        let at = self.moment().await?;
        rows.retain(|row| row.state == CaseState::Ready);
        let kept = &self.kept_replies;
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
            match self.replies.ready(&row.id).await {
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

    async fn moment(&self) -> Result<Moment> {
        let workspace_seq = self.journal.workspace().await?.head.seq;
        Ok(Moment { workspace_seq, now: self.journal.now().await? })
    }

    /// For a case whose payments have been read again, which its row does not show.
    pub fn forget_reply(&self, id: &CaseId) {
        self.kept_replies.lock().remove(id);
    }
}
