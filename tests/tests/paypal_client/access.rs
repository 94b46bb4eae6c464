//! The token, the app's scopes, whose account it is, and secrets that stay unsaid.

use std::sync::Arc;

use counterfoil_domain::workspace::Account;
use counterfoil_facts::Code;
use counterfoil_paypal::{PayPal, Settings};
use counterfoil_practice::paypal::SECRET;
use futures_util::future::join_all;
use parking_lot::Mutex;

use crate::rig::*;

const TOKEN: &str = "/v1/oauth2/token";

#[tokio::test]
async fn one_token_serves_everyone_until_it_is_refused() {
    let named = [paid("one", DAY).id];
    let rig = Rig::holding(&[paid("one", DAY)]).await;
    for _ in 0..2 {
        let readings = join_all((0..20).map(|_| rig.paypal.read(&named))).await;
        assert!(readings.iter().all(Result::is_ok));
        rig.lookup(KIM).await;
        assert_eq!(rig.tap.take_of(TOKEN).len(), 1);
        rig.ledger.revoke_tokens().unwrap();
    }
    rig.tap.answer("/subscriptions/", 401, json!({"error": "invalid_token"}));
    let failure = rig.paypal.read_subscriptions(&["I-A".into()]).await.unwrap_err();
    assert_eq!(failure.kind, ReadFailureKind::KeyRefused);
    assert_eq!(rig.tap.take_of("/subscriptions/").len(), 2);
}

#[tokio::test]
async fn a_token_that_has_run_out_is_not_tried() {
    let rig = Rig::holding(&[]).await;
    rig.tap.edit(TOKEN, |it| it.answer["expires_in"] = 0.into());
    for _ in 0..2 {
        rig.paypal.read_subscriptions(&["I-A".into()]).await.unwrap();
        assert_eq!(rig.tap.take()[0].path, TOKEN);
    }
}

#[tokio::test]
async fn a_write_with_a_stale_token_did_nothing_and_the_next_has_a_new_one() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    rig.lookup(KIM).await;
    rig.ledger.revoke_tokens().unwrap();
    assert_eq!(verdict(&rig.send(&rig.refund(&payment, 900)).await), "refused for now");
    assert_eq!(rig.ledger.refunds().unwrap(), []);
    assert_eq!(verdict(&rig.send(&rig.refund(&payment, 900)).await), "refunded");
}

#[tokio::test]
async fn without_a_token_nothing_is_sent_and_nothing_is_missing() {
    let payment = paid("one", DAY);
    let named = [payment.id.clone()];
    for (status, answer, kind, outcome) in [
        (401, json!({"error": "invalid_client"}), ReadFailureKind::KeyRefused, "refused"),
        (404, error("RESOURCE_NOT_FOUND", "NO"), ReadFailureKind::Unavailable, "not sent"),
        (200, json!({}), ReadFailureKind::Unavailable, "not sent"),
    ] {
        let rig = Rig::holding(std::slice::from_ref(&payment)).await;
        rig.tap.answer(TOKEN, status, answer);
        for reading in join_all((0..5).map(|_| rig.paypal.read(&named))).await {
            assert_eq!(reading.unwrap_err().kind, kind);
        }
        assert_eq!(verdict(&rig.send(&rig.refund(&payment, 900)).await), outcome);
        let paths: Vec<_> = rig.tap.take().into_iter().map(|it| it.path).collect();
        assert_eq!(paths, [TOKEN; 2]);
    }
}

#[tokio::test]
async fn a_read_waits_out_a_rate_limit_but_not_for_ever() {
    for (refusals, is_read) in [(2, true), (3, false)] {
        let payment = paid("one", DAY);
        let rig = Rig::holding(std::slice::from_ref(&payment)).await;
        let mut left = 0..refusals;
        rig.tap.edit("/captures/", move |it| {
            if left.next().is_some() {
                (it.status, it.answer) = (429, json!({"name": "RATE_LIMIT_REACHED"}));
                it.answer_headers.insert("retry-after", 0.into());
            }
        });
        assert_eq!(rig.paypal.read(&[payment.id]).await.is_ok(), is_read);
    }
}

#[tokio::test]
async fn the_probe_names_each_missing_scope_and_writes_nothing() {
    for (scope, name, required, words) in [
        ("reporting/search/read", "Transaction Search", true, "Transaction Search is off"),
        ("disputes/read-seller", "Disputes", true, "disputes/read-seller"),
        ("payments/payment/authcapture", "Payments", true, "payments/payment/authcapture"),
        ("payments/refund", "Refunds", true, "payments/refund"),
        ("subscriptions", "Subscriptions", false, "scope subscriptions"),
    ] {
        let rig = Rig::holding(&[]).await;
        assert!(rig.paypal.probe().await.iter().all(|it| it.result.is_ok()));
        rig.ledger.withhold(scope).unwrap();
        let mut failed = rig.new_client().probe().await;
        failed.retain(|it| it.result.is_err());
        let [failed] = &failed[..] else { panic!("{failed:?}") };
        let failure = failed.result.clone().unwrap_err();
        assert_eq!((failed.name, failed.required), (name, required));
        assert_eq!(failure.kind, ReadFailureKind::PermissionMissing);
        assert!(failure.message.contains(words), "{failure}");
        assert!(rig.tap.take().iter().all(|it| it.method == "GET" || it.path == TOKEN));
    }
}

#[tokio::test]
async fn two_apps_of_one_merchant_are_one_account() {
    let payment = paid("one", DAY);
    let (rig, other) =
        (Rig::holding(std::slice::from_ref(&payment)).await, Rig::holding(&[]).await);
    let account = rig.paypal.account().await.unwrap();
    assert_eq!(
        (&account.id, &account.payment),
        (&rig.ledger.merchant_id().ok(), &Some(payment.id))
    );
    let settings = Settings { client_id: "another-app".into(), ..settings(&rig.tap.url) };
    let second_app = PayPal::new(settings, SECRET.into()).unwrap();
    for known in [account.clone(), Account { id: None, ..account.clone() }] {
        assert!(second_app.belongs_to(&known).await.unwrap());
        assert!(!other.paypal.belongs_to(&known).await.unwrap());
        assert!(!second_app.belongs_to(&Account { live: true, ..known }).await.unwrap());
    }
    rig.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert!(second_app.belongs_to(&account).await.is_err());
}

#[test]
fn a_secret_goes_only_over_https_or_loopback_and_is_never_repeated() {
    let start =
        |url: &str, secret: &str| PayPal::new(settings(&url.parse().unwrap()), secret.into());
    assert_eq!(start("http://paypal.example", SECRET).unwrap_err().code, Code::InvalidInput);
    for secret in ["", "two words", "id:secret", "line\nbreak"] {
        let error = start("http://127.0.0.1", secret).unwrap_err();
        assert_eq!(error.code, Code::KeyRefused);
        assert!(secret.is_empty() || !error.to_string().contains(secret));
    }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn no_message_or_log_holds_the_secret_or_the_token_even_if_paypal_repeats_them() {
    // For the whole process, since other threads decide whether an event is wanted at all.
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().with_writer(move || writer.clone());
    subscriber.with_max_level(tracing::Level::DEBUG).init();
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    let request = rig.refund(&payment, 900);
    let mut told = format!("{request:?}");
    for part in ["/v2/", TOKEN] {
        rig.tap.edit(part, |it| {
            let echo = format!("{SECRET} {}", it.headers["authorization"].to_str().unwrap());
            it.status = 400;
            it.answer = json!({
                "name": echo, "message": echo, "debug_id": echo, "error_description": echo,
                "details": [{"issue": echo, "description": echo}],
            });
            it.answer_headers.insert("paypal-debug-id", SECRET.parse().unwrap());
        });
        let client = rig.new_client();
        let read = client.read(std::slice::from_ref(&payment.id)).await.unwrap_err();
        let sent = client.send(&request, &WRITE.into()).await;
        told += &format!("{read:?} {sent:?} {:?} {client:?}", client.probe().await);
    }
    told += &String::from_utf8_lossy(&log.0.lock());
    assert!(told.contains("paypal_send") && told.contains("HTTP 400"));
    assert!(!told.contains(SECRET));
    for exchange in rig.tap.take() {
        let (_, credential) =
            exchange.headers["authorization"].to_str().unwrap().split_once(' ').unwrap();
        assert!(!told.contains(credential));
    }
}
