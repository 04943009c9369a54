//! Lengths and indices, where Python counts code points and a reader counts visible characters.

use super::{About, Detector, DetectorInput, Reason, call_of, location, non_ascii_text};
use crate::inspect::annotate::remarks;
use crate::snippet::interpreter::event::{Event, Phase, State};
use crate::snippet::interpreter::value::Value;
use crate::text::words::{commas, count};
use crate::text::{clusters, glyph, grapheme_lengths, is_invisible};

pub const CLUSTER_LENGTH: Detector = Detector {
    id: "cluster-length",
    about: About::Length,
    input: DetectorInput::Events(cluster_length),
};

/// `len('👍🏽')`.
fn cluster_length(event: &Event, state: &State) -> Option<Reason> {
    let text = measured_text(event)?;
    let cluster = *clusters(&text).first()?;
    let code = state.snippet.source.quote(state.span);
    let sentences = [
        format!(
            "In {code}, the length is {}, because Python counts code points.",
            commas(text.len())
        ),
        remarks::cluster(cluster),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const INVISIBLE_CHARACTER: Detector = Detector {
    id: "invisible-character",
    about: About::Length,
    input: DetectorInput::Events(invisible_character),
};

/// `len('a\u200b')`. A text with a cluster of several code points is left to `cluster_length`.
fn invisible_character(event: &Event, state: &State) -> Option<Reason> {
    let text = measured_text(event).filter(|text| clusters(text).is_empty())?;
    let invisible = remarks::named(*text.iter().find(|point| is_invisible(**point))?);
    let code = state.snippet.source.quote(state.span);
    let sentences = [format!(
        "In {code}, the length is {}, because it counts {invisible}, which is invisible.",
        commas(text.len())
    )];
    Some(Reason::new(state.span, sentences))
}

pub const BYTE_LENGTH: Detector =
    Detector { id: "byte-length", about: About::Length, input: DetectorInput::Events(byte_length) };

/// `len('é'.encode())`. It is ignored if each character is encoded as one byte.
fn byte_length(event: &Event, state: &State) -> Option<Reason> {
    let [Value::Bytes(bytes)] = call_of(event, &["len"])?[..] else { return None };
    let encoding = bytes.object.get().meta.encoding.clone()?;
    let wide = encoding.characters.iter().find(|it| it.point.is_none() || it.size > 1)?;
    let why = match wide.point {
        Some(point) => {
            format!("{} alone takes {} of them in {}", glyph(point), wide.size, encoding.codec)
        }
        None => format!("{} starts with a byte order mark of {} bytes", encoding.codec, wide.size),
    };
    let code = state.snippet.source.quote(state.span);
    let sentences =
        [format!("{code} is {}, because it counts bytes, and {why}.", commas(bytes.length()))];
    Some(Reason::new(state.span, sentences))
}

pub const CLUSTER_CUT: Detector =
    Detector { id: "cluster-cut", about: About::Length, input: DetectorInput::Events(cluster_cut) };

/// An index, a slice or a reversal splits a grapheme cluster. It is ignored if every cluster is
/// either taken whole or left out.
fn cluster_cut(event: &Event, state: &State) -> Option<Reason> {
    let (text, taken): (_, Vec<usize>) = match *event {
        Event::Indexing { sequence: Value::Str(s), index } => (non_ascii_text(s)?, vec![index]),
        Event::Slicing { sequence: Value::Str(s), stride } => {
            (non_ascii_text(s)?, stride.indices().collect())
        }
        _ => {
            let [Value::Str(s)] = call_of(event, &["reversed"])?[..] else { return None };
            (non_ascii_text(s)?, (0..s.length()).rev().collect())
        }
    };
    let mut end = 0;
    let mut ranges = grapheme_lengths(&text).into_iter().map(|size| {
        end += size;
        end - size..end
    });
    let split_cluster = ranges.find(|range| {
        let is_cluster = range.len() > 1 && text[range.clone()] != ['\r', '\n'].map(u32::from);
        is_cluster
            && taken.iter().any(|index| range.contains(index))
            && !taken.windows(range.len()).any(|run| run.iter().copied().eq(range.clone()))
    })?;
    let sentences = [
        format!("{} works on code points, so it splits a visible character.", location(state)),
        remarks::cluster(&text[split_cluster]),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const CLUSTER_ITERATED: Detector = Detector {
    id: "cluster-iterated",
    about: About::Length,
    input: DetectorInput::Events(cluster_iterated),
};

/// A loop, or a function such as `list`, iterates over the code points of a grapheme cluster.
fn cluster_iterated(event: &Event, state: &State) -> Option<Reason> {
    let Event::Iterating(Value::Str(s)) = *event else { return None };
    let text = non_ascii_text(s)?;
    let sentences = [
        format!(
            "In {}, Python iterates over the string one code point at a time.",
            location(state)
        ),
        remarks::cluster(clusters(&text).first()?),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const INDEX_BEYOND_TEXT: Detector = Detector {
    id: "index-beyond-text",
    about: About::Length,
    input: DetectorInput::Events(index_beyond_text),
};

/// `'abc'[3]`. Constant folding also evaluates it, but that is ignored, because the line may never
/// run.
fn index_beyond_text(event: &Event, state: &State) -> Option<Reason> {
    let (Event::IndexOutOfRange(Value::Str(s)), Phase::Running) = (event, state.phase) else {
        return None;
    };
    let valid = match s.length() {
        0 => "it has no valid index".to_string(),
        1 => "its only indices are 0 and -1".to_string(),
        length => format!("its indices go from 0 to {}, or from -{length} to -1", length - 1),
    };
    let sentences = [
        format!(
            "In {}, the string has {}, so {valid}.",
            location(state),
            count(s.length(), "character")
        ),
        "An index must be inside the string, but a slice may extend past its end.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}

/// The non-ASCII text that is passed to `len`, or that is too long for `ord`.
fn measured_text(event: &Event) -> Option<Vec<u32>> {
    let [Value::Str(s)] = call_of(event, &["len", "ord"])?[..] else { return None };
    non_ascii_text(s).filter(|text| text.len() > 1 || call_of(event, &["len"]).is_some())
}
