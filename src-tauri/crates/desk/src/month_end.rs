//! Holds the writes against the provider's own list of refunds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::actions::WriteKind;
use counterfoil_domain::events::{WriteRow, WriteState};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::payments::{BookedRefund, Period, ProviderKind};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Result, Time};
use counterfoil_ports::{Clients, WriteQuery};
use counterfoil_review::{Books, Dates, Movement};

use crate::accounts::Accounts;
use crate::journal::Journal;
use crate::seat::Seat;

/// A refund that was made this long before a period can still fail within it.
const FAILS_WITHIN: Duration = DAY.saturating_mul(35);

#[derive(Clone)]
pub struct MonthEnd {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
}

impl MonthEnd {
    /// Amounts and days are the provider's, so a write whose answer was lost is there too.
    pub async fn books(&self, dates: Dates) -> Result<Books> {
        self.seat.require(Duty::Read).await?;
        let days = dates.range()?;
        let since = days.start.minus(FAILS_WITHIN).max(Time::default());
        let period = Period { since, until: dates.until.map(|_| days.end) };
        let accounts = Accounts::of(&*self.clients).await?;
        // First, so that the lists go at least that far.
        let mut books = self.with_the_ends_of_lists(days.end).await?;
        let mut refunds = accounts.refunds(period).await?;
        let rows = self.journal.store.writes(WriteQuery::Log { limit: u32::MAX }).await?;
        let may_be_unlisted = |row: &&WriteRow| {
            let lists_late = row.provider == ProviderKind::Paypal;
            row.proposed_at < days.end && (lists_late || accounts.named(&row.account).is_none())
        };
        let unsure = rows.iter().filter(may_be_unlisted).collect();
        refunds.extend(self.unlisted(unsure, &refunds).await?);
        let by_id: BTreeMap<_, _> = rows.iter().map(|row| (&row.id, row)).collect();
        let by_refund: BTreeMap<_, _> =
            rows.iter().filter_map(|row| Some((row.refund.as_ref()?, row))).collect();

        for movement in refunds.iter().flat_map(Movement::of).filter(|it| days.contains(&it.at)) {
            let refund = &movement.refund.refund;
            let tagged = refund.write.as_ref().and_then(|id| by_id.get(id));
            match by_refund.get(&refund.id).or(tagged) {
                Some(row) => {
                    let case = &self.journal.load(&row.case).await?.state;
                    books.add_refund(case, case.write(&row.id)?, movement);
                }
                None => books.add_someone_elses(movement),
            }
        }
        let confirmed = rows.iter().filter(|row| row.state == WriteState::Confirmed);
        for row in confirmed.filter(|it| it.kind != WriteKind::Refund && it.proposed_at < days.end)
        {
            let case = &self.journal.load(&row.case).await?.state;
            let write = case.write(&row.id)?;
            if days.contains(&write.since) {
                books.add_change(case, write, write.since);
            }
        }
        Ok(books)
    }

    /// Empty books that name each account whose list stops short of `end`.
    async fn with_the_ends_of_lists(&self, end: Time) -> Result<Books> {
        let mut books = Books::default();
        for account in self.clients.accounts().await? {
            // Reading its refunds says why it cannot be used.
            let Ok(client) = &account.client else { continue };
            if let Some(until) = client.refunds_listed_until().await?.filter(|it| *it < end) {
                books.add_end_of_list(account.provider, &account.name, until);
            }
        }
        Ok(books)
    }

    /// Refunds that only the journal has: PayPal's of the last hours, and a removed account's.
    async fn unlisted(
        &self,
        rows: Vec<&WriteRow>,
        listed: &[BookedRefund],
    ) -> Result<Vec<BookedRefund>> {
        let listed: BTreeSet<_> = listed.iter().map(|it| &it.refund.id).collect();
        let mut unlisted = Vec::new();
        for row in rows {
            let Some(id) = row.refund.as_ref().filter(|id| !listed.contains(id)) else { continue };
            let evidence = &self.journal.load(&row.case).await?.state.evidence;
            let refund =
                evidence.payment(&row.subject.as_str().into()).and_then(|it| it.refund(id));
            unlisted.extend(refund.map(|refund| BookedRefund {
                account: row.account.clone(),
                refund: refund.clone(),
                currency: row.money.currency,
                paid_out: None,
                returned: None,
            }));
        }
        Ok(unlisted)
    }
}
