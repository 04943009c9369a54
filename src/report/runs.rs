//! One snippet on several targets, and where they differ.

use super::Column::{Number, Prose};
use super::run::{listing, printed_line, setting};
use super::{Page, Piece, Table, deeds, notes};
use crate::snippet::{Run, Work};
use crate::target::Target;
use crate::words::{and, commas};

/// What tells one run from another.
#[derive(PartialEq)]
struct Outcome {
    printed: Vec<Option<String>>,
    raises: Option<String>,
    sharing: Vec<Vec<String>>,
    sizes: Vec<u64>,
    work: Work,
}

/// Takes the runs one at a time, since each may hold much memory.
pub fn runs<E>(runs: impl Iterator<Item = Result<Run, E>>) -> Result<Page<'static>, E> {
    let (mut outcomes, mut answers, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    let mut opening = None;
    for run in runs {
        let run = run?;
        opening.get_or_insert_with(|| (setting(&run), listing(&run, None, 0, 16)));
        file(&mut outcomes, Outcome::of(&run), run.target);
        for answer in run.passages.iter().flat_map(|passage| &passage.answers).take(8) {
            file(&mut answers, (answer.code.start, deeds::answer(&run, answer)), run.target);
        }
        targets.push(run.target);
    }
    let Some((setting, code)) = opening else { return Ok(Vec::new()) };
    let label = |some: &[Target]| Target::label(some, &targets);

    let mut page = vec![
        Piece::Title(format!("{setting} on {}", Target::describe(&targets))),
        Piece::Listing(code),
        Piece::Table(table(&outcomes, label)),
        Piece::Text(differences(&outcomes)),
    ];
    answers.sort_by_key(|((start, _), _)| *start);
    page.extend(answers.iter().map(|((_, words), some)| {
        Piece::Text(if *some == targets {
            words.clone()
        } else {
            format!("On {}, {words}", label(some))
        })
    }));
    page.extend((!answers.is_empty()).then(|| Piece::Aside(deeds::NO_PROMISE.into())));
    page.extend(notes::derived(&targets));
    page.push(Piece::Hint("Name one release to see its names and objects.".into()));
    Ok(page)
}

fn file<T: PartialEq>(groups: &mut Vec<(T, Vec<Target>)>, key: T, target: Target) {
    match groups.iter_mut().find(|(known, _)| *known == key) {
        Some((_, targets)) => targets.push(target),
        None => groups.push((key, vec![target])),
    }
}

fn table(outcomes: &[(Outcome, Vec<Target>)], label: impl Fn(&[Target]) -> String) -> Table {
    let rows = outcomes.iter().map(|(it, targets)| {
        let printed = it.printed.iter().map(|line| printed_line(line.as_deref(), 24));
        let objects = it.sharing.iter().zip(&it.sizes).map(|(names, size)| match &names[..] {
            [] => commas(size),
            _ => format!("{} {}", names.join("="), commas(size)),
        });
        let Work { resizes, copies, bytes_copied } = it.work;
        let words = [label(targets), few(printed.chain(it.raises.clone())), few(objects)];
        [words, [resizes, copies, bytes_copied].map(commas)].concat()
    });
    let columns = [
        Prose("Target"),
        Prose("Prints"),
        Prose("Objects, in bytes"),
        Number("Resizes"),
        Number("Copies"),
        Number("Bytes copied"),
    ];
    let has = |test: fn(&Outcome) -> bool| outcomes.iter().any(|(it, _)| test(it));
    let is_used = [
        true,
        has(|it| !it.printed.is_empty() || it.raises.is_some()),
        has(|it| !it.sizes.is_empty()),
    ];
    let is_used = [is_used, [has(|it| it.work != Work::default()); 3]].concat();
    Table::new(columns, rows).select(&Vec::from_iter((0..columns.len()).filter(|at| is_used[*at])))
}

fn few(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.take(7).collect();
    items.iter_mut().skip(6).for_each(|last| *last = "…".into());
    items.join("; ")
}

fn differences(outcomes: &[(Outcome, Vec<Target>)]) -> String {
    let differ = |test: fn(&Outcome, &Outcome) -> bool| {
        outcomes.iter().any(|(it, _)| test(it, &outcomes[0].0))
    };
    let ways = [
        (differ(|a, b| a.printed != b.printed), "what is printed"),
        (differ(|a, b| a.raises != b.raises), "what is raised"),
        (differ(|a, b| a.sharing != b.sharing), "which names share an object"),
        (differ(|a, b| a.sharing == b.sharing && a.sizes != b.sizes), "the objects' sizes"),
        (differ(|a, b| a.work != b.work), "the cost of +"),
    ];
    match and(ways.iter().filter(|(differs, _)| *differs).map(|(_, way)| way)) {
        ways if ways.is_empty() => "They all agree.".into(),
        ways => format!("They differ in {ways}."),
    }
}

impl Outcome {
    fn of(run: &Run) -> Outcome {
        let (sharing, sizes) = run.scene().into_iter().map(|it| (it.names, it.getsizeof)).unzip();
        let raises = run.exception().map(|exception| format!("raises {exception}"));
        Outcome { printed: run.printed.clone(), raises, sharing, sizes, work: run.work() }
    }
}
