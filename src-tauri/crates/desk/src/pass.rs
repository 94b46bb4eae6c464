//! Which watched writes one pass of reconciling reads singly, and which it checks against a list.

use std::time::Duration;

use counterfoil_domain::events::WriteRow;
use counterfoil_facts::Time;

use crate::watchlist::is_listable;

pub(crate) const DUE_PER_PASS: u32 = 50;
/// When this many refunds fall due within `GATHERED_FOR`, the first waits for the last, so that
/// one list does for all.
const CROWD: usize = 10;
pub(crate) const GATHERED_FOR: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Pass {
    /// Each once it is due.
    pub singly: Vec<WriteRow>,
    /// All are due.
    pub by_list: Vec<WriteRow>,
    /// When the refunds that were left out will all be due.
    pub gathered_at: Option<Time>,
}

impl Pass {
    /// `rows` are in the order in which they fall due. A refund that was due at `listed_at` has
    /// been sought in a list already.
    pub fn plan(rows: Vec<WriteRow>, listed_at: Option<Time>, now: Time) -> Self {
        let is_unlisted = |row: &WriteRow| is_listable(row) && row.due > listed_at;
        let first = rows.iter().find(|row| is_unlisted(row)).and_then(|row| row.due);
        let end = first.filter(|due| *due <= now).map(|due| due.plus(GATHERED_FOR));
        let crowd = rows.iter().filter(|row| is_unlisted(row) && row.due <= end);
        let last = crowd.clone().next_back().and_then(|row| row.due);
        let gathered_at = last.filter(|last| *last > now && crowd.count() >= CROWD);
        let (mut by_list, mut singly): (Vec<_>, Vec<_>) = (rows.into_iter())
            .partition(|row| is_unlisted(row) && row.due <= gathered_at.or(Some(now)));
        if gathered_at.is_some() {
            by_list.clear();
        }
        singly.truncate(DUE_PER_PASS as usize);
        Self { singly, by_list, gathered_at }
    }
}

#[cfg(test)]
mod tests {
    use counterfoil_domain::actions::WriteKind;
    use counterfoil_domain::events::WriteState::{self, Confirmed, Unresolved};
    use counterfoil_facts::money::{Currency, Money};

    use super::*;

    fn row(state: WriteState, due: i64) -> WriteRow {
        WriteRow {
            id: format!("wr_{due}").into(),
            case: "case_1".into(),
            kind: WriteKind::Refund,
            subject: "ch_1".into(),
            account: Default::default(),
            provider: Default::default(),
            money: Money::new(100, Currency::USD),
            state,
            refund: (state == Confirmed).then(|| "re_1".into()),
            proposed_at: Time::default(),
            counted_at: None,
            due: Some(Time::from_seconds(due)),
            revision: 1,
        }
    }

    /// A refund falls due each second from 1, and then a write in doubt.
    fn plan(refunds: i64, listed_at: Option<i64>, now: i64) -> (usize, usize, Option<i64>) {
        let rows = (1..=refunds).map(|due| row(Confirmed, due)).chain([row(Unresolved, refunds)]);
        let listed_at = listed_at.map(Time::from_seconds);
        let pass = Pass::plan(rows.collect(), listed_at, Time::from_seconds(now));
        assert!(pass.by_list.iter().all(|row| row.state == Confirmed));
        (pass.singly.len(), pass.by_list.len(), pass.gathered_at.map(Time::seconds))
    }

    #[test]
    fn a_few_refunds_wait_for_no_others() {
        assert_eq!(plan(9, None, 3), (7, 3, None));
    }

    #[test]
    fn a_crowd_waits_for_its_last_and_holds_up_no_other_write() {
        assert_eq!(plan(600, None, 3), (1, 0, Some(600)));
        assert_eq!(plan(600, None, 600), (1, 600, None));
    }

    #[test]
    fn no_refund_waits_longer_than_a_quarter_of_an_hour() {
        assert_eq!(plan(5_000, None, 900).2, Some(901));
        assert_eq!(plan(5_000, None, 901), (50, 901, None));
    }

    #[test]
    fn what_a_list_left_over_is_not_listed_again() {
        assert_eq!(plan(600, Some(600), 601), (50, 0, None));
    }
}
