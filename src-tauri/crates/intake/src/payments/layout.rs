//! Which column holds what, and whether the file is a payments export at all.

use counterfoil_facts::payments::ORDER_KEYS;
use counterfoil_facts::{Code, Result};

use crate::table::Table;

const ID: &[&str] = &["id", "chargeid"];
const CREATED: &[&str] = &["createddateutc", "createdutc", "createddate", "created"];
const REQUIRED: [(&str, &[&str]); 5] = [
    ("id", ID),
    ("Created date (UTC)", CREATED),
    ("Amount", &["amount"]),
    ("Currency", &["currency"]),
    ("Status", &["status"]),
];

/// Stripe's other exports, by a column that only they have.
const OTHER_EXPORTS: [(&[&str], &str); 4] = [
    (
        &["balancetransactionid", "reportingcategory", "availableonutc", "availableon"],
        "balance report",
    ),
    (&["arrivaldateutc", "arrivaldate"], "list of payouts"),
    (&["amountdue"], "list of invoices"),
    (&["totalspend", "delinquent"], "list of customers"),
];

type Column = Option<usize>;

pub(super) struct Layout {
    pub id: Column,
    pub created: Column,
    pub amount: Column,
    pub currency: Column,
    pub status: Column,
    pub captured: Column,
    pub refunded: Column,
    pub refunded_at: Column,
    pub fee: Column,
    pub description: Column,
    pub statement: Column,
    pub decline: Column,
    pub customer: Column,
    pub email: Column,
    pub intent: Column,
    pub invoice: Column,
    pub method: Column,
    pub card_id: Column,
    pub brand: Column,
    pub last4: Column,
    pub fingerprint: Column,
    pub wallet: Column,
    pub disputed: Column,
    pub dispute_status: Column,
    /// The best first.
    pub orders: Vec<usize>,
    pub reference: Column,
    /// Each with its key.
    pub metadata: Vec<(usize, String)>,
}

pub(crate) fn is_known(key: &str) -> bool {
    let names = REQUIRED.iter().map(|it| it.1).chain(OTHER_EXPORTS.iter().map(|it| it.0));
    names.flatten().any(|name| *name == key)
}

pub(crate) fn is_export(table: &Table) -> bool {
    let of_stripe = ["amountrefunded", "captured", "sellermessage", "createddateutc", "createdutc"];
    REQUIRED.iter().all(|(_, keys)| table.column(keys).is_some())
        && table.column(&of_stripe).is_some()
}

impl Layout {
    pub fn of(table: &Table) -> Result<Self> {
        let refuse = |what: String| {
            Code::InvalidInput.because(format!(
                "{} is {what}. In Stripe's Dashboard, export from Transactions, Payments.",
                table.name
            ))
        };
        let other = OTHER_EXPORTS.iter().find(|other| table.column(other.0).is_some());
        if let Some((_, what)) = other {
            return Err(refuse(format!("a Stripe {what}, not a payments export")));
        }
        let missing = REQUIRED.iter().filter(|(_, keys)| table.column(keys).is_none());
        let missing: Vec<_> = missing.map(|(name, _)| format!("{name:?}")).collect();
        if missing.len() > 1 && crate::ticket_columns::are_in(table) {
            return Err(Code::InvalidInput.because(format!(
                "{} is a list of tickets, not a Stripe payments export. `case import` takes it.",
                table.name
            )));
        }
        if !missing.is_empty() {
            let missing = missing.join(", ");
            let names = table.column_names();
            return Err(refuse(format!(
                "not a whole Stripe payments export: it has no column {missing} (it has: {names})"
            )));
        }
        let one = |key| table.column(&[key]);
        let orders = ORDER_KEYS.iter().map(|key| format!("{key}metadata"));
        let metadata = table.header.iter().enumerate().filter_map(|(column, name)| {
            let (key, label) = name.rsplit_once('(')?;
            label.trim().eq_ignore_ascii_case("metadata)").then(|| (column, key.trim().to_owned()))
        });
        Ok(Self {
            id: table.column(ID),
            created: table.column(CREATED),
            amount: one("amount"),
            currency: one("currency"),
            status: one("status"),
            captured: one("captured"),
            refunded: one("amountrefunded"),
            refunded_at: table.column(&["refundeddateutc", "refundeddate"]),
            fee: one("fee"),
            description: one("description"),
            statement: one("statementdescriptor"),
            decline: one("declinereason"),
            customer: one("customerid"),
            email: table.column(&["customeremail", "email", "emailmetadata"]),
            intent: one("paymentintentid"),
            invoice: table.column(&["invoiceid", "invoicenumber"]),
            method: one("paymentsourcetype"),
            card_id: one("cardid"),
            brand: one("cardbrand"),
            last4: one("cardlast4"),
            fingerprint: one("cardfingerprint"),
            wallet: one("cardtokenizationmethod"),
            disputed: one("disputedamount"),
            dispute_status: one("disputestatus"),
            orders: orders.filter_map(|key| table.column(&[&key])).collect(),
            reference: one("clientreferenceid"),
            metadata: metadata.collect(),
        })
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let lacking = [
            (
                self.refunded,
                "The file has no Amount Refunded column, so partial refunds are missing.",
            ),
            (
                self.email,
                "The file has no Customer Email column, so no address leads to a payment.",
            ),
        ];
        lacking.into_iter().filter(|(column, _)| column.is_none()).map(|(_, note)| note.into())
    }
}
