//! Intercom's JSON, as far as it is read.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Intercom gives the latest so many parts of a conversation.
const MOST_PARTS: usize = 500;

/// Its own examples give some as numbers.
#[derive(Clone, PartialEq, Eq)]
pub struct Id(pub String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(id) => Ok(Self(id)),
            Value::Number(id) => Ok(Self(id.to_string())),
            _ => Err(serde::de::Error::custom("not an id")),
        }
    }
}

#[derive(Deserialize)]
pub struct Me {
    pub id: Id,
    pub app: App,
    pub has_inbox_seat: Option<bool>,
}

#[derive(Deserialize)]
pub struct App {
    pub id_code: String,
    pub region: Option<String>,
    pub identity_verification: Option<bool>,
}

#[derive(Deserialize)]
pub struct List<T> {
    #[serde(alias = "data", alias = "contacts", alias = "conversation_parts")]
    pub items: Vec<T>,
    total_count: Option<usize>,
}

#[derive(Deserialize)]
pub struct Tag {
    pub id: Id,
    pub name: String,
}

#[derive(Deserialize)]
pub struct Search {
    pub conversations: Vec<Found>,
    #[serde(default)]
    pub pages: Value,
}

#[derive(Deserialize)]
pub struct Found {
    pub id: Id,
    pub updated_at: i64,
}

#[derive(Deserialize)]
pub struct Reference {
    pub id: Id,
}

#[derive(Default, Deserialize)]
pub struct Contact {
    pub email: Option<String>,
    pub role: Option<String>,
}

#[derive(Deserialize)]
pub struct Conversation {
    pub created_at: i64,
    pub updated_at: i64,
    pub state: String,
    pub title: Option<String>,
    pub source: Option<Source>,
    pub contacts: List<Reference>,
    conversation_parts: List<Part>,
    #[serde(default)]
    custom_attributes: Value,
}

impl Conversation {
    pub fn parts(&self) -> &[Part] {
        &self.conversation_parts.items
    }

    pub fn is_closed(&self) -> bool {
        self.state == "closed"
    }

    pub fn is_merged(&self) -> bool {
        let by_part = self.parts().iter().any(|it| it.part_type == "merged_secondary_conversation");
        by_part || self.custom_attributes["Merged"] == true
    }

    pub fn is_cut_short(&self) -> bool {
        let given = self.parts().len();
        given >= MOST_PARTS || self.conversation_parts.total_count.is_some_and(|all| all > given)
    }
}

/// The first message, which is no part.
#[derive(Deserialize)]
pub struct Source {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub subject: Option<String>,
    #[serde(flatten)]
    pub message: Message,
    pub recipients: Option<Vec<Recipient>>,
    pub reply_to: Option<Vec<Recipient>>,
}

#[derive(Deserialize)]
pub struct Recipient {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub email: Option<String>,
}

#[derive(Deserialize)]
pub struct Part {
    pub id: Id,
    pub part_type: String,
    pub created_at: i64,
    #[serde(flatten)]
    pub message: Message,
    app_package_code: Option<String>,
}

impl Part {
    pub fn is_note(&self) -> bool {
        self.part_type.contains("note")
    }

    /// A message that also assigns, opens or closes has that for its type.
    pub fn is_public_message(&self) -> bool {
        let aside = ["summary", "rating"].iter().any(|it| self.part_type.contains(it));
        let has_files = self.message.attachments.iter().flatten().next().is_some();
        !self.is_note() && !aside && (has_files || !self.message.text().trim().is_empty())
    }

    pub fn is_by(&self, admin: &str) -> bool {
        let author = &self.message.author;
        !author.is_contact() && author.id.as_ref().is_some_and(|id| id.0 == admin)
    }

    /// What that admin does by hand comes through no app.
    pub fn is_through_app_of(&self, admin: &str) -> bool {
        self.is_by(admin) && self.app_package_code.is_some()
    }
}

#[derive(Deserialize)]
pub struct Message {
    body: Option<String>,
    pub author: Writer,
    pub attachments: Option<Vec<File>>,
}

impl Message {
    pub fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }
}

#[derive(Deserialize)]
pub struct Writer {
    #[serde(rename = "type")]
    kind: Option<String>,
    pub id: Option<Id>,
    pub email: Option<String>,
    is_ai_answer: Option<bool>,
}

impl Writer {
    pub fn is_contact(&self) -> bool {
        matches!(self.kind.as_deref(), Some("user" | "lead" | "contact"))
    }

    pub fn is_lead(&self) -> bool {
        self.kind.as_deref() == Some("lead")
    }

    /// As for "We reply within a day". An AI agent's answer is not that.
    pub fn is_automatic(&self) -> bool {
        self.kind.as_deref() == Some("bot") && self.is_ai_answer != Some(true)
    }
}

#[derive(Deserialize)]
pub struct File {
    pub name: Option<String>,
    pub filesize: Option<u64>,
}

pub fn complaint(body: &Value) -> String {
    let said = ["code", "message"].map(|field| body["errors"][0][field].as_str());
    said.into_iter().flatten().collect::<Vec<_>>().join(": ")
}
