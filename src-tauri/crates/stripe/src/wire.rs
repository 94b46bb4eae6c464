//! The fields that are read from Stripe's objects. No type has a place for `client_secret`.

use counterfoil_domain::money::Currency;
use serde::Deserialize;
use serde_json::Value;

pub(crate) trait Object: serde::de::DeserializeOwned {
    fn id(&self) -> &str;
}

macro_rules! objects {
    ($($name:ident),*) => {
        $(impl Object for $name {
            fn id(&self) -> &str {
                &self.id
            }
        })*
    };
}

objects!(Bare, Charge, Customer, Dispute, Intent, Invoice, InvoicePayment, Refund, Session);

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Expandable<T = Bare> {
    Id(String),
    Object(Box<T>),
    /// Left out of the reply, which says less than null does.
    #[serde(skip)]
    Unstated,
}

fn unstated<T>() -> Option<Expandable<T>> {
    Some(Expandable::Unstated)
}

pub(crate) fn id_of<T: Object>(field: &Option<Expandable<T>>) -> Option<&str> {
    match field.as_ref()? {
        Expandable::Id(id) => Some(id),
        Expandable::Object(object) => Some(object.id()),
        Expandable::Unstated => None,
    }
}

pub(crate) fn expanded<T>(field: &Option<Expandable<T>>) -> Option<&T> {
    match field {
        Some(Expandable::Object(object)) => Some(object),
        _ => None,
    }
}

#[derive(Deserialize)]
pub(crate) struct Bare {
    id: String,
}

/// A page of a list or of a search.
#[derive(Deserialize)]
pub(crate) struct Page<T> {
    pub data: Vec<T>,
    pub has_more: Option<bool>,
    pub next_page: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Customer {
    pub id: String,
    pub email: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Charge {
    pub id: String,
    pub amount: i64,
    pub currency: Currency,
    pub created: i64,
    pub status: Option<String>,
    pub captured: Option<bool>,
    pub refunded: Option<bool>,
    pub disputed: Option<bool>,
    pub livemode: Option<bool>,
    pub amount_captured: Option<i64>,
    pub amount_refunded: Option<i64>,
    #[serde(default = "unstated")]
    pub customer: Option<Expandable<Customer>>,
    pub payment_intent: Option<Expandable<Intent>>,
    pub refunds: Option<EmbeddedRefunds>,
    pub metadata: Option<Value>,
    pub description: Option<String>,
    pub calculated_statement_descriptor: Option<String>,
    pub receipt_email: Option<String>,
    pub billing_details: Option<Contact>,
    pub failure_code: Option<String>,
    pub outcome: Option<Outcome>,
    pub presentment_details: Option<Presentment>,
    pub payment_method: Option<Value>,
    pub payment_method_details: Option<Method>,
    pub transfer: Option<Value>,
    pub transfer_data: Option<Value>,
    pub transfer_group: Option<Value>,
    pub source_transfer: Option<Value>,
    pub application_fee_amount: Option<Value>,
    pub on_behalf_of: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum EmbeddedRefunds {
    Page(Page<Refund>),
    Other(serde::de::IgnoredAny),
}

#[derive(Deserialize)]
pub(crate) struct Contact {
    pub email: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Outcome {
    pub network_status: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Presentment {
    pub presentment_amount: Option<i64>,
    pub presentment_currency: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Method {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub card: Option<Card>,
}

#[derive(Deserialize)]
pub(crate) struct Card {
    pub brand: Option<String>,
    pub last4: Option<String>,
    pub fingerprint: Option<String>,
    pub wallet: Option<Wallet>,
    pub capture_before: Option<i64>,
}

#[derive(Deserialize)]
pub(crate) struct Wallet {
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Intent {
    pub id: String,
    pub status: Option<String>,
    pub cancellation_reason: Option<String>,
    pub metadata: Option<Value>,
}

#[derive(Deserialize)]
pub(crate) struct Refund {
    pub id: String,
    pub amount: i64,
    pub created: i64,
    pub status: Option<String>,
    pub charge: Option<Expandable>,
    pub metadata: Option<Value>,
    pub reason: Option<String>,
    pub pending_reason: Option<String>,
    pub failure_reason: Option<String>,
    pub destination_details: Option<Value>,
}

#[derive(Deserialize)]
pub(crate) struct Dispute {
    pub id: String,
    pub amount: i64,
    pub status: Option<String>,
    pub charge: Option<Expandable>,
}

#[derive(Deserialize)]
pub(crate) struct Session {
    pub id: String,
    pub customer: Option<Expandable>,
    pub customer_details: Option<Contact>,
    pub customer_email: Option<String>,
    pub payment_intent: Option<Expandable>,
    pub client_reference_id: Option<String>,
    pub metadata: Option<Value>,
}

#[derive(Deserialize)]
pub(crate) struct InvoicePayment {
    pub id: String,
    pub invoice: Option<Expandable<Invoice>>,
    pub payment: Option<InvoicePaymentSource>,
}

#[derive(Deserialize)]
pub(crate) struct InvoicePaymentSource {
    pub payment_intent: Option<Expandable>,
}

#[derive(Deserialize)]
pub(crate) struct Invoice {
    pub id: String,
    pub parent: Option<InvoiceParent>,
    /// Where the subscription was before basil.
    pub subscription: Option<Expandable>,
}

#[derive(Deserialize)]
pub(crate) struct InvoiceParent {
    pub subscription_details: Option<SubscriptionDetails>,
}

#[derive(Deserialize)]
pub(crate) struct SubscriptionDetails {
    pub subscription: Option<Expandable>,
}

#[derive(Deserialize)]
pub(crate) struct ErrorBody {
    pub error: ApiError,
}

#[derive(Default, Deserialize)]
pub(crate) struct ApiError {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub code: Option<String>,
    pub message: Option<String>,
    pub approval_request: Option<Value>,
}
