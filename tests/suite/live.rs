//! `--live`. The tests that need a real interpreter are ignored unless asked for:
//!
//! `PYTHONS="python3.11 python3.14t" cargo test -- --ignored`

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::common::*;

pub fn pythons() -> Vec<String> {
    let listed = std::env::var("PYTHONS").unwrap_or("python3".into());
    listed.split_whitespace().map(String::from).collect()
}

fn live(python: &str, words: &str) -> Run {
    run(&format!("--live={python} {words}"))
}

fn draw<T>(runner: &mut TestRunner, strategy: impl Strategy<Value = T>) -> T {
    strategy.new_tree(runner).unwrap().current()
}

/// Every step alone, the orders in which steps affect each other, and two random orders.
fn step_sequences(runner: &mut TestRunner, has_wstr: bool) -> Vec<Vec<&'static str>> {
    let mut steps = vec![
        "hash",
        "intern",
        "utf8",
        "ready",
        "append=x",
        "append=é",
        "append=€",
        "append=😀",
        "append=",
    ];
    steps.extend(has_wstr.then_some("wstr"));
    let mut step_sequences: Vec<_> = steps.iter().map(|step| vec![*step]).collect();
    step_sequences.extend([vec![], vec!["utf8", "append=xy"], vec!["intern", "append=x", "hash"]]);
    step_sequences.extend(has_wstr.then(|| vec!["ready", "wstr", "utf8", "append=xyz"]));
    for _ in 0..2 {
        step_sequences
            .push(draw(runner, prop::collection::vec(prop::sample::select(steps.clone()), 2..6)));
    }
    step_sequences
}

#[test]
#[ignore = "needs Python"]
fn agrees_on_every_origin_and_step() {
    let mut runner = TestRunner::new(seeded(1));
    let mut disagreements = Vec::new();
    for python in pythons() {
        let about = live(&python, "--json hello").record();
        let has_wstr =
            items(&about["blocks"][0]["fields"]).iter().any(|field| field["name"] == "wstr");
        let mut lines: Vec<String> = [
            "0,0x110000",
            "1,0x110000",
            "-1,65",
            "3,65",
            "3,233",
            "3,8364",
            "3,0x1f600",
            "0x7fffffffffffffff,65",
        ]
        .map(|call| format!("--new={call}"))
        .into();
        let release = about["live"]["release"].as_str().unwrap();
        let has_modelled_decoder = !release.starts_with("3.3.") && !release.starts_with("3.4.");
        let mut origins = vec!["runtime", "literal", "subclass"];
        origins.extend(has_modelled_decoder.then_some("decoded"));
        origins.extend(has_wstr.then_some("legacy"));
        for origin in origins {
            for sequence in step_sequences(&mut runner, has_wstr) {
                let mut texts: Vec<_> = (0..12).map(|_| draw(&mut runner, any_points())).collect();
                let usual = ["", "a", "é", "€", "abc", "name", "__init__", "héllo"];
                texts.extend(usual.map(|text| text.chars().map(u32::from).collect()));
                texts.push(vec![0x61, 0xd83d, 0xde00]);
                if origin == "decoded" {
                    texts.retain(|text| text.iter().all(|point| char::from_u32(*point).is_some()));
                }
                let texts: Vec<_> = texts.iter().map(|it| format!("'{}'", escaped(it))).collect();
                let steps: String = sequence.iter().map(|step| format!(" --then {step}")).collect();
                let seed = draw(&mut runner, any::<u32>());
                lines.push(format!(
                    "--hash-seed {seed} --origin {origin}{steps} -e {}",
                    texts.join(" ")
                ));
            }
        }

        let (mut objects, mut bytes) = (0, 0);
        for words in lines {
            let result = live(&python, &format!("--json {words}"));
            assert!(result.code < 2, "{python} {words}: {}", result.err);
            for record in result.records() {
                (objects, bytes) = (objects + 1, bytes + number(&record["live"]["compared"]));
                if record["live"]["matches"] != true {
                    let (options, _) = words.split_once(" -e ").unwrap_or((&words, ""));
                    disagreements.push(format!(
                        "{python} {options} {}: {}",
                        record["repr"], record["live"]["differences"]
                    ));
                }
            }
        }
        let target = &about["target"];
        println!("{python}: {release} {target}, {objects} results, {bytes} known bytes");
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

fn inherited(record: &Value) -> Vec<&str> {
    items(&record["live"]["inherited"]).iter().map(|past| past["field"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs Python"]
fn common_words_already_exist_in_the_interpreter() {
    for python in pythons() {
        for words in ["é", "name --origin literal", "abc --then intern"] {
            let result = live(&python, words);
            assert_eq!(result.code, 0, "{python} {words}");
            result.assert_says("already in this interpreter");
        }
        let name = live(&python, "--json name --origin literal").record();
        assert!(
            inherited(&name).iter().any(|field| ["ob_refcnt", "interned"].contains(field)),
            "{python}"
        );
        for words in ["name", "zq_unheard_of --origin literal", "zq_unheard_of --then intern"] {
            assert_eq!(
                live(&python, &format!("--json {words}")).record()["live"]["already_there"],
                false,
                "{python} {words}"
            );
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn a_repeated_text_already_exists_only_if_it_is_immortal() {
    for python in pythons() {
        let result = live(&python, "--json zq_é zq_é --then intern --then utf8");
        let [first, second] = result.records().try_into().unwrap();
        assert_eq!((result.code, &first["live"]["already_there"]), (0, &json!(false)), "{python}");
        assert_eq!(
            second["live"]["already_there"],
            field(&first, "interned")["value"] == 2,
            "{python}"
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn neither_the_text_nor_the_current_folder_is_run() {
    let folder = tempfile::tempdir().unwrap();
    for module in ["json", "ctypes", "linecache", "sitecustomize", "binascii"] {
        std::fs::write(folder.path().join(format!("{module}.py")), "open('ran', 'w')").unwrap();
    }
    let text = r#"'+str(open("ran","w"))+'\"""#;
    for python in pythons() {
        let mut command =
            command([&format!("--live={python}"), "--json", "--origin", "literal", text]);
        let record = Run::of(command.current_dir(&folder).env("PYTHONPATH", ".")).record();
        assert_eq!(
            (&record["live"]["matches"], number(&record["length"])),
            (&json!(true), text.len())
        );
        assert!(!folder.path().join("ran").exists(), "{python}");
    }
}

#[test]
fn a_missing_interpreter_is_refused() {
    live("no-such-python", "x").assert_refused("'no-such-python' for --live: no such program");
    live("./src", "x").assert_refused("it is a directory");
    let result = Run::of(line("--live python3.12 x").env("PATH", "/nowhere"));
    result.assert_refused("'python3' or 'python'");
    assert!(result.err.contains("--live='python3.12', with the ="));
}

#[cfg(unix)]
mod fake_interpreters {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Runs `--live` with a shell script as the interpreter. Also returns the script's folder.
    fn with_script(script: &str, words: &str) -> (Run, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("python");
        // A child writes it, so that no other test's child can inherit it while it is open.
        let mut tee = assert_cmd::Command::new("tee");
        tee.arg(&path)
            .write_stdin(format!("#!/bin/sh\ncd \"${{0%/*}}\"\n{script}\n"))
            .assert()
            .success();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        (live(path.to_str().unwrap(), words), folder)
    }

    /// Replays the replies of a real 3.11.17 for 'a\x7f', with the bytes passed through `change`.
    fn replay(minor: u8, change: impl Fn(&mut [u8]), words: &str) -> Run {
        let name = if minor == 11 { "3.11-linux-x86_64" } else { "3.15-linux-x86_64" };
        let cases = crate::recorded::load(name).cases;
        let seen =
            &cases.iter().find(|case| case["case"] == json!({"text": [97, 127]})).unwrap()["seen"];
        let mut bytes = unhex(&seen["blocks"]["object"]["bytes"]);
        change(&mut bytes);
        let answers = [
            json!({
                "release": format!("3.{minor}.1"), "minor": minor, "patch": 1, "free_threaded": false, "debug": false,
                "platform": "linux-x86_64", "word": 8, "wchar": 4, "big_endian": false, "head": 16,
            }),
            json!({"built": {"address": 4096, "sizes": [seen["sizeof"], seen["getsizeof"]], "existed": false}}),
        ];
        let script: String = answers.iter().map(|answer| format!("echo '{answer}'\n")).collect();
        let digits = hex::encode(bytes);
        let peeks = format!(
            r#"while read -r line; do case $line in '{{"peek"'*) size=${{line##*,}}; size=${{size%]*}}
               printf '"%.*s"\n' $((2 * size)) {digits};; esac; done"#
        );
        with_script(&(script + &peeks), &format!(r"-e 'a\x7f' {words}")).0
    }

    #[test]
    fn one_wrong_bit_is_a_disagreement() {
        assert_eq!(replay(11, |_| {}, "").code, 0);
        let wrong_bits = [
            (0, "ob_refcnt"),
            (16, "length"),
            (24, "hash"),
            (32, "interned"),
            (40, "wstr"),
            (49, "data"),
            (50, "terminator"),
        ];
        for (offset, name) in wrong_bits {
            let result = replay(11, |bytes| bytes[offset] ^= 1, "--json");
            let verdict = &result.record()["live"];
            assert!(crate::schema::validator().is_valid(&result.record()));
            assert_eq!((result.code, &verdict["matches"]), (1, &json!(false)));
            assert_eq!(
                items(&verdict["differences"])
                    .iter()
                    .map(|each| &each["field"])
                    .collect::<Vec<_>>(),
                [name]
            );
            assert_eq!(number(&verdict["agreeing"]) + 1, number(&verdict["compared"]));
        }
        replay(11, |bytes| bytes[16] ^= 1, "")
            .assert_says("length: the model has 2, the interpreter has 3");
    }

    #[test]
    fn bytes_in_the_padding_are_shown_but_not_compared() {
        let result = replay(11, |bytes| bytes[36..40].copy_from_slice(b"junk"), "");
        assert_eq!(result.code, 0);
        result.assert_says("6a 75 6e 6b (padding)");
    }

    #[test]
    fn a_newer_release_is_compared_with_the_newest() {
        let result = replay(99, |_| {}, "");
        assert_eq!(result.code, 0);
        result.assert_says("newer than any that is modelled, so it is compared with 3.15");
    }

    #[test]
    fn a_broken_interpreter_is_refused_with_the_cause() {
        for (script, cause) in [
            ("kill -SEGV $$", "it crashed"),
            ("exit 3", "ended without an answer"),
            ("echo 'no luck' >&2; exit 1", "no luck"),
            ("yes", "it answered 'y'"),
            ("echo 'pyenv: not found' >&2; seq 9 >&2; exit 1", "pyenv: not found"),
            (
                "seq 9 >&2; echo 'Fatal error: no codec' >&2; seq 9 >&2; exit 1",
                "Fatal error: no codec",
            ),
        ] {
            with_script(script, "x").0.assert_refused(cause);
        }
    }

    #[test]
    #[ignore = "waits 20 seconds"]
    fn a_timeout_is_reported_and_leaves_no_child() {
        let (result, folder) = with_script("sleep 300 & echo $! >pid; wait", "x");
        result.assert_refused("no answer in 20 seconds");
        let pid = std::fs::read_to_string(folder.path().join("pid")).unwrap();
        let state =
            Run::of(assert_cmd::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()])).out;
        assert!(state.trim().is_empty() || state.trim().starts_with('Z'), "{state}");
    }

    /// Runs `--live` with a real interpreter that runs `prelude` before what it was given.
    fn with_prelude(python: &str, prelude: &str, words: &str) -> Run {
        with_script(&format!(r#"exec {python} -S -B -c "import sys; {prelude}; $4""#), words).0
    }

    #[test]
    #[ignore = "needs Python"]
    fn the_wrong_kind_of_python_is_refused() {
        let with_override = |statement| with_prelude(&pythons()[0], statement, "x");
        with_override("sys.version_info = (2, 7); sys.version = '2.7.18'")
            .assert_refused("Python 2.7.18, and this layout began with 3.3");
        with_override("sys.implementation.name = 'pypy'").assert_refused("it is pypy");
        with_override("sys.modules['ctypes'] = None").assert_refused("no working ctypes");
    }

    #[test]
    #[ignore = "needs Python"]
    fn an_interpreters_settings_make_no_false_difference() {
        let python = &pythons()[0];
        let isolated = with_script(&format!(r#"exec {python} -I "$@""#), "héllo --then hash").0;
        assert_eq!(isolated.code, 0);
        isolated.assert_says("ignored the hash seed");
        let mut command = line(&format!("--live={python} héllo"));
        assert_eq!(Run::of(command.env("PYTHONIOENCODING", "utf-16")).code, 0);
        Run::of(command.env("PYTHONHOME", "/nope")).assert_refused("encoding");
    }

    /// The interpreter starts with its attribute cache full of interned names that have no other reference.
    /// Which of them a lookup evicts depends on addresses, so here each count evicts them all.
    #[test]
    #[ignore = "needs Python"]
    fn evicted_names_do_not_change_whether_a_string_already_existed() {
        let fill = "any(hasattr(value, name) \
                    for name in [sys.intern('zq%d' % n) for n in range(9999)] \
                    for value in (0, 0.0, '', b'', (), [], {}))";
        let evict = "count = getattr(sys, 'getunicodeinternedsize', int); \
                     evict = getattr(sys, '_clear_internal_caches', None) or sys._clear_type_cache; \
                     sys.getunicodeinternedsize = lambda: (count(), evict())[0]";
        let prelude = format!("{fill}; {evict}");
        for python in pythons() {
            for (word, was_there) in [("name", true), ("zq_unheard_of", false)] {
                let words = format!("--json --origin literal {word}");
                let record = with_prelude(&python, &prelude, &words).record();
                assert_eq!(record["live"]["already_there"], was_there, "{python} {word}");
                assert_eq!(record["live"]["matches"], true, "{python} {word}");
            }
        }
    }

    #[test]
    #[ignore = "needs Python"]
    fn one_interpreter_serves_every_string() {
        let (result, folder) = with_script(
            &format!(r#"echo started >>log; exec {} "$@""#, pythons()[0]),
            "--json a b c",
        );
        assert_eq!(result.records().len(), 3);
        assert_eq!(std::fs::read_to_string(folder.path().join("log")).unwrap(), "started\n");
    }
}
