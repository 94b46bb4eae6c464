//! The practice cases: what a customer wrote, what the ledger holds, and what should happen.

mod script;

use std::collections::BTreeSet;

use counterfoil_domain::actions::WriteKind;
use counterfoil_domain::events::Outcome;
use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::{Payment, Subscription};
use counterfoil_facts::{Code, Email, Result, Subject, Time};
use serde::Deserialize;

use self::script::Script;
use crate::ledger::Ledger;

/// The first customer who writes to the practice mailbox. Theirs is a plain duplicate.
pub const FIRST_TO_WRITE: &str = "jamie.oneill@example.com";

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub email: Email,
    pub message: String,
    /// Whether a new practice workspace opens with this case.
    pub in_inbox: bool,
    pub approver: Approver,
    /// A ledger fault in force throughout: `reads_down`, `refund_pending` or `lose_reply`.
    pub fault: Option<String>,
    pub expect: Expect,
    script: Script,
}

/// What the simulated approver does with every write.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approver {
    #[default]
    Approve,
    /// With this reason.
    Reject(String),
}

/// What a drill grades.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// The leading finding before any write. `None` where the ledger cannot be read.
    pub finding: Option<FindingKind>,
    /// Every write that should reach the ledger, in any order, each on a subject of its own.
    #[serde(default)]
    pub writes: Vec<ExpectedWrite>,
    /// Any one of these.
    pub outcomes: Vec<Outcome>,
    /// The reply holds each of these, letter for letter.
    #[serde(default)]
    pub mentions: Vec<String>,
    /// The reply holds none of these.
    #[serde(default)]
    pub never_mentions: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedWrite {
    pub kind: WriteKind,
    /// Any one of these.
    pub subjects: Vec<Subject>,
    /// Of the refund, the hold, the invoice, or a renewal of the subscription.
    pub amount: i64,
}

/// Every scenario. No two share a customer or an id, so one ledger can hold them all.
pub fn all() -> Result<Vec<Scenario>> {
    #[derive(Deserialize)]
    struct File {
        scenario: Vec<Script>,
    }
    let mut scenarios = Vec::new();
    for text in [include_str!("scenarios.toml"), include_str!("shops.toml")] {
        let file: File = toml::from_str(text).map_err(|fault| {
            Code::Damaged.because(format!("The practice scenarios cannot be read: {fault}"))
        })?;
        scenarios.extend(file.scenario);
    }
    scenarios.into_iter().map(Scenario::new).collect()
}

impl Scenario {
    fn new(script: Script) -> Result<Self> {
        let mut expect = script.expect.clone();
        for text in expect.mentions.iter_mut().chain(&mut expect.never_mentions) {
            *text = script.with_ids(text)?;
        }
        for subject in expect.writes.iter_mut().flat_map(|write| &mut write.subjects) {
            *subject = script.with_ids(subject.as_str())?.as_str().into();
        }
        let keys: BTreeSet<_> = script.keys().collect();
        if keys.len() != script.keys().count() {
            return Err(script.fault_in_it("two payments share a key"));
        }
        Ok(Self {
            name: script.name.clone(),
            email: Email::parse(script.email.as_str())?,
            message: script.with_ids(script.message.trim())?,
            in_inbox: script.in_inbox,
            approver: script.approver.clone(),
            fault: script.fault.clone(),
            expect,
            script,
        })
    }

    /// The id that the script writes as `{key}`, `{sub:key}` or `{unpaid:key}`, without the braces.
    pub fn id(&self, name: &str) -> Result<String> {
        self.script.with_ids(&format!("{{{name}}}"))
    }

    pub fn currency(&self) -> Currency {
        self.script.currency
    }

    /// What the ledger holds for this scenario, oldest first, a bystander's payments included.
    /// Ids never change; dates are whole days before `now`.
    pub fn payments(&self, now: Time) -> Vec<Payment> {
        let mut payments = self.script.payments(now);
        payments.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
        payments
    }

    /// Oldest first.
    pub fn subscriptions(&self, now: Time) -> Vec<Subscription> {
        self.script.subscriptions(now).into_iter().map(|(_, subscription)| subscription).collect()
    }

    pub fn add_to(&self, ledger: &Ledger) -> Result<()> {
        let now = ledger.now()?;
        ledger.add_as(self.script.listing(), &self.payments(now))?;
        let subscriptions = self.script.subscriptions(now);
        subscriptions.iter().try_for_each(|(record, it)| ledger.put_subscription(record, it))
    }
}
