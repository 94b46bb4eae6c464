//! The two stores: SQLite on one machine, and PostgreSQL for a team, which also checks who appends
//! what.

mod filters;
mod postgres;
mod sqlite;

use counterfoil_facts::{Code, Error};

pub use postgres::{Founding, Login, Postgres, Server, Upgraded, append_argument};
pub use sqlite::{Sealing, Sqlite, Swap, unpack};

fn conflict() -> Error {
    Code::Conflict.because("Someone else changed this at the same moment. Try again.")
}
