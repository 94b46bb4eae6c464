//! One case, and a host that commits each command at once.

use std::time::Duration;

use counterfoil_domain::case::{Case, Epoch};
use counterfoil_domain::decide::{Command, Decision, Effect, Fetched, arrivals, decide};
use counterfoil_domain::events::{
    Attachment, Block, Envelope, Event, Guarantees, Outgoing, Request, SendOutcome, Sent,
    StopReason, ToolCall, Turn, Via, ViaKind,
};
use counterfoil_domain::journal::{Actor, Entry, Head, Record};
use counterfoil_domain::letter::Letter;
use counterfoil_domain::rules::{Context, Setups};
use counterfoil_domain::workspace::{Role, Usage, Workspace, WorkspaceEvent, WorkspaceKind};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Coverage, Interval, IntervalUnit, Payment, PaymentStatus, Period, ReadFailure, ReadStart,
    Reading, Subscription, SubscriptionItem, Suggestion, SuggestionReason,
};
use counterfoil_facts::sweep::{Listed, Sweep};
use counterfoil_facts::text::Words;
use counterfoil_facts::time::DAY;
use counterfoil_facts::{DeskId, Email, Result, Time, WriteId};
use fastrand::Rng;

/// Stands in every name, address and word that has to be erasable.
pub const PLANTED: &str = "zelkova";
pub const ADDRESS: &str = "zelkova@example.com";

pub struct Host {
    pub case: Case,
    pub journal: Vec<Entry<Event>>,
    /// Those that made the journal, without their cases.
    pub decisions: Vec<Decision>,
    pub history: Vec<WorkspaceEvent>,
    pub workspace: Workspace,
    pub actor: Actor,
    pub desk: DeskId,
    pub now: Time,
    /// What the provider has.
    pub payments: Vec<Payment>,
    pub guarantees: Guarantees,
}

impl Host {
    /// A case whose customer paid one invoice twice, as `ch_0` and `ch_1`.
    pub fn new() -> Self {
        let now = Time::from_seconds(1_790_000_000);
        let (id, mode) = ("ws".to_owned(), WorkspaceKind::Live);
        let mut host = Self {
            decisions: Vec::new(),
            history: vec![WorkspaceEvent::Created { id: id.clone(), mode }],
            case: Case::new("case_1".into()),
            journal: Vec::new(),
            workspace: Workspace::new(id, mode),
            actor: Actor::Person("sam".into()),
            desk: "desk_1".into(),
            now,
            payments: Vec::new(),
            guarantees: Guarantees { resend_safe_for_s: Some(23 * 3_600) },
        };
        for (name, role) in [("ann", Role::Agent), ("sam", Role::Supervisor), ("ada", Role::Admin)]
        {
            host.administer(WorkspaceEvent::PersonAdded { person: name.into(), role });
        }
        (0..2).for_each(|_| host.charge(PaymentStatus::Settled, 0));
        let text = words(&format!("I am {PLANTED}, charged twice."));
        host.tell(Command::Open { email: Email::parse(ADDRESS).unwrap(), text });
        host
    }

    /// The same case, but opened by a sweep, and with a mail that the customer has sent since.
    pub fn swept() -> Self {
        let mut host = Self {
            case: Case::new("case_1".into()),
            journal: Vec::new(),
            decisions: Vec::new(),
            ..Self::new()
        };
        let mut sweep = Sweep::new(host.now.minus(DAY).date(), None).unwrap();
        sweep.compare(
            host.payments.iter().map(|it| Listed::new(it.clone(), None, None)).collect(),
            &[],
        );
        let found = &sweep.findings[0];
        host.tell(arrivals::opening_swept(&[found], &found.sources()));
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
            channel: Some("support".into()),
            sender_check: None,
        };
        let letter = Letter {
            sender,
            text: words(),
            unquoted: None,
            envelope,
            to: Vec::new(),
            received: true,
        };
        for command in arrivals::joining(&host.case, &letter, &[letter.key()].into()).unwrap() {
            host.tell(command);
        }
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

    pub fn administer(&mut self, event: WorkspaceEvent) {
        self.workspace.apply(self.now, &event).unwrap();
        self.history.push(event);
    }

    pub fn in_context<T>(&self, look: impl FnOnce(Context<'_>) -> T) -> T {
        let Self { workspace, actor, desk, now, .. } = self;
        let setup = &"setup".into();
        look(Context {
            now: *now,
            actor,
            desk,
            shared: false,
            workspace,
            terms: &format!("terms {}", workspace.seq).into(),
            setups: Setups { claude: setup, playbook: setup },
            elsewhere: &[],
            entropy: [0, self.journal.len() as u64],
        })
    }

    pub fn give(&mut self, command: Command) -> Result<Effect> {
        let mut decision = self.in_context(|cx| decide(self.case.clone(), cx, command))?;
        self.case = std::mem::replace(&mut decision.case, Case::new(self.case.id.clone()));
        self.journal.extend(decision.entries.iter().cloned());
        let effect = decision.effect.clone();
        self.decisions.push(decision);
        Ok(effect)
    }

    /// For a command that is not to be refused.
    pub fn tell(&mut self, command: Command) -> Effect {
        self.give(command).unwrap()
    }

    /// The journal as it would be stored.
    pub fn records(&self) -> Vec<Record> {
        let (mut head, mut rng) = (Head::default(), Rng::with_seed(0));
        let seal = |it: &Decision| it.seal(&mut head, || rng.u64(..).to_string()).unwrap();
        self.decisions.iter().flat_map(seal).collect()
    }

    pub fn start_run(&mut self) -> Option<Epoch> {
        run_begun_by(self.tell(Command::StartRun))
    }

    pub fn advance(&mut self, epoch: Epoch) -> Effect {
        self.tell(Command::Advance { epoch })
    }

    pub fn approve(&mut self, write: &WriteId) -> Result<Effect> {
        self.give(Command::Approve { write: write.clone(), solo_reason: None })
    }

    pub fn look_up(&mut self) {
        self.looked_up(self.began(), self.reading());
    }

    pub fn looked_up(&mut self, began: ReadStart, reading: Reading) {
        self.tell(Command::TakeLookup { read: Fetched::new(began, Ok(reading)) });
    }

    /// Takes a write up, and decides on a fresh read.
    pub fn check(&mut self, write: &WriteId) -> Effect {
        self.tell(Command::TakeUp { write: write.clone() });
        self.checked(write, self.began(), Ok(self.reading()))
    }

    pub fn checked(
        &mut self,
        write: &WriteId,
        began: ReadStart,
        result: Result<Reading, ReadFailure>,
    ) -> Effect {
        let request = Request {
            method: Default::default(),
            path: "/v1/refunds".into(),
            body: "charge=ch_1".into(),
        };
        let outgoing = Some(Outgoing { request, guarantees: self.guarantees });
        self.tell(Command::Check {
            write: write.clone(),
            outgoing,
            read: Fetched::new(began, result),
        })
    }

    pub fn sent(&mut self, write: &WriteId, attempt: usize, outcome: SendOutcome) -> Effect {
        self.tell(Command::Sent {
            write: write.clone(),
            attempt,
            sent: Sent { outcome, request_id: None },
        })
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
            ..Subscription::default()
        };
        let stranger = Payment { id: "ch_suggested".into(), ..self.payments[0].clone() };
        Reading {
            payments: self.payments.clone(),
            suggestions: vec![Suggestion::of(&stranger, SuggestionReason::NamedAddress)],
            coverage: Some(Coverage {
                period,
                customers,
                gaps,
                subscriptions: vec![subscription],
                accounts: vec![],
            }),
            provider_time: Some(self.now),
            ..Reading::default()
        }
    }

    pub fn began(&self) -> ReadStart {
        self.case.begin_read(self.now)
    }
}

pub fn words(text: &str) -> Words {
    Words::masked(text)
}

pub fn run_begun_by(effect: Effect) -> Option<Epoch> {
    if let Effect::Run(epoch) = effect { Some(epoch) } else { None }
}

pub fn call(id: &str, tool: &str, input: &serde_json::Value) -> Block {
    Block::Call(ToolCall { id: id.into(), tool: tool.into(), input: input.to_string() })
}

pub fn turn(stop_reason: StopReason, blocks: Vec<Block>) -> Turn {
    let (model, raw, usage) = ("model".into(), format!("\"{PLANTED}\""), Usage::default());
    Turn { request_id: None, model, stop_reason, explanation: None, blocks, usage, raw }
}

pub fn replay<'a>(entries: impl IntoIterator<Item = &'a Entry<Event>>) -> Case {
    Case::after("case_1".into(), entries).unwrap()
}
