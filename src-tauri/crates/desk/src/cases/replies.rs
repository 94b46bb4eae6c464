//! Checking, saving and releasing a reply.

use std::path::Path;

use counterfoil_domain::case::ReleaseOrder;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_reply::Reply;
use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;

use crate::{Session, files, home};

impl Session {
    /// Checks any text against the case's evidence. It changes nothing and asks no provider.
    pub async fn check_reply(&self, id: &CaseId, text: &str) -> Result<Reply> {
        self.inspect(id, |case, cx| Ok(case.check_reply(text, cx.now))).await
    }

    pub async fn save_draft(&self, id: &CaseId, text: &str) -> Result<()> {
        self.change(id, |change| change.save_draft(text)).await
    }

    /// Repeats the whole lookup, checks once more, and records the reply.
    pub async fn release(&self, id: &CaseId, mut order: ReleaseOrder) -> Result<Reply> {
        self.require(Duty::Work).await?;
        // Fixed before the lookup, so that what goes out is what the agent meant to release.
        order.text = Some(self.desk.load(id).await?.state.text_to_release(&order)?);
        let (began, _) = self.look_up(id).await?;
        self.change(id, |change| change.release(&order, began)).await
    }

    /// Saves [`Self::released_eml`]. It writes in place, so `to` can be a pipe or a device.
    pub async fn save_eml(&self, id: &CaseId, to: &Path) -> Result<()> {
        let message = self.released_eml(id).await?;
        if to.is_file() {
            home::may_replace(self.desk.home(), to)?;
        }
        std::fs::write(to, message).map_err(|fault| files::io_error("write", to, &fault))
    }

    /// The last released reply, as an unsent message that a mail program can open.
    pub async fn released_eml(&self, id: &CaseId) -> Result<Vec<u8>> {
        let released = self.case(id).await?.released.pop();
        let released =
            released.ok_or_else(|| Code::NoDraft.because("No reply has been released yet."))?;
        let thread = self.desk.load(id).await?.state.threading(released.at);
        let mut message = MessageBuilder::new();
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
}
