//! A message's words: out of HTML, tidied, and apart from what they quote.

use std::sync::LazyLock;

use counterfoil_domain::case::{Envelope, Letter};
use counterfoil_facts::Email;
use counterfoil_facts::text::{MAX_CHARS, shorten};
use mail_parser::decoders::html::html_to_text;
use regex::Regex;

use crate::forward;

const LONGEST_LINE: usize = 300;

#[expect(clippy::expect_used, reason = "constant patterns, compiled by the tests of mail")]
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The parser breaks lines only at a bare `<br>` or `</p>`.
static BLOCK_EDGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:</?(?:div|tr|li|h[1-6]|blockquote|table)\b(?u:[^>])*>\s*)+|<[bh]r\b(?u:[^>])*>",
    )
});
static CELL_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)</t[dh]>"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)</(?:p|div|html)>|<br ?/?>"));
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[^\s<>()\[\]",;:@*：（）]+@[^\s\x21-\x2c/:-@\[-`{-~　-〿！-＠]+"#));
/// The lines with which mail programs introduce what is quoted.
static QUOTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?m)^(?:(?:On|Am|Le|El|Il|Op|Em) .*[0-9].*(?:\n.*)?",
        r"(?:wrote|schrieb|écrit|escribió|scritto|schreef|escreveu).*:$",
        r"|-{2,} ?(?:Original Message|Ursprüngliche Nachricht) ?-{2,}$",
        r"|(?:_{10,}\n)?(?:From|Von|De) ?: .+\n(?:Sent|Gesendet|Envoyé|Enviado) ?: )",
    ))
});

pub(crate) fn looks_like_html(text: &str) -> bool {
    MARKUP.is_match(text)
}

pub(crate) fn from_html(html: &str) -> String {
    html_to_text(&CELL_END.replace_all(&BLOCK_EDGE.replace_all(html, "<br>"), " "))
}

/// The addresses that stand among words.
pub(crate) fn addresses_in(text: &str) -> impl Iterator<Item = Email> {
    let written = ADDRESS.find_iter(text).map(|found| found.as_str());
    written.filter_map(|it| Email::parse(it.trim_start_matches('\'').trim_end_matches('.')).ok())
}

pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    shorten(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "), LONGEST_LINE)
}

/// Where there are no words, the subject stands for them.
pub(crate) fn letter(sender: Email, words: &str, envelope: Envelope) -> Result<Letter, String> {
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

pub(crate) fn tidy(text: &str) -> String {
    // Cut early, with room for the white space that goes.
    let text = shorten(text.trim_start(), 4 * MAX_CHARS).replace('\0', "");
    let mut lines = Vec::new();
    for line in text.lines().map(str::trim_end) {
        if !line.is_empty() || lines.last().is_some_and(|last: &&str| !last.is_empty()) {
            lines.push(line);
        }
    }
    let text = lines.join("\n");
    match text.trim() {
        text if text.chars().nth(MAX_CHARS).is_some() => shorten(text, MAX_CHARS - 1),
        text => text.to_owned(),
    }
}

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
