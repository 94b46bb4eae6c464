//! What the window asks of a workspace of 100,000 cases, beside one of 10,000.

use std::time::{Duration, Instant};

use counterfoil_app::{Session, pasted, people, practice};
use counterfoil_domain::case::CaseState;
use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::Payment;
use counterfoil_facts::{CaseId, Email};
use counterfoil_ports::{CaseFilter, CaseQuery};
use counterfoil_tests::crowd::charged_twice;

use crate::measure::{percentile, scaled};
use crate::report::{self, Figure};

const SAMPLES: usize = 200;
const PAGE: u32 = 100;
/// One case in this many is investigated, and waits for its refund's approval. The rest are closed.
const OPEN_EVERY: usize = 50;
const ASKS: [&str; 4] =
    ["Inbox", "Search for an address", "Search for a common word", "Opening a case"];

pub fn run() {
    // In memory, since filling it makes 200,000 commits. Reads come from the page cache anyway.
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let [fewer, more] = [scaled(10_000), scaled(100_000)];
    let (baseline, ours) = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (desk, ledger) = practice::create_empty(folder.path()).await.unwrap();
        let payments: Vec<_> = (0..more).step_by(OPEN_EVERY).flat_map(payments_of).collect();
        ledger.add(&payments).unwrap();
        let (agent, mut cases) =
            (people::sign_in(&desk, practice::AGENT, None).await.unwrap(), Vec::new());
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

fn payments_of(number: usize) -> [Payment; 2] {
    let email = Email::parse(&address(number)).ok();
    charged_twice(number, 4900, Currency::USD).map(|it| Payment { email: email.clone(), ..it })
}

async fn fill(agent: &Session, cases: &mut Vec<CaseId>, until: usize) {
    for number in cases.len()..until {
        let message = format!("I was charged twice for order {number}. Could you look into it?");
        let id = pasted::open_case(agent, &address(number), &message).await.unwrap().id;
        if number % OPEN_EVERY == 0 {
            assert_eq!(agent.runs.run(&id).await.unwrap().state, CaseState::AwaitingApproval);
        } else {
            agent.handling.close(&id).await.unwrap();
        }
        cases.push(id);
    }
}

/// The times of each of [`ASKS`].
async fn sample(agent: &Session, cases: &[CaseId]) -> [Vec<Duration>; 4] {
    let (mut times, mut random) = (<[Vec<Duration>; 4]>::default(), fastrand::Rng::with_seed(0));
    let list = async |filter, search| {
        let query = CaseQuery { filter, search, limit: Some(PAGE), ..CaseQuery::default() };
        assert!(!agent.cases.list(&query).await.unwrap().is_empty());
    };
    for _ in 0..SAMPLES {
        let (number, mut began) = (random.usize(..cases.len()), Instant::now());
        let mut lap =
            |ask: usize| times[ask].push(std::mem::replace(&mut began, Instant::now()).elapsed());
        agent.cases.counts().await.unwrap();
        list(CaseFilter::Open, None).await;
        lap(0);
        list(CaseFilter::All, Some(address(number))).await;
        lap(1);
        list(CaseFilter::All, Some("charged".into())).await;
        lap(2);
        let investigated = &cases[number - number % OPEN_EVERY];
        agent.cases.steps(investigated).await.unwrap();
        agent.cases.view(investigated).await.unwrap();
        lap(3);
    }
    times
}
