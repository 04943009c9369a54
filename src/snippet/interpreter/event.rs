//! The events that the evaluator emits. A listener can observe a run, but cannot change it.

use std::ops::Range;
use std::rc::Rc;

use ruff_python_ast::Stmt;

use super::Snippet;
use super::frames::{Frame, Globals};
use super::library::Arguments;
use super::output::Output;
use super::syntax::{Expression, Operator, Relation, Slot, Statement, Variable};
use super::value::{Reference, UnknownValue, Value};
use crate::Exception;
use crate::cpython::memory::{Address, AllocatorCall, PyObject, Ref};
use crate::cpython::targets::Target;
use crate::cpython::{Appended, BufferChange, Codec, CodecError, Handler, Interned, SliceIndices};
use crate::text::{Class, Span};

/// A listener must not keep a value, because an extra reference could change what `+=` does.
pub trait Listener {
    fn on_event(&mut self, event: &Event, state: &State);
}

/// Something that happens at the state's `span`.
#[derive(strum::EnumCount, strum::EnumDiscriminants)]
#[strum_discriminants(name(EventKind))]
pub enum Event<'a> {
    // Control flow.
    /// A file, or one input at the prompt, is about to run.
    Compiled(&'a [Stmt]),
    /// This line is about to run, as `sys.settrace` reports. It is emitted only if the snippet is
    /// to be explained.
    Line(usize),
    /// This statement at the top level has ended.
    StatementEnded {
        span: Span,
        /// The allocator calls for its strings. They are logged only if the run is explained.
        allocations: Option<&'a [AllocatorCall]>,
    },
    LoopStarted,
    IterationEnded,
    LoopEnded,
    /// A function was called. The last frame of the state belongs to the new call.
    Called,
    /// A function returns, and its frame is still the last one. The value is `None` if it ended
    /// without a `return`.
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
    /// `timeit` was asked for `asked` runs, and the model performed `runs` of them.
    TimingEnded {
        asked: u64,
        runs: u64,
    },
    /// The run has ended. The value is that of a final bare expression.
    Ended(Option<&'a Value>),

    // Strings and bytes.
    LoadedConstant(&'a Value),
    /// An operation returned a new object or a singleton.
    Created {
        result: &'a Reference,
        construction: &'a Construction,
    },
    /// Indexing or iteration returned one character of a string.
    ExtractedCharacter(&'a Reference),
    /// An operation had nothing to change, and returned its operand.
    ReturnedOperand,
    Concatenated {
        result: &'a Reference,
        /// The classes of the left and the right operand.
        operands: [Class; 2],
        bytes_written: u64,
        how: Appended,
        no_resize: Option<NoResize>,
    },
    /// The compiler has turned this `%` into an f-string.
    PercentAsFString,
    Joined {
        result: &'a Reference,
        pieces: usize,
    },
    /// The outcome is `None` if the interpreter may have interned the text before.
    Interned {
        result: &'a Ref,
        outcome: Option<Interned>,
    },
    /// The hash of this object is about to be used.
    Hashing(&'a Reference),
    /// `ctypes.string_at` reads these bytes of a str or a bytes.
    ReadMemory {
        object: &'a PyObject,
        bytes: Range<usize>,
    },
    /// A variable that holds a str or a bytes is assigned to another target, as in `b = a`.
    Aliased,
    /// `del` removes a variable that holds a str or a bytes.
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
    /// A comparison operator in the source was evaluated.
    Compared {
        relation: Relation,
        left: &'a Value,
        right: &'a Value,
    },
    /// `<` or a sort is about to compare two strings or two bytes objects.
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
        stride: SliceIndices,
    },
    IndexOutOfRange(&'a Value),
    /// The program tries to assign or delete an item of an object that does not support it.
    ImmutableItemWrite(&'a Value),
    NoAttribute {
        object: &'a Value,
        name: &'a str,
    },
    /// A method or a format is about to pad a text to this width.
    Padding {
        text: &'a Reference,
        width: usize,
    },
    Iterating(&'a Value),
    /// The list, dict or set at this address has changed.
    Changed(Address),
    /// `+=` is about to replace the variable's string with a longer one.
    Rebinding {
        variable: &'a Variable,
        old: &'a Reference,
    },
    /// The value of an expression statement is discarded.
    Discarded {
        expression: &'a Expression,
        value: &'a Value,
    },
    Printed(&'a Value),
    /// An unknown value is turned into text.
    Formatting(&'a Rc<UnknownValue>),
    /// An exception is raised only if the handler is `Strict`.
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

/// How an operation built its result.
#[derive(Clone, Debug)]
pub enum Construction {
    /// The result is modelled, but the calls that build it are not.
    Unmodelled,
    /// One character of another string.
    Character,
    Repeated,
    /// `source` is the class of the whole string.
    Sliced {
        source: Class,
        has_step: bool,
    },
    /// `narrowest` is the class of the narrowest piece that is not empty.
    Joined {
        narrowest: Class,
    },
    Decoded(Vec<BufferChange>),
    Formatted(Vec<BufferChange>),
}

/// Why a `+` cannot resize, whatever its left operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoResize {
    /// It is not of the form `s += t` or `s = s + t`.
    PlainAdd,
    /// `s = t + s`.
    Prepend,
    /// `items[i] += t`.
    ContainerItem,
    Bytes,
    NotLocal,
    DeclaredGlobal,
    /// An inner function or a generator expression uses the variable too.
    Captured,
    /// The next statement is on the same line, and its first load is fused with the store.
    FusedStore,
    /// The function is specialised only after this many calls and backward jumps in total.
    NotSpecialised {
        ticks: u32,
    },
    FirstExecution,
    NeverOnThisBuild,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Running,
    /// The compiler is running, and may fold an operation on constants.
    Compiling,
    /// An operation runs only to compute another one's result or type. No events are emitted.
    DryRun,
}

/// The parts of a run that a listener may read.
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
    /// The top-level variables: the globals, or the locals if the snippet runs as a function.
    pub fn top_level_variables(&self) -> Variables {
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

    /// The variables of the innermost call, or else the top-level variables.
    pub fn local_variables(&self) -> Variables {
        self.calls().next_back().map_or_else(|| self.top_level_variables(), Frame::bound_variables)
    }
}

/// Ignores every event. It is for a run of which only the output is needed.
pub struct NullListener;

impl Listener for NullListener {
    fn on_event(&mut self, _: &Event, _: &State) {}
}
