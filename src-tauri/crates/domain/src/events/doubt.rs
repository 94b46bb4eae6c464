//! Why the outcome of a write is not known.

use counterfoil_facts::payments::ProviderKind;
use serde::{Deserialize, Serialize};

use crate::actions::WriteKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    Interrupted,
    NoAnswer,
    AwaitingProvider,
    OtherAccount,
    PaymentsChanged,
    NeverResent,
    TooOld,
    Unapproved,
    Suspended,
    KeepsFailing,
}

impl Doubt {
    pub(crate) fn plain_words(self, kind: WriteKind, provider: ProviderKind) -> String {
        let way_out = match kind {
            WriteKind::Refund => "match it to a refund, or abandon it",
            _ => "abandon it",
        };
        let no_sign = |rest: &str| {
            format!("{provider} shows no sign of it{rest}. A supervisor can {way_out}.")
        };
        match self {
            Self::Interrupted => {
                format!(
                    "Counterfoil stopped while sending this, so {provider} may or may not have it."
                )
            }
            Self::NoAnswer => "It may or may not have gone through.".into(),
            Self::AwaitingProvider => format!(
                "{provider} is waiting for its own approval, in {}, and will carry this out itself \
                 if that is given. It will not be sent again.",
                provider.site()
            ),
            Self::OtherAccount => format!(
                "The {provider} key in use belongs to another account or mode, so this cannot be \
                 looked for."
            ),
            Self::PaymentsChanged => {
                let what = match kind {
                    WriteKind::Refund | WriteKind::Void => "payments",
                    WriteKind::CancelSubscription | WriteKind::VoidInvoice => "subscriptions",
                };
                no_sign(&format!(
                    ", but the {what} have changed since, so it will not be sent again"
                ))
            }
            Self::NeverResent => no_sign(", and sending it again could pay twice"),
            Self::TooOld => no_sign(", and it is too old to send again safely"),
            Self::Unapproved => {
                no_sign(", and its approval no longer holds, so it will not be sent again")
            }
            Self::Suspended => {
                no_sign(", and it waits until this customer's other change is settled")
            }
            Self::KeepsFailing => {
                no_sign(" and keeps answering with an error, though it may yet complete it")
            }
        }
    }
}
