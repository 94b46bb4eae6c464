//! What a case has used, against what one customer message may use.

use std::time::Duration;

use counterfoil_facts::money::Money;

use crate::workspace::{Budget, Usage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    pub turns: u64,
    pub tool_calls: u64,
    /// Time spent on the driver and the provider. Waiting for people is free.
    pub ms: u64,
    pub micro_usd: u64,
    pub tokens: u64,
    /// The part of `tokens` that has no price.
    pub unpriced_tokens: u64,
    /// A call went unrun for want of budget.
    pub(crate) cut_short: bool,
}

impl Spent {
    pub(crate) fn charge(&mut self, usage: Usage, micro_usd: Option<u64>, ms: u64) {
        self.ms = self.ms.saturating_add(ms);
        self.tokens = self.tokens.saturating_add(usage.tokens());
        match micro_usd {
            Some(cost) => self.micro_usd = self.micro_usd.saturating_add(cost),
            None => self.unpriced_tokens = self.unpriced_tokens.saturating_add(usage.tokens()),
        }
    }

    pub(crate) fn time_left(&self, budget: Budget) -> Duration {
        Duration::from_secs(budget.seconds).saturating_sub(Duration::from_millis(self.ms))
    }

    /// Why nothing more may be done at all, if that is so.
    fn exhausted(&self, budget: Budget) -> Option<String> {
        if self.time_left(budget).is_zero() {
            Some(format!("The limit on time ({} s) is reached.", budget.seconds))
        } else if self.micro_usd > 0 && self.micro_usd >= budget.micro_usd {
            let cents = |micro: u64| {
                Money::new((micro / 10_000).cast_signed(), counterfoil_facts::money::Currency::USD)
            };
            Some(format!(
                "{} has been spent of {} allowed.",
                cents(self.micro_usd),
                cents(budget.micro_usd)
            ))
        } else if self.unpriced_tokens >= budget.tokens {
            Some(format!(
                "The limit on tokens ({}) for a model with no price is reached.",
                budget.tokens
            ))
        } else {
            None
        }
    }

    pub(crate) fn why_no_call(&self, budget: Budget) -> Option<String> {
        self.exhausted(budget).or_else(|| {
            let used_up = self.tool_calls >= budget.tool_calls;
            used_up.then(|| format!("The limit on tool calls ({}) is reached.", budget.tool_calls))
        })
    }

    /// Using the last tool call still leaves a turn in which to answer; wanting one more does not.
    pub(crate) fn why_no_turn(&self, budget: Budget) -> Option<String> {
        let earlier =
            if self.cut_short { self.why_no_call(budget) } else { self.exhausted(budget) };
        earlier.or_else(|| {
            let used_up = self.turns >= budget.turns;
            used_up.then(|| format!("The limit on turns ({}) is reached.", budget.turns))
        })
    }
}
