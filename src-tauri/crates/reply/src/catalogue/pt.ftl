# Brazilian usage.

## The frame

greeting = Olá, { $first_name }!
greeting-nameless = Olá!
signature =
    Atenciosamente,
    Atendimento ao cliente
references = Referência: { $ids }
subject = Sobre o seu pagamento

## Parts of sentences

amount-usd = US${"\u00A0"}{ $number }
amount-eur = €{"\u00A0"}{ $number }
amount-gbp = £{"\u00A0"}{ $number }
amount-jpy = ¥{"\u00A0"}{ $number }
amount-brl = R${"\u00A0"}{ $number }
amount = { $code }{"\u00A0"}{ $number }
first-of-month = 1º
with-brand = {" "}({ $brand } com final { $last4 })
with-card = {" "}(cartão com final { $last4 })
with-account = {" "}(conta com final { $last4 })
paypal = {" "}com PayPal
via-paypal = {" "}pelo PayPal
purchase-order = o pedido { $order }
purchase-product = “{ $product }”
purchase-both = o pedido { $order }, “{ $product }”
span-days = { $span } { $last ->
    [one] dia
   *[other] dias
}
span-business-days = { $span } { $last ->
    [one] dia útil
   *[other] dias úteis
}
span-weeks = { $span } { $last ->
    [one] semana
   *[other] semanas
}
subscription = assinatura
subscription-named = assinatura “{ $plan }”
subscription-ranked = { $rank } assinatura
subscription-ranked-named = { $rank } assinatura “{ $plan }”
ranks = primeira, segunda, terceira, quarta, quinta, sexta, sétima, oitava, nona
began = {" "}(iniciada em { $date })
price-began = {" "}({ $price }, iniciada em { $date })
price = { $amount } { $every }
choice = a de { $price }
choice-named = “{ $plan }” por { $price }
every-day = { $count ->
    [1] por dia
   *[other] a cada { $count } dias
}
every-week = { $count ->
    [1] por semana
   *[other] a cada { $count } semanas
}
every-month = { $count ->
    [1] por mês
   *[other] a cada { $count } meses
}
every-year = { $count ->
    [1] por ano
   *[other] a cada { $count } anos
}

## Words that are looked for

claim-words = estorn*, pagamento*, dinheiro, aprovad*, grátis, reais, fatura*, cartão, nós, você, seu, sua, foi, foram, não, nenhum*, senha
plan-words = encerrad*, expirad*, ativa
payment-words = pag*, cobr*, estorn*, reembols*, devol*, restitu*, debit*, débito*, credit*, valor*, quantia*, total*, dinheiro, transaç*, lançamento*, lançad*, autoriz*, reserv*, cancel*, ressarc*
price-words = preço*, plano, custa, custam, custo, taxa, taxas, imposto*, frete, cupom, cupons, desconto*
card-words = cartão, cartao, final, termin*, acaba*, dígitos, digitos, algarismos
number-words = pedido*, encomenda*, protocolo*, chamado, ticket*, fatura*, telefone*, ramal
goods-words = rastre*, pacote*, entrega*, envio, cupom
reference-words = referência*
sign-offs = obrigado, obrigada, muito obrigado, muito obrigada, atenciosamente, att, abraço, abraços, cumprimentos, com os melhores cumprimentos, grato, grata, valeu, bjs
introductions = meu nome é, me chamo, chamo-me
not-names = ltda, lda, equipe, financeiro, desde, pela, aguardo, boa, boas, bom, fico
wrote = escreveu
titles = sr, sra, dra, dona

## Answers

twice = A cobrança foi feita duas vezes, e pedimos desculpas por isso.
yes-twice = Sim, a cobrança foi feita duas vezes, e pedimos desculpas por isso.
many-times = A cobrança foi feita { $count } vezes, e pedimos desculpas por isso.
not-twice = Não houve cobrança em dobro.
no-not-twice = Não, não houve cobrança em dobro.
only-one-found = Encontrei apenas um pagamento no período que verifiquei.
was-a-hold = Um dos lançamentos que você vê era apenas uma reserva temporária.
attempt-failed = Uma das tentativas falhou, e nela nada foi cobrado.
two-subscriptions = Parece que você tem mais de uma assinatura.
will-recur = Enquanto as duas assinaturas estiverem ativas, isso se repetirá a cada renovação.
renewals = Parecem ser pagamentos recorrentes, cada um do seu próprio período de cobrança.
separate-orders = Cada um destes pagamentos parece pertencer a um pedido diferente.
old-subscription = Pedimos desculpas pela cobrança da sua assinatura antiga.
sorry-refund-failed = Infelizmente, o reembolso falhou.
in-dispute = Foi aberta uma contestação junto ao seu banco, por isso vale o procedimento do banco.
in-paypal-dispute = Há uma disputa aberta no PayPal, por isso vale o procedimento do PayPal.
paypal-is-late = Um pagamento com PayPal pode levar algumas horas para aparecer nos nossos registros.
still-checking = Ainda estamos verificando, e peço desculpas pela espera.
had-two = Você tinha duas assinaturas ativas ao mesmo tempo, e pedimos desculpas por isso.
refund-completed = O seu reembolso foi concluído.

## Payments

about = Esta mensagem é sobre { $purchase }.
one-for = Um pagamento de { $amount } foi para { $purchase }.
taken = { $count ->
    [one] Recebemos o seu pagamento{ $paypal } de { $amount } em { $date }{ $with }.
   *[other] Recebemos { $count } pagamentos{ $paypal } de { $amount } em { $date }{ $with }.
}
held = { $count ->
    [one] Uma reserva temporária de { $amount }{ $via } foi feita em { $date }{ $with }, sem nenhuma cobrança.
   *[other] Foram feitas { $count } reservas temporárias de { $amount }{ $via } em { $date }{ $with }, sem nenhuma cobrança.
}
hold-released = { $count ->
    [one] A reserva de { $amount }{ $via } feita em { $date }{ $with } foi liberada, sem nenhuma cobrança.
   *[other] As { $count } reservas de { $amount }{ $via } feitas em { $date }{ $with } foram liberadas, sem nenhuma cobrança.
}
hold-expired = A reserva de { $amount }{ $via } feita em { $date }{ $with } expirou, sem nenhuma cobrança.
processing = O seu pagamento{ $paypal } de { $amount } feito em { $date }{ $with } ainda está em processamento.
failed = Uma tentativa de pagamento de { $amount }{ $via } em { $date }{ $with } falhou.
disputed = O seu pagamento{ $paypal } de { $amount } feito em { $date }{ $with } foi contestado.
checking = Ainda estamos verificando o pagamento{ $paypal } de { $amount } feito em { $date }{ $with }.
part-taken = Foi cobrado apenas o valor de { $amount }, e o restante, { $other }, foi liberado.
shown-as = No seu extrato, o valor de { $amount } pode aparecer como { $other }.

## Refunds

refunded = { $count ->
    [one] Reembolsamos { $amount }{ $via } em { $date }{ $with }.
   *[other] Fizemos { $count } reembolsos de { $amount } cada{ $via } em { $date }{ $with }.
}
refund-pending = { $count ->
    [one] O seu reembolso de { $amount }{ $via }{ $with } foi iniciado e ainda está pendente.
   *[other] Os seus { $count } reembolsos de { $amount } cada{ $via }{ $with } foram iniciados e ainda estão pendentes.
}
refund-started = { $count ->
    [one] Foi iniciado um reembolso de { $amount }.
   *[other] Foram iniciados { $count } reembolsos de { $amount } cada.
}
refund-waits = O seu reembolso de { $amount } aguarda alguns dados seus.
refund-failed = Um reembolso de { $amount } feito em { $date } não chegou até você.
refund-canceled = Um reembolso de { $amount } feito em { $date } foi cancelado.
trace = O seu banco pode localizar o reembolso com a referência { $trace }.

## Subscriptions

we-cancelled = Cancelamos a sua { $subscription }.
was-cancelled = A sua { $subscription } foi cancelada em { $date }.
is-cancelled = A sua { $subscription } está cancelada.
will-end = A sua { $subscription } termina em { $date } e não será renovada.
set-to-end = A sua { $subscription } está com o cancelamento agendado.
continues = A sua { $unpriced } continua por { $price }.
is-active = A sua { $subscription } continua ativa.
invoice-voided = A fatura em aberto de { $amount }, emitida em { $date } para a sua { $unpriced }, foi anulada, e você não precisa pagá-la.
pro-rata = O valor de { $amount } é a parte do seu pagamento de { $other } que corresponde ao período em que as duas assinaturas estavam ativas.
ask-which-plan = Qual assinatura você quer manter: { $choice } ou { $other_choice }?
ask-cancel = Você tem duas assinaturas do mesmo plano: podemos cancelar a segunda e reembolsar qualquer período pago em dobro?

## What the customer will see

refund-shows = Os reembolsos costumam levar { $timeline } para aparecer no extrato.
pending-shows = Depois de concluído, um reembolso costuma levar { $timeline } para aparecer no extrato.
hold-goes = O seu banco pode levar até { $timeline } para retirar o lançamento extra do seu extrato.
paypal-refund-goes = O reembolso de um pagamento com PayPal volta pelo PayPal para a forma de pagamento que você usou.
paypal-hold-goes = O PayPal pode continuar mostrando a reserva por algum tempo.
reversal = O reembolso foi feito como anulação, então o seu banco provavelmente retirará o lançamento original em vez de mostrar um crédito.
provider-writes = O nosso provedor de pagamentos escreve para você sobre isso, e se tiver dúvidas sobre a mensagem dele, responda primeiro aqui.

## Sentences that claim nothing about a payment

here-is = Veja o que encontrei.
need-help = Preciso da sua ajuda para ter certeza do que aconteceu.
need-details = Preciso de mais alguns dados para encontrar o que você está vendo.
no-match = Ainda não consegui relacionar o que você descreve aos nossos registros.
noted = Anotei o que você nos informou.
not-final = Ainda não posso dar uma resposta definitiva.
could-not-read = Infelizmente não consegui consultar os nossos registros agora, por isso ainda não posso dar uma resposta.
partly-read = Só consegui consultar parte dos nossos registros, então pode faltar alguma coisa.
looked-into = Analisamos o caso, e esta é a situação.
working = Desculpe o transtorno: estamos trabalhando nisso, e ainda não posso confirmar o resultado.
looking = Estou verificando isso para você agora.
closer-look = Isso exige uma análise mais cuidadosa, por isso encaminhei a outra pessoa da equipe.
found-ourselves = Identificamos isso ao conferir os nossos próprios registros.
other-ways = Daqui não consigo verificar outras formas de pagamento.
look-again = Se o seu extrato mostrar algo diferente, é só responder e verificaremos de novo.
colleague = Pedi a outra pessoa da equipe que analise melhor e escreva para você.
put-right = Pedi a outra pessoa da equipe que resolva isso e escreva para você.
tell-more = Se puder nos contar mais sobre o que pediu, responda e analisaremos de novo.
nothing-to-do = Você não precisa fazer nada.
will-write = Escreveremos de novo assim que soubermos mais.
thanks = Agradecemos o seu contato.
never-ask = Nunca pediremos o número completo do seu cartão nem uma senha.
ask-address = Você pode ter usado outro endereço de e-mail?
ask-which = Qual delas você quer manter?
ask-once-or-twice = Você queria fazer uma compra ou duas?
ask-date-and-amount = Pode nos informar a data e o valor de cada lançamento do seu extrato?
ask-date = Pode nos informar a data de cada lançamento do seu extrato?
ask-amount = Pode nos informar o valor de cada lançamento do seu extrato?
ask-digits = Quais são os quatro últimos dígitos do cartão?
