//! What replaying a bundle finds.

use std::io::BufRead;
use std::time::{Duration, Instant};

use counterfoil_domain::replay::{Difference, DifferenceCause, Recorded, Replay, Replayed};
use counterfoil_facts::{Code, Error};
use serde::Serialize;
use ts_rs::TS;

use super::verified::Verified;
use super::{Fingerprint, Reader, Refusal};
use crate::CaseJournal;

/// Of each cause. The rest are only counted.
const DIFFERENCES_LISTED: u64 = 200;
/// For one case. Each decision copies the case, so a hostile one could otherwise take hours.
const LONGEST_REPLAY: Duration = Duration::from_secs(20);

// Decisions under other rules count in `rules_changed` alone, since they are not made again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ReplayReport {
    pub method: Method,
    pub cases: u64,
    pub decisions: u64,
    /// How many decisions differ, by cause.
    pub mismatches: u64,
    pub rules_changed: u64,
    pub erased: u64,
    pub differences: Vec<Difference>,
}

/// How the decisions were checked. Those made under earlier rules can only be audited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ReplayMethod")]
pub enum Method {
    #[default]
    Replayed,
    Audited,
    Both,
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
        let recorded =
            Recorded { id: &journal.id, records: &journal.records, entries: &journal.entries };
        let before = self.mismatches;
        let began = Instant::now();
        self.cases += 1;
        for replayed in Replay::new(recorded, &mut reader.history, &reader.terms) {
            if began.elapsed() > LONGEST_REPLAY {
                let line = reader.case_began.lines + 1;
                let limit = LONGEST_REPLAY.as_secs();
                let error = Code::TooLarge.because(format!(
                    "Line {line} begins {}, which takes over the limit of {limit} s to replay.",
                    journal.id
                ));
                return Err(Refusal { line: Some(line), error });
            }
            self.count(replayed.map_err(|error| Refusal { line: None, error })?);
        }
        Ok(self.mismatches - before)
    }

    fn count(&mut self, replayed: Replayed) {
        match &replayed {
            Replayed::Audited => self.rules_changed += 1,
            Replayed::Same | Replayed::Differs(_) => self.decisions += 1,
        }
        self.method = match (self.decisions, self.rules_changed) {
            (_, 0) => Method::Replayed,
            (0, _) => Method::Audited,
            _ => Method::Both,
        };
        let Replayed::Differs(difference) = replayed else { return };
        let count = match difference.cause {
            DifferenceCause::Mismatch => &mut self.mismatches,
            DifferenceCause::Erased => &mut self.erased,
        };
        *count += 1;
        if *count <= DIFFERENCES_LISTED {
            self.differences.push(difference);
        }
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
