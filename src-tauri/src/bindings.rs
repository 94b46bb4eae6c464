//! Generates the UI's types and the permissions manifest from the table of commands.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use crate::shell::Signal;

const NOTICE: &str = "Generated from src-tauri/src/commands.rs by `UPDATE=1 cargo test bindings`.";

pub struct Bindings {
    config: Config,
    types: BTreeMap<String, String>,
    commands: Vec<(&'static str, String)>,
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some()
            && self.types.insert(T::ident(&self.config), T::decl(&self.config)).is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

impl Bindings {
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn command(&mut self, name: &'static str, inputs: &[(&str, String)], output: &str) {
        let inputs: Vec<_> = inputs.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let input = match inputs.join("; ") {
            none if none.is_empty() => "Record<string, never>".into(),
            fields => format!("{{ {fields} }}"),
        };
        self.commands.push((name, format!("{{ input: {input}; output: {output} }}")));
    }
}

pub fn assert_current(describe_commands: fn(&mut Bindings)) {
    let config = Config::new().with_large_int("number");
    let mut all = Bindings { config, types: BTreeMap::new(), commands: Vec::new() };
    all.visit::<Signal>();
    describe_commands(&mut all);
    let types: String = all.types.values().map(|it| format!("export {it}\n\n")).collect();
    let table: String =
        all.commands.iter().map(|(name, ty)| format!("  {name}: {ty};\n")).collect();
    let names: String = all.commands.iter().map(|(name, _)| format!("  \"{name}\",\n")).collect();
    let script = format!("// {NOTICE}\n\n{types}export type Commands = {{\n{table}}};\n");
    let manifest = format!(
        "# {NOTICE}\n[[permission]]\nidentifier = \"desk\"\ncommands.allow = [\n{names}]\n"
    );
    for (file, wanted) in
        [("ui/src/api/generated.ts", script), ("src-tauri/permissions/desk.toml", manifest)]
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == wanted, "{file} is stale. {NOTICE}");
    }
}
