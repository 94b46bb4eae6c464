//! What all workers together have spent on Claude today, by the clock of UTC.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_facts::{CaseId, Result, Time};
use counterfoil_ports::Lease;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::journal::Journal;
use crate::marks::Marks;

const KEY: &str = "spending";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allowance {
    Granted,
    /// That depends on what the runs under way will cost.
    NotYet,
    UsedUp,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Day {
    date: Date,
    micro_usd: u64,
    /// The most that each run under way may cost.
    held: BTreeMap<CaseId, u64>,
}

impl Day {
    fn move_to(&mut self, now: Time) {
        if self.date != now.date() {
            *self = Self { date: now.date(), ..Self::default() };
        }
    }

    /// A run that was cut off is taken to have cost its most.
    fn write_off(&mut self, case: &CaseId) {
        self.micro_usd = self.micro_usd.saturating_add(self.held.remove(case).unwrap_or(0));
    }

    fn ask(&mut self, case: &CaseId, most: u64, cap: u64, now: Time) -> Allowance {
        self.move_to(now);
        self.write_off(case);
        let at_worst = self.held.values().fold(self.micro_usd, |sum, it| sum.saturating_add(*it));
        // Even a budget of nothing allows a turn.
        let has_room = |spent: u64| spent.saturating_add(most.max(1)) <= cap;
        if has_room(at_worst) {
            self.held.insert(case.clone(), most);
            return Allowance::Granted;
        }
        if has_room(self.micro_usd) { Allowance::NotYet } else { Allowance::UsedUp }
    }
}

pub(crate) struct Spending<'a>(pub &'a Journal);

impl Spending<'_> {
    /// Held from before a run asks until it has reported.
    pub async fn lease(&self, case: &CaseId) -> Result<Option<Lease>> {
        self.0.lease(&format!("unasked_{case}"), Duration::ZERO).await
    }

    /// Sets `most` aside for a run, so that neither a kill nor other workers get past the cap.
    pub async fn ask(&self, case: &CaseId, most: u64) -> Result<Allowance> {
        let cap = self.0.workspace().await?.state.settings.unattended.micro_usd_per_day;
        let now = self.0.now().await?;
        let ask = |day: &mut Day| day.ask(case, most, cap, now);
        let allowance = Marks(self.0).change(KEY, ask).await?;
        if allowance == Allowance::NotYet {
            self.write_off_lost_runs().await?;
        }
        Ok(allowance)
    }

    /// Nobody need wait for what they will cost.
    async fn write_off_lost_runs(&self) -> Result<()> {
        for case in Marks(self.0).get::<Day>(KEY).await?.held.keys() {
            if let Some(_lease) = self.lease(case).await? {
                Marks(self.0).change(KEY, |day: &mut Day| day.write_off(case)).await?;
            }
        }
        Ok(())
    }

    pub async fn report(&self, case: &CaseId, micro_usd: u64) -> Result<()> {
        let now = self.0.now().await?;
        let report = |day: &mut Day| {
            day.held.remove(case);
            day.move_to(now);
            day.micro_usd = day.micro_usd.saturating_add(micro_usd);
        };
        Marks(self.0).change(KEY, report).await
    }
}

#[test]
fn runs_under_way_and_lost_ones_count_until_the_next_day() {
    use Allowance::{Granted, NotYet, UsedUp};
    let morning = Time::from_seconds(1_800_000_000);
    let mut day = Day::default();
    let mut ask = |case: &str, now| day.ask(&case.into(), 60, 179, now);
    assert_eq!(
        [ask("a", morning), ask("b", morning), ask("c", morning)],
        [Granted, Granted, NotYet]
    );
    assert_eq!([ask("a", morning), ask("b", morning)], [NotYet, UsedUp]);
    assert_eq!(ask("c", morning.plus(counterfoil_facts::time::DAY)), Granted);
    assert_eq!(Day::default().ask(&"a".into(), 0, 0, morning), UsedUp);
}
