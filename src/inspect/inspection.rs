//! Everything that is known about one string on one target, and how a recipe produces it.

use crate::cpython::layout::Field;
use crate::cpython::memory::{
    AllocatorCall, AllocatorLog, BitRange, Block, PyObject, Sizes, Snapshot, Unknown,
};
use crate::cpython::targets::Target;
use crate::cpython::{
    CPython, DeallocOutcome, Listener, OperationError, Step, StepResult, TracedEvent,
};
use crate::inspect::dump::{DumpReport, Fault, Pasted, faults_of_write};
use crate::inspect::recipe::{Recipe, Start};
use crate::inspect::verdict::Verdict;
use crate::text::Text;
use crate::{Error, Exception};

/// One string on one target: its memory and its sizes, or the exception that CPython raises.
#[derive(Clone, Debug)]
pub struct Inspection {
    pub(crate) target: Target,
    /// If a step raised, this is the object before that step.
    pub(crate) object: Option<PyObject>,
    pub(crate) exception: Option<Exception>,
    pub(crate) byte_source: ByteSource,
}

/// Where the bytes come from.
#[derive(Clone, Debug)]
pub(crate) enum ByteSource {
    Model(ModelRun),
    /// A real interpreter that followed the same recipe as the model.
    Live(ModelRun, Box<Verdict>),
    Dump(DumpReport),
    /// An object that exists at the end of a snippet.
    Found,
    Observed(Observation),
}

/// What is known about an object that a running program passed to the Python module.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observation {
    pub release: String,
    pub address: u64,
    pub faults: Vec<Fault>,
    /// How the interpreter differs from the nearest modelled target.
    pub notes: Vec<String>,
}

/// A recipe, with the events and effects of running it on the model.
#[derive(Clone, Debug)]
pub(crate) struct ModelRun {
    pub recipe: Recipe,
    pub events: Vec<TracedEvent>,
    pub effects: Vec<StepEffect>,
    /// `None` if some of the calls are not modelled.
    pub allocations: Option<Vec<AllocatorCall>>,
    /// Empty unless the recipe writes a text into the result of `PyUnicode_New`.
    pub faults: Vec<Fault>,
}

pub(crate) struct RecipeResult {
    object: Option<PyObject>,
    exception: Option<Exception>,
    effects: Vec<StepEffect>,
    allocations: Option<Vec<AllocatorCall>>,
}

/// What one step did to the string.
#[derive(Clone, Debug)]
pub(crate) struct StepEffect {
    pub step: Step,
    pub outcome: StepResult,
    pub before: Snapshot,
    pub after: Snapshot,
}

impl StepEffect {
    /// The change in `sys.getsizeof`.
    pub fn growth(&self) -> i64 {
        self.after.sizes.getsizeof() as i64 - self.before.sizes.getsizeof() as i64
    }
}

impl Recipe {
    /// Follows the recipe on `target`. If CPython would raise, that is in the result.
    pub fn inspect(&self, target: Target) -> Result<Inspection, Error> {
        self.check_target(target)?;
        self.check()?;
        let mut events = Vec::new();
        let RecipeResult { object, exception, effects, allocations } =
            self.execute(target, &mut |event, _| events.push(event))?;
        let faults = match (&object, self.written_text()) {
            (Some(s), Some(text)) => faults_of_write(s, text.code_points()),
            _ => Vec::new(),
        };
        let run = ModelRun { recipe: self.clone(), events, effects, allocations, faults };
        Ok(Inspection { target, object, exception, byte_source: ByteSource::Model(run) })
    }

    pub(crate) fn execute(
        &self,
        target: Target,
        listener: Listener,
    ) -> Result<RecipeResult, Error> {
        let mut python = CPython::new(target, self.hash_seed, Some(listener));
        let log = AllocatorLog::default();
        python.log = Some(log.clone());
        let mut effects = Vec::new();
        let mut string = None;
        let mut run = || {
            let s = string.insert(match self.start {
                Start::Text(ref text, origin) => python.make(text.code_points(), origin)?,
                Start::New { size, maxchar, .. } => python.unicode_new(size, maxchar)?,
            });
            if let Some(text) = self.written_text() {
                python.write_text(s, text.code_points());
            }
            python.check_startup_table(s);
            self.steps.iter().try_for_each(|step| {
                let before = Snapshot::of(&s.get());
                let outcome = python.apply(s, step)?;
                python.check_startup_table(s);
                let after = Snapshot::of(&s.get());
                effects.push(StepEffect { step: step.clone(), outcome, before, after });
                Ok(())
            })
        };
        let exception = match run() {
            Err(OperationError::Refused(error)) => return Err(error),
            Err(OperationError::Raised(exception)) => Some(exception),
            Ok(()) => None,
        };
        if let Some(s) = &string
            && s.get().meta.may_be_preinterned
        {
            s.edit().mark_ownership_unknown();
        }
        // After `free`, the model keeps this reference only to read the object.
        let held_by_caller = usize::from(self.frees() && exception.is_none());
        let object = string.as_ref().map(|s| self.restore_lengths(s.read(held_by_caller)));
        Ok(RecipeResult { object, exception, effects, allocations: log.take() })
    }
}

/// Reads the bytes of a `str` object, with the layout of `target` or with the layout that fits
/// best.
///
/// A dump that is not a valid `str` is not an error: see [`Inspection::is_ok`]. One that two
/// targets read as different strings, both plausible, is [`Error::Target`].
///
/// ```
/// use pystr_inspect::{Recipe, Target, Text, decode};
///
/// let text = Text::new("héllo")?;
/// let built = Recipe::new(text.clone()).inspect(Target::default())?;
/// assert_eq!(decode(built.blocks()[0].bytes(), None)?.text(), Some(text));
/// # Ok::<(), pystr_inspect::Error>(())
/// ```
pub fn decode(dump: &[u8], target: Option<Target>) -> Result<Inspection, Error> {
    Inspection::of_dump(&Pasted::raw(dump.into()), target.as_slice(), None)
}

/// [`decode()`] for a dump as text: plain hex, Python's `bytes`, a list of numbers, or the lines
/// that xxd, hexdump, od, gdb and lldb print.
pub fn decode_hex(dump: &str, target: Option<Target>) -> Result<Inspection, Error> {
    Inspection::of_dump(&Pasted::text(dump)?, target.as_slice(), None)
}

impl Inspection {
    pub(crate) fn of(s: PyObject) -> Inspection {
        Inspection {
            target: s.target,
            object: Some(s),
            exception: None,
            byte_source: ByteSource::Found,
        }
    }

    /// The best fit among `targets`, or among all if there are none.
    pub(crate) fn of_dump(
        dump: &Pasted,
        targets: &[Target],
        hash_seed: Option<u32>,
    ) -> Result<Inspection, Error> {
        let (target, object, dump_report) = dump.examine(targets, hash_seed)?;
        Ok(Inspection {
            target,
            object,
            exception: None,
            byte_source: ByteSource::Dump(dump_report),
        })
    }

    /// The target whose layout the string has.
    pub fn target(&self) -> Target {
        self.target
    }

    /// What CPython raises, if it does. There are then no blocks and no sizes.
    pub fn exception(&self) -> Option<&Exception> {
        self.exception.as_ref()
    }

    /// False if CPython raises, or if the string breaks one of its invariants.
    pub fn is_ok(&self) -> bool {
        self.valid_object().is_some() && self.verdict().is_none_or(|it| it.differences.is_empty())
    }

    /// The text, read back from the bytes. It is `None` if the characters are unwritten.
    pub fn text(&self) -> Option<Text> {
        Text::from_code_points(self.valid_object()?.text()?.points().collect()).ok()
    }

    /// The blocks of memory, with the object first.
    pub fn blocks(&self) -> &[Block] {
        self.result().map_or(&[], PyObject::blocks)
    }

    /// Each field of the header, with the bit-fields in place of `state`, and without padding.
    pub fn fields(&self) -> Vec<FieldValue> {
        let Some(s) = self.result() else { return Vec::new() };
        let values = s.layout.values(s.structure).map(|slot| FieldValue {
            field: slot.field,
            offset: slot.offset(),
            bits: slot.bits.len(),
            value: s.read(slot),
        });
        values.collect()
    }

    /// One field or bit-field, if this string has it and its value is known.
    ///
    /// ```
    /// use pystr_inspect::{Field, Recipe, Target, Text};
    ///
    /// let euro = Recipe::new(Text::new("5 €")?).inspect(Target::default())?;
    /// assert_eq!(euro.value(Field::Kind), Some(2));
    /// assert_eq!(euro.value(Field::Type), None);
    /// # Ok::<(), pystr_inspect::Error>(())
    /// ```
    pub fn value(&self, field: Field) -> Option<i128> {
        self.result()?.get(field)
    }

    /// `str.__sizeof__(s)`.
    pub fn sizeof(&self) -> Option<u64> {
        Some(Sizes::of(self.result()?).sizeof())
    }

    /// `sys.getsizeof(s)`.
    pub fn getsizeof(&self) -> Option<u64> {
        Some(Sizes::of(self.result()?).getsizeof())
    }

    /// The total size of the blocks that the allocator returned. It is 0 for a static object.
    pub fn allocated(&self) -> Option<u64> {
        Some(Sizes::of(self.result()?).allocated.bytes)
    }

    pub(crate) fn model_run(&self) -> Option<&ModelRun> {
        match &self.byte_source {
            ByteSource::Model(build) | ByteSource::Live(build, _) => Some(build),
            _ => None,
        }
    }

    pub(crate) fn effects(&self) -> &[StepEffect] {
        self.model_run().map_or(&[], |build| &build.effects)
    }

    /// The interpreter's decisions, if they were asked for.
    pub(crate) fn explanation(&self) -> Option<&[TracedEvent]> {
        self.model_run().filter(|build| build.recipe.explains).map(|build| &build.events[..])
    }

    /// The bits that the map marks: those of the faults, or else those that the steps changed.
    pub(crate) fn marked(&self) -> Vec<BitRange> {
        match self.result() {
            Some(s) if self.has_faults() => {
                self.faults().iter().filter_map(|it| it.bits(s)).collect()
            }
            _ => self.changed(),
        }
    }

    /// The bits that the steps changed. Empty if the string already existed in a real interpreter.
    pub(crate) fn changed(&self) -> Vec<BitRange> {
        let existed_already = self.verdict().is_some_and(|verdict| verdict.already_there);
        match (self.effects().first(), self.effects().last()) {
            (_, Some(last)) if self.was_freed() => last.before.changed_bits(&last.after),
            (Some(first), Some(last)) if !existed_already => first.before.changed_bits(&last.after),
            _ => Vec::new(),
        }
    }

    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        if let ByteSource::Live(_, verdict) = &self.byte_source { Some(verdict) } else { None }
    }

    pub(crate) fn dump_report(&self) -> Option<&DumpReport> {
        if let ByteSource::Dump(dump_report) = &self.byte_source { Some(dump_report) } else { None }
    }

    pub(crate) fn observation(&self) -> Option<&Observation> {
        if let ByteSource::Observed(observation) = &self.byte_source {
            Some(observation)
        } else {
            None
        }
    }

    /// Whether the last step freed the string.
    pub(crate) fn was_freed(&self) -> bool {
        self.effects().last().is_some_and(|it| {
            matches!(it.outcome, StepResult::Released(DeallocOutcome::Freed { .. }))
        })
    }

    /// The result, unless it breaks an invariant.
    pub(crate) fn valid_object(&self) -> Option<&PyObject> {
        if self.has_faults() { None } else { self.result() }
    }

    /// The result, unless it breaks an invariant or was freed.
    pub(crate) fn allocated_object(&self) -> Option<&PyObject> {
        self.valid_object().filter(|_| !self.was_freed())
    }

    pub(crate) fn has_faults(&self) -> bool {
        !self.faults().is_empty()
    }

    /// The invariants that the string breaks, with the cause first.
    pub(crate) fn faults(&self) -> &[Fault] {
        match &self.byte_source {
            ByteSource::Model(run) | ByteSource::Live(run, _) => &run.faults,
            ByteSource::Dump(dump_report) => &dump_report.faults,
            ByteSource::Observed(observation) => &observation.faults,
            ByteSource::Found => &[],
        }
    }

    /// The object, unless CPython raised an exception.
    pub(crate) fn result(&self) -> Option<&PyObject> {
        if self.exception.is_some() { None } else { self.object.as_ref() }
    }
}

/// One field of a string's header, or one bit-field of its `state`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldValue {
    /// The field.
    pub field: Field,
    /// The byte in which it starts, from the start of the object.
    pub offset: usize,
    /// Its width in bits.
    pub bits: usize,
    /// The number that it holds, or why that can't be known.
    pub value: Result<i128, Unknown>,
}
