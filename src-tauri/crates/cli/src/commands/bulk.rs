//! `case run`, `write approve` and `reply release`, for many at once.

use std::collections::BTreeSet;
use std::path::PathBuf;

use counterfoil_app::Session;
use counterfoil_app::filing::{self, FiledReply, ReplyFile, ShownReply};
use counterfoil_desk::Job;
use counterfoil_domain::case::CaseState;
use counterfoil_domain::events::{Rule, WriteState};
use counterfoil_domain::rules::approvers::Place;
use counterfoil_domain::view::{CaseView, NextStep, WriteView, totals};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{CaseId, Code, Result, WriteId};

use crate::input::approval;
use crate::many::{follow, report};
use crate::output::{Output, tell};
use crate::render::{self, count, tally, words};

pub async fn open_cases(session: &Session) -> Result<Vec<CaseId>> {
    Ok(session.runs.runnable().await?.into_iter().map(|row| row.id).collect())
}

fn state_in_words(case: &CaseView) -> String {
    if case.stranded { "held up by an outage".into() } else { words(&case.state) }
}

pub async fn run_all(session: &Session) -> Result<Output> {
    let job = Job::default();
    let ids = open_cases(session).await?;
    let cases = follow(&job, session.runs.run_many(ids, &job)).await?;
    let rows = cases.iter().map(|it| [it.id.to_string(), state_in_words(it), it.email.to_string()]);
    let mut text = render::table(rows, "No case was run.");
    if !cases.is_empty() {
        text += &format!("\n\n{}.", tally(cases.iter().map(state_in_words)));
    }
    if cases.iter().any(|case| case.stranded) {
        text += "\nOnce the outage is over: counterfoil case run --all";
    }
    for (state, next) in [
        (CaseState::AwaitingApproval, "write approve --all"),
        (CaseState::Ready, "reply release --all --out replies.mbox"),
    ] {
        if cases.iter().any(|case| case.state == state && !case.stranded) {
            text += &format!("\nNext: counterfoil {next}");
        }
    }
    Ok(report(cases, &job.progress(), text))
}

/// With no ids, every write that waits for this person.
pub async fn approve(session: &Session, ids: Vec<WriteId>, yes: bool) -> Result<Output> {
    let mut shown = Vec::<WriteView>::new();
    let mut unfinished = Vec::new();
    if ids.is_empty() {
        unfinished = session.writes.unfinished().await?;
        let (mine, others): (Vec<_>, Vec<_>) = session
            .tables
            .waiting_writes()
            .await?
            .into_iter()
            .partition(|it| it.next == Some(NextStep::Approve));
        let mut remedies = BTreeSet::new();
        for write in mine {
            match write.new_words.is_empty() {
                _ if write.only_in_its_case => _ = remedies.insert(write.case),
                true => shown.push(write),
                false => tell(&format!(
                    "{} is left out: the customer has written again. See `write show {0}`.",
                    write.id
                )),
            }
        }
        for case in remedies {
            tell(&format!(
                "A cancellation is approved in its case: `write approve --case {case}`."
            ));
        }
        if !others.is_empty() {
            let others = count(others.len(), "write waits", "writes wait");
            tell(&format!(
                "{others} for someone else, or for a payer: see `write list --waiting`."
            ));
        }
    }
    // A mistyped id is refused here, before anything has been approved.
    for id in ids {
        let write = session.writes.view(&id).await?;
        match write.state {
            _ if shown.iter().any(|it| it.id == id) => {}
            // The same command goes on where an interrupted one left off.
            WriteState::Prepared
            | WriteState::Submitted
            | WriteState::Unresolved
            | WriteState::Confirmed => unfinished.push(id),
            _ => shown.push(write),
        }
    }
    let waiting: Vec<_> = shown.iter().filter(|it| it.state == WriteState::Proposed).collect();
    if !yes && !waiting.is_empty() {
        tell(&approval_table(&waiting));
        for write in waiting.iter().filter(|write| write.cancellation.is_some()) {
            tell(&render::write(write));
        }
        for write in waiting.iter().filter(|write| !write.new_words.is_empty()) {
            let words = render::quoted(&write.new_words.join("\n"));
            tell(&format!("{} has written again:\n{words}", write.email));
        }
        approval(&in_total(&waiting))?;
    }
    let none = if shown.is_empty() { "No write waits for you." } else { "No write was approved." };
    let job = Job::default();
    let shown = shown.into_iter().map(|it| it.id).collect();
    let writes = follow(&job, session.bulk_approvals.approve(shown, unfinished, &job)).await?;
    let text = after_approval(&writes, none);
    Ok(report(writes, &job.progress(), text))
}

fn approval_table(writes: &[&WriteView]) -> String {
    let head =
        ["write", "customer", "order", "payment", "keeps", "effect", "needs"].map(String::from);
    let rows = writes.iter().map(|write| {
        let (subject, kept) = render::goes_and_stays(write);
        let doubt = write.decimals_in_doubt.then(|| format!(" ({} minor units)", write.amount));
        let weak = if write.rule == Rule::NotDuplicate { " (not a clear duplicate)" } else { "" };
        [
            write.id.to_string(),
            write.email.to_string(),
            write.order.as_deref().map(|order| shorten(order, 24)).unwrap_or_default(),
            subject,
            kept.unwrap_or_default(),
            render::effect(write) + &doubt.unwrap_or_default(),
            write.needs.iter().map(words).collect::<Vec<_>>().join(", ") + weak,
        ]
    });
    let warnings: BTreeSet<_> = writes.iter().flat_map(|write| &write.warnings).collect();
    let mut text = render::table([head].into_iter().chain(rows), "");
    text.extend(warnings.iter().map(|warning| format!("\n{warning}")));
    text
}

/// Such as "400 refunds totalling $19,600.00 and 1 hold release of €20.00".
fn in_total(writes: &[&WriteView]) -> String {
    let totals = totals(writes.iter().copied());
    totals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ")
}

fn after_approval(writes: &[WriteView], none: &str) -> String {
    let mut text = render::writes(writes, none);
    if !writes.is_empty() {
        text += &format!("\n\n{}.", tally(writes.iter().map(|write| words(&write.state))));
    }
    let confirmed: Vec<_> = writes.iter().filter(|it| it.state == WriteState::Confirmed).collect();
    if !confirmed.is_empty() {
        for provider in confirmed.iter().map(|it| it.provider).collect::<BTreeSet<_>>() {
            let own: Vec<_> =
                confirmed.iter().copied().filter(|it| it.provider == provider).collect();
            text += &format!("\n{provider} has {}.", in_total(&own));
        }
        text += "\nNext: counterfoil case run --all";
    }
    let waiting: Vec<_> = writes.iter().filter(|it| it.state == WriteState::Proposed).collect();
    if !waiting.is_empty() {
        let supervised = waiting.iter().any(|it| it.needs.contains(&Place::Supervisor));
        let second = if supervised { "SUPERVISOR" } else { "AGENT" };
        let wait = count(waiting.len(), "write waits", "writes wait");
        text += &format!("\n{wait} for a second approver.");
        text += &format!("\nNext: counterfoil write approve --all --as {second}");
    }
    if writes.iter().any(|it| it.state.is_open() && it.state != WriteState::Proposed) {
        text += "\nNext: counterfoil write reconcile";
    }
    text
}

/// With no ids, every ready reply that passes.
pub async fn release(
    session: &Session,
    ids: Vec<CaseId>,
    shared: Option<&str>,
    out: PathBuf,
) -> Result<Output> {
    let file = ReplyFile::at(out)?;
    let mut shown = Vec::new();
    if ids.is_empty() {
        let (passing, others): (Vec<_>, Vec<_>) = session
            .tables
            .ready_replies()
            .await?
            .into_iter()
            .partition(|it| it.releasable && !it.only_if_named);
        shown.extend(passing.into_iter().map(|it| ShownReply { case: it.case, text: it.text }));
        for reply in others {
            let why: String = reply.why_open.iter().map(|why| format!(" {why}")).collect();
            tell(&format!("{} needs an agent's own look, and is left as it is.{why}", reply.case));
        }
    }
    for case in ids {
        // A case with no draft is refused in its turn, and does not stop the others.
        let text = match session.replies.ready(&case).await {
            Err(error) if error.code == Code::NoDraft => String::new(),
            reply => reply?.text,
        };
        shown.push(ShownReply { case, text });
    }
    let occupied = file.path().metadata().is_ok_and(|it| it.len() > 0);
    if occupied && (!shown.is_empty() || filing::status(session).await?.unsaved > 0) {
        return Err(Code::AlreadyExists.because(format!(
            "{} already exists, and may hold replies that have not been sent. Choose another name.",
            file.path().display()
        )));
    }
    let job = Job::default();
    let replies = follow(&job, filing::release_many(session, shown, shared, &file, &job)).await?;
    let text = saved(&replies, &file);
    Ok(report(replies, &job.progress(), text))
}

pub async fn export(session: &Session, ids: Vec<CaseId>, out: PathBuf) -> Result<Output> {
    let file = ReplyFile::at(out)?;
    let replies = filing::export_replies(session, ids, &file).await?;
    Ok(Output::new(&replies, saved(&replies, &file)))
}

fn saved(replies: &[FiledReply], file: &ReplyFile) -> String {
    match replies.len() {
        0 => "No reply was released, and no file was written.".into(),
        some => format!("Saved {} in {}.", count(some, "reply", "replies"), file.path().display()),
    }
}
