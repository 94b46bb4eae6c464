//! Transcripts, verdicts and reports as text for a terminal.

use std::collections::BTreeMap;

use counterfoil_app::export::Exported;
use counterfoil_domain::replay::DifferenceCause;
use counterfoil_review::bundle::{Method, ReplayReport, Verified};
use counterfoil_review::{
    CheckedReply, Count, EditKind, Field, Moment, Queue, Report, Section, Spread, Transcript,
    dollars,
};

use super::{quoted, table, time, words};

const LONGEST_BAR: u64 = 24;

fn counted(count: u64, noun: &str) -> String {
    super::count(count as usize, noun, &format!("{noun}s"))
}

/// Nobody's words may begin a line of their own.
fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("      {line}\n")).collect()
}

pub fn queue(queue: &Queue) -> String {
    let rows = queue.cases.iter().map(|row| {
        let review = row.summary.review.as_ref().filter(|_| row.reviewed);
        let score = review.map(|review| format!("scored {}", review.score));
        let reasons: Vec<_> = score.into_iter().chain(row.reasons.iter().cloned()).collect();
        let id = row.summary.id.to_string();
        let state = words(&row.summary.state);
        [id, state, row.email.to_string(), reasons.join("; ")]
    });
    let more = match queue.total - queue.cases.len() as u64 {
        0 => String::new(),
        more => format!("\n{more} more. Raise --limit to see them."),
    };
    table(rows, "No cases.") + &more
}

fn fields(fields: &[Field]) -> String {
    table(fields.iter().map(|it| [one_line(&it.label), one_line(&it.value)]), "")
}

pub fn transcript(transcript: &Transcript, full: bool) -> String {
    let row = &transcript.row;
    let shown = |moment: &&Moment| full || moment.is_shown();
    let steps: String = transcript.moments.iter().filter(shown).map(|it| step(it, full)).collect();
    let email = one_line(row.email.as_str());
    format!("{}  {email}\n{}\n\n{steps}", row.summary.id, fields(&transcript.fields))
}

fn step(moment: &Moment, full: bool) -> String {
    let step = &moment.step;
    let by = step.by.as_ref().map(|by| format!(" ({by})")).unwrap_or_default();
    let detail = step.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
    let pair = moment.pair.map(|pair| format!(" [see {pair}]")).unwrap_or_default();
    let heading = one_line(&format!("{}{by}{detail}{pair}", step.title));
    let labelled = |it: &Field| format!("{}:\n{}", one_line(&it.label), quoted(&it.value));
    let body = (step.quote.iter().map(|quote| quoted(quote)))
        .chain([fields(&moment.fields)])
        .chain(moment.listings.iter().filter(|_| full).map(labelled))
        .chain(moment.reply.iter().map(reply))
        .chain(moment.comments.iter().map(|it| format!("Comment by {}", labelled(it))));
    let body: String = body.map(|part| indented(&part)).collect();
    format!("{:>4}  {}  {heading}\n{body}", step.seq, time(step.at))
}

fn reply(reply: &CheckedReply) -> String {
    let text: String = reply.parts.iter().map(|part| part.text.as_str()).collect();
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for part in &reply.parts {
        if let Some(mark) = part.problem.clone().or(part.source.map(|it| format!("From step {it}")))
        {
            marks.entry(mark).or_default().push(format!("{:?}", part.text));
        }
    }
    let marks =
        marks.iter().map(|(mark, texts)| format!("\n{}: {}", one_line(mark), texts.join(", ")));
    let edits = reply.edits.iter().map(|edit| match edit.kind {
        EditKind::Kept => edit.text.clone(),
        EditKind::Removed => format!("[-{}-]", edit.text),
        EditKind::Added => format!("{{+{}+}}", edit.text),
    });
    let against = match quoted(&edits.collect::<String>()) {
        edits if edits.is_empty() => edits,
        edits => format!("\nAgainst the draft:\n{edits}"),
    };
    quoted(&text) + &marks.collect::<String>() + &against
}

pub fn exported(exported: &Exported) -> String {
    let signature = match (&exported.signer, &exported.why_unsigned) {
        (Some(signer), _) => format!("\nSigned by {signer}."),
        (None, Some(why)) => format!("\nThe bundle is unsigned. {why}"),
        (None, None) => String::new(),
    };
    let how = if exported.pseudonymised { ", pseudonymised," } else { "" };
    let cases = counted(exported.cases as u64, "case");
    format!("Exported {cases}{how} to {}.{signature}", exported.file)
}

pub fn verified(verified: &Verified) -> String {
    let header = &verified.header;
    let cases = counted(verified.cases, "case");
    let events = counted(verified.events, "event");
    let mode = words(&header.mode);
    let by = &header.exported_by;
    let at = time(header.exported_at);
    let mut lines = vec![
        format!("The bundle is intact: {cases}, {events}."),
        format!("Exported from a {mode} workspace by {by}, {at}."),
        match &verified.signer {
            Some(signer) => format!("Signed by {signer}."),
            None => "It is unsigned, so nothing shows who wrote it or rules out a rewrite.".into(),
        },
    ];
    if header.pseudonymised {
        lines.push("It is pseudonymised: addresses, cards and words are left out.".into());
    } else if verified.erased_cases > 0 {
        lines.push(format!(
            "Personal data is erased in {}.",
            counted(verified.erased_cases, "case")
        ));
    }
    lines.extend(verified.notes.iter().cloned());
    lines.join("\n")
}

pub fn replayed(replay: &ReplayReport) -> String {
    let decisions = counted(replay.decisions, "decision");
    let cases = counted(replay.cases, "case");
    let verdict = if replay.mismatches == 0 { "no mismatch" } else { "the record does not hold" };
    let mut text = match replay.method {
        Method::Replayed => format!("Replayed {decisions} in {cases}: {verdict}."),
        Method::Audited => format!("Audited {cases}, and replayed nothing: {verdict}."),
        Method::Both => {
            format!("Replayed {decisions} in {cases}, and audited the rest: {verdict}.")
        }
    };
    if replay.mismatches > 0 {
        text += &format!("\n\nMismatches: {}", replay.mismatches);
    }
    for it in replay.differences.iter().filter(|it| it.cause == DifferenceCause::Mismatch) {
        text += &format!("\n  {}, event {}: {}", it.case, it.seq, one_line(&it.message));
    }
    if replay.rules_changed > 0 {
        text += &format!(
            "\n\nNot decided again, since they were decided under earlier rules: {}\n\
             Each of their writes was audited: approved as policy asked, sent once, and as it was shown.",
            replay.rules_changed
        );
    }
    if replay.erased > 0 {
        text += &format!("\n\nNot checked, since they rest on erased words: {}", replay.erased);
    }
    text
}

fn bars(counts: &[Count]) -> String {
    let most = counts.iter().map(|it| it.count).max().unwrap_or(0).max(1);
    let bar = |count: u64| "█".repeat(count.saturating_mul(LONGEST_BAR).div_ceil(most) as usize);
    let rows =
        counts.iter().map(|it| [format!("  {}", it.label), it.count.to_string(), bar(it.count)]);
    table(rows, "  None.")
}

fn spread(title: &str, spread: &Spread, noun: &str, shown: fn(u64) -> String) -> String {
    match spread.median.zip(spread.p90) {
        Some((median, p90)) => format!(
            "{title}, over {}: median {}, 90th percentile {}\n{}",
            counted(spread.count, noun),
            shown(median),
            shown(p90),
            bars(&spread.bars)
        ),
        None => format!("{title}\n  None."),
    }
}

pub fn report(report: &Report) -> String {
    let section = |title: &str, it: &Section| {
        format!("{title}, in {}\n{}", counted(it.cases, "case"), bars(&it.kinds))
    };
    let refunded = report.refunded.iter();
    let refunded = refunded.map(|it| [format!("  {}", it.shown), counted(it.refunds, "refund")]);
    let duration =
        |seconds: u64| format!("{:#}", jiff::SignedDuration::from_secs(seconds.cast_signed()));
    let cost = &report.micro_usd_per_case;
    let unpriced = match report.unpriced_cases {
        0 => String::new(),
        cases => format!(", without {} on a model with no price", counted(cases, "case")),
    };
    let score = report.mean_score.map(|mean| format!(", mean score {mean:.1}")).unwrap_or_default();
    [
        format!("{}; {} reviewed{score}", counted(report.cases, "case"), report.reviewed),
        format!("Customers answered\n{}", bars(&report.answered)),
        format!("Not answered\n{}", bars(&report.unanswered)),
        format!("Duplicates by day\n{}", bars(&report.duplicates_by_day)),
        format!("Findings\n{}", bars(&report.findings)),
        format!("Refunded\n{}", table(refunded, "  Nothing.")),
        match (report.subscriptions_cancelled, report.invoices_voided) {
            (0, 0) => String::new(),
            (cancelled, voided) => format!(
                "Cancelled {}, and voided {}.",
                counted(cancelled, "subscription"),
                counted(voided, "invoice")
            ),
        },
        format!("Replies by person\n{}", bars(&report.replies_by_person)),
        format!("Approvals by person\n{}", bars(&report.approvals_by_person)),
        spread("Time to reply", &report.seconds_to_reply, "customer", duration),
        spread("Time to approval", &report.seconds_to_approval, "write", duration),
        spread("Cost per case", cost, "case", dollars),
        format!("Cost in all: {}{unpriced}", dollars(cost.total)),
        section("Protocol faults", &report.protocol_faults),
        section("Incomplete outcomes", &report.incomplete_outcomes),
        format!("Flags\n{}", bars(&report.flags)),
    ]
    .join("\n\n")
}

pub fn tied_out(tied_out: &counterfoil_review::TiedOut, file: &std::path::Path) -> String {
    let saved = format!("Saved {} in {}.", counted(tied_out.rows as u64, "row"), file.display());
    let totals = tied_out.totals.iter().map(|total| format!("It holds {}.", total.shown));
    let lacking = tied_out.without_settlement_at.as_ref().map(|provider| {
        let rows = counted(tied_out.without_settlement as u64, "row");
        format!("{provider} gave no settled amount or fee for {rows}. For those, the key has to read the balance.")
    });
    let lagging = tied_out.lagging.iter().map(|it| it.shown.clone());
    [saved].into_iter().chain(totals).chain(lagging).chain(lacking).collect::<Vec<_>>().join("\n")
}
