//! The shape of the code, as docs/architecture.md gives it.

mod imports;

use std::path::{Path, PathBuf};

use self::imports::{Crate, sources};

/// Each crate, and those of the project that it may depend on.
const CRATES: &[(&str, &[&str])] = &[
    ("facts", &[]),
    ("reply", &["facts"]),
    ("domain", &["facts", "reply"]),
    ("ports", &["facts", "domain"]),
    ("review", &["facts", "reply", "domain"]),
    ("desk", &["facts", "reply", "domain", "ports", "review"]),
    ("claude", ADAPTER),
    ("intake", ADAPTER),
    ("mailbox", &["facts", "domain", "ports", "intake"]),
    ("paypal", &["facts", "domain", "ports", "http"]),
    ("slack", &["facts", "domain", "ports", "http"]),
    ("store", ADAPTER),
    ("stripe", ADAPTER),
    ("http", ADAPTER),
    ("oauth", &["facts", "ports", "http"]),
    ("helpdesk", &["facts", "domain", "ports", "http"]),
    ("intercom", HELPDESK),
    ("zendesk", HELPDESK),
    ("practice", &["facts", "reply", "domain", "ports", "intake"]),
];
const ADAPTER: &[&str] = &["facts", "domain", "ports"];
const HELPDESK: &[&str] = &["facts", "domain", "ports", "helpdesk"];
/// These put the others together.
const PROGRAMS: &[&str] = &["app", "cli"];

fn backend() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri")
}

fn folder(name: &str) -> PathBuf {
    backend().join("crates").join(name)
}

fn names() -> Vec<String> {
    let entries = std::fs::read_dir(backend().join("crates")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_crate_depends_only_on_those_below_it() {
    for name in names().iter().filter(|name| !PROGRAMS.contains(&name.as_str())) {
        let (_, allowed) = CRATES.iter().find(|(it, _)| it == name).expect(name);
        let manifest = std::fs::read_to_string(folder(name).join("Cargo.toml")).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        let dependencies = manifest["dependencies"].as_table().unwrap().keys();
        for other in dependencies.filter_map(|it| it.strip_prefix("counterfoil-")) {
            assert!(allowed.contains(&other), "{name} depends on {other}");
        }
    }
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    let crates = names().into_iter().map(|name| folder(&name)).chain([backend()]);
    let circles = crates.map(|it| (Crate::read(&it.join("src")).circles(), it));
    let found: Vec<_> = circles.filter(|(circles, _)| !circles.is_empty()).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_layer_of_the_domain_imports_only_those_declared_before_it() {
    let source = folder("domain").join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let layer = |name: &str| root.find(&format!("mod {name};")).expect(name);
    let imports = Crate::read(&source).imports();
    let between_layers: Vec<_> = imports.iter().filter(|(from, _)| from.len() == 1).collect();
    assert!(between_layers.len() > 20, "{between_layers:?}");
    for (from, to) in between_layers {
        assert!(layer(&to[0]) < layer(&from[0]), "{} imports {}", from[0], to[0]);
    }
}

#[test]
fn the_desk_names_no_adapter_team_or_practice() {
    let names = ["Stripe::", "Claude::", "Sqlite", "Postgres", "is_team", "WorkspaceKind"];
    for (file, text) in sources(&folder("desk").join("src")) {
        for name in names {
            assert!(!text.contains(name), "{file} names {name}");
        }
    }
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    let root = ("lib.rs", "mod a; mod b; mod c; pub use a::Thing;");
    let a = ("a/mod.rs", "mod inner; pub struct Thing;");
    let inner = ("a/inner.rs", "use crate::{b::{self, Other}, c};");
    let c = ("c.rs", "// crate::a::Thing\nconst WORDS: &str = \"crate::a::Thing\";");
    let circles = |b| Crate::of(&[root, a, inner, ("b.rs", b), c]).circles();
    for b in [
        "use crate::a::Thing;",
        "use super::{c, a::*};",
        "use crate::Thing;",
        "fn f() { println!(\"{}\", crate::a::inner::g()); }",
    ] {
        assert_eq!(circles(b), ["a -> b", "b -> a"], "{b}");
    }
    assert!(circles("use crate::c::WORDS; use other::a::Thing;").is_empty());
}
