//! What can be said of a payment.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// "Charged", "paid".
    Taken,
    Settled,
    /// "Stands", "kept": taken and not given back.
    Stands,
    Pending,
    /// An authorisation, open or ended.
    Hold,
    /// An authorisation that is still open.
    Held,
    Voided,
    Expired,
    /// "Removed", "dropped off".
    Gone,
    /// Voided or refunded.
    Reversed,
    Failed,
    Disputed,
    /// A void that a person has yet to approve.
    VoidRequested,
    /// "Sorted", "taken care of".
    Mended,
    /// The evidence holds nothing on it, as with who won a dispute.
    Unknowable,
    Refund(Stage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Exists,
    Requested,
    /// Asked for and not yet made, which only an open write bears out.
    Proposed,
    Issued,
    /// Issued after an earlier one.
    Reissued,
    /// Either issued or done, depending on who reads it.
    Processed,
    Pending,
    OnItsWay,
    Done,
    Failed,
    Canceled,
}

impl Status {
    pub fn is_of_refund(self) -> bool {
        matches!(self, Self::Refund(_))
    }

    pub fn ends_a_hold(self) -> bool {
        matches!(self, Self::Voided | Self::Expired | Self::Gone | Self::Reversed | Self::Failed)
    }

    pub fn is_request(self) -> bool {
        matches!(self, Self::VoidRequested | Self::Refund(Stage::Requested | Stage::Proposed))
    }

    /// The same word, had it been said of a refund and not of a payment.
    pub fn of_a_refund(self) -> Option<Self> {
        Some(Self::Refund(match self {
            Self::Settled => Stage::Done,
            Self::Pending => Stage::Pending,
            Self::Failed => Stage::Failed,
            Self::Voided => Stage::Canceled,
            _ => return None,
        }))
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Hold | Self::Held)
    }

    pub fn is_taking(self) -> bool {
        matches!(self, Self::Taken | Self::Settled)
    }

    /// Whether it tells the customer that a write has been carried out.
    pub fn is_completion(self) -> bool {
        use Stage::*;
        matches!(
            self,
            Self::Voided
                | Self::Gone
                | Self::Reversed
                | Self::Mended
                | Self::Refund(Issued | Reissued | Processed | OnItsWay | Done)
        )
    }
}
