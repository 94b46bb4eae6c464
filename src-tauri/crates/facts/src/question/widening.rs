//! When a lookup goes further back than usual, and when what it then finds is the better answer.

use super::{Question, Unexplained};
use crate::Time;
use crate::findings::{Finding, FindingKind, diagnose};
use crate::payments::{Period, Reading};

impl Question {
    /// The longer period to try, if `recent` is of the usual one and explains nothing.
    pub fn further_back(&self, recent: &Reading, now: Time) -> Option<Period> {
        let usual = recent.coverage.as_ref()?.period == Period::recent(now);
        let (findings, unexplained) = self.judge(recent);
        let explained = findings.iter().any(Finding::shows_a_repeat)
            && !unexplained.contains(&Unexplained::AmountNotFound);
        (usual && !explained).then(|| Period::widened(now))
    }

    /// An old repeat that was put right long ago does not answer today's question.
    pub fn is_better_answered_by(&self, wider: &Reading, recent: &Reading) -> bool {
        let ((found, left), (known, open)) = (self.judge(wider), self.judge(recent));
        let owed =
            |it: &Finding| matches!(it.kind, FindingKind::SettledTwice | FindingKind::RefundFailed);
        let answered = |reason| open.contains(&reason) && !left.contains(&reason);
        recent.payments.is_empty()
            || found.iter().any(|finding| owed(finding) && !known.contains(finding))
            || answered(Unexplained::AmountNotFound)
            || answered(Unexplained::RefundNotFound)
    }

    fn judge(&self, reading: &Reading) -> (Vec<Finding>, Vec<Unexplained>) {
        let subscriptions = reading.coverage.as_ref().map_or(&[][..], |it| &it.subscriptions);
        let findings = diagnose(&reading.payments, subscriptions);
        let unexplained = self.unexplained_by(&reading.payments, &findings, false);
        (findings, unexplained)
    }
}
