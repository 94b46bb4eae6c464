//! Where a shop writes its order numbers and its guests' addresses.

use crate::{Code, Result};

/// Metadata keys that name an order, best first, as [`plain_key`] spells them.
pub const ORDER_KEYS: [&str; 7] =
    ["orderid", "ordernumber", "order", "orderno", "orderref", "orderreference", "ordername"];

/// A search has room for ten keys.
const MOST_KEYS: usize = 8;
/// Stripe's limit.
const LONGEST_KEY: usize = 40;

/// The shop's own metadata keys, which come before the usual ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShopKeys {
    pub order: Vec<String>,
    pub email: Vec<String>,
}

impl ShopKeys {
    /// Reads a list that is separated by commas, or written as `config show --json` prints it.
    pub fn parse_list(typed: &str) -> Result<Vec<String>> {
        let keys = typed.split([',', ';', '\n', '[', ']', '"']).map(str::trim);
        let keys: Vec<String> = keys.filter(|key| !key.is_empty()).map(Into::into).collect();
        let unfit = |key: &String| key.chars().count() > LONGEST_KEY || plain_key(key).is_empty();
        if keys.len() > MOST_KEYS || keys.iter().any(unfit) {
            return Err(Code::InvalidInput.because(format!(
                "Give at most {MOST_KEYS} metadata keys of up to {LONGEST_KEY} characters, with \
                 commas between them."
            )));
        }
        Ok(keys)
    }

    /// Lower is better. `None` for a key that names no order.
    pub fn order_rank(&self, key: &str) -> Option<usize> {
        let key = plain_key(key);
        let own = self.order.iter().position(|own| plain_key(own) == key);
        own.or_else(|| Some(MOST_KEYS + ORDER_KEYS.iter().position(|usual| *usual == key)?))
    }

    /// As they are searched for, letter for letter. WooCommerce writes the first of the usual two.
    pub fn email_keys(&self) -> impl Iterator<Item = &str> {
        self.email.iter().map(String::as_str).chain(["customer_email", "email"])
    }

    pub fn is_email_key(&self, key: &str) -> bool {
        let key = plain_key(key);
        self.email_keys().any(|known| plain_key(known) == key)
    }
}

/// In lowercase and without separators, so that `order_id` and `Order ID` are one key.
fn plain_key(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
