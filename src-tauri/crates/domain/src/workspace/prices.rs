//! What a model's tokens cost. Spend is counted in millionths of a dollar.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use counterfoil_facts::money::{format_decimal, parse_decimal};
use counterfoil_facts::{Code, Error};
use serde::{Deserialize, Serialize};

const MICRO_USD_PER_SEARCH: u128 = 10_000;

/// Millionths of a dollar per million tokens: input, output, cache write, cache read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price([i64; 4]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cache_write_tokens: u64,
    pub cache_read_tokens: u64,
    pub web_searches: u64,
}

impl Usage {
    pub fn tokens(self) -> u64 {
        [self.input_tokens, self.output_tokens, self.cache_write_tokens, self.cache_read_tokens]
            .into_iter()
            .fold(0, u64::saturating_add)
    }
}

static LISTED: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("prices.toml")).unwrap_or_default());

impl Price {
    pub(super) fn listed(model: &str) -> Option<Self> {
        LISTED.get(model)?.parse().ok()
    }

    /// Rounded up, so that many small turns are not free.
    pub(crate) fn cost_micro_usd(self, usage: Usage) -> u64 {
        let tokens = [
            usage.input_tokens,
            usage.output_tokens,
            usage.cache_write_tokens,
            usage.cache_read_tokens,
        ];
        let parts = tokens.into_iter().zip(self.0);
        let total: u128 =
            parts.map(|(count, price)| u128::from(count) * u128::from(price.unsigned_abs())).sum();
        let searches = u128::from(usage.web_searches) * MICRO_USD_PER_SEARCH;
        u64::try_from(total.div_ceil(1_000_000) + searches).unwrap_or(u64::MAX)
    }
}

impl FromStr for Price {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let figures = typed.split(',').map(|figure| parse_decimal(figure, 6).ok());
        let figures = figures.collect::<Option<Vec<i64>>>().and_then(|all| all.try_into().ok());
        figures.map(Self).ok_or_else(|| {
            Code::InvalidInput.because(
                "A price is four figures in dollars per million tokens (input, output, cache \
                 write, cache read), such as \"2, 10, 2.50, 0.10\".",
            )
        })
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(dollars).join(", "))
    }
}

/// Millionths of a dollar with two decimal places, or as many more as it takes.
pub(super) fn dollars(micro_usd: i64) -> String {
    let figure = format_decimal(micro_usd, 6);
    let kept = figure.trim_end_matches('0').len().max(figure.len() - 4);
    figure[..kept].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_price_is_readable() {
        assert!(LISTED.len() > 10);
        for model in LISTED.keys() {
            let price = Price::listed(model).unwrap();
            assert_eq!(price.to_string().parse(), Ok(price));
        }
    }

    #[test]
    fn cached_tokens_and_searches_have_their_own_rates() {
        let usage = Usage {
            input_tokens: 1_000,
            output_tokens: 100,
            cache_write_tokens: 2_000,
            cache_read_tokens: 10_000,
            web_searches: 1,
        };
        let cost = Price::listed("claude-sonnet-5-6").unwrap().cost_micro_usd(usage);
        assert_eq!(cost, 2_000 + 1_000 + 5_000 + 1_000 + 10_000);
    }
}
