use counterfoil_reply::Language;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use counterfoil_app::{Session, eml};
use counterfoil_domain::events::AfterRelease;
use counterfoil_domain::rules::release::ReleaseOrder;
use counterfoil_facts::{CaseId, Code, Result};

use super::bulk;
use crate::input::{self, one_of, text_file};
use crate::invocation::Invocation;
use crate::output::{Output, tell};
use crate::render;

#[derive(Subcommand)]
pub enum Reply {
    /// Check any text against a case's evidence, changing nothing
    Check {
        id: CaseId,
        /// A text file, or - for standard input
        #[arg(long, value_name = "PATH")]
        file: PathBuf,
    },
    /// List the sentences that a case's evidence bears out, in its language
    Sentences { id: CaseId },
    /// Replace the draft with one that asks the customer to wait
    Hold { id: CaseId },
    /// Show a made-up draft in the team's wording
    Preview {
        /// en, de, fr, es, pt or ja [default: reply.language]
        language: Option<Language>,
    },
    /// Replace the draft
    Edit {
        id: CaseId,
        /// A text file, or - for standard input
        #[arg(long, value_name = "PATH")]
        file: PathBuf,
    },
    /// Read the payments again, check again, record the reply and print it
    Release {
        #[arg(required_unless_present = "all", value_name = "ID")]
        ids: Vec<CaseId>,
        /// Every ready reply that passes the check
        #[arg(long, conflicts_with = "ids", requires = "out")]
        all: bool,
        /// Release those that pass together, into a new .mbox or .csv file
        #[arg(long, value_name = "FILE", conflicts_with = "then")]
        out: Option<PathBuf>,
        /// A text file with a paragraph to add to each, which you vouch for once
        #[arg(long, value_name = "PATH", requires = "out")]
        shared: Option<PathBuf>,
        /// Vouch, on the record, for every sentence that the check cannot settle
        #[arg(long)]
        confirm: bool,
        /// What becomes of the case [default: by the answer's outcome]
        #[arg(long, value_parser = one_of::<AfterRelease>(&["close", "await_customer", "keep_open"]))]
        then: Option<AfterRelease>,
    },
    /// Save released replies as mbox or CSV: these cases', or else the last file's again
    Export {
        #[arg(value_name = "ID")]
        ids: Vec<CaseId>,
        /// Ending in .mbox or .csv
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Save the last released reply as a message that a mail program can open
    Eml {
        id: CaseId,
        /// The .eml file to write, or to replace
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

impl Reply {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = invocation.agent().await?;
        let checked =
            |reply: counterfoil_reply::Reply| Output::new(&reply, render::verdict(&reply));
        match self {
            Self::Check { id, file } => {
                Ok(checked(session.replies.check(&id, &text_file(&file)?).await?))
            }
            Self::Edit { id, file } => {
                let text = counterfoil_facts::text::accept("reply", &text_file(&file)?)?;
                session.replies.save_draft(&id, &text).await?;
                Ok(checked(session.replies.check(&id, &text).await?))
            }
            Self::Sentences { id } => {
                let sentences = session.replies.sentences(&id).await?;
                let lines: Vec<_> = sentences.iter().map(|it| it.text.as_str()).collect();
                let none = "The case has read no payments yet.";
                Ok(Output::new(
                    &sentences,
                    if lines.is_empty() { none.into() } else { lines.join("\n") },
                ))
            }
            Self::Hold { id } => {
                let text = session.replies.holding(&id).await?;
                session.replies.save_draft(&id, &text).await?;
                Ok(Output::new(&session.replies.check(&id, &text).await?, text))
            }
            Self::Preview { language } => {
                let reply = session.replies.preview(language).await?;
                Ok(Output::new(&reply, format!("{}\n\n{}", reply.text, render::verdict(&reply))))
            }
            Self::Release { ids, out: Some(out), shared, confirm, .. } => {
                let shared = shared_paragraph(shared.as_deref(), confirm)?;
                bulk::release(&session, ids, shared.as_deref(), out).await
            }
            Self::Export { ids, out } => bulk::export(&session, ids, out).await,
            Self::Release { ids, confirm, then, .. } => {
                let [id] = ids.as_slice() else {
                    return Err(Code::InvalidInput.because(
                        "Several replies go into a file: add --out replies.mbox or replies.csv.",
                    ));
                };
                let order = ReleaseOrder { then, ..ReleaseOrder::default() };
                let reply = release(&session, id, order, confirm).await?;
                let released = session.cases.view(id).await?.released.pop();
                released.inspect(|it| tell(&format!("Released, for {} only:", it.release.to)));
                Ok(Output::new(&reply, &reply.text))
            }
            Self::Eml { id, out } => {
                eml::save(&session, &id, &out).await?;
                Ok(Output::done(format!("Saved {}.", out.display())))
            }
        }
    }
}

fn shared_paragraph(file: Option<&Path>, confirmed: bool) -> Result<Option<String>> {
    let Some(file) = file else {
        let why = "Replies that are released together have to pass unaided. With --out, --confirm is only for --shared.";
        return if confirmed { Err(Code::InvalidInput.because(why)) } else { Ok(None) };
    };
    let paragraph = counterfoil_facts::text::accept("shared paragraph", &text_file(file)?)?;
    if !confirmed {
        tell(&render::quoted(&paragraph));
        if !input::confirm("Do you vouch for this paragraph, for every one of these customers?")? {
            return Err(Code::NotConfirmed
                .because("Nothing was released. To vouch for the paragraph, pass --confirm."));
        }
    }
    Ok(Some(paragraph))
}

/// Sentences for review are confirmed by the flag, or one by one at a terminal.
pub async fn release(
    session: &Session,
    id: &CaseId,
    mut order: ReleaseOrder,
    confirm_all: bool,
) -> Result<counterfoil_reply::Reply> {
    let refusal = match session.replies.release(id, order.clone()).await {
        Err(refusal) if refusal.code == Code::ReplyNeedsReview => refusal,
        outcome => return outcome,
    };
    let draft = match &order.text {
        Some(shown) => Some(session.replies.check(id, shown).await?),
        None => session.cases.view(id).await?.reply,
    };
    let Some(draft) = draft.filter(|_| confirm_all || input::interactive()) else {
        return Err(refusal
            .code
            .because(format!("{refusal}\nTo vouch for them all, pass --confirm.")));
    };
    for problem in draft.problems {
        if !confirm_all && !order.confirmed.contains(&problem.sentence) {
            tell(&format!("{}\n{}", render::quoted(&problem.sentence), problem.message));
            if !input::confirm("Do you vouch for this sentence?")? {
                return Err(refusal);
            }
        }
        order.confirmed.push(problem.sentence);
    }
    session.replies.release(id, ReleaseOrder { text: Some(draft.text), ..order }).await
}
