//! `timeit.timeit` and `%timeit`. The model has no clock, so it reports what one run costs.

use std::rc::Rc;

use super::arguments::{int_or, unless_none};
use super::{Arguments, Builtin, effectful, repr};
use crate::cpython::Array;
use crate::cpython::memory::Address;
use crate::snippet::interpreter::eval::call::call;
use crate::snippet::interpreter::eval::statements;
use crate::snippet::interpreter::eval::statements::execute_block;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::frames::Frame;
use crate::snippet::interpreter::halt::{Refusal, Result};
use crate::snippet::interpreter::limits::MAX_WORK;
use crate::snippet::interpreter::syntax::TimedCode;
use crate::snippet::interpreter::value::{Part, Placeholder, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::snippet::interpreter::{compile, output};

const DEFAULT_NUMBER: i64 = 1_000_000;
/// Code without side effects is repeated only until it has done this much work.
const MAX_PURE_WORK: u64 = MAX_WORK / 50;

pub const TIMER_METHODS: &[Builtin] = &[
    effectful("timeit", |vm, arguments| {
        timeit(vm, &mut with_timer_arguments(arguments, &["number"])?)
    }),
    effectful("repeat", |vm, arguments| {
        repeat(vm, &mut with_timer_arguments(arguments, &["repeat", "number"])?)
    }),
];

/// What `timeit` needs to know about the rest of the run.
#[derive(Default)]
pub struct TimeitState {
    /// The oldest object that the timed code has changed. If it existed before the timing started,
    /// the code has side effects, and no repetition may be skipped.
    oldest_changed: Option<Address>,
    /// How many timings have finished.
    finished: usize,
}

impl TimeitState {
    /// Global variables, input and output have the default address, which is older than any object.
    pub fn note_change(&mut self, changed: Address) {
        self.oldest_changed = Some(self.oldest_changed.map_or(changed, |it| it.min(changed)));
    }
}

/// `timeit.Timer`.
pub fn timer(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let mut stored = Arguments::default();
    for name in ["stmt", "setup"] {
        stored.keywords.extend(arguments.optional_named(name).map(|value| (name.into(), value)));
    }
    stored.keywords.extend(arguments.keyword("globals").map(|value| ("globals".into(), value)));
    Ok(Value::Timer(Rc::new(stored)))
}

/// Combines the arguments of a timer and of its method into one call of the module's function.
fn with_timer_arguments(arguments: &mut Arguments, names: &[&str]) -> Result<Arguments> {
    let Value::Timer(timer) = arguments.required()? else { return Err(Refusal::Arguments.into()) };
    let mut all = Rc::unwrap_or_clone(timer);
    for name in names {
        all.keywords.extend(arguments.optional_named(name).map(|value| ((*name).into(), value)));
    }
    Ok(all)
}

pub fn repeat(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let times = int_or(arguments.keyword("repeat"), 5)?;
    let given = arguments.clone();
    let mut timings = Vec::new();
    for _ in 0..times {
        *arguments = given.clone();
        timings.push(timeit(vm, arguments)?);
    }
    vm.new_list_in(Array::default(), timings)
}

pub fn timeit(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let timed = arguments.optional_named("stmt").ok_or(Refusal::Arguments)?;
    let setup = match arguments.optional_named("setup") {
        Some(setup) => repr::known_str(vm, &Value::Str(setup.into_str()?))?,
        None => String::new(),
    };
    let number = int_or(arguments.keyword("number"), DEFAULT_NUMBER)?.max(0) as u64;
    let sees_globals = match unless_none(arguments.keyword("globals")) {
        None => false,
        Some(Value::Module(_)) => true,
        Some(_) => return Err(Refusal::Arguments.into()),
    };
    let placeholder = match timed {
        Value::Str(_) => {
            let body = repr::known_str(vm, &timed)?;
            let code = compile::timed(vm, &setup, &body, sees_globals)?;
            time_code(vm, &code, number)?
        }
        Value::Function(_) if setup.is_empty() => {
            time_runs(vm, number, |vm| call(vm, timed.clone(), Arguments::default()).map(drop))?
        }
        _ => return Err(Refusal::Arguments.into()),
    };
    Ok(UnknownValue::like(placeholder, Value::Float(super::modules::example_time(vm))))
}

pub fn run_magic(vm: &mut Vm, code: &TimedCode) -> Result<()> {
    /// IPython chooses its number of runs by measuring time. This many are enough to specialise the
    /// code.
    const RUNS: u64 = 10;
    let placeholder = time_code(vm, code, RUNS)?;
    output::write(vm, &[Part::Unknown(placeholder)])?;
    output::write_text(vm, "\n")
}

/// `timeit` compiles one function that contains the setup and a loop around the code.
fn time_code(vm: &mut Vm, code: &TimedCode, number: u64) -> Result<Placeholder> {
    vm.frames.push(Frame::new(&code.scope, &vm.capture(&code.scope), false));
    statements::count_warm_up_tick(vm);
    let timing = execute_block(vm, &code.setup).and_then(|_| {
        time_runs(vm, number, |vm| {
            execute_block(vm, &code.body)?;
            statements::count_warm_up_tick(vm);
            Ok(())
        })
    });
    vm.frames.pop();
    timing
}

fn time_runs(
    vm: &mut Vm,
    number: u64,
    mut run: impl FnMut(&mut Vm) -> Result<()>,
) -> Result<Placeholder> {
    let work_before = vm.limits.work;
    let first_new_address = vm.new_address();
    let changed_before = vm.timeit.oldest_changed.take();
    let mut runs = 0;
    let mut outcome = Ok(());
    while runs < number && outcome.is_ok() {
        let has_effects =
            vm.timeit.oldest_changed.is_some_and(|changed| changed < first_new_address);
        if !has_effects && vm.limits.work - work_before > MAX_PURE_WORK {
            break;
        }
        vm.emit(Event::TimedRunStarted);
        outcome = vm.nested(&mut run);
        runs += 1;
    }
    vm.timeit.oldest_changed = vm.timeit.oldest_changed.into_iter().chain(changed_before).min();
    outcome?;
    vm.emit(Event::TimingEnded { asked: number, runs });
    vm.timeit.finished += 1;
    Ok(Placeholder::Timing(vm.timeit.finished - 1))
}
