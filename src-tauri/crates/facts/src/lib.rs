//! Money, time and payments, and what they show. It knows no case, no staff and no provider's
//! spelling.

mod error;
pub mod evidence;
pub mod findings;
mod hash;
mod ids;
pub mod money;
pub mod payments;
pub mod permanent;
pub mod question;
pub mod sweep;
pub mod text;
pub mod time;

pub use error::{Code, Error, Result};
pub use hash::{digest, hex};
pub use ids::{
    AccountName, BatchId, CallId, CaseId, ChannelName, CustomerId, DeliveryId, DeskId, Digest,
    Email, Name, PaymentId, RefundId, Subject, WriteId,
};
pub use time::Time;
