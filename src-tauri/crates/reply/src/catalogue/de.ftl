## The frame

greeting = Guten Tag, { $name }!
greeting-nameless = Guten Tag!
signature =
    Mit freundlichen Grüßen
    Ihr Kundenservice
references = Referenz: { $ids }
subject = Zu Ihrer Zahlung

## Parts of sentences

amount-usd = { $number }{"\u00A0"}$
amount-eur = { $number }{"\u00A0"}€
amount-gbp = { $number }{"\u00A0"}£
amount-jpy = { $number }{"\u00A0"}¥
amount-brl = { $number }{"\u00A0"}R$
amount = { $number }{"\u00A0"}{ $code }
first-of-month = 1
with-brand = {" "}({ $brand }, Endziffern { $last4 })
with-card = {" "}(Karte mit den Endziffern { $last4 })
with-account = {" "}(Konto mit den Endziffern { $last4 })
paypal = PayPal-
via-paypal = {" "}über PayPal
purchase-order = die Bestellung { $order }
purchase-product = „{ $product }“
purchase-both = die Bestellung { $order }, „{ $product }“
span-days = { $span } { $last ->
    [one] Tag
   *[other] Tage
}
span-business-days = { $span } { $last ->
    [one] Werktag
   *[other] Werktage
}
span-weeks = { $span } { $last ->
    [one] Woche
   *[other] Wochen
}
subscription = Abonnement
subscription-named = Abonnement „{ $plan }“
subscription-ranked = { $rank } Abonnement
subscription-ranked-named = { $rank } Abonnement „{ $plan }“
ranks = erstes, zweites, drittes, viertes, fünftes, sechstes, siebtes, achtes, neuntes
began = {" "}(abgeschlossen am { $date })
price-began = {" "}({ $price }, abgeschlossen am { $date })
price = { $amount } { $every }
choice = das für { $price }
choice-named = „{ $plan }“ für { $price }
every-day = { $count ->
    [1] pro Tag
   *[other] alle { $count } Tage
}
every-week = { $count ->
    [1] pro Woche
   *[other] alle { $count } Wochen
}
every-month = { $count ->
    [1] pro Monat
   *[other] alle { $count } Monate
}
every-year = { $count ->
    [1] pro Jahr
   *[other] alle { $count } Jahre
}

## Words that are looked for

claim-words = erstatt*, zahl*, abbuch*, abgebucht, belast*, geld*, gutschrift*, gutgeschrieben, storn*, überwies*, überweis*, doppelt*, zweimal, zurück*, genehmigt, erledigt, kostenlos, rechnung*, karte, konto, wir, sie, ihr, ihre, ihnen, ist, sind, wurde, wurden, wird, haben, nicht, kein*, passwort*
plan-words = kündig*, beendet, endet, abgelaufen, erlassen, aktiv
payment-words = zahl*, buch*, belast*, erstatt*, gutschr*, gutgeschrieben, überwies*, überweis*, zurück*, betrag*, beträge*, summe*, gesamt*, geld*, eingezogen, einzug, lastschrift*, transaktion*, reserv*, vormerk*, vorgemerkt, autoris*, storn*, rechn*, kauf*, umsatz, umsätze
price-words = preis*, tarif*, kostet, kosten, gebühr*, steuer*, mwst, versand*, porto, gutschein*, rabatt*
card-words = karte*, endet, enden, endend*, endung, endziffer*, endnummer*, ziffern, stellen
number-words = bestell*, ticket*, vorgang*, auftrag*, rechnung*, telefon*, kundennummer, durchwahl
goods-words = sendung*, paket*, lieferung*, seriennummer, gutschein*
reference-words = referenz*
sign-offs = danke, vielen dank, danke im voraus, vielen dank im voraus, gruß, gruss, grüße, viele grüße, viele gruesse, beste grüße, liebe grüße, freundliche grüße, grüsse, herzliche grüße, mit freundlichen grüßen, mit freundlichen grüssen, mfg, lg, vg
introductions = mein name ist, ich heiße
not-names = gmbh, ag, kg, buchhaltung, gesendet, bitte, schön, sehr, frohe, frohes, schöne, schönen, schönes, guten, abteilung
wrote = schrieb
titles = herr, frau, mag

## Answers

twice = Der Betrag wurde Ihnen doppelt berechnet, und das tut mir leid.
yes-twice = Ja, der Betrag wurde Ihnen doppelt berechnet, und das tut mir leid.
many-times = Der Betrag wurde Ihnen { $count }-mal berechnet, und das tut mir leid.
not-twice = Ihnen wurde nichts doppelt berechnet.
no-not-twice = Nein, Ihnen wurde nichts doppelt berechnet.
only-one-found = Im geprüften Zeitraum habe ich nur eine Zahlung gefunden.
was-a-hold = Einer der Posten, die Sie sehen, war nur eine vorübergehende Reservierung.
attempt-failed = Einer der Versuche ist fehlgeschlagen, und dabei wurde nichts abgebucht.
two-subscriptions = Es sieht so aus, als hätten Sie mehr als ein Abonnement.
will-recur = Solange beide Abonnements aktiv sind, wiederholt sich das bei jeder Verlängerung.
renewals = Das sind offenbar regelmäßige Zahlungen, jede für einen eigenen Abrechnungszeitraum.
separate-orders = Jede dieser Zahlungen gehört offenbar zu einer eigenen Bestellung.
old-subscription = Es tut mir leid, dass Ihr altes Abonnement noch berechnet wurde.
sorry-refund-failed = Leider ist die Erstattung fehlgeschlagen.
in-dispute = Über Ihre Bank wurde eine Reklamation eröffnet, deshalb gilt hier das Verfahren Ihrer Bank.
in-paypal-dispute = Bei PayPal ist ein Fall offen, deshalb gilt hier das Verfahren von PayPal.
paypal-is-late = Es kann einige Stunden dauern, bis eine PayPal-Zahlung in unseren Unterlagen erscheint.
still-checking = Wir prüfen das noch, und die Wartezeit tut mir leid.
had-two = Bei Ihnen liefen zwei Abonnements gleichzeitig, und das tut mir leid.
refund-completed = Ihre Erstattung ist jetzt abgeschlossen.

## Payments

about = Es geht um { $purchase }.
one-for = Eine Zahlung über { $amount } war für { $purchase }.
taken = { $count ->
    [one] Ihre { $paypal }Zahlung über { $amount } haben wir am { $date } erhalten{ $with }.
   *[other] Wir haben am { $date } insgesamt { $count } { $paypal }Zahlungen über je { $amount } erhalten{ $with }.
}
held = { $count ->
    [one] Am { $date } wurden { $amount } vorübergehend{ $via } reserviert{ $with }, aber nicht abgebucht.
   *[other] Am { $date } gab es { $count } vorübergehende Reservierungen über je { $amount }{ $via }{ $with }, aber keine Abbuchung dafür.
}
hold-released = { $count ->
    [one] Die Reservierung über { $amount } vom { $date }{ $via }{ $with } wurde aufgehoben, ohne dass etwas abgebucht wurde.
   *[other] Die { $count } Reservierungen über je { $amount } vom { $date }{ $via }{ $with } wurden aufgehoben, ohne dass etwas abgebucht wurde.
}
hold-expired = Die Reservierung über { $amount } vom { $date }{ $via }{ $with } ist abgelaufen, ohne dass etwas abgebucht wurde.
processing = Ihre { $paypal }Zahlung über { $amount } vom { $date }{ $with } wird noch verarbeitet.
failed = Ein Zahlungsversuch über { $amount } am { $date }{ $via }{ $with } ist fehlgeschlagen.
disputed = Ihre { $paypal }Zahlung über { $amount } vom { $date }{ $with } wurde reklamiert.
checking = Die { $paypal }Zahlung über { $amount } vom { $date }{ $with } prüfen wir noch.
part-taken = Es wurden nur { $amount } abgebucht, und die übrigen { $other } wurden freigegeben.
shown-as = Auf Ihrer Abrechnung können die { $amount } als { $other } erscheinen.

## Refunds

refunded = { $count ->
    [one] Wir haben Ihnen { $amount } am { $date }{ $via } erstattet{ $with }.
   *[other] Wir haben Ihnen am { $date } insgesamt { $count } Zahlungen über je { $amount }{ $via } erstattet{ $with }.
}
refund-pending = { $count ->
    [one] Ihre Erstattung über { $amount }{ $with } ist{ $via } veranlasst, aber noch nicht abgeschlossen.
   *[other] Ihre { $count } Erstattungen über je { $amount }{ $with } sind{ $via } veranlasst, aber noch nicht abgeschlossen.
}
refund-started = { $count ->
    [one] Eine Erstattung über { $amount } wurde veranlasst.
   *[other] Es wurden { $count } Erstattungen über je { $amount } veranlasst.
}
refund-waits = Für Ihre Erstattung über { $amount } fehlen noch Angaben von Ihnen.
refund-failed = Eine Erstattung über { $amount } vom { $date } hat Sie nicht erreicht.
refund-canceled = Eine Erstattung über { $amount } vom { $date } wurde abgebrochen.
trace = Ihre Bank kann die Erstattung mit der Referenz { $trace } nachverfolgen.

## Subscriptions

we-cancelled = Wir haben Ihr { $subscription } gekündigt.
was-cancelled = Ihr { $subscription } wurde am { $date } gekündigt.
is-cancelled = Ihr { $subscription } ist gekündigt.
will-end = Ihr { $subscription } endet am { $date } und verlängert sich nicht mehr.
set-to-end = Ihr { $subscription } läuft aus.
continues = Ihr { $unpriced } läuft für { $price } weiter.
is-active = Ihr { $subscription } ist weiterhin aktiv.
invoice-voided = Die offene Rechnung über { $amount } vom { $date } für Ihr { $unpriced } wurde storniert, Sie müssen sie also nicht bezahlen.
pro-rata = Die { $amount } sind der Anteil Ihrer Zahlung über { $other }, der auf die Zeit entfällt, in der beide Abonnements liefen.
ask-which-plan = Welches Abonnement möchten Sie behalten: { $choice } oder { $other_choice }?
ask-cancel = Sie haben zwei Abonnements mit demselben Tarif: Dürfen wir das zweite kündigen und Ihnen erstatten, was Sie gegebenenfalls doppelt bezahlt haben?

## What the customer will see

refund-shows = Meist dauert es { $timeline }, bis eine Erstattung auf der Abrechnung erscheint.
pending-shows = Ist eine Erstattung abgeschlossen, dauert es meist { $timeline }, bis sie auf der Abrechnung erscheint.
hold-goes = Es kann bis zu { $timeline } dauern, bis Ihre Bank den zusätzlichen Posten entfernt.
paypal-refund-goes = Die Erstattung einer PayPal-Zahlung geht über PayPal an das Zahlungsmittel zurück, mit dem Sie bezahlt haben.
paypal-hold-goes = PayPal zeigt die Reservierung möglicherweise noch eine Weile an.
reversal = Die Erstattung erfolgte als Storno, daher entfernt Ihre Bank wahrscheinlich den ursprünglichen Posten, statt eine Gutschrift zu zeigen.
provider-writes = Dazu schreibt Ihnen unser Zahlungsdienstleister; wenn Sie bei dessen Nachricht unsicher sind, antworten Sie bitte zuerst hier.

## Sentences that claim nothing about a payment

here-is = Folgendes kann ich sehen.
need-help = Ich brauche Ihre Hilfe, um sicher zu sein, was passiert ist.
need-details = Ich brauche noch ein paar Angaben, um zu finden, was Sie sehen.
no-match = Ich konnte Ihre Schilderung bisher keinem Vorgang bei uns zuordnen.
noted = Ich habe Ihre Angaben vermerkt.
not-final = Eine endgültige Antwort kann ich Ihnen noch nicht geben.
could-not-read = Leider konnte ich unsere Unterlagen gerade nicht einsehen und kann Ihnen deshalb noch keine Antwort geben.
partly-read = Ich konnte gerade nur einen Teil unserer Unterlagen einsehen, daher ist das Bild vielleicht unvollständig.
looked-into = Wir haben uns das angesehen, und dies ist der aktuelle Stand.
working = Entschuldigen Sie die Umstände: Wir arbeiten daran, und ich kann das Ergebnis noch nicht bestätigen.
looking = Ich sehe mir das gerade für Sie an.
closer-look = Das müssen wir genauer prüfen, deshalb habe ich es im Team weitergegeben.
found-ourselves = Das ist uns bei einer Prüfung unserer eigenen Unterlagen aufgefallen.
other-ways = Andere Zahlungsarten kann ich von hier aus nicht prüfen.
look-again = Falls Ihre Abrechnung etwas anderes zeigt, antworten Sie einfach, dann sehen wir noch einmal nach.
colleague = Ich habe jemanden aus dem Team gebeten, das weiter zu prüfen und Ihnen zu schreiben.
put-right = Ich habe jemanden aus dem Team gebeten, das in Ordnung zu bringen und Ihnen zu schreiben.
tell-more = Wenn Sie uns mehr zu Ihrer Bestellung sagen können, antworten Sie bitte, dann sehen wir noch einmal nach.
nothing-to-do = Sie müssen nichts weiter tun.
will-write = Wir melden uns, sobald wir mehr wissen.
thanks = Vielen Dank für Ihre Nachricht.
never-ask = Wir fragen Sie nie nach Ihrer vollständigen Kartennummer oder einem Passwort.
ask-address = Könnten Sie eine andere E-Mail-Adresse verwendet haben?
ask-which = Welches möchten Sie behalten?
ask-once-or-twice = Wollten Sie einmal oder zweimal kaufen?
ask-date-and-amount = Könnten Sie uns Datum und Betrag jedes Postens auf Ihrer Abrechnung nennen?
ask-date = Könnten Sie uns das Datum jedes Postens auf Ihrer Abrechnung nennen?
ask-amount = Könnten Sie uns den Betrag jedes Postens auf Ihrer Abrechnung nennen?
ask-digits = Wie lauten die letzten vier Ziffern der Karte?
