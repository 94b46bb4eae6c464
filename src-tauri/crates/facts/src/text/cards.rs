//! Card numbers and their security codes, however they are typed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

const MASK: &str = "•••• ";
const CODE_MASK: &str = "•••";
/// The zero of each script whose digits are read: ASCII, Arabic, Persian, Devanagari, full-width.
const ZEROS: [char; 5] = ['0', '\u{660}', '\u{6f0}', '\u{966}', '０'];
/// In bytes, between two groups of one number.
const WIDEST_GAP: usize = 48;
const DASHES: &str = "-‐‑‒–—―−﹘﹣－ー";
const OTHER_MARKS: &str = ".,/\\_|*·・;:+~．，／＿、";
/// How the ids begin whose digits are no card's: the provider's, Claude's and ours.
#[rustfmt::skip]
const ID_PREFIXES: &[&str] = &[
    "acct", "ch", "cn", "cs", "cus", "dp", "du", "evt", "ii", "il", "in", "msg", "pi", "pm", "po", "py",
    "pyr", "re", "req", "si", "src", "sub", "toolu", "tr", "txn", "wr",
];

#[expect(clippy::expect_used, reason = "a constant pattern, compiled by the tests below")]
static NAMED_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?:^|[^a-zA-Z])(?i-u:(?:cv[cvn]2?|ccv|csc|(?:security|card) code|sicherheitscode",
        r"|cryptogramme)(?: code| number| is| was|[ \t:=#().-]){0,6})：?",
        r"([0-9０-９]{3,4})(?:[^0-9０-９]|$)",
    ))
    .expect("a valid pattern")
});

/// Digits with nothing between them.
struct Group {
    at: Range<usize>,
    /// In ASCII.
    digits: String,
}

/// What stands between two groups of one number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    Space,
    Mark(char),
    /// The line was wrapped, wherever that fell.
    Break,
}

/// Replaces each card number by its last four digits, and each security code by dots.
pub fn mask_cards(text: &str) -> String {
    let groups = groups(text);
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    let mut first = 0;
    while first < groups.len() {
        let before = &text[..groups[first].at.start];
        let is_last_four = before.ends_with(MASK) && groups[first].digits.len() == 4;
        let found = card(text, &groups[first..]).filter(|_| !is_last_four && !is_in_an_id(before));
        let Some((count, digits)) = found else {
            first += 1;
            continue;
        };
        masked.extend([&before[copied..], MASK, &digits[digits.len() - 4..]]);
        first += count;
        copied = groups[first - 1].at.end;
        if let Some(code) = code_after(text, &groups[first - 1..]) {
            masked.extend([&text[copied..groups[first + code].at.start], CODE_MASK]);
            copied = groups[first + code].at.end;
            first += code + 1;
        }
    }
    masked += &text[copied..];
    let has_code = groups.iter().any(|group| matches!(group.digits.len(), 3 | 4));
    if has_code { mask_named_codes(&masked) } else { masked }
}

fn digit(c: char) -> Option<char> {
    let value = |zero: &char| u32::from(c).checked_sub(u32::from(*zero)).filter(|it| *it < 10);
    ZEROS.iter().find_map(value).and_then(|value| char::from_digit(value, 10))
}

fn groups(text: &str) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (at, c) in text.char_indices() {
        let (Some(digit), end) = (digit(c), at + c.len_utf8()) else { continue };
        match groups.last_mut().filter(|group| group.at.end == at) {
            Some(group) => {
                group.at.end = end;
                group.digits.push(digit);
            }
            None => groups.push(Group { at: at..end, digits: digit.into() }),
        }
    }
    groups
}

/// How many leading groups spell a card number, and its digits.
fn card(text: &str, groups: &[Group]) -> Option<(usize, String)> {
    let mut digits = String::new();
    let mut gaps = Vec::new();
    let mut found = None;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            let Some(gap) = gap(&text[groups[index - 1].at.end..group.at.start]) else { break };
            gaps.push(gap);
        }
        if digits.len() + group.digits.len() > 19 {
            break;
        }
        digits.push_str(&group.digits);
        if is_card_number(&digits) && is_grouped_as_a_card(&groups[..=index], &gaps, digits.len()) {
            found = Some((index + 1, digits.clone()));
            // What follows the usual lengths is an expiry date or a code.
            if digits.len() >= 15 {
                break;
            }
        }
    }
    found
}

/// Cards are written in fours and sixes, or with one kind of gap. Dates, times and lists of amounts
/// are not.
fn is_grouped_as_a_card(groups: &[Group], gaps: &[Gap], length: usize) -> bool {
    let mut kinds = gaps.iter().filter(|gap| **gap != Gap::Break);
    let one_kind = kinds.next().is_none_or(|first| kinds.all(|gap| gap == first));
    let even = groups.iter().all(|group| group.digits.len() == groups[0].digits.len());
    groups.iter().rev().skip(1).all(|group| group.digits.len() >= 4)
        || one_kind && (even || matches!(length, 15 | 16))
        || even && groups[0].digits.len() == 1
}

fn gap(between: &str) -> Option<Gap> {
    if between.len() > WIDEST_GAP {
        return None;
    }
    // A model's answer is JSON, in which a line break is two characters.
    let between = between.replace("\\n", "\n");
    let wrapped = between.contains(['\n', '\r']);
    let unseen = |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    let seen =
        between.chars().filter(|c| !(c.is_whitespace() || unseen(*c) || wrapped && *c == '>'));
    let mut marks = seen.map(|c| if DASHES.contains(c) { '-' } else { c });
    let Some(mark) = marks.next() else {
        return Some(if wrapped { Gap::Break } else { Gap::Space });
    };
    let parts = (mark == '-' || OTHER_MARKS.contains(mark)) && marks.all(|other| other == mark);
    parts.then_some(Gap::Mark(mark))
}

/// No card network's numbers begin as years and Unix times do.
fn is_card_number(digits: &str) -> bool {
    let issued =
        matches!(digits.as_bytes(), [b'3'..=b'6' | b'8' | b'9', ..] | [b'2', b'2'..=b'7', ..]);
    let weighted = digits.bytes().rev().enumerate().map(|(place, byte)| {
        let value = u32::from(byte - b'0') << (place % 2);
        value / 10 + value % 10
    });
    digits.len() >= 13 && issued && weighted.sum::<u32>() % 10 == 0
}

fn is_in_an_id(before: &str) -> bool {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let length = before.bytes().rev().take(100).take_while(in_word).count();
    let prefix = before[before.len() - length..].split_once('_');
    prefix.is_some_and(|(prefix, _)| ID_PREFIXES.contains(&prefix))
}

/// Which of the groups after a card's last is a bare security code: the first, or the one after an
/// expiry date.
fn code_after(text: &str, groups: &[Group]) -> Option<usize> {
    let joined = groups.windows(2).take(4);
    let joined = joined.take_while(|pair| gap(&text[pair[0].at.end..pair[1].at.start]).is_some());
    let lengths: Vec<_> = joined.map(|pair| pair[1].digits.len()).collect();
    match lengths[..] {
        [3] | [3, 1 | 2, 2 | 4] => Some(0),
        [4, 3] => Some(1),
        [1 | 2, 2 | 4, 3] => Some(2),
        _ => None,
    }
}

fn mask_named_codes(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    while let Some(code) = NAMED_CODE.captures_at(text, copied).and_then(|found| found.get(1)) {
        masked.extend([&text[copied..code.start()], CODE_MASK]);
        copied = code.end();
    }
    masked + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::mask_cards;

    #[test]
    fn card_numbers_are_masked_however_they_are_grouped() {
        for (typed, masked) in [
            ("card 4242424242424242.", "card •••• 4242."),
            ("card4242424242424242", "card•••• 4242"),
            ("cc_4242424242424242", "cc_•••• 4242"),
            ("4242 4242 4242 4242 12/29", "•••• 4242 12/29"),
            ("order 77 5555-5555-5555-4444", "order 77 •••• 4444"),
            ("3782 822463 10005 and 4000.0566.5566.5556", "•••• 0005 and •••• 5556"),
            ("42 42 42 42 42 42 42 42", "•••• 4242"),
            ("4,000,056,655,665,556", "•••• 5556"),
            ("４０００　０５６６　５５６６　５５５６です", "•••• 5556です"),
            ("> it is 4000 05\n> > 66 5566 5556, thanks", "> it is •••• 5556, thanks"),
            ("6205 5000 0000 0000 004", "•••• 0004"),
        ] {
            assert_eq!(mask_cards(typed), masked);
            assert_eq!(mask_cards(masked), masked);
        }
        for gap in [
            "/", ",", ", ", "_", "\u{a0}", "—", "‑", "−", " - ", "\u{200b}", "\u{ad}", "      ",
            "\t", "\r\n> ", "\\n", " | ",
        ] {
            assert_eq!(
                mask_cards(&["4000", "0566", "5566", "5556"].join(gap)),
                "•••• 5556",
                "{gap:?}"
            );
        }
    }

    #[test]
    fn a_security_code_goes_too() {
        for (typed, masked) in [
            ("4242424242424242 cvc 123", "•••• 4242 cvc •••"),
            ("CVV: 1234, card 4242424242424242", "CVV: •••, card •••• 4242"),
            ("The security code is 987.", "The security code is •••."),
            ("4242 4242 4242 4242 12/29 123", "•••• 4242 12/29 •••"),
            ("4242424242424242|12|2029|123", "•••• 4242|12|2029|•••"),
            ("4242 4242 4242 4242 105", "•••• 4242 •••"),
            ("4242 4242 4242 4242, 129.00 twice", "•••• 4242, 129.00 twice"),
        ] {
            assert_eq!(mask_cards(typed), masked);
        }
    }

    #[test]
    fn other_numbers_are_left_alone() {
        for typed in ["4242424242424241", "ch_4242424242424242", "74242424242424242424242"] {
            assert_eq!(mask_cards(typed), typed);
        }
        // One in ten of each would pass the check digit.
        for n in 10..60 {
            for typed in [
                format!("2026-12-01 2026-12-{n}"),
                format!("30/11/2026 31/12/20{n}"),
                format!("49.00 49.00 49.00 49.{n}"),
                format!("orders 1001, 1002, 1003, 10{n}"),
                format!("at 17985640000{n} ms"),
            ] {
                assert_eq!(mask_cards(&typed), typed);
            }
        }
    }
}
