//! Importing an export and finding its duplicates, against the csv crate and a bare SQLite insert.

use std::path::Path;
use std::process::Command;

use counterfoil_desk::Pile;
use counterfoil_facts::sweep::Sweep;
use counterfoil_practice::ledger::Ledger;
use counterfoil_tests::export;

use crate::measure::{Used, percentile, scaled, used};
use crate::report::Figure::{Kib, Time};
use crate::report::{against, within};

const RUNS: usize = 3;
/// Each side runs in a process of its own, so that its peak memory is its own.
const SIDE: &str = "BENCH_IMPORT_SIDE";
const FILE: &str = "BENCH_IMPORT_FILE";

pub fn run() {
    if let (Ok(side), Ok(file)) = (std::env::var(SIDE), std::env::var(FILE)) {
        let (file, folder) = (Path::new(&file), Path::new(&file).with_extension("run"));
        let count = if side == "ours" { ours(file, &folder) } else { baseline(file, &folder) };
        return println!("{count}");
    }
    let folder = tempfile::tempdir().unwrap();
    let [(small, bare), (large, _)] = [100_000, 1_000_000].map(|rows| {
        let (file, rows) = (folder.path().join("export.csv"), scaled(rows));
        let planted = export::write(&file, rows, rows / 250);
        let runs: Vec<_> = (0..RUNS).map(|_| (side("ours", &file), side("bare", &file))).collect();
        for (ours, _) in &runs {
            assert_eq!(ours.stdout.lines().last().unwrap(), planted.extras.len().to_string());
        }
        let peak = runs.iter().map(|run| run.0.peak_kib).max().unwrap();
        let (ours, bare) = (runs.iter().map(|run| run.0.wall), runs.iter().map(|run| run.1.wall));
        ((percentile(ours, 50), peak), percentile(bare, 50))
    });
    against("Import 100,000 payments and find their duplicates", Time(small.0), Time(bare), 10.0);
    against("The same for 1,000,000, against 100,000", Time(large.0), Time(small.0), 13.0);
    within("Peak memory at 1,000,000 payments", Kib(large.1), Kib(256 << 10));
}

fn side(side: &str, file: &Path) -> Used {
    let folder = file.with_extension("run");
    std::fs::create_dir(&folder).unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let used = used(command.arg("import").env(SIDE, side).env(FILE, file));
    std::fs::remove_dir_all(folder).unwrap();
    used
}

/// `ledger import`, and then `sweep` with the ledger's rows in place of pages over HTTP.
fn ours(file: &Path, folder: &Path) -> usize {
    let ledger = Ledger::open(&folder.join("ledger.db")).unwrap();
    ledger.import(file, &Default::default()).unwrap();
    let mut sweep = Sweep::new(export::SINCE.parse().unwrap(), None).unwrap();
    let mut pile = Pile::new(folder, Default::default()).unwrap();
    let each = ledger.each_imported(|listed| {
        sweep.count(&listed);
        pile.add(&listed)
    });
    each.unwrap();
    pile.look_alikes().unwrap().for_each(|set| sweep.compare(set.unwrap(), &[]));
    sweep.finish().findings.len()
}

/// Every cell as text, into a table with no index, in one transaction.
fn baseline(file: &Path, folder: &Path) -> usize {
    let (mut reader, mut row) = (csv::Reader::from_path(file).unwrap(), csv::StringRecord::new());
    let columns: Vec<_> = (0..reader.headers().unwrap().len()).map(|n| format!("c{n}")).collect();
    let db = rusqlite::Connection::open(folder.join("bare.db")).unwrap();
    db.execute_batch(&format!("CREATE TABLE payments ({}); BEGIN", columns.join(","))).unwrap();
    let values = vec!["?"; columns.len()].join(",");
    let mut insert = db.prepare(&format!("INSERT INTO payments VALUES ({values})")).unwrap();
    let mut rows = 0;
    while reader.read_record(&mut row).unwrap() {
        rows += insert.execute(rusqlite::params_from_iter(&row)).unwrap();
    }
    db.execute_batch("COMMIT").unwrap();
    rows
}
