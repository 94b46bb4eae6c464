//! Who may do what.

use std::time::Duration;

use counterfoil_facts::text::{name_of, shorten};
use counterfoil_facts::{Code, Name, Result, Time, permanent};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::account::Account;
use super::{Workspace, WorkspaceEvent};
use crate::journal::Actor;

/// Wrong passphrases in a row before each further try has to wait.
const FREE_TRIES: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Agent,
    Supervisor,
    Reviewer,
    Admin,
    /// For an unattended worker.
    Service,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Read,
    /// Take messages in, and have cases investigated.
    Investigate,
    /// Work cases, and fill the agent's place in an approval.
    Work,
    Supervise,
    /// Score cases and comment on their steps.
    Review,
    Administer,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Person {
    pub name: Name,
    pub role: Role,
    pub disabled: bool,
    /// The dates on which this agent stands in for a supervisor.
    pub deputy: Option<Term>,
    pub wrong_passphrases: u32,
    #[serde(skip)]
    last_wrong: Time,
    /// The number of the workspace's event that set their passphrase.
    #[serde(skip)]
    passphrase_set: u64,
    /// Oldest first, each with the number of the workspace's event that began it.
    #[serde(skip)]
    rights_over_time: Vec<(u64, Rights)>,
}

/// All that decides what a person may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rights {
    role: Role,
    disabled: bool,
    deputy: Option<Term>,
}

/// Both dates are inclusive, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Term {
    #[ts(type = "string")]
    #[serde(serialize_with = "permanent::mark")]
    pub from: Date,
    #[ts(type = "string")]
    #[serde(serialize_with = "permanent::mark")]
    pub until: Date,
}

impl Rights {
    fn allows(self, duty: Duty, at: Time) -> bool {
        let deputising =
            || self.deputy.is_some_and(|term| (term.from..=term.until).contains(&at.date()));
        !self.disabled
            && match (duty, self.role) {
                (Duty::Read, _) | (_, Role::Admin) => true,
                (duty, Role::Service) => duty == Duty::Investigate,
                (Duty::Review, role) => role != Role::Agent,
                (Duty::Administer, _) | (_, Role::Reviewer) => false,
                (Duty::Investigate | Duty::Work, _) | (Duty::Supervise, Role::Supervisor) => true,
                (Duty::Supervise, Role::Agent) => deputising(),
            }
    }
}

impl Person {
    pub(super) fn new(name: Name, role: Role, seq: u64) -> Self {
        let disabled = false;
        let deputy = None;
        let last_wrong = Time::default();
        let rights_over_time = vec![(seq, Rights { role, disabled, deputy })];
        Self {
            name,
            role,
            disabled,
            deputy,
            wrong_passphrases: 0,
            last_wrong,
            passphrase_set: seq,
            rights_over_time,
        }
    }

    pub fn may(&self, duty: Duty, at: Time) -> bool {
        self.rights().allows(duty, at)
    }

    /// Whether they had the duty when the workspace had `seq` events, and never lost it since.
    pub fn has_kept(&self, duty: Duty, at: Time, seq: u64) -> bool {
        self.rights_since(seq).all(|rights| rights.allows(duty, at))
    }

    pub fn was_disabled_since(&self, seq: u64) -> bool {
        self.rights_since(seq).any(|rights| rights.disabled)
    }

    pub fn has_new_passphrase_since(&self, seq: u64) -> bool {
        self.passphrase_set > seq
    }

    fn rights_since(&self, seq: u64) -> impl Iterator<Item = Rights> {
        let then =
            self.rights_over_time.partition_point(|(began, _)| *began <= seq).saturating_sub(1);
        self.rights_over_time[then..].iter().map(|(_, rights)| *rights)
    }

    fn rights(&self) -> Rights {
        Rights { role: self.role, disabled: self.disabled, deputy: self.deputy }
    }

    pub(super) fn note_rights(&mut self, seq: u64) {
        if self.rights_over_time.last().is_none_or(|(_, last)| *last != self.rights()) {
            self.rights_over_time.push((seq, self.rights()));
        }
    }

    pub fn may_try_passphrase(&self, now: Time) -> Result<()> {
        may_try_passphrase(self.name.as_str(), self.wrong_passphrases, self.last_wrong, now)
    }

    pub(super) fn note_wrong_passphrase(&mut self, at: Time) {
        self.wrong_passphrases += 1;
        self.last_wrong = at;
    }

    pub(super) fn note_new_passphrase(&mut self, seq: u64) {
        self.passphrase_set = seq;
        self.forgive();
    }

    pub(super) fn forgive(&mut self) {
        self.wrong_passphrases = 0;
    }
}

/// Refuses while `wrong` passphrases in a row still impose a wait, which doubles each time.
pub fn may_try_passphrase(name: &str, wrong: u32, last: Time, now: Time) -> Result<()> {
    let Some(doublings) = wrong.checked_sub(FREE_TRIES) else { return Ok(()) };
    // The clock has been put back since. The next wrong try starts the wait by the new one.
    if now < last {
        return Ok(());
    }
    let wait = Duration::from_secs(2 << doublings.min(16)).min(LONGEST_WAIT);
    match last.plus(wait).since(now) {
        Duration::ZERO => Ok(()),
        left => Err(Code::TooManyAttempts.because(format!(
            "Too many wrong passphrases for {name}. Try again in {} s.",
            left.as_secs() + 1
        ))),
    }
}

impl Workspace {
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// Names are matched in any letter case.
    pub fn person(&self, name: &str) -> Result<&Person> {
        let wanted = name.trim().to_lowercase();
        let exact = self.people.iter().find(|person| person.name.as_str() == name);
        exact
            .or_else(|| self.people.iter().find(|it| it.name.as_str().to_lowercase() == wanted))
            .ok_or_else(|| {
                Code::NotFound.because(format!("Nobody here is named {:?}.", shorten(name, 64)))
            })
    }

    pub fn allows(&self, name: &Name, duty: Duty, at: Time) -> bool {
        self.person(name.as_str()).is_ok_and(|person| person.may(duty, at))
    }

    pub fn require(&self, actor: &Actor, duty: Duty, at: Time) -> Result<&Person> {
        let name = actor.name().ok_or_else(|| Code::SignInRequired.because("Sign in first."))?;
        let person = self.person(name.as_str())?;
        if person.may(duty, at) {
            return Ok(person);
        }
        let wanted = match duty {
            _ if person.disabled => {
                return Err(Code::Forbidden
                    .because(format!("{name} has been disabled. An admin can undo that.")));
            }
            Duty::Read | Duty::Investigate | Duty::Work => "an agent, a supervisor or an admin",
            Duty::Supervise => "a supervisor or an admin",
            Duty::Review => "a reviewer, a supervisor or an admin",
            Duty::Administer => "an admin",
        };
        let role = name_of(&person.role);
        Err(Code::Forbidden.because(format!("This needs {wanted}, and {name}'s role is {role}.")))
    }

    /// The first key that is used binds the account. Only an admin changes it.
    pub fn bind(&self, account: &Account, actor: &Actor, now: Time) -> Result<WorkspaceEvent> {
        let duty = if self.accounts.bound.is_none() { Duty::Investigate } else { Duty::Administer };
        self.require(actor, duty, now)?;
        Ok(WorkspaceEvent::AccountBound { account: account.clone() })
    }

    pub fn add_person(&self, name: &str, role: Role) -> Result<WorkspaceEvent> {
        let name = name.trim();
        let allowed = |c: char| c.is_alphanumeric() || " .-_@'".contains(c);
        if name.is_empty() || name.chars().count() > 60 || !name.chars().all(allowed) {
            return Err(Code::InvalidInput.because(
                "A name has 1 to 60 letters, digits, spaces or the marks . - _ @ and '.",
            ));
        }
        match self.person(name) {
            Ok(taken) => {
                Err(Code::AlreadyExists.because(format!("{} already exists.", taken.name)))
            }
            Err(_) => Ok(WorkspaceEvent::PersonAdded { person: name.into(), role }),
        }
    }

    pub fn change_role(&self, name: &str, role: Role) -> Result<WorkspaceEvent> {
        let person = self.person(name)?.name.clone();
        if role != Role::Admin {
            self.keep_an_admin_besides(&person)?;
        }
        Ok(WorkspaceEvent::RoleChanged { person, role })
    }

    pub fn set_disabled(&self, name: &str, disabled: bool) -> Result<WorkspaceEvent> {
        let person = self.person(name)?.name.clone();
        if !disabled {
            return Ok(WorkspaceEvent::PersonEnabled { person });
        }
        self.keep_an_admin_besides(&person)?;
        Ok(WorkspaceEvent::PersonDisabled { person })
    }

    /// `None` ends the arrangement.
    pub fn name_deputy(&self, name: &str, term: Option<Term>) -> Result<WorkspaceEvent> {
        let person = self.person(name)?;
        if term.is_some() && person.role != Role::Agent {
            return Err(Code::InvalidInput.because("Only an agent can be named a deputy."));
        }
        if term.is_some_and(|term| term.until < term.from) {
            return Err(Code::InvalidInput.because("The last date is before the first."));
        }
        Ok(WorkspaceEvent::DeputyNamed { person: person.name.clone(), term })
    }

    fn keep_an_admin_besides(&self, name: &Name) -> Result<()> {
        if self.people.iter().any(|it| it.role == Role::Admin && !it.disabled && it.name != *name) {
            return Ok(());
        }
        Err(Code::WrongState.because(format!("{name} is the only admin. Add another first.")))
    }
}
