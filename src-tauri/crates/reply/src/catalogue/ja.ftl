## The frame

greeting = { $name } 様
greeting-nameless = お客様
signature =
    どうぞよろしくお願いいたします。
    カスタマーサポート
references = 参照番号：{ $ids }
subject = お支払いについて

## Parts of sentences

amount-usd = ${ $number }
amount-eur = €{ $number }
amount-gbp = £{ $number }
amount-jpy = { $number }円
amount-brl = R${ $number }
amount = { $number } { $code }
first-of-month = 1
with-brand = （{ $brand }、末尾{ $last4 }）
with-card = （カード末尾{ $last4 }）
with-account = （口座末尾{ $last4 }）
paypal = PayPalでの
via-paypal = PayPalにて
purchase-order = ご注文番号{ $order }
purchase-product = 「{ $product }」
purchase-both = ご注文番号{ $order }の「{ $product }」
span-days = { $span }日
span-business-days = { $span }営業日
span-weeks = { $span }週間
subscription = サブスクリプション
subscription-named = サブスクリプション「{ $plan }」
subscription-ranked = { $rank }のサブスクリプション
subscription-ranked-named = { $rank }のサブスクリプション「{ $plan }」
ranks = 1件目, 2件目, 3件目, 4件目, 5件目, 6件目, 7件目, 8件目, 9件目
began = （{ $date }開始）
price-began = （{ $price }、{ $date }開始）
price = { $every }{ $amount }
choice = { $price }のご契約
choice-named = 「{ $plan }」（{ $price }）
every-day = { $count ->
    [1] 日額
   *[other] { $count }日ごとに
}
every-week = { $count ->
    [1] 週額
   *[other] { $count }週間ごとに
}
every-month = { $count ->
    [1] 月額
   *[other] { $count }か月ごとに
}
every-year = { $count ->
    [1] 年額
   *[other] { $count }年ごとに
}

## Words that are looked for. Japanese has no spaces, so each has its star.

claim-words = 返金*, 払*, 請求*, 決済*, 課金*, 入金*, 送金*, 振込*, 引き落*, 取消*, 取り消*, キャンセル*, 二重*, 重複*, 承認*, 完了*, 済み*, 無料*, 全額*, お金*, 円*, ドル*, 銀行*, 口座*, カード*, パスワード*, ます*, ました*, ません*, です*, ください*
plan-words = 解約*, 退会*, 終了*, 停止*, 無効*, 有効*, 不要*
payment-words = 払*, 決済*, 請求*, 課金*, 返金*, 入金*, 引き落*, 引落*, 取引*, 金額*, 合計*, 代金*, 料金*, 購入*, 与信*, 仮売上*, 取消*, 取り消*, 戻*, 返し*
price-words = 価格*, 定価*, 単価*, プラン*, 送料*, 手数料*, 消費税*, クーポン*, 割引*, 商品券*
card-words = カード*, 末尾*, 桁*, けた*, で終わる*
number-words = 注文*, 受付*, 問い合わせ*, 問合せ*, チケット*, 電話*, 内線*
goods-words = 追跡*, 荷物*, 伝票*, 配送*, 送り状*, シリアル*, クーポン*
reference-words = 参照*
sign-offs = よろしくお願いします, よろしくお願いいたします, よろしくお願い致します, 宜しくお願いします, 敬具
introductions = と申します
not-names = 会社*, 経理*, 担当*, 送信*, 以上*, 至急*, 確認*, お願い*, 対応*, 希望*, 番号*, 写真*, 添付*, 画像*, 都*, 県*, 府*, 市*, 区*, 町*, 部*, 課*, 係*, 室*, 店*
wrote = 書きました*
titles = 様

## Answers

twice = 二重にご請求しておりました。誠に申し訳ございません。
yes-twice = はい、二重にご請求しておりました。誠に申し訳ございません。
many-times = 同じご請求が{ $count }回発生しておりました。誠に申し訳ございません。
not-twice = 二重のご請求は発生しておりません。
no-not-twice = いいえ、二重のご請求は発生しておりません。
only-one-found = お調べした期間では、お支払いは1件のみでした。
was-a-hold = ご覧の明細のうち1件は、一時的な仮押さえでした。
attempt-failed = お手続きのうち1回は失敗しており、その分のご請求はございません。
two-subscriptions = 複数のサブスクリプションをご契約のようです。
will-recur = 両方のサブスクリプションが有効な間は、更新のたびに同じご請求が発生します。
renewals = これらは、それぞれ別の請求期間の定期的なお支払いのようです。
separate-orders = これらのお支払いは、それぞれ別のご注文のもののようです。
old-subscription = 以前のサブスクリプションのご請求について、お詫び申し上げます。
sorry-refund-failed = 申し訳ございませんが、返金処理が失敗いたしました。
in-dispute = カード会社を通じて異議申し立てが行われているため、カード会社の手続きに沿って進められます。
in-paypal-dispute = PayPalで異議申し立てが行われているため、PayPalの手続きに沿って進められます。
paypal-is-late = PayPalでのお支払いは、当方の記録に反映されるまで数時間かかる場合がございます。
still-checking = 引き続き確認しており、お待たせして申し訳ございません。
had-two = サブスクリプションが2件同時に有効になっておりました。誠に申し訳ございません。
refund-completed = 返金が完了いたしました。

## Payments

about = 本件は{ $purchase }についてのご連絡です。
one-for = お支払いのうち{ $amount }の1件は、{ $purchase }のものです。
taken = { $count ->
    [1] { $paypal }お支払い{ $amount }を{ $date }に頂戴しております{ $with }。
   *[other] { $paypal }お支払い{ $amount }を{ $date }に{ $count }件頂戴しております{ $with }。
}
held = { $count ->
    [1] 一時的な仮押さえ{ $amount }が{ $date }に{ $via }行われましたが{ $with }、ご請求は確定しておりません。
   *[other] 一時的な仮押さえ{ $amount }が{ $date }に{ $via }{ $count }件行われましたが{ $with }、ご請求は確定しておりません。
}
hold-released = { $count ->
    [1] 仮押さえ{ $amount }（{ $date }分）は{ $via }解除済みで、ご請求はございません{ $with }。
   *[other] 仮押さえ{ $amount }（{ $date }分）は{ $via }{ $count }件とも解除済みで、ご請求はございません{ $with }。
}
hold-expired = 仮押さえ{ $amount }（{ $date }分）は{ $via }期限が切れており、ご請求はございません{ $with }。
processing = { $paypal }お支払い{ $amount }（{ $date }分）は現在処理中です{ $with }。
failed = お支払い{ $amount }（{ $date }分）は{ $via }失敗しております{ $with }。
disputed = { $paypal }お支払い{ $amount }（{ $date }分）には異議申し立てが行われております{ $with }。
checking = { $paypal }お支払い{ $amount }（{ $date }分）は現在確認中です{ $with }。
part-taken = ご請求は{ $amount }のみで、残りの{ $other }は解除されております。
shown-as = ご利用明細では、{ $amount }が{ $other }と表示される場合がございます。

## Refunds

refunded = { $count ->
    [1] 代金{ $amount }を{ $date }に{ $via }返金いたしました{ $with }。
   *[other] 代金{ $amount }を{ $date }に{ $via }{ $count }件分返金いたしました{ $with }。
}
refund-pending = { $count ->
    [1] 代金{ $amount }の返金手続きを{ $via }開始しており、現在処理中です{ $with }。
   *[other] 代金{ $amount }の返金手続きを{ $via }{ $count }件分開始しており、現在処理中です{ $with }。
}
refund-started = { $count ->
    [1] 代金{ $amount }の返金手続きを開始いたしました。
   *[other] 代金{ $amount }の返金手続きを{ $count }件分開始いたしました。
}
refund-waits = 代金{ $amount }の返金には、お客様からの情報が必要です。
refund-failed = 返金{ $amount }（{ $date }分）は、お客様に届いておりません。
refund-canceled = 返金{ $amount }（{ $date }分）は取り消されました。
trace = カード会社には、参照番号{ $trace }で返金をご照会いただけます。

## Subscriptions

we-cancelled = お客様の{ $subscription }を解約いたしました。
was-cancelled = お客様の{ $subscription }は、{ $date }に解約されております。
is-cancelled = お客様の{ $subscription }は解約済みです。
will-end = お客様の{ $subscription }は{ $date }に終了し、以降は更新されません。
set-to-end = お客様の{ $subscription }は終了予定となっております。
continues = お客様の{ $unpriced }は、引き続き{ $price }でご利用いただけます。
is-active = お客様の{ $subscription }は、引き続き有効です。
invoice-voided = お客様の{ $unpriced }の未払いの請求書{ $amount }（{ $date }発行）は取り消し済みですので、お支払いは不要です。
pro-rata = 返金額{ $amount }は、お支払い{ $other }のうち、2件のご契約が重複していた期間に相当する金額です。
ask-which-plan = ご契約は、{ $choice }と{ $other_choice }のどちらの継続をご希望でしょうか？
ask-cancel = 同じプランのご契約が2件ございますが、2件目を解約し、重複してお支払いいただいた期間があればその分を返金してもよろしいでしょうか？

## What the customer will see

refund-shows = 返金が明細に反映されるまで、通常{ $timeline }ほどかかります。
pending-shows = 返金の完了後、明細に反映されるまで通常{ $timeline }ほどかかります。
hold-goes = 余分な明細が消えるまで、最長で{ $timeline }ほどかかる場合がございます。
paypal-refund-goes = PayPalでのお支払いの返金は、PayPalを通じて、ご利用のお支払い方法に戻ります。
paypal-hold-goes = PayPalでは、仮押さえがしばらく表示されたままになる場合がございます。
reversal = 返金は取消として処理されたため、返金の明細は表示されず、元の明細が消える見込みです。
provider-writes = この件は決済代行会社からご連絡いたしますが、内容にご不安があれば、まずこのメールにご返信ください。

## Sentences that claim nothing about a payment

here-is = 確認できた内容は次のとおりです。
need-help = 状況を正確に把握するため、ご協力をお願いいたします。
need-details = ご覧の明細を特定するため、もう少し詳しくお教えください。
no-match = お知らせいただいた内容に該当する記録は、まだ特定できておりません。
noted = お知らせいただいた内容を承りました。
not-final = 現時点では、まだ最終的なご回答ができません。
could-not-read = 申し訳ございませんが、ただいま記録を確認できず、まだご回答ができません。
partly-read = ただいま記録の一部しか確認できておらず、以下がすべてではない可能性がございます。
looked-into = お調べした結果、現在の状況は次のとおりです。
working = ご迷惑をおかけしておりますが、現在対応中で、結果はまだ確認できておりません。
looking = ただいまお調べしております。
closer-look = 詳しい確認が必要なため、担当者に引き継ぎました。
found-ourselves = 本件は、弊社の記録を点検する中で判明いたしました。
other-ways = その他のお支払い方法については、こちらでは確認できません。
look-again = ご利用明細の内容が異なる場合は、ご返信いただければ再度お調べいたします。
colleague = 担当者がさらに詳しくお調べし、改めてご連絡いたします。
put-right = 担当者が対応のうえ、改めてご連絡いたします。
tell-more = ご注文の内容を詳しくご返信いただければ、再度お調べいたします。
nothing-to-do = お客様にお手続きいただく必要はございません。
will-write = 詳しいことが分かり次第、改めてご連絡いたします。
thanks = お問い合わせいただき、ありがとうございました。
never-ask = 弊社がカード番号の全桁やパスワードをお尋ねすることはございません。
ask-address = 別のメールアドレスをお使いになった可能性はございますか？
ask-which = どちらの継続をご希望でしょうか？
ask-once-or-twice = ご購入は1回と2回のどちらのおつもりでしたか？
ask-date-and-amount = 各明細の日付と金額をお知らせいただけますか？
ask-date = 各明細の日付をお知らせいただけますか？
ask-amount = 各明細の金額をお知らせいただけますか？
ask-digits = カード番号の下4桁をお知らせいただけますか？
