//! A released reply as a mail.

use std::path::Path;

use counterfoil_domain::rules::mail;
use counterfoil_facts::{CaseId, Code, Result};
use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;
use mail_builder::headers::text::Text;

use crate::desk::Session;
use crate::{disk, home};

/// Saves [`released`]. It writes in place, so `to` can be a pipe or a device.
pub async fn save(session: &Session, id: &CaseId, to: &Path) -> Result<()> {
    let message = released(session, id).await?;
    if to.is_file() {
        home::may_replace(session.desk.home(), to)?;
    }
    std::fs::write(to, message).map_err(|fault| disk::io_error("write", to, &fault))
}

/// The last released reply, as an unsent message that a mail program can open.
pub async fn released(session: &Session, id: &CaseId) -> Result<Vec<u8>> {
    let released = session.cases.view(id).await?.released.pop();
    let released = released.ok_or_else(|| Code::NoDraft.because("No reply is final yet."))?;
    let journal = session.desk.journal();
    let wording = &journal.workspace().await?.state.settings.wording;
    let case = &journal.load(id).await?.state;
    let thread = mail::threading(case, wording, released.at);
    let mut message = MessageBuilder::new();
    if let Some(ticket) = case.origin.ticket() {
        message = message.header("X-Counterfoil-Ticket", Text::new(ticket));
    }
    if let Some(answered) = thread.in_reply_to {
        message = message.in_reply_to(answered);
    }
    message
        .to(released.release.to.as_str())
        .subject(thread.subject)
        .date(released.at.seconds())
        .message_id(thread.message_id)
        .references(thread.references)
        .header("X-Unsent", Raw::new("1"))
        .text_body(released.release.text.as_str())
        .write_to_vec()
        .map_err(|fault| Code::Io.because(format!("The message could not be built: {fault}.")))
}
