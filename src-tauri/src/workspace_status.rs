//! What the page knows of the open workspace, and of who is signed in.

use counterfoil_app::{Desk, Mode};
use counterfoil_domain::workspace::{Driver, Person, Role};
use counterfoil_facts::Name;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Serialize, TS)]
pub struct WorkspaceStatus {
    pub mode: Mode,
    pub folder: String,
    pub driver: Driver,
    pub solo: bool,
    pub people: Vec<Person>,
    pub me: Option<Me>,
    /// Who was signed in last.
    pub last: Option<Name>,
    /// The address of the team's database. `people` is empty until someone signs in there.
    pub team: Option<String>,
    pub offline: bool,
}

/// The duties only choose which buttons to show.
#[derive(Clone, Serialize, TS)]
pub struct Me {
    pub name: Name,
    pub role: Role,
    pub works: bool,
    pub supervises: bool,
    pub reviews: bool,
    pub administers: bool,
}

impl WorkspaceStatus {
    /// All that is known without reading the workspace.
    pub fn closed(desk: &Desk) -> Self {
        Self {
            mode: Mode::NoKey,
            folder: desk.home().display().to_string(),
            driver: Driver::Playbook,
            solo: false,
            people: Vec::new(),
            me: None,
            last: None,
            team: desk.team_url(),
            offline: false,
        }
    }
}
