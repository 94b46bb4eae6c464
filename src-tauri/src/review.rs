//! The open bundle, and the dialogs through which a person names a file. The page names none.

use std::path::PathBuf;
use std::sync::Arc;

use counterfoil_app::export::{self, ExportOrder, Exported};
use counterfoil_facts::{Code, Result};
use counterfoil_review::bundle::{BundleView, Opened};
use counterfoil_review::{Dates, Format, TiedOut};
use parking_lot::Mutex;
use tauri::{AppHandle, Emitter, Manager};

use crate::desktop::{self, path_to_open, path_to_save};
use crate::shell::{Shell, blocking};

/// It belongs to no workspace, and needs nobody signed in.
#[derive(Clone, Default)]
pub struct Bundle {
    opened: Arc<Mutex<Option<Opened>>>,
    /// A file that the program was started with, until the page asks for it.
    given: Arc<Mutex<Option<PathBuf>>>,
}

impl Bundle {
    pub fn give(app: &AppHandle, file: PathBuf) {
        *app.state::<Self>().given.lock() = Some(file);
        // A page that is not listening yet asks once it has loaded.
        let _ = app.emit("bundle-given", ());
    }

    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Option<Opened>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let opened = self.opened.clone();
        blocking(move || work(&mut opened.lock())).await
    }

    async fn open(&self, file: Option<PathBuf>) -> Result<Option<BundleView>> {
        let Some(file) = file else { return Ok(None) };
        self.with(move |held| {
            let (opened, view) = Opened::open(&file).map_err(|error| {
                error.code.because(format!("{} was not opened. {error}", file.display()))
            })?;
            *held = Some(opened);
            Ok(Some(view))
        })
        .await
    }

    pub async fn open_given(&self) -> Result<Option<BundleView>> {
        let given = self.given.lock().take();
        self.open(given).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&mut Opened) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let none = || Code::WrongState.because("No audit file is open.");
        self.with(move |held| read(held.as_mut().ok_or_else(none)?)).await
    }

    pub async fn close(&self) -> Result<()> {
        self.with(|held| Ok(held.take())).await.map(drop)
    }
}

pub fn bundle(shell: &Shell) -> Bundle {
    shell.app.state::<Bundle>().inner().clone()
}

/// `None` if the person cancelled.
pub async fn choose_bundle(shell: &Shell) -> Result<Option<BundleView>> {
    let dialog = desktop::file_dialog(shell).set_title("Open an audit file");
    let dialog = dialog.add_filter("Audit files", &["jsonl"]).add_filter("All files", &["*"]);
    bundle(shell).open(path_to_open(dialog).await).await
}

/// `None` if the person cancelled.
pub async fn export(shell: &Shell, order: &ExportOrder) -> Result<Option<Exported>> {
    shell.session()?;
    let extension = match order.format {
        Format::Bundle => "jsonl",
        Format::Html => "html",
        Format::Csv => "csv",
    };
    let name = if let [only] = &order.cases[..] { only.as_str() } else { "cases" };
    let dialog = desktop::file_dialog(shell)
        .set_title("Export")
        .set_file_name(format!("{name}.{extension}"));
    let Some(path) = path_to_save(dialog).await else { return Ok(None) };
    // Asked for again, since the window may have locked meanwhile.
    export::export(&shell.session()?, order, &path).await.map(Some)
}

pub async fn finance_file(shell: &Shell, dates: Dates) -> Result<Option<TiedOut>> {
    shell.session()?;
    let name = dates.since.map_or("refunds.csv".into(), |since| format!("refunds-{since}.csv"));
    let dialog = desktop::file_dialog(shell).set_title("Save the finance file").set_file_name(name);
    let Some(path) = path_to_save(dialog).await else { return Ok(None) };
    export::finance_file(&shell.session()?, dates, &path).await.map(Some)
}
