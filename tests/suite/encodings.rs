//! Bytes objects, the bits of an encoding, failed decoding, and mojibake.

use pystr_inspect::{Format, View};
use serde_json::json;

use crate::common::*;

/// Ordinary texts, which the test garbles. They and the look-alikes were labelled by a language model.
const TEXTS: &str = "café|it’s|naïve|São Paulo|Müller|Straße|“quoted”|mañana|déjà vu|€5|20 °C|Łódź|Привет|\
    Ελλάδα|日本語|안녕|שלום|مرحبا|thumbs 👍|wait…|one – two|©2020|Ångström|İstanbul|Việt Nam|Dvořák|£10|\
    crème brûlée|½ cup|Acme™|à la carte|þorn|¿qué?|smörgås|• item|č|é|नमस्ते|Győr|5 µm";

/// Real text that happens to be valid UTF-8 when it is written as cp1252.
const LOOK_ALIKES: &str = "CAFÉ®|NESTLÉ®|NESCAFÉ™|“CAFÉ”|‘JOSÉ’|JOSÉ’S|ANDRÉ…|PERÚ”|BOGOTÁ…|„Fuß“|Spaß…|\
    „weiß“|groß–klein|«OLÉ»|CAFÉ\u{a0}NOIR|MALMÖ”|PÅ…|AMANHÃ”|ÉTÉ—HIVER|Maß²|CITTÀ’|BEYONCÉ©|SÍ…|NIÑO Ñ”|\
    3×½|2×£5|TROMSØ®|CHLOË’S|MENÜ“|café\u{a0}»|HYVÄ\u{a0}ON|5 Å—wide";

/// What reading the UTF-8 of `text` as Latin-1 gives.
fn as_latin_1(text: &str) -> String {
    text.bytes().map(char::from).collect()
}

fn as_cp1252(text: &str) -> String {
    encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into()
}

fn is_reported(text: &str) -> bool {
    Run::of(command(["--brief", "--"]).arg(text)).out.contains("UTF-8 of")
}

#[test]
fn mojibake_is_found_and_real_text_is_not_reported() {
    let garbled: Vec<_> = TEXTS.split('|').flat_map(|it| [as_latin_1(it), as_cp1252(it)]).collect();
    let missed: Vec<_> = garbled.iter().filter(|text| !is_reported(text)).collect();
    let look_alikes: Vec<_> = LOOK_ALIKES.split('|').collect();
    let reported: Vec<_> = look_alikes.iter().filter(|text| is_reported(text)).collect();
    println!(
        "missed {missed:?} of {}, reported {reported:?} of {}",
        garbled.len(),
        look_alikes.len()
    );

    assert!(missed.len() * 10 <= garbled.len(), "{missed:?}");
    assert!(reported.is_empty(), "{reported:?}");
    assert!(!TEXTS.split('|').any(is_reported));
}

#[test]
fn garbled_text_is_found_beside_correct_text() {
    for (seen, meant) in
        [("“cafÃ©”", "“café”"), ("cafÃ© 😀", "café 😀"), ("CAFÉ® 😀 itâ€™s", "CAFÉ® 😀 it’s")]
    {
        assert_eq!(json(&format!("'{seen}'"))["mojibake"]["text"], meant);
    }
    run("'cafÃ© 😀' --forms").assert_says("'cafÃ© 😀'.replace('Ã©', 'é')");
}

#[test]
fn the_repair_of_mojibake_is_a_line_of_python() {
    run("itâ€™s --forms").assert_says(".encode('cp1252').decode('utf-8')");
    run("cafÃ© --forms").assert_says("ftfy");
    assert!(!run("cafÃ©").out.contains("ftfy"));
    code("print('café'.encode().decode('latin-1'))", "")
        .assert_says("looks like the UTF-8 of 'café'");
}

#[test]
fn a_bytes_object_has_its_map() {
    // sys.getsizeof('né'.encode()) on real interpreters.
    for (target, size) in [("-p 3.8", 36), ("-p 3.14t", 52), ("--platform linux-i686", 20)] {
        let answer = record("b = 'né'.encode()", target);
        let object = &answer["bytes_objects"][number(&answer["bytes_names"]["b"])];
        assert_eq!(
            (&object["getsizeof"], &field(object, "ob_size")["value"]),
            (&json!(size), &json!(3))
        );
        assert!(unhex(&object["blocks"][0]["bytes"]).ends_with(b"n\xc3\xa9\0"));
    }
}

#[test]
fn every_target_lays_out_bytes() {
    let snippet =
        pystr_inspect::Snippet::new("a = b'qz'\nprint(sys.getsizeof(a) - sys.getsizeof(b''))");
    let snippet = snippet.unwrap();
    let answers: Vec<_> = all_targets()
        .into_iter()
        .filter_map(|target| View::new(Format::Json).snippet(&snippet, &[target]).ok())
        .collect();
    assert!(answers.len() > 150);
    assert!(answers.iter().all(|answer| answer.contains(r#""printed":["2"]"#)));
}

#[test]
fn every_format_shows_the_bytes_of_each_character() {
    for format in ["table", "markdown", "svg", "html"] {
        let out = code("s = 'né'\nb = s.encode()", &format!("--format {format}")).out;
        assert!(out.contains("c3 a9"), "{out}");
    }
}

#[test]
fn the_bits_of_an_encoding_are_shown_without_colour() {
    let bits = run("é😀 --forms --explain");
    // é is c3 a9 in UTF-8, and 😀 is d83d de00 in UTF-16.
    for unit in ["[110]00011", "[10]101001", "[110110]0000111101", "[110111]1000000000"] {
        bits.assert_says(unit);
    }
}

#[test]
fn a_failure_is_marked_and_has_its_likely_fix() {
    for (source, mark, fix) in [
        (r"b'caf\xe9 noir'.decode()", "▸e9◂", "looks like cp1252 or latin-1:"),
        (r"b'it\x92s'.decode()", "▸92◂", "looks like cp1252:"),
        ("'hi'.encode('utf-16').decode()", "▸ff◂", "byte order mark"),
        ("'€€'.encode()[:5].decode()", "▸e2", "cut"),
        ("'café'.encode('ascii')", "▸U+00E9◂", "utf-8"),
    ] {
        let failed = code(source, "");
        assert_eq!(failed.code, 1);
        failed.assert_says(mark);
        failed.assert_says(fix);
    }
}

#[test]
fn no_codec_is_suggested_for_a_binary_format() {
    for source in [
        r"b'\x89PNG\r\n'.decode()",
        r"b'\xff\xd8\xff\xe0JFIF'.decode('ascii')",
        r"b'%PDF-1.7\n%\xe2\xe3\xcf\xd3'.decode()",
        r"b'\x93NUMPY'.decode(errors='replace')",
    ] {
        let reason = record(source, "")["reasons"][0]["text"].to_string();
        assert!(reason.contains("is not text") && !reason.contains("decode('"), "{reason}");
    }
}

#[test]
fn utf8_is_not_suggested_for_text_with_a_lone_surrogate() {
    for source in [r"'é\ud800'.encode('ascii')", r"'€ a\ud800'.encode('latin-1', 'replace')"] {
        let reason = record(source, "")["reasons"][0]["text"].to_string();
        assert!(reason.contains("UTF-8 cannot encode this text either"), "{reason}");
        assert!(reason.contains("U+D800") && !reason.contains("encode('utf-8')"), "{reason}");
    }
}
