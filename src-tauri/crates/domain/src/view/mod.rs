//! What people and scripts are shown of a case. The JSON of these types is a public interface:
//! add fields, and rename or remove none.

mod affected;
mod cancellation;
mod case;
mod channel;
mod disputes;
mod incident;
mod next;
mod preview;
mod ready;
mod related;
mod remedy;
mod row;
mod steps;
mod summary;
mod totals;
mod write;

pub use affected::{Affected, Left};
pub use cancellation::CancellationView;
pub use case::{
    BudgetView, CaseView, FindingView, LookupView, Meter, PaymentView, StopView, StrayRefund,
    UsageView,
};
pub use channel::{CaseChannel, DeliveryView, SendingView, TicketView, Way};
pub use disputes::{DisputeView, EvidenceDraft};
pub use incident::{IncidentStep, IncidentTotal, IncidentView};
pub use next::NextStep;
pub use preview::preview;
pub use ready::ReadyReply;
pub use related::{SubscriptionView, SuggestionView, UnpaidInvoice, WrittenElsewhere, is_behind};
pub use remedy::RemedyView;
pub use row::{Attention, CaseRow, DeliveryRow, search_text};
pub use steps::{Step, Tone, Voice, steps};
pub use summary::{Flag, Summary, is_sampled};
pub use totals::{Total, totals};
pub use write::{ApprovalView, AttemptView, EarlierRefund, WriteView};
