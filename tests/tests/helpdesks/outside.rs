//! Against what others wrote: answers from Zendesk's client libraries, and Intercom's OpenAPI file.
//! These are skipped unless `HELPDESK_SPECS` names the folder that holds them.

use std::path::PathBuf;
use std::sync::Arc;

use counterfoil_domain::events::Handed;
use counterfoil_domain::events::TicketStatus;
use counterfoil_facts::{Code, Time};
use counterfoil_intercom::{Intercom, Region, Settings};
use counterfoil_oauth::Fixed;
use counterfoil_tests::helpdesks::{Fault, Helpdesk, Request, Response, TOKEN, Vendor};
use serde_json::{Value, json};

use crate::rig::{KIM, audience, everything, receive, reply, send, thread, told};

fn outside(file: &str) -> Option<Value> {
    let path = PathBuf::from(std::env::var_os("HELPDESK_SPECS")?).join(file);
    Some(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
}

fn answer(helpdesk: &Helpdesk, request: &str, status: u16, body: &Value) {
    helpdesk.server.fail(request, Fault::Answer(Response::new(status, body.clone())));
}

#[tokio::test]
async fn zendesks_answers_are_read() {
    let Some(search) = outside("zendesk/search.json") else { return };
    let file = |name: &str| outside(&format!("zendesk/{name}.json")).unwrap();
    let helpdesk = Helpdesk::start(Vendor::Zendesk);
    let channel = helpdesk.channel_with(Arc::new(Fixed(TOKEN.into())), None, Time::default());
    let next_ticket = |ticket: &Value| {
        let end = json!({"comments": [], "meta": {"has_more": false}});
        for body in [ticket, &file("comments"), &end, &file("audits"), &file("user")] {
            answer(&helpdesk, "GET", 200, body);
        }
    };
    let words = "<customer@example.com> Mail to create fixture ticket for testing";
    answer(&helpdesk, "GET", 200, &search);
    next_ticket(&file("ticket"));
    assert_eq!(everything(&*channel).await, [words, words, "solved 2"]);
    assert_eq!(helpdesk.server.requests("GET")[3].query["page[after]"], "xxx");

    let listed = json!({"ticket": file("tickets")["tickets"][1]});
    for ticket in [file("ticket-created"), file("ticket-updated"), listed] {
        next_ticket(&ticket);
        assert_eq!(audience(&*channel, "2").await, ["customer@example.com"]);
    }

    let ticket = helpdesk.ticket(KIM, "Twice?");
    answer(&helpdesk, "PUT", 200, &file("ticket-created"));
    assert_eq!(send(&*channel, &reply(&ticket, "Yes.")).await, Handed::Sent);

    answer(&helpdesk, "GET", 404, &file("error-404")["body"]);
    let missing = channel.note(&ticket, "w1", "Refunded.").await.unwrap_err();
    assert!(missing.message.contains("RecordNotFound: Not found"), "{missing}");
    answer(&helpdesk, "GET /api/v2/users/me", 200, &file("me-anonymous")["body"]);
    assert_eq!(channel.check().await.unwrap_err().code, Code::KeyRefused);
}

#[tokio::test]
async fn intercoms_examples_are_read() {
    let Some(api) = outside("intercom/openapi-2.16.json") else { return };
    let examples = |method: &str, path: &str| -> Vec<Value> {
        let answer = &api["paths"][path][method]["responses"]["200"]["content"]["application/json"];
        answer["examples"].as_object().unwrap().values().map(|it| it["value"].clone()).collect()
    };
    let helpdesk = Helpdesk::start(Vendor::Intercom);
    let next = |body: &Value| answer(&helpdesk, "", 200, body);
    let tag = Some("manual tag 1".into());
    let settings = Settings { url: helpdesk.url(), tag, since: Time::default(), app_id: None };
    let channel =
        Intercom::new("i".into(), &settings, Arc::new(Fixed(TOKEN.into())), None).unwrap();
    let contact = &examples("get", "/contacts/{contact_id}")[0];

    next(&examples("get", "/me")[0]);
    assert_eq!(channel.identify().await.unwrap().region, Some(Region::Us));
    next(&examples("get", "/tags")[0]);
    next(&examples("post", "/conversations/search")[0]);
    next(&examples("get", "/conversations/{conversation_id}")[0]);
    next(contact);
    // A teammate opens each of these, and what precedes the customer's first words is left out.
    assert_eq!(everything(&channel).await, ["solved 515"]);

    let replied = examples("post", "/conversations/{conversation_id}/reply");
    let thanks = format!("<{}> <p>Thanks again :)</p>", contact["email"].as_str().unwrap());
    for (conversation, expected) in replied.iter().zip([vec![thanks], vec![]]) {
        next(conversation);
        next(contact);
        assert_eq!(told(&thread(&channel, "524").await.arrivals), expected);
    }
}

#[tokio::test]
async fn every_request_to_intercom_and_every_answer_of_its_stand_in_fits_the_description() {
    let Some(api) = outside("intercom/openapi-2.16.json") else { return };
    let helpdesk = Helpdesk::start(Vendor::Intercom);
    let tickets: Vec<_> = (0..151).map(|_| helpdesk.ticket(KIM, "Twice?")).collect();
    let channel = helpdesk.channel();
    receive(&*channel, &mut None).await;
    let untagged = helpdesk.channel_with(Arc::new(Fixed(TOKEN.into())), None, Time::default());
    untagged.check().await.unwrap();
    assert_eq!(send(&*channel, &reply(&tickets[0], "Yes.")).await, Handed::Sent);
    channel.note(&tickets[0], "w1", "Refunded.").await.unwrap();
    for status in [TicketStatus::Solved, TicketStatus::Open] {
        channel.set_status(&tickets[0], status).await.unwrap();
    }
    for (request, response) in helpdesk.server.exchanges() {
        assert!(is_described(&api, &request), "{request:?}");
        let content = &operation(&api, &request)["responses"]["200"]["content"];
        assert!(fits(&api, &content["application/json"]["schema"], &response.body), "{response:?}");
    }
    let mut misspelt = helpdesk.server.requests(&helpdesk.writing(&tickets[0])).remove(0);
    misspelt.body["bdoy"] = "Yes.".into();
    assert!(!is_described(&api, &misspelt));
}

fn operation<'a>(api: &'a Value, request: &Request) -> &'a Value {
    let id =
        if request.path.starts_with("/contacts") { "{contact_id}" } else { "{conversation_id}" };
    let parts = request.path.split('/').map(|it| if it.parse::<u64>().is_ok() { id } else { it });
    &api["paths"][parts.collect::<Vec<_>>().join("/")][request.method.to_lowercase()]
}

fn is_described(api: &Value, request: &Request) -> bool {
    let operation = operation(api, request);
    let parameters = operation["parameters"].as_array().unwrap();
    let schema = &operation["requestBody"]["content"]["application/json"]["schema"];
    request.headers["intercom-version"] == api["info"]["version"]
        && request.query.keys().all(|name| parameters.iter().any(|it| it["name"] == *name))
        && if schema.is_null() { request.body.is_null() } else { fits(api, schema, &request.body) }
}

/// Stricter than the description itself, which lets any unknown field pass.
fn fits(api: &Value, schema: &Value, value: &Value) -> bool {
    if let Some(place) = schema["$ref"].as_str() {
        return fits(api, api.pointer(&place[1..]).unwrap(), value);
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        return choices.iter().any(|choice| fits(api, choice, value));
    }
    if let (Some(all), Some(fields)) = (schema["allOf"].as_array(), value.as_object()) {
        let known = |field: Value| all.iter().any(|part| fits(api, part, &field));
        return fields.iter().all(|(name, it)| known(json!({name: it})));
    }
    if schema["enum"].as_array().is_some_and(|allowed| !allowed.contains(value)) {
        return false;
    }
    match value {
        Value::Null => schema["nullable"] == true,
        Value::Bool(_) => schema["type"] == "boolean",
        Value::Number(_) => schema["type"] == "integer",
        Value::String(_) => schema["type"] == "string",
        Value::Array(items) => {
            schema["type"] == "array" && items.iter().all(|it| fits(api, &schema["items"], it))
        }
        Value::Object(fields) => {
            let mut required = schema["required"].as_array().into_iter().flatten();
            required.all(|name| fields.contains_key(name.as_str().unwrap()))
                && fields.iter().all(|(name, it)| fits(api, &schema["properties"][name], it))
        }
    }
}
