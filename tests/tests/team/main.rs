//! Teams, through the real binary, psql, and a PostgreSQL server that each test starts.

mod load;
mod outages;
mod people;
mod roles;
mod sending;
mod setup;
