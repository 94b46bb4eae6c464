//! A contact form's mail, which names the customer in a field of its text.

use counterfoil_facts::Email;

use crate::body;
use crate::table::key;

/// Parts of a field's name, without case or punctuation.
#[rustfmt::skip]
const ADDRESS: &[&str] = &[
    "mail", "courriel", "correo", "epost", "sähköposti", "почта", "メール", "邮箱", "이메일", "replyto",
];
#[rustfmt::skip]
const MESSAGE: &[&str] = &[
    "message", "comment", "question", "inquiry", "enquiry", "body", "description", "details", "help",
    "issue", "nachricht", "anliegen", "mensaje", "mensagem", "messaggio", "bericht", "сообщение",
    "お問い合わせ", "内容", "メッセージ",
];
const NAME: &[&str] = &["name", "nom", "naam", "namn", "navn", "имя", "名前", "氏名"];
const SENDER: &[&str] = &["from", "sender", "von", "absender", "de"];
/// In characters. A longer one is a sentence.
const LONGEST_NAME: usize = 40;

#[derive(Default)]
pub(crate) struct Form {
    /// Those that its fields give, each once.
    pub addresses: Vec<Email>,
    pub has_message: bool,
    pub has_name: bool,
}

/// A field's value follows its name on the same line, or stands on the next.
pub(crate) fn read(text: &str) -> Form {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut form = Form::default();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.starts_with('>')) {
        let (name, value) = name_and_value(line);
        if name.chars().count() > LONGEST_NAME {
            continue;
        }
        let (name, words) = (key(name), name.split_whitespace().count());
        let among = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        if among(ADDRESS) || SENDER.contains(&name.as_str()) {
            let value = if value.is_empty() { lines.get(at + 1).unwrap_or(&"") } else { value };
            let new = |it: &Email| !form.addresses.iter().any(|known| known.same_as(it));
            let address = body::addresses_in(value).last().filter(new);
            // A few are enough to show that it is unclear.
            if words <= 4 && form.addresses.len() < 10 {
                form.addresses.extend(address);
            }
        } else if line.contains([':', '：', '?']) || words <= 2 {
            form.has_message |= among(MESSAGE);
            form.has_name |= among(NAME);
        }
    }
    form
}

/// A table's cells are parted by white space alone.
fn name_and_value(line: &str) -> (&str, &str) {
    let before_address = || line.rsplit_once(char::is_whitespace).filter(|it| it.1.contains('@'));
    let parted = line.split_once([':', '：', '?', '\t']).or_else(before_address);
    let (name, value) = match parted {
        Some(parted) => parted,
        None if line.contains('@') => ("", line),
        None if line.starts_with("Message ") => line.split_at("Message".len()),
        None => (line, ""),
    };
    (name, value.trim_matches(|c: char| c == '*' || c.is_whitespace()))
}
