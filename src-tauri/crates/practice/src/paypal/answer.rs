//! Replies and errors, in PayPal's shapes.

use counterfoil_facts::{Code, Error};
use serde_json::{Value, json};

/// An error rolls the transaction back.
pub(super) type Outcome<T> = Result<T, Answer>;

#[derive(Debug)]
pub(super) struct Answer {
    pub status: u16,
    /// Null for none.
    pub body: Value,
}

impl Answer {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, body }
    }

    pub fn error(status: u16, name: &str, message: &str) -> Self {
        Self::new(status, json!({"name": name, "message": message, "debug_id": debug_id()}))
    }

    /// The request is understood, and cannot be carried out.
    pub fn refusal(issue: &str) -> Self {
        Self::error(422, "UNPROCESSABLE_ENTITY", "The action could not be performed.").with(issue)
    }

    pub fn invalid(message: &str) -> Self {
        Self::error(400, "INVALID_REQUEST", message)
    }

    pub fn missing() -> Self {
        let message = "The practice ledger has nothing with that id.";
        Self::error(404, "RESOURCE_NOT_FOUND", message).with("INVALID_RESOURCE_ID")
    }

    pub fn forbidden() -> Self {
        let message = "The app lacks the permission for this.";
        Self::error(403, "NOT_AUTHORIZED", message).with("PERMISSION_DENIED")
    }

    /// A bad token or secret has a shape of its own.
    pub fn unauthorized(error: &str) -> Self {
        Self::new(401, json!({"error": error, "error_description": "Authentication failed."}))
    }

    pub fn broken(message: &str) -> Self {
        Self::error(500, "INTERNAL_SERVER_ERROR", message)
    }

    pub fn with(mut self, issue: &str) -> Self {
        self.body["details"] = json!([{"issue": issue}]);
        self
    }
}

pub(super) fn debug_id() -> String {
    format!("{:013x}", fastrand::u64(..1 << 52))
}

impl From<rusqlite::Error> for Answer {
    fn from(error: rusqlite::Error) -> Self {
        Self::broken(&format!("The practice ledger's PayPal file failed: {error}."))
    }
}

impl From<serde_json::Error> for Answer {
    fn from(error: serde_json::Error) -> Self {
        Self::broken(&format!("The practice ledger's PayPal file is damaged: {error}."))
    }
}

impl From<Answer> for Error {
    fn from(Answer { status, body }: Answer) -> Self {
        let message = body["message"].as_str().unwrap_or_default();
        match (status, body["details"][0]["issue"].as_str()) {
            (500.., _) => Code::Storage.because(message),
            (404, _) => Code::NotFound.because(message),
            (_, Some(issue)) => Code::InvalidInput.because(format!("{message} ({issue})")),
            (_, None) => Code::InvalidInput.because(message),
        }
    }
}
