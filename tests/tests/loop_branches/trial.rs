//! One case in an office of its own, and short ways to say what it sent and how it ended.

use std::ops::Deref;
use std::process::Child;

use counterfoil_domain::briefs::{News, ToolReport};
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_facts::{Email, text};
use counterfoil_tests::messages_api::{MessagesApi, Request, Response};
use counterfoil_tests::office::*;
use serde_json::Value;

pub const PRICE: i64 = 4900;
/// Another customer's payment, which is in every ledger.
pub const THEIRS: &str = "ch_3TestTheirs000000000003";
/// An id that no ledger has.
pub const INVENTED: &str = "ch_3TestInvented0000000004";

/// The [`gist`] of a first request, and of the one after a lookup.
pub const ASKED: &str = "message";
pub const LOOKED: &str = "message > call > ok";
/// A new conversation on a case that has evidence.
pub const COMPACT: &str = "message known";

pub struct Trial {
    office: Office,
    pub case: String,
}

impl Deref for Trial {
    type Target = Office;

    fn deref(&self) -> &Office {
        &self.office
    }
}

/// Whichever way the loop went, a reviewer's replay has to go the same.
impl Drop for Trial {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.assert_replays();
        }
    }
}

impl Trial {
    /// A true duplicate.
    pub fn new(script: impl IntoIterator<Item = Response>) -> Self {
        Self::with(duplicate(PRICE), MessagesApi::scripted(script), "Was I charged twice?")
    }

    pub fn with(mut payments: Vec<Payment>, api: MessagesApi, message: &str) -> Self {
        payments.push(Payment {
            customer: Some("cus_Lee".into()),
            email: Email::parse("lee@example.com").ok(),
            ..payment(THEIRS, PaymentStatus::Settled, 77_700, 10)
        });
        let office = Office::with_api(&payments, api);
        let case = office.open_case_for(CUSTOMER, message);
        Self { office, case }
    }

    /// `case VERB ID`, and then `more`.
    #[track_caller]
    pub fn act(&self, verb: &str, more: &[&str]) -> Value {
        self.agent(&[&["case", verb, &self.case], more].concat())
    }

    /// Runs the case, which has to reach this [`ending`].
    #[track_caller]
    pub fn runs_to(&self, wanted: &str) -> Value {
        self.runs_with(&[], wanted)
    }

    #[track_caller]
    pub fn runs_with(&self, flags: &[&str], wanted: &str) -> Value {
        let view = self.act("run", flags);
        let (stop, sent) = (&view["stop"], self.sent());
        assert_eq!(ending(&view), wanted, "{stop:#} after {sent:#?}");
        view
    }

    /// Starts a run, and returns once the API has had this many requests.
    pub fn run_until_request(&self, number: usize) -> Child {
        let run = self.spawn(AGENT, &["case", "run", &self.case]);
        wait_until("the request has arrived", || self.api.requests().len() >= number);
        run
    }

    pub fn sent(&self) -> Vec<String> {
        self.api.requests().iter().map(gist).collect()
    }

    /// The whole exchange was this, the API took all of it, and no write left.
    #[track_caller]
    pub fn assert_sent(&self, gists: &[&str]) {
        assert_eq!(self.sent(), gists);
        self.assert_clean();
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        self.api.assert_played_out();
        assert_eq!(self.posts(), []);
    }

    /// Stripe has seen nothing but the host's own early lookup, once, and that is not evidence.
    #[track_caller]
    pub fn assert_no_call_ran(&self) {
        assert_eq!(self.events("read"), [Value::Null; 0]);
        let requests = self.ledger.requests();
        let lists = [
            "customers",
            "customers/search",
            "checkout/sessions",
            "charges",
            "invoice_payments",
            "subscriptions",
        ];
        for request in &requests {
            assert!(request.method == "GET" && lists.contains(&&request.path[4..]), "{request:?}");
        }
        let listings = requests.iter().filter(|request| request.path == "/v1/charges");
        assert!(listings.filter(|request| request.params.contains("customer=")).count() <= 1);
    }

    /// The journal's events of one kind.
    pub fn events(&self, kind: &str) -> Vec<Value> {
        let records = self.journal(&self.case).into_iter().filter(|it| it["kind"] == kind);
        records.map(|record| record["event"].clone()).collect()
    }

    /// Whether any request to the ledger named `words`.
    pub fn asked_ledger_for(&self, words: &str) -> bool {
        let requests = self.ledger.requests();
        requests.iter().any(|it| it.path.contains(words) || it.params.contains(words))
    }

    /// The one result in the latest request.
    #[track_caller]
    pub fn last_report(&self) -> ToolReport {
        let [report] = self.api.last().reports().try_into().unwrap();
        report
    }
}

pub fn done() -> Response {
    Response::answer("resolved", THANKS)
}

pub fn refund() -> Response {
    Response::refund(SECOND, PRICE)
}

/// The reason for the stop, or else the state.
pub fn ending(view: &Value) -> &str {
    view["stop"]["reason"].as_str().or(view["state"].as_str()).unwrap()
}

/// What the host told the model to mend, in this request.
pub fn faults(request: &Request) -> String {
    let news = request.briefs().into_iter().flat_map(|brief| brief.news);
    let faults = news.filter_map(|news| match news {
        News::AnswerRefused { faults } => Some(faults.join("\n")),
        _ => None,
    });
    faults.collect()
}

/// A request in one line: its messages with `>` between them, and its limit if that was raised.
/// A result is `ok` or its error code, with `!` if it warns of no progress. Thinking is left out.
pub fn gist(request: &Request) -> String {
    let messages = request.messages().iter().map(|message| {
        let blocks = message["content"].as_array().unwrap().iter();
        blocks.flat_map(|block| words(block, message["role"] == "user")).collect::<Vec<_>>()
    });
    let line = messages.map(|words| words.join(" ")).collect::<Vec<_>>().join(" > ");
    match request.max_tokens() {
        8_192 => line,
        raised => format!("{line} @{raised}"),
    }
}

fn words(block: &Value, from_host: bool) -> Vec<String> {
    let word = match block["type"].as_str().unwrap() {
        "thinking" => return Vec::new(),
        "text" if from_host => {
            let brief: Value = serde_json::from_str(block["text"].as_str().unwrap()).unwrap();
            let kinds = brief["news"].as_array().unwrap().iter();
            let kinds = kinds.map(|news| news["kind"].as_str().unwrap().rsplit('_').next());
            let known = brief.get("known_so_far").map(|_| "known");
            return kinds.chain([known]).flatten().map(str::to_owned).collect();
        }
        "tool_result" => {
            let report: ToolReport =
                serde_json::from_str(block["content"].as_str().unwrap()).unwrap();
            assert_eq!(block["is_error"], report.error.is_some());
            let outcome = report.error.map_or("ok".into(), |error| text::name_of(&error.code));
            return vec![outcome + report.no_progress.map_or("", |_| "!")];
        }
        "tool_use" => "call",
        "server_tool_use" => "search",
        "web_search_tool_result" => "pages",
        other => other,
    };
    vec![word.to_owned()]
}
