//! What the host adds to a case of three turns: lookup, status, answer.

use std::process::Command;
use std::time::Duration;

use counterfoil_app::{pasted, people, workspaces};
use counterfoil_facts::Email;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::{AGENT, Office, passphrase_of, payment};
use counterfoil_tests::relay::ReadRelay;
use serde_json::Value;

use crate::measure::{Used, percentile, scaled, used};
use crate::report::{self, Figure};

const TURNS: u32 = 3;
const MODEL_TURN: Duration = Duration::from_millis(800);
const STRIPE_CALL: Duration = Duration::from_millis(150);

pub fn run() {
    without_latency(scaled(1_000));
    with_latency();
}

fn without_latency(customers: usize) {
    let (office, cases) = office(customers, Duration::ZERO);
    let ours = run_cases(&office, &cases);
    let requests = office.api.requests();
    let turns = TURNS * customers as u32;

    let sample = office.scratch("request.json");
    let last = requests.iter().find(|request| request.messages().len() == 5).unwrap();
    std::fs::write(&sample, last.body.to_string()).unwrap();
    let python = std::env::var("BENCH_PYTHON").expect("a Python with `anthropic`, as BENCH_PYTHON");
    let mut runner = Command::new(python);
    runner.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bench/tool_runner.py"));
    let theirs = used(runner.arg(office.api.url()).arg(sample).arg(customers.to_string()));
    assert_eq!(office.api.requests().len(), requests.len() + turns as usize);
    let their_cpu = Duration::from_secs_f64(theirs.stdout.trim().parse().unwrap());

    let (cpu, baseline) = (Figure::Time(ours.cpu / turns), Figure::Time(their_cpu / turns));
    report::against("Host CPU for a model turn", cpu, baseline, 1.0 / 3.0);
    let (peak, baseline) = (Figure::Kib(ours.peak_kib), Figure::Kib(theirs.peak_kib));
    report::against(&format!("Peak memory, running {customers} cases"), peak, baseline, 0.5);
}

fn with_latency() {
    let (office, cases) = office(5, MODEL_TURN);
    let _relay = ReadRelay::new(&office, |_| async {
        tokio::time::sleep(STRIPE_CALL).await;
        None
    });
    let wall = percentile(cases.chunks(1).map(|case| run_cases(&office, case).wall), 50);
    let model_alone = Figure::Time(MODEL_TURN * TURNS);
    report::against("From `case run` to a checked draft", Figure::Time(wall), model_alone, 1.15);
}

fn run_cases(office: &Office, cases: &[String]) -> Used {
    let run = used(office.command(AGENT, &["case", "run"]).args(cases));
    let views = match serde_json::from_str(&run.stdout).unwrap() {
        Value::Array(views) => views,
        view => vec![view],
    };
    let checked =
        |view: &&Value| view["reply"]["verdict"] == "pass" && view["usage"]["turns"] == TURNS;
    assert_eq!(views.iter().filter(checked).count(), cases.len(), "{:#}", views[0]);
    run
}

/// An open case for each customer, who has a released hold and a settled payment.
fn office(customers: usize, model_turn: Duration) -> (Office, Vec<String>) {
    let address = |number: usize| format!("customer{number}@example.com");
    let payments = (0..customers).flat_map(|number| {
        [(PaymentStatus::Voided, 0), (PaymentStatus::Settled, 42)].map(|(status, at)| Payment {
            customer: Some(format!("cus_{number}").into()),
            email: Email::parse(&address(number)).ok(),
            ..payment(&format!("ch_3Bench{number:012}x{at:04}"), status, 4900, at)
        })
    });
    let api = MessagesApi::driven(move |request| {
        let response = match (request.messages().len(), request.payments().first()) {
            (_, None) => Response::lookup(),
            (3, Some(hold)) => Response::status_of(&hold.id),
            (_, Some(hold)) => {
                let reply =
                    format!("One of the lines was a hold. The hold {} was released.", hold.id);
                Response::answer_claiming("resolved", &reply, &[(hold.id.as_str(), "voided")])
            }
        };
        response.after(model_turn)
    });
    let office = Office::with_api(&payments.collect::<Vec<_>>(), api);
    let cases = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let desk = workspaces::open(&office.home()).await.unwrap();
        let agent = people::sign_in(&desk, AGENT, Some(passphrase_of(AGENT).into())).await.unwrap();
        let mut cases = Vec::new();
        for number in 0..customers {
            let case =
                pasted::open_case(&agent, &address(number), "I see two charges of $49.").await;
            cases.push(case.unwrap().id.to_string());
        }
        cases
    });
    (office, cases)
}
