use clap::Subcommand;
use counterfoil_desk::Job;
use counterfoil_domain::batch::{BatchState, BatchView};
use counterfoil_facts::{BatchId, CaseId, Result};

use crate::invocation::Invocation;
use crate::many::{follow, report};
use crate::output::Output;
use crate::render::{self, count, tally, words};

#[derive(Subcommand)]
pub enum Batch {
    /// Read the payments, and send each case's next turn to Claude at half price
    Send {
        #[arg(required_unless_present = "all", value_name = "ID")]
        ids: Vec<CaseId>,
        /// Every open case that is not in a batch
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    /// List batches, newest first, without asking Anthropic
    List,
    /// Show what became of each case of a batch
    Show { id: BatchId },
    /// Take in the results of batches that have ended [default: every open one]
    Collect {
        #[arg(value_name = "ID")]
        ids: Vec<BatchId>,
    },
    /// Cancel a batch. What Claude has already finished is still collected
    Cancel { id: BatchId },
}

impl Batch {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = invocation.agent().await?;
        let job = Job::default();
        let (batches, none) = match self {
            Self::Send { ids, all } => {
                let ids = if all { super::bulk::open_cases(&session).await? } else { ids };
                (follow(&job, session.batches.send(ids, &job)).await?, "No case was sent.")
            }
            Self::List => (session.batches.list().await?, "No batches."),
            Self::Collect { ids } => {
                (follow(&job, session.batches.collect(ids, &job)).await?, "No batch is open.")
            }
            Self::Show { id } => return Ok(shown(&session.batches.view(&id).await?)),
            Self::Cancel { id } => {
                return Ok(shown(&follow(&job, session.batches.cancel(&id, &job)).await?));
            }
        };
        let text = listed(&batches, none);
        Ok(report(batches, &job.progress(), text))
    }
}

fn listed(batches: &[BatchView], none: &str) -> String {
    let rows = batches.iter().map(|batch| {
        [
            batch.id.to_string(),
            words(&batch.state),
            render::time(batch.sent),
            count(batch.cases.len(), "case", "cases"),
            tally(batch.cases.iter().filter_map(|case| case.outcome.as_ref().map(words))),
        ]
    });
    let open = batches.iter().any(|batch| batch.state != BatchState::Ended);
    render::table(rows, none) + if open { "\n\nNext: counterfoil batch collect" } else { "" }
}

fn shown(batch: &BatchView) -> Output {
    let rows = batch.cases.iter().map(|case| {
        [case.id.to_string(), case.outcome.map_or("", |fate| fate.plain_words()).to_owned()]
    });
    let cases = render::table(rows, "");
    let summary = listed(std::slice::from_ref(batch), "");
    Output::new(batch, format!("{cases}\n\n{summary}"))
}
