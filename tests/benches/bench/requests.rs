//! How many model requests a case costs, when the model asks for nothing that it does not need.

use counterfoil_facts::payments::Payment;
use counterfoil_tests::messages_api::{MessagesApi, Request, Response};
use counterfoil_tests::office::{Office, SECOND, duplicate, id};

use crate::report::{self, Figure};

const CENTS: i64 = 4900;

pub fn run() {
    let twice = duplicate(CENTS);
    for (job, payments, limit) in [("to explain", &twice[..1], 2), ("with a refund", &twice, 3)] {
        let requests = requests_for(payments);
        let count = Figure::Count(requests.len());
        report::within(&format!("Model requests {job}"), count, Figure::Count(limit));
        let changed = requests.windows(2).filter(|pair| !pair[1].extends(&pair[0])).count();
        report::within("Those that change the prefix", Figure::Count(changed), Figure::Count(0));
    }
}

/// Every request of one case, from its opening to its checked draft.
fn requests_for(payments: &[Payment]) -> Vec<Request> {
    let model = MessagesApi::driven(|request| match request.payments().len() {
        0 => Response::lookup(),
        2 if request.messages().len() == 3 => Response::refund(SECOND, CENTS),
        _ => Response::answer("resolved", "Thank you for writing to us."),
    });
    let office = Office::with_api(payments, model);
    let case = office.open_case();
    let mut view = office.agent(&["case", "run", &case]);
    if view["state"] == "awaiting_approval" {
        office.agent(&["write", "approve", &id(&view["writes"][0]), "--yes"]);
        view = office.agent(&["case", "run", &case]);
    }
    assert_eq!(view["state"], "ready", "{view:#}");
    assert_eq!(office.refunds().len(), payments.len() - 1);
    office.api.requests()
}
