//! What a GET is answered with.

use std::collections::BTreeMap;

use counterfoil_facts::Time;
use counterfoil_facts::time::DAY;
use serde_json::{Value, json};

use super::answer::{Answer, Outcome};
use super::book::Book;
use super::shapes;
use super::spelling::{link, listed_time};

pub(super) const SEARCH: &str = "/v1/reporting/transactions";

type Query = BTreeMap<String, String>;

pub(super) fn get(book: Book<'_>, path: &str, query: &str) -> Outcome<Value> {
    let query: Query = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let merchant = &book.merchant()?;
    let segments: Vec<_> = path.split('/').skip(1).collect();
    match segments[..] {
        ["v1", "reporting", "transactions"] => search(book, &query),
        ["v2", "payments", "captures", id] => {
            let payment = book.capture(id)?;
            Ok(shapes::read_alone(shapes::capture(&payment), &payment, merchant))
        }
        ["v2", "payments", "authorizations", id] => {
            let payment = book.hold(id)?;
            Ok(shapes::read_alone(shapes::authorization(&payment, id), &payment, merchant))
        }
        ["v2", "payments", "refunds", id] => {
            let payment = book.named(id)?.pop().filter(|it| !shapes::is_listed_only(it));
            let refund =
                payment.as_ref().and_then(|of| Some(shapes::refund(of, of.refund(&id.into())?)));
            refund.ok_or_else(Answer::missing)
        }
        ["v2", "checkout", "orders", id] => {
            let mut all = book.named(id)?;
            all.retain(|payment| shapes::order_id(payment) == Some(id));
            Ok(shapes::order(id, all.first().ok_or_else(Answer::missing)?, &all, merchant))
        }
        ["v1", "customer", "disputes"] => disputes(book, &query),
        ["v1", "customer", "disputes", id] => {
            let payment = book.named(id)?.pop().ok_or_else(Answer::missing)?;
            let dispute = payment.disputes.iter().find(|dispute| dispute.id == id);
            Ok(shapes::dispute(&payment, dispute.ok_or_else(Answer::missing)?))
        }
        ["v1", "billing", "subscriptions", id] => {
            let (subscriber, subscription) = book.subscription(id)?;
            let mut whole = shapes::subscription(&subscription, &subscriber);
            if !asks_for(&query, "plan") {
                whole["plan"] = Value::Null;
            }
            Ok(whole)
        }
        _ => Err(Answer::missing()),
    }
}

fn disputes(book: Book<'_>, query: &Query) -> Outcome<Value> {
    let payments = match query.get("disputed_transaction_id") {
        Some(id) => book.named(id)?.into_iter().filter(|it| it.id.as_str() == id).collect(),
        None => book.query("SELECT body FROM payments WHERE body ->> '$.disputes' != '[]'", [])?,
    };
    let all =
        payments.iter().flat_map(|of| of.disputes.iter().map(|it| shapes::listed_dispute(of, it)));
    let items: Vec<_> = all.take(number(query, "page_size", 10, 50)? as usize).collect();
    let items = Some(items).filter(|items| !items.is_empty());
    Ok(json!({"items": items, "links": [link("self", "/v1/customer/disputes")]}))
}

fn search(book: Book<'_>, query: &Query) -> Outcome<Value> {
    let time = |name: &str| {
        let time = query.get(name).and_then(|text| text.parse::<Time>().ok());
        time.ok_or_else(|| Answer::invalid(&format!("{name} is missing, or is not a time.")))
    };
    let (start, end) = (time("start_date")?, time("end_date")?);
    let now = book.now()?;
    if end < start || end.since(start) > 31 * DAY {
        return Err(Answer::invalid("Date range is greater than 31 days"));
    }
    if now.since(start) > 3 * 365 * DAY {
        return Err(Answer::invalid("The start date is more than three years ago."));
    }
    // With no lag, the list has to reach past a message that came a moment ago.
    let published = Time::from_seconds(now.seconds() + 1 - book.setting("lag_s")?);
    if start > published {
        let message = "Data for the given start date is not available.";
        return Err(Answer::error(404, "INVALID_REQUEST", message));
    }
    let end = end.min(published);
    let all_rows = query.get("balance_affecting_records_only").is_some_and(|it| it == "N");
    let code = query.get("transaction_type");
    let matching = "FROM listed WHERE at BETWEEN ?1 AND ?2 AND (moves_money OR ?3)
                    AND (?4 IS NULL OR code = ?4)";
    let filters = (start.seconds(), end.seconds(), all_rows, code);
    let mut count = book.db.prepare_cached(&format!("SELECT count(*) {matching}"))?;
    let total: i64 = count.query_row(filters, |row| row.get(0))?;
    if total > book.setting("most_rows")? {
        return Err(Answer::error(400, "RESULTSET_TOO_LARGE", "Narrow the search, and try again."));
    }
    let size = number(query, "page_size", 100, 500)?;
    let page = number(query, "page", 1, i32::MAX.into())?;
    let mut rows: Vec<Value> = book.query(
        &format!("SELECT body {matching} ORDER BY at, rowid LIMIT ?5 OFFSET ?6"),
        (filters.0, filters.1, all_rows, code, size, (page - 1) * size),
    )?;
    if !asks_for(query, "all") && !asks_for(query, "payer_info") {
        rows.iter_mut().for_each(|row| row["payer_info"] = Value::Null);
    }
    Ok(json!({
        "transaction_details": rows, "account_number": book.merchant()?,
        "start_date": listed_time(start), "end_date": listed_time(end),
        "last_refreshed_datetime": listed_time(published),
        "page": page, "total_items": total, "total_pages": (total + size - 1) / size,
        "links": [link("self", SEARCH)],
    }))
}

fn asks_for(query: &Query, field: &str) -> bool {
    query.get("fields").is_some_and(|fields| fields.split(',').any(|it| it == field))
}

fn number(query: &Query, name: &str, usual: i64, most: i64) -> Outcome<i64> {
    let number = query.get(name).map_or(Some(usual), |text| text.parse().ok());
    let number = number.filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| Answer::invalid(&format!("{name} is a number from 1 to {most}.")))
}
