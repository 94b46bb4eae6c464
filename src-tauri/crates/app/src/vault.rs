//! The system keyring.

use keyring::Entry;

const SERVICE: &str = "counterfoil";

/// The error goes on from "The system keyring".
pub(crate) async fn in_keyring<T: Send + 'static>(
    account: String,
    act: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>, &'static str> {
    match tokio::task::spawn_blocking(move || Entry::new(SERVICE, &account).and_then(act)).await {
        Ok(Ok(value)) => Ok(Some(value)),
        Ok(Err(keyring::Error::NoEntry)) => Ok(None),
        Ok(Err(keyring::Error::NoStorageAccess(_))) => Err("is locked. Unlock it, and try again"),
        // The cause is left out, since some of these errors carry the stored bytes.
        _ => Err("is missing or locked. Start and unlock one (on Linux, gnome-keyring or KWallet \
                  in a desktop session), then start Counterfoil again"),
    }
}
