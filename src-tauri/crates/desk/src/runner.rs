//! Drives a case's loop: commits what the domain decides, then performs the effect it asks for.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::{Case, Change};
use counterfoil_domain::playbook;
use counterfoil_domain::run::{
    Ask, Driver, DriverFailure, DriverFailureKind, Effect, Epoch, Offer, Read, Setup, Turn,
};
use counterfoil_domain::view::CaseView;
use counterfoil_domain::workspace::{Actor, Duty};
use counterfoil_facts::payments::{Began, Period, ReadFailure, ReadFailureKind, Reading};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{CallId, CaseId, Code, Result};
use counterfoil_store::Lease;
use counterfoil_stripe::Stripe;
use futures_util::future::OptionFuture;
use futures_util::stream::{self, FuturesUnordered, StreamExt};
use tokio::time::{Instant, sleep, timeout};

use crate::cache::Loaded;
use crate::prefetch::Prefetch;
use crate::{Desk, Session};

/// Long enough for a runner that was just cancelled, in any process, to let go.
const WAIT_FOR_CASE: Duration = Duration::from_millis(600);
/// Every commit signals every runner, so each looks at its own case no more often than this.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
const RESUMED_AT_ONCE: usize = 4;

impl Session {
    /// Runs or resumes a case until a person is needed.
    pub async fn run(&self, id: &CaseId) -> Result<CaseView> {
        self.run_if(id, |_| true).await
    }

    /// `wanted` is asked under the lease: the runner that held it may have left the case stopped.
    #[tracing::instrument(name = "case", skip_all, fields(case = %id))]
    async fn run_if(&self, id: &CaseId, wanted: fn(&Case) -> bool) -> Result<CaseView> {
        let desk = &self.desk;
        let start = |change: &mut Change<'_>| match wanted(change.case()) {
            true => change.start_run(),
            false => Ok(None),
        };
        // A dry run first, so that a missing key is an error and not a stop on the record.
        let driver = self.inspect(id, |case, cx| {
            let runnable = start(&mut Change::new(case.clone(), *cx))?.is_some();
            Ok(runnable.then(|| case.run.driver(&cx.workspace.settings)))
        });
        if let Some(driver) = driver.await? {
            let mut stripe = desk.stripe().await?;
            if driver == Driver::Claude {
                desk.claude().await?;
                // Its turns space the reads out, and a sweep should not hold up whoever waits.
                stripe = stripe.ahead_of_the_queue();
            }
            let Some(_lease) = desk.lease(id.as_str(), WAIT_FOR_CASE).await? else {
                return Err(Code::CaseBusy.because(format!("{id} is already being run elsewhere.")));
            };
            if let Some(epoch) = self.change(id, start).await? {
                desk.drive(id, epoch, stripe).await?;
            }
        }
        let view = self.case(id).await?;
        let stop = view.stop.as_ref().map(|stop| name_of(&stop.reason));
        tracing::info!(state = name_of(&view.state), stop, "rests");
        Ok(view)
    }

    /// Runs a case only if its run was interrupted, or what it waited for has happened.
    pub async fn resume_if_wanted(&self, id: &CaseId) -> Result<()> {
        if !self.desk.load(id).await?.state.wants_resuming() {
            return Ok(());
        }
        match self.run_if(id, Case::wants_resuming).await {
            Err(error) if error.code != Code::CaseBusy => Err(error),
            _ => Ok(()),
        }
    }

    /// Resumes every such case. One that fails does not hold up the others.
    pub async fn resume_interrupted(&self) -> Result<()> {
        if self.require(Duty::Work).await.is_err() {
            return Ok(());
        }
        let ids = self.desk.0.store.cases_to_resume().await?;
        let runs = stream::iter(ids).map(|id| async move { self.resume_if_wanted(&id).await });
        runs.buffer_unordered(RESUMED_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }
}

impl Desk {
    /// `None` if someone else still holds it after `patience`.
    pub(crate) async fn lease(&self, name: &str, patience: Duration) -> Result<Option<Lease>> {
        let deadline = Instant::now() + patience;
        loop {
            match self.0.store.lease(name).await? {
                None if Instant::now() < deadline => sleep(Duration::from_millis(25)).await,
                lease => return Ok(lease),
            }
        }
    }

    /// Goes on with a run that has been started, until it rests.
    pub(crate) async fn drive(&self, id: &CaseId, epoch: Epoch, stripe: Stripe) -> Result<()> {
        Runner { desk: self, id, epoch, stripe }.run().await
    }
}

struct Runner<'a> {
    desk: &'a Desk,
    id: &'a CaseId,
    epoch: Epoch,
    stripe: Stripe,
}

impl Runner<'_> {
    async fn run(&self) -> Result<()> {
        let (mut reading, mut begun) = (FuturesUnordered::new(), BTreeSet::new());
        let mut effect = self.advance(|_| {}).await?;
        let mut prefetch = match effect {
            Effect::Ask(_) => {
                Prefetch::begin(self.desk, &self.stripe, &self.desk.load(self.id).await?.state)
                    .await?
            }
            _ => None,
        };
        loop {
            let waiting_since = Instant::now();
            effect = match effect {
                Effect::Rest => return Ok(()),
                Effect::Ask(ask) => {
                    reading.clear();
                    begun.clear();
                    tokio::select! {
                        result = self.ask(&ask) => {
                            let (result, elapsed) = (result?, waiting_since.elapsed());
                            self.advance(|change| change.turn_ended(&ask, result.clone(), elapsed)).await?
                        }
                        () = self.until(|case| !case.run.still_wants(&ask)) => self.advance(|_| {}).await?,
                    }
                }
                Effect::Read { reads, time_left } => {
                    let loaded = self.desk.load(self.id).await?;
                    for (call, read) in
                        reads.into_iter().filter(|(call, _)| begun.insert(call.clone()))
                    {
                        let early = prefetch.take_if(|it| it.answers(&read, &loaded.state.scope()));
                        reading.push(self.read(call, read, loaded.clone(), early, time_left));
                    }
                    tokio::select! {
                        Some(ended) = reading.next() => {
                            let ((call, began, result), elapsed) = (ended?, waiting_since.elapsed());
                            self.advance(|change| change.read_ended(&call, began, result.clone(), elapsed)).await?
                        }
                        () = self.until(|case| !case.wants_resuming()) => self.advance(|_| {}).await?,
                    }
                }
            };
        }
    }

    /// Commits what came of the last effect, together with all that follows from it.
    async fn advance(&self, take_in: impl Fn(&mut Change<'_>)) -> Result<Effect> {
        self.desk
            .change(self.id, &Actor::Host, |change, current| {
                take_in(change);
                let offer =
                    Offer { claude: &current.claude.digest, playbook: &current.playbook.digest };
                Ok(change.advance(self.epoch, offer))
            })
            .await
    }

    /// Returns once the case, changed from anywhere, meets `condition` or cannot be read.
    async fn until(&self, condition: impl Fn(&Case) -> bool) {
        let mut changes = self.desk.changes();
        loop {
            sleep(BETWEEN_LOOKS).await;
            changes.mark_unchanged();
            let waits = self.desk.load(self.id).await.is_ok_and(|it| !condition(&it.state));
            if !waits || changes.changed().await.is_err() {
                return;
            }
        }
    }

    #[tracing::instrument(name = "turn", skip_all, fields(max_tokens = ask.max_tokens))]
    async fn ask(&self, ask: &Ask) -> Result<Result<Turn, DriverFailure>> {
        let loaded = self.desk.load(self.id).await?;
        let conversation = (loaded.state.run.conversation.as_ref())
            .ok_or_else(|| Code::Damaged.because("A turn was asked for with no conversation."))?;
        let setup = self.desk.setup(&conversation.setup).await?;
        let prompt = match &*setup {
            Setup::Playbook(wording) => {
                return Ok(Ok(playbook::turn(&conversation.history, wording)));
            }
            Setup::Claude(prompt) => prompt,
        };
        let (claude, workspace) = (self.desk.claude().await?, self.desk.workspace().await?);
        let attempt = async {
            if !ask.pause.is_zero() {
                // Never shorter than asked, and uneven, so that cases do not retry in step.
                sleep(ask.pause.mul_f64(1.0 + fastrand::f64() / 5.0)).await;
            }
            let model = &workspace.state.settings.model;
            claude.turn(model, prompt, &conversation.history, ask.max_tokens).await
        };
        Ok(timeout(ask.time_left, attempt).await.unwrap_or_else(|_| {
            let words = "Claude did not answer in the time allowed.";
            tracing::warn!("{words}");
            Err(DriverFailure::new(DriverFailureKind::Transient, words))
        }))
    }

    #[tracing::instrument(name = "tool_call", skip_all, fields(call = call.as_str()))]
    async fn read(
        &self,
        call: CallId,
        read: Read,
        loaded: Arc<Loaded>,
        early: Option<Prefetch>,
        time_left: Duration,
    ) -> Result<(CallId, Began, Result<Reading, ReadFailure>)> {
        let (case, now) = (&loaded.state, self.desk.now().await?);
        let began = early.as_ref().map_or(case.begin_read(now), |early| early.began);
        let reading = async {
            match read {
                Read::Lookup { period } => self.look_up(case, period, early, began).await,
                Read::Payment { payment } => self.stripe.read(&[payment]).await,
            }
        };
        let result = timeout(time_left, reading).await.unwrap_or_else(|_| {
            let message = "Stripe did not answer in the time allowed.".into();
            Err(ReadFailure { kind: ReadFailureKind::TimedOut, message, request_id: None })
        });
        tracing::info!(
            payments = result.as_ref().map(|it| it.payments.len()).ok(),
            ok = result.is_ok(),
            "read"
        );
        Ok((call, began, result))
    }

    /// Goes further back where the usual period explains nothing, whichever driver asked.
    async fn look_up(
        &self,
        case: &Case,
        period: Period,
        early: Option<Prefetch>,
        began: Began,
    ) -> Result<Reading, ReadFailure> {
        let (scope, question) = (case.scope(), &case.question);
        let recent = match OptionFuture::from(early.map(Prefetch::result)).await.flatten() {
            Some(result) => result?,
            None => self.stripe.lookup(&scope, period).await?,
        };
        let Some(further) = question.further_back(&recent, began.at) else { return Ok(recent) };
        let wider = self.stripe.lookup(&scope, further).await?;
        Ok(if question.is_better_answered_by(&wider, &recent) { wider } else { recent })
    }
}
