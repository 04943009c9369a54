//! Each surprise of a run, in a sentence or two for a beginner.

use super::{code, code_on_line, codecs, cost, identity, left_out, pitfalls};
use crate::cpython::BYTE_ORDER_MARK;
use crate::report::{Page, Piece, Strip, lookalikes, mojibake, notes};
use crate::snippet::Run;
use crate::snippet::trace::{Finding, Reason, SizeFacts};
use crate::text::unicode::NormalForm;
use crate::text::{Class, Span, bytes_repr, excerpt, glyph, printable, shorten};
use crate::words::{commas, count};

/// A reason in words.
pub struct Explained {
    pub span: Span,
    pub about: About,
    pub sentences: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum About {
    Is,
    Equal,
    Length,
    Size,
    Cost,
    Unchanged,
    Codec,
}

impl Explained {
    pub fn text(&self) -> String {
        self.sentences.join(" ")
    }
}

pub fn explain_all(run: &Run) -> Vec<Explained> {
    run.reasons.iter().map(|reason| explain(run, reason)).chain(cost::reasons(run)).collect()
}

/// The reasons other than those of cost, which stand beside their tables.
pub fn page(run: &Run, most: usize) -> Page<'static> {
    let mut page = Vec::new();
    for reason in run.reasons.iter().take(most) {
        page.extend(figure_of(reason).map(Piece::Strip));
        page.push(Piece::Text(explain(run, reason).text()));
    }
    page.extend(left_out(run.reasons.len(), most, "reason"));
    if run.reasons.iter().any(|reason| matches!(reason.finding, Finding::Identity { .. })) {
        page.push(Piece::Aside(identity::NO_PROMISE.into()));
    }
    page
}

/// The first figure that any reason has.
pub fn figure(run: &Run) -> Option<Strip> {
    run.reasons.iter().find_map(figure_of)
}

fn figure_of(reason: &Reason) -> Option<Strip> {
    match &reason.finding {
        Finding::Codec(failure) => Some(codecs::figure(failure)),
        Finding::Mojibake { mojibake, .. } => Some(mojibake::figure(mojibake)),
        _ => None,
    }
}

pub fn explain(run: &Run, Reason { span, finding }: &Reason) -> Explained {
    let (code, line) = (code(run, *span), run.snippet.source.line(*span));
    let name = |name: &str| shorten(&printable(name), 24);
    let text = |text: &[u32]| excerpt(text.iter().copied(), 24);
    let (about, sentences) = match finding {
        // `a is b is False` reads badly, so the question ends in a question mark.
        Finding::Identity { identity, is_negated } => {
            let source = &run.snippet.source;
            let is_twin = |other: &Reason| {
                other.span != *span && source.code(other.span) == source.code(*span)
            };
            let place = if run.reasons.iter().any(is_twin) {
                format!(" on line {line}")
            } else {
                String::new()
            };
            let result = match identity.is_same.map(|is_same| is_same != *is_negated) {
                Some(true) => "True",
                Some(false) => "False",
                None => "Unknown",
            };
            (
                About::Is,
                vec![format!(
                    "{code}{place}? {result}: {}",
                    identity::causes(run, &identity.causes)
                )],
            )
        }
        Finding::Ids { earlier, identity } => {
            let verb = if identity.is_same == Some(true) { "equals" } else { "differs from" };
            let (later, earlier) = (code_on_line(run, *span), code_on_line(run, *earlier));
            let causes = identity::causes(run, &identity.causes);
            (About::Is, vec![format!("{later} {verb} {earlier}: {causes}")])
        }
        Finding::IdOfAnotherString { earlier, made_by, may_be_reused } => {
            let mut sentences = vec![format!(
                "A string never changes, so {code} on line {line} asks about another string than on line {}: the one from {}.",
                run.snippet.source.line(*earlier),
                code_on_line(run, *made_by)
            )];
            if *may_be_reused {
                sentences.push(
                    "Its id may still be the same, since a freed address can be used again.".into(),
                );
            }
            (About::Is, sentences)
        }
        Finding::SharedContainerChanged { type_name, names: [one, other] } => (
            About::Is,
            vec![
                format!(
                    "{} changes the one {type_name} that both {} and {} lead to.",
                    code_on_line(run, *span),
                    name(one),
                    name(other)
                ),
                format!(
                    "Unlike a string, a {type_name} can change, and to assign or pass it makes no copy."
                ),
            ],
        ),
        Finding::LookAlikes { left, right } => {
            let mut sentences = lookalikes::unequal(left, right);
            let composed = |text| run.target.rules.unicode.normalize(text, NormalForm::Nfc);
            if composed(left) == composed(right) {
                sentences.push("unicodedata.normalize('NFC', s) spells both the same way.".into());
            } else if [left, right].iter().any(|text| text.first() == Some(&BYTE_ORDER_MARK)) {
                sentences.push(codecs::KEPT_MARK.into());
            }
            (About::Equal, sentences)
        }
        Finding::TextIsNotBytes => (
            About::Equal,
            vec![
                format!("In {code}, a str meets a bytes, and those are never equal."),
                "Decode the bytes, or encode the str, and then compare.".into(),
            ],
        ),
        Finding::Cluster { length, cluster } => (
            About::Length,
            vec![
                format!(
                    "In {code}, the length is {}, because Python counts code points.",
                    commas(length)
                ),
                notes::cluster(cluster),
            ],
        ),
        Finding::ClusterCut { cluster } => (
            About::Length,
            vec![
                format!(
                    "{} works on code points, so it takes a character apart.",
                    code_on_line(run, *span)
                ),
                notes::cluster(cluster),
            ],
        ),
        Finding::ClusterIterated { cluster } => (
            About::Length,
            vec![
                format!(
                    "In {}, Python goes through the string one code point at a time.",
                    code_on_line(run, *span)
                ),
                notes::cluster(cluster),
            ],
        ),
        Finding::Invisible { length, point } => (
            About::Length,
            vec![format!(
                "In {code}, the length is {}, because it counts {}, which can't be seen.",
                commas(length),
                notes::named(*point)
            )],
        ),
        Finding::ByteLength { length, codec, point, size } => {
            let why = match point {
                Some(point) => format!("{} takes {size} of them in {codec}", glyph(*point)),
                None => format!("{codec} starts with a byte order mark of {size} bytes"),
            };
            (
                About::Length,
                vec![format!("{code} is {}, because it counts bytes, and {why}.", commas(length))],
            )
        }
        Finding::Size(facts) => {
            let mut sentences = size(facts);
            let first = run.reasons.iter().find(|it| matches!(it.finding, Finding::Size(_)));
            if sentences.len() == 1 && first.is_some_and(|it| it.span == *span) {
                sentences.push("The header holds notes such as the type and the length, and the terminator is a zero at the end.".into());
            }
            (About::Size, sentences)
        }
        Finding::ParameterRebound { function, parameter, original } => (
            About::Unchanged,
            vec![
                format!(
                    "The call on line {line} doesn't change its caller's string, {}.",
                    text(original)
                ),
                format!(
                    "A string never changes: {}() only points its own name {} at another one, which the caller gets only if it is returned and assigned.",
                    name(function),
                    name(parameter)
                ),
            ],
        ),
        Finding::OtherNameKept { name: rebound, other, original } => (
            About::Unchanged,
            vec![format!(
                "{} builds a new string for {}, so {} still leads to the old one, {}.",
                code_on_line(run, *span),
                name(rebound),
                name(other),
                text(original)
            )],
        ),
        Finding::Dropped { variable } => (
            About::Unchanged,
            vec![
                format!(
                    "{} builds a new string, and leaves {} as it was.",
                    code_on_line(run, *span),
                    name(variable)
                ),
                format!("To keep the result, write {} = {code}.", name(variable)),
            ],
        ),
        Finding::AddedNonText => (
            About::Equal,
            vec![
                format!("In {code}, + joins a str only to another str."),
                "Turn the other value into one with str(), or use an f-string.".into(),
            ],
        ),
        Finding::ItemAssignment { is_bytes } => (
            About::Unchanged,
            vec![
                format!(
                    "A {} never changes once it is made.",
                    if *is_bytes { "bytes object" } else { "string" }
                ),
                "Build a new one from its slices, as in s[:i] + new + s[i + 1:].".into(),
            ],
        ),
        Finding::Pitfall(pitfall) => pitfalls::explain(pitfall, &code_on_line(run, *span)),
        Finding::Codec(failure) => (About::Codec, codecs::sentences(failure)),
        Finding::Mojibake { seen, mojibake } => {
            (About::Codec, vec![mojibake::diagnosis(seen, mojibake), mojibake::repair(mojibake)])
        }
    };
    Explained { span: *span, about, sentences }
}

/// What a size is made of, and which character made it more than ASCII would take.
fn size(facts: &SizeFacts) -> Vec<String> {
    let SizeFacts { sizes, length, class, .. } = facts;
    let (total, header, kind) = (count(sizes.getsizeof(), "byte"), sizes.header, class.kind());
    if facts.is_bytes {
        let bytes = shorten(
            &bytes_repr(&facts.start.iter().map(|byte| *byte as u8).collect::<Vec<_>>()),
            24,
        );
        return vec![format!(
            "{bytes} takes {total} = {header} header + {} of data + 1 terminator.",
            commas(length)
        )];
    }
    let (text, characters) = (excerpt(facts.start.iter().copied(), 24), count(length, "character"));
    let cache = if sizes.utf8 > 0 {
        format!(" + {} for a UTF-8 copy that comes with it", sizes.utf8)
    } else {
        String::new()
    };
    let mut sentences = vec![format!(
        "{text} takes {total} = {header} header + {characters} × {kind} + {kind} terminator{cache}."
    )];
    if let Some(culprit) = facts.decided_by.map(glyph) {
        let longer = header - facts.ascii_header;
        sentences.push(if *class == Class::Latin1 {
            format!("{culprit} fits in 1 byte, but text that is not ASCII has {longer} more bytes of header, to keep track of a UTF-8 copy.")
        } else {
            format!("{culprit} needs {kind} bytes, so every character gets {kind}, and text that is not ASCII has {longer} more bytes of header.")
        });
    }
    sentences
}
