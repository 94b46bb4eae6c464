## The frame

greeting = Bonjour { $first_name },
greeting-nameless = Bonjour,
signature =
    Cordialement,
    Le service client
references = Référence{"\u00A0"}: { $ids }
subject = Au sujet de votre paiement

## Parts of sentences

amount-usd = { $number }{"\u00A0"}$
amount-eur = { $number }{"\u00A0"}€
amount-gbp = { $number }{"\u00A0"}£
amount-jpy = { $number }{"\u00A0"}¥
amount-brl = { $number }{"\u00A0"}R$
amount = { $number }{"\u00A0"}{ $code }
first-of-month = 1er
with-brand = {" "}({ $brand } se terminant par { $last4 })
with-card = {" "}(carte se terminant par { $last4 })
with-account = {" "}(compte se terminant par { $last4 })
paypal = {" "}PayPal
via-paypal = {" "}via PayPal
purchase-order = la commande { $order }
purchase-product = «{"\u00A0"}{ $product }{"\u00A0"}»
purchase-both = la commande { $order }, «{"\u00A0"}{ $product }{"\u00A0"}»
span-days = { $span } { $last ->
    [one] jour
   *[other] jours
}
span-business-days = { $span } { $last ->
    [one] jour ouvré
   *[other] jours ouvrés
}
span-weeks = { $span } { $last ->
    [one] semaine
   *[other] semaines
}
subscription = abonnement
subscription-named = abonnement «{"\u00A0"}{ $plan }{"\u00A0"}»
subscription-ranked = { $rank } abonnement
subscription-ranked-named = { $rank } abonnement «{"\u00A0"}{ $plan }{"\u00A0"}»
ranks = premier, deuxième, troisième, quatrième, cinquième, sixième, septième, huitième, neuvième
began = {" "}(souscrit le { $date })
price-began = {" "}({ $price }, souscrit le { $date })
price = { $amount } { $every }
choice = celui à { $price }
choice-named = «{"\u00A0"}{ $plan }{"\u00A0"}» à { $price }
every-day = { $count ->
    [1] par jour
   *[other] tous les { $count } jours
}
every-week = { $count ->
    [1] par semaine
   *[other] toutes les { $count } semaines
}
every-month = { $count ->
    [1] par mois
   *[other] tous les { $count } mois
}
every-year = { $count ->
    [1] par an
   *[other] tous les { $count } ans
}

## Words that are looked for

claim-words = rembours*, paiement*, payé*, débit*, prélev*, prélèv*, argent, crédit*, annul*, doublon*, approuvé*, gratuit*, facture*, banque, carte, nous, vous, votre, vos, est, sont, été, avons, pas, aucun*
plan-words = résili*, terminé, arrêté, expiré, offert, actif
payment-words = paie*, payé*, payer, débit*, prélev*, prélèv*, rembours*, crédit*, recrédit*, vers*, montant*, somme, total*, règle*, réglé*, factur*, encaiss*, transaction*, opération*, autoris*, empreinte*, annul*, restitu*, rend*, argent, achat*
price-words = prix, coûte, coûtent, coût, tarif*, formule, forfait, frais, tva, taxe*, bon d'achat*, bon d’achat*, réduction*, remise, promo*
card-words = carte*, termin*, finiss*, finit, chiffres, cb
number-words = commande*, ticket*, dossier*, facture*, téléphone*, poste
goods-words = suivi, colis, livraison*, série
reference-words = référence*
sign-offs = merci, merci d'avance, merci beaucoup, cordialement, bien cordialement, bien à vous, salutations, bonne journée, cdlt, cdt, salutations distinguées
introductions = je m'appelle
not-names = sarl, sas, service, comptabilité, envoyé, beaucoup, de, pour, bonne, bonnes, bon, joyeux, joyeuses, meilleurs, responsable
wrote = écrit
titles = m, mme, mlle, monsieur, madame

## Answers

twice = Le montant vous a été débité deux fois, et nous en sommes désolés.
yes-twice = Oui, le montant vous a été débité deux fois, et nous en sommes désolés.
many-times = Le montant vous a été débité { $count } fois, et nous en sommes désolés.
not-twice = Rien ne vous a été débité deux fois.
no-not-twice = Non, rien ne vous a été débité deux fois.
only-one-found = Je n'ai trouvé qu'un seul paiement sur la période vérifiée.
was-a-hold = L'une des lignes que vous voyez n'était qu'une autorisation temporaire.
attempt-failed = L'une des tentatives a échoué, sans aucun débit.
two-subscriptions = Il semble que vous ayez plus d'un abonnement.
will-recur = Tant que les deux abonnements sont actifs, cela se reproduira à chaque renouvellement.
renewals = Il semble s'agir de paiements réguliers, chacun pour sa propre période de facturation.
separate-orders = Chacun de ces paiements semble correspondre à une commande distincte.
old-subscription = Nous sommes désolés pour le paiement de votre ancien abonnement.
sorry-refund-failed = Le remboursement a malheureusement échoué.
in-dispute = Une contestation a été ouverte auprès de votre banque, et c'est donc sa procédure qui s'applique.
in-paypal-dispute = Un litige est ouvert auprès de PayPal, et c'est donc sa procédure qui s'applique.
paypal-is-late = Un paiement PayPal peut mettre quelques heures à apparaître dans nos données.
still-checking = Nous poursuivons nos vérifications, et je vous prie d'excuser cette attente.
had-two = Vous aviez deux abonnements en cours en même temps, et nous en sommes désolés.
refund-completed = Votre remboursement a maintenant été effectué.

## Payments

about = Ce message concerne { $purchase }.
one-for = Un paiement de { $amount } concerne { $purchase }.
taken = { $count ->
    [one] Nous avons reçu votre paiement{ $paypal } de { $amount } le { $date }{ $with }.
   *[other] Nous avons reçu { $count } paiements{ $paypal } de { $amount } le { $date }{ $with }.
}
held = { $count ->
    [one] Une autorisation temporaire de { $amount }{ $via } a été enregistrée le { $date }{ $with }, sans aucun débit.
   *[other] Il y a { $count } autorisations temporaires de { $amount }{ $via } du { $date }{ $with }, sans aucun débit.
}
hold-released = { $count ->
    [one] L'autorisation de { $amount }{ $via } du { $date }{ $with } a été levée, sans aucun débit.
   *[other] Les { $count } autorisations de { $amount }{ $via } du { $date }{ $with } ont été levées, sans aucun débit.
}
hold-expired = L'autorisation de { $amount }{ $via } du { $date }{ $with } a expiré, sans aucun débit.
processing = Votre paiement{ $paypal } de { $amount } du { $date }{ $with } est encore en cours de traitement.
failed = Une tentative de paiement de { $amount }{ $via } le { $date }{ $with } a échoué.
disputed = Votre paiement{ $paypal } de { $amount } du { $date }{ $with } fait l'objet d'une contestation.
checking = Nous vérifions encore le paiement{ $paypal } de { $amount } du { $date }{ $with }.
part-taken = Seule la somme de { $amount } a été débitée, et le reste, soit { $other }, a été libéré.
shown-as = Sur votre relevé, la somme de { $amount } peut apparaître comme { $other }.

## Refunds

refunded = { $count ->
    [one] Nous vous avons remboursé { $amount }{ $via } le { $date }{ $with }.
   *[other] Nous avons effectué { $count } remboursements de { $amount } chacun{ $via } le { $date }{ $with }.
}
refund-pending = { $count ->
    [one] Votre remboursement de { $amount }{ $via }{ $with } a été lancé et est encore en attente.
   *[other] Vos { $count } remboursements de { $amount } chacun{ $via }{ $with } ont été lancés et sont encore en attente.
}
refund-started = { $count ->
    [one] Un remboursement de { $amount } a été lancé.
   *[other] Nous avons lancé { $count } remboursements de { $amount } chacun.
}
refund-waits = Votre remboursement de { $amount } attend des informations de votre part.
refund-failed = Un remboursement de { $amount } du { $date } ne vous est pas parvenu.
refund-canceled = Un remboursement de { $amount } du { $date } a été annulé.
trace = Votre banque peut retrouver le remboursement avec la référence { $trace }.

## Subscriptions

we-cancelled = Nous avons résilié votre { $subscription }.
was-cancelled = Votre { $subscription } a été résilié le { $date }.
is-cancelled = Votre { $subscription } est résilié.
will-end = Votre { $subscription } prendra fin le { $date } et ne sera pas renouvelé.
set-to-end = La résiliation de votre { $subscription } est programmée.
continues = Votre { $unpriced } se poursuit au tarif de { $price }.
is-active = Votre { $subscription } reste actif.
invoice-voided = La facture impayée de { $amount } du { $date } pour votre { $unpriced } a été annulée, vous n'avez donc pas à la régler.
pro-rata = La somme de { $amount } est la part de votre paiement de { $other } qui correspond à la période où les deux abonnements étaient en cours.
ask-which-plan = Quel abonnement souhaitez-vous conserver{"\u00A0"}: { $choice } ou { $other_choice }{"\u00A0"}?
ask-cancel = Vous avez deux abonnements à la même formule{"\u00A0"}: pouvons-nous résilier le second et vous rembourser toute période payée en double{"\u00A0"}?

## What the customer will see

refund-shows = Un remboursement met généralement { $timeline } à apparaître sur un relevé.
pending-shows = Une fois effectué, un remboursement met généralement { $timeline } à apparaître sur un relevé.
hold-goes = Votre banque peut mettre jusqu'à { $timeline } à retirer la ligne en trop de votre relevé.
paypal-refund-goes = Le remboursement d'un paiement PayPal repasse par PayPal, vers le moyen de paiement que vous avez utilisé.
paypal-hold-goes = PayPal peut encore afficher l'autorisation pendant quelque temps.
reversal = Le remboursement a pris la forme d'une annulation, si bien que votre banque retirera sans doute la ligne d'origine au lieu d'afficher un crédit.
provider-writes = Notre prestataire de paiement vous écrit à ce sujet, et en cas de doute sur son message, répondez-nous d'abord ici.

## Sentences that claim nothing about a payment

here-is = Voici ce que je vois.
need-help = J'ai besoin de votre aide pour savoir avec certitude ce qui s'est passé.
need-details = Il me faut quelques précisions pour retrouver ce que vous voyez.
no-match = Je n'ai pas encore pu rapprocher ce que vous décrivez de nos données.
noted = J'ai bien noté vos précisions.
not-final = Je ne peux pas encore vous donner de réponse définitive.
could-not-read = Je n'ai malheureusement pas pu consulter nos données à l'instant, et je ne peux donc pas encore vous répondre.
partly-read = Je n'ai pu consulter qu'une partie de nos données, et il se peut donc que ceci soit incomplet.
looked-into = Nous avons examiné votre demande, et voici où en sont les choses.
working = Veuillez nous excuser pour ce désagrément{"\u00A0"}: nous y travaillons, et je ne peux pas encore confirmer le résultat.
looking = Je m'occupe de votre demande en ce moment.
closer-look = Cela demande un examen plus attentif, et je l'ai donc transmis à un membre de l'équipe.
found-ourselves = Nous l'avons constaté en vérifiant nos propres données.
other-ways = Je ne peux pas vérifier d'ici les autres moyens de paiement.
look-again = Si votre relevé indique autre chose, répondez-nous et nous vérifierons à nouveau.
colleague = J'ai demandé à un membre de l'équipe d'approfondir la question et de vous écrire.
put-right = J'ai demandé à un membre de l'équipe de régler cela et de vous écrire.
tell-more = Si vous pouvez nous en dire plus sur votre commande, répondez-nous et nous regarderons à nouveau.
nothing-to-do = Vous n'avez rien à faire.
will-write = Nous vous écrirons dès que nous en saurons plus.
thanks = Merci de nous avoir écrit.
never-ask = Nous ne vous demanderons jamais votre numéro de carte complet ni un mot de passe.
ask-address = Auriez-vous utilisé une autre adresse e-mail{"\u00A0"}?
ask-which = Lequel souhaitez-vous conserver{"\u00A0"}?
ask-once-or-twice = Vouliez-vous faire un achat ou deux{"\u00A0"}?
ask-date-and-amount = Pourriez-vous nous indiquer la date et le montant de chaque ligne de votre relevé{"\u00A0"}?
ask-date = Pourriez-vous nous indiquer la date de chaque ligne de votre relevé{"\u00A0"}?
ask-amount = Pourriez-vous nous indiquer le montant de chaque ligne de votre relevé{"\u00A0"}?
ask-digits = Quels sont les quatre derniers chiffres de la carte{"\u00A0"}?
