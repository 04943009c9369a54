//! The sentences around a map: why the string has this form, and what it costs.

use super::{Element, Page};
use crate::cpython::Origin;
use crate::cpython::layout::{Field, Layout, Struct};
use crate::cpython::memory::{PyObject, Sizes, compact_size};
use crate::cpython::targets::{Rules, Target, Version};
use crate::inspect::annotate::mojibake::Mojibake;
use crate::inspect::annotate::remarks;
use crate::inspect::inspection::{ByteSource, Inspection};
use crate::inspect::recipe::Start;
use crate::output::view::View;
use crate::text::unicode::NormalForm;
use crate::text::words::{commas, count};
use crate::text::{self, Class, excerpt, glyph};

/// Only this many code points at the start of a text are searched for grapheme clusters.
const MAX_SEARCHED: usize = 1000;

/// The string's form, its kind, and the character that determined them.
pub fn headline(s: &PyObject) -> String {
    if !s.is_ready() {
        return "A legacy string, not ready: it has no kind yet, and the text is only in wstr."
            .into();
    }
    let name = match s.structure {
        Struct::Ascii => "compact ASCII",
        Struct::Compact => "compact",
        _ => "non-compact",
    };
    let form = format!("A {name} string, {} per character", count(s.kind(), "byte"));
    let widest = s.first_widest().map(|(index, point)| {
        let class = s.class();
        let others = s.points().filter(|point| Class::of(*point) == class).count() - 1;
        let others = if others > 0 {
            format!(" and {}", count(others, "other character"))
        } else {
            String::new()
        };
        format!("because of {} at index {}{others}", glyph(point), commas(index))
    });
    if s.text().is_none() && s.structure != Struct::Unicode {
        return format!("{form}. The caller has not filled it yet.");
    }
    match (s.class(), widest) {
        (Class::Ascii, _) if s.points().next().is_some() => {
            format!("{form}. Every character is ASCII.")
        }
        (_, None) => format!("{form}."),
        (Class::Latin1, Some(widest)) => format!("{form}. Not ASCII {widest}."),
        (_, Some(widest)) => format!("{form}, {widest}."),
    }
}

/// The sizes, followed by remarks about anything unusual in this string.
pub fn size_notes(inspection: &Inspection, s: &PyObject, view: &View) -> Page<'static> {
    let sizes = Sizes::of(s);
    let allocation = [Some(allocation(s, &sizes)), widening(s)].into_iter().flatten();
    let mut lines = vec![total(&sizes), allocation.collect::<Vec<_>>().join(" ")];
    if s.meta.is_singleton {
        lines.push(
            "It is a singleton: chr, indexing and decoding return this one shared object.".into(),
        );
    }
    if s.meta.may_be_preinterned {
        lines.push(
            "The interpreter may have this text interned already, with its own refcount and caches."
                .into(),
        );
    }
    lines.extend(caveat(inspection, s));
    lines.extend(text_remarks(s, view));
    let mut page: Page = lines.into_iter().map(Element::Text).collect();
    let is_plain = inspection.effects().is_empty() && inspection.explanation().is_none();
    if is_plain && matches!(inspection.byte_source, ByteSource::Model(_)) {
        page.extend(newest_release_hint(s).map(Element::Hint));
    }
    page
}

/// A warning if Python code that resembles the title would create a different object.
fn caveat(inspection: &Inspection, s: &PyObject) -> Option<String> {
    let limit = s.target.rules.max_folded_length;
    match &inspection.model_run()?.recipe.start {
        Start::Text(text, Origin::Literal) if text.code_points().len() > limit => Some(format!(
            "This applies to a literal written in full. The compiler folds 'a' * n only up to {} characters; \
             a longer result is created at run time.",
            commas(limit)
        )),
        Start::Text(_, Origin::Subclass) if s.is_subclass() && s.get(Field::Hash) == Some(-1) => {
            Some("Here S receives a string created at run time. If it receives a literal, it copies the literal's cached hash.".into())
        }
        _ => None,
    }
}

pub fn layout_basis(target: &Target) -> &'static str {
    if target.is_verified() { "checked against a real interpreter" } else { "derived from headers" }
}

/// A warning, if the layout of a target was never compared with a real interpreter.
pub fn unverified_layouts(targets: &[Target]) -> Option<Element<'static>> {
    let derived: Vec<_> = targets.iter().copied().filter(|target| !target.is_verified()).collect();
    if derived.is_empty() {
        return None;
    }
    let which = if targets.len() == 1 {
        "This layout".into()
    } else if Target::list(&derived).len() > 160 {
        format!("The layout of {} of these {} builds", derived.len(), targets.len())
    } else {
        format!("The layout of {}", Target::list(&derived))
    };
    Some(Element::Aside(format!(
        "{which} is derived from headers (C source files): it was not checked on a standard build."
    )))
}

/// Why the header's size differs among these targets.
pub fn between_releases(targets: &[Target], view: &View) -> Vec<String> {
    let differ =
        |rule: fn(Rules) -> bool| targets.iter().any(|it| rule(it.rules) != rule(targets[0].rules));
    let last = Version::newest(|rules| rules.has_wstr);
    let fields = if view.is_brief() { "the fields" } else { "wstr and wstr_length, the fields" };
    let api = if view.is_brief() { "interface for extensions" } else { "C API" };
    let reasons = [
        differ(|rules| rules.has_wstr).then(|| {
            format!(
                "After {last} the header is shorter: it no longer has {fields} for a wide form of the text, \
             which an old {api} used."
            )
        }),
        differ(|rules| rules.free_threaded).then(|| {
            "A free-threaded build (t) has a longer header: each object also has an owning thread, \
             a lock and a second reference count."
                .into()
        }),
    ];
    reasons.into_iter().flatten().collect()
}

/// Remarks about properties of this text that a reader might not expect.
pub fn text_remarks(s: &PyObject, view: &View) -> Vec<String> {
    let mut text_remarks = Vec::from_iter(preset_cache(s));
    text_remarks.extend(clusters(s));
    text_remarks.extend(two_spellings(s));
    if let Some(found) = Mojibake::find(s.points()) {
        let more = if view.is_embedded { "The forms view" } else { "--forms" };
        let start: Vec<u32> = s.points().take(100).collect();
        text_remarks.push(format!(
            "{} {more} shows the cause and the repair.",
            remarks::diagnosis(&start, &found)
        ));
    }
    if last_point(s) == Some('\n'.into()) {
        let cause = if view.is_embedded { "" } else { ", which echo adds by default" };
        text_remarks.push(format!(
            "{} ends in a newline{cause}. The length includes it.",
            excerpt(s.points(), 20)
        ));
    }
    text_remarks
}

fn last_point(s: &PyObject) -> Option<u32> {
    let text = s.text()?;
    text.characters().nth(text.characters().count().checked_sub(1)?)?.point
}

/// A remark if the text has the same letter both as one code point and as several.
fn two_spellings(s: &PyObject) -> Option<String> {
    let start: Vec<u32> = s.points().take(MAX_SEARCHED).collect();
    text::clusters(&start).into_iter().find_map(|cluster| {
        let [composed] = s.target.rules.unicode.normalize(cluster, NormalForm::Nfc)[..] else { return None };
        let whole = start.iter().position(|point| *point == composed)?;
        let parts = start.windows(cluster.len()).position(|window| window == cluster)?;
        Some(format!(
            "{} is spelt in two ways here: as the one code point {} at index {whole}, and as {} from index {parts}. The two spellings compare unequal unless you first apply unicodedata.normalize('NFC', s).",
            glyph(composed),
            text::code(composed),
            count(cluster.len(), "code point")
        ))
    })
}

/// A sentence for each of the first few grapheme clusters that have several code points.
pub fn clusters(s: &PyObject) -> Vec<String> {
    const MAX_CLUSTERS: usize = 2;
    let start: Vec<u32> = s.points().take(MAX_SEARCHED).collect();
    text::clusters(&start).into_iter().take(MAX_CLUSTERS).map(remarks::cluster).collect()
}

fn total(sizes: &Sizes) -> String {
    let mut sum = Vec::new();
    if sizes.preheader > 0 {
        sum.push(format!("{} before the object", sizes.preheader));
    }
    sum.extend([format!("{} header", sizes.header), format!("{} data", commas(sizes.data))]);
    for (bytes, name) in
        [(sizes.terminator, "terminator"), (sizes.utf8, "utf8"), (sizes.wstr, "wstr")]
    {
        if bytes > 0 {
            sum.push(format!("{} {name}", commas(bytes)));
        }
    }
    let sum = format!("{} bytes = {}", commas(sizes.sizeof() + sizes.preheader), sum.join(" + "));
    match sizes.overridden {
        Some(size) => format!(
            "It has {sum}. Its class's own __sizeof__ makes sys.getsizeof {}.",
            commas(size)
        ),
        None => format!("sys.getsizeof is {sum}."),
    }
}

pub fn allocation(s: &PyObject, sizes: &Sizes) -> String {
    let bytes = commas(sizes.allocated.bytes);
    let allocator = sizes.allocated.allocator.name();
    let bytes = if s.target.is_debug() { format!("{bytes} with debug guards") } else { bytes };
    let blocks = s.owned_blocks().count() + usize::from(!s.meta.is_static);
    if sizes.allocated.bytes == 0 {
        return "It is static, so nothing is allocated.".into();
    } else if sizes.allocated.is_estimate {
        return format!("{allocator} allocates about {bytes}, an estimate.");
    }
    match blocks {
        1 if s.meta.is_static => {
            format!("The object is static; {allocator} allocates {bytes} for its cache.")
        }
        1 => format!("{allocator} allocates {bytes}."),
        _ => format!("{allocator} allocates {bytes}, in {blocks} blocks."),
    }
}

/// The extra bytes that the widest character causes, compared with ASCII text of the same length.
fn widening(s: &PyObject) -> Option<String> {
    s.max_point()?;
    let length = s.length() as u64;
    let size = |class: Class| match s.structure {
        Struct::Unicode => (length + 1) * class.kind() as u64,
        _ => compact_size(&s.layout, class, length),
    };
    let cost = size(s.class()) - size(Class::Ascii);
    (cost > 0)
        .then(|| format!("An ASCII string of this length is {} smaller.", count(cost, "byte")))
}

/// Why a string of one character can be larger than a string of two.
fn preset_cache(s: &PyObject) -> Option<String> {
    let is_preset =
        s.meta.is_singleton && s.is_set(Field::Utf8) && s.target.rules.singletons_have_utf8;
    is_preset.then(|| {
        let one = excerpt(s.points(), 12);
        let two = excerpt(s.points().chain(s.points()), 12);
        let longer = compact_size(&s.layout, s.class(), 2);
        format!(
            "{one} is larger than {two} ({longer} bytes), because its UTF-8 cache is pre-filled."
        )
    })
}

fn newest_release_hint(s: &PyObject) -> Option<String> {
    let version = Version::newest(|rules| !rules.free_threaded);
    if s.meta.is_singleton || s.structure == Struct::Unicode || !s.target.rules.has_wstr {
        return None;
    }
    let layout = Layout::of(&s.target.with_version(version)?);
    let size = commas(compact_size(&layout, s.class(), s.length() as u64));
    Some(format!(
        "On {version} it is {size} bytes. Try --python {version}, or --explain for the steps."
    ))
}
