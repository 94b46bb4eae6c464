//! What a case is bound to besides its own address.

use std::fmt;

use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{Code, CustomerId, Email, PaymentId, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Target {
    Payment { id: PaymentId },
    Customer { id: CustomerId },
    Address { email: Email },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Link {
    pub target: Target,
    /// The address that the provider has for it.
    pub billed: Option<Email>,
    /// How the agent made sure that it is this customer's.
    pub verified: Option<String>,
}

impl Target {
    /// Tells an address, a customer record and a payment apart as an agent would type them.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let id_like = typed.len() <= 255
            && typed.contains('_')
            && typed.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match typed {
            _ if typed.contains('@') => Ok(Self::Address { email: Email::parse(typed)? }),
            _ if ProviderKind::that_spells(&typed.to_uppercase()) == ProviderKind::Paypal => {
                Ok(Self::Payment { id: typed.to_uppercase().into() })
            }
            _ if !id_like => Err(Code::InvalidInput.because(
                "Give a payment's id (ch_…, or PayPal's 17 letters and digits), a customer record's \
                 id (cus_…) or an email address.",
            )),
            _ if typed.starts_with("cus_") => Ok(Self::Customer { id: typed.into() }),
            _ => Ok(Self::Payment { id: typed.into() }),
        }
    }

    pub(crate) fn same_as(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// What the store finds a customer's cases by.
    pub fn key(&self) -> String {
        match self {
            Self::Payment { id } => format!("payment:{id}"),
            Self::Customer { id } => format!("customer:{id}"),
            Self::Address { email } => format!("address:{}", email.normalised()),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Payment { id } => write!(f, "payment {id}"),
            Self::Customer { id } => write!(f, "customer record {id}"),
            Self::Address { email } => write!(f, "address {email}"),
        }
    }
}
