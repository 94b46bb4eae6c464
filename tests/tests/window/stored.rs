//! The workspace as another process reads it, so that a test need not take the page's word.

use std::path::Path;
use std::time::Duration;

use counterfoil_desk::{Desk, Session};
use serde_json::{Value, json};

pub struct Stored(pub Session);

impl Stored {
    pub async fn practice(home: &Path) -> Self {
        let desk = Desk::open(home).await.unwrap();
        Self(desk.sign_in(counterfoil_practice::ADMIN, None).await.unwrap())
    }

    pub async fn case(&self, email: &str) -> Value {
        let query = serde_json::from_value(json!({ "filter": "all", "email": email })).unwrap();
        let id = &self.0.cases(&query).await.unwrap()[0].id;
        let mut case = json!(self.0.case(id).await.unwrap());
        case["steps"] = json!(self.0.steps(id).await.unwrap());
        case
    }

    /// Waits until this customer's case has `value` at a JSON pointer.
    pub async fn reaches(&self, email: &str, pointer: &str, value: impl Into<Value>) {
        let value = Some(value.into());
        for _ in 0..100 {
            if self.case(email).await.pointer(pointer) == value.as_ref() {
                return;
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        assert_eq!(self.case(email).await.pointer(pointer), value.as_ref(), "{email} {pointer}");
    }

    pub async fn mentions(&self, email: &str, words: &str) -> bool {
        self.case(email).await.to_string().contains(words)
    }
}
