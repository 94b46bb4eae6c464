//! The GETs of one operation: bounded concurrency and brief retries.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use counterfoil_facts::Time;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Period;
use counterfoil_facts::time::MINUTE;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::fault::{Broken, Fault};
use crate::wire::Object;
use crate::{Reply, Stripe, escape, is_segment};

/// The merchant's checkout shares Stripe's rate limits with us.
const AT_ONCE: usize = 8;
/// A usual lookup needs fewer. The rest of a longer one is counted but not held, since a person
/// and a time budget wait for it.
const PACED_REQUESTS: usize = 16;
const PAUSES: [Duration; 2] = [Duration::from_millis(150), Duration::from_millis(600)];
/// No retry starts later than this after the first try.
const RETRY_WITHIN: Duration = Duration::from_secs(2);
/// After this many passing faults in a row, the rest of the operation is not attempted.
const GIVE_UP_AFTER: usize = 16;
/// Nobody waits on one request of a sweep. Only a 429 is given the last three.
const LONG_PAUSES: [u64; 6] = [1, 2, 4, 8, 16, 32];

pub(crate) type Query = Vec<(&'static str, String)>;

pub(crate) struct Reader<'a> {
    pub stripe: &'a Stripe,
    permits: Semaphore,
    /// Every request keeps to the pace, and a passing fault is waited out.
    patient: bool,
    requests: AtomicUsize,
    /// The latest Date header, in seconds.
    clock: AtomicI64,
    /// Unbroken by any answer.
    faults: Mutex<Vec<Fault>>,
}

impl<'a> Reader<'a> {
    pub fn new(stripe: &'a Stripe) -> Self {
        let permits = Semaphore::new(AT_ONCE);
        let requests = AtomicUsize::new(0);
        Self {
            stripe,
            permits,
            patient: false,
            requests,
            clock: AtomicI64::new(0),
            faults: Mutex::default(),
        }
    }

    pub fn patient(stripe: &'a Stripe) -> Self {
        Self { patient: true, ..Self::new(stripe) }
    }

    pub fn provider_time(&self) -> Option<Time> {
        let seconds = self.clock.load(Ordering::Relaxed);
        (seconds > 0).then(|| Time::from_seconds(seconds))
    }

    pub async fn object<T: Object>(
        &self,
        list: &str,
        id: &str,
        mut expand: &[&str],
    ) -> Result<T, Fault> {
        let segment = escape(id);
        if !is_segment(&segment) {
            return Err(Fault::impossible_id());
        }
        let path = format!("{list}/{segment}");
        let object: T = self.expanding(&path, &Query::new(), &mut expand).await?;
        if object.id() != id {
            return Err(Fault::new("Stripe answered with another object than the one asked for"));
        }
        Ok(object)
    }

    /// Empties `expand` and asks again if an expansion may be what was refused.
    pub async fn expanding<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &Query,
        expand: &mut &[&str],
    ) -> Result<T, Fault> {
        if !expand.is_empty() {
            let fields = ["expand[0]", "expand[1]", "expand[2]"].into_iter().zip(expand.iter());
            let mut wider = query.clone();
            wider.extend(fields.map(|(name, field)| (name, (*field).to_owned())));
            match self.get(path, &wider).await {
                Err(fault) if matches!(fault.status, Some(400 | 403)) && !fault.missing => {
                    *expand = &[];
                }
                answer => return answer,
            }
        }
        self.get(path, query).await
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str, query: &Query) -> Result<T, Fault> {
        let _permit = self.permits.acquire().await;
        if let Some(fault) = self.faults.lock().get(GIVE_UP_AFTER - 1) {
            return Err(fault.clone());
        }
        match (&self.stripe.pace, self.requests.fetch_add(1, Ordering::Relaxed)) {
            (Some(pace), ..PACED_REQUESTS) if !self.stripe.ahead => pace.wait().await,
            (Some(pace), _) if self.patient => pace.wait().await,
            (Some(pace), _) => pace.charge(),
            (None, _) => {}
        }
        let answer = self.retrying(path, query).await.map_err(Fault::from).and_then(|reply| {
            self.clock.fetch_max(reply.date().map_or(0, Time::seconds), Ordering::Relaxed);
            if !reply.status.is_success() {
                return Err(Fault::refusal(&reply));
            }
            reply.json().ok_or_else(|| Fault::unreadable(&reply))
        });
        match &answer {
            Err(fault) if !fault.lasting() => self.faults.lock().push(fault.clone()),
            _ => self.faults.lock().clear(),
        }
        answer
    }

    async fn retrying(&self, path: &str, query: &Query) -> Result<Reply, Broken> {
        let began = Instant::now();
        let mut tries = 0;
        let resource = path.split('/').nth(2);
        loop {
            let answer = Reply::to(self.stripe.http.get(self.stripe.url(path)).query(query)).await;
            let again = match &answer {
                Ok(reply) => {
                    let status = reply.status;
                    let request = reply.request_id();
                    if !status.is_success() {
                        tracing::warn!(resource, status = status.as_u16(), request, "read refused");
                    }
                    let passing = status.as_u16() == 429 || status.is_server_error();
                    !status.is_success() && reply.flag("stripe-should-retry").unwrap_or(passing)
                }
                Err(broken) => {
                    tracing::warn!(resource, ?broken, "read failed");
                    matches!(broken, Broken::NoConnection(_) | Broken::CutOff)
                }
            };
            let asked = answer.as_ref().ok().and_then(Reply::retry_after).unwrap_or_default();
            let pause = match self.patient {
                true => long_pause(tries, answer.as_ref().ok()).map(|it| it.max(asked.min(MINUTE))),
                false => (PAUSES.get(tries).map(|it| asked.max(*it)))
                    .filter(|it| began.elapsed() + *it < RETRY_WITHIN),
            };
            let Some(pause) = pause.filter(|_| again) else { return answer };
            tokio::time::sleep(pause).await;
            tries += 1;
        }
    }
}

fn long_pause(tries: usize, reply: Option<&Reply>) -> Option<Duration> {
    let limited = reply.filter(|reply| reply.status.as_u16() == 429);
    let usual = *LONG_PAUSES.get(tries).filter(|_| limited.is_some() || tries < 3)?;
    Some(Duration::from_secs(usual))
}

/// The `created` filter, in whole seconds and never narrower than `period`.
pub(crate) fn created(period: Period) -> Query {
    let until = period.until.map(|until| ("created[lte]", until.seconds().to_string()));
    [("created[gte]", period.since.seconds().to_string())].into_iter().chain(until).collect()
}

/// The terms of a search for one amount, never narrower than `period`.
pub(crate) fn searched_amount(money: Money, period: Period) -> String {
    let currency = quoted(money.currency.as_str());
    let since = period.since.seconds();
    let until = period.until.map(|until| format!(" AND created<={}", until.seconds()));
    format!("amount:{} AND currency:{currency} AND created>={since}", money.amount)
        + until.as_deref().unwrap_or_default()
}

/// A string in Stripe's search language.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
