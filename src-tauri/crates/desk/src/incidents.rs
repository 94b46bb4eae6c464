//! The incident that the team is working through. A mark lists its findings, and all that has
//! become of them is read from their cases.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::view::{Affected, IncidentView, Left};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Period;
use counterfoil_facts::sweep::{Sweep, Swept};
use counterfoil_facts::{CaseId, PaymentId, Result, Time};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::journal::Journal;
use crate::marks::Marks;
use crate::seat::Seat;
use crate::sweeps::Sweeps;

const MARK: &str = "incident";

#[derive(Clone)]
pub struct Incidents {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) sweeps: Sweeps,
    /// The tally is asked for after every change, and most cases have not moved.
    pub(crate) kept: Arc<Mutex<HashMap<CaseId, Kept>>>,
}

#[derive(Clone)]
pub(crate) struct Kept {
    seq: u64,
    findings: Vec<Found>,
    customer: Affected,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Incident {
    period: Period,
    findings: BTreeMap<PaymentId, Found>,
}

/// A finding, with nothing that says whose it is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Found {
    payments: Vec<PaymentId>,
    extra: Money,
    at: Time,
    /// They lead to its case if the opening was cut short.
    sources: BTreeSet<String>,
    case: Option<CaseId>,
}

impl Found {
    fn of(swept: &Swept) -> Self {
        Self {
            payments: swept.finding.payments.clone(),
            extra: Money::new(swept.extra, swept.currency),
            at: swept.at,
            sources: swept.sources(),
            case: swept.case.clone(),
        }
    }
}

impl Incidents {
    /// Opens cases as [`Sweeps::open_swept`] does. Every strong finding joins the incident, and so
    /// do the weak ones that are chosen.
    pub async fn open(
        &self,
        sweep: &mut Sweep,
        chosen: &BTreeSet<PaymentId>,
        job: &Job,
    ) -> Result<Vec<CaseId>> {
        self.seat.require(Duty::Investigate).await?;
        self.add(sweep, chosen).await?;
        let opened = self.sweeps.open_swept(sweep, chosen, job).await?;
        self.add(sweep, chosen).await?;
        Ok(opened)
    }

    async fn add(&self, sweep: &Sweep, chosen: &BTreeSet<PaymentId>) -> Result<()> {
        let weak = sweep.possible.iter().filter(|swept| chosen.contains(&swept.id));
        let joining: Vec<&Swept> = sweep.findings.iter().chain(weak).collect();
        let now = self.journal.now().await?;
        let end = sweep.period.until.map_or(now, |until| until.min(now));
        let swept = Period { since: sweep.period.since, until: Some(end) };
        let known = self.current().await?.map(|it| it.findings).unwrap_or_default();
        let add = |stored: &mut Option<Incident>| {
            let mut incident =
                stored.take().unwrap_or(Incident { period: swept, findings: BTreeMap::new() });
            incident.period.since = incident.period.since.min(swept.since);
            incident.period.until = incident.period.until.max(swept.until);
            // One with no case is listed again below, unless it has been put right some other way.
            incident.findings.retain(|id, found| {
                let has_case = known.get(id).unwrap_or(found).case.is_some();
                has_case || !swept.contains(found.at)
            });
            incident.findings.extend(joining.iter().map(|it| (it.id.clone(), Found::of(it))));
            *stored = Some(incident).filter(|it| !it.findings.is_empty());
        };
        Marks(&self.journal).change(MARK, add).await
    }

    /// Its cases stay as they are, and the next sweep's begin another.
    pub async fn end(&self) -> Result<()> {
        self.seat.require(Duty::Work).await?;
        Marks(&self.journal).change(MARK, |stored: &mut Option<Incident>| *stored = None).await
    }

    /// `None` while there is no incident.
    pub async fn tally(&self) -> Result<Option<IncidentView>> {
        let person = self.seat.require(Duty::Read).await?;
        let Some(incident) = self.current().await? else { return Ok(None) };
        let mut by_case = BTreeMap::<_, Vec<_>>::new();
        let mut without_case = Vec::new();
        for found in incident.findings.into_values() {
            match found.case.clone() {
                Some(case) => by_case.entry(case).or_default().push(found),
                None => without_case.push(found.extra),
            }
        }
        self.kept.lock().retain(|id, _| by_case.contains_key(id));
        let mut customers = Vec::new();
        for (id, findings) in by_case {
            customers.push(self.customer(id, findings).await?);
        }
        customers.sort_by_cached_key(|customer| customer.email.normalised());
        let now = self.journal.now().await?;
        let may_do = |left| match left {
            Left::SecondApproval => person.may(Duty::Supervise, now),
            _ => person.may(Duty::Work, now),
        };
        Ok(Some(IncidentView::of(incident.period, customers, &without_case, may_do)))
    }

    async fn current(&self) -> Result<Option<Incident>> {
        let stored: Option<Incident> = Marks(&self.journal).get(MARK).await?;
        let Some(mut incident) = stored else { return Ok(None) };
        let mut caseless: Vec<_> =
            incident.findings.values_mut().filter(|found| found.case.is_none()).collect();
        let sources = caseless.iter().flat_map(|found| found.sources.clone()).collect();
        let held = self.journal.store.sources(&sources).await?;
        for found in &mut caseless {
            found.case = found.sources.iter().find_map(|source| held.get(source)).cloned();
        }
        Ok(Some(incident))
    }

    async fn customer(&self, id: CaseId, findings: Vec<Found>) -> Result<Affected> {
        let kept = self.kept.lock().get(&id).filter(|it| it.findings == findings).cloned();
        if let Some(kept) = kept
            && self.journal.store.read(&Stream::Case(id.clone()), kept.seq).await?.is_empty()
        {
            return Ok(kept.customer);
        }
        let case = self.journal.load(&id).await?;
        let payments = findings.iter().flat_map(|found| found.payments.clone()).collect();
        let extra: Vec<_> = findings.iter().map(|found| found.extra).collect();
        let customer = Affected::of(&case.state, &payments, &extra);
        let kept = Kept { seq: case.head.seq, findings, customer: customer.clone() };
        self.kept.lock().insert(id, kept);
        Ok(customer)
    }
}
