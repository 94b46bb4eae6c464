//! The reads of one lookup, sweep or check.

use std::time::{Duration, Instant};

use counterfoil_facts::Time;
use counterfoil_http::Answer;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use crate::PayPal;
use crate::fault::Fault;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub(crate) struct Reader<'a> {
    pub paypal: &'a PayPal,
    /// Whatever was asked of PayPal after this is fresh enough.
    pub began: Instant,
    /// How often a 429 is waited out.
    patience: u32,
    provider_time: Mutex<Option<Time>>,
}

impl<'a> Reader<'a> {
    pub fn new(paypal: &'a PayPal) -> Self {
        Self { paypal, began: Instant::now(), patience: 2, provider_time: Mutex::default() }
    }

    /// For long work that nobody is watching.
    pub fn patient(paypal: &'a PayPal) -> Self {
        Self { patience: 8, ..Self::new(paypal) }
    }

    pub fn provider_time(&self) -> Option<Time> {
        *self.provider_time.lock()
    }

    /// By PayPal's clock, which the token's reply sets before anything else is asked.
    pub async fn now(&self) -> Result<Time, Fault> {
        self.paypal.tokens.get(self.paypal).await?;
        Ok(self.paypal.clock.now())
    }

    /// `None` where PayPal knows no such object.
    pub async fn find<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<Option<T>, Fault> {
        match self.get(path, query).await {
            Err(fault) if fault.is_missing() => Ok(None),
            found => found.map(Some),
        }
    }

    pub async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<T, Fault> {
        let paypal = self.paypal;
        let _turn = paypal.queue.acquire().await;
        let mut is_renewed = false;
        let mut pauses = 0;
        loop {
            let token = paypal.tokens.get(paypal).await?;
            let request = paypal.http.get(paypal.url(path)).query(query);
            let answer = Answer::to(request.bearer_auth(token.bearer())).await?;
            paypal.clock.set_by(&answer);
            self.note_time(&answer);
            match answer.status {
                // A parser's complaint can quote the body, so it is dropped.
                200 => {
                    return serde_json::from_slice(&answer.body).map_err(|_| Fault::unreadable());
                }
                401 if !is_renewed => {
                    paypal.tokens.forget(&token).await;
                    is_renewed = true;
                }
                429 if pauses < self.patience => {
                    let pause = retry_after(&answer).unwrap_or(FIRST_PAUSE * (1 << pauses));
                    tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
                    pauses += 1;
                }
                status => {
                    let fault = Fault::refusal(&answer);
                    tracing::debug!(status, request = fault.request_id, "refused");
                    return Err(fault);
                }
            }
        }
    }

    /// The earliest, since nothing that was read is older than that.
    fn note_time(&self, answer: &Answer) {
        let mut time = self.provider_time.lock();
        *time = time.or(answer.date());
    }
}

/// More than an hour is taken for a mistake.
pub(crate) fn retry_after(answer: &Answer) -> Option<Duration> {
    let seconds = u64::try_from(answer.number("retry-after")?).ok()?;
    Some(Duration::from_secs(seconds.min(3600)))
}
