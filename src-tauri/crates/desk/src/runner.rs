//! Drives a case's loop: commits what the rules decide, then performs the effect they ask for.

use counterfoil_domain::rules::grounds::CaseGrounds;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::{Case, Epoch};
use counterfoil_domain::decide::{Ask, Command, Effect, Fetched};
use counterfoil_domain::events::{DriverFailure, DriverFailureKind, Read, Setup, Turn};
use counterfoil_domain::journal::Actor;
use counterfoil_domain::playbook;
use counterfoil_domain::rules::{Context, customer};
use counterfoil_facts::payments::{Period, ReadFailure, ReadFailureKind, ReadStart, Reading};
use counterfoil_facts::{CallId, CaseId, Code, Result};
use counterfoil_ports::{Clients, TurnRequest};
use futures_util::future::OptionFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::time::{Instant, sleep, timeout};

use crate::accounts::{Accounts, Depth};
use crate::cache::Loaded;
use crate::journal::{About, Committed, Journal};
use crate::prefetch::Prefetch;

/// Every commit signals every runner, so each looks at its own case no more often than this.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// A run that has been started.
pub(crate) struct Runner<'a> {
    pub journal: &'a Journal,
    pub clients: &'a dyn Clients,
    pub accounts: Accounts,
    pub id: &'a CaseId,
    pub epoch: Epoch,
}

impl Runner<'_> {
    /// Goes on until the run rests.
    pub async fn run(&self) -> Result<()> {
        let mut reading = FuturesUnordered::new();
        let mut begun = BTreeSet::new();
        let mut now = self.advance(None).await?;
        let mut prefetch = match now.effect {
            Effect::Ask(_) => {
                Prefetch::begin(self.journal, &self.accounts, &now.case.state).await?
            }
            _ => None,
        };
        loop {
            let since = Instant::now();
            let ms = || u64::try_from(since.elapsed().as_millis()).unwrap_or(u64::MAX);
            let report = match now.effect {
                Effect::Ask(ask) => {
                    reading.clear();
                    begun.clear();
                    let asked = ask.mark;
                    tokio::select! {
                        biased;
                        result = self.ask(&now.case.state, &ask) => Some(match result? {
                            Ok(turn) => Command::TakeTurn { asked, turn: Box::new(turn), ms: ms() },
                            Err(failure) => Command::TakeFailure { asked, failure, ms: ms() },
                        }),
                        () = self.until(|case| !case.run.still_wants(asked)) => None,
                    }
                }
                Effect::Read { reads, time_left } => {
                    let scope = customer::scope(&now.case.state);
                    let new = reads.into_iter().filter(|(call, _)| begun.insert(call.clone()));
                    for (call, read) in new {
                        let early = prefetch.take_if(|it| it.answers(&read, &scope));
                        reading.push(self.read(call, read, now.case.clone(), early, time_left));
                    }
                    tokio::select! {
                        biased;
                        Some(ended) = reading.next() => {
                            let (call, read) = ended?;
                            Some(Command::TakeRead { call, ms: ms(), read })
                        }
                        () = self.until(|case| !case.wants_resuming()) => None,
                    }
                }
                _ => return Ok(()),
            };
            now = self.advance(report).await?;
        }
    }

    /// Commits what came of the last effect, together with all that follows from it.
    async fn advance(&self, report: Option<Command>) -> Result<Committed> {
        let advance = Command::Advance { epoch: self.epoch };
        let commands =
            |_: &Case, _: &Context<'_>| Ok(report.iter().chain([&advance]).cloned().collect());
        self.journal.commit(About::Case(self.id), &Actor::Host, commands, |_| Ok(())).await
    }

    #[tracing::instrument(name = "turn", skip_all, fields(max_tokens = ask.max_tokens))]
    async fn ask(&self, case: &Case, ask: &Ask) -> Result<Result<Turn, DriverFailure>> {
        let conversation = (case.run.conversation.as_ref())
            .ok_or_else(|| Code::Damaged.because("A turn was asked for with no conversation."))?;
        let history = &conversation.history;
        let setup = self.journal.setup(&conversation.setup).await?;
        let prompt = match &*setup {
            Setup::Playbook {} => {
                let wording = &self.journal.workspace().await?.state.settings.wording;
                let grounds = CaseGrounds::new(case, wording, self.journal.now().await?);
                return playbook::turn(history, &grounds.get()).map(Ok);
            }
            Setup::Claude(prompt) => prompt,
        };
        let client = self.clients.model().await?;
        let model = &self.journal.workspace().await?.state.settings.model;
        let attempt = async {
            if !ask.pause.is_zero() {
                // Never shorter than asked, and uneven, so that cases do not retry in step.
                sleep(ask.pause.mul_f64(1.0 + fastrand::f64() / 5.0)).await;
            }
            client.turn(TurnRequest { model, prompt, history, max_tokens: ask.max_tokens }).await
        };
        Ok(timeout(ask.time_left, attempt).await.unwrap_or_else(|_| {
            let words = "Claude did not answer in the time allowed.";
            tracing::warn!("{words}");
            Err(DriverFailure::new(DriverFailureKind::Transient, words))
        }))
    }

    /// Returns once the case, changed from anywhere, meets `condition` or cannot be read.
    async fn until(&self, condition: impl Fn(&Case) -> bool) {
        let mut changes = self.journal.store.changes();
        loop {
            sleep(BETWEEN_LOOKS).await;
            changes.mark_unchanged();
            let waits = self.journal.load(self.id).await.is_ok_and(|it| !condition(&it.state));
            if !waits || changes.changed().await.is_err() {
                return;
            }
        }
    }

    #[tracing::instrument(name = "tool_call", skip_all, fields(call = call.as_str()))]
    async fn read(
        &self,
        call: CallId,
        read: Read,
        loaded: Arc<Loaded>,
        early: Option<Prefetch>,
        time_left: Duration,
    ) -> Result<(CallId, Fetched)> {
        let case = &loaded.state;
        let now = self.journal.now().await?;
        let began = early.as_ref().map_or(case.begin_read(now), |early| early.began);
        let reading = async {
            match read {
                Read::Lookup { period } => self.look_up(case, period, early, began).await,
                Read::Payment { payment } => {
                    self.accounts.read(&case.evidence, &[payment], Depth::State).await
                }
            }
        };
        let result = timeout(time_left, reading).await.unwrap_or_else(|_| {
            let message = "The payments were not read in the time allowed.".into();
            Err(ReadFailure { kind: ReadFailureKind::TimedOut, message, request_id: None })
        });
        tracing::info!(
            payments = result.as_ref().map(|it| it.payments.len()).ok(),
            ok = result.is_ok(),
            "read"
        );
        Ok((call, Fetched::new(began, result)))
    }

    /// Goes further back where the usual period explains nothing, whichever driver asked.
    async fn look_up(
        &self,
        case: &Case,
        period: Period,
        early: Option<Prefetch>,
        began: ReadStart,
    ) -> Result<Reading, ReadFailure> {
        let scope = customer::scope(case);
        let question = &case.question;
        let recent = match OptionFuture::from(early.map(Prefetch::result)).await.flatten() {
            Some(result) => result?,
            None => self.accounts.lookup(&scope, period).await?,
        };
        let Some(further) = question.further_back(&recent, began.at) else { return Ok(recent) };
        let wider = self.accounts.lookup(&scope, further).await?;
        Ok(if question.is_better_answered_by(&wider, &recent) { wider } else { recent })
    }
}
