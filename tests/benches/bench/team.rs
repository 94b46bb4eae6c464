//! How long an approval takes to reach another desk.

use std::time::Duration;

use counterfoil_app::{people, workspaces};
use counterfoil_tests::office::*;
use counterfoil_tests::team::{Cluster, Team};
use tokio::runtime::Runtime;

use crate::measure::{percentile, scaled};
use crate::report::{self, Figure};

pub fn run() {
    // With the server's own durability, so that each commit waits for the disk.
    let team = &Team::on(Cluster::with("scram-sha-256", ""), &duplicate(48_000));
    let (runtime, (_, mut write)) = (Runtime::new().unwrap(), team.proposal());
    let sue = runtime.block_on(async {
        let desk = workspaces::open(&team.desk(SUPERVISOR)).await.unwrap();
        people::sign_in(&desk, SUPERVISOR, Some(passphrase_of(SUPERVISOR).into())).await.unwrap()
    });
    let mut times = Vec::new();
    for _ in 0..scaled(200) {
        let mut changes = sue.desk.changes();
        let approving =
            team.command(AGENT, &["write", "approve", &write, "--yes"]).spawn().unwrap();
        // From the approval's own time, by the database's clock, until the queue shows it.
        times.push(runtime.block_on(async {
            loop {
                changes.changed().await.unwrap();
                let queue = sue.tables.waiting_writes().await.unwrap();
                if let Some(approval) = queue.iter().flat_map(|it| &it.approvals).next() {
                    break sue.desk.journal().now().await.unwrap().since(approval.at);
                }
            }
        }));
        Ran::of(approving).ok();
        write = id(&team.by(AGENT, &["write", "edit", &write, "--amount", "480"]).ok());
    }
    let p95 = Figure::Time(percentile(times, 95));
    report::within(
        "An approval reaches another desk, p95",
        p95,
        Figure::Time(Duration::from_millis(250)),
    );
}
