//! What the worker uses to take mail in from Dovecot and investigate it, and when it is idle.
//!
//! The workspace is a practice one, since a live one keeps to Stripe's pace. So the figures include
//! the ledger's own work.

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use counterfoil_app::practice::ledger_in;
use counterfoil_facts::money::Currency;
use counterfoil_tests::crowd;
use counterfoil_tests::json::items;
use counterfoil_tests::mail::{Mail, PASSWORD, PostOffice};
use counterfoil_tests::practice::Practice;
use counterfoil_tests::process::{Process, binary, feed};

use crate::measure::{Used, cpu_time, measured, scaled, used};
use crate::report::{self, Figure};

const QUIET_IN: Duration = Duration::from_secs(10);
const IDLE_FOR: Duration = Duration::from_secs(120);

struct Shop {
    practice: Practice,
    _post: PostOffice,
}

pub fn run() {
    let mails = scaled(1_000);
    let (shop, few) = take_in(mails);
    let measure = format!("CPU to take in and investigate {mails} mails");
    report::within(&measure, Figure::Time(few.cpu), Figure::Time(Duration::from_secs(30)));
    report::within("Its peak memory", Figure::Kib(few.peak_kib), Figure::Kib(100 * 1024));
    let (idle, limit) = (Figure::Time(shop.idle_cpu()), Figure::Time(IDLE_FOR / 1000));
    report::within("CPU in two idle minutes, with those cases open", idle, limit);

    let (_, many) = take_in(mails * 10);
    let measure = format!("CPU for {} mails, against {mails}", mails * 10);
    report::against(&measure, Figure::Time(many.cpu), Figure::Time(few.cpu), 12.0);
    report::against("Its peak memory", Figure::Kib(many.peak_kib), Figure::Kib(few.peak_kib), 12.0);
}

/// Each mail is from a customer of its own, who was charged twice.
fn take_in(mails: usize) -> (Shop, Used) {
    let (practice, post) = (Practice::empty(), PostOffice::start());
    let payments =
        (0..mails).flat_map(|customer| crowd::charged_twice(customer, 4900, Currency::USD));
    ledger_in(&practice.home()).unwrap().add(&payments.collect::<Vec<_>>()).unwrap();
    post.fill((0..mails).map(|it| Mail::from(&crowd::address(it), "I was charged $49.00 twice.")));
    let arguments = post.arguments();
    let shop = Shop { practice, _post: post };
    feed(shop.command(&["channel", "add", "mailbox", "support"]).args(arguments), "").ok();

    let used = used(&shop.command(&["serve", "--once"]));
    let cases = feed(&mut shop.command(&["case", "list"]), "").ok();
    let proposed = items(&cases).iter().filter(|row| row["state"] == "awaiting_approval");
    assert_eq!((items(&cases).len(), proposed.count()), (mails, mails));
    (shop, used)
}

impl Shop {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(measured(binary("counterfoil").as_os_str()));
        command.args(args).arg("--json").env_clear().stdout(Stdio::piped());
        command.env("COUNTERFOIL_HOME", self.practice.home());
        command
            .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.practice.path("no-bus")));
        command.env("COUNTERFOIL_SECRET_SUPPORT", PASSWORD);
        command
    }

    /// It reads the mailbox and looks for alerts all the while, and finds nothing.
    fn idle_cpu(&self) -> Duration {
        feed(&mut self.command(&["config", "set", "alerts.spike", "100000"]), "").ok();
        let slack = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut serve = self.command(&["serve"]);
        serve.env("COUNTERFOIL_SECRET_SLACK", format!("http://{}", slack.local_addr().unwrap()));
        let worker = Process::start(serve.stderr(Stdio::null()));
        sleep(QUIET_IN);
        let before = cpu_time(worker.id());
        sleep(IDLE_FOR);
        let used = cpu_time(worker.id()) - before;
        let channels = feed(&mut self.command(&["channel", "list"]), "").ok();
        let recently = jiff::Timestamp::now() - IDLE_FOR;
        for channel in items(&channels) {
            let read: jiff::Timestamp = channel["last_read"].as_str().unwrap().parse().unwrap();
            assert!(read > recently, "it stopped reading: {channel:#}");
        }
        used
    }
}
