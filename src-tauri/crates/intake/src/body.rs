//! A message's words: out of HTML, and tidied.

use std::sync::LazyLock;

use counterfoil_facts::Email;
use counterfoil_facts::text::{MAX_CHARS, shorten};
use mail_parser::decoders::html::html_to_text;
use regex::Regex;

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
