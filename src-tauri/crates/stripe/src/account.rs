//! Whose key this is.

use counterfoil_domain::workspace::Account;
use counterfoil_facts::PaymentId;
use counterfoil_facts::payments::ReadFailure;

use crate::fault::Fault;
use crate::reader::{Query, Reader};
use crate::wire::{Bare, Object, Page};
use crate::{Stripe, is_token};

pub(crate) async fn account(stripe: &Stripe) -> Result<Account, ReadFailure> {
    let reader = Reader::new(stripe);
    let one = vec![("limit", "1".to_owned())];
    let id = account_id(&reader).await?;
    let payment = match reader.get::<Page<Bare>>("/v1/charges", &one).await {
        Ok(page) => page.data.first().map(Bare::id).filter(|id| is_token(id)).map(Into::into),
        Err(fault) if fault.lasting() => None,
        Err(fault) => return Err(fault.into()),
    };
    Ok(Account { id, live: stripe.live, payment })
}

pub(crate) async fn belongs_to(stripe: &Stripe, account: &Account) -> Result<bool, ReadFailure> {
    if stripe.live != account.live {
        return Ok(false);
    }
    let reader = Reader::new(stripe);
    if let Some(theirs) = &account.id
        && let Some(ours) = account_id(&reader).await?
    {
        return Ok(ours == *theirs);
    }
    let Some(payment) = account.payment.as_ref().map(PaymentId::as_str) else {
        return Ok(true);
    };
    match reader.object::<Bare>("/v1/charges", payment, &[]).await {
        Err(fault) if !fault.missing => Err(fault.into()),
        found => Ok(found.is_ok()),
    }
}

/// A restricted key is refused the account, but the refusal names it.
async fn account_id(reader: &Reader<'_>) -> Result<Option<String>, Fault> {
    let words = match reader.get::<Bare>("/v1/account", &Query::new()).await {
        Ok(account) => account.id().to_owned(),
        Err(fault) if fault.status == Some(403) => fault.message(),
        Err(fault) if fault.lasting() || matches!(fault.status, Some(405 | 501)) => String::new(),
        Err(fault) => return Err(fault),
    };
    let mut words = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Ok(words.find(|word| word.starts_with("acct_")).map(str::to_owned))
}
