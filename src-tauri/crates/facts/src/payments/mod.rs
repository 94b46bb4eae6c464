//! What a provider says of payments, in terms that owe nothing to its spelling.

mod account;
mod aliases;
mod billing;
mod dispute;
mod instrument;
mod listing;
mod movement;
mod payment;
mod reading;
mod shop;
mod suggestion;

pub use account::ProviderKind;
pub use aliases::Aliases;
pub use billing::{
    Bill, Billing, Interval, IntervalUnit, Invoice, InvoiceStatus, Subscription, SubscriptionItem,
    Term,
};
pub use dispute::Dispute;
pub use instrument::{Card, PayingAccount};
pub use listing::RefundList;
pub use movement::{BookedRefund, Booking};
pub use payment::{Caution, Payment, PaymentStatus, Refund, RefundCode, RefundStatus};
pub use reading::{
    AccountCoverage, CardSearch, Coverage, Gap, GapKind, Hints, LOOKBACK, Period, ReadFailure,
    ReadFailureKind, ReadStart, Reading, Scope, Source,
};
pub use shop::{ORDER_KEYS, ShopKeys};
pub use suggestion::{ALIKE_WITHIN, Suggestion, SuggestionReason};
