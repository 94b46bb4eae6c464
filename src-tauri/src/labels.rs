//! What the page shows in place of the bare ids that a job or a batch holds.

use std::collections::BTreeMap;

use counterfoil_app::Session;
use counterfoil_facts::{BatchId, CaseId, Code, Email, Result};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Customer {
    case: CaseId,
    email: Email,
}

/// Whose each of these cases or writes is. Any other id is left out.
pub async fn customers(me: &Session, ids: Vec<String>) -> Result<BTreeMap<String, Customer>> {
    let mut found = BTreeMap::new();
    for id in ids {
        match customer(me, &id).await {
            Err(error) if error.code == Code::NotFound => {}
            customer => drop(found.insert(id, customer?)),
        }
    }
    Ok(found)
}

async fn customer(me: &Session, id: &str) -> Result<Customer> {
    if id.starts_with("wr_") {
        let write = me.writes.view(&id.into()).await?;
        return Ok(Customer { case: write.case, email: write.email });
    }
    let case = me.cases.view(&id.into()).await?;
    Ok(Customer { case: case.id, email: case.email })
}

/// What Anthropic said of each of these cases when it left the batch.
pub async fn batch_errors(
    me: &Session,
    batch: &BatchId,
    cases: Vec<CaseId>,
) -> Result<BTreeMap<CaseId, String>> {
    let mut errors = BTreeMap::new();
    for case in cases {
        let records = me.cases.events(&case).await?;
        let mut left = records.iter().filter(|record| record["kind"] == "batch_left");
        let ours = left.find(|record| record["event"]["id"] == batch.as_str());
        if let Some(detail) = ours.and_then(|record| record["event"]["detail"].as_str()) {
            errors.insert(case, detail.to_owned());
        }
    }
    Ok(errors)
}
