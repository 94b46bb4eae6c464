//! Imported rows, as the Stripe objects that they stand for.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{
    Card, Dispute, Payment, PaymentStatus, Refund, RefundCode, RefundStatus,
};
use counterfoil_facts::sweep::Listed;
use counterfoil_facts::{Email, Error, Result, Time};
use rusqlite::types::{FromSqlError, Value as Sql};
use rusqlite::{Row, params_from_iter};
use serde_json::{Map, Value, json};

use super::answer::{Answer, Outcome};
use super::book::{Book, Kind, Selection, equal};
use super::{Ledger, Listing, seed};

/// A row holds its status as a place in this list, so add only at the end.
const STATUSES: [PaymentStatus; 8] = {
    use PaymentStatus::{
        Authorized, Disputed, Expired, Failed, Processing, Settled, Unknown, Voided,
    };
    [Unknown, Settled, Failed, Authorized, Voided, Expired, Processing, Disputed]
};

pub(super) fn status_code(status: PaymentStatus) -> i64 {
    (0..).zip(STATUSES).find(|(_, known)| *known == status).map_or(0, |(code, _)| code)
}

/// For each kind that a row can stand for: its id, and which rows do. Both follow `seed::objects`.
fn shape(kind: Kind) -> Option<(String, &'static str)> {
    let own = |prefix| format!("'{prefix}_' || replace(id, '_', '')");
    Some(match kind {
        Kind::Charge => ("id".into(), "1"),
        Kind::Customer => (
            "customer".into(),
            "rowid = (SELECT rowid FROM imported WHERE customer = line.customer ORDER BY email LIMIT 1)",
        ),
        Kind::Intent => ("payment_intent".into(), "payment_intent IS NOT NULL"),
        Kind::Invoice => ("invoice".into(), "invoice IS NOT NULL"),
        Kind::InvoicePayment => (own("inpay"), "invoice IS NOT NULL"),
        Kind::Session => {
            (own("cs"), "(customer IS NULL AND +email IS NOT NULL OR reference IS NOT NULL)")
        }
        Kind::Refund => (own("re"), "refunded > 0"),
        Kind::Dispute => (own("dp"), "dispute IS NOT NULL"),
        Kind::Approval | Kind::Subscription | Kind::Timer => return None,
    })
}

impl Book<'_> {
    pub fn has_imports(self) -> Outcome<bool> {
        Ok(self.db.prepare_cached("SELECT 1 FROM imported")?.exists([])?)
    }

    pub fn imported(self, kind: Kind, selection: &Selection) -> Outcome<Vec<Value>> {
        let rows = self.rows(kind, selection)?.into_iter();
        let objects = rows.flat_map(|line| line.objects());
        Ok(objects.filter(|(each, _)| *each == kind).map(|(_, object)| object).collect())
    }

    pub fn imported_one(self, kind: Kind, id: &str) -> Outcome<Option<Value>> {
        let find = |filters| Ok(self.imported(kind, &Selection::new(filters, None, 1))?.pop());
        // No index has the made-up ids, but one such as `re_ch123` nearly always names `ch_123`.
        let charge = id.split_once('_').and_then(|(_, rest)| rest.split_at_checked(2));
        if let Some((prefix @ ("ch" | "py"), rest)) = charge {
            let likely =
                vec![equal("id = ?", id), equal("charge = ?", &format!("{prefix}_{rest}"))];
            if let found @ Ok(Some(_)) = find(likely) {
                return found;
            }
        }
        find(vec![equal("id = ?", id)])
    }

    /// A page of charges. Each is expanded from its own row, unless a write may have touched it.
    pub fn imported_charges(self, selection: &Selection, expand: &[&str]) -> Outcome<Vec<Value>> {
        let charge = |line: Line| {
            let stored = self.stored(Kind::Charge, line.payment.id.as_str())?;
            let untouched = stored.is_none() && line.payment.status != PaymentStatus::Authorized;
            let mut objects = line.objects().into_iter().map(|(_, object)| object);
            let mut charge = stored.or(objects.next()).unwrap_or_default();
            charge["payment_method"] = json!(line.card_id);
            let wanted = |field: &str| untouched && expand.contains(&field);
            let mut refunds = Vec::new();
            for object in objects {
                match object["object"].as_str() {
                    Some("customer") if wanted("customer") => charge["customer"] = object,
                    Some("payment_intent") if wanted("payment_intent") => {
                        charge["payment_intent"] = object;
                    }
                    Some("refund") => refunds.push(object),
                    _ => {}
                }
            }
            if wanted("refunds") {
                charge["refunds"] = json!({"object": "list", "data": refunds, "has_more": false});
            }
            Ok(charge)
        };
        self.rows(Kind::Charge, selection)?.into_iter().map(charge).collect()
    }

    /// The inner query gives rows the columns of `objects`, so that one filter serves both.
    fn rows(self, kind: Kind, selection: &Selection) -> Outcome<Vec<Line>> {
        let Some((id, which)) = shape(kind) else { return Ok(Vec::new()) };
        let mut statement = self.db.prepare_cached(&format!(
            "SELECT imported.* FROM imported WHERE rowid IN (
                 SELECT place FROM (
                     SELECT rowid AS place, {id} AS id, id AS charge, created, customer,
                         payment_intent, email, last4, amount, json_object(
                             'email', email, 'currency', currency,
                             'status', 'complete', 'payment', json_object('type', 'payment_intent')
                         ) AS body
                     FROM imported AS line WHERE {which}
                 ) {}
             ) ORDER BY created DESC, {id} DESC",
            selection.sql
        ))?;
        let values: &[Sql] = &selection.values;
        Ok(statement.query_map(params_from_iter(values), line)?.collect::<Result<_, _>>()?)
    }
}

impl Ledger {
    /// Every imported payment as the export had it, and as a sweep would list it.
    pub fn each_imported(&self, mut take: impl FnMut(Listed) -> Result<()>) -> Result<()> {
        let failed = |fault: rusqlite::Error| Error::from(Answer::from(fault));
        let db = self.file.lock();
        let mut all = db.prepare("SELECT * FROM imported").map_err(failed)?;
        for row in all.query_map([], line).map_err(failed)? {
            let Line { payment, card_id, .. } = row.map_err(failed)?;
            let on_record = payment.customer.as_ref().and(payment.email.clone());
            take(Listed::new(payment, on_record, card_id.as_deref()))?;
        }
        Ok(())
    }
}

struct Line {
    payment: Payment,
    card_id: Option<String>,
    metadata: Map<String, Value>,
}

impl Line {
    fn objects(&self) -> Vec<(Kind, Value)> {
        let mut objects = seed::objects(&self.payment, Listing::ByAddress);
        if let Some(metadata) = objects.first_mut().and_then(|it| it.1["metadata"].as_object_mut())
        {
            metadata.extend(self.metadata.clone());
        }
        objects
    }
}

/// The columns are those of `imported.sql` and `references.sql`, by place.
fn line(row: &Row<'_>) -> rusqlite::Result<Line> {
    let text = |column: usize| row.get::<_, Option<String>>(column);
    let (id, created): (String, _) = (row.get(0)?, Time::from_seconds(row.get(1)?));
    let currency = row.get_ref(3)?.as_str()?.parse().map_err(|_| FromSqlError::InvalidType)?;
    let status = STATUSES.get(usize::from(row.get::<_, u8>(4)?)).unwrap_or(&PaymentStatus::Unknown);
    let (refunded, refunded_at): (i64, Option<i64>) = (row.get(5)?, row.get(6)?);
    let refund = (refunded > 0).then(|| Refund {
        reason_code: Some(RefundCode::FromExport),
        ..Refund::new(
            seed::id_from("re", &id).into(),
            RefundStatus::Pending,
            refunded,
            refunded_at.map_or(created, Time::from_seconds),
        )
    });
    let dispute = text(7)?.zip(row.get(8)?);
    let dispute =
        dispute.map(|(status, amount)| Dispute::new(seed::id_from("dp", &id), status, amount));
    let brand = text(19)?;
    let fingerprint = text(21)?;
    let wallet = text(22)?;
    let card = text(20)?.map(|last4| Card {
        brand: brand.unwrap_or_else(|| "unknown".into()),
        last4,
        fingerprint: fingerprint.clone(),
        wallet,
    });
    let payment = Payment {
        refunds: refund.into_iter().collect(),
        disputes: dispute.into_iter().collect(),
        customer: text(9)?.map(Into::into),
        email: row.get_ref(10)?.as_str_or_null()?.and_then(|address| Email::parse(address).ok()),
        intent: text(11)?,
        invoice: text(12)?,
        order: text(13)?,
        reference: text(23)?,
        description: text(14)?,
        statement: text(15)?,
        failure_code: text(16)?,
        method: text(17)?,
        card,
        ..Payment::new(id.into(), *status, Money::new(row.get(2)?, currency), created)
    };
    let metadata = text(24)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    Ok(Line { payment, card_id: fingerprint.or(text(18)?), metadata })
}
