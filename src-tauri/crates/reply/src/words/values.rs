//! Tags what has a value: a card, a date, a time, an amount, a count or a stretch of time.

use counterfoil_facts::money::Figure;
use counterfoil_facts::payments::Payment;

use super::atoms::{Shape, text_at};
use super::vocabulary::VOCABULARY;
use super::{PAYPAL, Read, Tag, Tagger, Value, clock, day, figure};
use crate::is_paypals;

impl Tagger<'_> {
    pub(super) fn value(&self, at: usize) -> Option<Read> {
        let rest = &self.atoms[at..];
        let text = rest[0].text.as_str();
        let numbers_an_item = rest[0].shape == Shape::Number
            && text.len() <= 2
            && self.starts_line(at)
            && matches!(text_at(rest, 1), "." | ")");
        if numbers_an_item {
            return Some((None, Value::None, 2));
        }
        let masked = matches!(self.before(at), "•" | "*" | "·" | "…" | "●")
            && !self.starts_line(at - 1)
            || (at > 1 && self.before(at) == "." && self.before(at - 1) == ".");
        let figure =
            figure::read(rest, &self.currencies).or_else(|| figure::spelt(rest, &self.currencies));
        if let (4, Ok(last4), None) = (text.len(), text.parse(), figure) {
            let another = self.follows(1, &[Tag::And, Tag::Or]) && self.follows(2, &[Tag::Digits]);
            let linked = self.follows(1, &[Tag::Be, Tag::Colon, Tag::Auxiliary, Tag::Reference]);
            let of_a_card =
                self.follows(1 + usize::from(linked), &[Tag::Ending, Tag::Brand, Tag::Card]);
            let names_a_card =
                self.before(at) == "the" && matches!(text_at(rest, 1), "card" | "visa");
            let of_an_account =
                at > 2 && [self.before(at - 2), self.before(at - 1)] == ["bank", "account"];
            if masked
                || (of_a_card && of_an_account)
                || another
                || names_a_card
                || (of_a_card && !self.follows(2, &[Tag::OtherThing]))
            {
                return Some((Some(Tag::Digits), Value::Last4(last4), 1));
            }
        }
        if let Some((day, taken)) = day::read(rest, self.before(at), self.grounds.now) {
            return Some((Some(Tag::Date), Value::Day(day), taken));
        }
        if let Some((clock, taken)) = clock::read(rest) {
            return Some((Some(Tag::Number), Value::Clock(clock), taken));
        }
        if let Some((figure, taken)) = figure {
            return Some((Some(Tag::Amount), Value::Figure(figure), taken));
        }
        if let Some((brand, taken)) = VOCABULARY.brands.longest(rest) {
            return Some((Some(Tag::Brand), Value::Brand(brand), taken));
        }
        if text == "paypal" && self.grounds.payments.iter().any(is_paypals) {
            // "Your PayPal account" is no other thing than PayPal.
            let taken = 1 + usize::from(matches!(text_at(rest, 1), "account" | "balance"));
            return Some((Some(Tag::Brand), PAYPAL, taken));
        }
        self.number(at)
    }

    /// A count, a stretch of time, or a number that is neither.
    fn number(&self, at: usize) -> Option<Read> {
        let rest = &self.atoms[at..];
        let text = rest[0].text.as_str();
        let next = text_at(rest, 1);
        let numeral = rest[0].shape == Shape::Number;
        let count = if numeral { text.parse().ok() } else { VOCABULARY.numbers.get(text).copied() };
        if let Some(count) = count.filter(|count| next == "times" && *count > 2) {
            return Some((Some(Tag::Times), Value::Count(count as usize), 2));
        }
        let unit = VOCABULARY.durations.get(next.strip_suffix('s').unwrap_or(next));
        if let (Some(&unit), true) = (unit, count.is_some() || matches!(text, "a" | "an" | "few")) {
            let between = matches!(text_at(rest, 2), "apart" | "later" | "earlier");
            match count.or((text != "few").then_some(1)) {
                Some(count) if between => {
                    return Some((Some(Tag::Gap), Value::Gap(count, unit), 3));
                }
                _ if between => return Some((Some(Tag::Number), Value::None, 3)),
                _ if count.is_some() => return Some((Some(Tag::Number), Value::None, 2)),
                _ => {}
            }
        }
        if VOCABULARY.words.longest(rest).is_some() {
            return None;
        }
        let labelled =
            self.before(at) == "#" || self.follows(1, &[Tag::Reference, Tag::OtherThing]);
        let is_its_order = |payment: &Payment| payment.order.as_deref() == Some(text);
        if labelled && let Some(index) = self.grounds.payments.iter().position(is_its_order) {
            return Some((Some(Tag::Number), Value::Order(index), 1));
        }
        match count {
            // "Attempt two", "Payment 1".
            Some(place @ 1..=3) if self.follows(1, &[Tag::Payment, Tag::Entry]) && next != "of" => {
                Some((
                    Some([Tag::First, Tag::Second, Tag::Third][place as usize - 1]),
                    Value::None,
                    1,
                ))
            }
            Some(count @ 1..=24)
                if !(numeral && labelled
                    || matches!(next, "business" | "working" | "to" | "or" | "am" | "pm")) =>
            {
                Some((Some(Tag::Count), Value::Count(count as usize), 1))
            }
            _ if numeral => {
                let figure = Figure::bare(text).filter(|_| !labelled);
                Some((Some(Tag::Number), figure.map_or(Value::None, Value::Figure), 1))
            }
            _ => count.map(|_| (Some(Tag::Number), Value::None, 1)),
        }
    }
}
