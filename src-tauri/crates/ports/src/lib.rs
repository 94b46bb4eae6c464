//! What a desk needs of the world outside it, as traits. Each adapter stands behind one of them.

mod address;
mod channel;
mod clients;
mod connections;
mod import;
mod local;
mod model;
mod network;
mod pager;
mod provider;
mod query;
mod store;

pub use address::{is_loopback, provider_url};
pub use channel::{
    Arrival, Bearer, Bounce, Channel, ColleagueReply, Conversation, Cursor, Handover, Outbound,
    OwnMark, Page, Thread,
};
pub use clients::{AccountClient, Clients, PromptMaker};
pub use connections::{ChannelSetup, Connections};
pub use import::{Found, Import, Messages, Skipped};
pub use local::{ErasureRegister, Outbox, OutboxEntry, Random};
pub use model::{BatchRequest, BatchResults, Model, NotCreated, TurnRequest};
pub use network::{PROXY_SETTING, proxy_url, why_no_connection};
pub use pager::Pager;
pub use provider::{Permission, Provider, Sweeper};
pub use query::{CaseFilter, CaseQuery, Counts, Summarised, SummaryQuery, Viewer, WriteQuery};
pub use store::{CaseCommit, Commit, Credential, Guard, Lease, Store};
