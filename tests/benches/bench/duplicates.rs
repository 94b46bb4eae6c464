//! What a duplicate costs in bulk, from its ticket to its released reply, and then to watch.
//!
//! The workspace is a practice one, since a live one keeps to Stripe's pace. So the CPU includes
//! the ledger's own work.

use std::time::Duration;

use counterfoil_app::practice::ledger_in;
use counterfoil_app::{people, practice, workspaces};
use counterfoil_facts::money::Currency;
use counterfoil_tests::crowd;
use counterfoil_tests::json::items;
use counterfoil_tests::practice::Practice;

use crate::measure::{scaled, used};
use crate::report::{self, Figure};

pub fn run() {
    let customers = scaled(1_000);
    let (practice, refunding) = refunded(customers);
    let replies = practice.path("replies.csv");
    let answering = cpu_of(
        &practice,
        &[&["case", "run", "--all"], &["reply", "release", "--all", "--out", &replies]],
    );
    let size = |file: &str| practice.home().join(file).metadata().map_or(0, |it| it.len());
    let bytes = (size("workspace.db") + size("workspace.db-wal")) / customers as u64;
    assert_eq!(items(&practice.run(&["case", "list", "--state", "closed"])).len(), customers);

    let (cpu, limit) = ((refunding + answering) / customers as u32, Duration::from_millis(15));
    report::within("CPU for a whole duplicate, in bulk", Figure::Time(cpu), Figure::Time(limit));
    report::within("Database for a refunded case", Figure::Bytes(bytes), Figure::Bytes(15_000));
}

pub fn reconcile() {
    let refunds = scaled(20_000);
    let (practice, _) = refunded(refunds);
    let requests = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let desk = workspaces::open(&practice.home()).await.unwrap();
        let agent = people::sign_in(&desk, practice::AGENT, None).await.unwrap();
        let reconciled = agent.reconciliation.now().await.unwrap();
        let checked = reconciled.writes.iter().filter(|write| write.checked_at.is_some());
        assert_eq!((checked.count(), reconciled.trouble), (refunds, None));
        desk.clients.practice_requests()
    });
    let measure = format!("Requests to reconcile {refunds} refunds");
    report::within(&measure, Figure::Count(requests), Figure::Count(999));
}

/// Every customer's ticket is opened, investigated, approved and refunded. Returns the CPU too.
fn refunded(customers: usize) -> (Practice, Duration) {
    let practice = Practice::empty();
    let ledger = ledger_in(&practice.home()).unwrap();
    let payments = (0..customers).flat_map(|it| crowd::charged_twice(it, 4900, Currency::USD));
    ledger.add(&payments.collect::<Vec<_>>()).unwrap();
    let rows = (0..customers).map(|it| crowd::address(it) + ",I was charged $49.00 twice.\n");
    let tickets =
        practice.file("tickets.csv", format!("email,message\n{}", String::from_iter(rows)));
    let cpu = cpu_of(
        &practice,
        &[
            &["case", "import", &tickets],
            &["case", "run", "--all"],
            &["write", "approve", "--all", "--yes"],
        ],
    );
    assert_eq!(ledger.refunds().unwrap().len(), customers);
    (practice, cpu)
}

fn cpu_of(practice: &Practice, commands: &[&[&str]]) -> Duration {
    commands.iter().map(|args| used(&practice.command(args)).cpu).sum()
}
