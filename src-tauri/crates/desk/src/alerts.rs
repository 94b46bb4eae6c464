//! Tells a team what needs a person: once each, in ids and counts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::events::{DeliveryState, Handed, WriteState};
use counterfoil_domain::view::{Attention, CaseRow, Summary};
use counterfoil_domain::workspace::Unattended;
use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use counterfoil_facts::{Code, Result, Time};
use counterfoil_ports::{Connections, SummaryQuery, WriteQuery};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tokio::sync::RwLock;

use crate::cases::Cases;
use crate::channels::Channels;
use crate::journal::Journal;
use crate::marks::Marks;

const KEY: &str = "alerts";
const SPIKE_KEY: &str = "spike";
const QUIET_KEY: &str = "slack_quiet";
const LONGEST_QUIET: Duration = HOUR;
const DISPUTE_WARNING: Duration = DAY.saturating_mul(3);
/// Shorter outages mend themselves.
const DOWN_FOR: Duration = MINUTE.saturating_mul(5);
/// An alert is remembered for this long after it last held.
const REMEMBERED_FOR: Duration = DAY.saturating_mul(7);
const MOST_NAMED: usize = 10;
const MOST_UNKNOWN: u32 = 500;
const MOST_COUNTED: u32 = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Unknown,
    RefundFailed,
    DisputeDue,
    Supervisor,
    Overdue,
    ChannelDown,
    Spike,
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::Unknown => "The outcome of a refund or a reply is unknown",
            Self::RefundFailed => "A refund failed",
            Self::DisputeDue => "A dispute is due",
            Self::Supervisor => "A supervisor is needed",
            Self::Overdue => "A case is overdue",
            Self::ChannelDown => "A channel is down",
            Self::Spike => "Duplicates are spiking",
        }
    }
}

/// Slack has asked to be left alone, which holds for all workers.
#[derive(Default, Serialize, Deserialize)]
struct Quiet {
    until: Time,
}

struct Alert {
    kind: Kind,
    /// What the message names.
    about: String,
    /// Tells this time from another.
    occasion: String,
}

impl Alert {
    fn new(kind: Kind, about: &impl ToString, occasion: &impl ToString) -> Self {
        Self { kind, about: about.to_string(), occasion: occasion.to_string() }
    }

    fn key(&self) -> String {
        format!("{:?} {} {}", self.kind, self.about, self.occasion)
    }
}

#[derive(Clone)]
pub(crate) struct Alerts {
    pub journal: Journal,
    pub connections: Arc<dyn Connections>,
    pub cases: Cases,
    pub channels: Channels,
    /// Read while an alert is leaving, as for a reply.
    pub handing_over: Arc<RwLock<()>>,
}

impl Alerts {
    /// Each is tried until Slack says that it has it, since a repeat does less harm than a loss.
    pub async fn send_due(&self) -> Result<()> {
        let Some(pager) = self.connections.pager().await? else { return Ok(()) };
        let Some(_lease) = self.journal.lease(KEY, Duration::ZERO).await? else { return Ok(()) };
        let now = self.journal.now().await?;
        let marks = Marks(&self.journal);
        let before: BTreeMap<String, Date> = marks.get(KEY).await?;
        let mut told = before.clone();
        told.retain(|_, last_held| *last_held >= now.minus(REMEMBERED_FOR).date());
        let mut new = BTreeMap::<Kind, Vec<Alert>>::new();
        for alert in self.present(now).await? {
            match before.contains_key(&alert.key()) {
                true => drop(told.insert(alert.key(), now.date())),
                false => new.entry(alert.kind).or_default().push(alert),
            }
        }
        if told != before {
            marks.set(KEY, &told).await?;
        }
        // Any longer, and the clock has been put back.
        let Quiet { until } = marks.get(QUIET_KEY).await?;
        if until > now && until.since(now) <= LONGEST_QUIET {
            return Ok(());
        }
        for (kind, alerts) in new {
            let _leaving = self.handing_over.read().await;
            match pager.page(&text(kind, &alerts)).await {
                Handed::Sent => told.extend(alerts.iter().map(|alert| (alert.key(), now.date()))),
                Handed::NotSent { why, retry_after_s: Some(seconds) } => {
                    let wait = Duration::from_secs(seconds.into()).min(LONGEST_QUIET);
                    let until = self.journal.now().await?.plus(wait);
                    marks.set(QUIET_KEY, &Quiet { until }).await?;
                    return Err(Code::Provider.because(why));
                }
                Handed::NotSent { why, .. } | Handed::Refused { why } | Handed::Unknown { why } => {
                    return Err(Code::Provider.because(why));
                }
            }
            marks.set(KEY, &told).await?;
        }
        Ok(())
    }

    async fn present(&self, now: Time) -> Result<Vec<Alert>> {
        let store = &self.journal.store;
        let limits = self.journal.workspace().await?.state.settings.unattended;
        let rows = self.cases.unclosed().await?;
        let mut alerts: Vec<_> = rows.iter().flat_map(|row| of_case(row, limits, now)).collect();

        let waiting = rows.iter().filter(|row| row.attention == Attention::SecondApprover);
        let mut waiting: BTreeSet<_> = waiting.map(|row| &row.id).collect();
        for write in store.writes(WriteQuery::Proposed).await? {
            if waiting.remove(&write.case) {
                alerts.push(Alert::new(Kind::Supervisor, &write.case, &write.id));
            }
        }
        let writes = store.writes(WriteQuery::Log { limit: MOST_UNKNOWN }).await?;
        let unresolved = writes.iter().filter(|write| write.state == WriteState::Unresolved);
        alerts.extend(unresolved.map(|write| Alert::new(Kind::Unknown, &write.case, &write.id)));

        for channel in self.channels.list().await? {
            let since = channel.down_since.filter(|since| now.since(*since) >= DOWN_FOR);
            alerts.extend(since.map(|since| Alert::new(Kind::ChannelDown, &channel.name, &since)));
        }
        alerts.extend(self.spike(limits.spike, now).await?);
        Ok(alerts)
    }

    /// At most one in a day. It is noted, since it may be over before Slack can be told.
    async fn spike(&self, from: u64, now: Time) -> Result<Option<Alert>> {
        let marks = Marks(&self.journal);
        let mut latest: Option<(Time, usize)> = marks.get(SPIKE_KEY).await?;
        if latest.is_none_or(|(at, _)| now.apart_from(at) >= DAY) {
            let duplicates = self.duplicates_in_the_last_hour(now).await?;
            if duplicates as u64 >= from {
                latest = Some((now, duplicates));
                marks.set(SPIKE_KEY, &latest).await?;
            }
        }
        let recent = latest.filter(|(at, _)| now.apart_from(*at) < REMEMBERED_FOR);
        Ok(recent
            .map(|(at, count)| Alert::new(Kind::Spike, &format!("{count} cases in an hour"), &at)))
    }

    async fn duplicates_in_the_last_hour(&self, now: Time) -> Result<usize> {
        let after = (now.minus(HOUR), "".into());
        let query = SummaryQuery { after, until: now.plus(MINUTE), limit: MOST_COUNTED };
        let stored = self.journal.store.summaries(&query).await?.into_iter();
        let summaries = stored.filter_map(|it| serde_json::from_str::<Summary>(&it.summary?).ok());
        Ok(summaries.filter(|it| it.finding == Some(FindingKind::SettledTwice)).count())
    }
}

fn of_case(row: &CaseRow, limits: Unattended, now: Time) -> impl Iterator<Item = Alert> {
    let alert = |kind, occasion: String| Alert::new(kind, &row.id, &occasion);
    let is_overdue = row.attention != Attention::Customer
        && !(row.replied || row.about_something_else)
        && now.since(row.heard) >= limits.overdue_after();
    let unknown = row.delivery.as_ref().filter(|it| it.state == DeliveryState::Unknown);
    let due = row.due_by.filter(|due_by| due_by.since(now) <= DISPUTE_WARNING);
    [
        is_overdue.then(|| alert(Kind::Overdue, row.heard.to_string())),
        unknown.map(|delivery| alert(Kind::Unknown, delivery.id.to_string())),
        due.map(|due_by| alert(Kind::DisputeDue, due_by.to_string())),
        row.failed_refund.as_ref().map(|write| alert(Kind::RefundFailed, write.to_string())),
    ]
    .into_iter()
    .flatten()
}

fn text(kind: Kind, alerts: &[Alert]) -> String {
    let all = BTreeSet::from_iter(alerts.iter().map(|alert| alert.about.as_str()));
    let named: Vec<_> = all.iter().copied().take(MOST_NAMED).collect();
    let more = match all.len() - named.len() {
        0 => String::new(),
        more => format!(", and {more} more"),
    };
    format!("Counterfoil: {}: {}{more}.", kind.title(), named.join(", "))
}
