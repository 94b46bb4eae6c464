//! What is done to a bundle after its export is noticed, and named by its line.

use std::io::{BufReader, Read};

use counterfoil_facts::Code;
use counterfoil_review::Transcript;
use counterfoil_review::bundle::{self, Reader, Refusal, Verified};
use counterfoil_tests::json::items;
use counterfoil_tests::snapshot::fixture;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::forger::Forger;
use crate::{EVENTFUL, offline, replay, verify};

fn read(bundle: impl AsRef<[u8]>) -> Result<Verified, Refusal> {
    Reader::new(bundle.as_ref())?.finish(None)
}

/// `line` counts from one.
#[track_caller]
fn assert_refused(bundle: impl AsRef<[u8]>, line: usize, words: &str) -> Code {
    let Refusal { line: at, error } = read(bundle).unwrap_err();
    assert_eq!(at, Some(line as u64), "{error}");
    assert!(error.message.starts_with(&format!("Line {line} ")), "{error}");
    assert!(error.message.contains(words), "{error}");
    error.code
}

fn signed() -> String {
    std::fs::read_to_string(fixture("bundle-1.jsonl")).unwrap()
}

#[test]
fn every_line_is_named_when_it_is_changed_dropped_moved_repeated_added_or_cut_off() {
    let lines: Vec<_> = EVENTFUL.1.split_inclusive('\n').collect();
    for (index, line) in lines.iter().enumerate() {
        let (number, last) = (index + 1, index + 1 == lines.len());
        let with = |edit: &dyn Fn(&mut Vec<&str>)| {
            let mut lines = lines.clone();
            edit(&mut lines);
            lines.concat()
        };
        let (before, after) = (lines[..index].concat(), lines[number..].concat());
        let changed = line.replacen("\":{", "\": {", 1);
        assert_refused([&before[..], &changed, &after].concat(), number, "has been changed");
        let dropped = if last { "no closing line" } else { "was dropped" };
        assert_refused([&before[..], &after].concat(), number, dropped);
        if !last {
            assert_refused(with(&|lines| lines.swap(index, index + 1)), number, "or moved");
        }
        assert_refused([&before[..], line, line, &after].concat(), number + 1, "was added");
        assert_refused(with(&|lines| lines.insert(number, "{}\n")), number + 1, "added");
        assert_refused([&before[..], &line[..40]].concat(), number, "is cut off");
    }
}

#[test]
fn any_edit_of_any_byte_is_refused_at_its_line() {
    let (whole, mut rng) = (EVENTFUL.1.as_bytes(), Rng::with_seed(7));
    for _ in 0..300 {
        let (mut bytes, at) = (whole.to_vec(), rng.usize(..whole.len() - 1));
        match rng.u8(..4) {
            0 => bytes[at] ^= 1 << rng.u8(..8),
            1 => drop(bytes.remove(at)),
            2 => bytes.insert(at, rng.u8(b'!'..)),
            _ => bytes.truncate(at),
        }
        let line = 1 + whole[..at].iter().filter(|byte| **byte == b'\n').count() as u64;
        // A cut just before a line's end leaves that line whole, and the next one missing.
        let whole_line = whole[at] == b'\n' && bytes.len() == at;
        assert_eq!(read(&bytes).unwrap_err().line, Some(line + u64::from(whole_line)), "byte {at}");
    }
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn nonsense_with_good_hashes_is_refused_or_read_and_never_a_panic() {
    let (mut rng, mut read_through) = (Rng::with_seed(7), 0);
    for _ in 0..150 {
        let mut forger = Forger::of(&EVENTFUL.1);
        let events = forger.find("opened", 0)..forger.lines.len() - 1;
        for _ in 0..rng.usize(1..4) {
            let (one, other) = (rng.usize(events.clone()), rng.usize(events.clone()));
            match rng.u8(..4) {
                0 => forger.lines.swap(one, other),
                1 => forger.lines[one] = forger.lines[other].clone(),
                _ => {
                    let leaf =
                        rng.choice(leaves(&mut forger.lines[one]["event"]["permanent"])).unwrap();
                    *leaf = match &*leaf {
                        Value::Number(_) => rng
                            .choice([
                                json!(0),
                                json!(-1),
                                json!(i64::MAX),
                                json!(i64::MIN),
                                json!(u64::MAX),
                            ])
                            .unwrap(),
                        Value::Bool(flag) => json!(!flag),
                        _ => rng.choice([json!(null), json!("é"), json!([])]).unwrap(),
                    };
                }
            }
        }
        let forged = forger.seal();
        let reader = || Reader::new(forged.as_bytes()).unwrap();
        if let Ok((_, replayed)) = bundle::replay(reader(), None) {
            let mut reader = reader();
            let journal = reader.next_case().unwrap().unwrap();
            let Ok(transcript) = Transcript::of(&journal, &Default::default()) else {
                assert!(replayed.mismatches > 0, "a journal that cannot be read passed its replay");
                continue;
            };
            let steps = transcript.moments.len();
            assert_eq!(steps, events.len());
            let _ = journal.case_at_step(steps as u64, &mut reader.history);
            read_through += 1;
        }
    }
    assert!((30..150).contains(&read_through), "{read_through}");
}

#[test]
fn a_refusal_exits_with_its_code_and_line_from_verify_and_replay_alike() {
    let changed = EVENTFUL.1.replacen("Was I charged twice?", "Was I charged once?", 1);
    let line = Forger::of(&EVENTFUL.1).find("opened", 0) + 1;
    for ran in [verify(&changed), replay(&changed)] {
        assert!(ran.refused("damaged").starts_with(&format!("Line {line} has been changed")));
        assert_eq!(ran.json()["line"], line);
    }
    assert!(offline("", &["verify", "missing", "--json"]).refused("io").contains("missing"));
    assert_eq!(offline("", &["verify", "FILE", "--signer", "gil"]).status, Some(2));
}

#[test]
fn what_a_mail_program_or_an_editor_does_is_told_and_does_no_harm() {
    let bundle = signed();
    let notes = |bundle: String| json!(read(bundle).unwrap().notes).to_string();
    assert!(notes(bundle.replace('\n', "\r\n")).contains("CRLF"));
    assert!(notes(format!("\u{feff}{bundle}")).contains("byte order mark"));
    assert_eq!(notes(bundle.trim_end().to_owned()), "[]");
    assert_eq!(notes(format!("{bundle}\n\n")), "[]");
    assert_eq!(items(&verify(bundle.replace('\n', "\r\n")).ok()["notes"]).len(), 1);
}

#[test]
fn a_rewrite_with_new_hashes_breaks_the_signature_or_loses_it() {
    let (bundle, last) = (signed(), signed().lines().count());
    let signer = verify(&bundle).ok()["signer"].as_str().unwrap().to_owned();
    let by = |bundle: &str, signer: &str| {
        offline(bundle, &["verify", "FILE", "--json", "--signer", signer])
    };
    by(&bundle, &format!("{} {}", signer[..4].to_uppercase(), &signer[4..])).ok();
    assert!(by(&bundle, &"0".repeat(32)).refused("wrong_signer").contains(&signer));

    let mut forger = Forger::of(&bundle);
    forger.event("opened", 0)["erasable"]["/text"] = "Something else".into();
    assert_refused(forger.seal(), last, "signature that does not fit");

    let mut forger = Forger::of(&bundle);
    forger.lines[last - 1]["end"]["signature"] = Value::Null;
    let stripped = forger.chain();
    assert_refused(&stripped, last, "stripped of its signature");

    let mut forger = Forger::of(&stripped);
    forger.lines[0]["header"]["public_key"] = Value::Null;
    let unsigned = forger.chain();
    assert_eq!(verify(&unsigned).ok()["signed"], false);
    assert!(by(&unsigned, &signer).refused("wrong_signer").contains("no signature"));
}

#[test]
fn a_journal_that_was_changed_before_its_export_is_refused_too() {
    let forger = || Forger::of(&EVENTFUL.1);
    let approval = forger().find("write.approved", 0);

    let mut changed = forger();
    changed.lines[approval]["event"]["actor"] = "person:sue".into();
    assert_refused(changed.chain(), approval + 1, "changed since it was recorded");

    let mut dropped = forger();
    dropped.lines.remove(approval);
    assert_refused(dropped.chain(), approval + 1, "should be event");

    let mut wordless = forger();
    wordless.lines[approval]["event"].as_object_mut().unwrap().shift_remove("erasable");
    assert_refused(wordless.chain(), approval + 1, "lost its erasable part");

    let mut shortened = forger();
    shortened.lines.remove(shortened.lines.len() - 2);
    let last = shortened.lines.len();
    assert_refused(shortened.chain(), last, "counts other cases or events");

    let mut rules = forger();
    let terms = rules.lines.iter().position(|line| line.get("document").is_some()).unwrap();
    rules.lines[terms]["document"]["content"]["policy"]["solo"] = true.into();
    assert_refused(rules.chain(), terms + 1, "does not match its digest");
}

#[test]
fn a_bundle_from_a_newer_version_is_refused_as_such() {
    let newer = EVENTFUL.1.replacen("\"version\":5", "\"version\":6", 1);
    assert!(verify(&newer).refused("newer_format").contains("Upgrade"));
    for (pointer, value) in [("/format", json!(6)), ("/permanent/kind", json!("teleported"))] {
        let mut forger = Forger::of(&EVENTFUL.1);
        let index = forger.find("run_paused", 0);
        *forger.lines[index]["event"].pointer_mut(pointer).unwrap() = value;
        assert_eq!(assert_refused(forger.seal(), index + 1, "newer"), Code::NewerFormat);
    }
}

#[test]
fn other_files_and_endless_ones_are_refused_at_once() {
    for other in
        [&b""[..], b"\n", b"id,amount\n1,2\n", b"{\"a\":1}\n", b"\xff\xfe{\0", b"SQLite format 3\0"]
    {
        assert_eq!(assert_refused(other, 1, "not the header of an audit file"), Code::InvalidInput);
    }
    let header = EVENTFUL.1.split_inclusive('\n').next().unwrap();
    for (start, line, code) in [
        ("", 1, Code::InvalidInput),
        (header, 2, Code::TooLarge),
        (&EVENTFUL.1, EVENTFUL.1.lines().count() + 1, Code::Damaged),
    ] {
        let endless = BufReader::new(start.as_bytes().chain(std::io::repeat(b'[')));
        let refusal = Reader::new(endless).and_then(|mut reader| reader.finish(None)).unwrap_err();
        assert_eq!((refusal.line, refusal.error.code), (Some(line as u64), code));
    }
    let mut forger = Forger::of(&EVENTFUL.1);
    let index = forger.find("run_paused", 0);
    forger.lines[index]["event"]["permanent"]["deep"] =
        (0..200).fold(json!(0), |inner, _| json!([inner]));
    assert_eq!(assert_refused(forger.seal(), index + 1, "event"), Code::Damaged);
}
