//! Keeps a desk's run waiting for Stripe, so that it holds its case.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use axum::response::Response;

use super::Team;
use crate::office::wait_until;
use crate::relay::ReadRelay;

pub struct Stall {
    reached: Arc<AtomicBool>,
    released: Arc<AtomicBool>,
    _relay: ReadRelay,
}

impl Team {
    /// Puts a relay between one person's desk and the ledger.
    pub fn relay<F: Future<Output = Option<Response>> + Send>(
        &self,
        person: &str,
        before: impl Fn(String) -> F + Clone + Send + Sync + 'static,
    ) -> ReadRelay {
        let relay = ReadRelay::new(&self.office, before);
        self.by(person, &["config", "set", "stripe.base_url", &relay.url]).ok();
        relay
    }

    pub fn stall(&self, person: &str) -> Stall {
        let (reached, released) = <(Arc<AtomicBool>, Arc<AtomicBool>)>::default();
        let flags = (reached.clone(), released.clone());
        let relay = self.relay(person, move |path| {
            let (reached, released) = flags.clone();
            async move {
                while path.starts_with("/v1/customers") && !released.load(SeqCst) {
                    reached.store(true, SeqCst);
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
                None
            }
        });
        Stall { reached, released, _relay: relay }
    }
}

impl Stall {
    pub fn wait(&self) {
        wait_until("the run reads Stripe", || self.reached.load(SeqCst));
    }

    pub fn release(&self) {
        self.released.store(true, SeqCst);
    }
}
