//! What the two CSV files of writes have in common.

use counterfoil_domain::case::Write;
use counterfoil_facts::Result;

use crate::unwritable;

pub(crate) fn approvers(write: &Write) -> String {
    let names: Vec<_> = write.approvals.iter().map(|approval| approval.by.as_str()).collect();
    names.join(" and ")
}

/// Cells are written as they are: the caller makes words inert.
pub(crate) fn encode<const N: usize>(
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for row in rows {
        csv.write_record(row).map_err(unwritable)?;
    }
    csv.into_inner().map_err(unwritable)
}
