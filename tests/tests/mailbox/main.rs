//! A shared mailbox, on real Dovecot and Exim.

mod adapter_mail;
mod adapter_practice;
mod adapter_reading;
mod adapter_sending;
mod adapter_sign_in;
mod adapter_slack;
mod mail_in;
mod mail_out;
mod oauth;
mod refusals;
mod rig;
mod uncertain;

use counterfoil_domain::events::Handed;
use counterfoil_domain::rules::mail::Threading;
use counterfoil_facts::Email;
use counterfoil_ports::{Arrival, Channel, Cursor, Outbound, Thread};

const KIM: &str = "kim@example.com";
const LEE: &str = "lee@example.com";

fn team() -> [String; 1] {
    ["shop.example".into()]
}

/// Every page.
async fn receive(channel: &dyn Channel, mut after: Option<Cursor>) -> (Vec<Arrival>, Cursor) {
    let mut arrivals = Vec::new();
    for _ in 0..1_000 {
        let page = channel.receive(after.as_ref(), &team()).await.unwrap();
        arrivals.extend(page.arrivals);
        if !page.has_more {
            return (arrivals, page.next);
        }
        after = Some(page.next);
    }
    panic!("the pages never end");
}

/// A line for each.
fn told(arrivals: &[Arrival]) -> Vec<String> {
    let tell = |arrival: &Arrival| match arrival {
        Arrival::Customer(letter) => format!("{}: {}", letter.sender, letter.text),
        Arrival::Colleague(reply) => format!("to {}: {}", reply.to[0], reply.text),
        Arrival::Bounce(bounce) => format!("bounce {} {:?}", bounce.message_id, bounce.status),
        Arrival::Unreadable { why, .. } => format!("unreadable: {why}"),
        Arrival::Own { .. } => "our own".into(),
        Arrival::Solved { .. } => "solved".into(),
        Arrival::Ignored => "ignored".into(),
    };
    arrivals.iter().map(tell).collect()
}

fn outbound(number: u32, to: &str, text: &str) -> Outbound {
    Outbound {
        id: format!("delivery{number}").into(),
        to: Email::parse(to).unwrap(),
        ticket: None,
        threading: Threading {
            subject: "Re: Charged twice".into(),
            message_id: format!("c1.{number}@counterfoil.invalid"),
            in_reply_to: Some("second@mail.example".into()),
            references: vec!["first@mail.example".into(), "second@mail.example".into()],
        },
        released: jiff::Timestamp::now().into(),
        text: text.into(),
    }
}

async fn hand_over(channel: &dyn Channel, reply: &Outbound) -> Handed {
    match channel.open(reply, &Thread::default()).await {
        Ok(handover) => handover.complete().await,
        Err(handed) => handed,
    }
}

fn kind(handed: &Handed) -> &'static str {
    match handed {
        Handed::Sent => "sent",
        Handed::NotSent { .. } => "not sent",
        Handed::Refused { .. } => "refused",
        Handed::Unknown { .. } => "unknown",
    }
}
