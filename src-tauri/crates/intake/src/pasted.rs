//! Text that an agent pasted, read as the mail that it was copied from.

use counterfoil_domain::events::Envelope;
use counterfoil_domain::letter::Letter;
use counterfoil_facts::{Code, Email, Result};

use crate::attribution::attribute;
use crate::mail::Mail;
use crate::team::Team;
use crate::{body, file, form, forward, letter};

/// `customer` is whom the agent named, and stands unless it is a colleague who passed the mail on.
pub fn pasted_letter(customer: &Email, text: &str, team: &[String]) -> Result<Letter> {
    let mut mail = as_mail(text);
    let team = Team::named(team)?;
    let shown = mail.from.get_or_insert_with(|| customer.clone()).clone();
    // The agent has chosen to take it, whatever sent it.
    mail.never_a_message = None;
    mail.automatic = false;
    let found = attribute(&mail, &team).letters.unwrap_or_default();
    let is_theirs = |letter: &Letter| letter.sender.same_as(customer);
    let passed_on = |letter: &Letter| {
        letter.envelope.via.as_ref().is_some_and(|via| via.address.same_as(customer))
            && team.is_near(customer)
    };
    if let Some(letter) = found.into_iter().find(|it| is_theirs(it) || passed_on(it)) {
        let sender = if is_theirs(&letter) { customer.clone() } else { letter.sender.clone() };
        return Ok(Letter { sender, ..letter });
    }
    let author = Some(shown).filter(|shown| !shown.same_as(customer));
    // By naming the author of a forward, the agent says that its forwarder is a colleague.
    if let Some(forwarder) = &author {
        let inward = Mail { to: Vec::new(), cc: Vec::new(), ..mail.clone() };
        let found = attribute(&inward, &Team::named(&[forwarder.to_string()])?).letters;
        if let Some(letter) = found.unwrap_or_default().into_iter().find(is_theirs) {
            return Ok(Letter { sender: customer.clone(), ..letter });
        }
    }
    letter::of_words(customer.clone(), &mail.words, Envelope { author, ..mail.envelope })
        .map_err(|_| Code::InvalidInput.because("The message is empty."))
}

/// Whose words these seem to be, for the agent to confirm.
pub fn pasted_sender(text: &str, team: &[String]) -> Result<Option<Email>> {
    let mail = as_mail(text);
    let team = Team::named(team)?;
    if let Some(letter) = attribute(&mail, &team).letters.unwrap_or_default().into_iter().next() {
        return Ok(Some(letter.sender));
    }
    let forwarded = forward::find(&mail.words).and_then(|forward| forward.mail.from);
    let named = forwarded.into_iter().chain(form::read(&mail.words).addresses);
    Ok(named.chain(body::addresses_in(&mail.words)).find(|address| !team.has(address)))
}

/// A mail's source, a mail under the headers that its program shows, or words alone.
fn as_mail(text: &str) -> Mail {
    let text = text.trim();
    let mut head = text.lines().take_while(|line| !line.trim().is_empty());
    let of_source = ["message-id:", "mime-version:", "received:", "content-type:"];
    let is_source = file::is_header(text.lines().next().unwrap_or_default())
        && head.any(|line| of_source.iter().any(|name| line.to_lowercase().starts_with(name)));
    if is_source && let Ok(mail) = Mail::parse(text.as_bytes()) {
        return mail;
    }
    let of_page = ["<!doctype", "<html", "<body", "<div", "<p>", "<p "];
    let is_page = of_page.iter().any(|tag| text.to_lowercase().starts_with(tag));
    let words = match is_page && body::looks_like_html(text) {
        true => body::tidy(&body::from_html(text)),
        false => body::tidy(text),
    };
    forward::under_headers(&words).unwrap_or(Mail { words, ..Mail::default() })
}
