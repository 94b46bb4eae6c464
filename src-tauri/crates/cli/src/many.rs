//! A command that works on many items: its progress bar, Ctrl-C, and its report.

use counterfoil_desk::{Job, Progress};
use counterfoil_facts::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use crate::output::{Output, tell};

/// The first Ctrl-C cancels the job, and a second ends the program, which is as safe as any kill.
pub async fn follow<T>(job: &Job, work: impl Future<Output = Result<T>>) -> Result<T> {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}");
    let bar =
        ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut work = std::pin::pin!(work);
    let mut progress = job.watch();
    let cancelling = job.clone();
    let interrupts = tokio::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            cancelling.cancel();
            tell("Cancelling, once what is under way has finished.");
            if tokio::signal::ctrl_c().await.is_ok() {
                std::process::exit(130);
            }
        }
    });
    let outcome = loop {
        tokio::select! {
            outcome = &mut work => break outcome,
            Ok(()) = progress.changed() => {
                let now = progress.borrow_and_update();
                bar.set_message(now.stage.clone());
                bar.set_length(now.total as u64);
                bar.set_position(now.done as u64);
            }
        }
    };
    interrupts.abort();
    bar.finish_and_clear();
    outcome
}

/// An array of what was done. If anything was not, an error with `done` and `refused` beside it.
pub fn report(done: Vec<impl Serialize + 'static>, progress: &Progress, text: String) -> Output {
    let Some(failure) = progress.failure() else { return Output::list(done, text) };
    let refused = progress.refused.iter().map(|it| format!("\nRefused {}: {}", it.id, it.error));
    let text = format!("{text}\n{}", refused.collect::<String>());
    Output::new(&json!({ "done": done, "refused": progress.refused }), text.trim_start())
        .failing(Some(failure))
}
