//! Stands in front of a trial's ledger, to hold up or fail chosen reads.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use counterfoil_tests::office::wait_until;
use counterfoil_tests::relay::ReadRelay;

use crate::trial::Trial;

#[derive(Clone, Copy, PartialEq)]
pub enum BatchOutcome {
    Pass,
    Hold,
    Fail,
}

#[derive(Clone)]
pub struct Switch(Arc<Mutex<(BatchOutcome, usize)>>);

pub struct Relay {
    pub switch: Switch,
    _relay: ReadRelay,
}

impl Switch {
    /// For the requests that are held, too.
    pub fn set(&self, fate: BatchOutcome) {
        self.0.lock().unwrap().0 = fate;
    }

    pub fn wait_for_a_request(&self) {
        wait_until("the read has begun", || self.0.lock().unwrap().1 > 0);
    }

    async fn fate(&self) -> BatchOutcome {
        self.0.lock().unwrap().1 += 1;
        loop {
            let fate = self.0.lock().unwrap().0;
            if fate != BatchOutcome::Hold {
                return fate;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Relay {
    /// Requests whose path starts with `path` meet `fate`. The rest pass.
    pub fn new(trial: &Trial, path: &str, fate: BatchOutcome) -> Self {
        let switch = Switch(Arc::new(Mutex::new((fate, 0))));
        let (path, shared) = (path.to_owned(), switch.clone());
        let relay = ReadRelay::new(trial, move |asked| {
            let (chosen, shared) = (asked.starts_with(&path), shared.clone());
            async move {
                let refusal = (StatusCode::BAD_GATEWAY, [("stripe-should-retry", "false")]);
                (chosen && shared.fate().await == BatchOutcome::Fail)
                    .then(|| refusal.into_response())
            }
        });
        Self { switch, _relay: relay }
    }
}
