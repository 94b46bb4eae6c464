//! Against what PayPal wrote: its OpenAPI files, and its examples.
//! These are skipped unless `PAYPAL_SPECS` names the folder that holds them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use counterfoil_domain::events::SendOutcome;
use counterfoil_facts::payments::Card;
use counterfoil_practice::paypal;

use crate::rig::*;
use crate::schema::Api;
use crate::tap::Exchange;

const FILES: [&str; 5] =
    ["payments-v2", "orders-v2", "disputes-v1", "subscriptions-v1", "transaction-search-v1"];

fn outside(file: &str) -> Option<Value> {
    let Some(folder) = std::env::var_os("PAYPAL_SPECS") else {
        // The test runner hides what `eprintln!` writes.
        std::io::stderr().write_all(b"skipped: PAYPAL_SPECS is not set\n").unwrap();
        return None;
    };
    Some(serde_json::from_slice(&std::fs::read(PathBuf::from(folder).join(file)).unwrap()).unwrap())
}

/// Makes every kind of request, and meets every kind of object.
async fn exchanges() -> Vec<Exchange> {
    let card = Card { brand: "visa".into(), last4: "4242".into(), fingerprint: None, wallet: None };
    let dispute = |status: &str| Dispute {
        due_by: Some(ago(DAY)),
        ..Dispute::new(format!("PP-D-{}", status.len()), status.into(), 4900)
    };
    let all = [
        Payment {
            order: Some("1042".into()),
            reference: Some("77".into()),
            description: Some("Desk lamp".into()),
            ..of(money(4900, "eur"), paid("described", 9 * DAY))
        },
        made("hold", Authorized, 8 * DAY),
        Payment { also_known_as: Some(paypal::id("its hold").into()), ..paid("captured", 7 * DAY) },
        Payment { card: Some(card), ..made("guest", Processing, 6 * DAY) },
        Payment {
            disputes: vec![dispute("lost"), dispute("needs_response")],
            ..paid("disputed", DAY)
        },
    ];
    let rig = Rig::holding(&all).await;
    rig.subscribe("I-BW452GLLEP1G", 5 * DAY);
    rig.paypal.probe().await;
    rig.paypal.account().await.unwrap();
    let cancel = rig.cancel("I-BW452GLLEP1G", false);
    for request in [rig.refund(&all[0], 900), rig.void(&all[1]), cancel] {
        assert!(rig.send(&request).await.receipt().is_some());
    }
    rig.lookup(KIM).await;
    rig.paypal.refunds(recent()).await.unwrap();
    rig.paypal.sweep(recent()).await.next_page().await.unwrap();
    // The files have no token endpoint.
    rig.tap.take().into_iter().filter(|it| it.path != "/v1/oauth2/token").collect()
}

/// The operation's name, and how the exchange departs from it.
fn judge(apis: &[Api], exchange: &Exchange) -> (String, Vec<String>) {
    let segments: Vec<_> = exchange.path.split('/').collect();
    let fits = |template: &str| {
        template.split('/').count() == segments.len()
            && template.split('/').zip(&segments).all(|(a, b)| a == *b || a.starts_with('{'))
    };
    let paths = apis
        .iter()
        .flat_map(|api| api.0["paths"].as_object().unwrap().iter().map(move |it| (api, it)));
    let (api, (template, item)) = paths.into_iter().find(|(_, (path, _))| fits(path)).unwrap();
    let operation = &item[exchange.method.as_str().to_lowercase()];
    let mut given = exchange.query.clone();
    let in_path = template.split('/').zip(&segments).filter(|(name, _)| name.starts_with('{'));
    given.extend(in_path.map(|(name, id)| (name.trim_matches(['{', '}']).into(), id.to_string())));
    let mut misfits = Vec::new();
    for parameter in operation["parameters"].as_array().unwrap().iter().map(|it| api.resolved(it)) {
        let name = parameter["name"].as_str().unwrap();
        let header = exchange.headers.get(name).map(|it| it.to_str().unwrap().to_owned());
        match given.remove(name).or(header) {
            Some(text) if parameter["schema"]["type"] == "integer" => {
                misfits.extend(api.misfits(&parameter["schema"], &text.parse().unwrap(), name));
            }
            Some(text) => misfits.extend(api.misfits(&parameter["schema"], &text.into(), name)),
            None if parameter["required"] == true => misfits.push(format!("{name}: is missing")),
            None => {}
        }
    }
    misfits.extend(given.keys().map(|name| format!("{name}: is not described")));
    let schema = |of| &api.resolved(of)["content"]["application/json"]["schema"];
    if !exchange.body.is_empty() {
        let body = exchange.body.parse().unwrap();
        misfits.extend(api.misfits(schema(&operation["requestBody"]), &body, "request"));
    }
    let response = &operation["responses"][exchange.status.to_string()];
    assert!(!response.is_null(), "{exchange:?}");
    if !exchange.answer.is_null() {
        misfits.extend(api.misfits(schema(response), &exchange.answer, "answer"));
    }
    (format!("{} {template}", exchange.method), misfits)
}

#[tokio::test]
async fn every_request_and_every_answer_of_the_ledger_fits_the_descriptions() {
    let apis = FILES.iter().map(|file| outside(&format!("{file}.openapi.json")).map(Api));
    let Some(apis) = apis.collect::<Option<Vec<_>>>() else { return };
    let exchanges = exchanges().await;
    let (operations, misfits): (BTreeSet<_>, Vec<_>) =
        exchanges.iter().map(|exchange| judge(&apis, exchange)).unzip();
    assert_eq!(operations.len(), 11, "{operations:#?}");
    // PayPal's own example has such times, a subscription's id has a hyphen, and a month can be empty.
    let is_paypals_quirk = |misfit: &String| {
        misfit.starts_with("answer.")
            && (misfit.ends_with("+0000\" breaks pattern")
                || misfit.ends_with("transaction_details: [] breaks minItems")
                || misfit.ends_with("paypal_reference_id: \"I-BW452GLLEP1G\" breaks pattern"))
    };
    let misfits: BTreeSet<_> =
        misfits.concat().into_iter().filter(|it| !is_paypals_quirk(it)).collect();
    assert!(misfits.is_empty(), "{misfits:#?}");

    let refund = exchanges.iter().find(|it| it.path.ends_with("/refund")).unwrap();
    for (right, wrong) in [("custom_id", "custom"), ("9.00", "9,00"), ("currency_code", "code")] {
        let changed = Exchange { body: refund.body.replace(right, wrong), ..refund.clone() };
        assert!(!judge(&apis, &changed).1.is_empty(), "{wrong}");
    }
}

#[tokio::test]
async fn paypals_example_of_a_search_is_read() {
    let Some(examples) = outside("examples.json") else { return };
    let rig = Rig::holding(&[]).await;
    rig.tap.answer(SEARCH, 200, examples["ListTransactions"].clone());
    let ever = Period { since: Time::default(), until: None };
    let mut reading = rig.paypal.lookup(&scope("Consumer@example.com"), ever).await.unwrap();
    assert_eq!(reading.listed_until, "2017-01-02T06:59:59Z".parse().ok());
    let Payment { id, status, created, order, amount, .. } = reading.payments.remove(0);
    assert_eq!((id.as_str(), status, amount), ("5TY05013RG002845M", Settled, 46_500));
    assert_eq!(created.to_string(), "2014-07-11T04:03:52Z");
    assert_eq!((order.as_deref(), reading.payments), (Some("Invoice-005"), vec![]));
    assert_eq!(rig.paypal.account().await.unwrap().id.unwrap(), "XZXSPECPDZHZU");
}

#[tokio::test]
async fn paypals_examples_of_refunds_disputes_and_subscriptions_are_read() {
    let Some(examples) = outside("examples.json") else { return };
    let named = |id: &str| Payment { id: id.into(), ..paid(id, DAY) };
    let [refunded, disputed] = [named("2GG279541U471931P"), named("3BC38643YC807283D")];
    let rig = Rig::holding(&[refunded.clone(), disputed.clone()]).await;
    for example in ["RefundCapturedPayment", "GetRefundDetails"] {
        rig.tap.answer("/refund", 201, examples[example].clone());
        let outcome = rig.send(&rig.refund(&refunded, 1099)).await;
        let SendOutcome::Refunded { refund } = outcome else { panic!("{outcome:?}") };
        assert_eq!((refund.id.as_str(), refund.amount), ("1JU08902781691411", 1099));
        assert_eq!((refund.status, refund.write), (RefundStatus::Succeeded, Some(WRITE.into())));
    }

    rig.tap.answer("/disputes", 200, json!({"items": [{"dispute_id": "PP-D-4012"}]}));
    rig.tap.answer("/disputes/", 200, examples["GetDisputes"].clone());
    let read = rig.read(&disputed).await;
    assert_eq!(
        (read.status, &*read.disputes[0].status, read.disputes[0].amount),
        (Disputed, "lost", 9600)
    );
    // It names another capture.
    assert_eq!(rig.read(&refunded).await.disputes, []);
    rig.tap.answer("/disputes", 200, examples["ListDisputes"].clone());
    for item in examples["ListDisputes"]["items"].as_array().unwrap() {
        rig.tap.answer(item["dispute_id"].as_str().unwrap(), 200, item.clone());
    }
    let statuses: Vec<_> =
        rig.read(&disputed).await.disputes.into_iter().map(|it| it.status).collect();
    assert_eq!(statuses, ["under_review", "needs_response"]);

    rig.tap.answer("/subscriptions/", 200, examples["GetSubscriptionDetails"].clone());
    let mut reading = rig.paypal.read_subscriptions(&["I-BW452GLLEP1G".into()]).await.unwrap();
    let read = reading.subscriptions.remove(0);
    assert!(read.is_billing() && read.term.is_some(), "{read:?}");
    assert_eq!((&*read.items[0].id, read.items[0].quantity), ("P-5ML4271244454362WXNWU5NQ", 20));
}
