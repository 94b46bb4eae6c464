//! The few rules that working many cases at once adds. Each write and reply keeps all its own.

use std::collections::BTreeMap;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Began;
use counterfoil_facts::{CaseId, Code, Email, Result, Time, WriteId};
use counterfoil_reply::Verdict;
use serde::Serialize;
use ts_rs::TS;

use crate::case::{Case, CaseState, Change, ReleaseOrder, Released};
use crate::policy::Place;
use crate::view::WriteView;
use crate::workspace::{Duty, Person};
use crate::writes::{WriteKind, WriteState, WriteStep};

/// What some writes of one kind add up to in one currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Total {
    pub kind: WriteKind,
    pub count: usize,
    pub money: Money,
}

/// Refunds first. A released hold returns no money, so the two kinds are never added together.
pub fn totals<'a>(writes: impl IntoIterator<Item = &'a WriteView>) -> Vec<Total> {
    let mut totals = BTreeMap::new();
    for &WriteView { kind, amount, currency, .. } in writes {
        let none = Total { kind, count: 0, money: Money::new(0, currency) };
        let total = totals.entry((kind == WriteKind::Void, currency)).or_insert(none);
        total.count += 1;
        total.money.amount = total.money.amount.saturating_add(amount);
    }
    totals.into_values().collect()
}

impl WriteView {
    /// Whether this person's plain approval would take it further.
    pub fn awaits(&self, person: &Person, now: Time) -> bool {
        // Whoever takes over a write that was passed on may have approved it before.
        let given =
            !self.passed_on && self.approvals.iter().any(|it| it.by == person.name && !it.lapsed);
        let duty = if self.needs == [Place::Supervisor] { Duty::Supervise } else { Duty::Work };
        self.state == WriteState::Proposed
            && !self.needs_payer
            && (self.needs.is_empty() || !given)
            && person.may(duty, now)
    }
}

/// A case's draft, as one line of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ReadyReply {
    pub case: CaseId,
    /// `None` while a link is unverified.
    pub to: Option<Email>,
    pub headline: Option<String>,
    pub text: String,
    pub verdict: Verdict,
    /// It passes and has a recipient, so nothing in it needs an agent's own word.
    pub releasable: bool,
    /// Why the case is not resolved, whatever the reply says.
    pub why_open: Vec<String>,
    /// The question is not explained, or the payments were not read, so "all" leaves it out.
    pub only_if_named: bool,
}

impl Case {
    pub fn ready_reply(&self, now: Time) -> Result<ReadyReply> {
        let text = self.ready_draft()?;
        let to = self.recipient().ok().cloned();
        let verdict = self.check_reply_as_last_read(text, now).verdict;
        Ok(ReadyReply {
            case: self.id.clone(),
            releasable: verdict == Verdict::Pass && to.is_some(),
            why_open: self.why_open().into_iter().map(Into::into).collect(),
            only_if_named: self.needs_naming(),
            headline: self.row().headline,
            text: text.to_owned(),
            to,
            verdict,
        })
    }

    pub fn ready_draft(&self) -> Result<&str> {
        let draft = self.draft_text().filter(|_| self.state() == CaseState::Ready);
        draft.ok_or_else(|| Code::NoDraft.because("It has no reply that is ready."))
    }

    /// Oldest first.
    pub fn releases(&self) -> &[Released] {
        &self.released
    }
}

impl Change<'_> {
    /// Keeps a write that this person approved from leaving. Its approvals stand, and anyone's
    /// next one sends it.
    pub fn hold_back(&mut self, id: &WriteId) -> Result<()> {
        let (name, write) = (self.require(Duty::Work)?, self.case.write(id)?);
        if write.state == WriteState::Prepared && write.approvals.iter().any(|it| it.by == name) {
            self.step(id, WriteStep::Returned);
        }
        Ok(())
    }

    /// Releases the draft only if it still is the text that was shown, and passes unaided.
    pub fn release_as_shown(&mut self, shown: &str, began: Began) -> Result<()> {
        // The release itself says what is wrong with one that the facts have overtaken.
        if self.case.is_current(shown, began).is_ok() && self.case.ready_draft()? != shown {
            return Err(Code::WrongState.because("The draft has changed since it was shown."));
        }
        self.release(&ReleaseOrder::default(), began).map(drop)
    }
}
