//! Reads amounts out of a reply's words.

use counterfoil_facts::money::{Currency, Figure, Unit};

use super::atoms::{Atom, Shape, text_at};
use super::vocabulary::VOCABULARY;

/// "One hundred and twenty dollars". With cents after it, it is left unread.
pub(super) fn spelt(atoms: &[Atom], known: &[Currency]) -> Option<(Figure, usize)> {
    let mut thousands = 0;
    let mut rest = 0_i128;
    let mut next = 0;
    while next < 8 {
        match text_at(atoms, next) {
            "hundred" => rest = rest.max(1) * 100,
            "thousand" => (thousands, rest) = (rest.max(1) * 1000, 0),
            "and" if next > 0 && rest % 100 == 0 => {}
            word => match VOCABULARY.numbers.get(word) {
                Some(number) => rest += i128::from(*number),
                None => break,
            },
        }
        next += 1;
    }
    let is_name = next > 0 && atoms.get(next)?.shape == Shape::Word;
    let (unit, taken) = is_name.then(|| unit(&atoms[next..], known))??;
    next += taken;
    let cents = next + usize::from(text_at(atoms, next) == "and");
    let more = atoms.get(cents).is_some_and(|atom| {
        atom.shape == Shape::Number || VOCABULARY.numbers.contains_key(&atom.text)
    });
    (!more).then_some((
        Figure { value: (thousands + rest) * 1000, point_may_be_decimal: false, unit },
        next,
    ))
}

/// The amount that `atoms` begin with, and how many of them it takes.
pub(super) fn read(atoms: &[Atom], known: &[Currency]) -> Option<(Figure, usize)> {
    let before = unit(atoms, known)
        .filter(|(_, taken)| may_lead(&atoms[0]) && (*taken == 1 || atoms[0].touches(&atoms[1])));
    // "a $5 fee" is not in Australian dollars, and no name of a currency comes before its figure.
    let mut next = before.map_or(0, |(_, taken)| taken);
    let first = atoms.get(next).filter(|atom| atom.shape == Shape::Number)?;
    let mut number = first.text.clone();
    next += 1;
    let spaced = first.text.len() <= 3 && first.text.bytes().all(|byte| byte.is_ascii_digit());
    while spaced && next < 8 && atoms.get(next).is_some_and(|atom| continues(&number, atom)) {
        number.push_str(&atoms[next].text);
        next += 1;
    }
    let mut figure = Figure::bare(&number)?;
    let touches = |at: usize| atoms.get(at).is_some_and(|atom| atoms[at - 1].touches(atom));
    // The dash of `210,–` stands for no cents.
    if matches!(text_at(atoms, next), "," | ".")
        && matches!(text_at(atoms, next + 1), "-" | "—")
        && touches(next)
        && touches(next + 1)
    {
        next += 2;
    }
    if let Some(cents) = cents_after_the_sign(&atoms[next - 1..]) {
        return Some((
            Figure { value: figure.value + 10 * cents, unit: Unit::Code(Currency::EUR), ..figure },
            next + 2,
        ));
    }
    if (text_at(atoms, next) == "k" && touches(next))
        || matches!(text_at(atoms, next), "mil" | "mille")
    {
        figure.value *= 1000;
        next += 1;
    }
    if let Some((value, taken)) = in_myriads(&atoms[next - 1..]) {
        figure.value = value;
        next += taken - 1;
    }
    let opens_the_next = |taken: usize| {
        atoms.get(next + taken).is_some_and(|after| {
            let unit = &atoms[next + taken - 1];
            after.shape == Shape::Number && unit.touches(after) && may_lead(unit)
        })
    };
    let after = unit(&atoms[next..], known).filter(|(_, taken)| !opens_the_next(*taken));
    figure.unit = match (before, after) {
        (Some((sign, _)), Some((name, _))) => both(sign, name),
        (Some((unit, _)), None) | (None, Some((unit, _))) => unit,
        (None, None) => {
            let cents = number.len() > 3 && number.rfind(['.', ',']) == Some(number.len() - 3);
            let clock = matches!(text_at(atoms, next), "am" | "pm" | "%" | "utc" | "gmt");
            return (cents && !clock).then_some((figure, next));
        }
    };
    Some((figure, next + after.map_or(0, |(_, taken)| taken)))
}

/// A currency's name in Japanese always follows its figure.
fn may_lead(unit: &Atom) -> bool {
    unit.shape == Shape::Mark || unit.text.is_ascii()
}

/// The 40 of `92€40`.
fn cents_after_the_sign(atoms: &[Atom]) -> Option<i128> {
    let [whole, sign, cents, ..] = atoms else { return None };
    let is_one_word = sign.text == "€" && whole.touches(sign) && sign.touches(cents);
    cents.text.parse().ok().filter(|_| is_one_word && cents.text.len() == 2)
}

/// `1万2,500` or `5千`, and how many atoms that takes.
fn in_myriads(atoms: &[Atom]) -> Option<(i128, usize)> {
    let mut total = 0;
    let mut next = 0;
    for (mark, factor) in [("万", 10_000), ("千", 1_000)] {
        if text_at(atoms, next + 1) == mark {
            total += Figure::bare(text_at(atoms, next))?.value * factor;
            next += 2;
        }
    }
    let last = atoms.get(next).filter(|atom| next > 0 && atom.shape == Shape::Number);
    let rest = last.and_then(|atom| Figure::bare(&atom.text));
    (next > 0).then(|| (total + rest.map_or(0, |it| it.value), next + usize::from(rest.is_some())))
}

/// The `250,00` of `1 250,00 €`.
fn continues(number: &str, atom: &Atom) -> bool {
    let digits = atom.text.bytes().take_while(u8::is_ascii_digit).count();
    atom.shape == Shape::Number && digits == 3 && !number.contains(['.', ','])
}

/// `$49 CAD` is in Canadian dollars; `€49 USD` is in no currency at all.
fn both(sign: Unit, name: Unit) -> Unit {
    match (sign, name) {
        (Unit::OneOf(signs), Unit::OneOf(names))
            if !names.iter().any(|code| signs.contains(code)) =>
        {
            Unit::OneOf(&[])
        }
        _ => name,
    }
}

fn unit(atoms: &[Atom], known: &[Currency]) -> Option<(Unit, usize)> {
    if let Some((codes, taken)) = VOCABULARY.currencies.longest(atoms) {
        return Some((Unit::OneOf(codes), taken));
    }
    known.iter().find(|code| code.as_str() == text_at(atoms, 0)).map(|code| (Unit::Code(*code), 1))
}
