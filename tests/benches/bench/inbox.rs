//! What the window asks of a workspace of 100,000 cases, beside one of 10,000.

use std::time::{Duration, Instant};

use counterfoil_desk::{CaseFilter, CaseQuery, Session};
use counterfoil_domain::CaseId;
use counterfoil_practice as practice;

use crate::measure::{percentile, scaled};
use crate::report::{self, Figure};

const SAMPLES: usize = 200;
const PAGE: u32 = 100;
/// One case in this many is left open.
const OPEN_EVERY: usize = 50;
const ASKS: [&str; 4] =
    ["Inbox", "Search for an address", "Search for a common word", "Opening a case"];

pub fn run() {
    // In memory, since filling it makes 200,000 commits. Reads come from the page cache anyway.
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let [fewer, more] = [scaled(10_000), scaled(100_000)];
    let (baseline, ours) = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (desk, _) = practice::create_empty(folder.path()).await.unwrap();
        let (agent, mut cases) = (desk.sign_in(practice::AGENT, None).await.unwrap(), Vec::new());
        fill(&agent, &mut cases, fewer).await;
        let baseline = sample(&agent, &cases).await;
        fill(&agent, &mut cases, more).await;
        (baseline, sample(&agent, &cases).await)
    });
    for ((ask, ours), baseline) in ASKS.iter().zip(ours).zip(baseline) {
        let slowest = Figure::Time(percentile(ours.clone(), 95));
        let [ours, baseline] = [ours, baseline].map(|times| Figure::Time(percentile(times, 50)));
        report::against(&format!("{ask}, {more} cases against {fewer}"), ours, baseline, 2.0);
        report::within(&format!("{ask}, p95"), slowest, Figure::Time(Duration::from_millis(50)));
    }
}

fn address(number: usize) -> String {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let name: String = std::iter::repeat_with(|| random.lowercase()).take(9).collect();
    format!("{name}@example.com")
}

async fn fill(agent: &Session, cases: &mut Vec<CaseId>, until: usize) {
    for number in cases.len()..until {
        let message = format!("I was charged twice for order {number}. Could you look into it?");
        let id = agent.open_case(&address(number), &message).await.unwrap().id;
        if number % OPEN_EVERY != 0 {
            agent.close(&id).await.unwrap();
        }
        cases.push(id);
    }
}

/// The times of each of [`ASKS`].
async fn sample(agent: &Session, cases: &[CaseId]) -> [Vec<Duration>; 4] {
    let (mut times, mut random) = (<[Vec<Duration>; 4]>::default(), fastrand::Rng::with_seed(0));
    let list = async |filter, search| {
        let query = CaseQuery { filter, search, limit: Some(PAGE), ..CaseQuery::default() };
        assert!(!agent.cases(&query).await.unwrap().is_empty());
    };
    for _ in 0..SAMPLES {
        let (number, mut began) = (random.usize(..cases.len()), Instant::now());
        let mut lap =
            |ask: usize| times[ask].push(std::mem::replace(&mut began, Instant::now()).elapsed());
        agent.counts().await.unwrap();
        list(CaseFilter::Open, None).await;
        lap(0);
        list(CaseFilter::All, Some(address(number))).await;
        lap(1);
        list(CaseFilter::All, Some("charged".into())).await;
        lap(2);
        agent.steps(&cases[number]).await.unwrap();
        agent.case(&cases[number]).await.unwrap();
        lap(3);
    }
    times
}
