//! The state of one run, and the constructors of its objects.

use std::rc::Rc;

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::Snippet;
use super::event::{Construction, Event, Listener, Phase, State};
use super::frames::{Frame, Globals};
use super::halt::{Raised, Result};
use super::input::InputState;
use super::interning::InternState;
use super::library::TimeitState;
use super::limits::{Limits, cost};
use super::output::Output;
use super::value::{
    AliasKind, AliasStep, IdHistory, Mapping, Object, Reference, Sequence, Table, Value,
};
use crate::cpython::memory::{Address, AllocationSite, Ref};
use crate::cpython::targets::{Rules, Target};
use crate::cpython::{Array, CPython};
use crate::text::{Span, code_points};

/// The approximate number of bytes that the model uses for a container, a list item and a dict
/// entry.
const CONTAINER_SIZE: usize = 128;
const ITEM_SIZE: usize = size_of::<Value>();
const ENTRY_SIZE: usize = 100;

pub struct Vm<'a> {
    pub snippet: &'a Snippet,
    pub python: CPython<'static>,
    pub globals: Globals,
    /// The calls and comprehensions in progress, the innermost last.
    pub frames: Vec<Frame>,
    /// The exceptions that are being handled, the innermost last.
    pub handling: Vec<Raised>,
    /// The code that is being compiled or run. While code runs, only `at` changes it.
    pub span: Span,
    pub phase: Phase,
    pub input: InputState<'a>,
    pub output: Output,
    pub tracer: Tracer<'a>,
    pub limits: Limits,
    pub interning: InternState,
    pub ids: IdHistory,
    pub timeit: TimeitState,
    /// The features that the compiler has found in the source and that are not modelled.
    pub unsupported: IndexSet<String>,
    allocations: Allocations,
}

/// The listener, and the state that decides when it receives a `Line` event.
pub struct Tracer<'a> {
    listener: &'a mut dyn Listener,
    /// The line that the current frame last executed. A backward jump resets it.
    pub line: Option<usize>,
    lines_run: usize,
}

/// The source of addresses and alias chains for new objects.
#[derive(Default)]
struct Allocations {
    last_address: u32,
    /// All objects that one expression creates share the first step of their alias chain.
    first_steps: HashMap<Span, Rc<AliasStep>>,
}

impl Allocations {
    #[cold]
    fn add_first_step(&mut self, span: Span) -> Rc<AliasStep> {
        let step = Rc::new(AliasStep { span, kind: AliasKind::Created, previous: None });
        self.first_steps.insert(span, step.clone());
        step
    }
}

impl<'a> Vm<'a> {
    pub fn new(snippet: &'a Snippet, target: Target, listener: &'a mut dyn Listener) -> Vm<'a> {
        Vm {
            snippet,
            python: CPython::with_lazy_strings(target, snippet.hash_seed.unwrap_or(0)),
            globals: Globals::default(),
            frames: Vec::new(),
            handling: Vec::new(),
            span: Span::default(),
            phase: Phase::Running,
            input: InputState::new(&snippet.inputs),
            output: Output::default(),
            tracer: Tracer { listener, line: None, lines_run: 0 },
            limits: Limits::default(),
            interning: InternState::default(),
            ids: IdHistory::default(),
            timeit: TimeitState::default(),
            unsupported: IndexSet::new(),
            allocations: Allocations::default(),
        }
    }

    pub fn emit(&mut self, event: Event) {
        let state = State {
            snippet: self.snippet,
            target: &self.python.target,
            phase: self.phase,
            span: self.span,
            lines_run: self.tracer.lines_run,
            globals: &self.globals,
            frames: &self.frames,
            output: &self.output,
        };
        if self.phase != Phase::DryRun {
            self.tracer.listener.on_event(&event, &state);
        }
    }

    /// Call this before an instruction of the current span runs. It may emit a `Line` event.
    pub fn reach_line(&mut self) {
        self.reach_line_of(self.span);
    }

    #[inline]
    pub fn reach_line_of(&mut self, span: Span) {
        if self.snippet.explains {
            self.emit_line_if_new(self.snippet.source.line(span));
        }
    }

    fn emit_line_if_new(&mut self, line: usize) {
        if self.tracer.line.replace(line) != Some(line) {
            self.tracer.lines_run += 1;
            self.emit(Event::Line(line));
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.python.target.rules
    }

    pub fn new_address(&mut self) -> Address {
        self.allocations.last_address += 1;
        Address(self.allocations.last_address)
    }

    pub fn new_allocation_site(&mut self) -> AllocationSite {
        AllocationSite { span: self.span, address: self.new_address(), ..AllocationSite::default() }
    }

    /// Runs `work` with `span` as the current location. After an error, the location stays at
    /// `span`.
    #[inline]
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.span, span);
        let result = self.nested(work);
        if result.is_ok() {
            self.span = outer;
        }
        result
    }

    /// Runs one level of a recursion, within the limit on depth.
    #[inline(always)]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.limits.enter()?;
        let result = work(self);
        self.limits.leave();
        result
    }
}

/// Strings and bytes.
impl Vm<'_> {
    /// The code points of a str, for an operation that reads all of them.
    pub fn text_of(&mut self, s: &Reference) -> Result<Vec<u32>> {
        self.limits.spend(cost::STEP + cost::CHARACTER * s.length())?;
        self.limits.check_memory(size_of::<u32>() * s.length())?;
        Ok(s.object.code_points())
    }

    /// Creates a str. The empty string and a single Latin-1 character are singletons.
    pub fn str_from(&mut self, text: &[u32]) -> Result<Value> {
        if text.len() > 1 {
            return self.new_str(text);
        }
        let s = self.python.str_from(text)?;
        self.register_result(s)
    }

    /// Creates a str as `PyUnicode_New` does, so even a single character is a new object.
    pub fn new_str(&mut self, text: &[u32]) -> Result<Value> {
        self.limits.spend(cost::CHARACTER * text.len())?;
        let s = self.python.new_str(text)?;
        self.register_result(s)
    }

    pub fn new_alias_chain(&mut self) -> Rc<AliasStep> {
        match self.allocations.first_steps.get(&self.span) {
            Some(step) => step.clone(),
            None => self.allocations.add_first_step(self.span),
        }
    }

    pub fn str_from_utf8(&mut self, text: &str) -> Result<Value> {
        self.str_from(&code_points(text))
    }

    /// `PyUnicode_Substring`. `text` must be the code points of `s`.
    pub fn substring(
        &mut self,
        s: &Reference,
        text: &[u32],
        range: std::ops::Range<usize>,
    ) -> Result<Value> {
        if range.len() == text.len() { Ok(self.unchanged(s)) } else { self.str_from(&text[range]) }
    }

    /// Returns the operand itself, as the result of an operation that has nothing to change.
    pub fn unchanged(&mut self, operand: &Reference) -> Value {
        self.emit(Event::ReturnedOperand);
        as_value(operand.passed_through(self.span, AliasKind::ReturnedOperand))
    }

    /// Registers the result of an operation whose allocator calls are not modelled.
    pub fn register_result(&mut self, object: Ref) -> Result<Value> {
        if !object.is_bytes() {
            self.python.log_unknown_calls();
        }
        self.register_built(object, &Construction::Unmodelled)
    }

    /// Registers the new object or the singleton that an operation returned, and emits `Created`.
    pub fn register_built(&mut self, object: Ref, construction: &Construction) -> Result<Value> {
        let result = self.register_object(object)?;
        self.emit(Event::Created { result: &result, construction });
        Ok(as_value(result))
    }

    /// Records the allocation site of an object that has none yet, and counts it against the
    /// limits.
    #[inline(always)]
    pub fn register_object(&mut self, object: Ref) -> Result<Reference> {
        if object.allocation_site().is_none() {
            object.set_allocation_site(self.new_allocation_site());
            object.count_in(&self.limits.memory);
            let creation = if object.is_bytes() { cost::NEW_OBJECT } else { cost::LAZY_STRING };
            self.limits.spend(creation + object.request() / cost::BYTES_PER_UNIT)?;
        }
        Ok(Reference { object, alias_chain: self.new_alias_chain() })
    }
}

/// Containers.
impl Vm<'_> {
    pub fn new_object<T: Default>(&mut self, body: T) -> Result<Rc<Object<T>>> {
        let object = Object::new(body, self.new_address(), self.limits.memory.new_entry());
        object.counted_bytes.set(CONTAINER_SIZE + size_of::<T>());
        self.limits.spend(cost::CALL)?;
        self.limits.check_memory(0)?;
        Ok(Rc::new(object))
    }

    /// Creates a list without spare capacity.
    pub fn new_list(&mut self, items: Vec<Value>) -> Result<Value> {
        let array = Array::exact(items.len());
        self.new_list_in(array, items)
    }

    /// Creates a list whose capacity starts as that of `array`, and grows as if the remaining items
    /// were appended.
    pub fn new_list_in(&mut self, array: Array, items: Vec<Value>) -> Result<Value> {
        let array = array.appended_to(items.len(), self.rules());
        let list = self.new_sequence(items)?;
        list.array.set(Some(array));
        Ok(Value::List(list))
    }

    pub fn new_tuple(&mut self, items: Vec<Value>) -> Result<Value> {
        Ok(Value::Tuple(self.new_sequence(items)?))
    }

    pub fn new_sequence(&mut self, items: Vec<Value>) -> Result<Sequence> {
        self.limits.spend(cost::STEP * items.len())?;
        let sequence = self.new_object(items)?;
        self.count_sequence(&sequence)?;
        Ok(sequence)
    }

    pub fn new_mapping(&mut self, table: Table) -> Result<Mapping> {
        self.limits.spend(cost::STEP * table.len())?;
        let mapping = self.new_object(table)?;
        self.count_mapping(&mapping)?;
        Ok(mapping)
    }

    /// Call this after the length of a list changes. `resize` is what CPython does to its array.
    pub fn list_resized(
        &mut self,
        list: &Sequence,
        resize: impl FnOnce(Array, &Rules) -> Option<Array>,
    ) -> Result<()> {
        list.array.set(list.array.get().and_then(|array| resize(array, self.rules())));
        self.sequence_changed(list)
    }

    /// Call this after any other change to a list.
    pub fn sequence_changed(&mut self, sequence: &Sequence) -> Result<()> {
        sequence.changes.update(|changes| changes + 1);
        self.timeit.note_change(sequence.address);
        self.emit(Event::Changed(sequence.address));
        self.count_sequence(sequence)
    }

    /// Call this after every change to a dict or a set.
    pub fn mapping_changed(&mut self, mapping: &Mapping) -> Result<()> {
        self.timeit.note_change(mapping.address);
        self.emit(Event::Changed(mapping.address));
        self.count_mapping(mapping)
    }

    /// Counts the sequence against the limits, at its current length.
    pub fn count_sequence(&self, sequence: &Sequence) -> Result<()> {
        let length = sequence.get().len();
        sequence.counted_bytes.set(CONTAINER_SIZE + ITEM_SIZE * length);
        self.limits.check_items(length)?;
        self.limits.check_memory(0)
    }

    fn count_mapping(&self, mapping: &Mapping) -> Result<()> {
        let length = mapping.get().len();
        mapping.counted_bytes.set(2 * CONTAINER_SIZE + ENTRY_SIZE * length);
        self.limits.check_items(length)?;
        self.limits.check_memory(0)
    }

    /// Checks that a list with this many items fits within the limits, before it is built.
    pub fn check_list_fits(&self, items: usize) -> Result<()> {
        self.limits.check_items(items)?;
        self.limits.check_memory(ITEM_SIZE * items)
    }
}

fn as_value(reference: Reference) -> Value {
    let is_bytes = reference.object.is_bytes();
    if is_bytes { Value::Bytes(reference) } else { Value::Str(reference) }
}
