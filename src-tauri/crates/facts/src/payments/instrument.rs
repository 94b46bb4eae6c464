//! What a payment was made with.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Typed, tapped at a reader, or behind a wallet such as Link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Card {
    pub brand: String,
    pub last4: String,
    pub fingerprint: Option<String>,
    /// A wallet may show a token's number, so its fingerprint can differ on one card.
    pub wallet: Option<String>,
}

/// A bank account, or an account with a wallet, where no card is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PayingAccount {
    pub last4: Option<String>,
    pub fingerprint: Option<String>,
}

/// A method that is new to us goes unnamed, since the provider's code is no word for a customer.
pub(super) fn method_name(method: &str) -> Option<&'static str> {
    Some(match method {
        "link" => "Link",
        "paypal" => "PayPal",
        "klarna" => "Klarna",
        "affirm" => "Affirm",
        "afterpay_clearpay" => "Afterpay",
        "amazon_pay" => "Amazon Pay",
        "cashapp" => "Cash App",
        "revolut_pay" => "Revolut Pay",
        "alipay" => "Alipay",
        "wechat_pay" => "WeChat Pay",
        "customer_balance" => "bank transfer",
        _ => return None,
    })
}

impl Card {
    /// The provider's word for each, and a customer's.
    pub const BRANDS: [(&str, &str); 7] = [
        ("amex", "American Express"),
        ("diners", "Diners Club"),
        ("discover", "Discover"),
        ("jcb", "JCB"),
        ("mastercard", "Mastercard"),
        ("unionpay", "UnionPay"),
        ("visa", "Visa"),
    ];

    pub fn brand_name(&self) -> Option<&'static str> {
        Self::BRANDS.iter().find(|(brand, _)| *brand == self.brand).map(|(_, name)| *name)
    }
}

/// "Visa ending 4242".
impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ending {}", self.brand_name().unwrap_or("card"), self.last4)
    }
}
