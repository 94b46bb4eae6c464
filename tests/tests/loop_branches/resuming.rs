//! Which cases go on without being asked, as they do in the window.

use std::time::Duration;

use counterfoil_app::practice::AGENT;
use counterfoil_app::{pasted, people};
use counterfoil_domain::case::CaseState;
use counterfoil_ports::Store;
use counterfoil_store::Sqlite;
use counterfoil_tests::office::{self, CUSTOMER, Office, duplicate, id};
use tempfile::TempDir;

use crate::trial::PRICE;

#[test]
fn a_case_wants_resuming_only_once_its_write_has_an_outcome() {
    let office = Office::new(&duplicate(PRICE));
    let case = office.open_case();
    let wanted = || office.show(&case)["wants_resuming"].as_bool().unwrap();
    assert!(!wanted());
    let write = id(&office.run(&case)["writes"][0]);
    assert!(!wanted());
    office.approve(office::AGENT, &write).ok();
    assert!(wanted());
    office.run(&case);
    assert!(!wanted());
}

#[tokio::test]
async fn a_case_that_was_stopped_while_its_resuming_waited_stays_stopped() {
    let home = TempDir::new().unwrap();
    let (desk, ledger) = counterfoil_app::practice::create_empty(home.path()).await.unwrap();
    ledger.add(&duplicate(PRICE)).unwrap();
    let agent = people::sign_in(&desk, AGENT, None).await.unwrap();
    let case = pasted::open_case(&agent, CUSTOMER, "Was I charged twice?").await.unwrap().id;
    let write = agent.runs.run(&case).await.unwrap().writes.remove(0).id;
    agent.approvals.approve(&write, None).await.unwrap();
    assert!(agent.cases.view(&case).await.unwrap().wants_resuming);

    let elsewhere = Sqlite::open(&home.path().join("workspace.db")).unwrap();
    let lease = elsewhere.lease(case.as_str()).await.unwrap().unwrap();
    let (resumed, ()) = tokio::join!(agent.runs.resume(&case), async {
        tokio::time::sleep(Duration::from_millis(150)).await;
        agent.handling.cancel(&case).await.unwrap();
        drop(lease);
    });
    resumed.unwrap();
    assert_eq!(agent.cases.view(&case).await.unwrap().state, CaseState::Escalated);
}
