//! The three structs of `str`, each nested in the next, on one target or on two side by side.

mod bit_fields;

use super::diagrams::{Layer, Member, NestedStructs};
use super::rows::{Role, label_of};
use super::{Element, Page, diagnosis, map, notes, subject};
use crate::cpython::layout::{Field, Layout, Slot, Struct};
use crate::cpython::targets::Target;
use crate::inspect::inspection::Inspection;
use crate::output::view::View;
use crate::text::preview;
use crate::text::words::{and, count};

/// A string, and the struct that it has on one target.
pub struct StructSample {
    pub target: Target,
    subject: String,
    structure: Struct,
}

/// Targets that have the same layout.
pub struct LayoutGroup {
    pub targets: Vec<Target>,
    pub layout: Layout,
}

impl StructSample {
    pub fn of(inspection: &Inspection) -> Option<StructSample> {
        let subject = subject(inspection, |s| preview(s.points(), 16));
        Some(StructSample {
            target: inspection.target,
            subject,
            structure: inspection.valid_object()?.structure,
        })
    }
}

impl LayoutGroup {
    pub fn group(targets: &[Target]) -> Vec<LayoutGroup> {
        let mut groups: Vec<LayoutGroup> = Vec::new();
        for target in targets {
            let layout = Layout::of(target);
            let is_big_endian = target.machine().big_endian;
            let has_same_layout = |it: &&mut LayoutGroup| {
                it.layout == layout && it.targets[0].machine().big_endian == is_big_endian
            };
            match groups.iter_mut().find(has_same_layout) {
                Some(group) => group.targets.push(*target),
                None => groups.push(LayoutGroup { targets: vec![*target], layout }),
            }
        }
        groups
    }
}

pub fn page(targets: &[Target], samples: &[StructSample], view: &View) -> Page<'static> {
    let mut page = vec![Element::Title(title(targets, view))];
    let name = |group: &LayoutGroup| Target::label(&group.targets, targets);
    match &LayoutGroup::group(targets)[..] {
        [only] => {
            page.push(Element::NestedStructs(vec![diagram(only, String::new(), samples, None)]));
            page.extend(sentences(only, samples).into_iter().map(Element::Text));
            if !view.is_slide() {
                page.push(Element::Heading("The bit-fields of state".into()));
                page.push(Element::Table(bit_fields::table(only)));
                page.push(Element::Aside(bit_fields::FORMULA.into()));
            }
        }
        [old, new] => {
            let left = diagram(old, name(old), samples, Some(ComparedWith::Later(&new.layout)));
            let right = diagram(new, name(new), samples, Some(ComparedWith::Earlier(&old.layout)));
            let differences = bit_fields::differences(old, new, &name(new));
            let table = bit_fields::table_of_two([old, new], [&name(old), &name(new)]);
            // A slide has space for one figure, so it gets the one that shows a difference.
            let has_same_members = offsets(&old.layout) == offsets(&new.layout);
            if !view.is_slide() || !has_same_members {
                page.push(Element::NestedStructs(vec![left, right]));
                page.push(Element::Text(changes(
                    &old.layout,
                    &new.layout,
                    [&name(old), &name(new)],
                )));
            }
            if old.targets[0].rules.has_wstr != new.targets[0].rules.has_wstr {
                page.push(Element::Text(
                    "wstr pointed to the text in wchar_t, for an old C API: to a copy, or to the data itself if that had the same width.".into(),
                ));
            }
            if !view.is_slide() || has_same_members {
                page.push(Element::Heading("The bit-fields of state".into()));
                page.push(Element::Table(table));
                page.extend(differences.into_iter().map(Element::Text));
                page.push(Element::Aside(bit_fields::FORMULA.into()));
            }
        }
        many => {
            let diagram = |it| Element::NestedStructs(vec![diagram(it, name(it), samples, None)]);
            if !view.is_slide() {
                page.extend(many.iter().map(diagram));
            }
            page.push(Element::Heading(
                "The bit-fields of state, each as byte, mask and shift".into(),
            ));
            page.push(Element::Table(bit_fields::table_of_many(many, targets)));
            page.push(Element::Aside(bit_fields::FORMULA.into()));
        }
    }
    page.extend(notes::unverified_layouts(targets));
    if targets.len() == 1 {
        page.push(Element::Hint(
            "Try --structs=c for declarations, or -p 3.11,3.12 for two side by side.".into(),
        ));
    }
    page
}

/// Why no struct is marked for a string: its faults, or the exception that was raised.
pub fn why_unmarked(inspection: &Inspection) -> Page<'static> {
    let mut page = diagnosis::page(inspection);
    page.extend(inspection.exception().map(map::raises).map(Element::Alert));
    let subject = subject(inspection, |s| preview(s.points(), 16));
    page.push(Element::Text(format!("No struct is marked for {subject}.")));
    page
}

pub fn title(targets: &[Target], view: &View) -> String {
    format!("The structs of str on {}", view.name_of(targets))
}

/// The layout with which a diagram is compared.
#[derive(Clone, Copy)]
enum ComparedWith<'a> {
    Earlier(&'a Layout),
    Later(&'a Layout),
}

fn diagram(
    group: &LayoutGroup,
    caption: String,
    samples: &[StructSample],
    compared_with: Option<ComparedWith>,
) -> NestedStructs {
    let layout = &group.layout;
    let layer = |structure: Struct| {
        let size = layout.size_of(structure);
        let has_this_struct =
            |it: &&StructSample| it.target == group.targets[0] && it.structure == structure;
        let selected: Vec<_> =
            samples.iter().filter(has_this_struct).map(|it| &it.subject).collect();
        let followed_by = match (structure, selected.first()) {
            (Struct::Ascii | Struct::Compact, Some(first)) => {
                Some(format!("{first} starts at {size}"))
            }
            (Struct::Ascii, None) => Some(format!("ASCII characters start at {size}")),
            (Struct::Compact, None) => Some(format!("other characters start at {size}")),
            _ => None,
        };
        Layer {
            name: structure.name(),
            size: count(size, "byte"),
            members: layout
                .own_members(structure)
                .map(|slot| member(slot, compared_with))
                .collect(),
            followed_by: followed_by.filter(|_| compared_with.is_none()),
            is_marked: !selected.is_empty(),
        }
    };
    NestedStructs {
        caption,
        word: group.targets[0].word(),
        layers: Struct::OF_STR.map(layer).into(),
    }
}

fn member(slot: &Slot, compared_with: Option<ComparedWith>) -> Member {
    let offset_in = |other: &Layout| other.slot(Struct::Unicode, slot.field).map(Slot::offset);
    let change = match compared_with.filter(|_| slot.field != Field::Padding) {
        Some(ComparedWith::Later(other)) if offset_in(other).is_none() => Some("(removed)".into()),
        Some(ComparedWith::Earlier(other)) => match offset_in(other) {
            None => Some("(new)".into()),
            Some(offset) => (offset != slot.offset()).then(|| format!("(was at {offset})")),
        },
        _ => None,
    };
    Member {
        role: Role::of(slot),
        offset: slot.offset(),
        size: slot.size(),
        c_type: slot.c_type,
        name: label_of(slot),
        change,
    }
}

fn sentences(group: &LayoutGroup, samples: &[StructSample]) -> Vec<String> {
    let start = group.layout.size_of(Struct::Ascii);
    let legacy = if group.targets[0].rules.has_wstr { " or a legacy string" } else { "" };
    let mut sentences = vec![
        format!(
            "An ASCII string is only a PyASCIIObject. It has no utf8_length, because its characters, which start at offset {start}, are valid UTF-8 already."
        ),
        format!(
            "Any other text follows a PyCompactUnicodeObject. Only a subclass's instance{legacy} is a whole PyUnicodeObject, whose data points to a block of its own."
        ),
    ];
    let selected = samples.iter().filter(|it| it.target == group.targets[0]);
    let selected = and(selected.map(|it| format!("{} is a {}", it.subject, it.structure.name())));
    if !selected.is_empty() {
        sentences.insert(0, selected + ".");
    }
    sentences
}

fn offsets(layout: &Layout) -> Vec<(Field, usize)> {
    let members = layout.members(Struct::Unicode).filter(|slot| slot.field != Field::Padding);
    members.map(|slot| (slot.field, slot.offset())).collect()
}

fn changes(old: &Layout, new: &Layout, [old_name, new_name]: [&str; 2]) -> String {
    let only_in = |these: &Layout, others: &Layout| {
        let all = these.members(Struct::Unicode).chain(&these.state_bits);
        let selected = all.filter(|it| {
            it.field != Field::Padding && others.slot(Struct::Unicode, it.field).is_none()
        });
        let name = |slot: &Slot| {
            if slot.size() == 0 {
                format!("the {} bit", slot.field.name())
            } else {
                slot.field.name().into()
            }
        };
        and(selected.map(name))
    };
    let (removed, added) = (only_in(old, new), only_in(new, old));
    let mut parts = Vec::new();
    if !removed.is_empty() {
        parts.push(format!("lacks {removed}"));
    }
    if !added.is_empty() {
        parts.push(format!("adds {added}"));
    }
    let fields =
        if parts.is_empty() { "declares the same members".into() } else { parts.join(", and ") };
    let starts = |structure| match (old.size_of(structure), new.size_of(structure)) {
        (before, after) if before == after => format!("at {after} on both"),
        (before, after) => format!("at {after} instead of {before}"),
    };
    format!(
        "Compared with {old_name}, {new_name} {fields}. ASCII text starts {}, and other text {}.",
        starts(Struct::Ascii),
        starts(Struct::Compact)
    )
}
