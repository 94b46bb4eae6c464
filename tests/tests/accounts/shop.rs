//! A shop that takes cards through Stripe, and PayPal beside it.

use std::ops::Deref;
use std::process::Command;
use std::time::Duration;

use counterfoil_facts::Email;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_practice::ledger::{self, LedgerRefund};
use counterfoil_practice::paypal;
use counterfoil_tests::office::{ADMIN, AGENT, CUSTOMER, FIRST, Office, Ran, feed, id, payment};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// Kim's card payment for order 1001.
pub fn by_card(cents: i64) -> Payment {
    payment(FIRST, PaymentStatus::Settled, cents, 0)
}

/// The same order, paid with PayPal `seconds` later.
pub fn with_paypal(name: &str, cents: i64, seconds: u64) -> Payment {
    let card = by_card(cents);
    let at = card.created.plus(Duration::from_secs(seconds));
    let kim = Email::parse(CUSTOMER).unwrap();
    let plain = paypal::payment(name, PaymentStatus::Settled, card.money(), at, &kim);
    Payment { order: card.order, order_is_shared: true, ..plain }
}

pub fn billed_to(address: &str, payment: Payment) -> Payment {
    Payment { email: Email::parse(address).ok(), ..payment }
}

/// A provider's account on loopback.
pub struct Side<L> {
    ledger: L,
    pub url: String,
    _kept: (Box<dyn std::any::Any>, Runtime, TempDir),
}

impl<L> Deref for Side<L> {
    type Target = L;

    fn deref(&self) -> &L {
        &self.ledger
    }
}

pub fn paypal_holding(payments: &[Payment]) -> Side<paypal::Ledger> {
    let (folder, runtime) = (TempDir::new().unwrap(), Runtime::new().unwrap());
    let ledger = paypal::Ledger::open(&folder.path().join(paypal::FILE)).unwrap();
    ledger.add(payments).unwrap();
    let server = runtime.block_on(ledger.serve(0)).unwrap();
    Side { ledger, url: server.url().to_string(), _kept: (Box::new(server), runtime, folder) }
}

pub fn stripe_holding(payments: &[Payment]) -> Side<ledger::Ledger> {
    let (folder, runtime) = (TempDir::new().unwrap(), Runtime::new().unwrap());
    let ledger = ledger::Ledger::open(&folder.path().join("ledger.db")).unwrap();
    ledger.add(payments).unwrap();
    let server = runtime.block_on(ledger.serve(0)).unwrap();
    Side { ledger, url: server.url().to_string(), _kept: (Box::new(server), runtime, folder) }
}

pub fn adding_paypal(url: &str) -> Vec<&str> {
    let add = ["account", "add", "paypal", "paypal", "--client-id", paypal::CLIENT_ID];
    [&add[..], &["--sandbox", "--base-url", url]].concat()
}

pub const WITH_PREFIX: [&str; 2] = ["--invoice-prefix", paypal::INVOICE_PREFIX];

/// Gives it the secrets of the accounts `paypal` and `eu`.
pub fn with_secrets(mut command: Command) -> Command {
    command.env("COUNTERFOIL_SECRET_PAYPAL", paypal::SECRET);
    command.env("COUNTERFOIL_SECRET_EU", ledger::KEY);
    command
}

pub struct Shop {
    pub office: Office,
    pub paypal: Side<paypal::Ledger>,
    pub has_stripe: bool,
}

impl Shop {
    /// PayPal is added, with its invoice prefix.
    pub fn new(at_stripe: &[Payment], at_paypal: &[Payment]) -> Self {
        let shop = Self::unconnected(at_stripe, at_paypal);
        shop.add_paypal(&WITH_PREFIX).ok();
        shop
    }

    pub fn unconnected(at_stripe: &[Payment], at_paypal: &[Payment]) -> Self {
        Self { office: Office::new(at_stripe), paypal: paypal_holding(at_paypal), has_stripe: true }
    }

    pub fn paypal_alone(payments: &[Payment]) -> Self {
        let shop = Self { has_stripe: false, ..Self::unconnected(&[], payments) };
        shop.add_paypal(&WITH_PREFIX).ok();
        shop
    }

    /// One order of $49.00, paid by card and then with PayPal.
    pub fn paid_twice() -> Self {
        Self::new(&[by_card(4900)], &[with_paypal("again", 4900, 240)])
    }

    pub fn add_paypal(&self, more: &[&str]) -> Ran {
        self.by(ADMIN, &[&adding_paypal(&self.paypal.url), more].concat())
    }

    pub fn add_stripe_eu(&self, url: &str) -> Ran {
        self.by(ADMIN, &["account", "add", "stripe", "eu", "--base-url", url])
    }

    pub fn command(&self, person: &str, args: &[&str]) -> Command {
        let mut command = with_secrets(self.office.command(person, args));
        if !self.has_stripe {
            command.env_remove("COUNTERFOIL_STRIPE_KEY");
        }
        command
    }

    pub fn by(&self, person: &str, args: &[&str]) -> Ran {
        feed(&mut self.command(person, args), "")
    }

    #[track_caller]
    pub fn agent(&self, args: &[&str]) -> Value {
        self.by(AGENT, args).ok()
    }

    /// Kim writes, and her case is run.
    #[track_caller]
    pub fn investigated(&self) -> Value {
        let open = ["case", "open", "--email", CUSTOMER, "--message", "Was I charged twice?"];
        self.agent(&["case", "run", &id(&self.agent(&open))])
    }

    #[track_caller]
    pub fn show(&self, case: &Value) -> Value {
        self.agent(&["case", "show", &id(case)])
    }

    pub fn approve(&self, person: &str, write: &Value) -> Ran {
        self.by(person, &["write", "approve", &id(write), "--yes"])
    }

    /// Those that Counterfoil has made at PayPal, by PayPal's own account.
    pub fn paypal_refunds(&self) -> Vec<LedgerRefund> {
        self.paypal.refunds().unwrap().into_iter().filter(|it| it.write.is_some()).collect()
    }

    /// Every case's decisions come out the same again, and pass the audit.
    #[track_caller]
    pub fn assert_replays(&self) {
        counterfoil_tests::replay::assert_replays(|args| self.command(ADMIN, args));
    }
}

/// The kind and strength of a case's first finding.
pub fn finding(case: &Value) -> (&str, &str) {
    let first = &case["findings"][0];
    (first["kind"].as_str().unwrap(), first["strength"].as_str().unwrap())
}
