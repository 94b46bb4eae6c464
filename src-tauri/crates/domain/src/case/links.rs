//! What a case is bound to: whose payments it may read, and where its reply may go.

use std::collections::BTreeSet;
use std::fmt;

use counterfoil_facts::payments::{Payment, Scope};
use counterfoil_facts::text::accept;
use counterfoil_facts::{Code, CustomerId, Email, PaymentId, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Case, Change, Event};
use crate::workspace::Duty;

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
            _ if !id_like => Err(Code::InvalidInput.because(
                "Give a payment's id (ch_…), a customer record's id (cus_…) or an email address.",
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

impl Case {
    pub fn scope(&self) -> Scope {
        let own = Some(self.email.clone()).filter(|address| !address.as_str().is_empty());
        let mut scope = Scope { addresses: own.into_iter().collect(), ..Scope::default() };
        for target in self.origin.swept.iter().chain(self.links.iter().map(|link| &link.target)) {
            match target {
                Target::Payment { id } => scope.payments.push(id.clone()),
                Target::Customer { id } => scope.customers.push(id.clone()),
                Target::Address { email } => scope.addresses.push(email.clone()),
            }
        }
        let records: BTreeSet<_> = self.evidence.customers().collect();
        let unlisted = |it: &&Payment| it.customer.as_ref().is_none_or(|id| !records.contains(id));
        scope.seen =
            self.evidence.payments().iter().filter(unlisted).map(|it| it.id.clone()).collect();
        scope.hints = self.question.hints.clone();
        scope.hints.addresses.retain(|named| !scope.addresses.iter().any(|it| it.same_as(named)));
        scope
    }

    /// Cases that share a key are one customer's, and share limits and suspensions.
    pub fn customer_keys(&self) -> BTreeSet<String> {
        let payments = self.evidence.payments();
        let records = payments.iter().filter_map(|payment| payment.customer.as_ref());
        let records: BTreeSet<_> = records.chain(self.evidence.customers()).collect();
        let billed = payments.iter().filter_map(|payment| payment.email.as_ref());
        let refunded = payments.iter().filter(|it| it.refunds.iter().any(|it| it.write.is_some()));
        let written = (self.writes().flat_map(|write| write.bound_payments()))
            .chain(refunded.map(|payment| payment.id.clone()));
        let linked = self.links.iter().map(|link| link.target.clone());
        linked
            .chain(records.into_iter().map(|id| Target::Customer { id: id.clone() }))
            .chain(
                billed.chain([&self.email]).map(|email| Target::Address { email: email.clone() }),
            )
            .chain(written.map(|id| Target::Payment { id }))
            // An erased address would make one customer of everyone who was erased.
            .filter(|it| !matches!(it, Target::Address { email } if email.as_str().is_empty()))
            .map(|target| target.key())
            .collect()
    }

    /// The case's own address, unless a link is unverified: then only the billed address will
    /// do, and only if the reply can say nothing about anyone else's payments.
    pub fn recipient(&self) -> Result<&Email> {
        let address = self.own_address()?;
        let own = |billed: &Option<Email>| billed.as_ref().is_some_and(|it| it.same_as(address));
        let mut doubtful = self.links.iter().filter(|it| it.verified.is_none() && !own(&it.billed));
        let Some(link) = doubtful.next() else { return Ok(address) };
        let others = self.evidence.payments().iter().map(|payment| &payment.email);
        let mut others = others.chain(doubtful.map(|link| &link.billed));
        match &link.billed {
            Some(billed) if others.all(|it| it.as_ref().is_some_and(|it| it.same_as(billed))) => {
                Ok(billed)
            }
            _ => Err(Code::RecipientUnverified.because(format!(
                "Nobody has verified that {} is this customer's, and the case's payments were not \
                 all billed to one address. Record how it was verified, or unlink it.",
                link.target
            ))),
        }
    }

    /// A swept case may have none, until an agent links one and vouches for it.
    fn own_address(&self) -> Result<&Email> {
        let vouched = self.links.iter().find_map(|link| match (&link.target, &link.verified) {
            (Target::Address { email }, Some(_)) => Some(email),
            _ => None,
        });
        Some(&self.email).filter(|it| !it.as_str().is_empty()).or(vouched).ok_or_else(|| {
            Code::RecipientUnverified.because(
                "This case has no email address. Link the customer's, and record how it was verified.",
            )
        })
    }
}

impl Change<'_> {
    /// Only a person links. Linking the same thing again replaces the record of its verification.
    pub fn link(
        &mut self,
        target: Target,
        billed: Option<Email>,
        verified: Option<&str>,
    ) -> Result<()> {
        self.require(Duty::Work)?;
        let verified = verified.map(|how| accept("verification", how)).transpose()?;
        self.emit(Event::Linked { link: Link { target, billed, verified } });
        self.outdate_answer();
        Ok(())
    }

    /// An agent has made sure that a suggested payment is someone else's.
    pub fn rule_out(&mut self, payment: &PaymentId) -> Result<()> {
        self.require(Duty::Work)?;
        if !self.case.suggestions().any(|suggestion| suggestion.payment == *payment) {
            let payment = counterfoil_facts::text::shorten(payment.as_str(), 64);
            return Err(
                Code::NotFound.because(format!("{payment} is not suggested for this case."))
            );
        }
        self.emit(Event::RuledOut { payment: payment.clone() });
        self.outdate_answer();
        Ok(())
    }

    /// Forgets all evidence, and the conversation that saw it, since some is not this customer's.
    pub fn unlink(&mut self, target: Target) -> Result<()> {
        self.require(Duty::Work)?;
        if !self.case.links.iter().any(|link| link.target.same_as(&target)) {
            return Err(Code::NotFound.because(format!("The {target} is not linked to this case.")));
        }
        if self.case.writes.iter().any(|write| write.state.is_open() || write.due().is_some()) {
            return Err(Code::WriteOpen
                .because("A link cannot be removed while a write is open or being watched."));
        }
        self.skip_open_calls("The agent removed a link before this call finished.");
        self.emit(Event::Unlinked { target });
        Ok(())
    }
}
