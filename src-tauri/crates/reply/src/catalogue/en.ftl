# Every catalogue has the same messages. Each of those from "Answers" on is one whole sentence.

## The frame

greeting = Hello { $first_name },
greeting-nameless = Hello,
signature =
    Kind regards,
    Customer support
references = Reference: { $ids }
subject = About your payment

## Parts of sentences

amount-usd = ${ $number }
amount-eur = €{ $number }
amount-gbp = £{ $number }
amount-jpy = ¥{ $number }
amount-brl = R${ $number }
amount = { $number } { $code }
first-of-month = 1
with-brand = {" "}({ $brand } ending { $last4 })
with-card = {" "}(card ending { $last4 })
with-account = {" "}(bank account ending { $last4 })
paypal = PayPal{" "}
via-paypal = {" "}through PayPal
purchase-order = order { $order }
purchase-product = “{ $product }”
purchase-both = order { $order }, “{ $product }”
span-days = { $span } { $last ->
    [one] day
   *[other] days
}
span-business-days = { $span } { $last ->
    [one] business day
   *[other] business days
}
span-weeks = { $span } { $last ->
    [one] week
   *[other] weeks
}
subscription = subscription
subscription-named = “{ $plan }” subscription
subscription-ranked = { $rank } subscription
subscription-ranked-named = { $rank } “{ $plan }” subscription
ranks = first, second, third, fourth, fifth, sixth, seventh, eighth, ninth
began = {" "}(started on { $date })
price-began = {" "}({ $price }, started on { $date })
price = { $amount } { $every }
choice = the one at { $price }
choice-named = “{ $plan }” at { $price }
every-day = { $count ->
    [1] a day
   *[other] every { $count } days
}
every-week = { $count ->
    [1] a week
   *[other] every { $count } weeks
}
every-month = { $count ->
    [1] a month
   *[other] every { $count } months
}
every-year = { $count ->
    [1] a year
   *[other] every { $count } years
}

## Words that are looked for, in lower case. With a star, they may be part of a longer word.

# A name or a product that holds one of these could be read as a claim, and is left out.
claim-words = refund*, reimburs*, repa*, charge*, pay, pays, paid, payment*, money, cash, credit*, debit*, void*, cancel*, revers*, return*, disput*, settle*, approv*, duplicat*, twice, double*, owe, owes, owed, fail*, pending, sent, issued, released, free, dollar*, euro, euros, pound*, yen, usd, eur, gbp, jpy, bank*, card, invoice*, subscription*, we, our, you, your, i, is, are, was, were, has, have, been, not, no, never, call, click, visit, send, password*, ignore, www, http*
# So could these, in the name of a plan.
plan-words = ended, ends, stopped, terminat*, closed, expired, waived, paused, inactive, active, will, until, forever, longer
payment-words = payment*, pay, paid, charge*, transaction*, refund*, reimburs*, debit*, capture*, settle*, void*, hold, dispute*, subscription*, paypal
price-words = price, prices, priced, costs, fee, fees, tax, vat, shipping, postage, voucher*, coupon*, discount*
card-words = card, ending, ends, digits
number-words = order*, ticket*, case, invoice*, phone*
goods-words = tracking, parcel*, package*, shipment*, consignment*, delivery, serial, licence, license, voucher*, coupon*
reference-words = reference*, ref, id
sign-offs = thanks, thank you, many thanks, regards, kind regards, best regards, warm regards, best, best wishes, all the best, cheers, sincerely, yours sincerely, yours faithfully, yours, thx, thanks in advance
introductions = my name is
not-names = team, support, ltd, llc, inc, plc, company, accounts, sent, iphone, again, please, help, for, so, anyway, everyone, all, guys, department, customer, happy, merry, manager, director, assistant
wrote = wrote
titles = mr, mrs, ms, miss, dr, prof

## Answers

twice = You were charged twice, and I'm sorry about that.
yes-twice = Yes, you were charged twice, and I'm sorry about that.
many-times = You were charged { $count } times, and I'm sorry about that.
not-twice = You were not charged twice.
no-not-twice = No, you were not charged twice.
only-one-found = I found only one payment in the period I checked.
was-a-hold = One of the lines that you can see was only a temporary hold.
attempt-failed = One of the attempts failed, and took no money.
two-subscriptions = It looks as though you have more than one subscription.
will-recur = While both subscriptions are active, this will happen again at each renewal.
renewals = These look like regular payments, each for its own billing period.
separate-orders = Each of these payments appears to belong to an order of its own.
old-subscription = I'm sorry about the payment for your old subscription.
sorry-refund-failed = I'm sorry to say that the refund failed.
in-dispute = A dispute has been opened through your bank, so this follows your bank's process.
in-paypal-dispute = A dispute is open with PayPal, so this follows PayPal's process.
paypal-is-late = A PayPal payment can take a few hours to show in our records.
still-checking = We are still checking, and I'm sorry for the wait.
had-two = You had two subscriptions running at the same time, and I'm sorry about that.
refund-completed = Your refund is now complete.

## Payments

about = This is about { $purchase }.
one-for = One payment of { $amount } was for { $purchase }.
taken = { $count ->
    [one] We received your { $paypal }payment of { $amount } on { $date }{ $with }.
   *[other] We received { $count } { $paypal }payments of { $amount } on { $date }{ $with }.
}
held = { $count ->
    [one] A temporary hold of { $amount }{ $via } was placed on { $date }{ $with }, and has taken no money.
   *[other] There are { $count } temporary holds of { $amount }{ $via } from { $date }{ $with }, which have taken no money.
}
hold-released = { $count ->
    [one] The hold of { $amount }{ $via } from { $date }{ $with } has been released, and took no money.
   *[other] The { $count } holds of { $amount }{ $via } from { $date }{ $with } have been released, and took no money.
}
hold-expired = The hold of { $amount }{ $via } from { $date }{ $with } has expired, and took no money.
processing = Your { $paypal }payment of { $amount } from { $date }{ $with } is still processing.
failed = An attempt to pay { $amount }{ $via } on { $date }{ $with } failed.
disputed = Your { $paypal }payment of { $amount } from { $date }{ $with } is disputed.
checking = We are still checking the { $paypal }payment of { $amount } from { $date }{ $with }.
part-taken = Only { $amount } was taken, and the remaining { $other } was released.
shown-as = Your statement may show the { $amount } as { $other }.

## Refunds

refunded = { $count ->
    [one] We refunded { $amount }{ $via } on { $date }{ $with }.
   *[other] We made { $count } refunds of { $amount } each{ $via } on { $date }{ $with }.
}
refund-pending = { $count ->
    [one] Your refund of { $amount }{ $via }{ $with } has been started, and is still pending.
   *[other] Your { $count } refunds of { $amount } each{ $via }{ $with } have been started, and are still pending.
}
refund-started = { $count ->
    [one] A refund of { $amount } was started.
   *[other] We started { $count } refunds of { $amount } each.
}
refund-waits = Your refund of { $amount } is waiting for details from you.
refund-failed = A refund of { $amount } from { $date } did not reach you.
refund-canceled = A refund of { $amount } from { $date } was canceled.
trace = Your bank can trace the refund with the reference { $trace }.

## Subscriptions

we-cancelled = We have cancelled your { $subscription }.
was-cancelled = Your { $subscription } was cancelled on { $date }.
is-cancelled = Your { $subscription } is cancelled.
will-end = Your { $subscription } will end on { $date }, and will not renew.
set-to-end = Your { $subscription } is set to end.
continues = Your { $unpriced } continues at { $price }.
is-active = Your { $subscription } is still active.
invoice-voided = The unpaid invoice of { $amount } from { $date } for your { $unpriced } has been voided, so you do not need to pay it.
pro-rata = The { $amount } is the part of your { $other } payment that covered the time when both subscriptions were running.
ask-which-plan = Which would you like to keep: { $choice }, or { $other_choice }?
ask-cancel = You have two subscriptions to the same plan: may we cancel the second one, and refund any time that you paid for twice?

## What the customer will see

refund-shows = Refunds usually take { $timeline } to show on a statement.
pending-shows = Once a refund is complete, it usually takes { $timeline } to show on a statement.
hold-goes = Your bank may take up to { $timeline } to remove the extra line from your statement.
paypal-refund-goes = A refund of a PayPal payment goes back through PayPal, to whatever you paid with.
paypal-hold-goes = PayPal may go on showing the hold for a while.
reversal = The refund was made as a reversal, so your bank will probably remove the original line instead of showing a credit.
provider-writes = Our payment provider writes to you about that, and if you are unsure of its message, please reply here first.

## Sentences that claim nothing about a payment

here-is = Here is what I can see.
need-help = I need your help to be sure what happened.
need-details = I need a few more details to find what you are seeing.
no-match = I have not been able to match what you describe to our records yet.
noted = I have noted what you told us.
not-final = I cannot give you a final answer just yet.
could-not-read = I'm sorry, I could not check our records just now, so I cannot give you an answer yet.
partly-read = I could only check part of our records just now, so this may not be the whole picture.
looked-into = We have looked into this, and here is where things stand.
working = I'm sorry for the trouble: we are working on this, and I cannot confirm the result yet.
looking = I am looking into this for you now.
closer-look = This needs a closer look, so I have passed it to a colleague.
found-ourselves = We found this while checking our own records.
other-ways = Other ways of paying are outside what I can check from here.
look-again = If your statement shows anything else, just reply and we will look again.
colleague = I have asked a colleague to look into this further, and they will write to you.
put-right = I have asked a colleague to put this right, and they will write to you.
tell-more = If you can tell us more about what you ordered, please reply and we will take another look.
nothing-to-do = There is nothing you need to do.
will-write = We will write again as soon as we know more.
thanks = Thank you for getting in touch.
never-ask = We will never ask for your full card number or a password.
ask-address = Could you have used another email address?
ask-which = Which one would you like to keep?
ask-once-or-twice = Did you mean to buy once or twice?
ask-date-and-amount = Could you send us the date and amount of each line on your statement?
ask-date = Could you send us the date of each line on your statement?
ask-amount = Could you send us the amount of each line on your statement?
ask-digits = What are the last four digits of the card?
