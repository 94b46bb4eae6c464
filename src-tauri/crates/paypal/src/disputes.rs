//! A capture's disputes, in the words that `Dispute` understands. The capture has no flag for them.

use counterfoil_facts::payments::Dispute;
use futures_util::future::try_join_all;

use crate::fault::Fault;
use crate::reader::Reader;
use crate::wire::{self, DisputeList};
use crate::{amounts, ids};

pub(crate) const PATH: &str = "/v1/customer/disputes";
/// One full page.
const MOST: usize = 50;

pub(crate) async fn of_capture(reader: &Reader<'_>, id: &str) -> Result<Vec<Dispute>, Fault> {
    let query = [("disputed_transaction_id", id), ("page_size", &MOST.to_string())];
    let list: DisputeList = reader.get(PATH, &query).await?;
    if list.items.len() >= MOST {
        return Err(Fault::new(format!(
            "a payment has {MOST} disputes or more, which is the limit"
        )));
    }
    // The list has neither the outcome nor the transaction.
    let mut reads = Vec::new();
    for listed in &list.items {
        reads.push(read(reader, &listed.dispute_id));
    }
    let mut read = try_join_all(reads).await?;
    read.retain(|dispute| may_be_about(dispute, id));
    read.sort_by(|a, b| a.dispute_id.cmp(&b.dispute_id));
    Ok(read.iter().map(dispute).collect())
}

async fn read(reader: &Reader<'_>, id: &str) -> Result<wire::Dispute, Fault> {
    if !ids::is_dispute(id) {
        return Err(Fault::unreadable());
    }
    let read: wire::Dispute = reader.get(&format!("{PATH}/{id}"), &[]).await?;
    if read.dispute_id == id { Ok(read) } else { Err(Fault::unreadable()) }
}

fn may_be_about(dispute: &wire::Dispute, capture: &str) -> bool {
    let named = dispute.disputed_transactions.iter();
    let mut named = named.filter_map(|it| it.seller_transaction_id.as_deref()).peekable();
    named.peek().is_none() || named.any(|id| id == capture)
}

fn dispute(read: &wire::Dispute) -> Dispute {
    let is_inquiry = read.dispute_life_cycle_stage.as_deref() == Some("INQUIRY");
    let status = match (read.status.as_str(), read.dispute_outcome.outcome_code.as_str()) {
        ("RESOLVED", "RESOLVED_SELLER_FAVOUR" | "CANCELED_BY_BUYER") if is_inquiry => {
            "warning_closed"
        }
        ("RESOLVED", "RESOLVED_SELLER_FAVOUR" | "CANCELED_BY_BUYER") => "won",
        ("RESOLVED", "RESOLVED_BUYER_FAVOUR" | "RESOLVED_WITH_PAYOUT" | "ACCEPTED") => "lost",
        // Nothing says who has the money, so it counts as open.
        ("RESOLVED", _) => "unknown",
        ("OPEN" | "WAITING_FOR_SELLER_RESPONSE", _) if is_inquiry => "warning_needs_response",
        ("OPEN" | "WAITING_FOR_SELLER_RESPONSE", _) => "needs_response",
        _ if is_inquiry => "warning_under_review",
        _ => "under_review",
    };
    let reason = read.reason.as_deref().and_then(wire::code).map(|code| match code {
        "DUPLICATE_TRANSACTION" | "PAYMENT_BY_OTHER_MEANS" => "duplicate".into(),
        "UNAUTHORISED" => "fraudulent".into(),
        "MERCHANDISE_OR_SERVICE_NOT_RECEIVED" => "product_not_received".into(),
        "MERCHANDISE_OR_SERVICE_NOT_AS_DESCRIBED" => "product_unacceptable".into(),
        "CANCELED_RECURRING_BILLING" => "subscription_canceled".into(),
        code => code.to_lowercase(),
    });
    let amount = amounts::read(&read.dispute_amount).map_or(0, |money| money.amount);
    Dispute {
        reason,
        due_by: wire::time(&read.seller_response_due_date),
        refundable: matches!(status, "won" | "warning_closed"),
        ..Dispute::new(read.dispute_id.clone(), status.into(), amount)
    }
}
