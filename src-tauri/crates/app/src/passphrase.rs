//! Passphrases, hashed with Argon2id.

use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use counterfoil_facts::{Code, Error, Name, Result};
use counterfoil_ports::Credential;
use secrecy::{ExposeSecret, SecretString};

const LENGTH: std::ops::RangeInclusive<usize> = 8..=1024;

pub(crate) async fn hash(passphrase: SecretString) -> Result<Credential> {
    if !LENGTH.contains(&passphrase.expose_secret().chars().count()) {
        let (least, most) = LENGTH.into_inner();
        return Err(
            Code::InvalidInput.because(format!("A passphrase has {least} to {most} characters."))
        );
    }
    let hashed = tokio::task::spawn_blocking(move || {
        let salt = SaltString::encode_b64(uuid::Uuid::new_v4().as_bytes()).ok()?;
        let hash = Argon2::default().hash_password(passphrase.expose_secret().as_bytes(), &salt);
        let hash = hash.ok()?.to_string();
        Some(Credential { hash, passphrase })
    });
    hashed
        .await
        .ok()
        .flatten()
        .ok_or_else(|| Code::Io.because("The passphrase could not be hashed."))
}

pub(crate) fn wrong_passphrase(name: &Name) -> Error {
    Code::WrongPassphrase.because(format!("That is not {name}'s passphrase."))
}

pub(crate) async fn verify(passphrase: SecretString, hash: Option<String>) -> bool {
    let Some(hash) = hash else { return false };
    let verified = tokio::task::spawn_blocking(move || {
        let typed = passphrase.expose_secret().as_bytes();
        PasswordHash::new(&hash).and_then(|hash| Argon2::default().verify_password(typed, &hash))
    });
    matches!(verified.await, Ok(Ok(())))
}
