//! The functions, methods and modules that a snippet can use.
//!
//! Each is a short function, with one entry in the table at the top of its file. It takes its
//! arguments in order, and creates its result as CPython does, with one of these:
//!
//! - `vm.str_from`, where CPython returns the singleton for a result of one character;
//! - `vm.new_str`, where it builds a new object even then;
//! - `vm.unchanged`, where it returns the same object.
//!
//! That choice is used only if the entry is marked `verified`. See `identity`.

pub mod argument_errors;
mod arguments;
pub mod bytes;
mod bytes_methods;
pub mod classes;
pub mod ctypes;
pub mod dict;
mod escapes;
mod format_spec;
pub mod formatting;
mod functions;
mod identity;
pub mod list;
mod modules;
mod names;
mod numbers;
pub mod percent;
pub mod repr;
pub mod search;
pub mod set;
mod sorting;
mod str_case;
mod str_methods;
mod string_io;
pub mod timeit;
mod translation;

use std::rc::Rc;

pub use arguments::Arguments;
pub use format_spec::float_repr;
pub use identity::{forget_identity, mark_identity_unknown};
pub use list::Removal;
pub use modules::Module;
pub use names::is_unmodelled_builtin;
pub use percent::is_plain_percent_template;
pub use set::set_of;
pub use string_io::StringIo;
pub use timeit::TimeitState;

use super::event::Event;
use super::halt::{Halt, Refusal, Result, unmodelled, with_suggestion};
use super::value::{ExceptionClass, Type, Value};
use super::vm::Vm;
use crate::Exception;

type Implementation = fn(&mut Vm, &mut Arguments) -> Result<Value>;

/// A function or a method. A method's first argument is its receiver, `self`.
pub struct Builtin {
    pub name: &'static str,
    pub run: Implementation,
    /// It has side effects, such as output or mutation, so the run cannot skip it.
    pub has_effects: bool,
    /// Tests on real interpreters check which str or bytes objects it returns.
    pub has_verified_identity: bool,
}

impl Builtin {
    const fn verified(self) -> Builtin {
        Builtin { has_verified_identity: true, ..self }
    }
}

/// A function without side effects.
const fn pure(name: &'static str, run: Implementation) -> Builtin {
    Builtin { name, run, has_effects: false, has_verified_identity: false }
}

const fn effectful(name: &'static str, run: Implementation) -> Builtin {
    Builtin { name, run, has_effects: true, has_verified_identity: false }
}

/// A container treats a NaN as equal to itself if it is the same object, and floats have no
/// identity in the model.
pub fn nan_in_a_container() -> Halt {
    unmodelled("a search for nan in a container")
}

/// The value of a name that the program has not bound. `sys` needs no import.
pub fn builtin(name: &str) -> Option<Value> {
    if let Some(function) = functions::FUNCTIONS.iter().find(|it| it.name == name) {
        Some(Value::Builtin(function))
    } else if let Some((class, _)) = functions::CLASSES.iter().find(|(_, it)| it.name == name) {
        Some(Value::Class(*class))
    } else if name == "sys" {
        Module::named(name).ok().map(Value::Module)
    } else {
        ExceptionClass::named(name).map(|class| Value::Class(Type::Exception(class)))
    }
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    let constructors = functions::CLASSES.iter().map(|(_, constructor)| constructor);
    functions::FUNCTIONS
        .iter()
        .chain(constructors)
        .map(|it| it.name)
        .chain(["True", "False", "None"])
}

pub fn constructor(class: Type) -> Option<&'static Builtin> {
    functions::CLASSES.iter().find(|(own, _)| *own == class).map(|(_, constructor)| constructor)
}

/// The tables of methods. A type may have several. They are searched in order, so the common types
/// come first.
static METHODS: &[(Type, &[Builtin])] = &[
    (Type::Str, str_methods::METHODS),
    (Type::Str, str_case::METHODS),
    (Type::List, list::METHODS),
    (Type::List, list::SEQUENCE_METHODS),
    (Type::Tuple, list::SEQUENCE_METHODS),
    (Type::Dict, dict::METHODS),
    (Type::Set, set::METHODS),
    (Type::Bytes, bytes::METHODS),
    (Type::Bytes, bytes_methods::METHODS),
    (Type::Bytes, bytes_methods::PREDICATES_AND_SEARCHES),
    (Type::Bytes, bytes_methods::OTHERS),
    (Type::StringIo, string_io::METHODS),
    (Type::Timer, timeit::TIMER_METHODS),
];

/// The static methods, which can be called on a type or on an instance.
static STATIC_METHODS: &[(Type, &[Builtin])] = &[
    (Type::Bytes, &[bytes::FROMHEX, translation::BYTES_MAKETRANS]),
    (Type::Str, &[translation::STR_MAKETRANS]),
];

fn find_method(
    tables: &[(Type, &'static [Builtin])],
    class: Type,
    name: &str,
) -> Option<&'static Builtin> {
    let of_class = tables.iter().filter(|(owner, _)| *owner == class);
    of_class.flat_map(|(_, methods)| *methods).find(|method| method.name == name)
}

fn method(class: Type, name: &str) -> Option<&'static Builtin> {
    find_method(METHODS, class, name)
}

/// The method of an instance, if the release has it.
pub fn method_of(vm: &Vm, object: &Value, name: &str) -> Option<&'static Builtin> {
    method(object.type_of(), name).filter(|_| !is_too_new(vm, name))
}

fn is_too_new(vm: &Vm, method: &str) -> bool {
    !vm.rules().has_remove_affix && matches!(method, "removeprefix" | "removesuffix")
}

fn static_method(object: &Value, name: &str) -> Option<&'static Builtin> {
    let class = if let Value::Class(class) = object { *class } else { object.type_of() };
    find_method(STATIC_METHODS, class, name)
}

/// `object.name`.
pub fn get_attribute(vm: &mut Vm, object: Value, name: &str) -> Result<Value> {
    match &object {
        Value::Module(module) => return modules::get_attribute(vm, module, name),
        Value::Unknown(unknown) if unknown.type_of() == Type::Unknown => {
            return Err(Refusal::UnknownOperand.into());
        }
        Value::Class(class) if name == "__name__" && *class != Type::Unknown => {
            return vm.str_from_utf8(class.name());
        }
        _ if let Some(function) = static_method(&object, name) => {
            return Ok(Value::Builtin(function));
        }
        // `str.lower`.
        Value::Class(class) => {
            let found = method(*class, name).map(|method| Value::UnboundMethod(method, *class));
            return found.ok_or_else(|| unmodelled(format!("{}.{name}", class.name())));
        }
        _ => {}
    }
    if let Some(method) = method_of(vm, &object, name) {
        return Ok(Value::Method(method, Rc::new(object)));
    }
    let is_too_new = is_too_new(vm, name);
    let type_name = object.type_name();
    let Some(real_names) = names::attributes_of(object.type_of()) else {
        return Err(unmodelled(format!("the attribute {name} of this {type_name}")));
    };
    let exists = name.starts_with("__") || real_names.clone().any(|real| real == name);
    if exists && !is_too_new {
        return Err(unmodelled(format!("{type_name}.{name}")));
    }
    vm.emit(Event::NoAttribute { object: &object, name });
    let message = format!("'{type_name}' object has no attribute '{name}'");
    // `encode` and `decode` have similar spellings, but confusing them is not a typo.
    let may_be_typo = !is_too_new && !matches!(name, "encode" | "decode");
    let candidates = real_names.filter(|_| may_be_typo);
    Err(with_suggestion(Exception::new("AttributeError", message), name, candidates))
}
