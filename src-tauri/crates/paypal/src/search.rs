//! Transaction Search, read in windows from the newest back.

use std::collections::VecDeque;
use std::time::Duration;

use counterfoil_facts::Time;
use counterfoil_facts::time::{DAY, HOUR};
use futures_util::future::{join_all, try_join_all};

use crate::fault::Fault;
use crate::reader::Reader;
use crate::row::Row;
use crate::wire::{self, SearchPage};

/// PayPal keeps three years. A day less leaves room for a long scan.
pub(crate) const KEPT_FOR: Duration = DAY.saturating_mul(3 * 365 - 1);
/// How late PayPal says that a row can be.
pub(crate) const LAG: Duration = HOUR.saturating_mul(3);

const PATH: &str = "/v1/reporting/transactions";
const WINDOW: Duration = DAY.saturating_mul(31);
const WINDOWS_AT_ONCE: usize = 6;
const PAGE_SIZE: &str = "500";
/// PayPal gives 10,000 rows for one window.
const MOST_PAGES: u32 = 20;
/// In one scan.
const MOST_ROWS: usize = 5_000_000;
/// Our idea of PayPal's time is a little behind it.
const PAST_NOW: Duration = HOUR;

/// Both ends are inclusive, so a row on the edge comes twice.
#[derive(Clone, Copy)]
struct Window {
    since: Time,
    until: Time,
}

/// The rows from `since` to where the part before it began.
pub(crate) struct Part {
    pub since: Time,
    pub rows: Vec<Row>,
}

/// What PayPal made of a window.
enum Listing {
    Rows { rows: Vec<Row>, in_all: usize, published: Option<Time> },
    TooLarge,
    NotYet,
    Failed(Fault),
}

pub(crate) struct Scan {
    /// No earlier than PayPal goes back.
    pub since: Time,
    pub until: Time,
    event_code: Option<&'static str>,
    /// Newest first.
    windows: VecDeque<(Window, Option<Listing>)>,
    published: Option<Time>,
    has_asked_how_far: bool,
    rows_read: usize,
}

impl Scan {
    pub fn new(since: Time, until: Option<Time>, now: Time) -> Self {
        let since = Time::from_seconds(since.max(now.minus(KEPT_FOR)).seconds());
        let latest = now.plus(PAST_NOW);
        let until = until.map_or(latest, |until| until.min(latest));
        let until = Time::from_seconds((until.millis() + 999) / 1000);
        let mut windows = VecDeque::new();
        let mut end = until;
        while end > since {
            let start = end.minus(WINDOW).max(since);
            windows.push_back((Window { since: start, until: end }, None));
            end = start;
        }
        let (event_code, published) = (None, None);
        Self {
            since,
            until,
            event_code,
            windows,
            published,
            has_asked_how_far: false,
            rows_read: 0,
        }
    }

    pub fn only(self, event_code: &'static str) -> Self {
        Self { event_code: Some(event_code), ..self }
    }

    /// PayPal had published every row before this. Where it never said, nothing is vouched for.
    pub fn published(&self) -> Time {
        self.published.unwrap_or(self.since)
    }

    /// `None` after the oldest.
    pub async fn next(&mut self, reader: &Reader<'_>) -> Result<Option<Part>, Fault> {
        loop {
            if matches!(self.windows.front(), Some((_, None))) {
                self.read_ahead(reader).await;
            }
            let Some((window, Some(listing))) = self.windows.pop_front() else { return Ok(None) };
            let rows = match listing {
                Listing::Failed(fault) => return Err(fault),
                Listing::TooLarge => {
                    self.halve(window)?;
                    continue;
                }
                Listing::NotYet => {
                    self.check_it_is_unpublished(reader, window).await?;
                    Vec::new()
                }
                Listing::Rows { rows, in_all, .. } => {
                    self.rows_read += in_all;
                    rows
                }
            };
            if self.rows_read > MOST_ROWS {
                return Err(Fault::new(format!(
                    "PayPal has more rows for that period than the limit of {MOST_ROWS}"
                )));
            }
            return Ok(Some(Part { since: window.since, rows }));
        }
    }

    pub async fn all(&mut self, reader: &Reader<'_>) -> Result<Vec<Row>, Fault> {
        let mut rows = Vec::new();
        while let Some(part) = self.next(reader).await? {
            rows.extend(part.rows);
        }
        Ok(rows)
    }

    async fn read_ahead(&mut self, reader: &Reader<'_>) {
        let event_code = self.event_code;
        let unread = self.windows.iter_mut().filter(|(_, listing)| listing.is_none());
        let mut reads = Vec::new();
        for (window, listing) in unread.take(WINDOWS_AT_ONCE) {
            reads.push(read_into(listing, reader, *window, event_code));
        }
        let published = join_all(reads).await.into_iter().flatten();
        self.published = published.chain(self.published).min();
    }

    fn halve(&mut self, Window { since, until }: Window) -> Result<(), Fault> {
        let middle = Time::from_seconds(since.seconds().midpoint(until.seconds()));
        if middle == since {
            return Err(Fault::new("PayPal has more rows for one second than it will list"));
        }
        self.windows.push_front((Window { since, until: middle }, None));
        self.windows.push_front((Window { since: middle, until }, None));
        Ok(())
    }

    /// A window that PayPal refuses must never pass for an empty one.
    async fn check_it_is_unpublished(
        &mut self,
        reader: &Reader<'_>,
        window: Window,
    ) -> Result<(), Fault> {
        if self.published.is_none() && !self.has_asked_how_far {
            self.has_asked_how_far = true;
            let sample = sample(reader).await?;
            let published = sample.and_then(|page| wire::time(&page.last_refreshed_datetime));
            // PayPal may have published more in the moment between the two.
            self.published = published.map(|it| match it.since(window.since) <= LAG {
                true => it.min(window.since),
                false => it,
            });
        }
        match self.published {
            Some(published) if published > window.since => {
                Err(Fault::new(format!("PayPal's search has no data from {}", window.since.date())))
            }
            _ => Ok(()),
        }
    }
}

/// A few rows of the last month. `None` where PayPal has published nothing in that time.
pub(crate) async fn sample(reader: &Reader<'_>) -> Result<Option<SearchPage>, Fault> {
    let until = reader.now().await?;
    let since = until.minus(WINDOW).to_string();
    let until = until.to_string();
    let query = [("start_date", &*since), ("end_date", &until), ("page_size", "20")];
    match get(reader, &query).await {
        Err(fault) if fault.not_yet => Ok(None),
        page => page.map(Some).map_err(explained),
    }
}

/// Returns how far PayPal said that it had published.
async fn read_into(
    place: &mut Option<Listing>,
    reader: &Reader<'_>,
    window: Window,
    event_code: Option<&str>,
) -> Option<Time> {
    let listing = list(reader, window, event_code).await.unwrap_or_else(|fault| match fault {
        _ if fault.has("RESULTSET_TOO_LARGE") => Listing::TooLarge,
        _ if fault.not_yet => Listing::NotYet,
        _ => Listing::Failed(explained(fault)),
    });
    match place.insert(listing) {
        Listing::Rows { published, .. } => *published,
        _ => None,
    }
}

async fn list(
    reader: &Reader<'_>,
    window: Window,
    event_code: Option<&str>,
) -> Result<Listing, Fault> {
    let first = page(reader, window, event_code, 1).await?;
    let pages = first.total_pages.unwrap_or(1);
    if pages > MOST_PAGES {
        return Ok(Listing::TooLarge);
    }
    let mut later = Vec::new();
    for number in 2..=pages {
        later.push(page(reader, window, event_code, number));
    }
    let later = try_join_all(later).await?;
    let said = wire::time(&first.last_refreshed_datetime);
    let published = said.or(Some(reader.paypal.clock.now().minus(LAG)));
    let details = [first].into_iter().chain(later).flat_map(|page| page.transaction_details);
    let rows: Vec<_> = details.map(|detail| Row::of(&detail, window.until)).collect();
    Ok(Listing::Rows { in_all: rows.len(), rows: rows.into_iter().flatten().collect(), published })
}

async fn page(
    reader: &Reader<'_>,
    window: Window,
    event_code: Option<&str>,
    number: u32,
) -> Result<SearchPage, Fault> {
    let [since, until] = [window.since, window.until].map(|time| time.to_string());
    let number = number.to_string();
    let mut query = vec![
        ("start_date", since.as_str()),
        ("end_date", &until),
        ("fields", "transaction_info,payer_info"),
        // A hold moves no money.
        ("balance_affecting_records_only", "N"),
        ("page_size", PAGE_SIZE),
        ("page", &number),
    ];
    query.extend(event_code.map(|code| ("transaction_type", code)));
    get(reader, &query).await
}

/// A page may leave out a list that is empty, but no other reply may pass for an empty page.
async fn get(reader: &Reader<'_>, query: &[(&str, &str)]) -> Result<SearchPage, Fault> {
    let page: SearchPage = reader.get(PATH, query).await?;
    let lacks_rows = page.transaction_details.is_empty() && page.total_items != Some(0);
    if lacks_rows { Err(Fault::unreadable()) } else { Ok(page) }
}

fn explained(mut fault: Fault) -> Fault {
    if fault.is_forbidden() {
        fault.cause = "Transaction Search is off for this PayPal app. Switch it on in the app's \
                       settings, and allow up to nine hours"
            .into();
    }
    fault
}
