//! Several strings or several targets in one table.

use super::Column::{self, Name, Number, Prose};
use super::diagrams::{ScaleBar, ScaleDiagram, Segment};
use super::labels::both_ends;
use super::lookalikes::Lookalikes;
use super::side_by_side::side_by_side;
use super::{BoxRow, Element, Page, Table, brief, notes, scale, subject};
use crate::cpython::Step;
use crate::cpython::layout::Field;
use crate::cpython::memory::{PyObject, Snapshot};
use crate::cpython::targets::{Immortality, Target};
use crate::inspect::annotate::Facts;
use crate::inspect::inspection::Inspection;
use crate::output::report::rows::Role;
use crate::output::view::{Part, SlideDetail, View};
use crate::text::words::{and, commas, count, disambiguate};
use crate::text::{describe, glyph, is_escaped};

/// Every format except JSON stops after this many rows, and SVG and HTML after this many maps.
pub const MAX_ROWS: usize = 200;

/// The maximum number of remarks below the table. More would distract from it.
const MAX_REMARKS: usize = 10;

/// The maximum number of results that are drawn. With more, the page has a table instead.
pub const MAX_BOX_ROWS: usize = 4;

/// In a bar of more bytes than this, the cell of a one-byte character is too narrow to label.
const MAX_BYTES_WITH_CELLS: u64 = 120;

/// Collects results without keeping their characters.
#[derive(Default)]
pub struct Comparison {
    /// For each string, its distinct results.
    strings: Vec<Vec<Entry>>,
    targets: Vec<Target>,
    /// Snapshots of the first three results, which is enough to know whether there are exactly two.
    snapshots: Vec<Option<Snapshot>>,
    steps: Vec<String>,
    remarks: Vec<String>,
    lookalikes: Lookalikes,
}

#[derive(Clone)]
struct Entry {
    subject: String,
    targets: Vec<Target>,
    /// What CPython raises, if it does.
    result: Result<Facts, String>,
    /// `None` unless a step interned the string.
    lifetime: Option<Lifetime>,
    /// `None` after the first `MAX_BOX_ROWS` entries, and in a view that shows a table.
    drawing: Option<Drawing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lifetime {
    Mortal,
    Immortal,
    /// The interpreter may have interned the text already, and made it immortal.
    Unknown,
}

impl Lifetime {
    fn name(self) -> &'static str {
        match self {
            Lifetime::Mortal => "mortal",
            Lifetime::Immortal => "immortal",
            Lifetime::Unknown => "mortal or immortal",
        }
    }
}

/// The figures of one result, for the brief view and for slides.
#[derive(Clone)]
struct Drawing {
    box_row: BoxRow,
    segments: Vec<Segment>,
    why: String,
}

impl Drawing {
    /// Headers of the same size may have different fields. The bar then shows the header as a whole.
    fn merge(&mut self, s: &PyObject) {
        let parts = |bar: &[Segment]| bar.iter().map(|it| (it.part, it.size)).collect::<Vec<_>>();
        if parts(&self.segments) != parts(&scale::detailed(s)) {
            self.segments = scale::outline(s);
        }
    }
}

impl Comparison {
    /// Begins the results of another string.
    pub fn next_string(&mut self) {
        self.strings.push(Vec::new());
    }

    pub fn add(&mut self, inspection: &Inspection, view: &View) {
        let target = inspection.target;
        let object = inspection.result();
        let subject = subject(inspection, both_ends);
        let result = match object {
            Some(s) => {
                let facts = Facts::of(s);
                let build = inspection.model_run();
                let omitted = build.map_or(0, |build| build.recipe.omitted.utf8);
                Ok(Facts { utf8: facts.utf8.map(|size| size + omitted), ..facts })
            }
            None => Err(and(inspection.exception())),
        };
        let raised = result.as_ref().err().map(|exception| format!("{subject} raises {exception}"));
        let text_remarks = object.into_iter().flat_map(|s| notes::text_remarks(s, view));
        for remark in raised.into_iter().chain(text_remarks) {
            if self.remarks.len() < MAX_REMARKS && !self.remarks.contains(&remark) {
                self.remarks.push(remark);
            }
        }
        if !self.targets.contains(&target) {
            self.targets.push(target);
        }
        if self.snapshots.len() < 3 {
            self.snapshots.push(object.map(Snapshot::of));
        }
        if inspection.effects().len() > self.steps.len() {
            self.steps =
                inspection.effects().iter().map(|effect| effect.step.to_string()).collect();
        }
        if let Some(text) = object.and_then(PyObject::text) {
            self.lookalikes.add(text.points(), target.rules.unicode);
        }
        // The playground shows a table, so a slide exported from it has a table too.
        let is_drawn = view.is_brief() || view.is_slide() && !view.is_embedded;
        let drawing = match object {
            Some(s) if is_drawn && self.rows() < MAX_BOX_ROWS => {
                let segments = if view.is_brief() { scale::outline(s) } else { scale::detailed(s) };
                Some(Drawing {
                    box_row: brief::box_row(s, view),
                    segments,
                    why: brief::why_this_width(s),
                })
            }
            _ => None,
        };
        let Some(entries) = self.strings.last_mut() else { return };
        // A free-threaded header has different fields, even where its size happens to be the same.
        let is_alike = |it: &Target| it.rules.free_threaded == target.rules.free_threaded;
        let lifetime = lifetime(inspection);
        let is_same = |entry: &&mut Entry| {
            entry.result == result && entry.lifetime == lifetime && is_alike(&entry.targets[0])
        };
        match entries.iter_mut().find(is_same) {
            Some(entry) => {
                entry.targets.push(target);
                if let Some((drawing, s)) = entry.drawing.as_mut().zip(object) {
                    drawing.merge(s);
                }
            }
            None => {
                entries.push(Entry { subject, targets: vec![target], result, lifetime, drawing })
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.strings.iter().map(Vec::len).sum()
    }

    /// Remarks about strings that look the same but are not equal.
    pub fn lookalikes(&self) -> Page<'static> {
        self.lookalikes.remarks.iter().cloned().map(Element::Text).collect()
    }

    pub fn page(&self, view: &View) -> Page<'static> {
        let entries = self.entries();
        let mut page = vec![Element::Title(self.title(&entries, view))];
        // A table needs less space than a bar for each result.
        let diagram =
            self.diagram(&entries, view).filter(|_| view.slide_detail > SlideDetail::Minimal);
        let is_drawn = diagram.is_some();
        page.extend(diagram.unwrap_or_else(|| vec![Element::Table(self.table(&entries, view))]));
        if is_drawn && !view.is_slide() {
            page.extend(self.characters(&entries));
        }
        if !view.is_brief()
            && entries.iter().any(|entry| entry.lifetime == Some(Lifetime::Immortal))
        {
            page.push(Element::Text(
                "A mortal string is freed when its last reference is removed. An immortal one is never freed."
                    .into(),
            ));
        }
        page.extend(self.lookalikes());
        page.extend(notes::between_releases(&self.targets, view).into_iter().map(Element::Text));
        if view.is_brief() {
            let wide = entries
                .iter()
                .filter(|it| it.result.as_ref().is_ok_and(|it| it.first_widest.is_some()));
            let mut why: Vec<_> = wide.filter_map(|it| Some(&it.drawing.as_ref()?.why)).collect();
            why.dedup();
            if self.targets.len() == 1 && entries.len() <= MAX_BOX_ROWS {
                page.extend(why.into_iter().cloned().map(Element::Text));
            }
            page.extend(self.remarks.iter().cloned().map(Element::Text));
            page.extend(notes::unverified_layouts(&self.targets));
        } else if !is_drawn {
            page.extend(self.details(&entries));
        }
        page
    }

    fn entries(&self) -> Vec<Entry> {
        let subjects = self.strings.iter().filter_map(|it| Some(it.first()?.subject.clone()));
        let strings = self.strings.iter().zip(disambiguate(&subjects.collect::<Vec<_>>()));
        let named = strings.flat_map(|(entries, subject)| {
            entries.iter().map(move |entry| Entry { subject: subject.clone(), ..entry.clone() })
        });
        named.take(MAX_ROWS).collect()
    }

    /// The results drawn to one scale. `None` unless every result has a drawing.
    fn diagram(&self, entries: &[Entry], view: &View) -> Option<Page<'static>> {
        let row = |entry: &Entry| {
            let size = count(entry.result.as_ref().ok()?.sizes.getsizeof(), "byte");
            let lifetime =
                entry.lifetime.map(|it| format!(", and is {}", it.name())).unwrap_or_default();
            let caption = format!("{} takes {size}{lifetime}", self.name(entry));
            Some(ScaleBar { caption, segments: entry.drawing.as_ref()?.segments.clone() })
        };
        let mut diagram = ScaleDiagram::of_bytes(entries.iter().map(row).collect::<Option<_>>()?);
        // A slide has no boxes for the characters, so it must show them in the bars.
        if view.is_slide() && diagram.longest() > MAX_BYTES_WITH_CELLS {
            for (bar, entry) in diagram.rows.iter_mut().zip(entries) {
                label_data(bar, &entry.subject);
            }
        }
        Some(vec![Element::ScaleDiagram(diagram)])
    }

    /// The bytes of each string's characters, which do not fit in the scale diagram.
    fn characters(&self, entries: &[Entry]) -> Page<'static> {
        let mut entries: Vec<&Entry> = entries.iter().collect();
        if Target::share_a_platform(&self.targets) {
            entries.dedup_by_key(|entry| &entry.subject);
        }
        let box_row = |entry: &&Entry| {
            let mut box_row = entry.drawing.as_ref()?.box_row.clone();
            box_row.tiles.retain(|item| matches!(item.role, Role::Data | Role::Terminator));
            let name = if entries.len() == self.strings.len() {
                entry.subject.clone()
            } else {
                self.name(entry)
            };
            Some(Element::BoxRow(BoxRow { subject: format!("The data of {name}"), ..box_row }))
        };
        let kinds = entries.iter().flat_map(|it| &it.result).map(|facts| facts.kind);
        let legend = self.targets.last().map(|target| brief::legend(kinds, target));
        entries.iter().filter_map(box_row).chain(legend).collect()
    }

    fn name(&self, entry: &Entry) -> String {
        match self.targets.len() {
            1 => entry.subject.clone(),
            _ => format!("{} on {}", entry.subject, self.label(&entry.targets)),
        }
    }

    fn details(&self, entries: &[Entry]) -> Page<'static> {
        let mut page = Vec::new();
        let facts = || entries.iter().filter_map(|entry| entry.result.as_ref().ok());
        if let ([_], Some(Facts { utf8: Some(utf8), .. })) = (&self.strings[..], facts().next()) {
            page.push(Element::Text(format!(
                "In UTF-8 the text would take {}.",
                count(utf8, "byte")
            )));
        }
        page.extend(self.remarks.iter().cloned().map(Element::Text));
        if facts().any(|facts| facts.sizes.allocated.is_estimate) {
            page.push(Element::Aside("~ marks an estimate.".into()));
        }
        if facts().any(|facts| facts.sizes.allocated.bytes == 0) {
            page.push(Element::Aside(
                "0 allocated means a static singleton, which is part of the interpreter.".into(),
            ));
        }
        page.extend(notes::unverified_layouts(&self.targets));
        if let [Some(left), Some(right)] = &self.snapshots[..] {
            let names = match &self.targets[..] {
                [a, b] => [a, b].map(|target| self.label(&[*target])),
                _ => [0, 1].map(|side| entries[side].subject.clone()),
            };
            page.push(Element::Heading("Field by field".into()));
            page.push(Element::Table(side_by_side(names, left, right)));
        }
        page.push(Element::Hint("Add --maps to see the bytes of each result.".into()));
        page
    }

    fn title(&self, entries: &[Entry], view: &View) -> String {
        let title_subject = match entries {
            [first, ..] if self.strings.len() == 1 => first.subject.clone(),
            _ => count(self.strings.len(), "string"),
        };
        let targets = view.name_of(&self.targets);
        let after = if self.steps.is_empty() {
            String::new()
        } else {
            format!(", after {}", and(&self.steps))
        };
        format!("{title_subject} on {targets}{after}")
    }

    fn table(&self, entries: &[Entry], view: &View) -> Table {
        let subjects = entries.iter().map(|entry| entry.subject.clone());
        let targets = entries.iter().map(|entry| self.label(&entry.targets));
        let mut table = if self.strings.len() == 1 {
            Table::of_column(Prose("Target"), targets.clone())
        } else {
            Table::of_column(Name("String"), subjects)
        };
        if self.strings.len() > 1 && self.targets.len() > 1 {
            table.add_column(Prose("Target"), targets);
            table.label_columns = 2;
        }

        // A result that is an exception has "raises" in its first numeric column. The others are
        // empty.
        let header = |entry: &Entry| {
            entry.result.as_ref().map_or("raises".into(), |facts| facts.sizes.header.to_string())
        };
        table.add_column(Number("Header"), entries.iter().map(header));
        let mut add = |column: Column<&str>, cell: fn(&Facts) -> String| {
            table.add_column(
                column,
                entries.iter().map(|entry| entry.result.as_ref().map(cell).unwrap_or_default()),
            );
        };
        add(Number(if view.is_brief() { "Bytes each" } else { "Kind" }), |facts| {
            facts.kind.to_string()
        });
        add(Name("Widest"), |facts| {
            facts.widest.map_or("none".into(), |widest| widest_cell(widest.point))
        });
        if self.strings.len() > 1 && !view.is_brief() {
            add(Number("UTF-8"), |facts| facts.utf8.map_or("none".into(), commas));
        }
        add(Number(if view.is_brief() { "Total" } else { "getsizeof" }), |facts| {
            commas(facts.sizes.getsizeof())
        });
        if !view.is_brief() {
            add(Number("Allocated"), |Facts { sizes, .. }| {
                format!(
                    "{}{}",
                    if sizes.allocated.is_estimate { "~" } else { "" },
                    commas(sizes.allocated.bytes)
                )
            });
        }

        if entries.iter().any(|entry| entry.lifetime.is_some()) {
            let lifetimes =
                entries.iter().map(|entry| entry.lifetime.map_or("no", Lifetime::name).to_string());
            table.add_column(Prose("Interned"), lifetimes);
        }

        let bars = entries.iter().map(|entry| {
            let mut bar = entry.result.as_ref().map_or(Vec::new(), bar);
            bar.retain(|(role, _)| !view.is_brief() || *role != Role::Padding);
            bar
        });
        let key = [
            (Role::Object, "header"),
            (Role::Data, "data"),
            (Role::Cache, "caches"),
            (Role::Padding, "rounding"),
        ];
        table.with_bars(bars.collect()).with_key(&key)
    }

    fn label(&self, targets: &[Target]) -> String {
        Target::label(targets, &self.targets)
    }
}

/// Replaces the cells of a bar's characters by a label with the text.
fn label_data(bar: &mut ScaleBar, text: &str) {
    for data in bar.segments.iter_mut().filter(|it| it.part == Some(Part::Data)) {
        data.label = format!("data {text}");
        data.cells.clear();
    }
}

/// Whether the string can be freed, if a step interned it.
fn lifetime(inspection: &Inspection) -> Option<Lifetime> {
    let s = inspection.result()?;
    if !inspection.effects().iter().any(|effect| effect.step == Step::Intern)
        || !s.is_set(Field::Interned) && !s.meta.may_be_preinterned
    {
        return None;
    }
    Some(if s.is_immortal() {
        Lifetime::Immortal
    } else if s.meta.may_be_preinterned && s.target.rules.immortality != Immortality::None {
        Lifetime::Unknown
    } else {
        Lifetime::Mortal
    })
}

pub fn truncation_note() -> Element<'static> {
    let advice = "Use --summary for totals, or --json for every string.";
    Element::Text(format!(
        "The output stops after {MAX_ROWS} results, and the rest of the input is not read. {advice}"
    ))
}

/// An escape already shows the code point. After a glyph, the `U` of `U+…` also stops a
/// right-to-left letter from reordering the numbers that follow.
fn widest_cell(point: u32) -> String {
    if is_escaped(point) { glyph(point) } else { describe(point) }
}

fn bar(Facts { sizes, kind, .. }: &Facts) -> Vec<(Role, u64)> {
    // Until a string is ready, its wstr is its data.
    let (text, cache) = if *kind == 0 { (sizes.wstr, 0) } else { (0, sizes.wstr) };
    vec![
        (Role::Object, sizes.preheader + sizes.header),
        (Role::Data, sizes.data + sizes.terminator + text),
        (Role::Cache, sizes.utf8 + cache),
        (Role::Padding, sizes.allocated.bytes.saturating_sub(sizes.getsizeof())),
    ]
}
