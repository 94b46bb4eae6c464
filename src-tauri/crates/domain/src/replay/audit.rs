//! What holds of money under every version of the rules: a write is approved as policy asks before
//! it is sent, is sent as it was shown, and is not sent again once its outcome is known.

use std::sync::Arc;

use counterfoil_facts::Time;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::ProviderKind;
use serde_json::Value;

use crate::actions::{
    Action, Approvers, CancelAction, RefundAction, VoidAction, VoidInvoiceAction,
};
use crate::case::{Case, Write};
use crate::events::{Event, Method, Request, Rule, WriteState, WriteStep};
use crate::journal::Entry;
use crate::workspace::{Duty, Workspace};

/// `case` stands just before `entry`. `workspaces` are those that it may have been decided in.
pub(super) fn breach(
    case: &Case,
    entry: &Entry<Event>,
    workspaces: &[Arc<Workspace>],
) -> Option<&'static str> {
    let Event::Write { write, step } = &entry.event else { return None };
    let Ok(write) = case.write(write) else { return Some("The write was never proposed.") };
    let may_approve = |it: &Arc<Workspace>| it.require(&entry.actor, Duty::Work, entry.at).is_ok();
    let meets_policy = |it: &Arc<Workspace>| has_its_approvals(write, it, entry.at);
    let is_confirmed = |id| case.write(id).is_ok_and(|it| it.state == WriteState::Confirmed);
    match step {
        WriteStep::Approved { .. } if !workspaces.iter().any(may_approve) => {
            Some("The write was approved by someone who could not approve.")
        }
        WriteStep::Approved { .. } | WriteStep::Prepared if write.state != WriteState::Proposed => {
            Some("The write was approved when it no longer waited for that.")
        }
        WriteStep::Prepared if write.approvals.is_empty() => {
            Some("The write was made ready to send with no approval.")
        }
        WriteStep::Prepared if !workspaces.iter().any(meets_policy) => Some(
            "The write was made ready to send without the second approval that policy asked for.",
        ),
        WriteStep::Submitted { .. } if !write.state.is_open() => {
            Some("The write was sent after it had ended.")
        }
        WriteStep::Submitted { .. } if write.state == WriteState::Proposed => {
            Some("The write was sent before it was approved.")
        }
        WriteStep::Submitted { .. } if !write.proposal.after.as_ref().is_none_or(is_confirmed) => {
            Some("The write was sent before the cancellation that it had to follow.")
        }
        WriteStep::Submitted { request, .. } if !is_as_shown(write, request) => {
            Some("The write was not sent as it was shown.")
        }
        _ => None,
    }
}

/// The limit is the workspace's own. What else the customer had been refunded is taken from the
/// last approval, since the earliest journals do not name their other cases.
fn has_its_approvals(write: &Write, workspace: &Workspace, now: Time) -> bool {
    let policy = &workspace.settings.policy;
    let approvals: Vec<_> = write.approvals.iter().filter(|it| now < it.expires()).collect();
    let Some(last) = approvals.last() else { return false };
    let earlier = match last.rule {
        Rule::WithinLimit { earlier, .. } | Rule::OverLimit { earlier, .. } => earlier.max(0),
        _ => 0,
    };
    let money = write.proposal.money;
    let within_reach = match write.kind().about().approvers {
        Approvers::AgentAlone => true,
        Approvers::AgentAndSupervisor => false,
        Approvers::AgentUpToTheLimit => {
            earlier.saturating_add(money.amount) <= policy.agent_limit(money.currency)
        }
    };
    let is_plain = write.proposal.after.is_none() && !write.proposal.meets_an_inquiry();
    let agent_alone = write.proposal.duplicate && is_plain && within_reach;
    let solo = policy.solo && approvals.iter().any(|it| it.solo_reason.is_some());
    let two_people = approvals.iter().any(|it| it.by != last.by);
    let supervised = approvals.iter().any(|it| {
        workspace.allows(&it.by, Duty::Supervise, it.at)
            || workspace.allows(&it.by, Duty::Supervise, now)
    });
    let solo = solo && (supervised || !write.kind().always_needs_a_supervisor());
    agent_alone || solo || (two_people && supervised)
}

fn is_as_shown(write: &Write, request: &Request) -> bool {
    match write.proposal.provider {
        ProviderKind::Stripe => is_as_shown_to_stripe(write, request),
        ProviderKind::Paypal => is_as_shown_to_paypal(write, request),
    }
}

fn is_as_shown_to_paypal(write: &Write, request: &Request) -> bool {
    let asks = |verb: &str| request.path.ends_with(&format!("/{}/{verb}", write.subject()));
    match &write.proposal.action {
        Action::Refund(_) => {
            let money = write.proposal.money;
            let body: Value = serde_json::from_str(&request.body).unwrap_or_default();
            let field = |name: &str| body["amount"][name].as_str().unwrap_or_default();
            asks("refund")
                && field("currency_code").eq_ignore_ascii_case(money.currency.as_str())
                && Money::parse(field("value"), money.currency).is_ok_and(|sent| sent == money)
        }
        Action::Void(_) => asks("void"),
        Action::CancelSubscription(cancellation) => asks("cancel") && !cancellation.at_period_end,
        Action::VoidInvoice(_) => false,
    }
}

fn is_as_shown_to_stripe(write: &Write, request: &Request) -> bool {
    let field = |name: &str| {
        let mut fields = request.body.split('&').filter_map(|pair| pair.split_once('='));
        fields.rfind(|(key, _)| *key == name).map(|(_, value)| value)
    };
    let names = |id: &str| request.path.split('/').any(|part| part == id);
    match &write.proposal.action {
        Action::Refund(RefundAction { payment, .. }) => {
            field("charge") == Some(payment.as_str())
                && field("amount") == Some(&write.proposal.money.amount.to_string())
        }
        Action::Void(VoidAction { intent, .. }) => names(intent),
        Action::VoidInvoice(VoidInvoiceAction { invoice, .. }) => names(invoice.as_str()),
        Action::CancelSubscription(CancelAction { subscription, at_period_end: true, .. }) => {
            names(subscription.as_str())
                && request.method == Method::Post
                && field("cancel_at_period_end") == Some("true")
                && field("proration_behavior") == Some("none")
        }
        Action::CancelSubscription(CancelAction { subscription, .. }) => {
            names(subscription.as_str())
                && request.method == Method::Delete
                && [field("prorate"), field("invoice_now")] == [Some("false"); 2]
        }
    }
}
