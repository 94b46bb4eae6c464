//! An agent at one desk and a supervisor at another, each with a window.

use counterfoil_practice::ledger;
use counterfoil_tests::messages_api::{self, MessagesApi, Response};
use counterfoil_tests::office::*;
use counterfoil_tests::team::{Cluster, OWNER, OWNERS_PASSWORD, Team};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, Window};
use serde_json::json;
use tokio::runtime::Runtime;
use tokio::task::block_in_place;

use crate::screens::Inspector;
use crate::{LARGE, SMALL, import, investigate};

const DRAFT: &str = "Thank you for waiting, Kim.";

fn desktop(size: (u32, u32), key: &str) -> Desktop {
    let mut desktop = Desktop::new(size);
    desktop.set("COUNTERFOIL_STRIPE_KEY", key);
    desktop
}

async fn join(window: &Window, team: &Team, person: &str) {
    window.click("Join or set up a team").await;
    window.fill("Database address", &team.cluster.url()).await;
    window.fill("Your name", person).await;
    window.fill("Passphrase", &passphrase_of(person)).await;
    window.click("Join the team").await;
    window.click("Settings").await;
    window.click("Keys").await;
    window.click("Addresses, proxy and timeout").await;
    window.fill("Stripe's address", &team.stripe_url).await;
    window.press(&[ENTER]).await;
    window.see("Saved: Stripe's address").await;
    window.click("Inbox").await;
}

#[test]
fn an_agent_asks_a_supervisor_approves_and_an_outage_loses_nothing() {
    let team = &Team::new(&duplicate(48_000));
    let (mut gils, sues) = (desktop(SMALL, ledger::READ_ONLY_KEY), desktop(LARGE, ledger::KEY));
    gils.set("GTK_THEME", "Adwaita:dark");
    Runtime::new().unwrap().block_on(async {
        let (gil, sue) = (&Window::open(&gils).await, &Window::open(&sues).await);
        let (mut at_gils, mut at_sues) =
            (Inspector::new(gil, "agent"), Inspector::new(sue, "supervisor"));
        join(gil, team, AGENT).await;
        join(sue, team, SUPERVISOR).await;
        sue.click("Approvals").await;

        let case = team.open_case();
        investigate(gil, CUSTOMER).await;
        gil.click("Approve refund of $480.00").await;
        gil.see("With supervisor").await;
        sue.see(&format!("{AGENT} approved")).await;
        at_sues.look("approvals").await;
        sue.click("Approve refund of $480.00").await;
        gil.see("facts checked").await;
        assert_eq!((team.office.refunds().len(), team.office.posts().len()), (1, 1));

        team.cluster.down();
        gil.see("Offline").await;
        gil.fill("Reply", DRAFT).await;
        assert_eq!(gil.invoke("reconcile", json!({})).await["code"], "offline");
        at_gils.look("offline").await;
        // The editor goes with the screen, and its text has to outlive it.
        gil.click("Refunds").await;
        team.cluster.up();
        gil.until("!document.body.textContent.includes('Offline')").await;
        let stored = || team.by(AGENT, &["case", "show", &case]).ok()["reply"]["text"].clone();
        wait_until("the draft is saved", || stored() == DRAFT);
        sue.click("Inbox").await;
        sue.click("Open").await;
        sue.click(CUSTOMER).await;
        sue.until(&format!("document.querySelector('textarea')?.value == {}", json!(DRAFT))).await;

        team.by(ADMIN, &["people", "disable", AGENT]).ok();
        gil.see("Locked").await;
        gil.fill("Passphrase", &passphrase_of(AGENT)).await;
        gil.click("Sign in").await;
        gil.see("gil has been disabled").await;
        at_gils.look("disabled").await;
        at_gils.finish();
        at_sues.finish();
    });
}

#[test]
fn closing_the_window_loses_no_draft_unasked() {
    let team = &Team::new(&duplicate(4900));
    let case = team.open_case();
    let stored = || team.by(AGENT, &["case", "show", &case]).ok()["reply"]["text"].clone();
    let mut gils = desktop(SMALL, ledger::KEY);
    gils.set("COUNTERFOIL_HOME", team.desk(AGENT).to_str().unwrap());
    let type_offline_and_close = async |text| {
        let gil = Window::open(&gils).await;
        gil.fill("Your name", AGENT).await;
        gil.fill("Passphrase", &passphrase_of(AGENT)).await;
        gil.click("Sign in").await;
        gil.click("Open").await;
        gil.click(CUSTOMER).await;
        gil.see("The customer wrote").await;
        gil.press(&['r']).await;
        gil.until("document.querySelector('textarea')").await;
        team.cluster.down();
        gil.see("Offline").await;
        gil.fill("Reply", text).await;
        gils.ask_to_close();
        gil.see("Close, and lose 1 draft?").await;
        gil
    };
    let has_closed = || gils.window_id().is_none();
    Runtime::new().unwrap().block_on(async {
        let gil = type_offline_and_close(DRAFT).await;
        let mut inspector = Inspector::new(&gil, "agent");
        inspector.look("closing").await;
        inspector.finish();
        gil.click("Keep the window open").await;
        team.cluster.up();
        gil.see("Saved").await;
        gils.ask_to_close();
        wait_until("the window closes", has_closed);
        assert_eq!(stored(), DRAFT);
        drop(gil);

        let gil = type_offline_and_close("Never mind.").await;
        // Later, since a window that has closed answers no driver.
        let discard =
            "[...document.querySelectorAll('button')].find(it => /Discard/.test(it.innerText))";
        gil.script(&format!("setTimeout(() => {discard}.click(), 200)")).await;
        wait_until("the window closes", has_closed);
        team.cluster.up();
        assert_eq!(stored(), DRAFT);
    });
}

#[test]
fn an_admin_sets_up_a_team_and_takes_over_from_a_desk_that_is_gone() {
    let team = &Team::unmade(Cluster::start(), &duplicate(4900));
    let adas = desktop(SMALL, ledger::KEY);
    Runtime::new().unwrap().block_on(async {
        let ada = &Window::open(&adas).await;
        let mut inspector = Inspector::new(ada, "admin");
        ada.click("Join or set up a team").await;
        inspector.look("join").await;
        ada.click("Set up a new team").await;
        ada.fill("Database address", &team.cluster.url().replace("//", &format!("//{OWNER}@")))
            .await;
        ada.fill("That user's password", OWNERS_PASSWORD).await;
        ada.fill("Your name", ADMIN).await;
        ada.fill("Passphrase", &passphrase_of(ADMIN)).await;
        ada.fill("The same again", &passphrase_of(ADMIN)).await;
        inspector.look("create").await;
        ada.click("Create the team").await;
        ada.see("Paste your keys").await;
        for (key, value) in [("stripe.base_url", &*team.stripe_url), ("model.driver", "playbook")] {
            ada.invoke("set_setting", json!({ "key": key, "value": value })).await;
        }
        for title in ["Choose who drafts", "Set the agents' limits", "Who else", "Test the conn"] {
            ada.click("Continue").await;
            ada.see(title).await;
        }
        ada.click("Open the inbox").await;
        ada.click("Settings").await;
        ada.click("Team").await;
        ada.see("an account in test mode").await;
        inspector.look("settings").await;

        team.join(ADMIN);
        team.add_person(AGENT, "agent").ok();
        team.join(AGENT);
        let (case, stall) = (team.open_case(), block_in_place(|| team.stall(AGENT)));
        let mut running = team.command(AGENT, &["case", "run", &case]).spawn().unwrap();
        ada.click("Inbox").await;
        ada.click("Open").await;
        ada.click(CUSTOMER).await;
        ada.see("gil is running this case at another desk").await;
        inspector.look("held").await;
        running.kill().and_then(|()| running.wait()).unwrap();
        ada.see("has gone").await;
        inspector.look("gone").await;
        ada.click("Take over the case").await;
        ada.see("Approve refund of $49.00").await;

        // With its Stripe gone, the agent's desk can approve and cannot send.
        block_in_place(|| drop(stall));
        let write = id(&team.by(AGENT, &["case", "show", &case]).ok()["writes"][0]);
        assert_eq!(team.approve(AGENT, &write).partly("provider")["state"], "prepared");
        ada.click("Take over…").await;
        inspector.look("take-over").await;
        assert_eq!(team.office.posts(), []);
        ada.click("from here").await;
        ada.see("facts checked").await;
        assert_eq!(team.office.refunds().len(), 1);

        ada.press(&[CONTROL, 'l']).await;
        ada.fill("Passphrase", &passphrase_of(ADMIN)).await;
        ada.click("Sign in").await;
        ada.see(CUSTOMER).await;
        inspector.finish();
    });
}

#[test]
fn a_workspace_moves_into_a_team_from_settings() {
    let team = &Team::unmade(Cluster::start(), &[]);
    team.office.open_case();
    let mut adas = desktop(SMALL, ledger::KEY);
    adas.set("COUNTERFOIL_HOME", team.office.home().to_str().unwrap());
    Runtime::new().unwrap().block_on(async {
        let ada = &Window::open(&adas).await;
        let mut inspector = Inspector::new(ada, "admin");
        ada.fill("Passphrase", &passphrase_of(ADMIN)).await;
        ada.click("Sign in").await;
        ada.click("Settings").await;
        ada.click("Team").await;
        ada.click("Move into a team").await;
        ada.fill("Database address", &team.cluster.owners_url()).await;
        ada.fill("Your passphrase", &passphrase_of(ADMIN)).await;
        inspector.look("move").await;
        ada.click("Move and seal").await;
        ada.see(&team.cluster.url()).await;
        assert_eq!(team.psql(ADMIN, "SELECT count(*) FROM counterfoil.cases").unwrap(), "1");
        inspector.finish();
    });
}

#[test]
fn a_desk_sweeps_imports_and_sends_a_batch_and_the_others_see_it() {
    let team = &Team::new(&duplicate(4900));
    let api = MessagesApi::driven(|_| Response::answer("needs_info", "Thank you for writing."));
    team.by(AGENT, &["config", "set", "model.base_url", api.url()]).ok();
    let tickets = team.office.file("tickets.csv", "email,message\nzoe@example.com,Paid twice?\n");
    let mut gils = desktop(SMALL, ledger::KEY);
    gils.set("COUNTERFOIL_HOME", team.desk(AGENT).to_str().unwrap());
    gils.set("COUNTERFOIL_ANTHROPIC_KEY", messages_api::KEY);
    Runtime::new().unwrap().block_on(async {
        let gil = &Window::open(&gils).await;
        gil.fill("Your name", AGENT).await;
        gil.fill("Passphrase", &passphrase_of(AGENT)).await;
        gil.click("Sign in").await;
        gil.click("Sweep").await;
        gil.click("Sweep a period").await;
        gil.click("Start the sweep").await;
        gil.click("Open and investigate 1").await;
        gil.see("Waiting: 1 refund of $49.00").await;
        let incident = team.by(SUPERVISOR, &["incident"]).ok();
        assert_eq!(incident["customers"][0]["left"], "approval");
        team.by(SUPERVISOR, &["write", "approve", "--all", "--yes"]).ok();
        gil.click("Tally").await;
        gil.see("1 Refunded $49.00").await;

        team.by(SUPERVISOR, &["case", "run", "--all"]).ok();
        team.by(ADMIN, &["config", "set", "model.driver", "claude"]).ok();
        gil.click("Inbox").await;
        import(&gils, gil, "Import files", tickets.as_ref()).await;
        gil.click("Import as cases").await;
        gil.click("Go to the open cases").await;
        gil.click("Send in a batch").await;
        gil.click("Send 1 case").await;
        gil.click("See the batches").await;
        gil.see("With Claude").await;
        api.end_batches();
        gil.see("Taken: 1").await;
        let batches = team.by(SUPERVISOR, &["batch", "list"]).ok();
        assert_eq!(batches[0]["cases"][0]["outcome"], "taken");
    });
}
