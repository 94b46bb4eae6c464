//! A letter of a message's words, with what they quote set apart.

use crate::body::{pattern, tidy};
use crate::forward;
use counterfoil_domain::events::Envelope;
use counterfoil_domain::letter::Letter;
use counterfoil_facts::Email;
use regex::Regex;
use std::sync::LazyLock;

/// Where there are no words, the subject stands for them.
pub(crate) fn of_words(sender: Email, words: &str, envelope: Envelope) -> Result<Letter, String> {
    let text = match (tidy(words), &envelope.subject) {
        (text, _) if !text.is_empty() => text,
        (_, Some(subject)) => subject.clone(),
        _ if !envelope.attachments.is_empty() => "(No text, only attachments.)".into(),
        _ => return Err("It has no message.".into()),
    };
    // What a customer forwards, such as a receipt, is news to the case.
    let forwards = envelope.subject.as_deref().is_some_and(forward::is_forward_subject)
        || forward::begins_before(&text, QUOTING.find(&text).map(|intro| intro.start()));
    let unquoted = Some(unquoted(&text)).filter(|own| !forwards && !own.is_empty() && *own != text);
    Ok(Letter { sender, text, unquoted, envelope, to: Vec::new(), received: false })
}

/// The lines with which mail programs introduce what is quoted.
static QUOTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?m)^(?:(?:On|Am|Le|El|Il|Op|Em) .*[0-9].*(?:\n.*)?",
        r"(?:wrote|schrieb|écrit|escribió|scritto|schreef|escreveu).*:$",
        r"|-{2,} ?(?:Original Message|Ursprüngliche Nachricht) ?-{2,}$",
        r"|(?:_{10,}\n)?(?:From|Von|De) ?: .+\n(?:Sent|Gesendet|Envoyé|Enviado) ?: )",
    ))
});

/// Answers between or below quoted lines are kept.
fn unquoted(text: &str) -> String {
    let is_quoted = |line: &&str| line.starts_with('>');
    let (above, below) = match QUOTING.find(text) {
        Some(intro) => (&text[..intro.start()], &text[intro.end()..]),
        None => (text, ""),
    };
    let marked = below.trim_start().starts_with('>');
    let lines = above.lines().chain(below.lines().filter(|_| marked));
    tidy(&lines.filter(|line| !is_quoted(line)).collect::<Vec<_>>().join("\n"))
}
