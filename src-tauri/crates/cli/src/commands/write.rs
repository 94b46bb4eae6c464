use std::path::PathBuf;

use clap::{Args, Subcommand};
use counterfoil_app::export;
use counterfoil_desk::Reconciled;
use counterfoil_domain::actions::{Amendment, NewWrite, Payer, RefundAction, RefundReason};
use counterfoil_domain::events::WriteState;
use counterfoil_domain::view::{CaseView, WriteView};
use counterfoil_facts::money::Money;
use counterfoil_facts::{CaseId, Code, Error, PaymentId, RefundId, Result, Subject, WriteId};
use serde_json::json;

use super::case::reconcile_first;
use super::period::Period;
use crate::input::{approval, one_of};
use crate::invocation::Invocation;
use crate::output::{Output, tell};
use crate::render;

#[derive(Subcommand)]
pub enum Write {
    /// List writes, those with an unknown outcome first
    List {
        /// Only those that wait for approval, oldest first
        #[arg(long)]
        waiting: bool,
        /// Only those of the cases with these words, or part of an address or an id
        #[arg(long, value_name = "TEXT", conflicts_with = "waiting")]
        search: Option<String>,
    },
    /// Write the finance file: each write on the day when it moved money, as Stripe has it
    Export {
        #[command(flatten)]
        period: Period,
        /// The CSV file to write, or to replace
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Show a write
    Show { id: WriteId },
    /// Approve a write, or several from one table. The last approval sends each
    Approve {
        #[arg(required_unless_present_any = ["all", "case"], value_name = "ID")]
        ids: Vec<WriteId>,
        /// All of this case's waiting writes, which are then sent in a safe order
        #[arg(long, conflicts_with_all = ["ids", "all"], value_name = "ID")]
        case: Option<CaseId>,
        /// With --case: reject this write, and those that depend on it
        #[arg(long, requires = "case", value_name = "ID")]
        leave_out: Vec<WriteId>,
        /// Every write that waits for you, unless the customer has written since. It also finishes an interrupted run
        #[arg(long, conflicts_with_all = ["ids", "why"])]
        all: bool,
        /// Do not show it and ask first
        #[arg(long)]
        yes: bool,
        /// With policy.solo: the reason that stands in for a second approver
        #[arg(long, visible_alias = "reason", value_name = "TEXT")]
        why: Option<String>,
    },
    /// Reject a write. The driver is told why
    Reject {
        id: WriteId,
        /// The reason, for the record and the driver
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        why: String,
    },
    /// Read Stripe now for every open or watched write
    Reconcile {
        /// Fail, too, if any write still needs a person
        #[arg(long)]
        strict: bool,
    },
    /// Propose by hand to refund a payment, cancel a subscription or void an invoice
    Propose {
        case: CaseId,
        /// The id of the payment, the subscription or the invoice
        subject: Subject,
        /// Let the subscription run to the end of its period
        #[arg(long, conflicts_with_all = ["void", "amount", "reason", "payer"])]
        at_period_end: bool,
        /// Release a hold, instead of refunding
        #[arg(long, conflicts_with_all = ["amount", "reason", "payer"])]
        void: bool,
        #[command(flatten)]
        refund: RefundParts,
        /// The reason, which approvers see
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        why: String,
    },
    /// Withdraw a refund or a cancellation, and propose a changed one in its place
    Edit {
        id: WriteId,
        /// Keep this payment or subscription, and undo the other instead
        #[arg(long, value_name = "ID")]
        keep: Option<Subject>,
        #[command(flatten)]
        refund: RefundParts,
    },
    /// Say that a refund at Stripe is this unresolved write's (a supervisor)
    Match { id: WriteId, refund: RefundId },
    /// Give up on an unresolved write, accepting that it may still go through (a supervisor)
    Abandon {
        id: WriteId,
        /// The reason, for the record
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        why: String,
    },
    /// Send an approved write from this desk, in place of one that is gone (a supervisor)
    TakeOver { id: WriteId },
    /// Record a refund whose write this workspace does not know (a supervisor)
    Adopt { case: CaseId, refund: RefundId },
}

#[derive(Args)]
pub struct RefundParts {
    /// In major units, such as 12.50 [default: all that is refundable]
    #[arg(long)]
    amount: Option<String>,
    /// [default: duplicate]
    #[arg(long, value_parser = one_of::<RefundReason>(&["duplicate", "requested_by_customer"]))]
    reason: Option<RefundReason>,
    /// Who bears the refund of a payment that was passed on to a connected account
    #[arg(long, value_parser = one_of::<Payer>(&["platform", "connected_account", "both"]))]
    payer: Option<Payer>,
}

impl Write {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = match self {
            Self::Match { .. }
            | Self::Abandon { .. }
            | Self::Adopt { .. }
            | Self::TakeOver { .. } => invocation.supervisor().await?,
            _ => invocation.agent().await?,
        };
        let sends = matches!(self, Self::Approve { .. } | Self::TakeOver { .. });
        let write = match self {
            Self::Export { period, out } => {
                let tied_out = export::finance_file(&session, period.dates(), &out).await?;
                return Ok(Output::new(&tied_out, render::review::tied_out(&tied_out, &out)));
            }
            Self::List { waiting, search } => {
                let writes = if waiting {
                    session.tables.waiting_writes().await?
                } else {
                    session.writes.search(&search.unwrap_or_default(), u32::MAX).await?
                };
                return Ok(Output::new(&writes, render::writes(&writes, "No writes.")));
            }
            Self::Reconcile { strict } => {
                let Reconciled { writes, trouble } = session.reconciliation.now().await?;
                let for_a_person = writes.iter().filter(|_| strict).find_map(needs_a_person);
                let text = render::writes(&writes, "No write is open or watched.");
                return Ok(match trouble.or(for_a_person) {
                    None => Output::new(&writes, text),
                    failure => Output::new(&json!({ "done": writes }), text).failing(failure),
                });
            }
            Self::Show { id } => session.writes.view(&id).await?,
            Self::Approve { case: Some(case), leave_out, yes, why, .. } => {
                return super::remedy::approve(&session, &case, &leave_out, why.as_deref(), yes)
                    .await;
            }
            Self::Approve { ids, yes, why, .. } => {
                let [id] = ids.as_slice() else {
                    if why.is_some() {
                        return Err(Code::InvalidInput.because(
                            "A reason stands in for a second approver of one write at a time.",
                        ));
                    }
                    return super::bulk::approve(&session, ids, yes).await;
                };
                reconcile_first(&session).await;
                let write = session.writes.view(id).await?;
                if !yes && write.state == WriteState::Proposed {
                    tell(&render::write(&write));
                    approval(&format!("the {}", render::effect(&write)))?;
                }
                session.approvals.approve(id, why.as_deref()).await?
            }
            Self::Reject { id, why } => session.approvals.reject(&id, &why).await?,
            Self::Propose { case, subject, void, at_period_end, refund, why } => {
                let view = session.cases.view(&case).await?;
                let write = new_write(&view, subject, void, at_period_end, refund)?;
                session.approvals.propose(&case, write, &why).await?
            }
            Self::Edit { id, keep, refund: RefundParts { amount, reason, payer } } => {
                let WriteView { currency, cancellation, case, state, .. } =
                    session.writes.view(&id).await?;
                let only_keeps = amount.is_none() && reason.is_none() && payer.is_none();
                if let Some((old, keep)) =
                    cancellation.zip(keep.clone()).filter(|_| state.is_unsent() && only_keeps)
                {
                    let remedy =
                        session.approvals.keep_subscription(&case, keep, old.at_period_end).await?;
                    let next = render::towards_remedy(&remedy).unwrap_or_default();
                    let text = format!("{}\n\nNext: counterfoil {next}", render::remedy(&remedy));
                    return Ok(Output::new(&remedy.writes.first(), text));
                }
                let keep = keep.map(|id| id.as_str().into());
                let amount = amount.map(|typed| Money::parse(&typed, currency)).transpose()?;
                session
                    .approvals
                    .edit(
                        &id,
                        Amendment { amount: amount.map(|it| it.amount), reason, payer, keep },
                    )
                    .await?
            }
            Self::Match { id, refund } => session.approvals.match_refund(&id, &refund).await?,
            Self::Abandon { id, why } => session.approvals.abandon(&id, &why).await?,
            Self::TakeOver { id } => session.approvals.take_over(&id).await?,
            Self::Adopt { case, refund } => session.approvals.adopt(&case, &refund).await?,
        };
        let next = match write.state {
            WriteState::Proposed => render::towards_approval(&write),
            WriteState::Prepared if write.next_check.is_none() => {
                format!("write approve --case {}", write.case)
            }
            state if state.is_open() => "write reconcile".into(),
            _ => format!("case run {}", write.case),
        };
        let unsent = super::remedy::not_sent_yet(&write).filter(|_| sends);
        let text = format!("{}\n\nNext: counterfoil {next}", render::write(&write));
        Ok(Output::new(&write, text).failing(unsent))
    }
}

fn needs_a_person(write: &WriteView) -> Option<Error> {
    let id = &write.id;
    if write.state == WriteState::Unresolved {
        return Some(
            Code::WriteUnresolved.because(format!("The outcome of {id} is still unknown.")),
        );
    }
    if write.undone {
        let why = format!("Somebody has undone {id} at {}.", write.provider);
        return Some(Code::WriteFailed.because(why));
    }
    let failed = write.refund_status.is_some_and(|status| !status.reserves_money());
    failed.then(|| Code::WriteFailed.because(format!("The refund that {id} made has failed.")))
}

/// What the subject is decides the kind of write. The gate names what is wrong with an unknown one.
fn new_write(
    case: &CaseView,
    subject: Subject,
    void: bool,
    at_period_end: bool,
    refund: RefundParts,
) -> Result<NewWrite> {
    let id = subject.as_str();
    let subscriptions = || case.subscriptions.iter();
    let is_subscription = at_period_end || subscriptions().any(|it| it.id == id);
    let is_invoice = subscriptions().flat_map(|it| &it.unpaid).any(|it| it.id == id);
    let RefundParts { amount, reason, payer } = refund;
    if (is_subscription || is_invoice) && (amount.is_some() || reason.is_some() || payer.is_some())
    {
        return Err(Code::InvalidInput.because(format!(
            "{id} is no payment, so it takes no --amount, --reason or --payer."
        )));
    }
    if is_invoice && !at_period_end {
        return Ok(NewWrite::VoidInvoice { invoice: subject });
    }
    if is_subscription && !void {
        return Ok(NewWrite::CancelSubscription {
            subscription: subject,
            keep: None,
            at_period_end,
        });
    }
    let payment = PaymentId::from(id);
    if void {
        return Ok(NewWrite::Void { payment });
    }
    let known = case.payments.iter().find(|it| it.payment.id == payment);
    let amount = match (known, amount) {
        (Some(known), Some(typed)) => Money::parse(&typed, known.payment.currency)?.amount,
        (known, _) => known.map_or(0, |known| known.refundable),
    };
    let reason = reason.unwrap_or(RefundReason::Duplicate);
    Ok(NewWrite::Refund(RefundAction { payment, amount, reason, payer }))
}
