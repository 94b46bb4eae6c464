//! Which modules of a crate name which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module or an item, from the crate's root.
pub type Name = Vec<String>;

/// The paths that each module spells out. A module inside a file counts as part of the file.
pub struct Crate(BTreeMap<Name, Vec<Name>>);

impl Crate {
    pub fn read(folder: &Path) -> Self {
        Self::of(&sources(folder))
    }

    /// From each file's path below `src`, and its text.
    pub fn of(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let module = |file: &str| {
            let parts = file.trim_end_matches(".rs").split('/');
            parts.filter(|part| !["mod", "lib", "main"].contains(part)).map(String::from).collect()
        };
        let paths = |text: &str| paths(text.parse().unwrap());
        Self(
            files
                .iter()
                .map(|(file, text)| (module(file.as_ref()), paths(text.as_ref())))
                .collect(),
        )
    }

    /// Pairs of sibling modules, where something in the first names something in the second.
    pub fn imports(&self) -> BTreeSet<(Name, Name)> {
        let mut imports = BTreeSet::new();
        for (from, paths) in &self.0 {
            for to in paths.iter().filter_map(|path| self.home(from, path, 0)) {
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                if shared < from.len().min(to.len()) {
                    imports.insert((from[..=shared].to_vec(), to[..=shared].to_vec()));
                }
            }
        }
        imports
    }

    /// The imports that lie on a circle.
    pub fn circles(&self) -> Vec<String> {
        let mut left = self.imports();
        loop {
            let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = left.iter().cloned().unzip();
            let before = left.len();
            left.retain(|(from, to)| imported.contains(from) && importers.contains(to));
            if left.len() == before {
                let line =
                    |(from, to): &(Name, Name)| format!("{} -> {}", from.join("::"), to.join("::"));
                return left.iter().map(line).collect();
            }
        }
    }

    /// The module that defines what `path` names in `from`, through any re-exports on the way.
    fn home(&self, from: &Name, path: &[String], hops: usize) -> Option<Name> {
        let mut at = from.clone();
        for (index, part) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(part)].concat();
            match part.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => at = child,
                _ if index == 0 => return None,
                _ => return Some(self.source_of(&at, part, hops).unwrap_or(at)),
            }
        }
        Some(at)
    }

    fn source_of(&self, module: &Name, item: &String, hops: usize) -> Option<Name> {
        const MOST_HOPS: usize = 4;
        let spelled = self.0.get(module).filter(|_| hops < MOST_HOPS)?;
        let mut naming = spelled.iter().filter(|path| path.last() == Some(item));
        naming.find_map(|path| self.home(module, path, hops + 1))
    }
}

/// Every Rust file below `folder`, by its path from there.
pub fn sources(folder: &Path) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let below = sources(&entry.path()).into_iter();
            found.extend(below.map(|(file, text)| (format!("{name}/{file}"), text)));
        } else if name.ends_with(".rs") {
            found.push((name, std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
    found
}

/// Every path of two parts or more, in imports, code and macros alike.
fn paths(tokens: TokenStream) -> Vec<Name> {
    let mut found = Vec::new();
    collect(tokens, &[], &mut found);
    found.retain(|path| path.len() > 1);
    found
}

fn collect(tokens: TokenStream, prefix: &[String], found: &mut Vec<Name>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_colon = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ':');
    let mut path = prefix.to_vec();
    for (index, token) in tokens.iter().enumerate() {
        let continues = index >= 2 && tokens[index - 2..index].iter().all(is_colon);
        match token {
            TokenTree::Ident(name) if continues => path.push(name.to_string()),
            TokenTree::Ident(name) => {
                let next = [prefix, &[name.to_string()]].concat();
                found.push(std::mem::replace(&mut path, next));
            }
            TokenTree::Group(group) if continues && group.delimiter() == Delimiter::Brace => {
                collect(group.stream(), &path, found);
            }
            TokenTree::Group(group) => collect(group.stream(), &[], found),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
    found.push(path);
}
