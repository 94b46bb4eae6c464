//! Verifying and replaying a bundle of 10,000 cases, beside one of 1,000.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use counterfoil_app::{pasted, people, practice};
use counterfoil_domain::events::Event;
use counterfoil_domain::journal::{Document, Entry, Head, Part, Record, Stream};
use counterfoil_domain::rules::release::ReleaseOrder;
use counterfoil_domain::workspace::{WorkspaceEvent, WorkspaceKind};
use counterfoil_facts::{CaseId, Time};
use counterfoil_ports::Store;
use counterfoil_review::CaseJournal;
use counterfoil_review::bundle::{Header, Signer, Writer};
use counterfoil_store::Sqlite;
use counterfoil_tests::office::{CUSTOMER, binary, duplicate};

use crate::measure::{percentile, scaled, used};
use crate::report::{self, Figure};

const RUNS: usize = 3;

pub fn run() {
    let (folder, runtime) = (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let (home, sizes) = (folder.path(), [scaled(1_000), scaled(10_000)]);
    let case = runtime.block_on(refunded_case(home));
    let files = sizes.map(|cases| {
        let file = home.join(format!("{cases}.jsonl"));
        runtime.block_on(write_copies(home, &case, cases, &file));
        file
    });
    let ([fewer, more], mebibytes) = (sizes, files[1].metadata().unwrap().len() >> 20);
    for verb in ["verify", "replay"] {
        let [baseline, ours] = files.each_ref().map(|file| {
            let mut command = Command::new(binary("counterfoil"));
            command.args(["review", verb, "--json", "--home"]).arg(home.join("none")).arg(file);
            [(); RUNS].map(|()| used(&command))
        });
        assert!(ours[0].stdout.contains(&format!("\"cases\": {more}")));
        let peak = ours.iter().map(|run| run.peak_kib).max().unwrap();
        let [ours, baseline] =
            [ours, baseline].map(|runs| percentile(runs.map(|run| run.wall), 50));
        let what = format!("`review {verb}`, {more} cases ({mebibytes} MiB)");
        // Linear is ten times as long.
        let against = format!("{what} against {fewer}");
        report::against(&against, Figure::Time(ours), Figure::Time(baseline), 12.0);
        report::within(&format!("{what}, peak memory"), Figure::Kib(peak), Figure::Kib(64 << 10));
    }
}

/// A duplicate, from its opening to its released reply.
async fn refunded_case(home: &Path) -> CaseId {
    let (desk, ledger) = practice::create_empty(home).await.unwrap();
    ledger.add(&duplicate(4900)).unwrap();
    let agent = people::sign_in(&desk, practice::AGENT, None).await.unwrap();
    let id = pasted::open_case(&agent, CUSTOMER, "Was I charged twice?").await.unwrap().id;
    agent.approvals.approve(&agent.runs.run(&id).await.unwrap().writes[0].id, None).await.unwrap();
    agent.runs.run(&id).await.unwrap();
    agent.replies.release(&id, ReleaseOrder::default()).await.unwrap();
    id
}

/// A signed bundle of the case's events under that many ids, each with a chain of its own.
async fn write_copies(home: &Path, case: &CaseId, cases: usize, to: &Path) {
    let store = Sqlite::open(&home.join("workspace.db")).unwrap();
    let workspace = store.read(&Stream::Workspace, 0).await.unwrap();
    let first = Head::default().open(&Stream::Workspace, &workspace[0]).unwrap().event;
    let WorkspaceEvent::Created { id, .. } = first else { panic!("{first:?}") };
    let header = Header {
        workspace: id,
        mode: WorkspaceKind::Practice,
        exported_at: Time::default(),
        exported_by: practice::AGENT.into(),
        pseudonymised: false,
        public_key: None,
    };
    let (out, signer) = (BufWriter::new(File::create(to).unwrap()), Signer::from_secret("bench"));
    let mut bundle = Writer::new(out, header, Some(signer)).unwrap();
    bundle.workspace(&workspace).unwrap();
    let (stream, mut head) = (Stream::Case(case.clone()), Head::default());
    let records = store.read(&stream, 0).await.unwrap();
    let entries: Vec<Entry<Event>> =
        records.iter().map(|it| head.open(&stream, it).unwrap()).collect();
    for digest in entries.iter().filter_map(|entry| entry.event.document()) {
        bundle
            .document(Document::from_json(store.document(digest).await.unwrap().unwrap()))
            .unwrap();
    }
    for number in 0..cases {
        let id = CaseId::from(format!("case_{number:010}"));
        let records = renamed(&records, case, &id);
        bundle.case(&CaseJournal::open(id, records).unwrap()).unwrap();
    }
    bundle.finish().unwrap().flush().unwrap();
}

/// The parts are copied as text, since they also hold the inputs that a replay needs.
fn renamed(records: &[Record], from: &CaseId, to: &CaseId) -> Vec<Record> {
    let rename =
        |part: &Part| Part { json: part.json.replace(from.as_str(), to.as_str()), ..part.clone() };
    let (stream, mut head) = (Stream::Case(to.clone()), Head::default());
    let copies = records.iter().map(|record| {
        let permanent = rename(&record.permanent);
        let erasable = record.erasable.as_ref().map(rename);
        let erasable_digest = erasable.as_ref().unwrap().digest();
        let mut copy = Record { permanent, erasable, erasable_digest, ..record.clone() };
        copy.hash = head.link(&stream, &copy);
        head = Head { seq: copy.seq, hash: copy.hash.clone() };
        copy
    });
    copies.collect()
}
