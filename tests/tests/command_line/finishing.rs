//! Every case that practice offers can be taken to its reply with what the window's buttons do.

use counterfoil_app::{Session, people, practice};
use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::{DeliveryState, Target};
use counterfoil_domain::rules::approvers::Place;
use counterfoil_domain::rules::sending::SendOrder;
use counterfoil_domain::workspace::PRACTICE_CHANNEL;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::CaseQuery;
use counterfoil_practice::scenarios::{self, FIRST_TO_WRITE};

async fn finish(id: &CaseId, agent: &Session, supervisor: &Session) -> Result<CaseState> {
    let mut case = agent.runs.run(id).await?;
    for _ in 0..20 {
        let Some(remedy) = &case.remedy else { break };
        let needs_agent = remedy.writes.iter().any(|it| it.needs.contains(&Place::Agent));
        let shown: Vec<_> = remedy.writes.iter().map(|write| write.id.clone()).collect();
        let approver = if needs_agent { agent } else { supervisor };
        approver.approvals.approve_remedy(id, &shown, &[], None).await?;
        agent.runs.resume(id).await?;
        case = agent.cases.view(id).await?;
    }
    let order = SendOrder { via: Some(PRACTICE_CHANNEL.into()), ..SendOrder::default() };
    let delivery = Box::pin(agent.deliveries.send(id, order)).await?;
    assert_eq!(delivery.state, DeliveryState::Sent);
    Ok(agent.cases.view(id).await?.state)
}

#[tokio::test(flavor = "multi_thread")]
async fn every_practice_case_can_be_answered_as_drafted_and_closed() {
    let home = tempfile::tempdir().unwrap();
    let desk = practice::create(home.path()).await.unwrap();
    let agent = people::sign_in(&desk, practice::AGENT, None).await.unwrap();
    let supervisor = people::sign_in(&desk, practice::SUPERVISOR, None).await.unwrap();
    let mut written = Vec::new();
    loop {
        match practice::have_a_customer_write(&agent, None).await {
            Ok(email) => written.push(email),
            Err(error) => break assert_eq!(error.code, Code::NotFound),
        }
        agent.shift.take_in().await.unwrap();
    }
    assert_eq!(written[0].as_str(), FIRST_TO_WRITE);

    let rows = agent.cases.list(&CaseQuery::default()).await.unwrap();
    for scenario in scenarios::all().unwrap().iter().filter(|it| it.fault.is_none()) {
        assert!(rows.iter().any(|row| row.email.same_as(&scenario.email)), "{}", scenario.name);
    }
    let mut stuck = Vec::new();
    for row in &rows {
        match finish(&row.id, &agent, &supervisor).await {
            Ok(CaseState::Closed) => {}
            Ok(_) => agent.handling.close(&row.id).await.unwrap(),
            Err(error) => stuck.push(format!("{}: {error}", row.email)),
        }
    }
    assert!(stuck.is_empty(), "{stuck:#?}");
    assert_eq!(agent.cases.counts().await.unwrap().open, 0);
    let sent = practice::mailbox_in(home.path()).unwrap().sent().unwrap();
    assert_eq!(sent.len(), rows.len());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_case_with_no_payments_names_the_address_that_has_them() {
    let home = tempfile::tempdir().unwrap();
    let desk = practice::create(home.path()).await.unwrap();
    let agent = people::sign_in(&desk, practice::AGENT, None).await.unwrap();
    let named = "irena.nowak@example.com";
    let query = CaseQuery { search: Some(named.into()), ..CaseQuery::default() };
    let id = agent.cases.list(&query).await.unwrap().remove(0).id;
    assert!(agent.runs.run(&id).await.unwrap().payments.is_empty());
    let hers = Target::parse(named).unwrap();
    agent.lookups.link(&id, hers, Some("He has the receipt.")).await.unwrap();
    agent.runs.resume(&id).await.unwrap();
    assert_eq!(finish(&id, &agent, &agent).await.unwrap(), CaseState::Closed);
    assert_eq!(agent.cases.view(&id).await.unwrap().writes[0].amount, 3200);
}
