//! Each sentence of each catalogue, as fixed words around gaps.

use std::sync::OnceLock;

use super::label::Written;
use super::say::{Class, Say};
use super::statement::{PaidWith, paypal, purchase};
use crate::catalogue;
use crate::language::Language;
use crate::span::Span;

const LONGEST_VALUE: usize = 48;
/// Stands for any count above one.
const SEVERAL: usize = 7_777;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Amount,
    Other,
    Date,
    Count,
    Brand,
    Last4,
    Order,
    Product,
    Trace,
    Timeline,
    Plan,
    Price,
    Every,
    Started,
    Rank,
    OtherPlan,
    OtherPrice,
    OtherEvery,
}

#[derive(PartialEq)]
enum Piece {
    Letter(char),
    Gap(Slot),
}

pub(super) struct Pattern {
    pub say: Say,
    pub language: Language,
    /// It names a bank account, where others name a card.
    pub of_an_account: bool,
    pub by_paypal: bool,
    pieces: Vec<Piece>,
}

pub(super) fn patterns(language: Language) -> &'static [Pattern] {
    static PATTERNS: [OnceLock<Vec<Pattern>>; Language::ALL.len()] = [const { OnceLock::new() }; _];
    PATTERNS[language as usize]
        .get_or_init(|| Say::ALL.iter().flat_map(|say| variants(*say, language)).collect())
}

impl Slot {
    const ALL: [Self; 18] = {
        use Slot::*;
        [
            Amount, Other, Date, Count, Brand, Last4, Order, Product, Trace, Timeline, Plan, Price,
            Every, Started, Rank, OtherPlan, OtherPrice, OtherEvery,
        ]
    };

    /// A character of no script, which stands for the value while a message is written out.
    fn mark(self) -> char {
        char::from_u32(0xE000 + self as u32).unwrap_or_default()
    }
}

/// With and without a card, PayPal, an order, a product and a count, where the message has them.
fn variants(say: Say, language: Language) -> Vec<Pattern> {
    if say.class() == Class::Billing {
        return billing_variants(say, language);
    }
    let [amount, other, date, count, brand, last4, order, product, trace, timeline, ..] =
        Slot::ALL.map(|slot| slot.mark().to_string());
    let id = say.id();
    let write_by = |by_paypal: bool, number: usize, part: &str| {
        let arguments = [
            ("amount", amount.as_str().into()),
            ("other", other.as_str().into()),
            ("date", date.as_str().into()),
            ("trace", trace.as_str().into()),
            ("timeline", timeline.as_str().into()),
            ("count", number.into()),
            ("with", part.into()),
            ("purchase", part.into()),
        ];
        let arguments = [&arguments[..], &paypal(language, by_paypal)].concat();
        catalogue::text(language, &id, &arguments).replace(&SEVERAL.to_string(), &count)
    };
    let write = |number, part| write_by(false, number, part);
    let ways: &[bool] =
        if write_by(true, 1, "") == write(1, "") { &[false] } else { &[false, true] };
    let with =
        |brand, is_card| (PaidWith { brand, is_card, last4: &last4 }.text(language), !is_card);
    let of =
        |order: Option<&str>, product: Option<&str>| (purchase(language, order, product), false);
    let parts = match say {
        Say::About | Say::OneFor => {
            vec![of(Some(&order), Some(&product)), of(Some(&order), None), of(None, Some(&product))]
        }
        _ if write(1, "\0").contains('\0') => {
            vec![with(None, true), with(None, false), with(Some(&brand), true), Default::default()]
        }
        _ => vec![Default::default()],
    };
    let numbers: &[usize] = match say {
        Say::ManyTimes => &[SEVERAL],
        _ if write(1, "") != write(SEVERAL, "") => &[1, SEVERAL],
        _ => &[1],
    };
    let mut patterns = Vec::new();
    for number in numbers {
        for &(ref part, of_an_account) in &parts {
            patterns.extend(ways.iter().map(|&by_paypal| {
                let pieces = write_by(by_paypal, *number, part).chars().map(piece).collect();
                Pattern { say, language, of_an_account, by_paypal, pieces }
            }));
        }
    }
    patterns
}

/// With and without a plan's name, a price and a rank.
fn billing_variants(say: Say, language: Language) -> Vec<Pattern> {
    let mark = |slot: Slot| slot.mark().to_string();
    let mut texts = Vec::new();
    for has in 0..16 {
        let mark_if = |bit: u8, slot| if has & bit == 0 { String::new() } else { mark(slot) };
        let needs_a_price = matches!(say, Say::Continues | Say::AskWhichPlan);
        let one = Written {
            plan: mark_if(1, Slot::Plan),
            price: if needs_a_price { mark(Slot::Price) } else { mark_if(2, Slot::Price) },
            every: mark(Slot::Every),
            started: mark(Slot::Started),
            rank: mark_if(4, Slot::Rank),
        };
        let other = Written {
            plan: mark_if(8, Slot::OtherPlan),
            price: mark(Slot::OtherPrice),
            every: mark(Slot::OtherEvery),
            ..Written::default()
        };
        let values = [("amount", Slot::Amount), ("other", Slot::Other), ("date", Slot::Date)];
        let values = values.map(|(name, slot)| (name, mark(slot)));
        let arguments = values.into_iter().chain(one.parts(&other, language));
        let arguments: Vec<_> = arguments.map(|(name, text)| (name, text.into())).collect();
        texts.push(catalogue::text(language, &say.id(), &arguments));
    }
    texts.sort();
    texts.dedup();
    let pieces = texts.iter().map(|text| text.chars().map(piece).collect());
    pieces
        .map(|pieces| Pattern { say, language, of_an_account: false, by_paypal: false, pieces })
        .collect()
}

fn piece(c: char) -> Piece {
    match Slot::ALL.into_iter().find(|slot| slot.mark() == c) {
        Some(slot) => Piece::Gap(slot),
        None => Piece::Letter(plain(c)),
    }
}

/// Keyboards and mail programs swap these freely.
pub(super) fn plain(c: char) -> char {
    match c {
        '\u{a0}' | '\u{202f}' => ' ',
        '’' => '\'',
        _ => c,
    }
}

/// Says whether a stretch of the text can be the value of a slot.
pub(super) type Fits<'a> = &'a dyn Fn(Slot, Span) -> bool;

impl Pattern {
    /// Where the sentence that begins at `start` ends, and what stands in its gaps.
    pub fn read(
        &self,
        chars: &[char],
        start: usize,
        fits: Fits<'_>,
    ) -> Option<(usize, Vec<(Slot, Span)>)> {
        let mut gaps = Vec::new();
        read_on(&self.pieces, chars, start, fits, &mut gaps).map(|end| (end, gaps))
    }
}

fn read_on(
    pieces: &[Piece],
    chars: &[char],
    mut at: usize,
    fits: Fits<'_>,
    gaps: &mut Vec<(Slot, Span)>,
) -> Option<usize> {
    for (index, piece) in pieces.iter().enumerate() {
        let slot = match piece {
            Piece::Letter(letter) if chars.get(at).is_some_and(|c| plain(*c) == *letter) => {
                at += 1;
                continue;
            }
            Piece::Letter(_) => return None,
            Piece::Gap(slot) => *slot,
        };
        let rest = &pieces[index + 1..];
        let room = chars[at..].iter().take(LONGEST_VALUE).take_while(|c| **c != '\n').count();
        return (at + 1..=at + room).find_map(|end| {
            let span = Span { start: at, end };
            let before = gaps.len();
            if !begins(rest, &chars[end..]) || !fits(slot, span) {
                return None;
            }
            gaps.push((slot, span));
            let read = read_on(rest, chars, end, fits, gaps);
            if read.is_none() {
                gaps.truncate(before);
            }
            read
        });
    }
    Some(at)
}

/// Whether the fixed words up to the next gap are there. It is cheaper than reading a value.
fn begins(pieces: &[Piece], chars: &[char]) -> bool {
    let fixed = pieces.iter().take_while(|piece| matches!(piece, Piece::Letter(_)));
    fixed
        .enumerate()
        .all(|(at, piece)| chars.get(at).is_some_and(|c| *piece == Piece::Letter(plain(*c))))
}
