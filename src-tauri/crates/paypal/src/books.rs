//! A period's refunds, with what each did to the balance.

use std::time::Duration;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{BookedRefund, Booking, Period, ReadFailure};
use counterfoil_facts::time::{DAY, HOUR};
use counterfoil_facts::{AccountName, Time};
use futures_util::future::try_join_all;

use crate::fault::Fault;
use crate::fold::{self, Rows};
use crate::reader::Reader;
use crate::row::{Kind, Row};
use crate::search::{KEPT_FOR, LAG, Scan};
use crate::{PayPal, payment, read};

/// PayPal publishes about once an hour.
const USUAL_LAG: Duration = LAG.saturating_add(HOUR);
const READ_AT_ONCE: usize = 100;

/// A period that is over is whole, or a failure. One that is still running goes as far as PayPal
/// has published, and one with no start as far back as PayPal goes.
#[tracing::instrument(name = "paypal_refunds", skip_all)]
pub(crate) async fn refunds(
    paypal: &PayPal,
    period: Period,
) -> Result<Vec<BookedRefund>, ReadFailure> {
    let reader = &Reader::patient(paypal);
    let now = reader.now().await?;
    let earliest = now.minus(KEPT_FOR);
    if period.since < earliest && (period.since != Time::default() || !period.contains(earliest)) {
        let cause = "PayPal lists refunds for three years, so choose a later first date";
        return Err(Fault::new(cause).into());
    }
    if period.since > now {
        return Ok(Vec::new());
    }
    let mut scan = Scan::new(period.since, period.until, now).only("T1107");
    let mut rows = Rows::default();
    scan.all(reader).await?.into_iter().for_each(|row| rows.add(row));
    let published = scan.published();
    let needed = period.until.filter(|end| *end <= now).unwrap_or(now.minus(USUAL_LAG));
    if published < needed {
        return Err(Fault::new(format!(
            "PayPal has listed refunds only up to {published}, so the totals could be short. Try \
             again in a few hours, or choose an earlier last date"
        ))
        .into());
    }
    rows.retain(|row| row.kind == Kind::Refund && period.contains(row.at));
    if rows.iter().any(|row| row.is_garbled) {
        return Err(Fault::new("one of the refunds that PayPal lists could not be read").into());
    }
    let mut refunds: Vec<Row> = rows.iter().cloned().collect();
    refunds.sort_by_key(|row| row.at);
    if let Some((first, last)) = refunds.first().zip(refunds.last()) {
        let mut scan = Scan::new(first.at.minus(HOUR), Some(last.at.plus(HOUR)), now).only("T0200");
        scan.all(reader).await?.into_iter().for_each(|row| rows.add(row));
    }
    let mut booked = Vec::new();
    for some in refunds.chunks(READ_AT_ONCE) {
        let rows = &rows;
        booked.extend(try_join_all(some.iter().map(|row| book(reader, row, rows))).await?);
    }
    Ok(booked)
}

/// Any list says how far PayPal has published, so a short one will do.
pub(crate) async fn listed_until(paypal: &PayPal) -> Result<Time, ReadFailure> {
    let reader = &Reader::patient(paypal);
    let now = reader.now().await?;
    let mut scan = Scan::new(now.minus(DAY), None, now).only("T1107");
    scan.all(reader).await?;
    Ok(scan.published())
}

/// Only the refund itself is sure to have its write's id and its present state.
async fn book(reader: &Reader<'_>, row: &Row, rows: &Rows) -> Result<BookedRefund, Fault> {
    let currency = row.money.currency;
    let read = read::refund(reader, &row.id).await?;
    let refund = read.and_then(|it| payment::refund(&it, currency));
    let mut conversions = rows.about(&row.id, Kind::Conversion);
    let funded = conversions.find(|it| it.money.currency != currency && it.money.amount < 0);
    // What was converted is already net of the fee that came back.
    let (left, fee) = funded.map_or((row.money, -row.fee), |it| (it.money, 0));
    Ok(BookedRefund {
        account: AccountName::default(),
        refund: refund.unwrap_or_else(|| fold::refund(row)),
        currency,
        paid_out: Some(Booking { at: row.at, money: Money::new(-left.amount, left.currency), fee }),
        returned: None,
    })
}
