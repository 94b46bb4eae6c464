//! Who may do what.

use std::fmt;
use std::time::Duration;

use counterfoil_facts::text::{name_of, shorten};
use counterfoil_facts::{Code, Name, Result, Time};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Workspace, WorkspaceEvent};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Read,
    /// Work cases, and fill the agent's place in an approval.
    Work,
    Supervise,
    /// Score cases and comment on their steps.
    Review,
    Administer,
}

/// On whose account an event is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    Person(Name),
    /// The app itself: the loop's decisions and reconciliation.
    Host,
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
    /// Oldest first, each with the number of the workspace's event that began it.
    #[serde(skip)]
    standings: Vec<(u64, Standing)>,
}

/// All that decides what a person may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Standing {
    role: Role,
    disabled: bool,
    deputy: Option<Term>,
}

/// Both dates are inclusive, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Term {
    #[ts(type = "string")]
    pub from: Date,
    #[ts(type = "string")]
    pub until: Date,
}

impl Actor {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Person(name) => Some(name),
            Self::Host => None,
        }
    }

    /// The reverse of `Display`.
    pub fn from_record(text: &str) -> Self {
        text.strip_prefix("person:").map_or(Self::Host, |name| Self::Person(name.into()))
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Person(name) => write!(f, "person:{name}"),
            Self::Host => f.write_str("host"),
        }
    }
}

impl Standing {
    fn allows(self, duty: Duty, at: Time) -> bool {
        let deputising =
            || self.deputy.is_some_and(|term| (term.from..=term.until).contains(&at.date()));
        !self.disabled
            && match (duty, self.role) {
                (Duty::Read, _) | (_, Role::Admin) => true,
                (Duty::Review, role) => role != Role::Agent,
                (Duty::Administer, _) | (_, Role::Reviewer) => false,
                (Duty::Work, _) | (Duty::Supervise, Role::Supervisor) => true,
                (Duty::Supervise, Role::Agent) => deputising(),
            }
    }
}

impl Person {
    pub(super) fn new(name: Name, role: Role, seq: u64) -> Self {
        let (disabled, deputy, last_wrong) = (false, None, Time::default());
        let standings = vec![(seq, Standing { role, disabled, deputy })];
        Self { name, role, disabled, deputy, wrong_passphrases: 0, last_wrong, standings }
    }

    pub fn may(&self, duty: Duty, at: Time) -> bool {
        self.standing().allows(duty, at)
    }

    /// Whether they had the duty when the workspace had `seq` events, and never lost it since.
    pub fn has_kept(&self, duty: Duty, at: Time, seq: u64) -> bool {
        self.standings_since(seq).all(|standing| standing.allows(duty, at))
    }

    pub fn was_disabled_since(&self, seq: u64) -> bool {
        self.standings_since(seq).any(|standing| standing.disabled)
    }

    fn standings_since(&self, seq: u64) -> impl Iterator<Item = Standing> {
        let then = self.standings.partition_point(|(began, _)| *began <= seq).saturating_sub(1);
        self.standings[then..].iter().map(|(_, standing)| *standing)
    }

    fn standing(&self) -> Standing {
        Standing { role: self.role, disabled: self.disabled, deputy: self.deputy }
    }

    pub(super) fn note_standing(&mut self, seq: u64) {
        if self.standings.last().is_none_or(|(_, last)| *last != self.standing()) {
            self.standings.push((seq, self.standing()));
        }
    }

    pub fn may_try_passphrase(&self, now: Time) -> Result<()> {
        may_try_passphrase(self.name.as_str(), self.wrong_passphrases, self.last_wrong, now)
    }

    pub(super) fn note_wrong_passphrase(&mut self, at: Time) {
        (self.wrong_passphrases, self.last_wrong) = (self.wrong_passphrases + 1, at);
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
            Duty::Read | Duty::Work => "an agent, a supervisor or an admin",
            Duty::Supervise => "a supervisor or an admin",
            Duty::Review => "a reviewer, a supervisor or an admin",
            Duty::Administer => "an admin",
        };
        let role = name_of(&person.role);
        Err(Code::Forbidden.because(format!("This needs {wanted}, and {name}'s role is {role}.")))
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
