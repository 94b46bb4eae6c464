use std::path::{Path, PathBuf};

use clap::Args;
use counterfoil_app::backup::{self, Backup};
use counterfoil_app::erasure::{self, Erasure};
use counterfoil_app::workspaces;
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_facts::{CaseId, Code, Result, Time};
use serde_json::json;

use crate::invocation::Invocation;
use crate::output::{Output, tell};
use crate::{input, render};

#[derive(Args)]
pub struct Erase {
    /// An email address, for all of that customer's cases, or one case's id
    #[arg(value_name = "ADDRESS|CASE")]
    whose: String,
    /// Also erase other people's cases in which the address occurs, such as in a quotation
    #[arg(long)]
    mentions: bool,
    /// Do not ask
    #[arg(long)]
    yes: bool,
}

impl Erase {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let admin = invocation.admin().await?;
        let Erasure { mut cases, mut mentions } = erasure::erasure_of(&admin, &self.whose).await?;
        if self.mentions {
            erasure::may_erase(&admin, &mentions).await?;
            cases.append(&mut mentions);
        }
        let erased: Vec<_> = cases.iter().map(|row| row.id.clone()).collect();
        let kept: Vec<_> = mentions.iter().map(|row| &row.id).collect();
        let report = json!({ "erased": erased, "mentions": kept });
        let others = format!(
            "The address occurs in other people's cases. Erase those by id, or with --mentions.\n{}",
            render::rows(&mentions)
        );
        if cases.is_empty() {
            let nothing = "Nothing was erased: the address has no case of its own. See --mentions.";
            let failure = Code::NotConfirmed.because(nothing);
            return Ok(Output::new(&report, others).failing(Some(failure)));
        }
        if !self.yes {
            tell(&render::rows(&cases));
            if !input::confirm("Erase the addresses, cards and words in these cases, for good?")? {
                return Err(Code::NotConfirmed.because("Nothing was erased."));
            }
        }
        erasure::erase(&admin, &erased).await?;
        let mut text =
            format!("Erased {}. Earlier backups and exports still hold the data.", listed(&erased));
        if !mentions.is_empty() {
            text += &format!("\n\n{others}");
        }
        Ok(Output::new(&report, text))
    }
}

fn listed(cases: &[CaseId]) -> String {
    cases.iter().map(CaseId::as_str).collect::<Vec<_>>().join(", ")
}

pub async fn back_up(invocation: &Invocation, out: &Path) -> Result<Output> {
    backup::back_up(&invocation.admin().await?, out).await?;
    let file = out.display().to_string();
    Ok(Output::new(&json!({ "file": file }), format!("Backed up to {file}.")))
}

#[derive(Args)]
pub struct Restore {
    /// A file that `backup` wrote
    #[arg(required_unless_present = "in_place")]
    file: Option<PathBuf>,
    /// Take the place of the folder's workspace, which is kept beside it
    #[arg(long)]
    replace: bool,
    /// The workspace was put back by other means, such as a copied folder or pg_restore
    #[arg(long, conflicts_with_all = ["file", "replace"])]
    in_place: bool,
}

/// Where a restore has put the workspace.
struct Installed {
    home: PathBuf,
    replaced: Option<PathBuf>,
    erasures_listed_until: Option<Time>,
}

impl Restore {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let (Installed { home, replaced, erasures_listed_until }, desk) = match &self.file {
            Some(file) => {
                let installed = self.install(invocation, file).await?;
                let desk = workspaces::open(&installed.home).await;
                (installed, desk)
            }
            None => {
                let admin = invocation.admin().await?;
                backup::restore_in_place(&admin).await?;
                let home = admin.desk.home().to_owned();
                let installed = Installed { home, replaced: None, erasures_listed_until: None };
                (installed, Ok(admin.desk.clone()))
            }
        };
        let finished = async {
            let desk = desk?;
            desk.services.restores.finish().await?;
            desk.services.erasures.brought_back().await
        };
        let (back, trouble) = match finished.await {
            Ok(back) => (back, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let mut text = format!("Restored {}. Unsent writes were withdrawn.", home.display());
        if let Some(replaced) = &replaced {
            text += &format!("\nThe workspace that was there is now {}.", replaced.display());
        }
        if trouble.is_none() {
            text += "\nOpen writes were reconciled.";
        }
        text += &match erasures_listed_until {
            Some(until) => format!(
                "\nThe list beside the backup has the erasures up to {until}. Check that anyone \
                 who was erased later still is."
            ),
            None => "\nOnly the erasures that this folder knows of were repeated. Check that \
                     anyone else who was erased still is."
                .into(),
        };
        let failure = trouble.as_ref().map(|error| {
            error.code.because(format!(
                "The workspace is restored, but no write can leave until `counterfoil write \
                 reconcile` succeeds. {error}"
            ))
        });
        let unerased = (!back.is_empty()).then(|| {
            Code::WriteOpen.because(format!(
                "The workspace is restored, but it brings back {}, which had been erased. Erase \
                 again once no write there is open or watched.",
                listed(&back)
            ))
        });
        let report = json!({
            "home": home.display().to_string(),
            "replaced": replaced.map(|file| file.display().to_string()),
            "reconciled": trouble.is_none(),
            "trouble": trouble,
            "erasures_listed_until": erasures_listed_until,
        });
        Ok(Output::new(&report, text).failing(failure.or(unerased)))
    }

    async fn install(&self, invocation: &Invocation, file: &Path) -> Result<Installed> {
        let backup = Backup::open(file, &invocation.homes.for_init(false)).await?;
        let home = invocation.homes.for_init(backup.kind() == WorkspaceKind::Practice);
        backup.may_go_into(&home, self.replace)?;
        counterfoil_app::init_logging(&home);
        let admin = invocation.at(backup.folder())?.admin().await?;
        if backup.may_undo_erasures(&home)? {
            confirm_undoing_erasures()?;
        }
        let erasures_listed_until = backup.erasures_listed_until();
        let replaced = backup.restore(admin, &home, self.replace).await?;
        Ok(Installed { home, replaced, erasures_listed_until })
    }
}

/// A script is told and not stopped: this backup may be all that is left of the workspace.
fn confirm_undoing_erasures() -> Result<()> {
    let risk = "No list of erasures lies beside this backup, so customers who were erased after it \
                would come back.";
    if !input::interactive() {
        tell(&format!("warning: {risk}"));
        return Ok(());
    }
    if input::confirm(&format!("{risk} Restore it all the same?"))? {
        return Ok(());
    }
    Err(Code::NotConfirmed.because(format!(
        "Nothing was restored. {risk} Copy counterfoil-erased-….txt from beside your newest \
         backup, or answer y and erase them again."
    )))
}
