//! `case import` and `ledger import`.

use std::path::PathBuf;

use clap::Args;
use counterfoil_app::Session;
use counterfoil_desk::Job;
use counterfoil_facts::Result;
use counterfoil_intake::{Columns, DateOrder, DecimalMark, Files, ImportChoices};
use counterfoil_ports::Skipped;
use counterfoil_practice::ledger::Ledger;

use crate::input::one_of;
use crate::many::follow;
use crate::output::Output;
use crate::render::{self, count, paragraphs, table};

#[derive(Args)]
pub struct Cases {
    /// .eml files, mboxes, CSV files of tickets, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The CSV column with the customer's address, by name or number
    #[arg(long, value_name = "COLUMN")]
    email_column: Option<String>,
    /// The CSV column with the customer's words
    #[arg(long, value_name = "COLUMN")]
    message_column: Option<String>,
    /// The CSV column with the subject
    #[arg(long, value_name = "COLUMN")]
    subject_column: Option<String>,
    /// The CSV column with the ticket's number. Rows that share one make one case
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// Of a CSV file that is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// One of the team's own addresses or domains, besides those in mail.team; may be repeated
    #[arg(long, value_name = "ADDRESS")]
    team: Vec<String>,
}

#[derive(Args)]
pub struct Payments {
    /// A CSV export of payments from Stripe's Dashboard
    path: PathBuf,
    /// How to read a date such as 01/02/2026, where the file does not show it
    #[arg(long, value_parser = one_of::<DateOrder>(&["dmy", "mdy", "ymd"]))]
    date_order: Option<DateOrder>,
    /// How to read an amount such as 1,250, where the file does not show it
    #[arg(long, value_parser = one_of::<DecimalMark>(&["point", "comma"]))]
    decimal: Option<DecimalMark>,
    /// Of a file that is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl Cases {
    pub async fn run(self, session: &Session) -> Result<Output> {
        let columns = Columns {
            email: self.email_column,
            message: self.message_column,
            subject: self.subject_column,
            id: self.id_column,
        };
        let encoding = self.encoding;
        let team = self.team;
        let job = Job::default();
        let choices = ImportChoices { columns, encoding, team, ..ImportChoices::default() };
        let files = Files { paths: self.paths, choices };
        let report = follow(&job, session.inbox.take_in(&files, &job)).await?;
        let joined = report
            .joined
            .iter()
            .map(|it| [format!("{}:{}", it.file, it.line), format!("joined {}", it.case)]);
        let changed = !report.cases.is_empty() || !report.joined.is_empty();
        let parts = [
            if report.cases.is_empty() { String::new() } else { render::rows(&report.cases) },
            table(joined, ""),
            skipped(&report.skipped),
            report.notes.join("\n"),
            format!(
                "Opened {}, added {}, skipped {}.",
                count(report.cases.len(), "case", "cases"),
                count(report.joined.len(), "follow-up", "follow-ups"),
                report.skipped.len()
            ),
            if changed { "Next: counterfoil case run --all".into() } else { String::new() },
        ];
        Ok(Output::new(&report, paragraphs(parts)))
    }
}

impl Payments {
    pub fn run(self, ledger: &Ledger) -> Result<Output> {
        let Self { path, date_order, decimal, encoding } = self;
        let choices = ImportChoices { date_order, decimal, encoding, ..ImportChoices::default() };
        let report = ledger.import(&path, &choices)?;
        let mut summary =
            format!("Imported {}", count(report.payments as usize, "payment", "payments"));
        if report.known > 0 {
            summary += &format!("; already had {} ({} updated)", report.known, report.updated);
        }
        let parts = [
            skipped(&report.skipped),
            format!("{summary}; skipped {}.", count(report.skipped_count as usize, "row", "rows")),
            report.notes.join("\n"),
            (report.first.map(|first| format!("Next: counterfoil sweep --since {}", first.date())))
                .unwrap_or_default(),
        ];
        Ok(Output::new(&report, paragraphs(parts)))
    }
}

fn skipped(skipped: &[Skipped]) -> String {
    table(skipped.iter().map(|it| [format!("{}:{}", it.file, it.line), it.reason.clone()]), "")
}
