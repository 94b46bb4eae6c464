//! The settings that a whole workspace shares, by their dotted names.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use counterfoil_facts::money::{Currency, Money, parse_decimal};
use counterfoil_facts::payments::ShopKeys;
use counterfoil_facts::text::shorten;
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Code, Email, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::prices::{Price, dollars};
use crate::run::Driver;

const LIMIT_PREFIX: &str = "policy.agent_limit.";
const PRICE_PREFIX: &str = "model.price.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub driver: Driver,
    pub model: String,
    pub help_domains: Vec<String>,
    /// The team's own mail addresses and domains, in lower case.
    pub team: Vec<String>,
    pub budget: Budget,
    /// How long after its evidence was read a batch's result may still be used.
    pub batch_max_age: Duration,
    pub policy: Policy,
    pub wording: Wording,
    pub shop: ShopKeys,
    /// Zero never locks.
    pub lock_minutes: u64,
    /// How many answered cases in a hundred are reviewed with no flag.
    pub sample_percent: u64,
    prices: BTreeMap<String, Price>,
}

/// What one customer message may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub turns: u64,
    pub tool_calls: u64,
    pub seconds: u64,
    pub micro_usd: u64,
    /// Stands in for spend when a model has no price.
    pub tokens: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    /// Minor units that agents alone may refund to one customer in 24 hours.
    agent_limits: BTreeMap<Currency, i64>,
    pub solo: bool,
}

/// How replies are worded, whichever driver writes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// The closing lines of a reply.
    pub signature: String,
    /// Notes on tone, for Claude.
    pub tone: String,
    /// How long a refund takes to show, such as "5-10 business days".
    pub refund_timeline: String,
    /// How long a released hold takes to leave a statement.
    pub hold_timeline: String,
}

impl Default for Wording {
    fn default() -> Self {
        Self {
            signature: "Kind regards,\nCustomer support".into(),
            tone: String::new(),
            refund_timeline: "5-10 business days".into(),
            hold_timeline: "7 days".into(),
        }
    }
}

impl Policy {
    pub fn agent_limit(&self, currency: Currency) -> i64 {
        self.agent_limits.get(&currency).copied().unwrap_or(0)
    }
}

impl Settings {
    pub(super) fn new(driver: Driver) -> Self {
        let agent_limits = [Currency::USD, Currency::EUR, Currency::GBP].map(|it| (it, 10_000));
        Self {
            driver,
            model: "claude-sonnet-5-6".into(),
            help_domains: Vec::new(),
            team: Vec::new(),
            budget: Budget {
                turns: 12,
                tool_calls: 30,
                seconds: 180,
                micro_usd: 500_000,
                tokens: 200_000,
            },
            batch_max_age: DAY,
            policy: Policy { agent_limits: agent_limits.into(), solo: false },
            wording: Wording::default(),
            shop: ShopKeys::default(),
            lock_minutes: 15,
            sample_percent: 5,
            prices: BTreeMap::new(),
        }
    }

    /// The price of the chosen model, if it has one.
    pub fn price(&self) -> Option<Price> {
        self.price_of(&self.model)
    }

    pub(crate) fn price_of(&self, model: &str) -> Option<Price> {
        self.prices.get(model).copied().or_else(|| Price::listed(model))
    }

    /// Changes one setting, or nothing if the key or the value is refused.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_checked(key, value.trim()).map_err(|fault| match fault.code {
            Code::UnknownSetting => fault,
            code => code.because(format!("{key}: {fault}")),
        })
    }

    fn set_checked(&mut self, key: &str, value: &str) -> Result<()> {
        if let Some(code) = key.strip_prefix(LIMIT_PREFIX) {
            if value.is_empty() {
                self.policy.agent_limits.remove(&code.parse()?);
                return Ok(());
            }
            let limit = Money::parse(value, code.parse()?)?;
            self.policy.agent_limits.insert(limit.currency, limit.amount);
            return Ok(());
        }
        if let Some(model) = key.strip_prefix(PRICE_PREFIX) {
            self.prices.insert(model_name(model)?, value.parse()?);
            return Ok(());
        }
        match key {
            "model.driver" => self.driver = driver(value)?,
            "model.name" => self.model = model_name(value)?,
            "model.help_domains" => self.help_domains = domains(value)?,
            "mail.team" => self.team = listed(value).map(team_address).collect::<Result<_>>()?,
            "budget.turns" => self.budget.turns = whole_number(value, 1..=1_000)?,
            "budget.tool_calls" => self.budget.tool_calls = whole_number(value, 1..=10_000)?,
            "budget.seconds" => self.budget.seconds = whole_number(value, 1..=86_400)?,
            "budget.tokens" => self.budget.tokens = whole_number(value, 1..=1_000_000_000)?,
            "budget.usd" => {
                let figure = value.strip_prefix('$').unwrap_or(value);
                self.budget.micro_usd = parse_decimal(figure, 6)?.unsigned_abs();
            }
            "batch.max_age_s" => {
                // The provider keeps results for 29 days.
                self.batch_max_age = Duration::from_secs(whole_number(value, 1..=2_505_600)?);
            }
            "policy.solo" => self.policy.solo = flag(value)?,
            "reply.signature" => self.wording.signature = words(value, 0..=1_000)?,
            "reply.tone" => self.wording.tone = words(value, 0..=4_000)?,
            "reply.refund_timeline" => self.wording.refund_timeline = words(value, 1..=100)?,
            "reply.hold_timeline" => self.wording.hold_timeline = words(value, 1..=100)?,
            "review.sample_percent" => {
                self.sample_percent = whole_number(value.trim_end_matches('%'), 0..=100)?;
            }
            "shop.order_keys" => self.shop.order = ShopKeys::parse_list(value)?,
            "shop.email_keys" => self.shop.email = ShopKeys::parse_list(value)?,
            "window.lock_minutes" => self.lock_minutes = whole_number(value, 0..=1_440)?,
            _ => {
                return Err(Code::UnknownSetting.because(format!(
                    "There is no setting named {:?}. `config show` lists them.",
                    shorten(key, 64)
                )));
            }
        }
        Ok(())
    }

    /// Every setting by name. Decimals are strings, which keeps them exact.
    pub fn entries(&self) -> Map<String, Value> {
        let (budget, wording) = (self.budget, &self.wording);
        let named = [
            ("model.driver", json!(self.driver)),
            ("model.name", json!(self.model)),
            ("model.help_domains", json!(self.help_domains)),
            ("mail.team", json!(self.team)),
            ("budget.turns", json!(budget.turns)),
            ("budget.tool_calls", json!(budget.tool_calls)),
            ("budget.seconds", json!(budget.seconds)),
            ("budget.usd", json!(dollars(budget.micro_usd.cast_signed()))),
            ("budget.tokens", json!(budget.tokens)),
            ("batch.max_age_s", json!(self.batch_max_age.as_secs())),
            ("policy.solo", json!(self.policy.solo)),
            ("reply.signature", json!(wording.signature)),
            ("reply.tone", json!(wording.tone)),
            ("reply.refund_timeline", json!(wording.refund_timeline)),
            ("reply.hold_timeline", json!(wording.hold_timeline)),
            ("review.sample_percent", json!(self.sample_percent)),
            ("shop.order_keys", json!(self.shop.order)),
            ("shop.email_keys", json!(self.shop.email)),
            ("window.lock_minutes", json!(self.lock_minutes)),
        ];
        let limits = self.policy.agent_limits.iter().map(|(currency, limit)| {
            (format!("{LIMIT_PREFIX}{currency}"), json!(Money::new(*limit, *currency).plain()))
        });
        let prices = self.prices.iter().map(|(model, price)| (model, *price));
        let prices = prices
            .chain(self.price().map(|price| (&self.model, price)))
            .map(|(model, price)| (format!("{PRICE_PREFIX}{model}"), json!(price.to_string())));
        let named = named.into_iter().map(|(key, value)| (key.to_owned(), value));
        named.chain(limits).chain(prices).collect()
    }
}

fn refuse<T>(value: &str, wanted: &str) -> Result<T> {
    Err(Code::InvalidInput.because(format!("{:?} is not {wanted}.", shorten(value, 40))))
}

pub fn whole_number(value: &str, range: RangeInclusive<u64>) -> Result<u64> {
    match value.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => refuse(value, &format!("a whole number from {} to {}", range.start(), range.end())),
    }
}

fn driver(value: &str) -> Result<Driver> {
    match value.to_lowercase().as_str() {
        "claude" => Ok(Driver::Claude),
        "playbook" => Ok(Driver::Playbook),
        _ => refuse(value, "claude or playbook"),
    }
}

fn flag(value: &str) -> Result<bool> {
    match value.to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => refuse(value, "true or false"),
    }
}

fn model_name(value: &str) -> Result<String> {
    if (1..=100).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(value.to_owned());
    }
    refuse(value, "a model's id, such as claude-sonnet-5-6")
}

fn words(value: &str, length: RangeInclusive<usize>) -> Result<String> {
    if length.contains(&value.chars().count()) {
        return Ok(value.to_owned());
    }
    refuse(value, &format!("{} to {} characters long", length.start(), length.end()))
}

/// Separated by commas or spaces, or written as `config show --json` prints them.
fn listed(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c)).filter(|it| !it.is_empty())
}

/// An address, or a domain with or without its `@`, in lower case.
pub fn team_address(typed: &str) -> Result<String> {
    let bare = typed.trim().trim_start_matches('*').trim_start_matches('@');
    match Email::parse(bare) {
        Ok(address) => Ok(address.normalised()),
        Err(_) if Email::parse(&format!("a@{bare}")).is_ok() && !bare.contains('/') => {
            Ok(bare.to_lowercase())
        }
        Err(_) => refuse(typed, "an address or a domain, such as shop.example"),
    }
}

fn domains(value: &str) -> Result<Vec<String>> {
    let domain = |typed: &str| {
        let bare = typed.split_once("://").map_or(typed, |(_, rest)| rest).trim_end_matches('/');
        let (host, path) = bare.split_at(bare.find('/').unwrap_or(bare.len()));
        let label = |it: &str| {
            !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        if bare.len() <= 255 && host.contains('.') && host.split('.').all(label) {
            return Ok(host.to_lowercase() + path);
        }
        refuse(typed, "a domain, such as help.example.com")
    };
    listed(value).map(domain).collect()
}
