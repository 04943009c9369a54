//! What the evaluator reports as it runs. It doesn't know who listens, and takes no answer.

use std::ops::Range;
use std::rc::Rc;

use ruff_python_ast::Stmt;

use super::Snippet;
use super::frames::{Frame, Globals};
use super::library::Arguments;
use super::output::Output;
use super::syntax::{Expression, Operator, Relation, Slot, Statement, Variable};
use super::value::{Reference, Unknown, Value};
use crate::Exception;
use crate::cpython::memory::{Address, PyObject};
use crate::cpython::targets::Target;
use crate::cpython::{Appended, Codec, CodecError, Handler, Interned, Stride, Writing};
use crate::text::Span;

/// A listener keeps no value that it is shown, since one more reference could change what `+=` does.
pub trait Listener {
    fn on_event(&mut self, event: &Event, state: &State);
}

/// Something that happens at the state's `span`.
#[derive(strum::EnumCount, strum::EnumDiscriminants)]
#[strum_discriminants(name(EventKind))]
pub enum Event<'a> {
    // The course of the run.
    /// A file, or one input at the prompt, is about to run.
    Compiled(&'a [Stmt]),
    /// This line is about to run, as `sys.settrace` would say. Only a snippet that explains has these.
    Line(usize),
    /// This statement at the top level has ended.
    StatementEnded(Span),
    LoopStarted,
    IterationEnded,
    LoopEnded,
    /// The state's last frame is the new call's.
    Called,
    /// That frame is still there. There is no value if the call ended without a `return`.
    Returned(Option<&'a Value>),
    /// An exception ends the call at this span. The frame of the call is still the last one.
    Unwinding {
        exception: &'a Exception,
        call: Span,
    },
    /// An exception ends this statement. Each enclosing statement that it ends emits this too.
    Raised {
        exception: &'a Exception,
        statement: &'a Statement,
    },
    /// A value was assigned to this variable. It is emitted only if the snippet is to be explained.
    Bound(&'a Variable),
    /// `timeit` starts one run of its code.
    TimedRunStarted,
    TimingEnded {
        asked: u64,
        runs: u64,
    },
    /// With the value of a last bare expression.
    Ended(Option<&'a Value>),

    // What becomes of strings and bytes.
    LoadedConstant(&'a Value),
    /// An operation gave a new object, or a singleton.
    Created(&'a Reference),
    /// Indexing or a loop gave one character of a string.
    ExtractedCharacter(&'a Reference),
    DecodedUtf8 {
        result: &'a Reference,
        writing: &'a Writing,
    },
    /// An operation had nothing to change, and gave back its operand.
    ReturnedOperand,
    Concatenated {
        result: &'a Reference,
        bytes_written: u64,
        how: Appended,
        no_resize: Option<NoResize>,
    },
    Joined {
        result: &'a Reference,
        pieces: usize,
    },
    /// With no outcome if the interpreter may have interned the text before.
    Interned(Option<Interned>),
    Hashed,
    /// `ctypes.string_at` reads these bytes of a str or a bytes.
    ReadMemory {
        object: &'a PyObject,
        bytes: Range<usize>,
    },
    /// A string got one more name.
    Aliased,
    Deleted {
        is_freed: bool,
    },

    // Operations.
    /// A built-in function or a method is about to run. A method's object is its first argument.
    Calling {
        name: &'static str,
        arguments: &'a Arguments,
    },
    /// An operator is about to be applied to something other than two numbers.
    Operating {
        operator: Operator,
        left: &'a Value,
        right: &'a Value,
    },
    /// A comparison of the program's own.
    Compared {
        relation: Relation,
        left: &'a Value,
        right: &'a Value,
    },
    /// `<` or a sort is about to put two strings in order.
    Ordering {
        left: &'a Reference,
        right: &'a Reference,
    },
    /// `==` found these unequal.
    Unequal {
        left: &'a Value,
        right: &'a Value,
    },
    /// A search or a lookup found nothing.
    NotFound {
        wanted: &'a Value,
        container: &'a Value,
    },
    Indexing {
        sequence: &'a Value,
        index: usize,
    },
    Slicing {
        sequence: &'a Value,
        stride: Stride,
    },
    IndexOutOfRange(&'a Value),
    /// The program tries to assign or to delete an item of what can't change.
    ImmutableItemWrite(&'a Value),
    NoAttribute {
        object: &'a Value,
        name: &'a str,
    },
    /// A method or a format is about to fill a text up to a width.
    Padding {
        text: &'a Reference,
        width: usize,
    },
    Iterating(&'a Value),
    /// The list, dict or set at this address has changed.
    Changed(Address),
    /// `+=` is about to give the variable a longer string in place of this one.
    Rebinding {
        variable: &'a Variable,
        old: &'a Reference,
    },
    /// An expression was a statement of its own, so nothing keeps its value.
    Discarded {
        expression: &'a Expression,
        value: &'a Value,
    },
    Printed(&'a Value),
    /// An unknown value is turned into text.
    Formatting(&'a Rc<Unknown>),
    /// Unless the handler is `Strict`, it made good the error, and nothing is raised.
    EncodingFailed {
        codec: Codec,
        handler: Handler,
        text: &'a [u32],
        error: &'a CodecError,
    },
    DecodingFailed {
        codec: Codec,
        handler: Handler,
        bytes: &'a [u8],
        error: &'a CodecError,
    },
}

/// Why a `+` can't resize, whatever its left operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoResize {
    /// It is not of the form `s += t` or `s = s + t`.
    PlainAdd,
    /// `s = t + s`.
    GrowsAtTheFront,
    /// `items[i] += t`.
    InASlot,
    Bytes,
    NotLocal,
    DeclaredGlobal,
    /// An inner function or a generator expression uses the variable too.
    Captured,
    /// The next statement is on the same line.
    SharesItsLine,
    /// Its function needs this many calls and backward jumps first.
    NotWarm {
        ticks: u32,
    },
    FirstExecution,
    NeverOnThisBuild,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Running,
    /// The compiler works out an operation on constants.
    Compiling,
    /// An operation is tried on an example of an unknown value. Nothing is reported.
    DryRun,
}

/// All of a run that a listener may look at.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub snippet: &'a Snippet,
    pub target: &'a Target,
    pub phase: Phase,
    pub span: Span,
    /// How many `Line` events there have been.
    pub lines_run: usize,
    pub globals: &'a Globals,
    /// The calls and comprehensions in progress, the innermost last.
    pub frames: &'a [Frame],
    pub output: &'a Output,
}

/// Variables that have a value, each with its name.
pub type Variables = Vec<(String, Value)>;

impl State<'_> {
    /// The snippet's own: its globals, or the locals of the function that it is run as.
    pub fn own_variables(&self) -> Variables {
        match self.frames.first() {
            Some(frame) if self.snippet.mode == super::Mode::Function => frame.bound_variables(),
            _ => {
                let globals = self.globals.iter();
                globals
                    .filter_map(|(name, it)| Some((name.to_string(), it.value.clone()?)))
                    .collect()
            }
        }
    }

    pub fn value_of(&self, variable: &Variable) -> Option<Value> {
        match variable.slot {
            Slot::Local(slot) => self.frames.last()?.cells[slot].borrow().clone(),
            Slot::Global(slot) => self.globals[slot].value.clone(),
        }
    }

    /// The calls in progress, the innermost last.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.is_call)
    }

    /// Those of the innermost call, or else the snippet's own.
    pub fn local_variables(&self) -> Variables {
        self.calls().next_back().map_or_else(|| self.own_variables(), Frame::bound_variables)
    }
}

/// For a run of which only the output matters.
pub struct NullListener;

impl Listener for NullListener {
    fn on_event(&mut self, _: &Event, _: &State) {}
}
