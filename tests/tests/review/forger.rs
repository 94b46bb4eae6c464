//! Rewrites a bundle with every hash made anew. It is written from docs/bundles.md and
//! docs/architecture.md, and shares no code with the product.

use std::collections::BTreeMap;

use serde_json::Value;
use sha2::{Digest, Sha256};

pub struct Forger {
    pub lines: Vec<Value>,
}

fn digest(fields: &[&str]) -> String {
    let framed = fields.iter().map(|it| [&(it.len() as u64).to_be_bytes(), it.as_bytes()].concat());
    hex::encode(Sha256::digest(framed.collect::<Vec<_>>().concat()))
}

impl Forger {
    pub fn of(bundle: &str) -> Self {
        Self { lines: bundle.lines().map(|line| serde_json::from_str(line).unwrap()).collect() }
    }

    /// The index of the line that holds the `nth` event of a kind, counting from zero.
    pub fn find(&self, kind: &str, nth: usize) -> usize {
        let mut found = (0..self.lines.len()).filter(|at| self.lines[*at]["event"]["kind"] == kind);
        found.nth(nth).unwrap_or_else(|| panic!("no {kind} number {nth}"))
    }

    pub fn event(&mut self, kind: &str, nth: usize) -> &mut Value {
        let index = self.find(kind, nth);
        &mut self.lines[index]["event"]
    }

    /// Puts terms of another version of the rules in place of the recorded ones.
    pub fn date_the_rules(&mut self, version: u32) {
        let terms = self.lines.iter_mut().find(|it| it["document"]["content"]["rules"].is_u64());
        let document = &mut terms.unwrap()["document"];
        document["content"]["rules"] = version.into();
        let new = Value::from(digest(&[&document["content"].to_string()]));
        let old = std::mem::replace(&mut document["digest"], new.clone());
        for line in self.lines.iter_mut().filter(|it| it["event"]["permanent"]["terms"] == old) {
            line["event"]["permanent"]["terms"] = new.clone();
        }
        for line in &mut self.lines {
            if let Some(rules) = line.pointer_mut("/event/permanent/inputs/rules") {
                *rules = version.into();
            }
        }
    }

    /// Makes each journal's chain anew, and then the bundle's.
    pub fn seal(mut self) -> String {
        let mut heads = BTreeMap::<String, (u64, String)>::new();
        for event in self.lines.iter_mut().filter_map(|line| line.get_mut("event")) {
            let text = |event: &Value, field: &str| event[field].as_str().unwrap().to_owned();
            let part = |event: &Value, name: &str| {
                digest(&[&text(event, &format!("{name}_salt")), &event[name].to_string()])
            };
            let (seq, hash) = heads.entry(text(event, "stream")).or_default();
            *seq += 1;
            if event.get("erasable").is_some() {
                event["erasable_digest"] = part(event, "erasable").into();
            }
            let at: jiff::Timestamp = text(event, "at").parse().unwrap();
            *hash = digest(&[
                hash,
                &text(event, "stream"),
                &seq.to_string(),
                &text(event, "kind"),
                &text(event, "actor"),
                &at.as_millisecond().to_string(),
                &event["format"].to_string(),
                &part(event, "permanent"),
                &text(event, "erasable_digest"),
            ]);
            (event["seq"], event["hash"]) = ((*seq).into(), hash.clone().into());
        }
        let events: u64 = heads.values().map(|(seq, _)| seq).sum();
        self.lines.last_mut().unwrap()["end"]["events"] = events.into();
        self.chain()
    }

    /// Makes only the bundle's own chain anew.
    pub fn chain(self) -> String {
        let (mut bundle, mut chain) = (String::new(), String::new());
        for (number, mut line) in (1_u64..).zip(self.lines) {
            line["line"] = number.into();
            line.as_object_mut().unwrap().shift_remove("chain");
            let mut body = line.to_string();
            body.pop();
            chain = hex::encode(Sha256::digest(chain + &body));
            bundle += &format!("{body},\"chain\":\"{chain}\"}}\n");
        }
        bundle
    }
}

#[test]
fn the_documented_format_gives_back_the_very_bundle() {
    let bundle = &crate::EVENTFUL.1;
    assert_eq!(&Forger::of(bundle).seal(), bundle);
}
