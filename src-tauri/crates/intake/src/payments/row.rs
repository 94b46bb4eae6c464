//! One row of an export, as a charge.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::PaymentStatus;
use counterfoil_facts::text::shorten;
use counterfoil_facts::{Email, Error, Time};

use super::layout::Layout;
use super::spelling::Spelling;
use crate::table::{Table, key};

/// As spreadsheets translate them.
const TRUE: [&str; 10] =
    ["true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant"];
const FALSE: [&str; 8] = ["false", "0", "no", "falsch", "faux", "falso", "onwaar", "falskt"];

/// A charge. Text is borrowed from the file's present row, and is `None` where that is empty.
#[derive(Debug, PartialEq, Eq)]
pub struct Row<'a> {
    pub file: &'a str,
    pub line: u64,
    pub id: &'a str,
    pub created: Time,
    pub money: Money,
    /// Before any refund: `refunded` tells of those.
    pub status: PaymentStatus,
    /// What was sent back. No export says whether it arrived.
    pub refunded: i64,
    pub refunded_at: Option<Time>,
    pub customer: Option<&'a str>,
    pub email: Option<Email>,
    pub intent: Option<&'a str>,
    pub invoice: Option<&'a str>,
    pub order: Option<&'a str>,
    pub reference: Option<&'a str>,
    /// Whatever else the shop noted, by key. A setting can name one as the order's.
    pub metadata: Vec<(&'a str, &'a str)>,
    pub description: Option<&'a str>,
    pub statement: Option<&'a str>,
    pub decline: Option<&'a str>,
    pub method: Option<&'a str>,
    pub card_id: Option<&'a str>,
    pub brand: Option<String>,
    pub last4: Option<String>,
    pub fingerprint: Option<&'a str>,
    pub wallet: Option<&'a str>,
    /// Stripe's word for its state, and its amount.
    pub dispute: Option<(String, i64)>,
}

pub(super) enum Problem {
    NoId,
    Unreadable(String),
    /// The whole file.
    Refused(Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

#[derive(Clone, Copy)]
enum Doubt {
    Refund,
    Status,
    Address,
    Order,
    Encoding,
}

/// In the order of [`Doubt`].
const DOUBTS: [&str; 5] = [
    "An export cannot show that a refund arrived, so its refunds count as pending",
    "A status is unfamiliar, so the payment's state is unknown and it cannot be refunded",
    "The customer's address is not a valid one, and was left out",
    "A spreadsheet has rounded the order number into scientific notation, so it was left out",
    "Some letters are not UTF-8 and were replaced; --encoding windows-1252, or another, keeps them",
];

/// For each doubt, how many rows raised it, and the first of them.
#[derive(Default)]
pub(super) struct Doubts([(u64, u64); 5]);

impl Doubts {
    fn note(&mut self, doubt: Doubt, holds: bool, line: u64) {
        let (rows, first) = &mut self.0[doubt as usize];
        if holds {
            (*rows, *first) = (*rows + 1, if *rows == 0 { line } else { *first });
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        DOUBTS.iter().zip(self.0).filter_map(|(words, (rows, first))| match rows {
            0 => None,
            1 => Some(format!("{words} (line {first}).")),
            _ => Some(format!("{words} ({rows} rows, from line {first}).")),
        })
    }
}

pub(super) fn read<'a>(
    table: &'a Table,
    layout: &'a Layout,
    spelling: &mut Spelling,
    doubts: &mut Doubts,
) -> Result<Row<'a>, Problem> {
    let cell = |column| table.cell(column);
    let text = |column| Some(table.cell(column)).filter(|cell| !cell.is_empty());
    let unreadable = |column: Option<usize>, what: &str| {
        let name = column.and_then(|it| table.header.get(it)).map_or("A cell", String::as_str);
        Problem::Unreadable(format!(
            "{name} is {:?}, which is not {what}.",
            shorten(cell(column), 40)
        ))
    };
    if let Some(why) = table.misshapen() {
        return Err(Problem::Unreadable(why));
    }
    let id = text(layout.id).ok_or(Problem::NoId)?;
    if !is_charge_id(id) {
        return Err(unreadable(layout.id, "the id of a charge"));
    }
    let currency: Currency = cell(layout.currency)
        .parse()
        .map_err(|_| unreadable(layout.currency, "a currency code"))?;
    let mut time = |column| spelling.time(table, cell(column));
    let created = time(layout.created)?.ok_or_else(|| unreadable(layout.created, "a date"))?;
    let refunded_at =
        if text(layout.refunded_at).is_some() { time(layout.refunded_at)? } else { None };
    let mut amount = |column| -> Result<i64, Problem> {
        // An accounting format writes zero as a dash.
        let Some(cell) = text(column).filter(|cell| *cell != "-") else { return Ok(0) };
        let units = spelling.amount(table, cell, currency)?;
        units.ok_or_else(|| unreadable(column, &format!("an exact amount of {currency}")))
    };
    let charged = amount(layout.amount)?;
    let mut refunded = amount(layout.refunded)?;
    if charged == 0 {
        return Err(unreadable(layout.amount, "an amount above zero"));
    }
    if refunded > charged {
        return Err(unreadable(layout.refunded, "within the payment's amount"));
    }
    let among =
        |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(cell(layout.captured)));
    let captured = match text(layout.captured) {
        None => true,
        Some(_) if among(&TRUE) || among(&FALSE) => among(&TRUE),
        Some(_) => return Err(unreadable(layout.captured, "true or false")),
    };
    let said = key(text(layout.status).ok_or_else(|| unreadable(layout.status, "a status"))?);
    let mut status = status(&said, captured);
    let disputed = amount(layout.disputed)?;
    if said == "refunded" && refunded == 0 {
        refunded = charged;
    }
    let dispute = text(layout.dispute_status).map(|it| it.to_lowercase().replace(' ', "_"));
    let in_dispute = status == PaymentStatus::Disputed || disputed > 0 || dispute.is_some();
    let dispute = (in_dispute && status.took_money()).then(|| {
        status = PaymentStatus::Disputed;
        (dispute.unwrap_or_else(|| "unknown".into()), if disputed > 0 { disputed } else { charged })
    });
    let refunded = if status.took_money() { refunded } else { 0 };

    let garbled = |column| table.is_garbled(column);
    let email = text(layout.email).filter(|_| !garbled(layout.email));
    let email = email.and_then(|address| Email::parse(address).ok());
    let order = layout.orders.iter().find_map(|column| text(Some(*column)));
    let others = layout.metadata.iter().filter(|(column, _)| !layout.orders.contains(column));
    let metadata = others.filter_map(|(column, key)| Some((key.as_str(), text(Some(*column))?)));
    let line = table.line;
    doubts.note(Doubt::Refund, refunded > 0, line);
    doubts.note(Doubt::Status, status == PaymentStatus::Unknown, line);
    doubts.note(Doubt::Address, email.is_none() && text(layout.email).is_some(), line);
    doubts.note(Doubt::Order, order.is_some_and(is_rounded), line);
    doubts.note(Doubt::Encoding, garbled(layout.description) || garbled(layout.email), line);
    Ok(Row {
        file: &table.name,
        line,
        id,
        created,
        money: Money::new(charged, currency),
        status,
        refunded,
        refunded_at,
        customer: text(layout.customer),
        email,
        intent: text(layout.intent),
        invoice: text(layout.invoice),
        order: order.filter(|order| !is_rounded(order)),
        reference: text(layout.reference),
        metadata: metadata.filter(|(_, value)| !is_rounded(value)).collect(),
        description: text(layout.description),
        statement: text(layout.statement),
        decline: text(layout.decline),
        method: text(layout.method),
        card_id: text(layout.card_id),
        brand: text(layout.brand).map(brand),
        last4: text(layout.last4).and_then(last4),
        fingerprint: text(layout.fingerprint).filter(|it| !it.starts_with('#')),
        wallet: text(layout.wallet),
        dispute,
    })
}

/// Prefixes may change, so only those of Stripe's other objects are refused.
fn is_charge_id(id: &str) -> bool {
    let others = ["pi", "re", "pyr", "txn", "in", "cus", "po", "tr", "sub", "dp", "du", "seti"];
    id.len() <= 255
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        && id.split_once('_').is_some_and(|(prefix, _)| !others.contains(&prefix))
}

fn status(said: &str, captured: bool) -> PaymentStatus {
    match (said, captured) {
        ("paid" | "succeeded" | "refunded" | "partiallyrefunded" | "partialrefund", true) => {
            PaymentStatus::Settled
        }
        ("paid" | "succeeded", false) | ("uncaptured" | "authorized" | "requirescapture", _) => {
            PaymentStatus::Authorized
        }
        // The release of a hold used to be a refund.
        ("refunded", false) | ("canceled" | "cancelled" | "voided" | "reversed", _) => {
            PaymentStatus::Voided
        }
        ("expired", _) => PaymentStatus::Expired,
        ("failed" | "blocked" | "declined" | "incomplete" | "requirespaymentmethod", _) => {
            PaymentStatus::Failed
        }
        ("pending" | "processing", _) => PaymentStatus::Processing,
        _ if said.starts_with("dispute") => PaymentStatus::Disputed,
        _ => PaymentStatus::Unknown,
    }
}

/// `1.23457E+15` would make many orders one.
fn is_rounded(order: &str) -> bool {
    order.split_once("E+").is_some_and(|(digits, power)| {
        digits.bytes().all(|it| it.is_ascii_digit() || b".,".contains(&it))
            && power.parse::<u8>().is_ok()
    })
}

/// The API's name for it.
fn brand(written: &str) -> String {
    match key(written) {
        name if name == "americanexpress" => "amex".into(),
        name if name == "dinersclub" => "diners".into(),
        name => name,
    }
}

/// A spreadsheet turns `0042` into `42` or `42.0`.
fn last4(written: &str) -> Option<String> {
    let number = written.trim_start_matches('\'').replace(',', ".").parse::<f64>().ok()?;
    ((0.0..10_000.0).contains(&number) && number.fract() == 0.0).then(|| format!("{number:04}"))
}
