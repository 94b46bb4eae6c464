//! A lookup in a Stripe and a PayPal account, against the slower of the two alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use axum::extract::Request;
use axum::response::IntoResponse;
use axum::serve::ListenerExt;
use counterfoil_desk::Accounts;
use counterfoil_facts::payments::{Payment, PaymentStatus, Period, ProviderKind, Scope};
use counterfoil_facts::{Code, Email, Result};
use counterfoil_paypal::{PayPal, Settings};
use counterfoil_ports::{AccountClient, Clients, Model, Provider};
use counterfoil_practice::{ledger, paypal};
use counterfoil_stripe::Stripe;
use counterfoil_tests::office::{CUSTOMER, FIRST, payment};
use reqwest::Url;

use crate::measure::percentile;
use crate::report::{self, Figure};

const CALL: Duration = Duration::from_millis(150);
const TIMEOUT: Duration = Duration::from_secs(30);
const TRIALS: usize = 7;

pub fn run() {
    let by_card = payment(FIRST, PaymentStatus::Settled, 4900, 0);
    let kim = Email::parse(CUSTOMER).unwrap();
    let again =
        paypal::payment("again", PaymentStatus::Settled, by_card.money(), by_card.created, &kim);
    let again = Payment { order: by_card.order.clone(), order_is_shared: true, ..again };
    let (by_card, again) = ([by_card], [again]);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(compare("paid in both", &by_card, &again));
    runtime.block_on(compare("paid by card", &by_card, &[]));
    runtime.block_on(compare("paid with PayPal", &[], &again));
}

async fn compare(how: &str, at_stripe: &[Payment], at_paypal: &[Payment]) {
    let folder = tempfile::tempdir().unwrap();
    let stripe = ledger::Ledger::open(&folder.path().join("ledger.db")).unwrap();
    let paypal = paypal::Ledger::open(&folder.path().join(paypal::FILE)).unwrap();
    stripe.add(at_stripe).unwrap();
    paypal.add(at_paypal).unwrap();
    let servers = (stripe.serve(0).await.unwrap(), paypal.serve(0).await.unwrap());
    let urls = (slowed(servers.0.url()).await, slowed(servers.1.url()).await);
    let scope = Scope { addresses: vec![Email::parse(CUSTOMER).unwrap()], ..Scope::default() };
    let period = Period::recent(stripe.now().unwrap());

    let mut times = [const { Vec::new() }; 3];
    for _ in 0..TRIALS {
        // New clients each time, which have no token and have listed nothing.
        for (times, alone) in times.iter_mut().zip([at_stripe_by(&urls.0), at_paypal_by(&urls.1)]) {
            let began = Instant::now();
            alone.client.unwrap().lookup(&scope, period).await.unwrap();
            times.push(began.elapsed());
        }
        let both = Both([at_stripe_by(&urls.0), at_paypal_by(&urls.1)]);
        let accounts = Accounts::of(&both).await.unwrap();
        let began = Instant::now();
        let reading = accounts.lookup(&scope, period).await.unwrap();
        times[2].push(began.elapsed());
        assert_eq!(reading.payments.len(), at_stripe.len() + at_paypal.len());
        assert_eq!(reading.coverage.unwrap().gaps, []);
    }
    let [stripe, paypal, both] = times.map(|times| percentile(times, 50));
    let measure = format!("A lookup in two accounts, {how}");
    report::against(&measure, Figure::Time(both), Figure::Time(stripe.max(paypal)), 1.2);
}

fn at_stripe_by(url: &Url) -> AccountClient {
    let client: Arc<dyn Provider> =
        Arc::new(Stripe::new(url, ledger::KEY.into(), TIMEOUT).unwrap());
    AccountClient { name: "stripe".into(), provider: ProviderKind::Stripe, client: Ok(client) }
}

fn at_paypal_by(url: &Url) -> AccountClient {
    let settings = Settings {
        url: url.clone(),
        live: false,
        client_id: paypal::CLIENT_ID.into(),
        invoice_prefix: Some(paypal::INVOICE_PREFIX.into()),
        proxy: None,
        timeout: TIMEOUT,
    };
    let client: Arc<dyn Provider> = Arc::new(PayPal::new(settings, paypal::SECRET.into()).unwrap());
    AccountClient { name: "paypal".into(), provider: ProviderKind::Paypal, client: Ok(client) }
}

struct Both([AccountClient; 2]);

#[async_trait]
impl Clients for Both {
    async fn accounts(&self) -> Result<Vec<AccountClient>> {
        Ok(self.0.to_vec())
    }

    async fn model(&self) -> Result<Arc<dyn Model>> {
        Err(Code::KeyMissing.because("A lookup asks no model."))
    }
}

/// The address of a relay that holds each request up.
async fn slowed(server: &Url) -> Url {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
    let (client, server) = (reqwest::Client::builder().no_proxy().build().unwrap(), server.clone());
    let routes = axum::Router::new().fallback(move |request: Request| async move {
        tokio::time::sleep(CALL).await;
        let (head, body) = request.into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let request = client.request(head.method, server.join(&head.uri.to_string()).unwrap());
        let answer = request.headers(head.headers).body(body).send().await.unwrap();
        (answer.status(), answer.headers().clone(), answer.bytes().await.unwrap()).into_response()
    });
    let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    url
}
