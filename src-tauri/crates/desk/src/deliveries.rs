//! Sending replies, at a person's word.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_domain::decide::Command;
use counterfoil_domain::events::Settlement;
use counterfoil_domain::rules::sending::{self, Audience, SendOrder};
use counterfoil_domain::rules::{customer, release};
use counterfoil_domain::view::DeliveryView;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, ChannelName, Code, Result};
use counterfoil_ports::{Lease, Thread};

use crate::carrier::{Carrier, Fresh};
use crate::errands::Errands;
use crate::job::{Job, distinct};
use crate::journal::{About, Journal};
use crate::lookups::Lookups;
use crate::replies::{self, Replies};
use crate::seat::Seat;

const WAIT_FOR_THE_WORKER: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Deliveries {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) lookups: Lookups,
    pub(crate) replies: Replies,
    pub(crate) carrier: Carrier,
    pub(crate) errands: Errands,
}

impl Deliveries {
    /// Releases the reply and makes the first attempt. After an error nothing is released. With no
    /// new draft, a reply that still waits is tried again.
    pub async fn send(&self, id: &CaseId, order: SendOrder) -> Result<DeliveryView> {
        self.seat.require(Duty::Work).await?;
        let _lease = self.hold(id).await?;
        let before = self.journal.load(id).await?;
        let text = release::text_to_release(&before.state, order.release.text.as_deref());
        let is_open = before.state.correspondence.open_delivery().is_some();
        // Whatever fails here is still owed, and the worker sees to it.
        let _ = self.carrier.recover(id).await;
        let _ = self.errands.tell_ticket(id).await;
        let fresh = match text {
            Err(_) if is_open => None,
            text => self.release(id, &text?, &order).await?,
        };
        self.finish(id, fresh).await
    }

    async fn release(&self, id: &CaseId, text: &str, order: &SendOrder) -> Result<Option<Fresh>> {
        let case = &self.journal.load(id).await?.state;
        let route =
            sending::route(case, &self.journal.workspace().await?.state, order.via.as_ref())?;
        sending::has_no_doubt(case)?;
        let to = customer::recipient(case)?;
        // An outage of the channel only delays it.
        let thread = self.carrier.thread(case, &route, to).await.transpose();
        sending::is_up_to_date(&self.journal.load(id).await?.state, order.seen)?;
        if let Some(Ok(Thread { audience, shut, .. })) = &thread {
            if let Some(why) = shut {
                return Err(Code::WrongState.because(format!(
                    "Nothing was sent. {why} Answer in the helpdesk, or through a mailbox."
                )));
            }
            Audience(audience.clone()).require_only(to)?;
        }
        let (began, _) = self.lookups.look_up(id).await?;
        let commands = vec![
            replies::release_command(text, &order.release, began),
            Command::Queue { via: order.via.clone(), seen: order.seen },
        ];
        self.seat.commit(About::Case(id), |_| Ok(commands.clone()), |_| Ok(())).await?;
        Ok(thread.map(|thread| Fresh { thread, began }))
    }

    /// A person's word on a reply whose outcome is unknown, or that still waits.
    pub async fn settle(&self, id: &CaseId, settlement: Settlement) -> Result<DeliveryView> {
        self.seat.require(Duty::Work).await?;
        let _lease = self.hold(id).await?;
        let was_open = self.journal.load(id).await?.state.correspondence.open_delivery().is_some();
        // It may have turned up since, and then needs nobody's word.
        let _ = self.carrier.recover(id).await;
        let is_open = self.journal.load(id).await?.state.correspondence.open_delivery().is_some();
        if is_open || !was_open {
            self.seat.give(id, Command::Settle { settlement }).await?;
        }
        self.finish(id, None).await
    }

    /// Releases each draft that is still the text shown and passes unaided, and then sends them at
    /// the channels' pace. `via` is for those that came by no channel. What a cancel leaves waiting
    /// is the worker's.
    pub async fn send_many(
        &self,
        shown: Vec<(CaseId, String)>,
        shared: Option<&str>,
        via: Option<&ChannelName>,
        job: &Job,
    ) -> Result<Vec<DeliveryView>> {
        self.seat.require(Duty::Work).await?;
        let shared = &shared.map(|text| Words::typed("shared paragraph", text)).transpose()?;
        let ids = distinct(shown.iter().map(|(id, _)| id.clone()).collect());
        let texts = &BTreeMap::from_iter(shown);
        let queued = job.each("Checking", ids, |id| async move {
            let text = texts.get(&id).map_or("", String::as_str);
            self.queue_as_shown(&id, text, shared.as_ref(), via).await.map(|()| id)
        });
        let queued = queued.await;
        self.errands.run_for(&queued, job).await?;
        let mut views = Vec::new();
        for id in queued {
            views.push(self.latest(&id).await?);
        }
        Ok(views)
    }

    async fn queue_as_shown(
        &self,
        id: &CaseId,
        shown: &str,
        shared: Option<&Words>,
        via: Option<&ChannelName>,
    ) -> Result<()> {
        let case = &self.journal.load(id).await?.state;
        release::ready_draft(case)?;
        let via = via.filter(|_| case.origin.route().is_none());
        sending::route(case, &self.journal.workspace().await?.state, via)?;
        let queue = Command::Queue { via: via.cloned(), seen: None };
        self.replies.release_and(id, shown, shared, &[queue], |_| Ok(())).await
    }

    /// From here on the delivery's own state tells how it went, and the worker does what is left.
    async fn finish(&self, id: &CaseId, fresh: Option<Fresh>) -> Result<DeliveryView> {
        let _ = self.carrier.attempt(id, fresh).await;
        let _ = self.carrier.file(id).await;
        let _ = self.errands.tell_ticket(id).await;
        self.latest(id).await
    }

    async fn latest(&self, id: &CaseId) -> Result<DeliveryView> {
        let case = &self.journal.load(id).await?.state;
        let view = case.correspondence.deliveries.last().and_then(|it| DeliveryView::of(case, it));
        view.ok_or_else(|| Code::NoDraft.because("No reply of this case has been sent."))
    }

    async fn hold(&self, id: &CaseId) -> Result<Lease> {
        let lease = self.carrier.lease(id, WAIT_FOR_THE_WORKER).await?;
        lease.ok_or_else(|| Code::CaseBusy.because("This case's reply is being sent just now."))
    }
}
