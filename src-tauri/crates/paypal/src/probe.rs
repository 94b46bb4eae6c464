//! What the app may do. Its token lists its scopes, so writing is checked without a write.

use counterfoil_ports::Permission;
use futures_util::future::join;

use crate::fault::Fault;
use crate::reader::Reader;
use crate::wire::DisputeList;
use crate::{PayPal, disputes, search};

/// Name, purpose, whether required, and scope.
const SCOPES: [(&str, &str, bool, &str); 3] = [
    ("Payments", "reading payments, and releasing holds", true, "payments/payment/authcapture"),
    ("Refunds", "reading and making refunds", true, "payments/refund"),
    ("Subscriptions", "reading and cancelling subscriptions", false, "subscriptions"),
];

#[tracing::instrument(name = "paypal_probe", skip_all)]
pub(crate) async fn probe(paypal: &PayPal) -> Vec<Permission> {
    let reader = &Reader::new(paypal);
    let token = paypal.tokens.get(paypal).await;
    let (search, disputes) = match &token {
        Ok(_) => {
            let disputes = reader.get::<DisputeList>(disputes::PATH, &[("page_size", "1")]);
            let (search, disputes) = join(search::sample(reader), disputes).await;
            (search.map(drop), disputes.map(drop))
        }
        Err(fault) => (Err(fault.clone()), Err(fault.clone())),
    };
    let disputes = disputes.map_err(|fault| match fault.is_forbidden() {
        true => lacking("disputes/read-seller"),
        false => fault,
    });
    let tried = [
        ("Transaction Search", "finding a customer's payments", true, search),
        ("Disputes", "seeing that a payment is disputed", true, disputes),
    ];
    let listed = SCOPES.map(|(name, needed_for, required, scope)| {
        let result = match &token {
            Ok(token) if token.lacks(scope) => Err(lacking(scope)),
            Ok(_) => Ok(()),
            Err(fault) => Err(fault.clone()),
        };
        (name, needed_for, required, result)
    });
    let all = tried.into_iter().chain(listed);
    all.map(|(name, needed_for, required, result)| Permission {
        name,
        needed_for,
        required,
        result: result.map_err(Into::into),
    })
    .collect()
}

fn lacking(scope: &str) -> Fault {
    Fault::lacking(format!("the PayPal app lacks the scope {scope}. Add it in the app's settings"))
}
