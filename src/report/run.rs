//! The page about a snippet: its code, what it prints, its names and objects, and why.

use super::{Card, ListingLine, Page, Piece, deeds, notes, proof};
use crate::cpython::{Appended, Obstacle};
use crate::snippet::{Deed, Did, Glimpse, MAX_SCENES, Mode, Named, Passage, Place, Run};
use crate::text::{preview, printable, shorten};
use crate::view::View;
use crate::words::{commas, count};

/// More lines, objects or sentences than this are folded.
const MOST: usize = 16;
const MOST_ON_A_SLIDE: usize = 7;

pub fn run(run: &Run, view: View) -> Page<'static> {
    let most = view.most(MOST, MOST_ON_A_SLIDE);
    let mut page =
        vec![Piece::Title(title(run)), Piece::Listing(listing(run, None, run.printed.len(), most))];
    page.extend(raises(run).map(Piece::Alert));
    if run.snippet.explains && !run.passages.is_empty() {
        page.push(Piece::Heading("Line by line".into()));
        page.push(Piece::List(
            run.passages.iter().take(MAX_SCENES).map(|it| explain(run, it)).collect(),
        ));
        page.extend(left_out(run.passages.len(), MAX_SCENES, "statement"));
    }
    let scene = run.scene();
    if !scene.is_empty() {
        page.push(Piece::Names(cards(run, &scene[..most.min(scene.len())])));
        page.extend(left_out(scene.len(), most, "object"));
    }
    page.extend(answers(run, most));
    page.extend(costs(run, view));
    page.extend(notes::derived(&[run.target]));
    page.extend(run.verdict.iter().flat_map(proof::verdict));
    if !run.snippet.explains && !view.shows_maps && run.work.is_some() {
        page.push(Piece::Hint(
            "Add --explain to go line by line, or --maps for each object's bytes.".into(),
        ));
    }
    page
}

/// The map of one of a run's objects, and its label.
pub fn object<'a>(object: &'a Named, view: View) -> (Page<'a>, String) {
    let (mut page, names) =
        (super::page(&object.inspection, view), printable(&object.names.join(" = ")));
    if let Some(Piece::Title(title)) = page.first_mut().filter(|_| !names.is_empty()) {
        *title = format!("{names} = {title}");
    }
    (page, if names.is_empty() { "The value".into() } else { shorten(&names, 24) })
}

pub fn title(run: &Run) -> String {
    format!("{} on {}", setting(run), run.target)
}

pub fn setting(run: &Run) -> &'static str {
    match run.snippet.mode {
        Mode::Script => "A script",
        Mode::Repl => "At the prompt",
        Mode::Function => "In a function",
    }
}

pub fn raises(run: &Run) -> Option<String> {
    let (exception, line) = run.exception.as_ref()?;
    let place = line.map_or("CPython".into(), |line| format!("Line {line}"));
    Some(format!("{place} raises {exception}"))
}

/// The code with `marked` pointed out, and the first lines that it `printed`.
pub fn listing(run: &Run, marked: Option<&Place>, printed: usize, most: usize) -> Vec<ListingLine> {
    let source = &run.snippet.source;
    let marked = marked.map_or(0..0, |place| source.line(place.start)..source.line(place.end) + 1);
    let lines = (1..).zip(source.text.lines()).filter(|(_, text)| !text.trim().is_empty());
    let code =
        lines.skip_while(|(number, _)| number + most / 2 < marked.start).map(|(number, text)| {
            ListingLine {
                gutter: number.to_string(),
                text: shorten(&printable(&text.replace('\t', "    ")), 200),
                is_output: false,
                is_marked: marked.contains(&number),
            }
        });
    let verb = |at: usize| if run.values.binary_search(&at).is_ok() { "value" } else { "prints" };
    let output = run.printed[..printed].iter().enumerate().map(|(position, line)| ListingLine {
        gutter: if position > 0 && verb(position - 1) == verb(position) {
            ""
        } else {
            verb(position)
        }
        .into(),
        text: printed_line(line.as_deref(), 200),
        is_output: true,
        is_marked: false,
    });
    [fold(code.collect(), most), fold(output.collect(), most)].concat()
}

pub fn printed_line(line: Option<&str>, columns: usize) -> String {
    line.map_or("(depends on the process)".into(), |line| shorten(&printable(line), columns))
}

/// The first lines and the last.
fn fold(mut lines: Vec<ListingLine>, most: usize) -> Vec<ListingLine> {
    if lines.len() > most {
        let (cut, model) = (most - 2..lines.len() - 1, lines[most - 2].clone());
        let text = format!("… {} more", commas(cut.len()));
        lines.splice(cut, [ListingLine { gutter: String::new(), text, is_marked: false, ..model }]);
    }
    lines
}

pub fn cards(run: &Run, scene: &[Glimpse]) -> Vec<Card> {
    let card = |object: &Glimpse| {
        let text = preview(object.start.iter().copied(), 22);
        Card {
            names: object
                .names
                .iter()
                .take(MOST)
                .map(|name| shorten(&printable(name), 16))
                .collect(),
            text: object.subclass.as_ref().map_or(text.clone(), |class| format!("{class}({text})")),
            size: count(object.getsizeof, "byte"),
            origin: deeds::origin(run, object),
        }
    };
    scene.iter().map(card).collect()
}

/// A statement, and what it did.
pub fn explain(run: &Run, passage: &Passage) -> (String, String) {
    let told = passage.deeds.iter().take(MOST).map(|deed| deeds::deed(run, deed));
    let told: Vec<_> =
        told.chain(passage.answers.iter().take(MOST).map(|it| deeds::answer(run, it))).collect();
    let line = run.snippet.source.line(passage.code.start);
    let detail =
        if told.is_empty() { "No string is made or changed.".into() } else { told.join("\n") };
    (format!("Line {line}: {}", deeds::code(run, &passage.code)), detail)
}

fn answers(run: &Run, most: usize) -> Page<'static> {
    let answers: Vec<_> = run.passages.iter().flat_map(|passage| &passage.answers).collect();
    let mut page: Page =
        answers.iter().take(most).map(|it| Piece::Text(deeds::answer(run, it))).collect();
    page.extend(left_out(answers.len(), most, "answer"));
    page.extend((!answers.is_empty()).then(|| Piece::Aside(deeds::NO_PROMISE.into())));
    page
}

/// What `+` and the decoder cost.
fn costs(run: &Run, view: View) -> Page<'static> {
    let all = || run.passages.iter().flat_map(|passage| &passage.deeds);
    let is_costly = |deed: &&Deed| match deed.did {
        Did::Added(_) => deed.times > 1,
        _ => matches!(deed.did, Did::Decoded { .. }),
    };
    let was_not_asked = |deed: &Deed| {
        deed.times > 1 && matches!(deed.did, Did::Added(Appended::Copied(Obstacle::NotAsked)))
    };
    let work = run.work.filter(|work| work.resizes + work.copies > u64::from(view.is_brief));
    let mut lines =
        Vec::from_iter(work.map(|work| format!("The cost of +: {}.", deeds::work(work))));
    if !run.snippet.explains && !view.is_brief {
        lines.extend(all().filter(is_costly).take(4).map(|deed| deeds::deed(run, deed)));
    }
    lines.extend(all().any(was_not_asked).then(|| deeds::not_asked(run).into()));
    lines.into_iter().map(Piece::Text).collect()
}

fn left_out(all: usize, shown: usize, noun: &str) -> Option<Piece<'static>> {
    (all > shown).then(|| Piece::Aside(format!("Not shown: {}.", count(all - shown, noun))))
}
