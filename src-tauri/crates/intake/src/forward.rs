//! A mail that stands in another's text, as mail programs write one when they forward it.

use std::sync::LazyLock;

use counterfoil_domain::events::Envelope;
use counterfoil_facts::Email;
use regex::Regex;

use crate::body::{self, pattern};
use crate::mail::Mail;

/// A longer line is prose.
const LONGEST_FIELD: usize = 2_000;
const MOST_FIELDS: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    From,
    ReplyTo,
    To,
    Subject,
    Other,
}

/// The headers' names in the languages of mail programs, in lower case.
#[rustfmt::skip]
const LABELS: [(Field, &[&str]); 5] = [
    (Field::From, &[
        "from", "von", "de", "da", "van", "od", "fra", "från", "de la", "expéditeur", "expeditorul",
        "feladó", "gönderen", "kimden", "lähettäjä", "mittente", "nadawca", "saatja", "šalje", "από",
        "от", "от кого", "отправитель", "від", "від кого", "差出人", "送信元", "送信者", "发件人", "寄件者",
        "寄件人", "보낸 사람", "보낸사람",
    ]),
    (Field::ReplyTo, &[
        "reply-to", "reply to", "antwort an", "répondre à", "responder a", "responder para",
        "rispondi a", "antwoord aan", "svar til", "svara till", "返信先",
    ]),
    (Field::To, &[
        "to", "an", "à", "pour", "para", "a", "aan", "til", "till", "vastaanottaja", "do", "adresat",
        "komu", "címzett", "către", "prima", "kime", "кому", "宛先", "收件人", "收件者", "받는 사람",
    ]),
    (Field::Subject, &[
        "subject", "betreff", "objet", "sujet", "asunto", "assunto", "oggetto", "onderwerp", "emne",
        "ämne", "aihe", "temat", "předmět", "predmet", "naslov", "tárgy", "subiect", "subiectul",
        "konu", "θέμα", "тема", "件名", "主题", "主旨", "제목",
    ]),
    (Field::Other, &[
        "date", "sent", "cc", "bcc", "importance", "attachments", "organization", "message-id",
        "datum", "gesendet", "kopie", "kopie (cc)", "envoyé", "copie à", "fecha", "enviado",
        "enviado el", "enviada", "enviada em", "data", "inviato", "verzonden", "dato", "sendt", "kopi",
        "skickat", "kopia", "päivämäärä", "päiväys", "lähetetty", "kopio", "wysłano", "wysłane", "dw",
        "odesláno", "dátum", "elküldve", "másolat", "dată", "tarih", "bilgi", "дата", "отправлено",
        "копия", "копія", "日付", "送信日時", "日期", "发送时间", "抄送", "날짜", "보낸 날짜",
    ]),
];

/// Words of the line that announces a forward, such as "Begin forwarded message:".
#[rustfmt::skip]
const FORWARDED: &[&str] = &[
    "forwarded", "weitergeleitet", "transféré", "transmis", "réexpédié", "reenviado", "encaminhada",
    "inoltrato", "doorgestuurd", "videresendt", "vidarebefordrat", "välitetty", "edelleenlähetetty",
    "przekaz", "přepos", "preposlan", "továbbított", "redirecționat", "proslijeđen", "letilen",
    "leti başlangıcı", "переадрес", "пересыл", "перенаправ", "пересла", "пересила", "転送", "转发",
    "轉寄", "전달",
];
#[rustfmt::skip]
const FORWARD_PREFIXES: &[&str] = &[
    "fwd", "fw", "wg", "tr", "rv", "enc", "i", "vb", "vl", "pd", "doorst", "転送", "转发", "轉寄",
];
const REPLY_PREFIXES: &[&str] = &["re", "aw", "sv", "antw", "odp", "res", "r", "回复", "答复"];

/// Yahoo's plain text runs the headers together, on the line of the announcement.
static RUN_TOGETHER: LazyLock<Regex> = LazyLock::new(|| {
    let labels = LABELS.iter().flat_map(|(_, labels)| labels.iter()).map(|label| {
        let mut letters = label.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        regex::escape(&first.chain(letters).collect::<String>())
    });
    pattern(&format!(r"(?:{})[ \u{{a0}}]?:", labels.collect::<Vec<_>>().join("|")))
});

pub(crate) struct Forward {
    /// What the forwarder wrote above it.
    pub note: String,
    pub mail: Mail,
}

pub(crate) fn is_forward_subject(subject: &str) -> bool {
    without_prefix(subject, FORWARD_PREFIXES).is_some()
}

pub(crate) fn is_reply_subject(subject: &str) -> bool {
    without_prefix(subject, REPLY_PREFIXES).is_some()
}

/// The subject as it was before any forward.
pub(crate) fn original_subject(mut subject: &str) -> &str {
    while let Some(rest) = without_prefix(subject, FORWARD_PREFIXES) {
        subject = rest;
    }
    subject
}

/// Whether a forward is announced before `end`, or anywhere if there is none.
pub(crate) fn begins_before(text: &str, end: Option<usize>) -> bool {
    let mut lines = text[..end.unwrap_or(text.len())].lines();
    // Apple Mail quotes its own announcement. Below other quoted lines it is history.
    lines.find(|line| line.starts_with('>') || announces(line)).is_some_and(announces)
}

/// The first mail that `text` forwards or quotes.
pub(crate) fn find(text: &str) -> Option<Forward> {
    let text: Vec<_> = text.lines().map(separate_headers).collect();
    let text = text.join("\n");
    let lines: Vec<_> = text.lines().collect();
    // Where the blank lines, rules and announcement just above the present line begin.
    let mut lead_in = 0;
    let mut announced = false;
    for (at, line) in lines.iter().enumerate() {
        let rest = &lines[at..];
        if let Some((mut mail, taken)) = headers(rest, announced).or_else(|| attribution(rest)) {
            mail.words = unquote(&rest[taken..]);
            return Some(Forward { note: body::tidy(&lines[..lead_in].join("\n")), mail });
        }
        let bare = bare(line);
        if announces(line) || bare.starts_with("---") && bare.ends_with("---") {
            announced = true;
        } else if !bare.chars().all(|c| c == '_') {
            lead_in = at + 1;
            announced = false;
        }
    }
    None
}

/// The mail, if `text` begins with its headers.
pub(crate) fn under_headers(text: &str) -> Option<Mail> {
    let lines: Vec<_> = text.lines().collect();
    let (mail, taken) = headers(&lines, false).filter(|(mail, _)| mail.from.is_some())?;
    Some(Mail { words: body::tidy(&lines[taken..].join("\n")), ..mail })
}

fn without_prefix<'a>(subject: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    let (prefix, rest) = subject.split_once([':', '：'])?;
    let prefix = prefix.rsplit(']').next()?.trim().to_lowercase();
    prefixes.contains(&prefix.as_str()).then(|| rest.trim())
}

fn announces(line: &str) -> bool {
    let line = bare(line);
    let shaped = line.len() < 120 && (line.starts_with("--") || line.ends_with([':', '：']));
    shaped && FORWARDED.iter().any(|word| line.to_lowercase().contains(word))
}

fn bare(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c == '\u{feff}' || c.is_whitespace()).trim_end()
}

fn separate_headers(line: &str) -> String {
    match bare(line).starts_with("---") && line.contains('@') && line.len() < LONGEST_FIELD {
        true => RUN_TOGETHER.replace_all(line, "\n$0").into_owned(),
        false => line.to_owned(),
    }
}

/// `None` for a name that is not known.
fn field(line: &str) -> Option<(Option<Field>, &str)> {
    let (label, value) = bare(line).split_once([':', '：'])?;
    let label = label.trim_matches(|c: char| c == '*' || c.is_whitespace()).to_lowercase();
    let plain = label.len() < 40 && !label.contains(['@', '<', '[']) && line.len() < LONGEST_FIELD;
    let known = || LABELS.iter().find(|(_, labels)| labels.contains(&label.as_str()));
    plain.then(|| (known().map(|(field, _)| *field), value.trim_start_matches('*').trim()))
}

/// The headers with which `lines` begin, and how many lines they take. Below an announcement
/// their names may be in any language.
fn headers(lines: &[&str], announced: bool) -> Option<(Mail, usize)> {
    let known = |at: usize| lines.get(at).and_then(|line| field(line)?.0).is_some();
    let mut fields = Vec::<(Option<Field>, String)>::new();
    let mut at = 0;
    while at < lines.len().min(MOST_FIELDS) && !announces(lines[at]) {
        let line = bare(lines[at]);
        let has = |kind| fields.iter().any(|(field, _)| *field == Some(kind));
        // Outlook ends on the subject, and the message may follow with no blank line.
        let ended =
            has(Field::From) && fields.last().is_some_and(|it| it.0 == Some(Field::Subject));
        // A wrapped list of recipients, or a gap that HTML left.
        let between = !ended && known(at + 1) && (!line.is_empty() || fields.len() < 4);
        match (field(line), fields.last_mut()) {
            (Some((Some(kind), value)), _) => fields.push((Some(kind), value.into())),
            (Some((None, value)), _) if announced && !ended => fields.push((None, value.into())),
            (_, None) => return None,
            (_, Some((_, value))) if is_wrapped(value, line) => *value += line,
            _ if between => {}
            _ => break,
        }
        at += 1;
    }
    let value = |kind| fields.iter().find(|it| it.0 == Some(kind)).map(|it| it.1.as_str());
    let unnamed = || fields.iter().find(|it| it.0.is_none() && it.1.contains('@'));
    let from = value(Field::From).or_else(|| Some(unnamed()?.1.as_str()))?;
    let subject = value(Field::Subject).map(body::one_line).filter(|it| !it.is_empty());
    let mail = Mail {
        from: mailbox(from),
        reply_to: value(Field::ReplyTo).and_then(mailbox).into_iter().collect(),
        to: value(Field::To).into_iter().flat_map(body::addresses_in).collect(),
        envelope: Envelope { subject, ..Envelope::default() },
        ..Mail::default()
    };
    (announced || fields.len() > 1).then_some((mail, at))
}

fn is_wrapped(value: &str, next: &str) -> bool {
    let cut = value.is_empty() || value.ends_with(['<', ',', ';']);
    cut && !next.is_empty()
        || next.starts_with(['<', '[']) && next.contains('@') && !value.contains('@')
}

/// "On 1 March, Kim <kim@example.com> wrote:" in any language, perhaps wrapped.
fn attribution(lines: &[&str]) -> Option<(Mail, usize)> {
    let dated = bare(lines[0]).contains(|c: char| c.is_ascii_digit());
    let taken = lines.iter().take(2).position(|line| line.trim_end().ends_with([':', '：']))? + 1;
    let line: String = lines[..taken].iter().map(|line| bare(line)).collect();
    let bracketed = line.split_once(['<', '['])?.1;
    let from = mailbox(bracketed).filter(|_| dated && line.len() < LONGEST_FIELD)?;
    Some((Mail { from: Some(from), ..Mail::default() }, taken))
}

/// The last address, since a display name may imitate one.
fn mailbox(written: &str) -> Option<Email> {
    body::addresses_in(written).last()
}

/// Takes off one level of quoting or indentation. Lines outside the quoting are the forwarder's.
fn unquote(lines: &[&str]) -> String {
    let first = lines.iter().find(|line| !line.trim().is_empty()).copied().unwrap_or_default();
    let quoted = first.starts_with('>');
    let inside = lines.iter().filter(|line| !quoted || line.starts_with('>') || line.is_empty());
    let plain = inside.map(|line| match line.strip_prefix('>').filter(|_| quoted) {
        Some(rest) => rest.strip_prefix(' ').unwrap_or(rest),
        None if first.starts_with("    ") => line.strip_prefix("    ").unwrap_or(line),
        None => line,
    });
    body::tidy(&plain.collect::<Vec<_>>().join("\n"))
}
