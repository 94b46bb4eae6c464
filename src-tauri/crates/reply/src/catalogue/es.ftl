## The frame

greeting = Hola, { $first_name }:
greeting-nameless = Hola:
signature =
    Un saludo,
    Atención al cliente
references = Referencia: { $ids }
subject = Sobre su pago

## Parts of sentences

amount-usd = { $number }{"\u00A0"}US$
amount-eur = { $number }{"\u00A0"}€
amount-gbp = { $number }{"\u00A0"}£
amount-jpy = { $number }{"\u00A0"}¥
amount-brl = { $number }{"\u00A0"}R$
amount = { $number }{"\u00A0"}{ $code }
first-of-month = 1
with-brand = {" "}({ $brand } terminada en { $last4 })
with-card = {" "}(tarjeta terminada en { $last4 })
with-account = {" "}(cuenta terminada en { $last4 })
paypal = {" "}con PayPal
via-paypal = {" "}a través de PayPal
purchase-order = el pedido { $order }
purchase-product = «{ $product }»
purchase-both = el pedido { $order }, «{ $product }»
span-days = { $span } { $last ->
    [one] día
   *[other] días
}
span-business-days = { $span } { $last ->
    [one] día hábil
   *[other] días hábiles
}
span-weeks = { $span } { $last ->
    [one] semana
   *[other] semanas
}
subscription = suscripción
subscription-named = suscripción «{ $plan }»
subscription-ranked = { $rank } suscripción
subscription-ranked-named = { $rank } suscripción «{ $plan }»
ranks = primera, segunda, tercera, cuarta, quinta, sexta, séptima, octava, novena
began = {" "}(contratada el { $date })
price-began = {" "}({ $price }, contratada el { $date })
price = { $amount } { $every }
choice = la de { $price }
choice-named = «{ $plan }» por { $price }
every-day = { $count ->
    [1] al día
   *[other] cada { $count } días
}
every-week = { $count ->
    [1] a la semana
   *[other] cada { $count } semanas
}
every-month = { $count ->
    [1] al mes
   *[other] cada { $count } meses
}
every-year = { $count ->
    [1] al año
   *[other] cada { $count } años
}

## Words that are looked for

claim-words = reembols*, devol*, devuel*, pago, pagos, pagad*, cobr*, cargo, cargos, dinero, abonad*, anulad*, duplicad*, aprobad*, gratis, dólar*, factura*, banco, tarjeta, hemos, usted, su, sus, fue, está, sido, ningún, nunca, contraseña
plan-words = baja, finalizad*, caducad*, activa
payment-words = pag*, cobr*, carg*, reembols*, devol*, devuel*, abon*, reintegr*, importe*, monto*, total*, suma, dinero, transacci*, operaci*, reten*, autoriz*, anul*, adeud*, debit*, débito*, descont*, movimiento*, compra, compras
price-words = precio*, plan, cuesta, cuestan, coste, costo, tarifa*, iva, impuesto*, envío, cupón, cupones, descuento*
card-words = tarjeta*, plástico, term, termin*, acaba*, finaliza*, dígitos, digitos, cifras
number-words = pedido*, ticket*, caso, incidencia*, factura*, teléfono*, extensión
goods-words = seguimiento, rastreo, guía, paquete*, envío*, serie, cupón
reference-words = referencia*
sign-offs = gracias, muchas gracias, gracias de antemano, saludos, un saludo, saludos cordiales, atentamente, cordialmente, atte, abrazo
introductions = me llamo, mi nombre es
not-names = sl, sa, equipo, contabilidad, enviado, por, feliz, felices, buen, buena, buenas, buenos, quedo, espero
wrote = escribió
titles = sr, sra, srta, don, doña, lic

## Answers

twice = Se le cobró dos veces, y lo lamento.
yes-twice = Sí, se le cobró dos veces, y lo lamento.
many-times = Se le cobró { $count } veces, y lo lamento.
not-twice = No se le cobró dos veces.
no-not-twice = No, no se le cobró dos veces.
only-one-found = Solo he encontrado un pago en el periodo que he revisado.
was-a-hold = Uno de los movimientos que ve era solo una retención temporal.
attempt-failed = Uno de los intentos falló, y en él no se cobró nada.
two-subscriptions = Parece que tiene más de una suscripción.
will-recur = Mientras las dos suscripciones estén activas, esto se repetirá en cada renovación.
renewals = Parecen pagos periódicos, cada uno de su propio periodo de facturación.
separate-orders = Cada uno de estos pagos parece corresponder a un pedido distinto.
old-subscription = Lamento el cobro de su antigua suscripción.
sorry-refund-failed = Lamento decirle que el reembolso ha fallado.
in-dispute = Se ha abierto una reclamación a través de su banco, así que se sigue el procedimiento del banco.
in-paypal-dispute = Hay una reclamación abierta en PayPal, así que se sigue el procedimiento de PayPal.
paypal-is-late = Un pago con PayPal puede tardar unas horas en aparecer en nuestros registros.
still-checking = Seguimos comprobándolo, y lamento la espera.
had-two = Tenía dos suscripciones activas a la vez, y lo lamento.
refund-completed = Su reembolso ya se ha completado.

## Payments

about = Le escribimos sobre { $purchase }.
one-for = Un pago de { $amount } fue por { $purchase }.
taken = { $count ->
    [one] Recibimos su pago{ $paypal } de { $amount } el { $date }{ $with }.
   *[other] Recibimos { $count } pagos{ $paypal } de { $amount } el { $date }{ $with }.
}
held = { $count ->
    [one] El { $date } se hizo una retención temporal de { $amount }{ $via }{ $with }, sin ningún cobro.
   *[other] El { $date } se hicieron { $count } retenciones temporales de { $amount }{ $via }{ $with }, sin ningún cobro.
}
hold-released = { $count ->
    [one] La retención de { $amount }{ $via } del { $date }{ $with } se ha liberado, sin ningún cobro.
   *[other] Las { $count } retenciones de { $amount }{ $via } del { $date }{ $with } se han liberado, sin ningún cobro.
}
hold-expired = La retención de { $amount }{ $via } del { $date }{ $with } ha caducado, sin ningún cobro.
processing = Su pago{ $paypal } de { $amount } del { $date }{ $with } todavía se está procesando.
failed = Un intento de pago de { $amount }{ $via } del { $date }{ $with } falló.
disputed = Su pago{ $paypal } de { $amount } del { $date }{ $with } es objeto de una reclamación.
checking = Todavía estamos revisando el pago{ $paypal } de { $amount } del { $date }{ $with }.
part-taken = Solo se cobraron { $amount }, y se liberaron los { $other } restantes.
shown-as = En su extracto, los { $amount } pueden aparecer como { $other }.

## Refunds

refunded = { $count ->
    [one] Le reembolsamos { $amount }{ $via } el { $date }{ $with }.
   *[other] Hicimos { $count } reembolsos de { $amount } cada uno{ $via } el { $date }{ $with }.
}
refund-pending = { $count ->
    [one] Su reembolso de { $amount }{ $via }{ $with } se ha iniciado y sigue pendiente.
   *[other] Sus { $count } reembolsos de { $amount } cada uno{ $via }{ $with } se han iniciado y siguen pendientes.
}
refund-started = { $count ->
    [one] Se inició un reembolso de { $amount }.
   *[other] Se iniciaron { $count } reembolsos de { $amount } cada uno.
}
refund-waits = Su reembolso de { $amount } está a la espera de unos datos suyos.
refund-failed = Un reembolso de { $amount } del { $date } no le llegó.
refund-canceled = Un reembolso de { $amount } del { $date } se canceló.
trace = Su banco puede localizar el reembolso con la referencia { $trace }.

## Subscriptions

we-cancelled = Hemos cancelado su { $subscription }.
was-cancelled = Su { $subscription } se canceló el { $date }.
is-cancelled = Su { $subscription } está cancelada.
will-end = Su { $subscription } finalizará el { $date } y no se renovará.
set-to-end = Su { $subscription } tiene la baja programada.
continues = Su { $unpriced } continúa por { $price }.
is-active = Su { $subscription } sigue activa.
invoice-voided = La factura pendiente de { $amount } del { $date } de su { $unpriced } se ha anulado, así que no tiene que pagarla.
pro-rata = El importe de { $amount } es la parte de su pago de { $other } que corresponde al tiempo en que coincidieron las dos suscripciones.
ask-which-plan = ¿Qué suscripción quiere conservar: { $choice } o { $other_choice }?
ask-cancel = Tiene dos suscripciones al mismo plan: ¿nos autoriza a cancelar la segunda y a reembolsarle cualquier periodo que haya pagado dos veces?

## What the customer will see

refund-shows = Los reembolsos suelen tardar { $timeline } en aparecer en el extracto.
pending-shows = Una vez completado, un reembolso suele tardar { $timeline } en aparecer en el extracto.
hold-goes = Su banco puede tardar hasta { $timeline } en quitar el movimiento adicional de su extracto.
paypal-refund-goes = El reembolso de un pago con PayPal vuelve a través de PayPal al medio de pago que usted usó.
paypal-hold-goes = Es posible que PayPal siga mostrando la retención durante un tiempo.
reversal = El reembolso se hizo como anulación, así que es probable que su banco quite el cargo original en vez de mostrar un abono.
provider-writes = Nuestro proveedor de pagos le escribe al respecto, y si duda de su mensaje, respóndanos primero aquí.

## Sentences that claim nothing about a payment

here-is = Esto es lo que veo.
need-help = Necesito su ayuda para saber con certeza qué ha pasado.
need-details = Necesito algunos datos más para encontrar lo que usted ve.
no-match = Todavía no he podido relacionar lo que describe con nuestros registros.
noted = He tomado nota de lo que nos ha dicho.
not-final = Todavía no puedo darle una respuesta definitiva.
could-not-read = Lo siento, ahora mismo no he podido consultar nuestros registros, así que aún no puedo darle una respuesta.
partly-read = Solo he podido consultar una parte de nuestros registros, así que puede que falte algo.
looked-into = Lo hemos revisado, y esta es la situación.
working = Disculpe las molestias: estamos trabajando en ello, y aún no puedo confirmar el resultado.
looking = Lo estoy revisando ahora mismo.
closer-look = Esto requiere una revisión más detenida, así que lo he pasado a otra persona del equipo.
found-ourselves = Lo detectamos al revisar nuestros propios registros.
other-ways = Desde aquí no puedo comprobar otras formas de pago.
look-again = Si su extracto muestra otra cosa, respóndanos y lo revisaremos de nuevo.
colleague = He pedido a otra persona del equipo que lo revise a fondo y le escriba.
put-right = He pedido a otra persona del equipo que lo solucione y le escriba.
tell-more = Si puede contarnos más sobre lo que pidió, respóndanos y volveremos a mirarlo.
nothing-to-do = No tiene que hacer nada.
will-write = Le escribiremos en cuanto sepamos más.
thanks = Gracias por escribirnos.
never-ask = Nunca le pediremos el número completo de su tarjeta ni una contraseña.
ask-address = ¿Es posible que usara otra dirección de correo?
ask-which = ¿Cuál quiere conservar?
ask-once-or-twice = ¿Quería hacer una compra o dos?
ask-date-and-amount = ¿Podría indicarnos la fecha y el importe de cada movimiento de su extracto?
ask-date = ¿Podría indicarnos la fecha de cada movimiento de su extracto?
ask-amount = ¿Podría indicarnos el importe de cada movimiento de su extracto?
ask-digits = ¿Cuáles son los cuatro últimos dígitos de la tarjeta?
