//! What is kept of one row of the search.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::{Email, Time};

use crate::wire::{self, Detail};
use crate::{amounts, ids};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Payment,
    Hold,
    Void,
    Refund,
    /// PayPal, or the buyer's bank, took the money back.
    Reversal,
    /// Between two of the merchant's own currencies.
    Conversion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    // One id can be listed twice. The later of these is the later news.
    Pending,
    Other,
    Done,
    PartlyRefunded,
    Denied,
    Reversed,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub id: String,
    pub kind: Kind,
    pub status: Status,
    pub at: Time,
    /// Negative where it leaves the merchant.
    pub money: Money,
    /// Negative where the merchant pays it.
    pub fee: i64,
    /// Its id, time or amount made no sense, so it stands only for a gap.
    pub is_garbled: bool,
    pub payer: Option<Email>,
    /// An earlier transaction, or a subscription.
    pub refers_to: Option<String>,
    pub invoice_id: Option<String>,
    pub custom_id: Option<String>,
    pub subject: Option<String>,
}

impl Row {
    /// `None` for fees, transfers, holds on the balance and the merchant's own spending. A row with
    /// no time is put `near` the others.
    pub fn of(detail: &Detail, near: Time) -> Option<Self> {
        let info = &detail.transaction_info;
        let leaves = info.transaction_amount.value.starts_with('-');
        let kind = match info.transaction_event_code.as_str() {
            code if code.starts_with("T00") && !leaves => Kind::Payment,
            "T1300" if !leaves => Kind::Hold,
            "T1302" => Kind::Void,
            "T1107" if leaves => Kind::Refund,
            "T1106" | "T1201" if leaves => Kind::Reversal,
            code if code.starts_with("T02") => Kind::Conversion,
            _ => return None,
        };
        let status = match info.transaction_status.as_str() {
            "P" => Status::Pending,
            "S" => Status::Done,
            "F" => Status::PartlyRefunded,
            "D" => Status::Denied,
            "V" => Status::Reversed,
            _ => Status::Other,
        };
        let at = wire::time(&info.transaction_initiation_date);
        let money = amounts::read(&info.transaction_amount);
        let fee = info.fee_amount.as_ref().and_then(amounts::read);
        let fee = fee.filter(|fee| Some(fee.currency) == money.map(|it| it.currency));
        let is_whole = at.is_some() && money.is_some() && ids::is_transaction(&info.transaction_id);
        let names_an_order = info.paypal_reference_id_type.as_deref() == Some("ODR");
        Some(Self {
            id: info.transaction_id.chars().take(32).collect(),
            kind,
            status,
            at: at.unwrap_or(near),
            money: money.unwrap_or(Money::new(0, Currency::USD)),
            fee: fee.map_or(0, |fee| fee.amount),
            is_garbled: !is_whole,
            payer: detail.payer_info.address(),
            refers_to: wire::words(&info.paypal_reference_id).filter(|_| !names_an_order),
            invoice_id: wire::words(&info.invoice_id),
            custom_id: wire::words(&info.custom_field),
            subject: wire::masked(&info.transaction_subject),
        })
    }

    /// Whether it stands for a payment or a hold, and not for what became of one.
    pub fn is_purchase(&self) -> bool {
        matches!(self.kind, Kind::Payment | Kind::Hold)
    }

    pub fn is_from(&self, addresses: &[Email]) -> bool {
        let Some(payer) = &self.payer else { return false };
        // Spares each of a great many rows two allocations.
        let is_ascii = payer.as_str().is_ascii();
        addresses.iter().any(|address| match is_ascii {
            true => payer.as_str().eq_ignore_ascii_case(address.as_str()),
            false => payer.same_as(address),
        })
    }

    pub fn subscription(&self) -> Option<&str> {
        self.refers_to.as_deref().filter(|id| ids::is_subscription(id))
    }
}
