//! What can go wrong with the server, in words that name the remedy.

use std::error::Error as _;
use std::fmt::Display;

use counterfoil_facts::{Code, Error};
use tokio_postgres::error::DbError;

use super::tls;

/// How PgBouncer, Neon and Supabase say it, none of which has a code for it.
const WRONG_LOGIN: [&str; 4] =
    ["authentication failed", "no such user", "user not found in the database", "wrong password"];

pub(super) fn offline(cause: impl Display) -> Error {
    Code::Offline.because(format!("The team's database cannot be reached ({cause})."))
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Code::Damaged
        .because(format!("The team's database is damaged ({cause}). Restore it from a backup."))
}

pub(super) fn explain(fault: tokio_postgres::Error) -> Error {
    if let Some(refusal) = fault.as_db_error() {
        return refused(refusal);
    }
    // The driver tells its kinds of error apart by their words alone.
    let kind = fault.to_string();
    let cause = fault.source().map_or_else(|| kind.clone(), ToString::to_string);
    let io = fault.source().and_then(|it| it.downcast_ref::<std::io::Error>());
    let cut_off = io.is_some_and(|it| it.kind() != std::io::ErrorKind::InvalidData);
    match kind.as_str() {
        "error performing TLS handshake" if !cut_off => {
            tls::unverified(&cause, io.and_then(|it| it.get_ref()?.downcast_ref()))
        }
        "invalid configuration" if cause == "password missing" => {
            Code::SignInRequired.because("The database asks for a password.")
        }
        "authentication error" => Code::Storage.because(format!(
            "The database's way of signing in is not supported ({cause}). Use scram-sha-256."
        )),
        kind if kind.starts_with("error deserializing") => damaged(cause),
        // A socket's own words end in an error number.
        _ => match io.filter(|it| it.raw_os_error().is_some()) {
            Some(io) => offline(io.kind()),
            None => offline(cause),
        },
    }
}

fn refused(refusal: &DbError) -> Error {
    let state = refusal.code().code();
    let said = refusal.message();
    // Our own functions put their code where a column's name would go.
    let own = refusal.column().filter(|_| matches!(state, "P0001" | "42501"));
    if let Some(code) = own.and_then(|code| serde_json::from_value::<Code>(code.into()).ok()) {
        return code.because(said);
    }
    match state {
        _ if pooler_says(refusal, &WRONG_LOGIN) => {
            Code::WrongPassphrase.because(format!("The database says: {said}."))
        }
        _ if wants_project(refusal) => Code::NoWorkspace.because(format!(
            "The server says: {said}. Give the address as your provider shows it, with the project \
             after the user: postgres://USER.PROJECT@HOST/DATABASE."
        )),
        _ if pooler_says(refusal, &["no such database"]) => {
            Code::NoWorkspace.because(format!("The server says: {said}. Check the address."))
        }
        // A statement was prepared on another of the server's connections than it was run on.
        "26000" | "42P05" => pooled(),
        // A duplicate id, a second open write on one payment, or a deadlock.
        "23505" | "23P01" | "40001" | "40P01" => crate::conflict(),
        "28P01" => Code::WrongPassphrase.because(format!("The database says: {said}.")),
        "28000" | "42501" => Code::Forbidden.because(format!("The database says: {said}.")),
        "3D000" => Code::NoWorkspace
            .because(format!("The server says: {said}. Check the address, or use createdb.")),
        "42P01" | "3F000" => no_team(),
        "42P06" => Code::AlreadyExists.because(
            "That database already holds a team. Join it, in the window or with `counterfoil team \
             join`.",
        ),
        "53300" | "57P01" | "57P02" | "57P03" | "57P05" | "25006" => offline(said),
        _ if state.starts_with("08") => offline(said),
        _ => Code::Storage.because(format!("The team's database refused this ({state}: {said}).")),
    }
}

fn pooler_says(refusal: &DbError, any_of: &[&str]) -> bool {
    let said = refusal.message().to_lowercase();
    matches!(refusal.code().code(), "08P01" | "XX000")
        && any_of.iter().any(|words| said.contains(words))
}

/// Supabase's pooler finds the project, which it calls a tenant, by the end of the login.
pub(super) fn wants_project(refusal: &DbError) -> bool {
    pooler_says(refusal, &["no tenant", "tenant or user", "tenant/user", "tenant not found"])
}

pub(super) fn pooled() -> Error {
    Code::Storage.because(
        "This address leads to a pooler in transaction mode, through which a desk would never hear \
         of others' work. Use the server's direct address, or a pool in session mode.",
    )
}

pub(super) fn no_team() -> Error {
    Code::NoWorkspace.because(
        "That database holds no team. Check the address, or set one up, in the window or with \
         `counterfoil team create`.",
    )
}
