use clap::Subcommand;
use counterfoil_app::{Session, pasted};
use counterfoil_desk::{Progress, Refusal};
use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::Target;
use counterfoil_domain::view::CaseView;
use counterfoil_domain::workspace::Driver;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::CardSearch;
use counterfoil_facts::{CaseId, PaymentId, Result, Subject};
use counterfoil_ports::CaseQuery;
use counterfoil_reply::Language;
use futures_util::stream::{self, StreamExt};
use jiff::civil::Date;

use crate::input::one_of;
use crate::invocation::Invocation;
use crate::many::report;
use crate::output::{Output, tell};
use crate::render;

const RUN_AT_ONCE: usize = 4;
const STATES: &[&str] =
    &["open", "running", "awaiting_approval", "ready", "awaiting_customer", "escalated", "closed"];

#[derive(Subcommand)]
pub enum Case {
    /// Open a case for a customer's message
    Open {
        /// The customer's address, which decides whose payments the case may read
        #[arg(long, value_name = "ADDRESS")]
        email: String,
        /// What the customer wrote
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
    },
    /// Open cases from mail or a CSV of tickets. A follow-up joins its case
    Import(super::import::Cases),
    /// Run or resume cases until a person is needed
    Run {
        #[arg(required_unless_present = "all", value_name = "ID")]
        ids: Vec<CaseId>,
        /// Every case that is open, was interrupted or met an outage, and is not in a batch
        #[arg(long, conflicts_with_all = ["ids", "retry", "driver"])]
        all: bool,
        /// Go on after a stop, or draft anew
        #[arg(long)]
        retry: bool,
        /// Hand the case to this driver, from now on
        #[arg(long, value_parser = one_of::<Driver>(&["claude", "playbook"]))]
        driver: Option<Driver>,
    },
    /// Show a case
    Show { id: CaseId },
    /// List cases: those with a dispute's deadline, then the newest
    List {
        /// Only cases in this state
        #[arg(long, value_parser = one_of::<CaseState>(STATES))]
        state: Option<CaseState>,
        /// Part of an address or an id, or words
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        search: Option<String>,
    },
    /// Show a case's steps; with --json, every event of its journal
    Log { id: CaseId },
    /// Add the customer's follow-up. It withdraws any write that has not been sent
    Say {
        id: CaseId,
        /// What the customer wrote
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
    },
    /// Give the driver an instruction for its next turn
    Instruct {
        id: CaseId,
        /// What the driver should do
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
    },
    /// Add an internal note
    Note {
        id: CaseId,
        /// For the team alone
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
    },
    /// Assign a case to a person, or to nobody
    Assign { id: CaseId, name: Option<String> },
    /// Stop a run, and withdraw any write that has not been sent
    Cancel { id: CaseId },
    /// Add one more whole budget (a supervisor)
    Extend { id: CaseId },
    /// Read the payments again
    Refresh { id: CaseId },
    /// Find payments by card digits, amount and date
    Find {
        /// The last four digits of the card
        #[arg(long, value_name = "DIGITS")]
        last4: String,
        /// In major units, such as 49.00
        #[arg(long)]
        amount: String,
        /// Its three-letter code
        #[arg(long, default_value = "usd")]
        currency: Currency,
        /// Such as 2026-12-01. Three days on either side are searched too
        #[arg(long)]
        date: Date,
    },
    /// Let a case read a payment, a customer record or a second address
    Link {
        id: CaseId,
        /// ch_…, cus_… or an address
        target: String,
        /// How you made sure that it is this customer's
        #[arg(long, value_name = "TEXT")]
        verified: Option<String>,
    },
    /// Remove a link
    Unlink { id: CaseId, target: String },
    /// Say that a suggested payment is not this customer's
    RuleOut { id: CaseId, payment: PaymentId },
    /// Choose the language of the reply, and draft it anew
    Language {
        id: CaseId,
        /// en, de, fr, es, pt or ja
        language: Language,
    },
    /// Correct whom a case is about. It drops the evidence, the draft and unsent writes
    Readdress {
        id: CaseId,
        address: String,
        /// How you made sure that it is this customer's
        #[arg(long, value_name = "TEXT")]
        verified: String,
    },
    /// Record which subscription the customer keeps, and propose all that follows for the other
    Keep {
        id: CaseId,
        subscription: Subject,
        /// Let the other run to the end of the period that was paid for
        #[arg(long)]
        at_period_end: bool,
    },
    /// Close a case without a reply
    Close { id: CaseId },
    /// Reopen a closed case
    Reopen { id: CaseId },
}

impl Case {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = match self {
            Self::Extend { .. } => invocation.supervisor().await?,
            _ => invocation.agent().await?,
        };
        let id = match self {
            Self::Open { email, message } => {
                pasted::open_case(&session, &email, &message).await?.id
            }
            Self::Run { all: true, .. } => {
                reconcile_first(&session).await;
                return super::bulk::run_all(&session).await;
            }
            Self::Run { ids, retry, driver, .. } => {
                return run(&session, &ids, retry, driver).await;
            }
            Self::Import(command) => return command.run(&session).await,
            Self::Show { id } => id,
            Self::List { state, search } => {
                let rows = session
                    .cases
                    .list(&CaseQuery { state, search, ..CaseQuery::default() })
                    .await?;
                return Ok(Output::new(&rows, render::rows(&rows)));
            }
            Self::Log { id } => {
                return Ok(Output::new(
                    &session.cases.events(&id).await?,
                    render::steps(&session.cases.steps(&id).await?),
                ));
            }
            Self::Find { last4, amount, currency, date } => {
                let search = CardSearch::around(&last4, Money::parse(&amount, currency)?, date)?;
                let found = session.lookups.find_payments(search).await?;
                return Ok(Output::new(&found, render::payments(&found)));
            }
            Self::Say { id, message } => pasted::say(&session, &id, &message).await.and(Ok(id))?,
            Self::Instruct { id, message } => {
                session.handling.instruct(&id, &message).await.and(Ok(id))?
            }
            Self::Note { id, message } => session.handling.note(&id, &message).await.and(Ok(id))?,
            Self::Assign { id, name } => {
                session.handling.assign(&id, name.as_deref()).await.and(Ok(id))?
            }
            Self::Cancel { id } => session.handling.cancel(&id).await.and(Ok(id))?,
            Self::Extend { id } => session.handling.extend_budget(&id).await.and(Ok(id))?,
            Self::Refresh { id } => session.lookups.refresh(&id).await.and(Ok(id))?,
            Self::Link { id, target, verified } => session
                .lookups
                .link(&id, Target::parse(&target)?, verified.as_deref())
                .await
                .and(Ok(id))?,
            Self::Unlink { id, target } => {
                session.lookups.unlink(&id, Target::parse(&target)?).await.and(Ok(id))?
            }
            Self::Language { id, language } => {
                session.handling.choose_language(&id, language).await?;
                session.runs.run(&id).await?.id
            }
            Self::RuleOut { id, payment } => {
                session.handling.rule_out(&id, &payment).await.and(Ok(id))?
            }
            Self::Readdress { id, address, verified } => {
                session.handling.readdress(&id, &address, &verified).await.and(Ok(id))?
            }
            Self::Keep { id, subscription, at_period_end } => session
                .approvals
                .keep_subscription(&id, subscription, at_period_end)
                .await
                .and(Ok(id))?,
            Self::Close { id } => session.handling.close(&id).await.and(Ok(id))?,
            Self::Reopen { id } => session.handling.reopen(&id).await.and(Ok(id))?,
        };
        Ok(shown(&session.cases.view(&id).await?))
    }
}

fn shown(case: &CaseView) -> Output {
    Output::new(case, render::case(case))
}

/// Settles what an earlier process left open. The command itself goes on whatever comes of that.
pub async fn reconcile_first(session: &Session) {
    if let Err(error) = session.desk.services.reconciler.reconcile_open().await {
        tell(&format!("warning: open writes could not be reconciled. {error}"));
    }
}

async fn run(
    session: &Session,
    ids: &[CaseId],
    retry: bool,
    driver: Option<Driver>,
) -> Result<Output> {
    reconcile_first(session).await;
    let runs = stream::iter(ids).map(async |id| {
        if retry || driver.is_some() {
            session.handling.retry(id, driver).await?;
        }
        session.runs.run(id).await
    });
    // One case's failure does not cut the others short.
    let mut outcomes = stream::iter(ids).zip(runs.buffered(RUN_AT_ONCE));
    let mut cases = Vec::with_capacity(ids.len());
    let mut progress = Progress::default();
    while let Some((id, outcome)) = outcomes.next().await {
        match outcome {
            outcome if ids.len() == 1 => return Ok(shown(&outcome?)),
            Ok(case) => cases.push(case),
            Err(error) => progress.refused.push(Refusal { id: id.to_string(), error }),
        }
    }
    let text = cases.iter().map(render::case).collect::<Vec<_>>().join("\n\n───\n\n");
    Ok(report(cases, &progress, text))
}
