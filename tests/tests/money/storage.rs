//! A write leaves only on the strength of a commit.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use counterfoil_tests::office::*;
use counterfoil_tests::process::in_place_of;
use counterfoil_tests::snapshot::tree;

use crate::{amounts, partial_refund, reconciled, write};

/// `command`, started by `program` with `first` before its arguments.
fn through(program: &str, first: &[&str], command: &Command) -> Command {
    let mut outer = in_place_of(command, program);
    outer.args(first).args(command.get_args());
    outer
}

#[test]
fn wherever_the_disk_fills_up_no_write_leaves_unrecorded_and_the_error_is_clear() {
    let (mut refused_unsent, mut refused_sent) = (0, 0);
    // The limit on file size rises until the whole approval fits in the write-ahead log.
    for blocks in (0..).step_by(48) {
        let (office, _, id) = partial_refund();
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
        let approve = office.command(AGENT, &["write", "approve", &id, "--yes"]);
        let ran = feed(
            &mut through(
                "/bin/sh",
                &["-c", &script, approve.get_program().to_str().unwrap()],
                &approve,
            ),
            "",
        );
        if ran.status == Some(0) {
            break;
        }
        let message = ran.refused("storage");
        assert!(message.contains("workspace.db") && message.contains("full"), "{message}");
        let recorded = write(&office, &id)["attempts"].as_array().unwrap().len();
        assert_eq!(office.posts().len(), recorded);
        assert_eq!(message.contains("was sent"), recorded == 1, "{message}");
        *(if recorded == 1 { &mut refused_sent } else { &mut refused_unsent }) += 1;

        office.approve(AGENT, &id);
        assert_eq!(reconciled(&office, &id)["state"], "confirmed");
        assert_eq!(amounts(&office), [2000]);
    }
    assert!(refused_unsent > 1 && refused_sent > 0, "{refused_unsent} and {refused_sent}");
}

#[test]
fn with_a_read_only_database_no_write_leaves_and_the_error_is_clear() {
    let (office, _, id) = partial_refund();
    let (home, program) = (office.home(), office.scratch("counterfoil"));
    let mut approve = office.command(AGENT, &["write", "approve", &id, "--yes"]);
    fs::set_permissions(home.join("workspace.db"), Permissions::from_mode(0o400)).unwrap();
    // Permissions do not bind root, so root hands the workspace to a user whom they do.
    if home.metadata().unwrap().uid() == 0 {
        const NOBODY: u32 = 65_534;
        fs::copy(binary("counterfoil"), &program).unwrap();
        for path in tree(&home).iter().chain([&office.scratch("")]) {
            chown(path, Some(NOBODY), None).unwrap();
        }
        // A shell starts the copy, as another thread's child may still hold it open for writing.
        let script =
            "until \"$0\" --version >/dev/null 2>&1; do sleep 0.1; done; exec \"$0\" \"$@\"";
        approve = through(
            "/usr/bin/timeout",
            &["60", "/bin/sh", "-c", script, program.to_str().unwrap()],
            &approve,
        );
        approve.uid(NOBODY);
    }
    assert!(feed(&mut approve, "").refused("storage").contains("read-only"));
    assert_eq!(office.posts(), []);
}

#[test]
fn a_journal_that_was_tampered_with_moves_no_money() {
    for (tampering, words) in [
        (
            "UPDATE events SET permanent = replace(permanent, '2000', '7000') WHERE kind = 'write_proposed'",
            "changed",
        ),
        (
            "UPDATE events SET erasable = replace(erasable, 'kim@', 'eve@') WHERE kind = 'opened'",
            "changed",
        ),
        (
            "UPDATE events SET permanent = replace(permanent, '\"agent\"', '\"admin\"') WHERE kind = 'person_added'",
            "changed",
        ),
        ("UPDATE events SET erasable = x'28b52ffd00' WHERE kind = 'opened'", "changed"),
        ("DELETE FROM events WHERE kind = 'read'", "missing"),
        ("DELETE FROM events WHERE kind = 'write_proposed'", "should hold"),
    ] {
        let (office, _, id) = partial_refund();
        counterfoil_tests::packed::unpack_all(&office.database());
        assert!(office.database().execute(tampering, []).unwrap() > 0);
        let message = office.approve(AGENT, &id).refused("damaged");
        assert!(message.contains(words), "{message}");
        assert_eq!(office.posts(), []);
    }
}
