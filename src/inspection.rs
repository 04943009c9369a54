//! Everything that is known about one string on one target.

use crate::annotate::{Change, Fold, Row};
use crate::cpython::{Event, Origin, Outcome, Step};
use crate::dump::Findings;
use crate::host::live::Verdict;
use crate::memory::{Block, Sizes, Span, StrObject};
use crate::render::{Terminal, json};
use crate::target::Target;
use crate::text::Text;
use crate::{Exception, report};

/// One string on one target: its memory and its sizes, or the exception that came instead.
#[derive(Clone, Debug)]
pub struct Inspection {
    pub(crate) target: Target,
    /// If a step raised, the object as it then stood.
    pub(crate) object: Option<StrObject>,
    pub(crate) exception: Option<Exception>,
    pub(crate) origin: Option<Origin>,
    /// The call that made it, if no text did.
    pub(crate) call: Option<String>,
    pub(crate) effects: Vec<Effect>,
    /// What all the steps together changed.
    pub(crate) changed: Vec<Span>,
    pub(crate) events: Option<Vec<Event>>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) live: Option<Verdict>,
    pub(crate) dump: Option<Findings>,
}

/// What one step did to the string.
#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub step: Step,
    pub outcome: Outcome,
    pub changes: Vec<Change>,
    pub before: Sizes,
    pub after: Sizes,
}

/// The map just after an event, with what the event wrote marked.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub event: Event,
    pub rows: Vec<Row>,
}

impl Effect {
    /// By `sys.getsizeof`.
    pub fn growth(&self) -> i64 {
        self.after.getsizeof() as i64 - self.before.getsizeof() as i64
    }
}

impl Frame {
    pub fn unmarked_rows(&self) -> Vec<Row> {
        let mut rows = self.rows.clone();
        rows.iter_mut().for_each(|row| row.is_marked = false);
        rows
    }
}

impl Inspection {
    pub(crate) fn of(target: Target, object: Option<StrObject>) -> Inspection {
        Inspection {
            target,
            object,
            exception: None,
            origin: None,
            call: None,
            effects: Vec::new(),
            changed: Vec::new(),
            events: None,
            frames: Vec::new(),
            live: None,
            dump: None,
        }
    }

    /// The interpreter that this is about.
    pub fn target(&self) -> Target {
        self.target
    }

    /// What CPython raises, if it does. There are then no blocks and no sizes.
    pub fn exception(&self) -> Option<&Exception> {
        self.exception.as_ref()
    }

    /// False if CPython raises, or if a dump breaks one of its invariants.
    pub fn is_ok(&self) -> bool {
        let agrees = self.live.iter().all(|verdict| verdict.differences.is_empty());
        self.sound().is_some() && agrees
    }

    /// The text, read back from the bytes. Unfilled characters have none.
    pub fn text(&self) -> Option<Text> {
        Text::from_code_points(self.sound()?.text()?.points().collect()).ok()
    }

    /// The separate pieces of memory, the object first.
    pub fn blocks(&self) -> &[Block] {
        self.result().map_or(&[], StrObject::blocks)
    }

    /// `str.__sizeof__(s)`.
    pub fn sizeof(&self) -> Option<u64> {
        Some(Sizes::of(self.result()?).sizeof())
    }

    /// `sys.getsizeof(s)`.
    pub fn getsizeof(&self) -> Option<u64> {
        Some(Sizes::of(self.result()?).getsizeof())
    }

    /// What the allocator hands out for all blocks together; 0 for a static object.
    pub fn allocated(&self) -> Option<u64> {
        Some(Sizes::of(self.result()?).allocated.bytes)
    }

    /// The object that `--json` prints, with every field and its meaning.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(json::Record::of(self)).expect("every key of a record is a string")
    }

    /// The annotated map for a terminal of this many columns, without colour.
    pub fn to_table(&self, columns: usize) -> String {
        let terminal = Terminal { columns, has_colour: false };
        terminal.lines(report::map(self, Fold::Middle)).map(|line| line + "\n").collect()
    }

    /// The result, unless it is a dump that breaks an invariant.
    pub(crate) fn sound(&self) -> Option<&StrObject> {
        self.result().filter(|_| !self.has_faults())
    }

    pub(crate) fn has_faults(&self) -> bool {
        self.dump.iter().any(|dump| !dump.faults.is_empty())
    }

    /// The object, unless an exception took its place.
    pub(crate) fn result(&self) -> Option<&StrObject> {
        self.object.as_ref().filter(|_| self.exception.is_none())
    }
}
