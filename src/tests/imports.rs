//! Data flows one way, so no two modules may need each other. A module and those inside it are one unit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

type Module = Vec<String>;

/// Every path in a `use` tree, such as `a::{b, c::{d, e as f}}`.
fn leaves(tree: &str) -> Vec<Module> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bas \w+|\w+|[{},]").unwrap());
    let (mut found, mut groups, mut path) = (Vec::new(), vec![Module::new()], Module::new());
    for token in TOKEN.find_iter(tree).map(|token| token.as_str()).chain([","]) {
        match token {
            "{" => groups.push([groups.last().unwrap().clone(), std::mem::take(&mut path)].concat()),
            "," | "}" => {
                if !path.is_empty() {
                    found.push([groups.last().unwrap().clone(), std::mem::take(&mut path)].concat());
                }
                groups.truncate(groups.len() - usize::from(token == "}"));
            }
            word if !word.starts_with("as ") => path.push(word.to_owned()),
            _ => {}
        }
    }
    found
}

/// The paths that each module imports or spells out, from the crate's root.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<&Module, Vec<Module>> {
    let pattern = Regex::new(r"(?m)^ *(?:pub\S* )?use ([\w:{},* \n]+);|\b((?:crate|super)(?:::\w+)+)").unwrap();
    let absolute = |module: &Module, path: Module| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        let start = if path[0] == "crate" { Vec::new() } else { module[..module.len().saturating_sub(ups)].to_vec() };
        start
            .into_iter()
            .chain(path.into_iter().skip_while(|part| part == "super" || part == "crate"))
            .collect::<Module>()
    };
    let of = |(module, source): (_, &String)| {
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).join("\n");
        let trees =
            pattern.captures_iter(&code).flat_map(|found| leaves(found.get(1).or(found.get(2)).unwrap().as_str()));
        (module, trees.map(|path| absolute(module, path)).collect())
    };
    sources.iter().map(of).collect()
}

/// The module that defines what the path names, through any parent that passes it on.
fn home(path: &[String], imports: &BTreeMap<&Module, Vec<Module>>) -> Module {
    let length = (0..=path.len()).rfind(|&length| imports.contains_key(&path[..length].to_vec())).unwrap_or(0);
    let module = path[..length].to_vec();
    let is_passed_on = |inner: &&Module| {
        inner.len() > length + 1
            && inner.last() == path.get(length)
            && imports.contains_key(&inner[..=length].to_vec())
            && inner.starts_with(&module)
    };
    let passed_on = imports.get(&module).into_iter().flatten().find(is_passed_on);
    passed_on.map_or(module, |inner| home(inner, imports))
}

/// The modules that are on a cycle among their siblings, or lie between two.
fn cycles(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let imports = imports(sources);
    let mut edges = BTreeSet::new();
    for (from, paths) in &imports {
        for to in paths.iter().map(|path| home(path, &imports)) {
            let fork = from.iter().zip(&to).position(|(a, b)| a != b);
            edges.extend(fork.map(|fork| (from[..=fork].join("::"), to[..=fork].join("::"))));
        }
    }
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|(next, _)| next == to) && before.iter().any(|(_, last)| last == from)
        });
        if edges == before {
            return edges.into_iter().map(|(from, to)| format!("{from} uses {to}")).collect();
        }
    }
}

#[test]
fn no_two_modules_need_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let module = path.strip_prefix(&root).unwrap().with_extension("");
        let module: Module = module.iter().map(|part| part.to_string_lossy().into_owned()).collect();
        let source = fs::read_to_string(path).unwrap();
        (module, source.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    let is_product = |(module, _): &(Module, String)| !module.iter().any(|part| part == "tests" || part == "fuzz");
    let sources = files.filter(|path| path.extension().is_some_and(|rs| rs == "rs")).map(read).filter(is_product);
    assert_eq!(cycles(&sources.collect()), [""; 0]);
}

#[test]
fn a_cycle_is_seen_through_a_parent_that_passes_a_name_on() {
    let sources = |second: &str| {
        let files = [("a", "pub use one::One;"), ("a/one", "use super::two::{self, Two as T};"), ("a/two", second)];
        files.map(|(name, source)| (name.split('/').map(str::to_owned).collect(), source.to_owned())).into()
    };
    assert_eq!(cycles(&sources("use crate::a::One;")), ["a::one uses a::two", "a::two uses a::one"]);
    assert_eq!(cycles(&sources("use super::DefinedInTheParent;")), [""; 0]);
}
