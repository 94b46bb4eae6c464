//! A workspace's people and settings, derived from its own stream of events.

mod account;
mod channels;
mod names;
mod people;
mod prices;
mod setting;
mod settings;

use std::collections::BTreeSet;

use counterfoil_facts::{AccountName, CaseId, ChannelName, Code, Name, Time, permanent};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use account::{Account, Accounts, KnownAccount};
pub use channels::{ChannelKind, KnownChannel, PRACTICE_ADDRESS, PRACTICE_CHANNEL};
pub use names::{account_name, channel_name, new_account_name, new_channel_name};
pub use people::{Duty, Person, Role, Term, may_try_passphrase};
pub use prices::{Price, Usage};
pub use setting::{Driver, Setting, team_address, whole_number};
pub use settings::{Budget, Policy, Settings, Unattended};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WorkspaceKind {
    /// Its payments are the practice ledger's. It never reads a Stripe key.
    Practice,
    Live,
}

impl WorkspaceKind {
    pub fn has_real_payments(self) -> bool {
        self == Self::Live
    }
}

/// A service whose key a desk keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    Anthropic,
    Stripe,
    /// Its key is a webhook's address.
    Slack,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WorkspaceEvent {
    Created {
        #[serde(serialize_with = "permanent::mark")]
        id: String,
        mode: WorkspaceKind,
    },
    PersonAdded {
        person: Name,
        role: Role,
    },
    RoleChanged {
        person: Name,
        role: Role,
    },
    PersonDisabled {
        person: Name,
    },
    PersonEnabled {
        person: Name,
    },
    PassphraseSet {
        person: Name,
    },
    DeputyNamed {
        person: Name,
        term: Option<Term>,
    },
    WrongPassphrase {
        person: Name,
    },
    /// Recorded only to end a series of wrong passphrases.
    SignedIn {
        person: Name,
    },
    SettingSet {
        #[serde(serialize_with = "permanent::mark")]
        setting: Setting,
    },
    /// Only earlier formats hold it.
    SettingChanged {
        #[serde(serialize_with = "permanent::mark")]
        key: String,
        #[serde(serialize_with = "permanent::mark")]
        value: String,
    },
    /// The value stays at the desk; the record is for review.
    DeskSettingChanged {
        #[serde(serialize_with = "permanent::mark")]
        key: String,
        #[serde(serialize_with = "permanent::mark")]
        value: String,
    },
    KeyStored {
        provider: Service,
    },
    KeyRemoved {
        provider: Service,
    },
    /// The workspace has gone back to a backup, in which these cases had open writes or deliveries.
    Restored {
        cases: BTreeSet<CaseId>,
    },
    RestoreReconciled,
    AccountBound {
        account: Account,
    },
    /// It takes the place of any with its name.
    AccountAdded {
        account: KnownAccount,
    },
    AccountRemoved {
        name: AccountName,
    },
    /// It takes the place of any with its name.
    ChannelAdded {
        channel: KnownChannel,
    },
    ChannelRemoved {
        name: ChannelName,
    },
}

/// A restore that has not been reconciled with the provider yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restore {
    pub at: Time,
    pub cases: BTreeSet<CaseId>,
}

#[derive(Clone, Debug)]
pub struct Workspace {
    pub id: String,
    pub kind: WorkspaceKind,
    pub settings: Settings,
    pub restore: Option<Restore>,
    /// How many events have made it so.
    pub seq: u64,
    pub accounts: Accounts,
    pub channels: Vec<KnownChannel>,
    people: Vec<Person>,
}

impl Workspace {
    /// The state that `Created` leaves.
    pub fn new(id: String, kind: WorkspaceKind) -> Self {
        let driver = match kind {
            WorkspaceKind::Practice => Driver::Playbook,
            WorkspaceKind::Live => Driver::Claude,
        };
        Self {
            id,
            kind,
            settings: Settings::new(driver),
            restore: None,
            seq: 1,
            accounts: Accounts::default(),
            channels: Vec::from_iter((!kind.has_real_payments()).then(KnownChannel::of_practice)),
            people: Vec::new(),
        }
    }

    pub fn channel(&self, name: &ChannelName) -> counterfoil_facts::Result<&KnownChannel> {
        let found = self.channels.iter().find(|channel| channel.name == *name);
        found.ok_or_else(|| Code::NoChannel.because(format!("There is no channel named {name}.")))
    }

    /// Fails on a setting that this version cannot read, rather than run under another policy.
    pub fn apply(&mut self, at: Time, event: &WorkspaceEvent) -> counterfoil_facts::Result<()> {
        use WorkspaceEvent as E;
        self.seq += 1;
        match event {
            E::PersonAdded { person, role } => {
                self.people.push(Person::new(person.clone(), *role, self.seq));
            }
            E::RoleChanged { person, role } => self.edit(person, |it| it.role = *role),
            E::PersonDisabled { person } => self.edit(person, |it| it.disabled = true),
            E::PersonEnabled { person } => self.edit(person, |it| it.disabled = false),
            E::DeputyNamed { person, term } => self.edit(person, |it| it.deputy = *term),
            E::WrongPassphrase { person } => self.edit(person, |it| it.note_wrong_passphrase(at)),
            E::SignedIn { person } => self.edit(person, Person::forgive),
            E::PassphraseSet { person } => {
                let seq = self.seq;
                self.edit(person, |it| it.note_new_passphrase(seq));
            }
            E::SettingSet { setting } => self.settings.set(setting.clone()),
            E::SettingChanged { key, value } => {
                self.settings.set(Setting::of_earlier_formats(key, value)?);
            }
            E::Restored { cases } => self.restore = Some(Restore { at, cases: cases.clone() }),
            E::AccountBound { account } => self.accounts.bind(account),
            E::AccountAdded { account } => self.accounts.add(account),
            E::AccountRemoved { name } => self.accounts.remove(name),
            E::KeyStored { provider: Service::Stripe } => self.accounts.note_key(),
            E::KeyRemoved { provider: Service::Stripe } => self.accounts.note_no_key(),
            E::ChannelAdded { channel } => {
                self.channels.retain(|known| known.name != channel.name);
                self.channels.push(channel.clone());
            }
            E::ChannelRemoved { name } => self.channels.retain(|known| known.name != *name),
            E::RestoreReconciled => self.restore = None,
            E::Created { .. }
            | E::DeskSettingChanged { .. }
            | E::KeyStored { .. }
            | E::KeyRemoved { .. } => {}
        }
        Ok(())
    }

    fn edit(&mut self, name: &Name, edit: impl FnOnce(&mut Person)) {
        if let Some(person) = self.people.iter_mut().find(|person| person.name == *name) {
            edit(person);
            person.note_rights(self.seq);
        }
    }
}
