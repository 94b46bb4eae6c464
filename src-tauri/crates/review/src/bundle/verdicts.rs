//! What verifying and replaying a bundle find.

use std::io::BufRead;
use std::time::{Duration, Instant};

use counterfoil_domain::journal::FORMAT;
use counterfoil_domain::replay as rules;
use counterfoil_domain::replay::{Difference, DifferenceCause, Recorded};
use counterfoil_facts::{Code, Error};
use serde::Serialize;
use ts_rs::TS;

use super::{Fingerprint, Header, Reader, Refusal};
use crate::CaseJournal;

/// Of each cause. The rest are only counted.
const DIFFERENCES_LISTED: u64 = 200;
/// For one case. Each decision copies the case, so a hostile one could otherwise take hours.
const LONGEST_REPLAY: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Verified {
    #[serde(flatten)]
    pub header: Header,
    pub signed: bool,
    pub signer: Option<Fingerprint>,
    pub cases: u64,
    /// Those of the cases that lack their words.
    pub erased_cases: u64,
    pub events: u64,
    pub lines: u64,
    /// What was done to the file in transit, and did no harm.
    pub notes: Vec<String>,
}

// Decisions under other rules count in `rules_changed` alone, since they are not made again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ReplayReport {
    pub cases: u64,
    pub decisions: u64,
    /// How many decisions differ, by cause.
    pub mismatches: u64,
    pub rules_changed: u64,
    pub erased: u64,
    pub differences: Vec<Difference>,
}

/// Verifies as well, since a replay of a damaged bundle says nothing.
pub fn replay<R: BufRead>(
    mut reader: Reader<R>,
    signer: Option<&Fingerprint>,
) -> Result<(Verified, ReplayReport), Refusal> {
    let mut report = ReplayReport::default();
    while let Some(journal) = reader.next_case()? {
        report.add(&journal, &mut reader)?;
    }
    Ok((reader.finish(signer)?, report))
}

impl ReplayReport {
    /// Returns how many mismatches the case has.
    pub(super) fn add<R>(
        &mut self,
        journal: &CaseJournal,
        reader: &mut Reader<R>,
    ) -> Result<u64, Refusal> {
        let recorded = Recorded {
            id: &journal.id,
            entries: &journal.entries,
            erased: journal.is_erased(),
            older: journal.records.iter().take_while(|record| record.format < FORMAT).count(),
        };
        let (before, began) = (self.mismatches, Instant::now());
        self.cases += 1;
        for decision in rules::replay(recorded, &mut reader.history, &reader.terms) {
            if began.elapsed() > LONGEST_REPLAY {
                let (line, limit) = (reader.case_began.lines + 1, LONGEST_REPLAY.as_secs());
                let error = Code::TooLarge.because(format!(
                    "Line {line} begins {}, which takes over the limit of {limit} s to replay.",
                    journal.id
                ));
                return Err(Refusal { line: Some(line), error });
            }
            let Some(difference) = decision else {
                self.decisions += 1;
                continue;
            };
            let count = match difference.cause {
                DifferenceCause::Mismatch => &mut self.mismatches,
                DifferenceCause::Erased => &mut self.erased,
                DifferenceCause::RulesChanged => {
                    self.rules_changed += 1;
                    continue;
                }
            };
            self.decisions += 1;
            *count += 1;
            if *count <= DIFFERENCES_LISTED {
                self.differences.push(difference);
            }
        }
        Ok(self.mismatches - before)
    }

    /// Changed rules and erased words are no failure.
    pub fn failure(&self) -> Option<Error> {
        let first = self.differences.iter().find(|it| it.cause == DifferenceCause::Mismatch)?;
        let Difference { case, seq, message, .. } = first;
        let more = match self.mismatches - 1 {
            0 => String::new(),
            more => format!(" Further mismatches: {more}."),
        };
        Some(Code::ReplayMismatch.because(format!("Event {seq} of {case}: {message}{more}")))
    }
}
