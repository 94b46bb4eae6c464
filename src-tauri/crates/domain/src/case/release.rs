//! Drafts, and the last check before a reply goes to the customer.

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::Began;
use counterfoil_facts::text::mask_cards;
use counterfoil_facts::{Code, Email, Name, Result, Time};
use counterfoil_reply::{Grounds, Problem, Reply, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Case, Change, Event, Phase};
use crate::run::Outcome;
use crate::workspace::Duty;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub text: String,
    /// Who last edited it. `None` while it is as the driver wrote it.
    pub by: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AfterRelease {
    Close,
    AwaitCustomer,
    KeepOpen,
}

/// What an agent asks for when releasing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
pub struct ReleaseOrder {
    /// The text that the agent saw. `None` releases the saved draft.
    pub text: Option<String>,
    /// The `review` sentences that the agent vouches for.
    pub confirmed: Vec<String>,
    /// `None` follows the answer's outcome.
    pub then: Option<AfterRelease>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Release {
    pub text: String,
    pub to: Email,
    pub verdict: Verdict,
    pub confirmed: Vec<String>,
    /// The payments could not be read again, so the reply rests on older facts.
    pub stale: bool,
    pub then: AfterRelease,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Released {
    #[serde(flatten)]
    pub release: Release,
    pub by: Option<Name>,
    pub at: Time,
    /// A refund has failed since, so the customer may have been told what is no longer true.
    pub outdated: bool,
}

impl Case {
    pub fn check_reply(&self, text: &str, now: Time) -> Reply {
        self.check_reply_as(text, self.is_stale_since(self.reread), now)
    }

    /// The check as a release would make it, if its own read brought nothing new.
    pub(crate) fn check_reply_as_last_read(&self, text: &str, now: Time) -> Reply {
        self.check_on(text, self.evidence.completeness_of_payments(), false, now)
    }

    pub(crate) fn draft_text(&self) -> Option<&str> {
        self.draft.as_ref().map(|draft| draft.text.as_str())
    }

    /// Refuses what has just been released, so that a double click sends one reply.
    pub fn text_to_release(&self, order: &ReleaseOrder) -> Result<String> {
        let text = order.text.as_deref().or(self.draft_text()).map(mask_cards);
        let last = self.released.last().map(|released| &released.release.text);
        match text.filter(|text| !text.trim().is_empty()) {
            Some(text) if self.draft.is_some() || last != Some(&text) => Ok(text),
            _ if self.outdated.is_some() => Err(Code::NoDraft
                .because("The facts have changed since the last draft. Run the case again.")),
            _ if last.is_some() => Err(Code::NoDraft
                .because("The last reply has been released, and there is no new draft.")),
            _ => Err(Code::NoDraft.because("There is no draft yet. Run the case, or write one.")),
        }
    }

    fn check_reply_as(&self, text: &str, stale: bool, now: Time) -> Reply {
        let completeness = match self.evidence.completeness() {
            Completeness::Failed => Completeness::Failed,
            _ => self.evidence.completeness_of_payments(),
        };
        self.check_on(text, completeness, stale, now)
    }

    fn check_on(&self, text: &str, completeness: Completeness, stale: bool, now: Time) -> Reply {
        let doubted = self.writes.iter().filter(|write| write.may_have_happened());
        let in_doubt: Vec<_> = doubted.map(|write| write.payment().clone()).collect();
        let payments = self.evidence.payments();
        let open = self.writes.iter().filter(|write| write.state.is_open());
        let requested: Vec<_> = open.map(|write| write.payment().clone()).collect();
        let (in_doubt, requested) = (&in_doubt[..], &requested[..]);
        let findings = self.evidence.findings();
        let grounds = Grounds { payments, findings, completeness, stale, in_doubt, requested, now };
        counterfoil_reply::check(text, &grounds)
    }

    fn is_stale_since(&self, began: Began) -> bool {
        let evidence = &self.evidence;
        let old = |id| evidence.provenance(id).is_none_or(|known| known.began < began);
        evidence.completeness() == Completeness::Failed
            || evidence.payments().iter().any(|payment| old(&payment.id))
    }

    /// What releasing does to the case. While anything is unfinished it is only a holding reply.
    pub(crate) fn after_release(&self, asked: Option<AfterRelease>) -> AfterRelease {
        if self.is_unfinished() {
            return AfterRelease::KeepOpen;
        }
        asked.unwrap_or(match self.outcome() {
            Some(Outcome::Resolved) => AfterRelease::Close,
            Some(Outcome::NeedsInfo) => AfterRelease::AwaitCustomer,
            Some(Outcome::Unresolved | Outcome::Escalate) | None => AfterRelease::KeepOpen,
        })
    }

    /// Refuses a driver's draft that the facts have overtaken, and any text when they changed
    /// during the release's own read, which nobody has seen yet.
    pub(crate) fn is_current(&self, text: &str, began: Began) -> Result<()> {
        match &self.outdated {
            Some(it) if it.after > began.after || it.text.as_deref() == Some(text) => {
                Err(Code::ReplyOutdated.because(
                    "The payments have changed since this reply was drafted, so it was not \
                     released. Look at them, and investigate again for a new draft.",
                ))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn is_unfinished(&self) -> bool {
        self.phase == Phase::Running || self.writes.iter().any(|write| write.state.is_open())
    }
}

impl Change<'_> {
    /// An empty text discards the draft.
    pub fn save_draft(&mut self, text: &str) -> Result<()> {
        self.require(Duty::Work)?;
        if text.chars().nth(counterfoil_reply::MAX_CHARS).is_some() {
            return Err(Code::TooLarge.because(format!(
                "The reply is longer than the limit of {} characters.",
                counterfoil_reply::MAX_CHARS
            )));
        }
        let text = if text.trim().is_empty() { String::new() } else { mask_cards(text) };
        if self.case.draft_text().unwrap_or_default() != text {
            self.emit(Event::DraftSaved { text });
        }
        Ok(())
    }

    /// Releases a reply on the strength of the whole lookup that `began`.
    pub fn release(&mut self, order: &ReleaseOrder, began: Began) -> Result<Reply> {
        self.require(Duty::Work)?;
        let text = self.case.text_to_release(order)?;
        let to = self.case.recipient()?.clone();
        let stale = self.case.is_stale_since(began);
        let reply = self.case.check_reply_as(&text, stale, self.cx.now);
        let list = |problems: Vec<&Problem>| -> String {
            problems.iter().map(|it| format!("\n- {:?}: {}", it.sentence, it.message)).collect()
        };
        if reply.verdict == Verdict::Block {
            let faults =
                list(reply.problems.iter().filter(|it| it.verdict == Verdict::Block).collect());
            let why = match stale {
                true => "The payments could not be read again, so this cannot be released now",
                false => "The reply says what the payments do not bear out",
            };
            return Err(Code::ReplyBlocked.because(format!("{why}:{faults}")));
        }
        self.case.is_current(&text, began)?;
        let open: Vec<_> =
            reply.problems.iter().filter(|it| !order.confirmed.contains(&it.sentence)).collect();
        if !open.is_empty() {
            return Err(Code::ReplyNeedsReview
                .because(format!("Confirm each of these sentences, or change it:{}", list(open))));
        }
        let mut confirmed: Vec<_> = reply.problems.iter().map(|it| it.sentence.clone()).collect();
        confirmed.dedup();
        let then = self.case.after_release(order.then);
        let release = Release { text, to, verdict: reply.verdict, confirmed, stale, then };
        self.emit(Event::ReplyReleased { release });
        Ok(reply)
    }
}
