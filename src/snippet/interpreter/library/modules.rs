//! The few parts of the standard library that a snippet can import.

use hashbrown::HashMap;

use super::{
    Arguments, Builtin, bytes, ctypes, dict, effectful, functions, pure, repr, string_io, timeit,
};
use crate::Exception;
use crate::cpython::memory::Address;
use crate::snippet::interpreter::eval::wrong_types;
use crate::snippet::interpreter::halt::{
    Refusal, Result, closest_name, unmodelled, value_error, with_suggestion,
};
use crate::snippet::interpreter::interning;
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Placeholder, Table, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;
use crate::text::unicode::{NormalForm, name_of};

pub struct Module {
    pub(super) name: &'static str,
    pub(super) functions: &'static [Builtin],
}

pub(super) static MODULES: &[Module] = &[
    Module {
        name: "sys",
        functions: &[
            pure("getsizeof", functions::getsizeof),
            pure("intern", intern).verified(),
            pure("getrefcount", getrefcount),
        ],
    },
    Module { name: "ctypes", functions: &[effectful("string_at", ctypes::string_at)] },
    Module {
        name: "copy",
        functions: &[pure("copy", copy).verified(), pure("deepcopy", deepcopy).verified()],
    },
    Module {
        name: "unicodedata",
        functions: &[pure("normalize", normalize).verified(), pure("name", name).verified()],
    },
    Module {
        name: "time",
        functions: &[
            pure("time", clock),
            pure("time_ns", clock_in_nanoseconds),
            pure("perf_counter", clock),
            pure("perf_counter_ns", clock_in_nanoseconds),
            pure("monotonic", clock),
            pure("monotonic_ns", clock_in_nanoseconds),
            pure("process_time", clock),
            pure("process_time_ns", clock_in_nanoseconds),
        ],
    },
    Module {
        name: "timeit",
        functions: &[
            effectful("timeit", timeit::timeit),
            effectful("repeat", timeit::repeat),
            effectful("Timer", timeit::timer),
            pure("default_timer", clock),
        ],
    },
    Module {
        name: "codecs",
        functions: &[
            pure("encode", bytes::encode).verified(),
            pure("decode", bytes::codecs_decode).verified(),
        ],
    },
    Module { name: "io", functions: &[pure("StringIO", string_io::new)] },
    Module { name: "string", functions: &[] },
];

/// The result of `globals()`.
pub static MAIN: Module = Module { name: "globals()", functions: &[] };

impl Module {
    pub fn named(name: &str) -> Result<&'static Module> {
        MODULES
            .iter()
            .find(|module| module.name == name)
            .ok_or_else(|| unmodelled(format!("the module {name}")))
    }

    fn attribute(&self, name: &str) -> Result<Value> {
        let names = || self.functions.iter().map(|function| function.name);
        if let Some(function) = self.functions.iter().find(|function| function.name == name) {
            return Ok(Value::Builtin(function));
        }
        // No other attribute of `sys` has a spelling this close to one of these.
        if self.name == "sys"
            && closest_name(name, names())
                .is_some_and(|near| strsim::osa_distance(&name.to_lowercase(), near) <= 2)
        {
            let message = format!("module 'sys' has no attribute '{name}'");
            return Err(with_suggestion(Exception::new("AttributeError", message), name, names()));
        }
        Err(unmodelled(format!("{}.{name}", self.name)))
    }
}

pub fn get_attribute(vm: &mut Vm, module: &Module, name: &str) -> Result<Value> {
    match string_constant(name).filter(|_| module.name == "string") {
        Some(text) => interning::cached_by_the_interpreter(vm, &text),
        None => module.attribute(name),
    }
}

fn string_constant(name: &str) -> Option<String> {
    let ascii = |is_wanted: fn(&char) -> bool| ('\0'..='\x7f').filter(is_wanted).collect();
    let joined = |names: &[&str]| names.iter().copied().map(string_constant).collect();
    match name {
        "ascii_lowercase" => Some(ascii(char::is_ascii_lowercase)),
        "ascii_uppercase" => Some(ascii(char::is_ascii_uppercase)),
        "ascii_letters" => joined(&["ascii_lowercase", "ascii_uppercase"]),
        "digits" => Some(ascii(char::is_ascii_digit)),
        "hexdigits" => Some("0123456789abcdefABCDEF".into()),
        "octdigits" => Some("01234567".into()),
        "punctuation" => Some(ascii(char::is_ascii_punctuation)),
        "whitespace" => Some(" \t\n\r\x0b\x0c".into()),
        "printable" => joined(&["digits", "ascii_letters", "punctuation", "whitespace"]),
        _ => None,
    }
}

fn intern(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.required()? {
        Value::Str(s) => interning::intern(vm, &s),
        Value::None => Err(Refusal::Arguments.into()),
        other => Err(wrong_types(
            &[&other],
            format!("intern() argument must be str, not {}", other.type_name()),
        )),
    }
}

fn getrefcount(_: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    arguments.required()?;
    Ok(UnknownValue::like(Placeholder::ReferenceCount, Value::Int(1)))
}

fn clock(vm: &mut Vm, _: &mut Arguments) -> Result<Value> {
    Ok(UnknownValue::like(Placeholder::Time, Value::Float(example_time(vm))))
}

fn clock_in_nanoseconds(vm: &mut Vm, _: &mut Arguments) -> Result<Value> {
    Ok(UnknownValue::like(Placeholder::Time, Value::Int((example_time(vm) * 1e9) as i64)))
}

/// An example of a time in seconds. Each is slightly later than the one before, so the difference
/// between two readings is not zero.
pub fn example_time(vm: &mut Vm) -> f64 {
    1.5 + vm.new_address().0 as f64 / 1e7
}

/// `copy.copy`. An immutable object is returned unchanged.
pub fn copy(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    match arguments.required()? {
        Value::Str(s) | Value::Bytes(s) => Ok(vm.unchanged(&s)),
        Value::List(items) => vm.new_list(items.get().clone()),
        Value::Dict(table) => vm.new_mapping(table.get().clone()).map(Value::Dict),
        Value::Set(table) => vm.new_mapping(table.get().clone()).map(Value::Set),
        Value::Iterator(_)
        | Value::View(..)
        | Value::Module(_)
        | Value::StringIo(_)
        | Value::Timer(_) => Err(Refusal::Arguments.into()),
        other => Ok(other),
    }
}

fn deepcopy(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    copy_deeply(vm, &arguments.required()?, &mut HashMap::new())
}

/// `copies` has the copy of each container that was visited, which preserves sharing and cycles.
fn copy_deeply(vm: &mut Vm, value: &Value, copies: &mut HashMap<Address, Value>) -> Result<Value> {
    let Some(address) = container_address(value) else {
        return copy(vm, &mut Arguments::of([value.clone()]));
    };
    if let Some(copy) = copies.get(&address) {
        return Ok(copy.clone());
    }
    let copy = match value {
        Value::List(list) => {
            let copy = vm.new_object(Vec::new())?;
            copies.insert(address, Value::List(copy.clone()));
            for item in list.get().iter() {
                let item = vm.nested(|vm| copy_deeply(vm, item, copies))?;
                copy.edit().push(item);
                vm.sequence_changed(&copy)?;
            }
            Value::List(copy)
        }
        Value::Dict(dict) => {
            let copy = vm.new_mapping(Table::default())?;
            copies.insert(address, Value::Dict(copy.clone()));
            for entry in dict.get().entries() {
                let value = vm.nested(|vm| copy_deeply(vm, &entry.value, copies))?;
                dict::insert(vm, &copy, entry.key.clone(), value)?;
            }
            Value::Dict(copy)
        }
        Value::Tuple(tuple) => {
            let mut items = Vec::new();
            let mut has_new_item = false;
            for item in tuple.get().iter() {
                let copy = vm.nested(|vm| copy_deeply(vm, item, copies))?;
                has_new_item |= container_address(&copy) != container_address(item);
                items.push(copy);
            }
            if has_new_item { vm.new_tuple(items)? } else { value.clone() }
        }
        set => copy(vm, &mut Arguments::of([set.clone()]))?,
    };
    // A tuple in a cycle has already been copied by the time that its items are complete.
    Ok(copies.entry(address).or_insert(copy).clone())
}

fn container_address(value: &Value) -> Option<Address> {
    match value {
        Value::List(items) | Value::Tuple(items) => Some(items.address),
        Value::Dict(table) | Value::Set(table) => Some(table.address),
        _ => None,
    }
}

fn normalize(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let form = arguments.str()?;
    let s = arguments.str()?;
    if s.length() == 0 {
        return Ok(vm.unchanged(&s));
    }
    let form = match &repr::known_str(vm, &Value::Str(form))?[..] {
        "NFC" => NormalForm::Nfc,
        "NFD" => NormalForm::Nfd,
        "NFKC" => NormalForm::Nfkc,
        "NFKD" => NormalForm::Nfkd,
        _ => return Err(value_error("invalid normalization form")),
    };
    vm.limits.spend(s.length().saturating_mul(3 * cost::LOOKUP))?;
    let text = vm.text_of(&s)?;
    let unicode = vm.rules().unicode;
    if unicode.passes_quick_check(&text, form) {
        return Ok(vm.unchanged(&s));
    }
    vm.str_from(&unicode.normalize(&text, form))
}

fn name(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let character = arguments.str()?;
    let default = arguments.optional();
    let [point] = vm.text_of(&character)?[..] else { return Err(Refusal::Arguments.into()) };
    vm.limits.spend(cost::NEW_OBJECT)?;
    let unicode = vm.rules().unicode;
    let is_tangut = matches!(point, 0x17000..=0x187FF | 0x18D00..=0x18D7F);
    let name = if is_tangut && vm.rules().names_tangut_ideographs {
        Some(format!("TANGUT IDEOGRAPH-{point:X}"))
    } else {
        name_of(point)
    };
    match name {
        Some(name) if unicode.is_assigned(point) => vm.str_from_utf8(&name),
        _ => default.ok_or_else(|| value_error("no such name")),
    }
}
