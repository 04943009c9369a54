//! Compares every codec with a real interpreter's, on each sequence from `sequences`.

use super::codecs::{Framing, as_number};
use super::{LegacyCodec, LegacyDecoder};

const DECODE_EACH_LINE: &str = "
import binascii, sys
for line in sys.stdin.read().split():
    try:
        print(binascii.hexlify(binascii.unhexlify(line).decode(sys.argv[1]).encode()).decode())
    except UnicodeDecodeError:
        print('raises')
";

/// The sequences to test, in ascending order. Truncated sequences are included.
fn sequences(codec: LegacyCodec) -> Vec<Vec<u8>> {
    let followed_by = |starts: &[Vec<u8>], ends: std::ops::RangeInclusive<u8>| -> Vec<Vec<u8>> {
        let extend = |start: &Vec<u8>| -> Vec<Vec<u8>> {
            ends.clone().map(|end| [start, &[end][..]].concat()).collect()
        };
        starts.iter().flat_map(extend).collect()
    };
    let singles = followed_by(&[vec![]], 0..=0xff);
    let pairs = followed_by(&singles[0x81..0xff], 0..=0xff);
    match codec.framing {
        Framing::Single => singles,
        Framing::Double => [singles, pairs].concat(),
        Framing::ShiftJis => {
            let is_lead = |pair: &Vec<u8>| matches!(pair[0], 0x81..=0x9f | 0xe0..=0xfc);
            singles.into_iter().chain(pairs.into_iter().filter(is_lead)).collect()
        }
        Framing::EucJp => {
            let triples = followed_by(&followed_by(&[vec![0x8f]], 0x80..=0xff), 0..=0xff);
            [singles, pairs, triples].concat()
        }
        Framing::Gb18030 => {
            // From 0x90 on, the code point is computed, so only the two ends are tested.
            let leads = [0x81, 0x82, 0x83, 0x84, 0x85, 0x8f, 0x90, 0xe3, 0xe4].map(|it| vec![it]);
            let triples = followed_by(&followed_by(&leads, b'0'..=b'9'), 0x80..=0xff);
            [singles, pairs, followed_by(&triples, b'/'..=b':')].concat()
        }
        Framing::Iso2022 => {
            let shifts = [&b""[..], b"\x1b(B", b"\x1b(J", b"\x1b$B", b"\x1b$@"].map(Vec::from);
            let singles = followed_by(&shifts, 0..=0xff);
            let pairs = followed_by(&followed_by(&shifts[3..4], b' '..=0xff), 0..=0xff);
            [singles, pairs].concat()
        }
    }
}

fn decode_with_python(
    python: &str,
    codec: LegacyCodec,
    sequences: &[Vec<u8>],
) -> Vec<Option<String>> {
    let lines: Vec<_> = sequences.iter().map(hex::encode).collect();
    let mut command = assert_cmd::Command::new(python);
    command.args(["-c", DECODE_EACH_LINE, codec.name]).write_stdin(lines.join("\n"));
    let answers = String::from_utf8(command.unwrap().stdout).unwrap();
    assert_eq!(answers.lines().count(), sequences.len());
    answers.lines().map(|line| String::from_utf8(hex::decode(line).ok()?).ok()).collect()
}

/// Decodes one byte at a time, as if each byte began a new chunk.
fn decode_bytewise(decoder: &mut LegacyDecoder, sequence: &[u8]) -> Option<String> {
    decoder.sequence.clear();
    decoder.shift = super::Shift::Ascii;
    let mut text = Vec::new();
    for chunk in sequence.chunks(1).chain([&[][..]]) {
        let mut out = [0; super::MAX_DECODED_SIZE];
        let progress = decoder.decode(chunk, &mut out);
        if progress.invalid.is_some() {
            return None;
        }
        text.extend(&out[..progress.written]);
    }
    String::from_utf8(text).ok()
}

/// A codec's paragraph of `differences.txt`. A range may include sequences that both sides reject.
fn differences(python: &str, codec: LegacyCodec) -> String {
    let sequences = sequences(codec);
    let mut words = vec![format!("{}:", codec.name)];
    let mut first_rejected = None;
    for (sequence, real) in sequences.iter().zip(decode_with_python(python, codec, &sequences)) {
        let number = as_number(sequence);
        let differs = real != codec.decode_with_table(sequence);
        if let Some(text) = real {
            first_rejected = None;
            if differs {
                words.push(format!("{number:x}={:x}", u32::from(text.parse::<char>().unwrap())));
            }
        } else if differs {
            if let Some(first) = first_rejected {
                words.pop();
                words.push(format!("{first:x}-{number:x}"));
            } else {
                words.push(format!("{number:x}"));
                first_rejected = Some(number);
            }
        }
    }
    if words.len() == 1 {
        return String::new();
    }
    let lines: Vec<_> = words.chunks(12).map(|line| line.join(" ")).collect();
    lines.join("\n") + "\n\n"
}

/// With `UPDATE_TABLES=1`, it writes `differences.txt` from the last of `PYTHONS` instead.
#[test]
#[ignore = "needs Python"]
fn every_sequence_is_decoded_as_by_python() {
    let pythons = std::env::var("PYTHONS").unwrap_or("python3".into());
    if std::env::var_os("UPDATE_TABLES").is_some() {
        let python = pythons.split_whitespace().last().unwrap();
        let tabled = LegacyCodec::all()
            .filter(|codec| !matches!(codec.framing, Framing::Single | Framing::Iso2022));
        let table: String = tabled.map(|codec| differences(python, codec)).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/host/input/legacy/differences.txt");
        return std::fs::write(path, table.trim_end().to_string() + "\n").unwrap();
    }
    for codec in LegacyCodec::all() {
        let sequences = sequences(codec);
        let mut decoder = LegacyDecoder::new(codec);
        let ours: Vec<_> = sequences.iter().map(|it| decode_bytewise(&mut decoder, it)).collect();
        for python in pythons.split_whitespace() {
            let real = decode_with_python(python, codec, &sequences);
            for ((sequence, ours), real) in sequences.iter().zip(&ours).zip(&real) {
                assert_eq!(ours, real, "{python}: {} {sequence:02x?}", codec.name);
            }
        }
    }
}
