//! Intercom's API over the tickets.

use std::cmp::Reverse;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::message::{Request, Response};
use super::server::Service;
use super::tickets::{APP_ID, BOT, Entry, ME, Status, TAG, TOKEN, Ticket, Tickets, shown};

const TAG_ID: &str = "77";

pub(super) struct Intercom(pub Arc<Mutex<Tickets>>);

impl Service for Intercom {
    fn now(&self) -> i64 {
        self.0.lock().now()
    }

    fn rate_limited(&self, seconds: u32) -> Response {
        error(429, "rate_limit_exceeded").with("x-ratelimit-reset", self.now() + i64::from(seconds))
    }

    fn answer(&mut self, request: &Request) -> Response {
        let tickets = &mut *self.0.lock();
        if request.token() != TOKEN {
            return error(401, "unauthorized");
        }
        if tickets.forbidden.iter().any(|start| request.is(start)) {
            return error(403, "forbidden");
        }
        route(tickets, request).map_or(error(404, "not_found"), |body| Response::new(200, body))
    }
}

fn error(status: u16, code: &str) -> Response {
    Response::new(status, json!({"type": "error.list", "errors": [{"code": code}]}))
}

fn route(tickets: &mut Tickets, request: &Request) -> Option<Value> {
    let path: Vec<_> = request.path.split('/').skip(1).collect();
    let id = path.get(1).and_then(|it| it.parse().ok()).unwrap_or(0);
    match (request.method.as_str(), &path[..]) {
        ("GET", ["me"]) => Some(json!({
            "id": ME.to_string(),
            "has_inbox_seat": !tickets.light_agent,
            "app": {
                "id_code": APP_ID,
                "region": "Europe",
                "identity_verification": tickets.verifies_users,
            },
        })),
        ("GET", ["tags"]) => Some(json!({"data": [{"id": TAG_ID, "name": TAG}]})),
        ("GET", ["contacts", _]) => {
            let mut contact = json!({"id": id.to_string(), "role": role(tickets, id)});
            if let Some(address) = tickets.customers.get(&id)? {
                contact["email"] = json!(address);
            }
            Some(contact)
        }
        ("POST", ["conversations", "search"]) => Some(search(tickets, &request.body)),
        ("GET", ["conversations", _]) => conversation(tickets, id),
        ("POST", ["conversations", _, "reply" | "parts"]) => {
            tickets.all.get(&id)?;
            let body = &request.body;
            let entry = Entry {
                author: body["admin_id"].as_str()?.parse().ok()?,
                text: body["body"].as_str().map(shown),
                private: body["message_type"] == "note",
                by_api: true,
                ..Entry::default()
            };
            let status = match body["message_type"].as_str()? {
                "close" => Some(Status::Solved),
                "open" => Some(Status::Open),
                _ => None,
            };
            tickets.add(id, entry, status);
            conversation(tickets, id)
        }
        _ => None,
    }
}

/// The latest change comes first, so a conversation that changes moves to a page already given.
fn search(tickets: &Tickets, body: &Value) -> Value {
    let query = &body["query"];
    let filters = query["value"].as_array().cloned().unwrap_or_else(|| vec![query.clone()]);
    let value = |field: &str| filters.iter().find(|it| it["field"] == field).map(|it| &it["value"]);
    let tag = value("tag_ids").map(|id| if id == TAG_ID { TAG } else { "" });
    let found = tickets.search(value("updated_at").unwrap().as_i64().unwrap(), tag);
    let mut found: Vec<_> = found.iter().map(|(id, it)| (it.updated, *id)).collect();
    found.sort_by_key(|place| Reverse(*place));
    if let Some(after) = body["pagination"]["starting_after"].as_str() {
        let after: (i64, u64) = serde_json::from_str(after).unwrap();
        found.retain(|place| *place < after);
    }
    let size = usize::try_from(body["pagination"]["per_page"].as_u64().unwrap()).unwrap();
    let mut pages = json!({"type": "pages"});
    if found.len() > size {
        pages["next"] = json!({"starting_after": json!(found[size - 1]).to_string()});
    }
    let page = found.iter().take(size);
    let page = page.map(|(updated, id)| json!({"id": id.to_string(), "updated_at": updated}));
    json!({"conversations": page.collect::<Vec<_>>(), "pages": pages})
}

fn conversation(tickets: &Tickets, id: u64) -> Option<Value> {
    let ticket = tickets.all.get(&id)?;
    let (first, rest) = ticket.entries.split_first()?;
    let contacts = [ticket.requester].into_iter().chain(ticket.copied.iter().copied());
    let contacts: Vec<_> = contacts.map(|id| json!({"id": id.to_string()})).collect();
    let latest = &rest[rest.len().saturating_sub(500)..];
    let parts: Vec<_> = latest.iter().map(|entry| part(tickets, ticket, entry)).collect();
    Some(json!({
        "id": id.to_string(),
        "created_at": first.at,
        "updated_at": ticket.updated,
        "state": if ticket.status == Status::Open { "open" } else { "closed" },
        "source": {
            "type": if ticket.chat { "conversation" } else { "email" },
            "subject": if ticket.chat { "" } else { "Charged twice" },
            "body": first.text,
            "author": author(tickets, first.author),
        },
        "contacts": {"contacts": contacts},
        "conversation_parts": {"conversation_parts": parts, "total_count": rest.len()},
    }))
}

fn part(tickets: &Tickets, ticket: &Ticket, entry: &Entry) -> Value {
    let kind = match entry.status {
        Some((_, Status::Open)) => "open",
        Some((_, Status::Closed)) if ticket.merged => "merged_secondary_conversation",
        Some(_) => "close",
        None if entry.private => "note",
        None => "comment",
    };
    json!({
        "id": entry.id.to_string(),
        "part_type": kind,
        "body": entry.text,
        "created_at": entry.at,
        "author": author(tickets, entry.author),
        "app_package_code": entry.by_api.then_some("counterfoil"),
    })
}

fn author(tickets: &Tickets, id: u64) -> Value {
    let email = tickets.customers.get(&id).cloned().flatten().unwrap_or_default();
    json!({"type": role(tickets, id), "id": id.to_string(), "email": email})
}

fn role(tickets: &Tickets, id: u64) -> &'static str {
    match id {
        ..BOT => "admin",
        BOT => "bot",
        _ if tickets.all.values().any(|it| it.chat && !it.signed_in && it.requester == id) => {
            "lead"
        }
        _ => "user",
    }
}
