//! One snippet on several targets, and where they differ.

use super::{MAX_LISTED, listing, mode_label, reasons};
use crate::cpython::targets::Target;
use crate::output::report::Column::{self, Number, Prose};
use crate::output::report::presentation::MAX_SENTENCES_ON_SLIDE;
use crate::output::report::{Element, Page, Table, notes};
use crate::output::view::View;
use crate::snippet::run::Run;
use crate::snippet::trace::Work;
use crate::text::words::{and, commas};
use crate::text::{Span, printable, shorten};

/// A slide also needs space for the table.
const MAX_SLIDE_LINES: usize = 12;

/// The results by which runs are compared.
#[derive(PartialEq)]
struct RunSummary {
    printed: Vec<String>,
    raises: Option<String>,
    sharing: Vec<Vec<String>>,
    sizes: Vec<u64>,
    work: Work,
}

/// Something that some targets have in common.
struct Group<T> {
    shared: T,
    targets: Vec<Target>,
}

/// Consumes the runs one at a time, because each may use a lot of memory.
pub fn releases<E>(
    runs: impl Iterator<Item = Result<Run, E>>,
    view: &View,
) -> Result<Page<'static>, E> {
    let mut outcomes = Vec::new();
    let mut targets = Vec::new();
    let mut identities: Vec<Group<(Span, String)>> = Vec::new();
    let mut heading = None;
    let max_lines = if view.is_slide() { MAX_SLIDE_LINES } else { MAX_LISTED };
    for run in runs {
        let run = run?;
        heading.get_or_insert_with(|| {
            (
                mode_label(&run.snippet),
                listing::code_lines(&run.snippet.source, None, max_lines, view),
            )
        });
        add_to_group(&mut outcomes, RunSummary::of(&run), run.target);
        for reason in run.reasons.iter().filter(|it| reasons::causes(it).is_some()).take(8) {
            add_to_group(&mut identities, (reason.span, reason.text()), run.target);
        }
        targets.push(run.target);
    }
    let Some((mode_label, code)) = heading else { return Ok(Vec::new()) };
    let label = |subset: &[Target]| Target::label(subset, &targets);

    let mut page = vec![
        Element::Title(format!("{mode_label} on {}", view.name_of(&targets))),
        Element::Listing(code),
        Element::Table(table(&outcomes, label)),
    ];
    // A slide has space for only two sentences, and the table already shows what differs.
    if !view.is_slide() || identities.len() < MAX_SENTENCES_ON_SLIDE {
        page.push(Element::Text(differences(&outcomes)));
    }
    identities.sort_by_key(|Group { shared: (span, _), .. }| *span);
    let limit = if view.is_slide() { MAX_SENTENCES_ON_SLIDE } else { identities.len() };
    let has_groups = identities.iter().any(|group| group.targets != targets);
    for Group { shared: (_, sentence), targets: subset } in identities.iter().take(limit) {
        if has_groups {
            page.push(Element::Heading(format!("On {}", label(subset))));
        }
        page.push(Element::Text(sentence.clone()));
    }
    if !identities.is_empty() {
        page.push(Element::Aside(reasons::IDENTITY_ADVICE.into()));
    }
    page.extend(notes::unverified_layouts(&targets));
    page.push(Element::Hint("Select one release to see its names and objects.".into()));
    Ok(page)
}

fn add_to_group<T: PartialEq>(groups: &mut Vec<Group<T>>, shared: T, target: Target) {
    match groups.iter_mut().find(|group| group.shared == shared) {
        Some(group) => group.targets.push(target),
        None => groups.push(Group { shared, targets: vec![target] }),
    }
}

/// A column that would be empty in every row is left out.
fn table(groups: &[Group<RunSummary>], label: impl Fn(&[Target]) -> String) -> Table {
    let mut table =
        Table::of_column(Prose("Target"), groups.iter().map(|group| label(&group.targets)));
    let outcomes = || groups.iter().map(|group| &group.shared);
    let mut add = |column: Column<&str>, cell: fn(&RunSummary) -> String| {
        table.add_column(column, outcomes().map(cell))
    };
    if outcomes().any(|it| !it.printed.is_empty() || it.raises.is_some()) {
        add(Prose("Prints"), |it| {
            join_first(
                it.printed
                    .iter()
                    .map(|line| shorten(&printable(line), 24))
                    .chain(it.raises.clone()),
            )
        });
    }
    if outcomes().any(|it| !it.sizes.is_empty()) {
        add(Prose("Objects, in bytes"), |it| {
            join_first(it.sharing.iter().zip(&it.sizes).map(|(names, size)| {
                if names.is_empty() {
                    commas(size)
                } else {
                    format!("{}: {}", printable(&names.join(" = ")), commas(size))
                }
            }))
        });
    }
    if outcomes().any(|it| it.work != Work::default()) {
        add(Number("Resizes"), |it| commas(it.work.resizes));
        add(Number("Copies"), |it| commas(it.work.copies));
        add(Number("Bytes copied"), |it| commas(it.work.bytes_copied));
    }
    table
}

fn join_first(items: impl Iterator<Item = String>) -> String {
    const MAX_SHOWN: usize = 6;
    let mut items: Vec<_> = items.take(MAX_SHOWN + 1).collect();
    if let Some(extra) = items.get_mut(MAX_SHOWN) {
        *extra = "…".into();
    }
    items.join("; ")
}

fn differences(groups: &[Group<RunSummary>]) -> String {
    let differ = |test: fn(&RunSummary, &RunSummary) -> bool| {
        groups.iter().any(|group| test(&group.shared, &groups[0].shared))
    };
    let mut differences = Vec::new();
    for (differs, difference) in [
        (differ(|a, b| a.printed != b.printed), "what is printed"),
        (differ(|a, b| a.raises != b.raises), "what is raised"),
        (differ(|a, b| a.sharing != b.sharing), "which names share an object"),
        (differ(|a, b| a.sharing == b.sharing && a.sizes != b.sizes), "the objects' sizes"),
        (differ(|a, b| a.work != b.work), "the cost of +"),
    ] {
        if differs {
            differences.push(difference);
        }
    }
    if differences.is_empty() {
        "All of these targets give the same results.".into()
    } else {
        format!("The targets differ in {}.", and(differences))
    }
}

impl RunSummary {
    fn of(run: &Run) -> RunSummary {
        RunSummary {
            printed: listing::shown(run, &run.output),
            raises: run.exception().map(|exception| {
                format!("raises {}", shorten(&printable(&exception.to_string()), 200))
            }),
            sharing: run.objects.iter().map(|object| object.names.clone()).collect(),
            sizes: run.objects.iter().filter_map(|object| object.inspection.getsizeof()).collect(),
            work: run.work(),
        }
    }
}
