//! The list of erased cases that lies beside a workspace's backups. It outlives the workspace's
//! own disk, so that a restore into a new folder erases them again.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use counterfoil_domain::journal::Stream;
use counterfoil_facts::text::{json, name_of};
use counterfoil_facts::{CaseId, Result, Time, digest};

use crate::desk::Desk;
use crate::{disk, register};

/// In the workspace's folder: where its lists are, one to a line.
const PLACES: &str = "backups.jsonl";
/// Begins a line with the time, in seconds, up to which the lines above it are complete.
const STAMP: &str = "until ";

pub(crate) struct List {
    pub path: PathBuf,
    pub cases: Vec<CaseId>,
    /// `None` if it was never finished.
    pub until: Option<Time>,
}

impl List {
    /// Where this workspace's list is, or would be, for that backup. Workspaces may share a folder.
    pub async fn path_beside(desk: &Desk, backup: &Path) -> Result<PathBuf> {
        let workspace = digest(&[desk.journal().workspace().await?.state.id.as_str()]);
        let backup =
            std::path::absolute(backup).map_err(|it| disk::io_error("find", backup, &it))?;
        Ok(backup.with_file_name(format!("counterfoil-erased-{}.txt", &workspace[..8])))
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = disk::read(path)? else { return Ok(None) };
        let lines = || text.lines().map(str::trim);
        let cases = lines().filter(|line| line.starts_with(Stream::CASE_PREFIX)).map(CaseId::from);
        let stamps = lines().filter_map(|line| line.strip_prefix(STAMP)?.parse().ok());
        let until = stamps.max().map(Time::from_seconds);
        Ok(Some(Self { path: path.to_owned(), cases: cases.collect(), until }))
    }

    fn lacks(&self, erased: &[CaseId]) -> Vec<CaseId> {
        let listed = BTreeSet::from_iter(&self.cases);
        erased.iter().filter(|id| !listed.contains(id)).cloned().collect()
    }

    fn add(&self, cases: &[CaseId], now: Time) -> Result<()> {
        let cases = cases.iter().map(CaseId::to_string);
        disk::append_lines(&self.path, cases.chain([format!("{STAMP}{}", now.seconds())]))
    }
}

/// Comes before the backup, so that no erasure falls between the two.
pub(crate) async fn begin(desk: &Desk, backup: &Path) -> Result<()> {
    let path = List::path_beside(desk, backup).await?;
    // One that cannot be written, as when it is another user's, is no reason to have no backup.
    warn_of(disk::append_lines(&path, []));
    keep_up(desk.home(), &path)?;
    bring_up_to_date(desk, Some(&path)).await
}

/// Later erasures in `home` are to reach this list.
pub(crate) fn keep_up(home: &Path, list: &Path) -> Result<()> {
    if places(home)?.iter().any(|known| known == list) {
        return Ok(());
    }
    disk::append_lines(&home.join(PLACES), [json(&list.as_os_str())?])
}

/// Takes the workspace's erasures to each list that is within reach.
pub(crate) async fn spread(desk: &Desk) -> Result<()> {
    bring_up_to_date(desk, None).await
}

/// The cases on any list that `home` knows of and can reach.
pub(crate) fn erased(home: &Path) -> Result<Vec<CaseId>> {
    Ok(within_reach(home)?.flat_map(|list| list.cases).collect())
}

/// The list at `stamped` gets the time even if it lacks nothing.
async fn bring_up_to_date(desk: &Desk, stamped: Option<&Path>) -> Result<()> {
    let mut lists = within_reach(desk.home())?.peekable();
    if lists.peek().is_none() {
        return Ok(());
    }
    let now = desk.journal().now().await?;
    register::add(desk.home(), desk.journal().store.erased().await?)?;
    let erased = register::read(desk.home())?;
    for list in lists {
        let lacking = list.lacks(&erased);
        if !lacking.is_empty() || stamped == Some(&list.path) {
            warn_of(list.add(&lacking, now));
        }
    }
    Ok(())
}

/// A drive may be unplugged, or a folder gone. A restore tells how far its list goes.
fn within_reach(home: &Path) -> Result<impl Iterator<Item = List> + use<>> {
    Ok(places(home)?.into_iter().filter_map(|path| List::read(&path).ok()?))
}

/// A torn line names no place.
fn places(home: &Path) -> Result<Vec<PathBuf>> {
    let text = disk::read(&home.join(PLACES))?.unwrap_or_default();
    let places = text.lines().filter_map(|line| serde_json::from_str::<OsString>(line).ok());
    Ok(places.map(PathBuf::from).collect())
}

fn warn_of(written: Result<()>) {
    if let Err(error) = written {
        tracing::warn!(code = name_of(&error.code), "erasures did not reach a list beside backups");
    }
}
