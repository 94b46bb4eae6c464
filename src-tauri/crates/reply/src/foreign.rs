//! Prose that the English rules cannot read. Its ids and figures are checked, and a person confirms
//! the rest, once.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use counterfoil_facts::money::{Currency, Figure, Money};
use counterfoil_facts::payments::{Card, Payment, Subscription};
use unicode_normalization::UnicodeNormalization;

use crate::catalogue::{NUMBER_WORDS, PAYMENT_WORDS, WordList};
use crate::report::Report;
use crate::sentences::Sentence;
use crate::span::Span;
use crate::words::{Tag, Token, Value, billed};
use crate::{Grounds, ProblemKind, message};

/// With more payments than this, the sum of some two of them is no evidence for anything.
const MOST_PAIRED: usize = 12;
/// How far from four digits a word may stand that makes them a card's.
const BEFORE: usize = 32;
const AFTER: usize = 12;

static PRICE_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("price-words"));
static CARD_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("card-words"));

/// Whether these sentences, taken together, are in another language.
pub fn is_foreign(prose: &[&Sentence<'_>], chars: &[char]) -> bool {
    let tokens = || prose.iter().flat_map(|sentence| sentence.tokens);
    let words =
        tokens().filter(|token| chars[token.span.start].is_alphabetic() && token.tag != Tag::Id);
    let is_unknown = |token: &&Token| {
        let is_unlisted = matches!(token.tag, Tag::Unknown | Tag::UnknownPast | Tag::Foreign);
        (is_unlisted && !token.is(Tag::Harmless)) || token.value == Value::Guessed
    };
    let unknown = words.clone().filter(is_unknown);
    let is_more_than_names = unknown.clone().any(|token| token.value != Value::Name);
    let text = || {
        let spans = prose.iter().map(|it| chars[it.span.start..it.span.end].iter().chain(&[' ']));
        spans.flatten().collect::<String>()
    };
    is_more_than_names && unknown.count() * 3 > words.count() && !message::looks_english(&text())
}

pub fn check(
    unread: &[&Sentence<'_>],
    chars: &[char],
    grounds: &Grounds<'_>,
    report: &mut Report<'_>,
) {
    if unread.is_empty() {
        return;
    }
    let amounts = amounts_in(grounds);
    let currencies: HashSet<Currency> = amounts.iter().map(|money| money.currency).collect();
    let is_known = |figure: Figure| {
        let readings = [figure, Figure { point_may_be_decimal: true, ..figure }];
        let is_in = |currency: &Currency| {
            let thousandths = Money::new(i64::try_from(figure.value / 1000).ok()?, *currency);
            let read = [figure.in_currency(*currency), Some(thousandths)].into_iter().flatten();
            read.filter(|money| amounts.contains(money))
                .find(|money| readings.iter().any(|it| it.is(*money)))
        };
        figure.is_zero() || currencies.iter().any(|it| is_in(it).is_some())
    };
    for sentence in unread {
        for (at, token) in sentence.tokens.iter().enumerate() {
            match token.value {
                Value::Figure(figure) if token.tag == Tag::Amount && figure.has_currency() => {
                    let with_cents = cents_after(&sentence.tokens[at + 1..], chars)
                        .map(|cents| Figure { value: figure.value + 10 * cents, ..figure });
                    if !is_known(figure) && !with_cents.is_some_and(is_known) {
                        unknown_amount(token.span, chars, report);
                    }
                }
                _ => check_card(token, chars, grounds, report),
            }
        }
    }
    report.confirm_once(unread.iter().map(|sentence| sentence.span).collect());
}

/// As in English, it blocks only where it is said of a payment or an order, and could be no price or voucher.
fn unknown_amount(span: Span, chars: &[char], report: &mut Report<'_>) {
    let (before, after) = span.in_its_sentence(chars);
    let sentence = format!("{before} {after}");
    let is_of_a_payment = PAYMENT_WORDS.occurs_in(&sentence) || NUMBER_WORDS.occurs_in(&sentence);
    if is_of_a_payment && !PRICE_WORDS.occurs_in(&sentence) {
        let why = "No payment, refund or total in the evidence has this amount.";
        report.block(ProblemKind::WrongAmount, span, why, None);
    } else {
        report.review(
            ProblemKind::WrongAmount,
            span,
            "The evidence does not show this amount. Confirm it.",
        );
    }
}

/// The 50 of "35 livres 50" or of "35 Pfund und 50 Pence".
fn cents_after(tokens: &[Token], chars: &[char]) -> Option<i128> {
    let numbers = tokens.iter().take(2).filter_map(|token| text_of(token.span, chars).parse().ok());
    numbers.into_iter().find(|cents| (1..100).contains(cents))
}

fn text_of(span: Span, chars: &[char]) -> String {
    chars[span.start..span.end].iter().copied().nfkc().collect()
}

/// Every figure that a true reply could give: of one payment, of a finding's, or of all.
fn amounts_in(grounds: &Grounds<'_>) -> HashSet<Money> {
    let measures: [fn(&Payment) -> i64; 7] = [
        |payment| payment.amount,
        |payment| payment.captured,
        |payment| payment.captured.saturating_sub(payment.refunded()),
        |payment| payment.captured.saturating_sub(payment.refundable()),
        Payment::refunded,
        Payment::refundable,
        Payment::released,
    ];
    let mut amounts = HashSet::new();
    let mut add_up = |group: &[&Payment]| {
        for currency in group.iter().map(|it| it.currency).collect::<HashSet<_>>() {
            let alike = || group.iter().filter(|it| it.currency == currency);
            let sums = measures.map(|of| alike().fold(0_i64, |sum, it| sum.saturating_add(of(it))));
            amounts.extend(sums.map(|sum| Money::new(sum, currency)));
        }
    };
    let all: Vec<&Payment> = grounds.payments.iter().collect();
    add_up(&all);
    for (at, payment) in all.iter().enumerate() {
        add_up(&[payment]);
        let earlier = if all.len() <= MOST_PAIRED { &all[..at] } else { &[] };
        earlier.iter().for_each(|other| add_up(&[other, payment]));
    }
    for finding in grounds.findings.iter().take(MOST_PAIRED) {
        let named: HashSet<_> = finding.payments.iter().collect();
        add_up(&all.iter().copied().filter(|it| named.contains(&it.id)).collect::<Vec<_>>());
    }
    for payment in grounds.payments {
        let refunds = payment.refunds.iter().map(|refund| refund.amount);
        let parts = refunds.chain(payment.disputes.iter().map(|dispute| dispute.amount));
        amounts.extend(parts.map(|amount| Money::new(amount, payment.currency)));
        let twice = |it: Money| Money::new(it.amount.saturating_mul(2), it.currency);
        amounts.extend(payment.presented.into_iter().flat_map(|it| [it, twice(it)]));
    }
    amounts.extend(billed(grounds));
    amounts.extend(prices(grounds));
    amounts.extend(grounds.proposed.iter().map(|(_, money)| *money));
    amounts
}

/// The parts and the sums of what `billed` gives.
fn prices(grounds: &Grounds<'_>) -> Vec<Money> {
    let mut prices = Vec::new();
    let mut in_all = HashMap::<Currency, i64>::new();
    for Money { amount, currency } in grounds.subscriptions.iter().filter_map(Subscription::price) {
        let sum = in_all.entry(currency).or_default();
        *sum = sum.saturating_add(amount);
    }
    prices.extend(in_all.into_iter().map(|(currency, sum)| Money::new(sum, currency)));
    for item in grounds.subscriptions.iter().flat_map(|it| &it.items) {
        let line =
            |unit: Money| Money::new(unit.amount.saturating_mul(item.quantity), unit.currency);
        prices.extend(item.price.into_iter().flat_map(|unit| [unit, line(unit)]));
    }
    for invoice in grounds.subscriptions.iter().flat_map(|it| it.invoices.iter().flatten()) {
        let parts = [invoice.paid, invoice.money.amount.saturating_sub(invoice.paid)];
        prices.extend(parts.map(|part| Money::new(part, invoice.money.currency)));
    }
    let total = |it: &Payment| Some(Money::new(it.billing.bill()?.total?, it.currency));
    prices.extend(grounds.payments.iter().filter_map(total));
    prices
}

fn check_card(token: &Token, chars: &[char], grounds: &Grounds<'_>, report: &mut Report<'_>) {
    let Span { start, end } = token.span;
    if end - start != 4 || !chars[start..end].iter().all(|c| c.is_numeric()) {
        return;
    }
    let digits = text_of(token.span, chars);
    let is_evidence =
        |it: &Payment| it.last4() == Some(&digits) || it.order.as_ref() == Some(&digits);
    let this_year = grounds.now.date().year();
    let is_a_year = digits.parse().is_ok_and(|year: i16| year.abs_diff(this_year) <= 10);
    if !is_a_year && is_a_cards(token.span, chars) && !grounds.payments.iter().any(is_evidence) {
        let why = "No payment in the evidence was made with a card that ends in these digits.";
        report.block(ProblemKind::WrongCard, token.span, why, None);
    }
}

/// By the words beside it, as far as the next number or the end of the sentence.
fn is_a_cards(Span { start, end }: Span, chars: &[char]) -> bool {
    let is_near = |c: &&char| !c.is_numeric() && !"\n。".contains(**c);
    let before: Vec<char> =
        chars[..start].iter().rev().take(BEFORE).take_while(is_near).copied().collect();
    let before: String = before.into_iter().rev().nfkc().collect();
    let after: String = chars[end..].iter().take(AFTER).take_while(is_near).collect();
    let after = after.split(['.', ',', '、', ')', '）']).next().unwrap_or_default();
    let is_masked = before.trim_end().ends_with(['•', '*', '·', '●'])
        || before.to_lowercase().trim_end_matches([' ', '-']).ends_with("xx");
    let this_sentence = before.trim_end_matches(['.', ' ']).rsplit(". ").next().unwrap_or_default();

    let has_brand = Card::BRANDS.iter().any(|(_, name)| this_sentence.contains(name));
    let is_named = has_brand || CARD_WORDS.occurs_in(this_sentence) || CARD_WORDS.occurs_in(after);
    let last_words: String =
        before.chars().skip(before.chars().count().saturating_sub(20)).collect();
    let is_another_number =
        NUMBER_WORDS.occurs_in(&last_words) && !CARD_WORDS.occurs_in(&last_words);
    is_masked || (is_named && !is_another_number)
}
