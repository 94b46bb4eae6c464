//! The words that show what a message is about. English is read most fully.

use super::Question;

/// Whole words or phrases. A star stands for any ending.
type Words = &'static [&'static str];

#[rustfmt::skip]
const REPEAT: Words = &[
    "twice", "double*", "duplicat*", "dupe", "both", "thrice", "triple*", "again", "extra charge*",
    "second charge", "second payment", "second one", "second time", "another charge",
    "more than once", "multiple", "several times", "2x", "x2", "3x", "2 x", "3 x", "overcharg*",
    "doppel*", "zweimal", "zwei mal", "zwei abbuchung*", "deux fois", "doublon", "dos veces",
    "doble", "duplicad*", "duas vezes", "dobro", "due volte", "doppio", "dubbel", "twee keer",
];
const COUNTS: Words = &["two", "2", "three", "3", "four", "deux", "dos", "zwei", "duas", "dois"];
#[rustfmt::skip]
const COUNTED: Words = &[
    "time*", "charge*", "payment*", "debit*", "line*", "transaction*", "notification*", "alert*",
    "withdrawal*", "entries", "amounts", "receipts", "subscriptions", "prélèvements", "paiements",
    "cargos", "cobros", "cobranças", "zahlungen",
];
/// Japanese has no spaces between words.
const REPEAT_IN_JAPANESE: Words = &["二重", "重複", "2回", "二回", "２回", "2度", "二度"];
#[rustfmt::skip]
const WONDERING: Words = &[
    "if", "whether", "might", "may", "maybe", "wonder*", "worried", "not sure", "make sure",
];
#[rustfmt::skip]
const AT_ONE_TIME: Words = &[
    "same day", "same time", "same minute", "minutes apart", "seconds apart", "back to back",
    "twice today", "twice yesterday", "twice this morning", "twice last night", "both today",
    "charges today", "payments today", "alerts today", "at once",
];
const REFUND: Words = &[
    "refund*",
    "money back",
    "reimburs*",
    "back",
    "erstatt*",
    "rückerstatt*",
    "rembours*",
    "reembols*",
];
#[rustfmt::skip]
const AWAITED: Words = &[
    "promis*", "said", "told", "agreed", "confirmed", "where", "waiting", "still", "yet", "never",
    "not received", "haven t", "hasn t", "supposed", "versproch*", "promet*",
];
#[rustfmt::skip]
const CONTESTS: Words = &[
    "agreed to", "too many", "i cancel*", "already cancel*", "after cancel*", "paid off",
    "never ordered", "never signed", "did not order", "didn t order", "unauthori*",
];
#[rustfmt::skip]
const OTHER_REQUEST: Words = &[
    "vat", "tax invoice", "gst invoice", "cancel my", "close my account", "delete my", "ust", "tva",
    "copy of my invoice", "copy of the invoice", "send me an invoice", "send me a receipt",
];
#[rustfmt::skip]
const OTHER_SUBJECT: Words = &[
    "invoice*", "receipt*", "deliver*", "parcel", "package", "shipping", "tracking", "arrived",
    "password", "log in", "login", "sign in", "broken", "damaged", "faulty", "exchange", "cancel*",
    "discount", "coupon", "rechnung", "facture", "factura",
];
#[rustfmt::skip]
const MONEY: Words = &[
    "charg*", "overcharg*", "pay*", "paid", "overpaid", "bill*", "debit*", "refund*", "reimburs*",
    "money", "card*", "bank*", "statement*", "transaction*", "subscription*", "renew*", "invoice*",
    "withdraw*", "deduct*", "fee", "fees", "amount*", "twice", "double*", "duplicat*", "usd", "eur",
    "euro", "euros", "gbp", "dollar*", "quid", "abbuch*", "abgebucht", "belast*", "berechnet",
    "zahl*", "bezahl*", "rechnung*", "erstatt*", "rückerstatt*", "geld", "betrag*", "kreditkarte*",
    "konto*", "abo", "abos", "doppel*", "zweimal", "débit*", "prélev*", "prélèv*", "paie*",
    "factur*", "rembours*", "carte", "banque", "argent", "montant*", "cobr*", "carg*", "paga*",
    "pago*", "pagu*", "reembols*", "tarjeta*", "banco", "dinero", "suscripci*", "importe", "cartão",
    "fatura*", "estorn*", "dinheiro", "assinatura*", "addebit*", "rimbors*", "afgeschreven",
    "betaal*", "receipt*", "taken", "took", "hold", "pending", "credit*", "owe*", "cash", "funds",
    "balance", "overdra*", "disput*", "visa", "mastercard", "amex", "abgezogen", "eingezogen",
    "lastschrift*", "gebühr*", "karte*", "sous", "opération*", "operation*", "relevé",
    "abonnement*", "cuota*", "descont*", "devol*", "cartao", "valor", "pix", "boleto*",
    "mensalidade*",
    // What a picture shows is not known.
    "screenshot*", "attached",
];
#[rustfmt::skip]
const MONEY_IN_JAPANESE: Words = &[
    "請求", "払", "課金", "決済", "返金", "引き落", "引落", "カード", "料", "二重", "円", "お金",
    "おかね", "明細", "金額",
];
/// Common in English, German, French, Spanish or Portuguese, and in few other languages.
#[rustfmt::skip]
const EVERYDAY: Words = &[
    "the", "you", "your", "our", "this", "and", "with", "not", "can", "are", "what", "when", "where",
    "how", "please", "thanks", "ich", "mein*", "ihr*", "und", "nicht", "bitte", "vous", "votre",
    "vos", "mon", "bonjour", "merci", "hola", "gracias", "puedo", "dónde", "cómo", "pedido", "meu",
    "minha", "você*", "não", "obrigad*",
];
/// With the name that the provider has for it, where it can take that kind of payment itself.
#[rustfmt::skip]
const WAYS_OF_PAYING: [(Words, &str); 8] = [
    (&["paypal", "pay pal"], "paypal"),
    (&["klarna"], "klarna"),
    (&["afterpay", "clearpay"], "afterpay_clearpay"),
    (&["amazon pay"], "amazon_pay"),
    (&["cash app"], "cashapp"),
    (&["bank transfer", "wire transfer", "überweisung", "virement"], "customer_balance"),
    (&["app store", "itunes", "google play", "play store", "through apple"], ""),
    (&["venmo", "zelle", "in cash", "by cheque", "by check", "with a gift card", "shop pay"], ""),
];

pub(super) fn read(sentence: &str, question: &mut Question) {
    let lower = sentence.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let spaced = format!(" {} ", words.join(" "));
    let has = |list: Words| list.iter().any(|phrase| holds(&spaced, phrase));
    let counted = words.iter().enumerate().any(|(at, word)| {
        let soon_after = || format!(" {} ", words[at + 1..words.len().min(at + 5)].join(" "));
        COUNTS.contains(word) && COUNTED.iter().any(|noun| holds(&soon_after(), noun))
    });
    let repeat = has(REPEAT) || counted || REPEAT_IN_JAPANESE.iter().any(|it| lower.contains(it));
    // "Why was I charged twice?" takes it as given.
    let only_asks = (sentence.ends_with(['?', '？']) && !has(&["why", "see", "shows", "showing"]))
        || has(WONDERING);
    question.of_money |= has(MONEY)
        || lower.contains(['$', '€', '£', '¥'])
        || MONEY_IN_JAPANESE.iter().any(|it| lower.contains(it));
    question.is_legible |=
        has(EVERYDAY) || has(OTHER_SUBJECT) || lower.contains(|c: char| ('ぁ'..='ん').contains(&c));
    question.of_a_repeat |= repeat;
    question.sees_a_repeat |= repeat && !only_asks;
    question.at_one_time |= has(AT_ONE_TIME);
    question.of_a_refund |= has(REFUND);
    question.awaits_a_refund |= has(&["refund*", "money back", "reimburs*"]) && has(AWAITED);
    question.contests |= has(CONTESTS);
    question.other_request |= has(OTHER_REQUEST);
    question.other_subject |= has(OTHER_SUBJECT);
    question.dated |= has(DATES) || is_dated(&lower);
    for (names, method) in WAYS_OF_PAYING {
        if has(names) && !question.other_ways_of_paying.contains(&method) {
            question.other_ways_of_paying.push(method);
        }
    }
}

/// `spaced` has one space around each word.
fn holds(spaced: &str, phrase: &str) -> bool {
    let (stem, whole) = phrase.strip_suffix('*').map_or((phrase, true), |stem| (stem, false));
    // Few are there at all, and `contains` is far quicker to set up than a search for places.
    spaced.contains(stem)
        && spaced.match_indices(stem).any(|(at, _)| {
            spaced[..at].ends_with(' ') && (!whole || spaced[at + stem.len()..].starts_with(' '))
        })
}

/// "May" is left out, since it is more often a verb.
#[rustfmt::skip]
const DATES: Words = &[
    "today", "yesterday", "last night", "this morning", "monday", "tuesday", "wednesday",
    "thursday", "friday", "saturday", "sunday", "jan", "january", "feb", "february", "march",
    "apr", "april", "june", "july", "aug", "august", "sep", "sept", "september", "oct", "october",
    "nov", "november", "dec", "december",
];

/// Such as 24/12 or 2026-12-24.
fn is_dated(sentence: &str) -> bool {
    sentence.split(|c: char| !c.is_ascii_digit() && !"/-".contains(c)).any(|token| {
        let parts: Vec<usize> = token.split(['/', '-']).map(str::len).collect();
        matches!(parts[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4])
            || (token.contains('/') && matches!(parts[..], [1 | 2, 1 | 2]))
    })
}
