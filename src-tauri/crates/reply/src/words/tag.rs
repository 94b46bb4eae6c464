//! The part that a word plays.

use serde::Deserialize;

/// `vocabulary.toml` lists the words of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Tag {
    // Marks and values, which have no words.
    Stop, Question, Line, Comma, Colon, Cell, Rule,
    Id, Amount, Date, Digits, Brand, Count, Gap, Number, Unknown, UnknownPast,
    // How a sentence is built.
    And, Or, Break, Relative, Be, Have, Auxiliary, Filler, To, Of, The, This, A, We, You, Preposition,
    // Whether it is said, denied or only imagined.
    Not, No, Neither, Condition, When, Once, Can, May, Will, Usually, Reported, Compare, Find,
    // What is spoken of.
    Payment, Payments, Entry, Entries, Money, Refund, Refunds, Subscription, OtherThing, It, They,
    Both, First, Second, Third, Last, Other, Duplicate, Original, New, Only, Twice, Times, OneTime,
    AtAll,
    // What happened to it.
    Settled, Charged, Take, Paid, Done, Processed, Stands, Pending, Hold, Held, Open, Still, Waiting, Voided,
    Expired, Gone, Reversed, Failed, Refunded, Unrefunded, Back, Issued, Reissued, Requested, Asked,
    Approved, Attempted, OnItsWay, Arrived, Disputed, Undisputed, Outcome, Fixed, Separate, InFull,
    InPart, Refunding, Unapproved, Owed,
    // Figures, and the rest.
    Total, Rest, Price, Unsettled, Card, Ending, BankReference, Reference, Apart, Same, SameDay,
    Lately, Share, Idiom,
    // Shades of another tag, which `Tag::shade` gives.
    Echo, Excess, Returning, Origin, Bound, Answer, Correct, Harmless, Courtesy,
    Plain, Foreign,
}

/// The part that a word plays in talk of subscriptions, beside its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum BillingWord { Subscription, Invoice, Unpaid, Ended, GoesOn, Recurs, Again, Aside }

/// What a word says where it answers the customer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum AnswerWord { Yes, No, Agreed, Alone }

impl Tag {
    #[rustfmt::skip]
    pub fn is_status(self) -> bool {
        use Tag::*;
        matches!(
            self,
            Settled | Charged | Take | Paid | Done | Processed | Stands | Pending | Hold | Held | Open
                | Voided | Expired | Gone | Reversed | Failed | Refunded | Unrefunded | Back | Issued
                | Reissued | Requested | Asked | Approved | Attempted | OnItsWay | Arrived | Disputed
                | Waiting | Undisputed | Outcome | Fixed | Refunding | Unapproved
        )
    }

    /// The tag that this one is a shade of, if it is one.
    pub(super) fn shade(self) -> Option<Self> {
        match self {
            Self::Echo => Some(Self::Filler),
            Self::Excess => Some(Self::Rest),
            Self::Returning => Some(Self::Pending),
            Self::Origin | Self::Bound => Some(Self::Preposition),
            Self::Answer | Self::Correct | Self::Courtesy => Some(Self::Plain),
            Self::Harmless => Some(Self::Unknown),
            _ => None,
        }
    }

    pub fn is_finite_verb(self) -> bool {
        matches!(self, Self::Be | Self::Have | Self::Auxiliary)
    }

    pub fn is_payment_noun(self) -> bool {
        matches!(self, Self::Payment | Self::Payments | Self::Entry | Self::Entries)
    }

    /// Whether it is said only of money, unlike "sent", "failed" or "pending".
    #[rustfmt::skip]
    pub fn is_financial(self) -> bool {
        use Tag::*;
        matches!(
            self,
            Refund | Refunds | Refunded | Refunding | Charged | Paid | Settled | Hold | Voided
                | Reversed | Disputed
        )
    }

    /// Whether a clause that holds it may be speaking of a payment.
    pub fn is_of_payments(self) -> bool {
        use Tag::*;
        self.is_payment_noun()
            || self.is_selector()
            || matches!(
                self,
                Id | Amount
                    | Date
                    | Digits
                    | Brand
                    | Count
                    | Gap
                    | Money
                    | It
                    | They
                    | Both
                    | Neither
            )
            || matches!(self, Twice | Times | OneTime | Once | Separate | Subscription)
    }

    /// A word that picks one payment out of several.
    pub fn is_selector(self) -> bool {
        use Tag::*;
        matches!(self, First | Second | Third | Last | Other | Duplicate | Original)
    }
}
