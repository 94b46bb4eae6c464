//! What people and scripts are shown of a case. The JSON of these types is a public interface:
//! add fields, and rename or remove none.

mod related;
mod row;
mod steps;
mod write;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::{Finding, FindingKind};
use counterfoil_facts::payments::{Payment, Source};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{BatchId, CaseId, Email, Name, PaymentId, RefundId, Time};
use counterfoil_reply::Reply;
use serde::Serialize;
use ts_rs::TS;

use crate::case::{AfterRelease, Case, CaseState, Context, Envelope, Link, Released, StopCause};
use crate::run::brief::News;
use crate::run::{Driver, Faults, Outcome, Spent};
use crate::workspace::Budget;
use crate::writes::WriteState;

pub use related::{SubscriptionView, SuggestionView, WrittenElsewhere};
pub use row::{Attention, CaseRow};
pub use steps::{Step, Tone, Voice, steps};
pub use write::{ApprovalView, AttemptView, EarlierRefund, WriteView};

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseView {
    pub id: CaseId,
    pub email: Email,
    pub state: CaseState,
    pub stop: Option<StopView>,
    /// Oldest first.
    pub payments: Vec<PaymentView>,
    /// The most pressing first.
    pub findings: Vec<FindingView>,
    /// Oldest first.
    pub subscriptions: Vec<SubscriptionView>,
    /// Payments that may be the customer's. No driver and no reply sees one until it is linked.
    pub suggestions: Vec<SuggestionView>,
    pub writes: Vec<WriteView>,
    /// What the customer's other cases have done to these payments.
    pub written_elsewhere: Vec<WrittenElsewhere>,
    pub outcome: Option<Outcome>,
    /// Why the question counts as unexplained, whatever a driver says.
    pub why_open: Vec<String>,
    pub summary: Option<String>,
    pub open_questions: Vec<String>,
    /// The draft, or else the reply just released, checked against the evidence as it now stands.
    pub reply: Option<Reply>,
    pub usage: UsageView,
    pub has_draft: bool,
    pub draft_edited_by: Option<Name>,
    /// An agent's unreleased text that a newer answer took the place of.
    pub replaced_draft: Option<String>,
    pub released: Vec<Released>,
    /// Where a reply may go. `None` while a link is unverified.
    pub recipient: Option<Email>,
    /// What releasing would do, unless the agent chooses otherwise.
    pub after_release: AfterRelease,
    /// A run or a write is unfinished, so a reply released now leaves the case open.
    pub holding_only: bool,
    /// Its run is unfinished, and waits for no person and no write.
    pub wants_resuming: bool,
    /// An outage kept it from an answer, so it is due another try.
    pub stranded: bool,
    pub lookup: LookupView,
    pub links: Vec<Link>,
    /// What came with each imported message: its subject, its attachments and so on.
    pub envelopes: Vec<Envelope>,
    /// A sweep opened it.
    pub swept: bool,
    pub writes_suspended: Option<String>,
    /// Refunds that a supervisor has to adopt.
    pub stray_refunds: Vec<StrayRefund>,
    pub driver: Driver,
    /// The batch whose result it waits for. Working it by hand discards that result.
    pub batch: Option<BatchId>,
    pub budget: BudgetView,
    pub assignee: Option<Name>,
    pub opened: Time,
    pub updated: Time,
    /// Its addresses, cards and words are gone.
    pub erased: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StopView {
    pub reason: StopCause,
    pub detail: String,
    pub title: String,
    /// Whether money moved.
    pub money: String,
    pub advice: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PaymentView {
    #[serde(flatten)]
    pub payment: Payment,
    /// The currency's decimal places at the provider, which differ from ISO 4217.
    pub decimals: u32,
    /// The provider's documentation leaves `decimals` in doubt.
    pub decimals_in_doubt: bool,
    /// The amount as a reply should write it.
    pub shown: String,
    pub status_words: String,
    /// Such as "Visa ending 4242".
    pub card_words: Option<String>,
    /// What was held and never taken, after a partial capture.
    pub released: i64,
    pub refunded: i64,
    pub refundable: i64,
    pub read_at: Option<Time>,
    pub source: Option<Source>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FindingView {
    #[serde(flatten)]
    pub finding: Finding,
    pub title: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LookupView {
    pub completeness: Completeness,
    pub since: Option<Time>,
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StrayRefund {
    pub refund: RefundId,
    pub payment: PaymentId,
}

/// Over the whole case.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct UsageView {
    #[serde(flatten)]
    pub used: Meter,
    #[serde(flatten)]
    pub faults: Faults,
}

/// For the customer's latest message.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct BudgetView {
    pub used: Meter,
    pub allowed: Meter,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Meter {
    pub turns: u64,
    pub tool_calls: u64,
    /// `None` when a model with no price was used.
    pub usd: Option<f64>,
    pub seconds: u64,
    pub tokens: u64,
}

impl From<Spent> for Meter {
    fn from(spent: Spent) -> Self {
        let Spent { turns, tool_calls, tokens, .. } = spent;
        let usd = (spent.unpriced_tokens == 0).then_some(spent.micro_usd as f64 / 1e6);
        Self { turns, tool_calls, usd, seconds: spent.ms / 1000, tokens }
    }
}

impl From<Budget> for Meter {
    fn from(Budget { turns, tool_calls, seconds, micro_usd, tokens }: Budget) -> Self {
        Self { turns, tool_calls, usd: Some(micro_usd as f64 / 1e6), seconds, tokens }
    }
}

impl PaymentView {
    /// A payment that is not in a case's evidence.
    pub fn of(payment: &Payment) -> Self {
        Self {
            decimals: payment.currency.exponent(),
            decimals_in_doubt: payment.currency.exponent_in_doubt(),
            shown: payment.money().to_string(),
            status_words: payment.status.plain_words().into(),
            card_words: payment.paid_with(),
            released: payment.released(),
            refunded: payment.refunded(),
            refundable: payment.refundable(),
            read_at: None,
            source: None,
            payment: payment.clone(),
        }
    }
}

impl Case {
    pub fn view(&self, cx: &Context<'_>) -> CaseView {
        let (evidence, settings) = (&self.evidence, &cx.workspace.settings);
        let payments = evidence.payments().iter().map(|payment| {
            let known = evidence.provenance(&payment.id);
            let (read_at, source) = known.map(|it| (it.began.at, it.source.clone())).unzip();
            PaymentView { read_at, source, ..PaymentView::of(payment) }
        });
        let findings = evidence.findings().iter().map(|finding| FindingView {
            title: self.title_of(finding).into(),
            finding: finding.clone(),
        });
        let strays = self.stray_refunds(cx).into_iter().map(|(payment, refund)| StrayRefund {
            refund: refund.id.clone(),
            payment: payment.id.clone(),
        });
        let gaps = evidence.gaps().iter();
        let driver = self.run.driver(settings);
        let answered = self.answer.is_some() && self.state() != CaseState::Closed;
        let why_open = if answered { self.why_open() } else { Vec::new() };
        let why_open: Vec<String> = why_open.into_iter().map(Into::into).collect();
        CaseView {
            id: self.id.clone(),
            email: self.email.clone(),
            state: self.state(),
            stop: self.stop().map(|stop| StopView {
                reason: stop.reason,
                detail: stop.detail.clone(),
                title: stop.reason.plain_words().into(),
                money: self.money_moved(cx),
                advice: stop.reason.advice(driver).into(),
            }),
            payments: payments.collect(),
            findings: findings.collect(),
            writes: self.writes.iter().map(|write| self.write_view(write, cx)).collect(),
            subscriptions: evidence.subscriptions().iter().map(SubscriptionView::of).collect(),
            suggestions: self.suggestions().map(SuggestionView::of).collect(),
            written_elsewhere: self.written_elsewhere(cx).collect(),
            outcome: self.outcome(),
            why_open: why_open.clone(),
            summary: self.answer.as_ref().map(|answer| answer.summary.clone()),
            open_questions: if self.open_questions.is_empty() || self.facts_have_changed() {
                why_open
            } else {
                self.open_questions.clone()
            },
            reply: self.reply_view(cx.now),
            usage: UsageView { used: self.run.total.into(), faults: self.run.faults },
            has_draft: self.draft.is_some(),
            draft_edited_by: self.draft.as_ref().and_then(|draft| draft.by.clone()),
            replaced_draft: self.replaced_draft.clone(),
            released: self.released.clone(),
            recipient: self.recipient().ok().cloned(),
            after_release: self.after_release(None),
            holding_only: self.is_unfinished(),
            wants_resuming: self.wants_resuming(),
            stranded: self.is_stranded(),
            lookup: LookupView {
                completeness: evidence.completeness(),
                since: evidence.coverage().map(|coverage| coverage.period.since),
                gaps: gaps.map(|gap| gap.detail.clone()).collect(),
            },
            links: self.links.clone(),
            envelopes: self.origin.envelopes.clone(),
            swept: !self.origin.swept.is_empty(),
            writes_suspended: self.suspension(cx).map(|suspension| suspension.message),
            stray_refunds: strays.collect(),
            driver,
            batch: self.batch().cloned(),
            budget: BudgetView {
                used: self.run.spent(driver).into(),
                allowed: self.run.budget(settings).into(),
            },
            assignee: self.assignee.clone(),
            opened: self.opened,
            updated: self.updated,
            erased: self.is_erased(),
        }
    }

    fn reply_view(&self, now: Time) -> Option<Reply> {
        if let Some(text) = self.draft_text() {
            return Some(self.check_reply(text, now));
        }
        // After a follow-up the last reply is history, and stands only in `released`.
        match self.run.story.last()? {
            News::ReplySent { text } => Some(self.check_reply(text, now)),
            _ => None,
        }
    }

    /// "Already refunded" would misname a refund that this case has just made.
    pub(super) fn title_of(&self, finding: &Finding) -> &'static str {
        let ours = |id| self.writes().any(|it| it.payment() == id && it.refund.is_some());
        match finding.kind {
            FindingKind::AlreadyRefunded
                if finding.keep.is_some() && finding.extras().any(ours) =>
            {
                "Duplicate refunded"
            }
            _ => finding.title(),
        }
    }

    fn written_elsewhere(&self, cx: &Context<'_>) -> impl Iterator<Item = WrittenElsewhere> {
        let writes = cx.elsewhere.iter();
        writes.filter_map(|it| WrittenElsewhere::of(it, self.evidence.payment(&it.payment)?))
    }

    fn money_moved(&self, cx: &Context<'_>) -> String {
        let moved = self.writes.iter().filter_map(|write| match write.state {
            _ if write.may_have_happened() => {
                Some(format!("The {} may have gone through.", write.description()))
            }
            WriteState::Confirmed if write.refund_failed => None,
            WriteState::Confirmed => Some(format!("Stripe has the {}.", write.description())),
            _ => None,
        });
        let elsewhere = self.written_elsewhere(cx).filter(|it| !it.state.is_unsent());
        let elsewhere = elsewhere.map(|it| {
            format!(
                "Another case of this customer has sent a {} of {}.",
                name_of(&it.kind),
                it.shown
            )
        });
        let moved: Vec<_> = moved.chain(elsewhere).collect();
        if moved.is_empty() { "No money has moved.".into() } else { moved.join(" ") }
    }
}
