//! Reasons for code that only a real interpreter ran. They use only its final objects and its
//! exceptions, because it emits no events.

use std::ops::Range;

use super::fixes::CodecFailure;
use super::{Detector, MAX_SEARCHED_LENGTH, Reason, codec, length, name, size};
use crate::cpython::targets::Target;
use crate::cpython::{Codec, CodecError, Handler, Problem};
use crate::inspect::annotate::remarks;
use crate::snippet::interpreter::Snippet;
use crate::snippet::trace::NamedObject;
use crate::text::{self, Span, printable};

/// The attributes of a real `UnicodeEncodeError` or `UnicodeDecodeError`.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct RealCodecError {
    encoding: String,
    is_decoding: bool,
    /// Code points, or bytes.
    data: Vec<u32>,
    fault: Range<usize>,
}

pub fn of_real_run(
    snippet: &Snippet,
    errors: &[(Span, RealCodecError)],
    objects: &[NamedObject],
    target: &Target,
) -> Vec<Reason> {
    let mut reasons = Vec::new();
    for (span, error) in errors {
        codec::CODEC_FAILURE
            .add(error.failure(target).map(|it| codec::explain(it, *span)), &mut reasons);
    }
    let asks_about_size = snippet.source.text.contains("sizeof");
    for named in objects {
        let Some(s) = named.inspection.result().filter(|s| s.text().is_some() && s.is_ready())
        else {
            continue;
        };
        let mut report = |detector: &Detector, reason| detector.add(reason, &mut reasons);
        if asks_about_size && !s.is_subclass() && !s.is_set(crate::cpython::layout::Field::Wstr) {
            report(&size::SIZE, Some(size::of_object(s, Span::default())));
        }
        if s.is_bytes() || s.length() > MAX_SEARCHED_LENGTH {
            continue;
        }
        let text = s.code_points();
        report(&codec::MOJIBAKE, codec::mojibake_reason(&text, Span::default()));
        let subject = named.names.first().map_or("The value".into(), |it| name(it));
        let cluster = text::clusters(&text).first().map(|it| remarks::cluster(it));
        let sentences = cluster.map(|it| {
            [format!("{subject} has {} code points, and len() counts code points.", text.len()), it]
        });
        report(&length::CLUSTER_LENGTH, sentences.map(|it| Reason::new(Span::default(), it)));
    }
    reasons
}

impl RealCodecError {
    fn failure(&self, target: &Target) -> Option<CodecFailure> {
        self.data.get(self.fault.clone()).filter(|fault| !fault.is_empty())?;
        let bytes: Vec<u8> = self.data.iter().map(|byte| *byte as u8).collect();
        let model_error = |codec: Codec| {
            let error = if self.is_decoding {
                codec.decode(&bytes, Handler::Strict, target).err()
            } else {
                codec.encode(&self.data, Handler::Strict, target).err()
            };
            error.filter(|error| error.range == self.fault)
        };
        let modelled =
            Codec::named(&self.encoding).and_then(|codec| Some((codec, model_error(codec)?)));
        let is_modelled = modelled.is_some();
        // A codec that the model lacks is treated as ASCII here. The suggested fixes are still
        // tried on the data.
        let (codec, error) = modelled.unwrap_or((
            Codec::Ascii,
            CodecError {
                codec: Codec::Ascii,
                range: self.fault.clone(),
                skipped: 0,
                problem: Problem::OutOfRange,
            },
        ));
        let mut failure = if self.is_decoding {
            CodecFailure::of_decoding(codec, &bytes, &error, Handler::Strict, target)
        } else {
            CodecFailure::of_encoding(codec, &self.data, &error, Handler::Strict)
        };
        if !is_modelled {
            // Python reports every single-byte code page as "charmap".
            failure.name = if self.encoding == "charmap" {
                "this code page".into()
            } else {
                printable(&self.encoding)
            };
            failure.codec = None;
        }
        Some(failure)
    }
}
