//! Identifiers, one type each, so that one cannot be passed for another.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Code, Result};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub struct $name(#[serde(serialize_with = "crate::permanent::mark")] #[ts(type = "string")] String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

id!(
    /// What a workspace calls one of its merchant accounts.
    AccountName
);
id!(CaseId);
id!(
    /// Ours, not the provider's: a batch is recorded before the provider knows of it.
    BatchId
);
id!(
    /// Random, and also the write's idempotency key.
    WriteId
);
id!(PaymentId);
id!(RefundId);
id!(
    /// What a write acts on: a payment, a subscription or an invoice.
    Subject
);
id!(
    /// One of the provider's customer records. A person may have several.
    CustomerId
);
id!(
    /// A tool call's id, chosen by the driver.
    CallId
);
id!(DeskId);
id!(
    /// What a team calls one of its mailboxes or helpdesks.
    ChannelName
);
id!(
    /// A channel marks the reply with it, so that it can be found again.
    DeliveryId
);
id!(
    /// The name that a person signs in with.
    Name
);
id!(
    /// The SHA-256, in hex, of a document that is stored once and referred to.
    Digest
);

impl From<&PaymentId> for Subject {
    fn from(payment: &PaymentId) -> Self {
        payment.as_str().into()
    }
}

impl PartialEq<PaymentId> for Subject {
    fn eq(&self, payment: &PaymentId) -> bool {
        self.0 == payment.0
    }
}

/// An email address as it was written. Compare by [`Email::normalised`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Email(String);

impl Email {
    /// Reads `kim@example.com`, `Kim <kim@example.com>` or `mailto:kim@example.com`.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let bracketed = typed.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
        let address = match bracketed {
            Some((name, address)) if !name.contains('<') => address.trim(),
            _ => typed,
        };
        let address = address.strip_prefix("mailto:").unwrap_or(address);
        let plain = |c: char| !c.is_whitespace() && !c.is_control() && !"<>\",;\\@".contains(c);
        let valid = address.len() <= 254
            && address.split_once('@').is_some_and(|(local, host)| {
                !local.is_empty()
                    && local.chars().chain(host.chars()).all(plain)
                    && host.contains('.')
                    && host.split('.').all(|label| !label.is_empty())
            });
        if valid {
            return Ok(Self(address.to_owned()));
        }
        let shown: String = typed.chars().take(80).collect();
        Err(Code::InvalidInput
            .because(format!("{shown:?} is not one email address, such as kim@example.com.")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn normalised(&self) -> String {
        self.0.to_lowercase()
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.normalised() == other.normalised()
    }
}

impl fmt::Display for Email {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Email;

    #[test]
    fn an_address_is_read_as_people_paste_it() {
        for typed in
            [" Kim+a@Example.com ", "Kim Ito <Kim+a@Example.com>", "mailto:Kim+a@Example.com"]
        {
            assert_eq!(Email::parse(typed).unwrap().as_str(), "Kim+a@Example.com");
        }
    }

    #[test]
    fn anything_but_one_address_is_refused() {
        let two = "A <a@x.com>, B <b@x.com>";
        for typed in
            ["", "kim", "kim@", "@x.com", "a@x..com", "a@x.com,b@x.com", two, "a@x.com\r\nBcc: b"]
        {
            assert!(Email::parse(typed).is_err(), "{typed:?}");
        }
    }
}
