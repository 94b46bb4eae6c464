//! A word, phrase or value, with the part that it plays.

use counterfoil_facts::money::Figure;

use super::clock::Clock;
use super::day::Day;
use super::tag::Tag;
use crate::span::Span;

/// It is read as a card's brand is, once the evidence holds a PayPal payment.
pub const PAYPAL: Value = Value::Brand("paypal");

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub tag: Tag,
    pub value: Value,
    pub span: Span,
    /// It has the form of a past tense.
    pub past: bool,
}

impl Token {
    /// Whether it has `tag`, or is that shade of another.
    pub fn is(&self, tag: Tag) -> bool {
        self.tag == tag || self.value == Value::Shade(tag)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    None,
    /// The word is misspelt, so its tag is a guess.
    Guessed,
    /// The narrower tag under which the vocabulary lists the word.
    Shade(Tag),
    /// A tick, a cross, or an unknown word with a capital inside a sentence.
    Name,
    /// "Settles", "goes through": what happens as a rule or is yet to, and has not been done.
    Habitual,
    Named(Named),
    Figure(Figure),
    Day(Day),
    Clock(Clock),
    /// The number of the order that this payment was for.
    Order(usize),
    Last4(u16),
    Brand(&'static str),
    Count(usize),
    /// So many units of so many seconds.
    Gap(u32, u32),
}

/// What an id stands for, as positions in the evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Named {
    /// Absent for an id that several payments share, such as a customer's.
    pub payment: Option<usize>,
    pub refund: Option<usize>,
}
