//! The shapes of ids. Nothing else goes into a path.

use counterfoil_facts::WriteId;

/// A capture, an authorization, a refund or an order. The search allows two characters more.
pub(crate) fn is_transaction(id: &str) -> bool {
    (17..=19).contains(&id.len()) && is_capitals(id)
}

pub(crate) fn is_subscription(id: &str) -> bool {
    id.strip_prefix("I-").is_some_and(|rest| (1..=48).contains(&rest.len()) && is_capitals(rest))
}

pub(crate) fn is_dispute(id: &str) -> bool {
    (1..=255).contains(&id.len()) && id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
}

/// A refund inherits its capture's `custom_id`, so not every one names a write. PayPal takes
/// 38 characters as a key.
pub(crate) fn write(text: &str) -> Option<WriteId> {
    let rest = text.strip_prefix("wr_").filter(|rest| (1..=35).contains(&rest.len()))?;
    rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then(|| text.into())
}

fn is_capitals(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}
