//! A whole case, as the window and `--json` show it.

use crate::rules::grounds::CaseGrounds;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::Finding;
use counterfoil_facts::payments::{AccountCoverage, Payment, Source};
use counterfoil_facts::{BatchId, CaseId, Email, Name, PaymentId, RefundId, Time};
use counterfoil_reply::Language;
use counterfoil_reply::Reply;
use serde::Serialize;
use ts_rs::TS;

use super::channel::{CaseChannel, DeliveryView, SendingView, TicketView};
use super::disputes::{self, DisputeView, disputes};
use super::related::{
    SubscriptionView, SuggestionView, WrittenElsewhere, is_behind, written_elsewhere,
};
use super::remedy::RemedyView;
use super::row;
use super::write::WriteView;
use crate::briefs::News;
use crate::case::{Case, CaseState, Faults, Released, Spent};
use crate::events::{AfterRelease, Envelope, Link, Outcome, StopCause, WriteState};
use crate::rules::{Context, customer, explained, policy, release};
use crate::workspace::{Budget, Driver, Duty};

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
    /// The open ones, the soonest due first.
    pub disputes: Vec<DisputeView>,
    pub writes: Vec<WriteView>,
    /// Those of them that have not left.
    pub remedy: Option<RemedyView>,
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
    pub channel: Option<CaseChannel>,
    /// At a helpdesk, or from a file.
    pub ticket: Option<TicketView>,
    /// Oldest first.
    pub deliveries: Vec<DeliveryView>,
    pub sending: SendingView,
    /// Where a reply may go. `None` while a link is unverified.
    pub recipient: Option<Email>,
    /// What releasing would do, unless the agent chooses otherwise.
    pub after_release: AfterRelease,
    /// A run or a write is unfinished, so a reply released now leaves the case open.
    pub holding_only: bool,
    /// Its run is unfinished, and waits for no person and no write.
    pub wants_resuming: bool,
    /// Whoever is signed in can take it further by resuming it, with no decision of their own.
    pub resumable: bool,
    /// That of its drafts.
    pub language: Language,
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
    /// `detail` is for an engineer.
    pub technical: bool,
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
    /// Empty where the Stripe key's account is the only one.
    pub accounts: Vec<AccountCoverage>,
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

impl CaseView {
    pub fn of(case: &Case, cx: &Context<'_>) -> Self {
        let evidence = &case.evidence;
        let settings = &cx.workspace.settings;
        let payments = evidence.payments().iter().map(|payment| {
            let known = evidence.provenance(&payment.id);
            let (read_at, source) = known.map(|it| (it.began.at, it.source.clone())).unzip();
            PaymentView { read_at, source, ..PaymentView::of(payment) }
        });
        let findings = evidence.findings().iter().map(|finding| FindingView {
            title: row::title_of(case, finding).into(),
            finding: finding.clone(),
        });
        let strays = policy::stray_refunds(case, cx).into_iter().map(|(payment, refund)| {
            StrayRefund { refund: refund.id.clone(), payment: payment.id.clone() }
        });
        let gaps = evidence.gaps().iter();
        let driver = case.run.driver(settings);
        let answered = case.answer.is_some() && case.state() != CaseState::Closed;
        let why_open = if answered { explained::why_open(case) } else { Vec::new() };
        let why_open: Vec<String> = why_open.into_iter().map(Into::into).collect();
        Self {
            id: case.id.clone(),
            email: case.email.clone(),
            state: case.state(),
            stop: case.stop().map(|stop| StopView {
                reason: stop.reason,
                detail: stop.detail.clone(),
                technical: stop.reason.is_technical(),
                title: stop.reason.plain_words().into(),
                money: money_moved(case, cx),
                advice: stop.reason.advice(driver).into(),
            }),
            payments: payments.collect(),
            findings: findings.collect(),
            writes: case.writes.iter().map(|write| WriteView::of(case, write, cx)).collect(),
            remedy: RemedyView::of(case, cx),
            disputes: disputes(evidence),
            subscriptions: evidence.subscriptions().iter().map(SubscriptionView::of).collect(),
            suggestions: case.suggestions().map(SuggestionView::of).collect(),
            written_elsewhere: written_elsewhere(case, cx).collect(),
            outcome: explained::outcome(case),
            why_open: why_open.clone(),
            summary: case.answer.as_ref().map(|answer| answer.summary.clone()),
            open_questions: if case.open_questions.is_empty() || case.facts_have_changed() {
                why_open
            } else {
                case.open_questions.clone()
            },
            reply: reply_view(case, cx),
            usage: UsageView { used: case.run.total.into(), faults: case.run.faults },
            has_draft: case.draft.is_some(),
            draft_edited_by: case.draft.as_ref().and_then(|draft| draft.by.clone()),
            replaced_draft: case.replaced_draft.clone(),
            released: case.released.clone(),
            channel: CaseChannel::of(case, cx),
            ticket: TicketView::of(case, cx),
            deliveries: (case.correspondence.deliveries.iter())
                .filter_map(|delivery| DeliveryView::of(case, delivery))
                .collect(),
            sending: SendingView::of(case, cx),
            recipient: customer::recipient(case).ok().cloned(),
            after_release: release::after_release(case, None),
            holding_only: case.is_unfinished(),
            wants_resuming: case.wants_resuming(),
            resumable: is_resumable(case, cx),
            language: case.addressee.language(&cx.workspace.settings.wording),
            stranded: case.is_stranded(),
            lookup: LookupView {
                completeness: evidence.completeness(),
                since: evidence.coverage().map(|coverage| coverage.period.since),
                gaps: gaps.map(|gap| gap.detail.clone()).collect(),
                accounts: evidence.coverage().map(|it| it.accounts.clone()).unwrap_or_default(),
            },
            links: case.links.clone(),
            envelopes: case.origin.envelopes.clone(),
            swept: !case.origin.swept.is_empty(),
            writes_suspended: policy::suspension(case, cx).map(|suspension| suspension.message),
            stray_refunds: strays.collect(),
            driver,
            batch: case.batch().cloned(),
            budget: BudgetView {
                used: case.run.spent(driver).into(),
                allowed: case.run.budget(settings).into(),
            },
            assignee: case.assignee.clone(),
            opened: case.opened,
            updated: case.updated,
            erased: case.is_erased(),
        }
    }
}

fn reply_view(case: &Case, cx: &Context<'_>) -> Option<Reply> {
    if let Some(text) = case.draft_text() {
        return Some(CaseGrounds::of(case, cx).check(text));
    }
    // After a follow-up the last reply is history, and stands only in `released`.
    match case.run.story.last()? {
        News::ReplySent { text } => Some(CaseGrounds::of(case, cx).check(text)),
        _ => None,
    }
}

fn money_moved(case: &Case, cx: &Context<'_>) -> String {
    let moved = case.writes.iter().filter_map(|write| match write.state {
        _ if write.may_have_happened() => {
            Some(format!("The {} may have gone through.", write.description()))
        }
        WriteState::Confirmed if write.refund_failed || write.undone => None,
        WriteState::Confirmed => {
            Some(format!("{} has the {}.", write.provider(), write.description()))
        }
        _ => None,
    });
    let elsewhere = written_elsewhere(case, cx).filter(|it| !it.state.is_unsent());
    let elsewhere = elsewhere.map(|it| {
        let (before, after) = it.kind.about().words.effect;
        format!("Another case of this customer has sent a {before}{}{after}.", it.shown)
    });
    let moved: Vec<_> = moved.chain(elsewhere).chain(disputes::taken(&case.evidence)).collect();
    if moved.is_empty() { "No money has moved.".into() } else { moved.join(" ") }
}

fn is_resumable(case: &Case, cx: &Context<'_>) -> bool {
    let works = cx.workspace.require(cx.actor, Duty::Work, cx.now).is_ok();
    let paused = case.state() == CaseState::Open && case.wants_resuming();
    works && (paused || is_behind(case, cx))
}
