//! When a case may be erased, and what it then refuses.

use counterfoil_facts::{Code, Result};

use crate::case::Case;

pub fn may_be_worked(case: &Case) -> Result<()> {
    if case.is_erased() {
        return Err(Code::WrongState.because("This case has been erased. Open a new one."));
    }
    Ok(())
}

/// A refund that may yet fail needs someone to write to.
pub fn may_be_erased(case: &Case) -> Result<()> {
    let unsettled = case.writes.iter().find(|it| it.state.is_open() || it.due().is_some());
    let Some(write) = unsettled else { return Ok(()) };
    let why = match write.state.is_open() {
        true => "is still open. Finish or reject it first",
        false => "is still watched, since a refund can fail for 30 days. Erase after that",
    };
    Err(Code::WriteOpen.because(format!("In {}, the {} {why}.", case.id, write.description())))
}
