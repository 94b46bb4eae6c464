//! Erasing a customer's personal data, and what a restore from backup does to a case.

use counterfoil_facts::{Code, Result, Time};

use super::{Case, Change, Event, Phase};
use crate::workspace::Duty;
use crate::writes::Withdrawal;

impl Case {
    pub fn is_erased(&self) -> bool {
        self.erased
    }

    pub fn may_be_worked(&self) -> Result<()> {
        match self.erased {
            true => Err(Code::WrongState.because("This case has been erased. Open a new one.")),
            false => Ok(()),
        }
    }

    /// A refund that may yet fail needs someone to write to.
    pub fn may_be_erased(&self) -> Result<()> {
        let unsettled = self.writes.iter().find(|it| it.state.is_open() || it.due().is_some());
        let Some(write) = unsettled else { return Ok(()) };
        let why = match write.state.is_open() {
            true => "is still open. Finish or reject it first",
            false => "is still watched, since a refund can fail for 30 days. Erase after that",
        };
        Err(Code::WriteOpen.because(format!("In {}, the {} {why}.", self.id, write.description())))
    }
}

impl Change<'_> {
    /// The host commits this together with dropping the erasable part of every earlier event.
    pub fn erase(&mut self) -> Result<()> {
        self.require(Duty::Administer)?;
        self.case.may_be_erased()?;
        if self.case.phase != Phase::Closed {
            self.emit(Event::Closed);
        }
        self.emit(Event::Erased);
        Ok(())
    }

    /// A write that the backup holds as unsent may have been sent, or rejected, since.
    pub fn withdraw_from_before(&mut self, restored: Time) {
        if self.case.writes.iter().any(|it| it.state.is_unsent() && it.proposed_at <= restored) {
            self.withdraw_unsent(Withdrawal::Restored);
        }
    }
}
