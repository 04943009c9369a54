//! Data flows one way, and the core touches nothing outside.

use std::path::{Path, PathBuf};

/// The layers of the core, as module paths. Each may use only those before it.
const CORE: &[&str] = &[
    "error",
    "text",
    "cpython::targets",
    "cpython::layout",
    "cpython::memory",
    "cpython::codecs",
    "cpython::objects",
    "cpython",
    "inspect::dump",
    "inspect::verdict",
    "inspect::recipe",
    "inspect::inspection",
    "inspect::annotate",
    "inspect",
    "snippet::interpreter",
    "snippet::trace",
    "snippet::reasons",
    "snippet::run",
    "snippet",
    "summary",
    "output::view",
    "output::report",
    "output::render",
    "output::answer",
    "output",
];
const SHELLS: &[&str] = &["host", "python", "web", "cli", "main"];

struct SourceFile {
    /// Such as `cpython::objects::new`.
    module: String,
    /// The code without its comments.
    code: String,
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.into())),
    }
}

/// Every source file except `lib.rs`.
fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap()).filter(|name| *name != "mod");
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        SourceFile {
            module: names.collect::<Vec<_>>().join("::"),
            code: lines.collect::<Vec<_>>().join("\n"),
        }
    };
    rust_files(&root).into_iter().map(read).filter(|file| file.module != "lib").collect()
}

/// The paths at the start of `code`: `a::{b, c::d}` has `a::b` and `a::c::d`.
fn expand(code: &str) -> Vec<String> {
    let end = code.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(code.len());
    let (prefix, rest) = code.split_at(end);
    match rest.strip_prefix('{') {
        Some(list) => {
            let names = list.split('}').next().unwrap().split(',').map(str::trim);
            names.filter(|name| !name.is_empty()).map(|name| format!("{prefix}{name}")).collect()
        }
        None => vec![prefix.to_string()],
    }
}

/// Every path that starts with `crate::` or `super::`, as a path from the root of the crate.
fn used_paths(file: &SourceFile) -> Vec<String> {
    let mut paths: Vec<_> = file.code.split("crate::").skip(1).flat_map(expand).collect();
    let outside_tests = file.code.split("#[cfg(test)]").next().unwrap();
    if let Some((parent, _)) = file.module.rsplit_once("::") {
        let relative = outside_tests.split("super::").skip(1).flat_map(expand);
        paths.extend(relative.map(|path| format!("{parent}::{path}")));
    }
    paths
}

/// The position of the first layer that contains `path`.
fn layer_of(path: &str) -> usize {
    let path = if ["Error", "Exception", "MAX_LENGTH"].contains(&path) { "error" } else { path };
    let contains = |layer: &&str| format!("{path}::").starts_with(&format!("{layer}::"));
    CORE.iter().chain(SHELLS).position(contains).unwrap_or_else(|| panic!("{path} is in no layer"))
}

#[test]
fn each_module_uses_only_the_layers_before_it() {
    let mut uses = 0;
    for file in source_files() {
        assert!(!file.code.contains("super::super"), "{} hides a use", file.module);
        for path in used_paths(&file) {
            assert!(layer_of(&path) <= layer_of(&file.module), "{} uses {path}", file.module);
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
    for file in source_files().iter().filter(|file| layer_of(&file.module) < CORE.len()) {
        for name in outside {
            assert!(!file.code.contains(name), "{} has {name}", file.module);
        }
    }
}
