//! A customer's subscriptions, and their unpaid invoices.

use counterfoil_domain::view::SubscriptionView;
use counterfoil_facts::text::shorten;

use super::{are_worth_naming, table};

pub(super) fn subscriptions(subscriptions: &[SubscriptionView]) -> String {
    let unpaid = subscriptions.iter().flat_map(|subscription| {
        let id = &subscription.id;
        subscription
            .unpaid
            .iter()
            .map(move |it| format!("\nUnpaid: {}, {}, of {id}", it.id, it.shown))
    });
    let is_named = are_worth_naming(subscriptions.iter().map(|it| &it.account));
    table(subscriptions.iter().map(|it| subscription_cells(it, is_named)), "")
        + &unpaid.collect::<String>()
}

pub(super) fn subscription(view: &SubscriptionView, with_account: bool) -> String {
    let cells = subscription_cells(view, with_account).into_iter().filter(|cell| !cell.is_empty());
    cells.collect::<Vec<_>>().join(", ")
}

fn subscription_cells(it: &SubscriptionView, with_account: bool) -> [String; 5] {
    let price = it.shown.iter().cloned().chain(it.interval.iter().map(|it| format!("every {it}")));
    let plan = it.plan.as_deref().map(|plan| shorten(plan, 40)).unwrap_or_default();
    let at = with_account.then(|| format!(" at {}", it.provider.with_account(&it.account)));
    [
        it.id.clone() + &at.unwrap_or_default(),
        price.collect::<Vec<_>>().join(" "),
        format!("since {}", it.started.date()),
        if it.quantity > 1 { format!("{plan} × {}", it.quantity) } else { plan },
        it.status.replace('_', " ")
            + if it.ending { ", ending" } else { "" }
            + if it.scheduled { ", on a schedule" } else { "" },
    ]
}
