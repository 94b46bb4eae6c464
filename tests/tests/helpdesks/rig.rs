//! A channel, used as a desk uses it.

use counterfoil_domain::events::Handed;
use counterfoil_domain::rules::mail::Threading;
use counterfoil_facts::{Email, Time};
use counterfoil_ports::{Arrival, Channel, Conversation, Cursor, Outbound, Thread};

pub const KIM: &str = "kim@example.com";
pub const LEE: &str = "lee@example.com";

pub fn now() -> Time {
    jiff::Timestamp::now().into()
}

/// Every page after the cursor, which it moves.
pub async fn receive(channel: &dyn Channel, cursor: &mut Option<Cursor>) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    for _ in 0..50 {
        let page = channel.receive(cursor.as_ref(), &["shop.example".into()]).await.unwrap();
        arrivals.extend(page.arrivals);
        *cursor = Some(page.next);
        if !page.has_more {
            return arrivals;
        }
    }
    panic!("the pages never end");
}

pub fn told(arrivals: &[Arrival]) -> Vec<String> {
    let line = |arrival: &Arrival| match arrival {
        Arrival::Customer(letter) => format!("<{}> {}", letter.sender, letter.text),
        Arrival::Colleague(reply) => format!("colleague: {}", reply.text),
        Arrival::Own { reply, .. } => format!("our own: {}", reply.text),
        Arrival::Solved { ticket, .. } => format!("solved {ticket}"),
        Arrival::Unreadable { place, .. } => format!("unreadable {place}"),
        other => panic!("{other:?}"),
    };
    arrivals.iter().map(line).collect()
}

pub async fn everything(channel: &dyn Channel) -> Vec<String> {
    told(&receive(channel, &mut None).await)
}

pub async fn thread(channel: &dyn Channel, ticket: &str) -> Thread {
    let conversation =
        Conversation { customer: Email::default(), ticket: Some(ticket.into()), since: now() };
    channel.thread(&conversation, &[]).await.unwrap()
}

pub async fn audience(channel: &dyn Channel, ticket: &str) -> Vec<String> {
    thread(channel, ticket).await.audience.unwrap().iter().map(Email::to_string).collect()
}

pub fn reply(ticket: &str, text: &str) -> Outbound {
    Outbound {
        id: "delivery1".into(),
        to: Email::parse(KIM).unwrap(),
        ticket: Some(ticket.into()),
        threading: Threading {
            subject: "Re: Charged twice".into(),
            message_id: "c1.1@counterfoil.invalid".into(),
            references: Vec::new(),
            in_reply_to: None,
        },
        released: now(),
        text: text.into(),
    }
}

pub async fn send_after(channel: &dyn Channel, reply: &Outbound, thread: &Thread) -> Handed {
    match channel.open(reply, thread).await {
        Ok(handover) => handover.complete().await,
        Err(handed) => handed,
    }
}

pub async fn send(channel: &dyn Channel, reply: &Outbound) -> Handed {
    send_after(channel, reply, &thread(channel, reply.ticket.as_ref().unwrap()).await).await
}

pub fn refusal(handed: Handed) -> String {
    let Handed::Refused { why } = handed else { panic!("{handed:?}") };
    why
}
