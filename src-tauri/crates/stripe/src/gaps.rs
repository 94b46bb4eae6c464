//! What a read did not cover.

use counterfoil_facts::payments::{Gap, GapKind};

use crate::fault::Fault;

#[derive(Default)]
pub(crate) struct Gaps(pub Vec<Gap>);

impl Gaps {
    pub fn note(&mut self, kind: GapKind, what: &str, fault: Option<&Fault>) {
        let gap = fault.map(|fault| Gap { kind, detail: format!("{what}: {}.", fault.cause) });
        self.0.extend(gap.filter(|gap| !self.0.contains(gap)));
    }
}
