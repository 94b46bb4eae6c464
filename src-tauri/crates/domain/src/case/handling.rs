//! What people do to a case, apart from its writes, links and replies.

use counterfoil_facts::text::accept;
use counterfoil_facts::{Code, Email, Result};

use super::{Change, Event, Phase, StopCause};
use crate::run::Driver;
use crate::workspace::Duty;
use crate::writes::Withdrawal;

impl Change<'_> {
    /// The first change of a new case.
    pub fn open(&mut self, email: &str, message: &str) -> Result<()> {
        self.require(Duty::Work)?;
        self.emit(Event::Opened { email: Email::parse(email)?, text: accept("message", message)? });
        Ok(())
    }

    /// A follow-up may say "don't", so nothing that was asked for before it may still leave.
    pub fn customer_wrote(&mut self, message: &str) -> Result<()> {
        self.require(Duty::Work)?;
        let text = accept("message", message)?;
        self.withdraw_unsent(Withdrawal::CustomerWrote);
        self.skip_ungated_calls("The customer wrote again before this call ran.");
        self.emit(Event::CustomerWrote { text });
        Ok(())
    }

    pub fn instruct(&mut self, instruction: &str) -> Result<()> {
        self.require(Duty::Work)?;
        let text = accept("instruction", instruction)?;
        self.skip_ungated_calls("The agent gave an instruction before this call ran.");
        self.emit(Event::Instructed { text });
        Ok(())
    }

    /// An internal note, which no driver and no customer sees.
    pub fn note(&mut self, note: &str) -> Result<()> {
        self.require(Duty::Work)?;
        self.emit(Event::Noted { text: accept("note", note)? });
        Ok(())
    }

    pub fn assign(&mut self, to: Option<&str>) -> Result<()> {
        self.require(Duty::Work)?;
        let person = to.map(|name| self.cx.workspace.person(name)).transpose()?;
        if let Some(person) = person.filter(|person| !person.may(Duty::Work, self.cx.now)) {
            return Err(Code::Forbidden.because(format!("{} does not work cases.", person.name)));
        }
        self.emit(Event::Assigned { person: person.map(|person| person.name.clone()) });
        Ok(())
    }

    pub fn close(&mut self) -> Result<()> {
        self.require(Duty::Work)?;
        if let Some(write) = self.case.writes.iter().find(|write| write.state.is_in_doubt()) {
            return Err(Code::WriteOpen.because(format!(
                "The outcome of write {} is not known yet. Reconcile it first.",
                write.id()
            )));
        }
        // A write can be proposed by hand in a case that was closed before.
        self.withdraw_unsent(Withdrawal::CaseClosed);
        if self.case.phase != Phase::Closed {
            self.skip_open_calls("The case was closed before this call finished.");
            self.emit(Event::Closed);
        }
        Ok(())
    }

    pub fn reopen(&mut self) -> Result<()> {
        self.require(Duty::Work)?;
        if !matches!(self.case.phase, Phase::Closed | Phase::AwaitingCustomer) {
            return Err(Code::WrongState.because("This case is not closed."));
        }
        self.emit(Event::Reopened);
        Ok(())
    }

    /// Stops the loop and withdraws what has not left. A write already sent runs its course.
    pub fn cancel(&mut self) -> Result<()> {
        let name = self.require(Duty::Work)?;
        if self.case.phase != Phase::Running && !self.case.is_waiting() {
            return Err(Code::WrongState.because("Nothing is under way in this case."));
        }
        self.withdraw_unsent(Withdrawal::Cancelled);
        self.stop(StopCause::Cancelled, format!("{name} cancelled the run."));
        Ok(())
    }

    /// Makes the case ready for another run, with `driver` from now on if one is given.
    pub fn retry(&mut self, driver: Option<Driver>) -> Result<()> {
        self.require(Duty::Work)?;
        match self.case.phase {
            Phase::Closed => return Err(Code::WrongState.because("Reopen the case first.")),
            Phase::Running => self.skip_open_calls("The run was restarted."),
            _ => {}
        }
        self.emit(Event::Retried { driver });
        Ok(())
    }

    /// Adds one more whole budget for the customer's present message.
    pub fn extend_budget(&mut self) -> Result<()> {
        self.require(Duty::Supervise)?;
        self.emit(Event::BudgetExtended);
        if self.case.stop().is_some_and(|stop| stop.reason == StopCause::Budget) {
            self.emit(Event::Retried { driver: None });
        }
        Ok(())
    }
}
