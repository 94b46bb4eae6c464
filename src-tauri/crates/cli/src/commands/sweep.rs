use clap::Args;
use counterfoil_desk::Job;
use counterfoil_facts::money::Money;
use counterfoil_facts::sweep::{self, Swept, Total};
use counterfoil_facts::{CaseId, PaymentId, Result};
use jiff::civil::Date;
use serde::Serialize;

use crate::invocation::Invocation;
use crate::many::follow;
use crate::output::Output;
use crate::render::{count, paragraphs, table};

#[derive(Args)]
pub struct Sweep {
    /// The first day, such as 2026-12-01, in UTC
    #[arg(long, value_name = "DATE")]
    since: Date,
    /// The last day [default: up to now]
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
    /// Open a case for each strong finding that has none
    #[arg(long)]
    open: bool,
    /// Open only the finding, strong or weak, with this payment; may be repeated
    #[arg(long, value_name = "PAYMENT", requires = "open")]
    only: Vec<PaymentId>,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    sweep: &'a sweep::Sweep,
    opened: &'a [CaseId],
}

impl Sweep {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = invocation.agent().await?;
        let job = Job::default();
        let (sweep, opened) = follow(&job, async {
            let mut sweep =
                session.sweeps.sweep(self.since, self.until, session.desk.home(), &job).await?;
            let chosen = match self.only.as_slice() {
                [] => sweep.findings.iter().map(|it| it.id.clone()).collect(),
                payments => sweep.chosen(payments)?,
            };
            let opened = match self.open {
                true => session.incidents.open(&mut sweep, &chosen, &job).await?,
                false => Vec::new(),
            };
            Ok((sweep, opened))
        })
        .await?;
        let parts = [
            rows(&sweep.findings),
            match rows(&sweep.possible) {
                none if none.is_empty() => none,
                rows => format!("On weak evidence, and opened only with --only PAYMENT:\n{rows}"),
            },
            tally(&sweep),
            sweep.totals.iter().filter_map(total).collect::<Vec<_>>().join("\n"),
            sweep.gaps.join("\n"),
            match opened.len() {
                0 if sweep.findings.iter().all(|it| it.case.is_some()) || self.open => {
                    String::new()
                }
                0 => "Next: the same command with --open".into(),
                new => format!(
                    "Opened {}.\n\nNext: counterfoil case run --all",
                    count(new, "case", "cases")
                ),
            },
        ];
        Ok(Output::new(&Report { sweep: &sweep, opened: &opened }, paragraphs(parts)))
    }
}

fn rows(findings: &[Swept]) -> String {
    let cells = findings.iter().map(|swept| {
        let record = || swept.customer.as_ref().map(ToString::to_string);
        [
            swept.at.date().to_string(),
            swept
                .email
                .as_ref()
                .map(ToString::to_string)
                .or_else(record)
                .unwrap_or("a guest".into()),
            swept.title.clone(),
            swept.money().to_string(),
            swept.id.to_string(),
            swept.case.as_ref().map(ToString::to_string).unwrap_or_default(),
        ]
    });
    table(cells, "")
}

fn tally(sweep: &sweep::Sweep) -> String {
    let strong = count(sweep.findings.len(), "finding", "findings");
    let payments = count(sweep.payments as usize, "payment", "payments");
    match sweep.possible.len() {
        0 => format!("{strong} among {payments}."),
        weak => format!("{strong}, and {weak} on weak evidence, among {payments}."),
    }
}

/// Two subscriptions add to neither sum, since what is owed depends on which one is kept.
fn total(total: &Total) -> Option<String> {
    let sums = [(total.amount, "taken too much"), (total.held, "on hold")];
    let sums: Vec<_> = (sums.into_iter().filter(|(amount, _)| *amount > 0))
        .map(|(amount, what)| format!("{} {what}", Money::new(amount, total.currency)))
        .collect();
    let findings = count(total.findings as usize, "finding", "findings");
    (!sums.is_empty()).then(|| format!("{}, in {findings}", sums.join(", ")))
}
