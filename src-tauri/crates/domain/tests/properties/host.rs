//! One case, and a host that commits each command at once.

use std::time::Duration;

use counterfoil_domain::case::{
    Attachment, Case, Change, Context, Envelope, Event, Letter, Via, ViaKind,
};
use counterfoil_domain::journal::Entry;
use counterfoil_domain::run::{Block, Effect, Epoch, Offer, StopReason, ToolCall, Turn, Usage};
use counterfoil_domain::workspace::{Actor, Role, Workspace, WorkspaceKind};
use counterfoil_domain::writes::{Pursuit, Request, SendOutcome, Sent};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Began, Coverage, Interval, IntervalUnit, Payment, PaymentStatus, Period, Reading, Subscription,
    SubscriptionItem, Suggestion, SuggestionReason,
};
use counterfoil_facts::sweep::{Listed, Sweep};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{DeskId, Email, Result, Time, WriteId};

/// Stands in every name, address and word that has to be erasable.
pub const PLANTED: &str = "zelkova";
pub const ADDRESS: &str = "zelkova@example.com";

pub struct Host {
    pub case: Case,
    pub journal: Vec<Entry<Event>>,
    pub workspace: Workspace,
    pub actor: Actor,
    pub desk: DeskId,
    pub now: Time,
    /// What the provider has.
    pub payments: Vec<Payment>,
}

impl Host {
    /// A case whose customer paid one invoice twice, as `ch_0` and `ch_1`.
    pub fn new() -> Self {
        let now = Time::from_seconds(1_790_000_000);
        let mut workspace = Workspace::new("ws".into(), WorkspaceKind::Live);
        for (name, role) in [("ann", Role::Agent), ("sam", Role::Supervisor), ("ada", Role::Admin)]
        {
            workspace.apply(now, &workspace.add_person(name, role).unwrap()).unwrap();
        }
        let mut host = Self {
            case: Case::new("case_1".into()),
            journal: Vec::new(),
            workspace,
            actor: Actor::Person("sam".into()),
            desk: "desk_1".into(),
            now,
            payments: Vec::new(),
        };
        (0..2).for_each(|_| host.charge(PaymentStatus::Settled, 0));
        host.change(|it| it.open(ADDRESS, &format!("I am {PLANTED}, charged twice."))).unwrap();
        host
    }

    /// The same case, but opened by a sweep, and with a mail that the customer has sent since.
    pub fn swept() -> Self {
        let mut host =
            Self { case: Case::new("case_1".into()), journal: Vec::new(), ..Self::new() };
        let mut sweep = Sweep::new(host.now.minus(DAY).date(), None).unwrap();
        sweep.compare(
            host.payments.iter().map(|it| Listed::new(it.clone(), None, None)).collect(),
            &[],
        );
        let found = &sweep.findings[0];
        host.change(|it| it.open_swept(&[found], &found.sources())).unwrap();
        let (sender, words) = (Email::parse(ADDRESS).unwrap(), || PLANTED.to_owned());
        let envelope = Envelope {
            subject: Some(words()),
            message_id: Some(words()),
            references: vec![words()],
            ticket: Some(words()),
            author: Some(sender.clone()),
            sent: Some(host.now),
            attachments: vec![Attachment { name: words(), bytes: 1 }],
            via: Some(Via {
                kind: ViaKind::Colleague,
                address: sender.clone(),
                note: Some(words()),
            }),
        };
        let letter = Letter {
            sender,
            text: words(),
            unquoted: None,
            envelope,
            to: Vec::new(),
            received: true,
        };
        host.change(|it| it.join(&letter, &[letter.key()].into())).unwrap();
        host
    }

    pub fn charge(&mut self, status: PaymentStatus, purchase: i64) {
        let n = self.payments.len();
        let created = self.now.minus(DAY).plus(Duration::from_secs(n as u64));
        let money = Money::new(4_900 + 100 * purchase, Currency::USD);
        self.payments.push(Payment {
            intent: Some(format!("pi_{n}")),
            invoice: Some(format!("in_{purchase}")),
            email: Email::parse(ADDRESS).ok(),
            order: Some(format!("{PLANTED}-{purchase}")),
            description: Some(format!("For {PLANTED}")),
            statement: Some(PLANTED.into()),
            ..Payment::new(format!("ch_{n}").into(), status, money, created)
        });
    }

    pub fn in_context<T>(&self, look: impl FnOnce(Context<'_>) -> T) -> T {
        let Self { workspace, actor, desk, now, .. } = self;
        let (terms, entropy) = (&"terms".into(), self.journal.len() as u128);
        look(Context { now: *now, actor, desk, workspace, terms, elsewhere: &[], entropy })
    }

    pub fn change<T>(&mut self, command: impl FnOnce(&mut Change<'_>) -> Result<T>) -> Result<T> {
        let (value, (case, entries)) = self.in_context(|cx| {
            let mut change = Change::new(self.case.clone(), cx);
            command(&mut change).map(|value| (value, change.finish()))
        })?;
        self.case = case;
        self.journal.extend(entries);
        Ok(value)
    }

    /// For a command that cannot be refused.
    pub fn tell<T>(&mut self, command: impl FnOnce(&mut Change<'_>) -> T) -> T {
        self.change(|it| Ok(command(it))).unwrap()
    }

    pub fn reading(&self) -> Reading {
        let (period, customers, gaps) = (Period::recent(self.now), Vec::new(), Vec::new());
        let item = SubscriptionItem {
            id: "price_1".into(),
            plan: Some(PLANTED.into()),
            quantity: 1,
            price: Some(Money::new(900, Currency::USD)),
            interval: Some(Interval { kind: IntervalUnit::Month, count: 1 }),
        };
        let (id, status, created) = ("sub_1".into(), "canceled".into(), Time::default());
        let subscription = Subscription {
            id,
            status,
            ending: false,
            created,
            canceled: Some(created),
            items: vec![item],
        };
        let stranger = Payment { id: "ch_suggested".into(), ..self.payments[0].clone() };
        Reading {
            payments: self.payments.clone(),
            suggestions: vec![Suggestion::of(&stranger, SuggestionReason::NamedAddress)],
            coverage: Some(Coverage { period, customers, gaps, subscriptions: vec![subscription] }),
            provider_time: Some(self.now),
            ..Reading::default()
        }
    }

    pub fn began(&self) -> Began {
        self.case.begin_read(self.now)
    }

    pub fn look_up(&mut self) {
        let (began, reading) = (self.began(), self.reading());
        self.tell(|it| it.looked_up(began, Ok(reading)));
    }

    pub fn advance(&mut self, epoch: Epoch) -> Effect {
        let setup = "setup".into();
        self.tell(|it| it.advance(epoch, Offer { claude: &setup, playbook: &setup }))
    }

    /// Takes a write up, and decides on a fresh read.
    pub fn check(&mut self, write: &WriteId) -> Pursuit {
        self.change(|it| it.take_up(write)).unwrap();
        let (began, reading) = (self.began(), self.reading());
        self.change(|it| it.checked(write, began, Ok(reading), request())).unwrap()
    }

    pub fn sent(&mut self, write: &WriteId, attempt: usize, outcome: SendOutcome) -> Pursuit {
        self.change(|it| it.sent(write, attempt, Sent { outcome, request_id: None })).unwrap()
    }
}

pub fn request() -> Request {
    Request { path: "/v1/refunds".into(), body: "charge=ch_1".into() }
}

pub fn call(id: &str, tool: &str, input: &serde_json::Value) -> Block {
    Block::Call(ToolCall { id: id.into(), tool: tool.into(), input: input.to_string() })
}

pub fn turn(stop_reason: StopReason, blocks: Vec<Block>) -> Turn {
    let (model, raw, usage) = ("model".into(), format!("\"{PLANTED}\""), Usage::default());
    Turn { request_id: None, model, stop_reason, explanation: None, blocks, usage, raw }
}

pub fn replay<'a>(entries: impl IntoIterator<Item = &'a Entry<Event>>) -> Case {
    let mut case = Case::new("case_1".into());
    entries.into_iter().for_each(|entry| case.apply(entry));
    case
}
