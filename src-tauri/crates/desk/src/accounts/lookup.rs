//! One customer's payments in every account, and what each account's part covered.

use counterfoil_facts::findings::order_key;
use counterfoil_facts::payments::{
    AccountCoverage, Aliases, Coverage, Gap, GapKind, Payment, PaymentStatus, Period, ProviderKind,
    ReadFailure, Reading, Scope, Suggestion, SuggestionReason,
};
use counterfoil_facts::{AccountName, PaymentId, Time};
use counterfoil_ports::AccountClient;
use futures_util::future::join_all;

use super::{client, joined, may_hold, stamped, title};

/// The most payments, the newest, whose orders are sought in the other accounts.
const MOST_ORDERS_SOUGHT: usize = 4;

pub(super) async fn lookup(
    all: &[AccountClient],
    scope: &Scope,
    period: Period,
) -> Result<Reading, ReadFailure> {
    let parts = all.iter().map(|account| async move {
        let reading = client(account)?.lookup(&scope_in(all, account, scope), period).await?;
        Ok::<_, ReadFailure>(stamped(reading, account))
    });
    let mut parts = join_all(parts).await;
    let is_the_keys_alone = matches!(all, [only] if only.name == AccountName::default());
    if !parts.is_empty() && (is_the_keys_alone || parts.iter().all(Result::is_err)) {
        return parts.swap_remove(0);
    }

    let mut coverage = Coverage::of_nothing(period);
    let needed_until = period.until.map_or(scope.asked_at, |until| until.min(scope.asked_at));
    for (account, part) in all.iter().zip(&mut parts) {
        cover(&mut coverage, account, part, needed_until);
    }
    let missing = missing_everywhere(all, scope, &parts);
    let read = all.iter().zip(&parts).filter(|(_, part)| part.is_ok()).map(|(account, _)| account);
    let read: Vec<_> = read.collect();
    let mut whole = joined(parts.into_iter().flatten().collect());
    let has_one_shop = all.iter().filter(|it| it.provider == ProviderKind::Stripe).count() == 1;
    add_twins(&read, has_one_shop, &mut whole, &mut coverage).await;
    count_each_once(&mut whole, scope);
    coverage.subscriptions.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
    Ok(Reading { missing, coverage: Some(coverage), ..whole })
}

fn scope_in(all: &[AccountClient], account: &AccountClient, whole: &Scope) -> Scope {
    let may_be_here = |id: &PaymentId| may_hold(all, account, id.as_str(), whole.homes.get(id));
    let mut scope = whole.clone();
    scope.payments.retain(may_be_here);
    scope.seen.retain(may_be_here);
    scope.customers.retain(|_| account.provider == ProviderKind::Stripe);
    scope
}

/// Moves one account's coverage into the whole.
fn cover(
    whole: &mut Coverage,
    account: &AccountClient,
    part: &mut Result<Reading, ReadFailure>,
    needed_until: Time,
) {
    let title = title(account);
    let listed_until = part.as_ref().ok().and_then(|reading| reading.listed_until);
    let listed_until = listed_until.filter(|until| !reaches(*until, needed_until));
    whole.accounts.push(AccountCoverage {
        account: account.name.clone(),
        provider: account.provider,
        was_read: part.is_ok(),
        listed_until,
    });
    whole.gaps.extend(listed_until.map(|until| Gap {
        kind: GapKind::Lagging,
        detail: format!(
            "{title} lists payments up to three hours late, and has none after {} yet.",
            until.timestamp().strftime("%Y-%m-%d %H:%M UTC")
        ),
    }));
    match part {
        Err(failure) => {
            let detail = format!("{title} was not searched. {failure}");
            whole.gaps.push(Gap { kind: GapKind::Account, detail });
        }
        Ok(reading) => {
            let Some(own) = reading.coverage.take() else { return };
            let named = |gap: Gap| Gap { detail: format!("{title}: {}", gap.detail), ..gap };
            whole.gaps.extend(own.gaps.into_iter().map(named));
            whole.customers.extend(own.customers);
            whole.subscriptions.extend(own.subscriptions);
        }
    }
}

/// Providers give whole seconds.
pub(super) fn reaches(listed_until: Time, time: Time) -> bool {
    listed_until.seconds() >= time.seconds()
}

fn missing_everywhere(
    all: &[AccountClient],
    scope: &Scope,
    parts: &[Result<Reading, ReadFailure>],
) -> Vec<PaymentId> {
    let is_missing = |id: &&PaymentId| {
        let asked = all.iter().zip(parts);
        let mut asked = asked.filter(|(it, _)| may_hold(all, it, id.as_str(), scope.homes.get(id)));
        asked.all(|(_, part)| part.as_ref().is_ok_and(|reading| reading.missing.contains(id)))
    };
    let mut missing: Vec<_> =
        scope.payments.iter().chain(&scope.seen).filter(is_missing).cloned().collect();
    missing.sort();
    missing.dedup();
    missing
}

/// People pay PayPal under another address than they give the shop, so the order number is followed
/// too. It proves the payment theirs only where the shop has said that its accounts share numbers.
async fn add_twins(
    read: &[&AccountClient],
    has_one_shop: bool,
    whole: &mut Reading,
    coverage: &mut Coverage,
) {
    let alone = paid_in_one_account(&whole.payments);
    let searches = read.iter().map(|account| async {
        let elsewhere = alone.iter().filter(|payment| payment.account != account.name);
        let elsewhere: Vec<_> = elsewhere.cloned().collect();
        match elsewhere.is_empty() {
            true => Ok(Vec::new()),
            false => client(account)?.twins(&elsewhere).await,
        }
    });
    for (account, found) in read.iter().zip(join_all(searches).await) {
        let twins = found.unwrap_or_else(|failure| {
            let title = title(account);
            let detail = format!("{title}: A payment for the same order was not read. {failure}");
            coverage.gaps.push(Gap { kind: GapKind::Unread, detail });
            Vec::new()
        });
        for mut twin in twins {
            twin.account = account.name.clone();
            let mut same_order = alone.iter().filter(|it| it.names_order_of(&twin));
            let is_theirs =
                has_one_shop && same_order.any(|it| it.order_is_shared || twin.order_is_shared);
            if whole.payments.iter().any(|it| it.id == twin.id || it.stands_for(&twin)) {
                continue;
            }
            whole.suggestions.retain(|suggestion| suggestion.payment != twin.id);
            if is_theirs {
                whole.payments.push(twin);
            } else if twin.status != PaymentStatus::Failed {
                whole.suggestions.insert(0, Suggestion::of(&twin, SuggestionReason::LookAlike));
            }
        }
    }
    whole.payments.sort_by_key(|payment| payment.created);
}

/// The newest payments with an order number that no other account is known to have been paid for.
fn paid_in_one_account(payments: &[Payment]) -> Vec<Payment> {
    let has_twin = |payment: &Payment| {
        payments.iter().any(|it| it.account != payment.account && it.names_order_of(payment))
    };
    let numbered = payments.iter().rev().filter(|payment| order_key(payment).is_some());
    numbered.take(MOST_ORDERS_SOUGHT).filter(|it| !has_twin(it)).cloned().collect()
}

/// What Stripe took through PayPal shows in both accounts. One that the case knows stays, for its
/// evidence to set aside.
fn count_each_once(whole: &mut Reading, scope: &Scope) {
    let aliases = Aliases::of(&whole.payments);
    let mirrors = whole.payments.iter().filter(|it| aliases.stand_for(it));
    let mirrors: Vec<_> = mirrors.map(|payment| payment.id.clone()).collect();
    let is_known = |id: &PaymentId| scope.payments.contains(id) || scope.seen.contains(id);
    whole.payments.retain(|it| !mirrors.contains(&it.id) || is_known(&it.id));
    let is_an_alias =
        |id: &PaymentId| whole.payments.iter().any(|it| it.also_known_as.as_ref() == Some(id));
    whole.suggestions.retain(|suggestion| !is_an_alias(&suggestion.payment));
}
