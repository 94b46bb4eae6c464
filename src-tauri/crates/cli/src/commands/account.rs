//! `account`: the Stripe and PayPal accounts whose payments are read.

use clap::Subcommand;
use counterfoil_app::accounts::{self, AccountSource, AccountStatus, NewAccount};
use counterfoil_facts::Result;

use crate::input;
use crate::invocation::Invocation;
use crate::output::Output;
use crate::render::{table, words};

#[derive(Subcommand)]
pub enum Account {
    /// Try an account, and keep it if it answers
    #[command(subcommand)]
    Add(Add),
    /// Show each account, and whether this desk can read it
    List,
    /// Stop reading an account. In a team, only an admin removes it for everyone
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum Add {
    /// One more Stripe account. Its key comes from a prompt or standard input
    Stripe {
        name: String,
        /// In place of Stripe's own address
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
    },
    /// A PayPal account. Its app's secret comes from a prompt or standard input
    Paypal {
        name: String,
        #[arg(long, value_name = "ID")]
        client_id: String,
        /// The app is one of PayPal's sandbox
        #[arg(long)]
        sandbox: bool,
        /// In place of PayPal's own address
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        /// What the shop puts before an order's number in PayPal's invoice id, such as WC-
        #[arg(long, value_name = "PREFIX")]
        invoice_prefix: Option<String>,
    },
}

impl Account {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        match self {
            Self::Add(add) => {
                let new = add.described();
                let admin = invocation.admin().await?;
                let secret = accounts::secret_wanted(&new)?.map(input::secret).transpose()?;
                let name = Box::pin(accounts::add(&admin, new, secret)).await?;
                Ok(Output::done(format!(
                    "{name} answers, and is added. Every lookup now reads it."
                )))
            }
            Self::List => {
                let statuses = accounts::list(&invocation.desk().await?).await?;
                Ok(Output::new(&statuses, listed(&statuses)))
            }
            Self::Remove { name } => {
                let for_all = accounts::remove(&invocation.admin().await?, &name).await?;
                let place = if for_all { "" } else { " from this desk" };
                Ok(Output::done(format!("Removed {name}{place}. Its cases stay.")))
            }
        }
    }
}

impl Add {
    fn described(self) -> NewAccount {
        match self {
            Self::Stripe { name, base_url } => {
                NewAccount { name, source: AccountSource::Stripe { base_url } }
            }
            Self::Paypal { name, client_id, sandbox, base_url, invoice_prefix } => {
                let source = AccountSource::Paypal { client_id, sandbox, base_url, invoice_prefix };
                NewAccount { name, source }
            }
        }
    }
}

fn listed(statuses: &[AccountStatus]) -> String {
    let rows = statuses.iter().map(|it| {
        let state = it.problem.clone().unwrap_or_else(|| "answers".into());
        [it.name.to_string(), it.provider.to_string(), words(&it.mode), state]
    });
    table(rows, "No accounts. Use `counterfoil secret set stripe`, or `counterfoil account add`.")
}
