//! The real window, driven through WebKitWebDriver by the words that a person sees.

mod desktop;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

pub use desktop::Desktop;
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use crate::process::{Process, binary};

pub const CONTROL: char = '\u{e009}';
pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';

const PATIENCE: Duration = Duration::from_secs(30);

/// Dropping it kills the app, as a crash would.
pub struct Window {
    client: Client,
    display: String,
    _driver: Process,
}

/// Tries again until `attempt` gives something, or patience runs out.
async fn eventually<T>(attempt: impl AsyncFn() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match attempt().await {
            None if began.elapsed() < PATIENCE => {
                tokio::time::sleep(Duration::from_millis(50)).await
            }
            outcome => return outcome,
        }
    }
}

impl Window {
    pub async fn open(desktop: &Desktop) -> Self {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = desktop.command("WebKitWebDriver");
        command.args(["--host=127.0.0.1", &format!("--port={port}")]);
        let driver = Process::start(command.env("TAURI_WEBVIEW_AUTOMATION", "true"));
        let listening = async || std::net::TcpStream::connect(("127.0.0.1", port)).ok();
        eventually(listening).await.expect("WebKitWebDriver to listen");
        let options = json!({ "binary": binary("counterfoil-desktop"), "args": [] });
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities([("webkitgtk:browserOptions".to_owned(), options)].into_iter().collect())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        Self { client, display: desktop.display.clone(), _driver: driver }
    }

    pub async fn script(&self, script: &str) -> Value {
        let answer = tokio::time::timeout(PATIENCE, self.client.execute(script, Vec::new()));
        answer.await.expect("the script to end").unwrap()
    }

    /// Calls a command as the page would. A refusal gives its error.
    pub async fn invoke(&self, command: &str, input: Value) -> Value {
        let script = "const [command, input, done] = arguments;
            window.__TAURI_INTERNALS__.invoke(command, input).then(done, done)";
        self.client.execute_async(script, vec![command.into(), input]).await.unwrap()
    }

    async fn wait<T>(&self, what: &str, attempt: impl AsyncFn() -> Option<T>) -> T {
        match eventually(attempt).await {
            Some(found) => found,
            None => {
                let page = self.script("return document.body.innerText").await;
                panic!("waited in vain for {what}. The window says: {page}")
            }
        }
    }

    /// Waits until a JavaScript expression is true.
    pub async fn until(&self, condition: &str) {
        let script = format!("return Boolean({condition})");
        let holds =
            async || self.client.execute(&script, Vec::new()).await.ok()?.as_bool()?.then_some(());
        self.wait(condition, holds).await;
    }

    pub async fn see(&self, words: &str) {
        self.until(&format!("document.body.textContent.includes({})", json!(words))).await;
    }

    /// Not while anything is loading: what arrives may move the target from under the pointer.
    async fn click_last(&self, what: &str, path: &str) {
        let path = format!(r#"/html[not(.//*[@aria-label="Loading"])]{path}"#);
        let attempt = async || {
            self.client.find_all(Locator::XPath(&path)).await.ok()?.pop()?.click().await.ok()
        };
        self.wait(what, attempt).await;
    }

    /// Clicks the last control that has these words, once it takes input.
    pub async fn click(&self, words: &str) {
        let path = format!(
            r#"//*[self::button or self::label or self::summary or @role="option" or @role="tab" or @role="menuitem"]
               [contains(., "{words}") or contains(@aria-label, "{words}")][not(@aria-disabled="true")]"#
        );
        self.click_last(words, &path).await;
    }

    /// Replaces the text of the field with this label.
    pub async fn fill(&self, label: &str, text: &str) {
        let path = format!(
            r#"//*[@id=//label[.="{label}"]/@for or self::textarea[@aria-label="{label}"]]"#
        );
        self.click_last(label, &path).await;
        self.press(&[CONTROL, 'a']).await;
        self.type_text(text).await;
    }

    pub async fn type_text(&self, text: &str) {
        self.client.active_element().await.unwrap().send_keys(text).await.unwrap();
    }

    /// Presses keys together.
    pub async fn press(&self, keys: &[char]) {
        let down = keys.iter().map(|&value| KeyAction::Down { value });
        let up = keys.iter().rev().map(|&value| KeyAction::Up { value });
        let chord = down.chain(up).fold(KeyActions::new("keys".into()), InputSource::then);
        self.client.perform_actions(chord).await.unwrap();
    }

    /// What axe-core finds that is serious or critical.
    pub async fn violations(&self) -> Value {
        if self.script("return 'axe' in window").await == false {
            let axe =
                concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");
            self.script(&std::fs::read_to_string(axe).unwrap()).await;
        }
        let script = "axe.run({ preload: false, resultTypes: ['violations'] }).then((found) => found.violations
            .filter(({ impact }) => ['serious', 'critical'].includes(impact))
            .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), String)
            .then(arguments[0])";
        self.client.execute_async(script, Vec::new()).await.unwrap()
    }

    pub fn screenshot(&self, path: &Path) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        // WebKit's own screenshot can wait for ever on a page that does not repaint.
        let mut import = Command::new("import");
        import.args(["-display", &self.display, "-window", "root"]).arg(path);
        assert!(import.status().expect("ImageMagick's import").success());
    }
}
