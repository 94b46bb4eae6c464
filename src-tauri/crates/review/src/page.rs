//! Transcripts as one HTML file that runs nothing and fetches nothing.

use counterfoil_facts::text::name_of;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{CheckedReply, EditKind, Field, Moment, Transcript, utc};

pub(crate) const END: &str = "</main></body></html>\n";

pub(crate) fn start(origin: &str) -> String {
    let start = html! {
        (DOCTYPE)
        (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Counterfoil transcripts" }
            style { (PreEscaped(include_str!("page.css"))) }
        }
        (PreEscaped("<body><main>"))
        h1 { "Counterfoil transcripts" }
        p.muted { (origin) " Times are in UTC. This page is for reading: only an audit file can be verified." }
    };
    start.into_string()
}

pub(crate) fn case(transcript: &Transcript) -> Markup {
    let id = transcript.row.summary.id.as_str();
    html! {
        article {
            h2 { (id) " " span.muted { (transcript.row.email.as_str()) } }
            (fields(&transcript.fields))
            ol {
                @for moment in transcript.moments.iter().filter(|moment| moment.is_shown()) {
                    (step(id, moment))
                }
            }
        }
    }
}

fn fields(fields: &[Field]) -> Markup {
    html! {
        @if !fields.is_empty() {
            dl { @for field in fields { dt { (field.label) } dd { (field.value) } } }
        }
    }
}

fn step(case: &str, moment: &Moment) -> Markup {
    let step = &moment.step;
    html! {
        li id={ (case) "-" (step.seq) } value=(step.seq) class={ (name_of(&step.voice)) " " (name_of(&step.tone)) } {
            p {
                strong { (step.title) }
                @if let Some(detail) = &step.detail { " · " (detail) }
                @if let Some(pair) = moment.pair { " · " a href={ "#" (case) "-" (pair) } { "step " (pair) } }
                span.when { @if let Some(by) = &step.by { (by.as_str()) ", " } (utc(step.at)) }
            }
            @if let Some(quote) = &step.quote { blockquote { (quote) } }
            (fields(&moment.fields))
            @for listing in &moment.listings { h3 { (listing.label) } pre { (listing.value) } }
            @if let Some(checked) = &moment.reply { (reply(case, checked)) }
            @for comment in &moment.comments {
                aside { strong { (comment.label) } " " (comment.value) }
            }
        }
    }
}

fn reply(case: &str, reply: &CheckedReply) -> Markup {
    html! {
        blockquote {
            @for part in &reply.parts {
                @match (part.source, &part.problem) {
                    (_, Some(problem)) => { mark title=(problem) { (part.text) } }
                    (Some(seq), None) => { a href={ "#" (case) "-" (seq) } { (part.text) sup { (seq) } } }
                    (None, None) => { (part.text) }
                }
            }
        }
        @if !reply.edits.is_empty() {
            h3 { "Against the draft" }
            blockquote {
                @for edit in &reply.edits {
                    @match edit.kind {
                        EditKind::Kept => { (edit.text) }
                        EditKind::Removed => { del { (edit.text) } }
                        EditKind::Added => { ins { (edit.text) } }
                    }
                }
            }
        }
    }
}
