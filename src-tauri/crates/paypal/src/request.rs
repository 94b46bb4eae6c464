//! The bytes of a write, and what a stored request asks for.

use std::time::Duration;

use counterfoil_domain::actions::Action;
use counterfoil_domain::events::{Guarantees, Method, Outgoing, Proposal, Request};
use counterfoil_facts::WriteId;
use counterfoil_facts::money::Money;
use counterfoil_facts::time::HOUR;
use serde::Deserialize;
use serde_json::json;

use crate::read::{AUTHORIZATIONS, CAPTURES};
use crate::wire::Amount;
use crate::{amounts, ids, subscriptions};

/// PayPal keeps a refund's key for 45 days, and nothing undoes a void or a cancellation.
const RESEND_SAFE_FOR: Duration = HOUR.saturating_mul(23);

/// Stands for a write that PayPal has no request for. It is never sent.
const NO_SUCH_WRITE: &str = "/unsupported";

#[derive(Clone, Copy)]
pub(crate) enum Asked<'a> {
    Refund(&'a str, Money),
    Void(&'a str),
    Cancel(&'a str),
}

pub(crate) fn prepare(write: &Proposal) -> Outgoing {
    let asked = match &write.action {
        Action::Refund(it) => {
            Some(Asked::Refund(it.payment.as_str(), Money::new(it.amount, write.money.currency)))
        }
        Action::Void(it) => Some(Asked::Void(it.payment.as_str())),
        Action::CancelSubscription(it) if !it.at_period_end => {
            Some(Asked::Cancel(it.subscription.as_str()))
        }
        Action::CancelSubscription(_) | Action::VoidInvoice(_) => None,
    };
    Outgoing {
        request: asked
            .map_or(post(NO_SUCH_WRITE.into(), String::new()), |it| it.request(&write.id)),
        guarantees: Guarantees { resend_safe_for_s: Some(RESEND_SAFE_FOR.as_secs()) },
    }
}

fn post(path: String, body: String) -> Request {
    Request { method: Method::Post, path, body }
}

impl<'a> Asked<'a> {
    /// Refuses any request but the very one that Counterfoil makes for this write, and says why.
    pub fn by(request: &'a Request, key: &WriteId) -> Result<Self, String> {
        if request.path == NO_SUCH_WRITE {
            return Err("PayPal can only cancel a subscription at once, and has no invoice to \
                        void, so nothing was sent."
                .into());
        }
        let asked = Self::read(request).filter(|_| ids::write(key.as_str()).is_some());
        match asked.filter(|asked| asked.request(key) == *request) {
            None => {
                Err("The request is not one that Counterfoil makes, so it was not sent.".into())
            }
            Some(Self::Refund(_, money))
                if money.amount % amounts::smallest(money.currency) != 0 =>
            {
                Err(format!(
                    "PayPal refunds that currency in whole units, so {money} was not sent."
                ))
            }
            Some(asked) => Ok(asked),
        }
    }

    fn read(request: &'a Request) -> Option<Self> {
        #[derive(Deserialize)]
        struct Body {
            amount: Amount,
        }
        let (object, verb) = request.path.rsplit_once('/')?;
        let (_, id) = object.rsplit_once('/')?;
        match verb {
            "refund" if ids::is_transaction(id) => {
                let body: Body = serde_json::from_str(&request.body).ok()?;
                let money = amounts::read(&body.amount).filter(|money| money.amount > 0)?;
                Some(Self::Refund(id, money))
            }
            "void" if ids::is_transaction(id) => Some(Self::Void(id)),
            "cancel" if ids::is_subscription(id) => Some(Self::Cancel(id)),
            _ => None,
        }
    }

    fn request(self, write: &WriteId) -> Request {
        match self {
            // Without an amount, PayPal would refund all that is left.
            Self::Refund(id, money) => {
                let body = json!({"amount": amounts::written(money), "custom_id": write.as_str()});
                post(format!("{CAPTURES}/{id}/refund"), body.to_string())
            }
            Self::Void(id) => post(format!("{AUTHORIZATIONS}/{id}/void"), String::new()),
            Self::Cancel(id) => {
                let body = json!({"reason": format!("{} ({write})", subscriptions::REASON)});
                post(format!("{}/{id}/cancel", subscriptions::PATH), body.to_string())
            }
        }
    }
}
