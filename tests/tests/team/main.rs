//! Teams, through the real binary, psql, and a PostgreSQL server that each test starts.

mod load;
mod outages;
mod people;
mod roles;
mod rows;
mod sending;
mod setup;
