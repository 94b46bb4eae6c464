//! What the search has listed so far. It lists everybody's rows, so one scan serves every case.
//! None of this is ever written to disk.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use counterfoil_facts::Time;
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use parking_lot::{Mutex, RwLock};

use crate::fault::Fault;
use crate::fold::Rows;
use crate::reader::Reader;
use crate::row::{Kind, Row};
use crate::search::Scan;

/// Payments, holds and refunds.
const MOST_KEPT: usize = 250_000;
/// Of the refunds that this client made.
const MOST_REMEMBERED: usize = 10_000;

/// Each scan goes over the end of the one before.
const OVERLAP: Duration = MINUTE;
/// Now and then it goes over more, in case a row came later than PayPal said.
const LONG_OVERLAP: Duration = DAY;
const LONG_OVERLAP_EVERY: Duration = HOUR;

#[derive(Default)]
pub(crate) struct Index {
    rows: RwLock<Rows>,
    /// Locked during a scan, so that those who wait can use its result.
    state: tokio::sync::Mutex<State>,
    /// Each with its capture first. The search lists them only hours later.
    refunds_made: Mutex<VecDeque<(String, String)>>,
}

#[derive(Default)]
struct State {
    span: Option<Span>,
    /// Why the newest rows could not be read, and when. Those who were waiting are told the same.
    failure: Option<(Instant, Fault)>,
}

/// Every row from `since` to `until` is in the index.
#[derive(Clone, Copy)]
struct Span {
    since: Time,
    until: Time,
    asked: Instant,
    gone_over: Instant,
}

pub(crate) struct Covered {
    pub until: Time,
    /// Where the index begins, and why, if that is later than was asked.
    pub short: Option<(Time, String)>,
    /// Set where that is because a request failed, and not because of a limit.
    pub failure: Option<Fault>,
}

impl Index {
    pub fn with<T>(&self, look: impl FnOnce(&Rows) -> T) -> T {
        look(&self.rows.read())
    }

    pub fn note_refund(&self, capture: &str, refund: &str) {
        let mut made = self.refunds_made.lock();
        made.truncate(MOST_REMEMBERED - 1);
        made.push_front((capture.into(), refund.into()));
    }

    pub fn refunds_made(&self, capture: &str) -> Vec<String> {
        let made = self.refunds_made.lock();
        made.iter().filter(|(of, _)| of == capture).map(|(_, refund)| refund.clone()).collect()
    }

    /// Brings the index up to date, and back to `since`. It fails unless the newest rows were read.
    pub async fn cover(&self, reader: &Reader<'_>, since: Time) -> Result<Covered, Fault> {
        let now = reader.now().await?;
        let mut state = self.state.lock().await;
        let is_fresh = |span: &Span| span.asked >= reader.began;
        if let Some((_, fault)) = state.failure.as_ref().filter(|(at, _)| *at > reader.began) {
            return Err(fault.clone());
        }
        let scanned = self.scan(reader, &mut state.span, since, now).await;
        let Some(span) = state.span.filter(is_fresh) else {
            let fault = scanned.err().unwrap_or_else(Fault::unreadable);
            state.failure = Some((Instant::now(), fault.clone()));
            return Err(fault);
        };
        state.failure = None;
        let failure = scanned.err().filter(|_| span.since > since);
        let why = match &failure {
            Some(fault) => fault.cause.clone(),
            None if self.is_full() => format!("there are more than {MOST_KEPT} later ones"),
            None => "PayPal's search goes back three years".into(),
        };
        let short = (span.since > since).then_some((span.since, why));
        Ok(Covered { until: span.until, short, failure })
    }

    async fn scan(
        &self,
        reader: &Reader<'_>,
        span: &mut Option<Span>,
        since: Time,
        now: Time,
    ) -> Result<(), Fault> {
        if let Some(span) = span.as_mut().filter(|span| span.asked < reader.began) {
            let was_complete = self.catch_up(reader, span, now).await?;
            if !was_complete {
                self.catch_up(reader, span, reader.now().await?).await?;
            }
        }
        // However little is asked for, PayPal has to say how far it has published.
        let since = since.min(now.minus(DAY));
        let asked = Instant::now();
        let mut scan = Scan::new(since, span.map(|span| span.since), now);
        // What has been read stays, so a lookup that is cut short still helps the next.
        while !self.is_full()
            && let Some(part) = scan.next(reader).await?
        {
            let until = scan.published().min(scan.until);
            let new = Span { since: part.since, until, asked, gone_over: asked };
            let span = span.get_or_insert(new);
            span.since = part.since;
            self.keep(part.rows, span);
        }
        Ok(())
    }

    /// Returns false where PayPal's clock turned out to be further on than the scan went.
    async fn catch_up(
        &self,
        reader: &Reader<'_>,
        span: &mut Span,
        now: Time,
    ) -> Result<bool, Fault> {
        let asked = Instant::now();
        let is_long = span.gone_over.elapsed() >= LONG_OVERLAP_EVERY;
        let since = span.until.min(now).minus(if is_long { LONG_OVERLAP } else { OVERLAP });
        let mut scan = Scan::new(since, None, now);
        while let Some(part) = scan.next(reader).await? {
            self.keep(part.rows, span);
        }
        span.until = scan.published().min(scan.until);
        span.asked = asked;
        if is_long {
            span.gone_over = asked;
        }
        Ok(scan.published() <= scan.until)
    }

    /// Past the limit, the oldest go.
    fn keep(&self, new: Vec<Row>, span: &mut Span) {
        let mut rows = self.rows.write();
        new.into_iter().filter(|row| row.kind != Kind::Conversion).for_each(|row| rows.add(row));
        if let Some(last_to_go) = rows.len().checked_sub(MOST_KEPT + 1) {
            let mut times: Vec<Time> = rows.iter().map(|row| row.at).collect();
            let cut = *times.select_nth_unstable(last_to_go).1;
            // Those of that very second stay, so that the index stays full.
            rows.retain(|row| row.at >= cut);
            span.since = span.since.max(cut);
        }
    }

    fn is_full(&self) -> bool {
        self.rows.read().len() >= MOST_KEPT
    }
}
