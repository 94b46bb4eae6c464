//! Everyone's passphrase, and hashes of them that are quick to check.

use argon2::password_hash::SaltString;
use argon2::{Argon2, Params, PasswordHasher};

pub fn passphrase_of(person: &str) -> String {
    format!("the passphrase of {person}")
}

/// SQL that gives these people Argon2id hashes of the least cost. A hash names its own cost, so a
/// command checks these as it does any other; at the usual cost that is two thirds of its work.
///
/// It is empty in a release build, so that the benchmarks pay what users do.
pub(crate) fn quicken(credentials: &str, people: &[&str]) -> String {
    let least = Params::new(Params::MIN_M_COST, Params::MIN_T_COST, Params::MIN_P_COST, None);
    let (argon2, salt) = (Argon2::from(least.unwrap()), SaltString::encode_b64(&[0; 16]).unwrap());
    let update = |person: &&str| {
        let hash = argon2.hash_password(passphrase_of(person).as_bytes(), &salt).unwrap();
        format!("UPDATE {credentials} SET hash = '{hash}' WHERE person = '{person}';")
    };
    if cfg!(debug_assertions) { people.iter().map(update).collect() } else { String::new() }
}
