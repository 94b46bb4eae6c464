//! Rotating log files. They hold ids, states and times, and never anyone's words or a key.

use std::path::Path;
use std::sync::LazyLock;

use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, Registry, reload};

use crate::disk;

const DAYS_KEPT: usize = 14;

type Lines = Option<Box<dyn Layer<Registry> + Send + Sync>>;

/// A process has one subscriber for life, and the window can change its workspace.
static LINES: LazyLock<reload::Handle<Lines, Registry>> = LazyLock::new(|| {
    let (lines, handle) = reload::Layer::new(None);
    // Only our own crates: a library may log a request's body.
    let ours = Targets::new().with_target("counterfoil", Level::INFO);
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
    handle
});

/// Logs to `logs/` in `home` from now on. A log that cannot be written never stops the work.
pub fn init_logging(home: &Path) {
    // The appender sets no permissions on the files that it makes.
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    let folder = home.join("logs");
    let daily = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("counterfoil")
        .filename_suffix("log")
        .max_log_files(DAYS_KEPT);
    let Some(files) = disk::prepare(&folder).ok().and_then(|()| daily.build(folder).ok()) else {
        return;
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_ansi(false)
        .log_internal_errors(false)
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(files);
    let _ = LINES.reload(Some(lines.boxed()));
}
