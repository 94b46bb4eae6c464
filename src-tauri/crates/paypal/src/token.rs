//! The access token, which is kept in memory only.

use std::sync::Arc;
use std::time::{Duration, Instant};

use counterfoil_facts::time::{DAY, MINUTE};
use counterfoil_http::Answer;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use tokio::sync::Mutex;

use crate::PayPal;
use crate::fault::Fault;

const RENEWED_EARLY_BY: Duration = MINUTE.saturating_mul(5);

type Fetched = Result<Arc<Token>, Fault>;

pub(crate) struct Tokens {
    client_id: String,
    secret: SecretString,
    /// The latest try, and when it ended. It is locked while a token is fetched.
    latest: Mutex<Option<(Instant, Fetched)>>,
}

#[derive(Deserialize)]
pub(crate) struct Token {
    access_token: SecretString,
    expires_in: u64,
    scope: Option<String>,
}

impl Token {
    pub fn bearer(&self) -> &str {
        self.access_token.expose_secret()
    }

    /// `scope` is what follows `/services/`. A token that lists none may have any.
    pub fn lacks(&self, scope: &str) -> bool {
        let scope = format!("https://uri.paypal.com/services/{scope}");
        self.scope.as_ref().is_some_and(|all| !all.split_whitespace().any(|it| it == scope))
    }

    fn good_for(&self) -> Duration {
        let life = Duration::from_secs(self.expires_in).min(DAY);
        life - RENEWED_EARLY_BY.min(life / 2)
    }
}

impl Tokens {
    pub fn new(client_id: String, secret: SecretString) -> Self {
        Self { client_id, secret, latest: Mutex::default() }
    }

    /// Those who wait for one fetch share its result, even a failure.
    pub async fn get(&self, paypal: &PayPal) -> Fetched {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        match &*latest {
            Some((at, result)) if *at > asked => return result.clone(),
            Some((at, Ok(token))) if at.elapsed() < token.good_for() => return Ok(token.clone()),
            _ => {}
        }
        let result = self.fetch(paypal).await.map(Arc::new);
        *latest = Some((Instant::now(), result.clone()));
        result
    }

    /// A token that has already taken its place stays.
    pub async fn forget(&self, refused: &Arc<Token>) {
        let mut latest = self.latest.lock().await;
        latest.take_if(|(_, result)| result.as_ref().is_ok_and(|it| Arc::ptr_eq(it, refused)));
    }

    async fn fetch(&self, paypal: &PayPal) -> Result<Token, Fault> {
        let request = (paypal.http.post(paypal.url("/v1/oauth2/token")))
            .basic_auth(&self.client_id, Some(self.secret.expose_secret()))
            .form(&[("grant_type", "client_credentials")]);
        let answer = Answer::to(request).await?;
        paypal.clock.set_by(&answer);
        if answer.status != 200 {
            // A 404 here must not pass for "no such payment".
            let mut fault = Fault::refusal(&answer);
            fault.status = None;
            return Err(fault);
        }
        serde_json::from_slice(&answer.body).map_err(|_| Fault::unreadable())
    }
}
