//! GET: objects, lists and searches.

use rusqlite::types::Value as Sql;
use serde_json::{Value, json};

use super::answer::{Answer, Outcome, Params};
use super::book::{Book, Filter, Kind, Selection, billed_by, equal, word};

const LISTS: [(&str, Kind); 9] = [
    ("/v1/charges", Kind::Charge),
    ("/v1/checkout/sessions", Kind::Session),
    ("/v1/customers", Kind::Customer),
    ("/v1/disputes", Kind::Dispute),
    ("/v1/invoice_payments", Kind::InvoicePayment),
    ("/v1/invoices", Kind::Invoice),
    ("/v1/payment_intents", Kind::Intent),
    ("/v1/refunds", Kind::Refund),
    ("/v1/subscriptions", Kind::Subscription),
];

/// How many refunds an expanded charge holds.
const EMBEDDED: u32 = 10;

const MAX_CLAUSES: usize = 10;

/// The answer to a GET, as JSON.
pub(super) fn answer(book: Book<'_>, path: &str, params: Params) -> Outcome<String> {
    let is_newest = path == "/v1/charges" && params.len() == 2 && !book.has_imports()?;
    let (true, Some(since), Some("100")) =
        (is_newest, params.get("created[gte]"), params.get("limit").map(String::as_str))
    else {
        return Ok(serde_json::to_string(&get(book, path, params)?)?);
    };
    // Every lookup asks for this page, so its charges are passed on as they are stored.
    let mut filters = filter(book, Kind::Charge, "created[gte]", since)?;
    filters.push(equal("kind = ?", Kind::Charge.name()));
    let Selection { sql, values } = Selection::new(filters, None, 101);
    let mut select = book.db.prepare_cached(&format!("SELECT body FROM objects {sql}"))?;
    let bodies = select.query_map(rusqlite::params_from_iter(values), |row| row.get(0))?;
    let mut bodies = bodies.collect::<Result<Vec<String>, _>>()?;
    let has_more = bodies.len() > 100;
    bodies.truncate(100);
    let data = bodies.join(",");
    Ok(format!(r#"{{"object":"list","url":"{path}","has_more":{has_more},"data":[{data}]}}"#))
}

pub(super) fn get(book: Book<'_>, path: &str, params: Params) -> Outcome<Value> {
    let (expand, mut params): (Params, Params) =
        params.into_iter().partition(|(name, _)| name.starts_with("expand["));
    let route = LISTS.iter().find_map(|(list, kind)| Some((*kind, path.strip_prefix(list)?)));
    let (kind, rest) = route.ok_or_else(Answer::no_route)?;
    let searching = rest == "/search" && matches!(kind, Kind::Customer | Kind::Charge);
    if !rest.is_empty() && !searching {
        if let Some(name) = params.keys().next() {
            return Err(Answer::unknown_parameter(name));
        }
        let mut object =
            book.get(kind, rest.strip_prefix('/').ok_or_else(Answer::no_route)?, 404)?;
        for field in expand.values() {
            expand_field(book, kind, &mut object, field)?;
        }
        return Ok(object);
    }

    let limit = params.remove("limit").map_or(Ok(10), |limit| number("limit", &limit))?;
    let cursor = params.remove(if searching { "page" } else { "starting_after" });
    let after = cursor.map(|id| book.get(kind, &id, 400)).transpose()?;
    let mut filters = Vec::new();
    let mut by_metadata = None;
    if searching {
        let query = params.remove("query").ok_or_else(|| Answer::invalid("query"))?;
        if kind == Kind::Charge && query.starts_with("metadata[") {
            by_metadata = Some(any_metadata(&query)?);
        } else {
            filters = search(kind, &query)?;
        }
    } else if kind == Kind::Subscription && !params.contains_key("status") {
        filters.push(equal("body ->> 'status' <> ?", "canceled"));
    }
    for (name, value) in &params {
        if searching {
            return Err(Answer::unknown_parameter(name));
        }
        filters.extend(filter(book, kind, name, value)?);
    }
    let limit = u32::try_from(limit.clamp(1, 100)).unwrap_or(1);
    let fields = expand.values().map(|field| field.strip_prefix("data."));
    let fields: Vec<_> = fields.collect::<Option<_>>().ok_or_else(|| Answer::invalid("expand"))?;
    let by_date = !searching && params.keys().all(|name| name.starts_with("created["));
    // A team that has loaded its own payments does not want the samples among them.
    let (mut data, has_more) = if kind == Kind::Charge && by_date && book.has_imports()? {
        let selection = Selection::new(filters, after.as_ref(), limit + 1);
        cut(book.imported_charges(&selection, &fields)?, limit)
    } else if let Some(notes) = by_metadata {
        // Imported rows may be millions, and their addresses are known.
        cut(book.charges_with(&notes, after.as_ref(), limit + 1)?, limit)
    } else if params.contains_key("subscription") {
        // No imported row has one.
        cut(book.newest_stored(kind, filters, after.as_ref(), limit + 1)?, limit)
    } else {
        page(book, kind, filters, after.as_ref(), limit)?
    };
    for field in fields {
        for object in data.iter_mut().filter(|object| object[field]["object"].is_null()) {
            expand_field(book, kind, object, field)?;
        }
    }
    let mut reply = json!({"object": "list", "url": path, "has_more": has_more});
    if searching {
        reply["object"] = "search_result".into();
        reply["next_page"] = json!(data.last().filter(|_| has_more).map(|last| &last["id"]));
    }
    reply["data"] = data.into();
    Ok(reply)
}

fn page(
    book: Book<'_>,
    kind: Kind,
    filters: Vec<Filter>,
    after: Option<&Value>,
    limit: u32,
) -> Outcome<(Vec<Value>, bool)> {
    Ok(cut(book.newest(kind, filters, after, limit + 1)?, limit))
}

/// With whether there was more.
fn cut(mut data: Vec<Value>, limit: u32) -> (Vec<Value>, bool) {
    let has_more = data.len() > limit as usize;
    data.truncate(limit as usize);
    (data, has_more)
}

fn filter(book: Book<'_>, kind: Kind, name: &str, value: &str) -> Outcome<Vec<Filter>> {
    use Kind::{
        Charge, Customer, Dispute, Intent, Invoice, InvoicePayment, Refund, Session, Subscription,
    };
    let time = |condition| Ok(vec![(condition, Sql::Integer(number(name, value)?))]);
    let email = || equal("email = ?", &value.to_lowercase());
    Ok(match (kind, name) {
        (_, "created[gt]") => return time("created > ?"),
        (_, "created[gte]") => return time("created >= ?"),
        (_, "created[lt]") => return time("created < ?"),
        (_, "created[lte]") => return time("created <= ?"),
        // As at Stripe, this one is case-sensitive.
        (Customer, "email") => vec![email(), equal("body ->> 'email' = ?", value)],
        (Session, "customer_details[email]") => vec![email()],
        (Subscription, "status") if value == "all" => Vec::new(),
        (Invoice, "subscription") => vec![billed_by(value)],
        (Invoice | Session | Subscription, "status") => vec![equal("body ->> 'status' = ?", value)],
        (Charge | Intent | Invoice | Session | Subscription, "customer") => {
            vec![equal("customer = ?", value)]
        }
        (Charge | Dispute | Refund | Session, "payment_intent")
        | (InvoicePayment, "payment[payment_intent]") => vec![equal("payment_intent = ?", value)],
        (InvoicePayment, "payment[type]") => vec![equal("body ->> '$.payment.type' = ?", value)],
        (Dispute | Refund, "charge") if book.has(Charge, value)? => {
            vec![equal("charge = ?", value)]
        }
        (Dispute | Refund, "charge") => return Err(Answer::missing(400, "charge", value)),
        _ => return Err(Answer::unknown_parameter(name)),
    })
}

/// Clauses such as `amount:4900` or `created>=1700000000`, joined by AND.
fn search(kind: Kind, query: &str) -> Outcome<Vec<Filter>> {
    let invalid = || Answer::invalid("query");
    if query.split(" AND ").count() > MAX_CLAUSES {
        return Err(invalid());
    }
    let clause = |clause: &str| {
        let (field, rest) = clause.split_at(clause.find([':', '<', '>']).ok_or_else(invalid)?);
        let (operator, value) = rest.split_at(if rest[1..].starts_with('=') { 2 } else { 1 });
        // A quoted string is escaped as in JSON.
        let text = || serde_json::from_str::<String>(value).map_err(|_| invalid());
        let whole = |condition| Ok((condition, Sql::Integer(number("query", value)?)));
        match (kind, field, operator) {
            (Kind::Customer, "email", ":") => Ok(equal("email = ?", &text()?.to_lowercase())),
            (Kind::Charge, "payment_method_details.card.last4", ":") => {
                Ok(equal("last4 = ?", &text()?))
            }
            (Kind::Charge, "customer", ":") => Ok(equal("customer = ?", &text()?)),
            (Kind::Charge, "currency", ":") => Ok(equal("body ->> 'currency' = ?", &text()?)),
            (Kind::Charge, "amount", ":") => whole("amount = ?"),
            (_, "created", ">") => whole("created > ?"),
            (_, "created", ">=") => whole("created >= ?"),
            (_, "created", "<") => whole("created < ?"),
            (_, "created", "<=") => whole("created <= ?"),
            _ => Err(invalid()),
        }
    };
    query.split(" AND ").map(clause).collect()
}

/// Clauses such as `metadata["email"]:"kim@example.com"`, joined by OR.
fn any_metadata(query: &str) -> Outcome<Vec<[String; 2]>> {
    let clause = |clause: &str| {
        let (key, value) = clause.strip_prefix("metadata[")?.split_once("]:")?;
        let text = |quoted| serde_json::from_str::<String>(quoted).ok();
        Some([text(key)?, text(value)?.to_lowercase()])
    };
    let clauses: Option<Vec<_>> = query.split(" OR ").map(clause).collect();
    clauses.filter(|it| it.len() <= MAX_CLAUSES).ok_or_else(|| Answer::invalid("query"))
}

fn expand_field(book: Book<'_>, kind: Kind, object: &mut Value, field: &str) -> Outcome<()> {
    let target = match (kind, field) {
        (Kind::Charge, "refunds") => {
            let own = vec![equal("charge = ?", word(&object["id"]))];
            let (data, has_more) = page(book, Kind::Refund, own, None, EMBEDDED)?;
            object[field] = json!({"object": "list", "data": data, "has_more": has_more});
            return Ok(());
        }
        // Its balance is in every currency, costs nothing, and keeps no date of a failure.
        (Kind::Refund, "balance_transaction") => {
            let amount = object["amount"].as_i64().map(i64::saturating_neg);
            object[field] = json!({
                "object": "balance_transaction", "amount": amount, "fee": 0,
                "currency": object["currency"], "created": object["created"],
            });
            return Ok(());
        }
        (Kind::Refund, "failure_balance_transaction") => return Ok(()),
        (Kind::Charge | Kind::Intent | Kind::Session, "customer") => Kind::Customer,
        (Kind::Charge | Kind::Refund | Kind::Session, "payment_intent") => Kind::Intent,
        (Kind::Refund | Kind::Dispute, "charge") | (Kind::Intent, "latest_charge") => Kind::Charge,
        (Kind::InvoicePayment, "invoice") => Kind::Invoice,
        _ => return Err(Answer::invalid("expand")),
    };
    if let Some(id) = object[field].as_str() {
        object[field] = book.get(target, id, 500)?;
    }
    Ok(())
}

fn number(name: &str, value: &str) -> Outcome<i64> {
    value.parse().map_err(|_| Answer::invalid(name))
}
