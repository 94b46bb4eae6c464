use std::path::PathBuf;

use clap::{Args, Subcommand};
use counterfoil_app::{Session, TeamAddress};
use counterfoil_facts::{Code, Result};
use serde_json::json;

use crate::input;
use crate::invocation::Invocation;
use crate::output::Output;
use crate::render::table;

#[derive(Subcommand)]
pub enum Team {
    /// Make a team in an empty PostgreSQL database, connecting as the address's user
    Create {
        #[command(flatten)]
        database: Database,
        /// The first admin. The passphrase comes from COUNTERFOIL_PASSPHRASE, a prompt or standard
        /// input
        #[arg(long, value_name = "NAME")]
        admin: String,
    },
    /// Make this folder a desk of a team. With --as, it signs that person in first
    Join(Database),
    /// Move this live workspace into an empty database, and seal its file
    Move(Database),
    /// Bring a team's database up to this version, connecting as its owner
    Upgrade(Database),
    /// Show the database, the Stripe account, the logins, and who is running which case
    Status,
    /// Bind the team to the Stripe account and mode of this desk's key (an admin)
    Bind,
}

#[derive(Args)]
pub struct Database {
    /// postgres://USER@HOST:PORT/DATABASE. All but joining need USER's password: in the address,
    /// in COUNTERFOIL_DATABASE_PASSWORD, or typed. Neither user nor password is kept
    #[arg(long)]
    url: String,
    /// A PEM file with the private authority that signed the server's certificate
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
}

impl Database {
    fn address(&self) -> Result<TeamAddress> {
        let mut address = TeamAddress::parse(&self.url, self.ca.as_deref())?;
        if let Ok(password) = std::env::var("COUNTERFOIL_DATABASE_PASSWORD") {
            address.offer_password(password.into());
        }
        Ok(address)
    }
}

impl Team {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let home = invocation.homes.for_init(false);
        let (desk, text) = match self {
            Self::Create { database, admin } => {
                let mut address = database.address()?;
                let passphrase = input::first_passphrase(&admin)?;
                if address.user() == Some(&admin) && !input::interactive() {
                    address.offer_password(passphrase.clone());
                }
                let create = async |address: &TeamAddress| {
                    counterfoil_app::team::create(&home, address, &admin, passphrase.clone()).await
                };
                let next = "Made a team.\nNext: counterfoil people add NAME --role agent";
                (as_creator(address, create).await?.desk.clone(), next)
            }
            Self::Join(database) => {
                let address = database.address()?;
                let name = invocation.person();
                let able = input::interactive() || input::passphrase_from_environment().is_some();
                let person =
                    name.filter(|_| able).map(|it| input::passphrase(it).map(|key| (it, key)));
                let next = "Joined the team.\nNext: counterfoil secret set stripe --as NAME";
                (counterfoil_app::team::join(&home, &address, person.transpose()?).await?, next)
            }
            Self::Move(database) => {
                let address = database.address()?;
                let (admin, passphrase) = invocation.with_passphrase().await?;
                let transfer = async |address: &TeamAddress| {
                    counterfoil_app::team::move_to_team(&admin, address, passphrase.clone()).await
                };
                let next = "Moved the workspace into the team, and sealed its file.\nNext, for \
                            everyone else: counterfoil people passphrase NAME";
                (as_creator(address, transfer).await?.desk.clone(), next)
            }
            Self::Upgrade(database) => return upgrade(database.address()?).await,
            Self::Status => return status(&invocation.admin().await?).await,
            Self::Bind => {
                let account =
                    counterfoil_app::team::bind_account(&invocation.admin().await?).await?;
                return Ok(Output::done(format!("The team now works on {account}.")));
            }
        };
        let home = desk.home().display().to_string();
        let report = json!({ "home": home, "kind": desk.kind(), "url": desk.team_url() });
        Ok(Output::new(&report, text))
    }
}

/// Asks for the password of the address's user only if the server does.
async fn as_creator<T>(
    mut address: TeamAddress,
    act: impl AsyncFn(&TeamAddress) -> Result<T>,
) -> Result<T> {
    match act(&address).await {
        Err(error) if error.code == Code::SignInRequired => {
            let user = address.user().unwrap_or_default();
            if !input::interactive() {
                return Err(error.code.because(format!(
                    "The database asks for {user}'s password. Set COUNTERFOIL_DATABASE_PASSWORD."
                )));
            }
            let password = input::secret(&format!("The database's password for {user}"))?;
            address.offer_password(password);
            act(&address).await
        }
        outcome => outcome,
    }
}

async fn upgrade(address: TeamAddress) -> Result<Output> {
    let url = address.url();
    let versions = as_creator(address, async |address| address.upgrade().await).await?;
    let text = match versions.from == versions.to {
        true => "The team is up to date already.",
        false => "Upgraded the team. Every desk now needs this version of Counterfoil.",
    };
    Ok(Output::new(&json!({ "url": url, "from": versions.from, "to": versions.to }), text))
}

async fn status(session: &Session) -> Result<Output> {
    let team = counterfoil_app::team::status(session).await?.ok_or_else(|| {
        Code::WrongState.because("This workspace is on this machine alone, and not a team's.")
    })?;
    let protection = if team.tls { "verified TLS" } else { "on this machine" };
    let account = team.account.as_deref().unwrap_or("none yet: the first key in use decides");
    let logins = team.logins.iter().map(|(name, login)| [name.to_string(), login.clone()]);
    let running = team.running.iter().map(|(case, name)| [case.to_string(), name.to_string()]);
    let text = format!(
        "Database: {} ({protection})\nStripe: {account}\n\nPeople and their logins\n{}\n\nRunning now\n{}",
        team.url,
        table(logins, "").trim_end(),
        table(running, "Nothing.")
    );
    Ok(Output::new(&team, text))
}
