//! What the host adds to a case of three turns: lookup, status, answer.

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
use crate::tool_runner;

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
    let theirs = tool_runner::run(&office, customers);
    let quicker = theirs.iter().min_by_key(|run| run.cpu).unwrap();

    let each = |cpu: Duration| Figure::Time(cpu / (TURNS * customers as u32));
    let modes = theirs.each_ref().map(|run| format!("{} {}", run.mode, each(run.cpu)));
    let measure = format!("Host CPU for a model turn (the tool runner: {})", modes.join(", "));
    report::against(&measure, each(ours.cpu), each(quicker.cpu), 0.5);
    let (peak, baseline) = (Figure::Kib(ours.peak_kib), Figure::Kib(quicker.peak_kib));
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
