//! The fields of PayPal's replies that are used. Most are optional, and new ones are ignored.

use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_facts::{Email, Time};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Amount {
    pub currency_code: String,
    pub value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Link {
    pub href: String,
    pub rel: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Reason {
    pub reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Person {
    pub email_address: Option<String>,
}

/// A capture or an authorization.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Transaction {
    pub id: String,
    pub status: String,
    pub status_details: Reason,
    pub amount: Amount,
    pub invoice_id: Option<String>,
    pub custom_id: Option<String>,
    pub create_time: Option<String>,
    pub expiration_time: Option<String>,
    pub supplementary_data: Supplement,
    pub links: Vec<Link>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Supplement {
    pub related_ids: RelatedIds,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct RelatedIds {
    pub order_id: Option<String>,
    pub authorization_id: Option<String>,
    pub capture_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Refund {
    pub id: String,
    pub status: String,
    pub status_details: Reason,
    pub amount: Option<Amount>,
    pub custom_id: Option<String>,
    pub acquirer_reference_number: Option<String>,
    pub seller_payable_breakdown: Payable,
    pub create_time: Option<String>,
    pub links: Vec<Link>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Payable {
    /// Of the capture, this refund included.
    pub total_refunded_amount: Option<Amount>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Order {
    pub id: String,
    pub payer: Person,
    pub payment_source: Source,
    pub purchase_units: Vec<Unit>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Source {
    pub paypal: Person,
    pub card: Option<Card>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Card {
    pub brand: Option<String>,
    pub last_digits: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Unit {
    pub description: Option<String>,
    pub soft_descriptor: Option<String>,
    pub invoice_id: Option<String>,
    pub custom_id: Option<String>,
    pub payments: UnitPayments,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct UnitPayments {
    pub authorizations: Vec<Transaction>,
    pub captures: Vec<Transaction>,
    pub refunds: Vec<Refund>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct SearchPage {
    pub transaction_details: Vec<Detail>,
    pub total_items: Option<u64>,
    pub account_number: Option<String>,
    pub last_refreshed_datetime: Option<String>,
    pub total_pages: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Detail {
    pub transaction_info: Info,
    pub payer_info: Person,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Info {
    pub transaction_id: String,
    pub transaction_event_code: String,
    pub transaction_status: String,
    pub transaction_initiation_date: Option<String>,
    pub transaction_amount: Amount,
    pub fee_amount: Option<Amount>,
    pub transaction_subject: Option<String>,
    pub paypal_reference_id: Option<String>,
    pub paypal_reference_id_type: Option<String>,
    pub invoice_id: Option<String>,
    pub custom_field: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct DisputeList {
    pub items: Vec<Dispute>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Dispute {
    pub dispute_id: String,
    pub status: String,
    pub reason: Option<String>,
    pub dispute_amount: Amount,
    pub dispute_life_cycle_stage: Option<String>,
    pub dispute_outcome: Outcome,
    pub seller_response_due_date: Option<String>,
    pub disputed_transactions: Vec<Disputed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Outcome {
    pub outcome_code: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Disputed {
    pub seller_transaction_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Subscription {
    pub id: String,
    pub status: String,
    pub status_change_note: Option<String>,
    pub status_update_time: Option<String>,
    pub create_time: Option<String>,
    pub plan_id: Option<String>,
    pub quantity: Option<String>,
    pub billing_info: Billing,
    pub plan: Plan,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Billing {
    pub last_payment: LastPayment,
    pub next_billing_time: Option<String>,
    pub failed_payments_count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct LastPayment {
    pub time: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    pub name: Option<String>,
    pub billing_cycles: Vec<Cycle>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Cycle {
    pub tenure_type: String,
    pub frequency: Frequency,
    pub pricing_scheme: Pricing,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Frequency {
    pub interval_unit: String,
    pub interval_count: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Pricing {
    pub fixed_price: Option<Amount>,
}

impl Transaction {
    pub fn order(&self) -> Option<&str> {
        let related = self.supplementary_data.related_ids.order_id.as_deref();
        related.or_else(|| parent(&self.links, "orders"))
    }

    pub fn authorization(&self) -> Option<&str> {
        let related = self.supplementary_data.related_ids.authorization_id.as_deref();
        related.or_else(|| parent(&self.links, "authorizations"))
    }
}

impl Refund {
    pub fn capture(&self) -> Option<&str> {
        parent(&self.links, "captures")
    }
}

impl Order {
    /// The part that a capture or an authorization pays for.
    pub fn unit_of(&self, id: &str) -> Option<&Unit> {
        self.purchase_units.iter().find(|Unit { payments, .. }| {
            payments.captures.iter().chain(&payments.authorizations).any(|it| it.id == id)
        })
    }
}

impl Person {
    pub fn address(&self) -> Option<Email> {
        Email::parse(self.email_address.as_deref()?).ok()
    }
}

/// Only the id is taken from a link. None is ever followed.
fn parent<'a>(links: &'a [Link], collection: &str) -> Option<&'a str> {
    links.iter().filter(|link| link.rel == "up").find_map(|link| {
        let (rest, id) = link.href.rsplit_once('/')?;
        rest.ends_with(collection).then_some(id)
    })
}

/// With `Z`, `-07:00` or the search's `+0000`.
pub(crate) fn time(text: &Option<String>) -> Option<Time> {
    text.as_deref()?.parse().ok()
}

/// A merchant's free text.
pub(crate) fn words(text: &Option<String>) -> Option<String> {
    let text = text.as_deref()?.trim();
    (!text.is_empty()).then(|| shorten(text, 255))
}

/// Free text that a buyer may have typed.
pub(crate) fn masked(text: &Option<String>) -> Option<String> {
    words(text).map(|text| mask_cards(&text))
}

/// One of PayPal's codes, such as `ECHECK`.
pub(crate) fn code(text: &str) -> Option<&str> {
    let is_code = text.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    (is_code && (1..=80).contains(&text.len())).then_some(text)
}
