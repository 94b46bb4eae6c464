//! The workspace as another process reads it, so that a test need not take the page's word.

use std::path::Path;
use std::time::Duration;

use counterfoil_app::{Session, people, workspaces};
use serde_json::{Value, json};

pub struct Stored(pub Session);

impl Stored {
    pub async fn practice(home: &Path) -> Self {
        let desk = workspaces::open(home).await.unwrap();
        Self(people::sign_in(&desk, counterfoil_app::practice::ADMIN, None).await.unwrap())
    }

    pub async fn case(&self, email: &str) -> Value {
        let query = serde_json::from_value(json!({ "filter": "all", "email": email })).unwrap();
        let id = &self.0.cases.list(&query).await.unwrap()[0].id;
        let mut case = json!(self.0.cases.view(id).await.unwrap());
        case["steps"] = json!(self.0.cases.steps(id).await.unwrap());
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
