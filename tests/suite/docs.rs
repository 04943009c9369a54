//! Runs every command in the docs' `console` blocks, and compares the output shown.
//!
//! A line of `...` stands for any number of lines. `UPDATE_DOCS=1` rewrites blocks that have none.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

fn shell(command: &str) -> String {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let folder = tempfile::tempdir().unwrap();
    let mut sh = assert_cmd::Command::new("sh");
    let result =
        Run::of(sh.env_clear().env("PATH", path).current_dir(&folder).args(["-c", command]));
    result.out + &result.err
}

fn matches(shown: &[&str], real: &[&str]) -> bool {
    match shown {
        [] => real.is_empty(),
        ["...", rest @ ..] => (0..=real.len()).any(|skipped| matches(rest, &real[skipped..])),
        [first, rest @ ..] => real.first() == Some(first) && matches(rest, &real[1..]),
    }
}

#[test]
fn every_example_shows_its_real_output() {
    let mut examples = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        for block in blocks {
            // A command continues on the next line while a quote is open.
            let block = block.strip_prefix("$ ").unwrap();
            let mut splits =
                block.match_indices('\n').map(|(at, _)| (&block[..at], &block[at + 1..]));
            let (command, shown) =
                splits.find(|(command, _)| shlex::split(command).is_some()).unwrap();
            let (real, lines) = (shell(command), shown.lines().collect::<Vec<_>>());
            examples += 1;
            if std::env::var_os("UPDATE_DOCS").is_some() && !lines.contains(&"...") {
                let now = fs::read_to_string(&page).unwrap();
                fs::write(
                    &page,
                    now.replace(&format!("{block}```"), &format!("{command}\n{real}```")),
                )
                .unwrap();
            } else {
                assert!(
                    matches(&lines, &real.lines().collect::<Vec<_>>()),
                    "{}: {command} prints\n{real}",
                    page.display()
                );
            }
        }
    }
    assert!(examples >= 8);
}

#[test]
fn the_svg_files_in_the_manual_are_up_to_date() {
    for (name, command) in [
        ("hello", "héllo --format svg"),
        ("structs", "--structs --format svg"),
        ("buffers", "hé世😀 --origin decoded --explain -p 3.13,3.14 --format slide"),
    ] {
        let picture = fs::read_to_string(Path::new(ROOT).join(format!("docs/{name}.svg"))).unwrap();
        assert!(picture == run(command).out, "run: pystr-inspect {command} > docs/{name}.svg");
    }
}
