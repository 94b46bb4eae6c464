//! A desk's Ed25519 key, and the fingerprint by which people compare it.

use std::fmt;
use std::str::FromStr;

use counterfoil_facts::{Code, Error};
use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use serde::Serialize;
use sha2::{Digest as _, Sha256};
use ts_rs::TS;

const FINGERPRINT_DIGITS: usize = 32;

pub struct Signer(SigningKey);

/// The start of a public key's SHA-256, in hex.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Fingerprint(String);

/// The prefix keeps a signature from meaning anything outside a bundle.
fn message(chain: &str) -> String {
    format!("counterfoil bundle {chain}")
}

impl Signer {
    /// `secret` is random text, as the keyring holds it.
    pub fn from_secret(secret: &str) -> Self {
        Self(SigningKey::from_bytes(&Sha256::digest(secret).into()))
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.0.verifying_key())
    }

    pub(super) fn public_key(&self) -> String {
        hex::encode(self.0.verifying_key())
    }

    pub(super) fn sign(&self, chain: &str) -> String {
        hex::encode(self.0.sign(message(chain).as_bytes()).to_bytes())
    }
}

/// Who signed `chain`, if the signature is this key's.
pub(super) fn check(public_key: &str, signature: &str, chain: &str) -> Option<Fingerprint> {
    let key = VerifyingKey::try_from(hex::decode(public_key).ok()?.as_slice()).ok()?;
    let signature = Signature::from_slice(&hex::decode(signature).ok()?).ok()?;
    key.verify_strict(message(chain).as_bytes(), &signature).ok()?;
    Some(Fingerprint::of(&key))
}

impl Fingerprint {
    fn of(key: &VerifyingKey) -> Self {
        Self(hex::encode(Sha256::digest(key))[..FINGERPRINT_DIGITS].to_owned())
    }
}

/// In either letter case, and grouped in any way.
impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let digits = typed.replace(|c: char| c.is_whitespace() || ":-".contains(c), "");
        if digits.len() == FINGERPRINT_DIGITS && digits.chars().all(|c| c.is_ascii_hexdigit()) {
            return Ok(Self(digits.to_lowercase()));
        }
        Err(Code::InvalidInput.because(format!(
            "A fingerprint is {FINGERPRINT_DIGITS} hex digits. `counterfoil review fingerprint` \
             prints it at the desk that signs."
        )))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
