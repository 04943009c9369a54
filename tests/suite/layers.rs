//! Data flows one way, and the core touches nothing outside.

use std::path::{Path, PathBuf};

/// The top-level modules. Each may use only those before it.
const CORE: &str = "words error text target layout memory cpython dump summary verdict recipe \
                    inspection snippet annotate trace reasons run view report render answer";
const SHELLS: &str = "host python web cli main";

fn files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.into())),
    }
}

/// Each source file but `lib.rs`, as its module and its code without comments.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: PathBuf| {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        (top.trim_end_matches(".rs").to_string(), code.collect::<Vec<_>>().join("\n"))
    };
    files(&root).into_iter().map(read).filter(|(module, _)| module != "lib").collect()
}

/// The first name of every path that starts with `crate::`.
fn used(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths
        .map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
        .collect()
}

#[test]
fn each_module_uses_only_those_before_it() {
    let order: Vec<_> = CORE.split_whitespace().chain(SHELLS.split_whitespace()).collect();
    let rank = |name: &str| {
        let name =
            if ["Error", "Exception", "MAX_LENGTH"].contains(&name) { "error" } else { name };
        order.iter().position(|it| *it == name).unwrap_or_else(|| panic!("{name} is no layer"))
    };
    let mut uses = 0;
    for (module, code) in sources() {
        assert!(!code.contains("super::super"), "{module} hides a use");
        for name in used(&code) {
            assert!(rank(name) <= rank(&module), "{module} uses {name}");
            uses += 1;
        }
    }
    assert!(uses > 100);
}

#[test]
fn the_core_touches_nothing_outside() {
    let outside = [
        "std::fs",
        "std::env",
        "std::process",
        "std::thread",
        "std::time",
        "stdin(",
        "stdout",
        "stderr",
        "println!",
        "clap",
    ];
    for (module, code) in sources() {
        let is_core = CORE.split_whitespace().any(|name| name == module);
        for name in outside.iter().filter(|_| is_core) {
            assert!(!code.contains(name), "{module} has {name}");
        }
    }
}
