//! What is read from the person, a pipe or a file.

use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use counterfoil_facts::{Code, Error, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;

const LARGEST_FILE: u64 = 1 << 20;

/// Parses an argument as the enum value that has that name in JSON.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.iter().copied())
        .try_map(|name| serde_json::from_value(name.into()))
}

pub fn interactive() -> bool {
    std::io::stdin().is_terminal()
}

fn unreadable(fault: std::io::Error) -> Error {
    Code::Io.because(format!("Standard input cannot be read: {fault}."))
}

/// One line of standard input, without its ending. Empty at the end of the input.
fn line() -> Result<String> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).map_err(unreadable)?;
    Ok(line.trim_end_matches(['\r', '\n']).to_owned())
}

pub fn ask(question: &str) -> Result<String> {
    let _ = write!(std::io::stderr(), "{question} ");
    Ok(line()?.trim().to_owned())
}

/// Anything but a plain yes is a no.
pub fn confirm(question: &str) -> Result<bool> {
    Ok(matches!(ask(&format!("{question} [y/N]"))?.to_lowercase().as_str(), "y" | "yes"))
}

/// Fails unless the person approves `what`.
pub fn approval(what: &str) -> Result<()> {
    match confirm(&format!("\nApprove {what}?"))? {
        true => Ok(()),
        false => Err(Code::NotConfirmed.because("Not approved. Answer y, or pass --yes.")),
    }
}

/// From a prompt that does not echo, or else from standard input.
pub fn secret(what: &str) -> Result<SecretString> {
    let typed = match interactive() {
        true => rpassword::prompt_password(format!("{what}: ")).map_err(unreadable)?,
        false => line()?,
    };
    if typed.is_empty() {
        return Err(Code::InvalidInput.because(format!("{what}: nothing was typed or piped in.")));
    }
    Ok(typed.into())
}

pub fn new_passphrase(person: &str) -> Result<SecretString> {
    let passphrase = secret(&format!("New passphrase for {person}"))?;
    if interactive() && secret("The same again")?.expose_secret() != passphrase.expose_secret() {
        return Err(Code::InvalidInput.because("The two passphrases differ."));
    }
    Ok(passphrase)
}

/// That of the admin who makes a workspace or a team.
pub fn first_passphrase(admin: &str) -> Result<SecretString> {
    passphrase_from_environment().map_or_else(|| new_passphrase(admin), Ok)
}

pub fn passphrase_from_environment() -> Option<SecretString> {
    std::env::var("COUNTERFOIL_PASSPHRASE").ok().filter(|it| !it.is_empty()).map(Into::into)
}

/// A person's passphrase, from the environment or a prompt.
pub fn passphrase(name: &str) -> Result<SecretString> {
    match passphrase_from_environment() {
        Some(passphrase) => Ok(passphrase),
        None if interactive() => secret(&format!("Passphrase for {name}")),
        None => Err(Code::SignInRequired.because(format!(
            "There is no terminal to ask for {name}'s passphrase. Set COUNTERFOIL_PASSPHRASE."
        ))),
    }
}

/// A text file, or standard input for `-`.
pub fn text_file(path: &Path) -> Result<String> {
    let name = path.display();
    let mut bytes = Vec::new();
    let read = match path == Path::new("-") {
        true => std::io::stdin().take(LARGEST_FILE + 1).read_to_end(&mut bytes),
        false => {
            File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        }
    };
    if read.map_err(|fault| Code::Io.because(format!("{name} cannot be read: {fault}.")))? as u64
        > LARGEST_FILE
    {
        return Err(Code::TooLarge.because(format!("{name} is larger than the limit of 1 MiB.")));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => {
            Err(Code::InvalidInput.because(format!("{name} is not UTF-8 text. Save it as UTF-8.")))
        }
    }
}
