//! Correcting whom a case is about.

use counterfoil_facts::text::accept;
use counterfoil_facts::{Code, Email, Result};

use super::{Change, Event};
use crate::workspace::Duty;
use crate::writes::{Withdrawal, WriteState};

impl Change<'_> {
    /// Drops all that was found or drafted under the wrong address. The customer's words stay.
    pub fn readdress(&mut self, address: &str, verified: &str) -> Result<()> {
        self.require(Duty::Work)?;
        let (email, verified) = (Email::parse(address)?, accept("verification", verified)?);
        if email == self.case.email {
            return Err(Code::InvalidInput.because("The case already has that address."));
        }
        let sent = |state: WriteState| {
            state.is_in_doubt() || matches!(state, WriteState::Confirmed | WriteState::Abandoned)
        };
        let mut writes = self.case.writes.iter();
        if let Some(write) =
            writes.find(|it| sent(it.state) || (it.due().is_some() && !it.state.is_unsent()))
        {
            return Err(Code::WrongState.because(format!(
                "The {} has been sent for this customer, so the case has to stay theirs. Open a \
                 new case for the other address.",
                write.description()
            )));
        }
        self.withdraw_unsent(Withdrawal::Readdressed);
        self.skip_open_calls("The agent corrected the address before this call finished.");
        self.emit(Event::Readdressed { email, verified });
        Ok(())
    }
}
