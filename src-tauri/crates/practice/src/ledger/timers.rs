//! What happens by itself as the ledger's clock moves.

use super::answer::Outcome;
use super::book::{Book, Kind, word};
use super::{Ledger, cancellations, payments};

impl Ledger {
    pub(super) fn catch_up(&self) -> Outcome<()> {
        // Mostly nothing is due, and there is no need to wait for the write lock.
        if self.look(due)?.is_empty() {
            return Ok(());
        }
        self.change(|book| {
            for timer in due(book)? {
                let id = word(&timer["id"]);
                book.remove(Kind::Timer, id)?;
                if timer["of"] == Kind::Refund.name() {
                    payments::complete(book, id)?;
                } else {
                    cancellations::end_period(book, id)?;
                }
            }
            Ok(())
        })
    }
}

pub(super) fn due(book: Book<'_>) -> Outcome<Vec<serde_json::Value>> {
    let reached = ("created <= ?", book.now()?.seconds().into());
    book.newest_stored(Kind::Timer, vec![reached], None, u32::MAX)
}
