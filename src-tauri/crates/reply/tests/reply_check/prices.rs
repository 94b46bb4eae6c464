//! Amounts that are no payment's.

use counterfoil_facts::payments::{Bill, Billing, InvoiceStatus};
use counterfoil_reply::Verdict::{Block, Pass, Review};
use counterfoil_reply::{Grounds, Language, ProblemKind, check};

use crate::ledgers::grounds;
use crate::rules::expect;
use crate::subscribers::{Subscriber, dollars};

#[test]
fn in_other_languages_whatever_the_evidence_prices_is_a_known_amount() {
    let mut subscriber = Subscriber::twins().invoiced(InvoiceStatus::Open).extra(|it| {
        (it.items[0].price, it.items[0].quantity) = (Some(dollars(7)), 5);
        it.invoices.as_mut().unwrap()[0].paid = 400;
    });
    subscriber.payments[0].billing =
        Billing::Invoiced(Bill { total: Some(4400), ..Bill::default() });
    let known = subscriber.grounds(Language::En);
    let text = |whole| format!("Die Zahlung dafür beträgt bei Ihnen {whole},00 $.");
    // A seat, five seats, both subscriptions, an invoice, the rest of it, and another invoice.
    for whole in [7, 35, 65, 12, 8, 44] {
        let kinds: Vec<_> = check(&text(whole), &known).problems.iter().map(|it| it.kind).collect();
        assert_eq!(kinds, [ProblemKind::OtherLanguage], "{whole}");
    }
    expect(&known, &[(&text(9), Block)]);
}

#[test]
fn in_other_languages_a_price_or_a_voucher_is_confirmed_by_itself() {
    let known = grounds("settled-twice");
    for text in [
        "Der Pro-Tarif kostet 25,00 $ im Monat.",
        "Wir schenken Ihnen einen Gutschein über 25,00 $.",
        "Die Lampe gibt es bei uns für 25,00 $.",
        "Votre paiement comprend 25,00 $ de frais de livraison.",
        "El precio del plan que ha pagado es de 25,00 $.",
        "Enviamos para você um cupom de US$ 25,00.",
        "プランの価格は月額$25.00です。",
    ] {
        let problems = check(text, &known).problems;
        let found: Vec<_> = problems.iter().map(|it| (it.kind, it.verdict)).collect();
        let wanted = [(ProblemKind::OtherLanguage, Review), (ProblemKind::WrongAmount, Review)];
        assert_eq!(found, wanted, "{text}");
    }
    let of_payments = [
        "Wir haben Ihnen 25,00 $ erstattet.",
        "Wir haben 25,00 $ am 3. Dezember von Ihrer Karte abgebucht.",
        "Der Preis ist unverändert. Wir haben Ihnen 25,00 $ erstattet.",
        "Nous vous avons remboursé 25,00 $.",
        "Le hemos cobrado 25,00 $ en su tarjeta.",
        "Fizemos o estorno de US$ 25,00 para você.",
        "$25.00を返金いたしました。",
    ];
    expect(&known, &of_payments.map(|text| (text, Block)));
}

#[test]
fn a_proposed_refund_is_held_to_its_own_amount() {
    let known = grounds("settled-twice");
    let second = known.payments[1].id.clone();
    let proposed = [(second.clone(), dollars(20))];
    expect(
        &Grounds { requested: &[second], proposed: &proposed, ..known },
        &[
            ("I have requested a refund of $20.00.", Pass),
            ("I have asked for a refund of the $120.00 payment.", Pass),
            ("Once it is approved, we will refund $20.00.", Pass),
            ("I have requested a refund of $120.00.", Review),
            ("Once it is approved, we will refund $120.00.", Review),
            ("I have requested a refund of $25.00.", Block),
            ("We have refunded $20.00.", Block),
            ("Wir haben für Sie eine Erstattung von 20,00 $ beantragt.", Review),
        ],
    );
}
