//! Whose app this is. Two apps of one merchant are one account.

use counterfoil_domain::workspace::Account;
use counterfoil_facts::Time;
use counterfoil_facts::payments::ReadFailure;

use crate::fault::Fault;
use crate::read::CAPTURES;
use crate::reader::Reader;
use crate::row::{Kind, Row};
use crate::wire::{SearchPage, Transaction};
use crate::{PayPal, ids, search};

pub(crate) async fn account(paypal: &PayPal) -> Result<Account, ReadFailure> {
    let reader = &Reader::new(paypal);
    let page = sample(reader).await?;
    let details = page.iter().flat_map(|page| &page.transaction_details);
    let rows = details.filter_map(|detail| Row::of(detail, Time::default()));
    let listed = rows.into_iter().find(|row| row.kind == Kind::Payment && !row.is_garbled);
    let payment = match listed {
        Some(row) if has_capture(reader, &row.id).await? => Some(row.id.into()),
        _ => None,
    };
    Ok(Account { id: page.and_then(merchant_id), live: paypal.live, payment })
}

pub(crate) async fn belongs_to(paypal: &PayPal, account: &Account) -> Result<bool, ReadFailure> {
    if paypal.live != account.live {
        return Ok(false);
    }
    let reader = &Reader::new(paypal);
    if let Some(theirs) = &account.id
        && let Some(ours) = sample(reader).await?.and_then(merchant_id)
    {
        return Ok(ours == *theirs);
    }
    match &account.payment {
        Some(payment) => Ok(has_capture(reader, payment.as_str()).await?),
        None => Ok(true),
    }
}

/// An app that may not search is told nothing.
async fn sample(reader: &Reader<'_>) -> Result<Option<SearchPage>, Fault> {
    match search::sample(reader).await {
        Err(fault) if fault.is_forbidden() => Ok(None),
        page => page,
    }
}

fn merchant_id(page: SearchPage) -> Option<String> {
    let is_plain = |id: &String| id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    page.account_number.filter(|id| (1..=255).contains(&id.len())).filter(is_plain)
}

async fn has_capture(reader: &Reader<'_>, id: &str) -> Result<bool, Fault> {
    if !ids::is_transaction(id) {
        return Ok(false);
    }
    match reader.find::<Transaction>(&format!("{CAPTURES}/{id}"), &[]).await {
        // Another merchant's capture may be refused and not hidden.
        Err(fault) if fault.is_forbidden() => Ok(false),
        found => Ok(found?.is_some()),
    }
}
