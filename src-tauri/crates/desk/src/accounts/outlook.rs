//! Whether a lookup would now find more than a case's last one did. Asking costs no turn of Claude's,
//! and leaves no record.

use std::collections::BTreeMap;

use counterfoil_domain::case::Case;
use counterfoil_domain::rules::customer;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::{AccountCoverage, Gap, GapKind, Period, Scope};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{AccountName, Time};
use counterfoil_ports::AccountClient;

use super::lookup::reaches;
use super::{Accounts, client};

/// It probes each account once, for all cases.
pub(crate) struct Outlook<'a> {
    accounts: &'a Accounts,
    now: Time,
    answers: BTreeMap<AccountName, bool>,
    listed_until: BTreeMap<AccountName, Time>,
}

impl<'a> Outlook<'a> {
    pub fn new(accounts: &'a Accounts, now: Time) -> Self {
        Self { accounts, now, answers: BTreeMap::new(), listed_until: BTreeMap::new() }
    }

    pub async fn any_account_answers(&mut self) -> bool {
        for account in self.accounts.0.iter() {
            if self.answers(account).await {
                return true;
            }
        }
        false
    }

    pub async fn has_improved_for(&mut self, case: &Case) -> bool {
        let evidence = &case.evidence;
        if evidence.completeness() == Completeness::Failed || !evidence.awaits_an_account() {
            return self.any_account_answers().await && self.reads_more_for(case).await;
        }
        for part in evidence.coverage().into_iter().flat_map(|coverage| &coverage.accounts) {
            if self.can_be_completed(part, case).await {
                return true;
            }
        }
        false
    }

    async fn can_be_completed(&mut self, part: &AccountCoverage, case: &Case) -> bool {
        let account = self.accounts.named(&part.account);
        match (account, part.was_read, part.listed_until) {
            (_, true, None) => false,
            (None, ..) => true,
            (Some(account), false, _) => {
                self.answers(account).await && self.reads_more_for(case).await
            }
            (Some(account), true, Some(_)) => {
                reaches(self.listed_until(account, case).await, customer::asked_at(case))
            }
        }
    }

    /// An account can answer a probe and go on failing for one customer's payments.
    async fn reads_more_for(&self, case: &Case) -> bool {
        let evidence = &case.evidence;
        if !evidence.has_unread_payments() {
            return true;
        }
        let period = evidence.whole_period(self.now);
        let Ok(reading) = self.accounts.lookup(&customer::scope(case), period).await else {
            return false;
        };
        let gaps = reading.coverage.map(|coverage| coverage.gaps).unwrap_or_default();
        evidence.completeness() == Completeness::Failed || unread(&gaps) < unread(evidence.gaps())
    }

    async fn answers(&mut self, account: &AccountClient) -> bool {
        if let Some(answers) = self.answers.get(&account.name) {
            return *answers;
        }
        let answers = match client(account) {
            Ok(client) => client.try_out().await.is_ok(),
            Err(_) => false,
        };
        *self.answers.entry(account.name.clone()).or_insert(answers)
    }

    /// Any lookup tells, so the first case's, over one day, serves for all.
    async fn listed_until(&mut self, account: &AccountClient, case: &Case) -> Time {
        if let Some(until) = self.listed_until.get(&account.name) {
            return *until;
        }
        let scope = Scope { addresses: customer::scope(case).addresses, ..Scope::default() };
        let period = Period { since: self.now.minus(DAY), until: None };
        let reading = async { client(account)?.lookup(&scope, period).await }.await;
        let until = reading.map_or(Time::default(), |it| it.listed_until.unwrap_or(self.now));
        *self.listed_until.entry(account.name.clone()).or_insert(until)
    }
}

/// Whole accounts, and then parts of them.
fn unread(gaps: &[Gap]) -> [usize; 2] {
    [GapKind::Account, GapKind::Unread].map(|kind| gaps.iter().filter(|it| it.kind == kind).count())
}
