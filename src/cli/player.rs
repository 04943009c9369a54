//! `--step`: the explanation in the terminal, one key press at a time.

use std::io::{self, Write};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};

use super::output::Output;
use crate::Error;
use crate::output::answer::Failure;
use crate::output::render::Terminal;
use crate::output::report::{Element, Page, Playback};

const KEYS: &str = "→ next   ← back   ↑↓ scroll   q quit   ▸ this step   ?? uninitialised";
/// The lines reserved for a step's text, so that the map does not move between steps.
const TEXT_HEIGHT: usize = 6;

pub fn check(out: &Output) -> Result<(), Error> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if out.is_terminal && !is_dumb { Ok(()) } else { Err(no_terminal()) }
}

fn no_terminal() -> Error {
    Error::Input("--step needs a terminal. Use --explain to print the same steps".into())
}

pub fn play(playback: &Playback, out: &mut Output) -> Result<(), Failure> {
    if playback.steps.is_empty() {
        return Err(Error::Input("there is nothing to step through".into()).into());
    }

    #[cfg(unix)]
    let _subscription = restore_on_signals()?;
    terminal::enable_raw_mode().map_err(|_| no_terminal())?;
    let played =
        execute!(out, EnterAlternateScreen, cursor::Hide).and_then(|()| handle_keys(playback, out));
    Ok(played.and(restore(out))?)
}

fn restore(out: &mut impl Write) -> io::Result<()> {
    execute!(out, cursor::Show, LeaveAlternateScreen).and(terminal::disable_raw_mode())
}

#[cfg(unix)]
fn restore_on_signals() -> io::Result<crate::host::signals::Subscription> {
    use std::os::fd::AsFd;

    use crate::host::signals;

    // The handler needs its own handle, because the main thread holds the lock on standard output.
    let mut screen = std::fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    signals::subscribe(move |event| {
        if event == signals::Event::Terminate {
            restore(&mut screen).ok();
        }
    })
}

fn handle_keys(playback: &Playback, out: &mut Output) -> io::Result<()> {
    let last = playback.steps.len() - 1;
    let mut step = 0;
    let mut scroll = Scroll { top: 0, follows_marks: true };
    loop {
        draw(playback.pages(step), &mut scroll, out)?;
        let Event::Key(key) = event::read()? else { continue };
        if key.kind == KeyEventKind::Release {
            continue;
        }
        let before = step;
        match key.code {
            KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Ok(());
            }
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(()),
            KeyCode::Right
            | KeyCode::PageDown
            | KeyCode::Enter
            | KeyCode::Char(' ' | 'n' | 'l') => step = last.min(step + 1),
            KeyCode::Left
            | KeyCode::PageUp
            | KeyCode::Backspace
            | KeyCode::Char('b' | 'p' | 'h') => step = step.saturating_sub(1),
            KeyCode::Home => step = 0,
            KeyCode::End => step = last,
            KeyCode::Down | KeyCode::Char('j') => scroll.top += 1,
            KeyCode::Up | KeyCode::Char('k') => scroll.top = scroll.top.saturating_sub(1),
            _ => {}
        }
        scroll.follows_marks = step != before;
    }
}

struct Scroll {
    /// The first line of the map that is shown.
    top: usize,
    /// Whether the next redraw scrolls just enough to show the marked rows.
    follows_marks: bool,
}

fn draw([text, figure]: [Page; 2], scroll: &mut Scroll, out: &mut Output) -> io::Result<()> {
    let size = terminal::size().ok().filter(|(columns, height)| *columns > 0 && *height > 0);
    let (columns, height) =
        size.map_or((80, 24), |(columns, height)| (columns.into(), height.into()));
    let terminal = Terminal { columns, ..out.terminal };

    let mut lines: Vec<String> = terminal.lines(text).collect();
    lines.resize(lines.len().max(TEXT_HEIGHT), String::new());

    let figure = terminal.marked_lines(figure);
    let available_lines = usize::saturating_sub(height, lines.len() + 1);
    let is_marked = |(_, is_marked): &(String, bool)| *is_marked;
    let marks = figure.iter().position(is_marked).zip(figure.iter().rposition(is_marked));
    if scroll.follows_marks
        && let Some((first, last)) = marks
    {
        scroll.top =
            scroll.top.max((last + 2).saturating_sub(available_lines)).min(first.saturating_sub(2));
    }
    scroll.top = scroll.top.min(figure.len().saturating_sub(available_lines));
    lines.extend(figure.into_iter().skip(scroll.top).map(|(line, _)| line));
    lines.resize(height - 1, String::new());
    lines.extend(terminal.lines(vec![Element::Hint(KEYS.into())]).take(1));

    for (row, line) in (0..).zip(lines) {
        queue!(out, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine))?;
        out.write_all(line.as_bytes())?;
    }
    out.flush()
}
