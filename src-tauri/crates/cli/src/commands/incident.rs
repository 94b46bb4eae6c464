use clap::Args;
use counterfoil_domain::view::{IncidentStep, IncidentTotal, IncidentView};
use counterfoil_facts::money::Money;
use counterfoil_facts::{Code, Result};

use crate::invocation::Invocation;
use crate::output::Output;
use crate::render::{count, paragraphs, table};

#[derive(Args)]
pub struct Incident {
    /// Give the tally a last time. The next sweep's cases then begin another incident
    #[arg(long)]
    end: bool,
}

impl Incident {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = invocation.agent().await?;
        let incident = session.incidents.tally().await?.ok_or_else(|| {
            Code::NotFound.because("There is no incident. `sweep --open` begins one.")
        })?;
        if self.end {
            session.incidents.end().await?;
        }
        let IncidentView { affected, refunded, told, left, without_case, .. } = incident;
        let waiting = incident.customers.iter().filter_map(|it| {
            Some([it.case.to_string(), it.email.to_string(), it.left_words?.to_owned()])
        });
        let parts = [
            format!("{affected} affected, {refunded} refunded, {told} told, {left} left."),
            incident.totals.iter().map(total).collect::<Vec<_>>().join("\n"),
            table(waiting, ""),
            match without_case {
                0 => String::new(),
                some => format!("{} no case.", count(some, "finding has", "findings have")),
            },
            match incident.next {
                _ if self.end => "The incident is ended.",
                IncidentStep::Investigate => "Next: counterfoil case run --all",
                IncidentStep::Approve => "Next: counterfoil write approve --all",
                IncidentStep::Tell => "Next: counterfoil reply send --all",
                IncidentStep::Tally if left == 0 => "Next: counterfoil incident --end",
                IncidentStep::Tally => "",
            }
            .to_owned(),
        ];
        Ok(Output::new(&incident, paragraphs(parts)))
    }
}

fn total(total: &IncidentTotal) -> String {
    let refunded = Money::new(total.refunded, total.currency);
    format!("{refunded} refunded, {} still owed", Money::new(total.owed, total.currency))
}
