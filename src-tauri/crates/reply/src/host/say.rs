//! The sentences that the host knows. Each is a message of every catalogue.

use counterfoil_facts::text::name_of;
use serde::Serialize;

/// What makes a sentence true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// The findings.
    Answer,
    /// What a payment was for.
    Purchase,
    Payment,
    Refund,
    /// A payment or a refund that the statement will show differently.
    Outlook,
    /// Subscriptions, their invoices, and the time that two of them shared.
    Billing,
    /// Nothing: it makes no claim about a payment.
    Courtesy,
}

macro_rules! sentences {
    ($($class:ident: $($say:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Say { $($($say,)*)* }

        impl Say {
            pub const ALL: &[Self] = &[$($(Self::$say,)*)*];

            pub(super) fn class(self) -> Class {
                match self { $($(Self::$say)|* => Class::$class,)* }
            }
        }
    };
}

sentences! {
    Answer: Twice YesTwice ManyTimes NotTwice NoNotTwice OnlyOneFound WasAHold AttemptFailed
        TwoSubscriptions WillRecur Renewals SeparateOrders OldSubscription SorryRefundFailed
        InDispute InPaypalDispute PaypalIsLate StillChecking HadTwo RefundCompleted AskCancel;
    Purchase: About OneFor;
    Payment: Taken Held HoldReleased HoldExpired Processing Failed Disputed Checking PartTaken
        ShownAs;
    Refund: Refunded RefundPending RefundStarted RefundWaits RefundFailed RefundCanceled;
    Outlook: RefundShows PendingShows HoldGoes PaypalRefundGoes PaypalHoldGoes Reversal ProviderWrites Trace;
    Billing: WeCancelled WasCancelled IsCancelled WillEnd SetToEnd Continues IsActive InvoiceVoided
        ProRata AskWhichPlan;
    Courtesy: HereIs NeedHelp NeedDetails NoMatch Noted NotFinal CouldNotRead PartlyRead LookedInto
        Working Looking CloserLook FoundOurselves OtherWays LookAgain Colleague PutRight TellMore
        NothingToDo WillWrite Thanks NeverAsk AskAddress AskWhich AskOnceOrTwice AskDateAndAmount AskDate
        AskAmount AskDigits;
}

impl Say {
    pub fn id(self) -> String {
        name_of(&self)
    }

    /// It tells the customer that money has come back or been let go, or that billing has stopped.
    pub(super) fn is_completion(self) -> bool {
        self.is_an_ending()
            || matches!(
                self,
                Self::Refunded | Self::RefundCompleted | Self::HoldReleased | Self::InvoiceVoided
            )
    }

    pub(super) fn is_an_ending(self) -> bool {
        use Say::*;
        matches!(self, WeCancelled | WasCancelled | IsCancelled | WillEnd | SetToEnd)
    }
}

#[test]
fn each_is_a_message() {
    for say in Say::ALL {
        assert_ne!(crate::catalogue::text(crate::Language::En, &say.id(), &[]), say.id());
    }
}
