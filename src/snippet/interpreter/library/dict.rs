//! The methods of `dict`, and the keys of dicts and sets. Using a str as a key caches its hash.

use super::{Arguments, Builtin, effectful, functions, pure, repr};
use crate::snippet::interpreter::eval::iterate;
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, raise, type_error, unmodelled};
use crate::snippet::interpreter::interning;
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Entry, Key, Mapping, Reference, Table, Value, ViewOf};
use crate::snippet::interpreter::vm::Vm;

pub const METHODS: &[Builtin] = &[
    pure("get", get).verified(),
    pure("keys", |_, arguments| Ok(Value::View(dict_receiver(arguments)?, ViewOf::Keys))),
    pure("values", |_, arguments| Ok(Value::View(dict_receiver(arguments)?, ViewOf::Values))),
    pure("items", |_, arguments| Ok(Value::View(dict_receiver(arguments)?, ViewOf::Items))),
    pure("copy", super::modules::copy),
    pure("__sizeof__", functions::sizeof),
    effectful("setdefault", setdefault).verified(),
    effectful("pop", pop).verified(),
    effectful("popitem", popitem).verified(),
    effectful("update", update),
    effectful("clear", clear),
];

/// `dict(…)`.
pub fn new(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = vm.new_mapping(Table::default())?;
    if let Some(source) = arguments.optional() {
        merge(vm, &dict, source)?;
    }
    for (name, value) in std::mem::take(&mut arguments.keywords) {
        let key = interning::name_as_str(vm, &name)?;
        insert(vm, &dict, key, value)?;
    }
    Ok(Value::Dict(dict))
}

fn dict_receiver(arguments: &mut Arguments) -> Result<Mapping> {
    match arguments.required()? {
        Value::Dict(dict) => Ok(dict),
        other => Err(other.wrong_argument_error()),
    }
}

fn get(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = dict_receiver(arguments)?;
    let key = arguments.required()?;
    let default = arguments.optional();
    let found = lookup(vm, &dict, &key)?;
    if found.is_none() {
        vm.emit(Event::NotFound { wanted: &key, container: &Value::Dict(dict) });
    }
    Ok(found.or(default).unwrap_or_default())
}

fn setdefault(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = dict_receiver(arguments)?;
    let key = arguments.required()?;
    let default = arguments.optional().unwrap_or_default();
    if let Some(value) = lookup(vm, &dict, &key)? {
        return Ok(value);
    }
    insert(vm, &dict, key, default.clone())?;
    Ok(default)
}

fn pop(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = dict_receiver(arguments)?;
    let key = arguments.required()?;
    let default = arguments.optional();
    // For an empty dict, CPython returns before it hashes the key.
    let removed = if dict.get().is_empty() { None } else { remove(vm, &dict, &key)? };
    removed.or(default).ok_or_else(|| key_error(vm, &key))
}

fn popitem(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = dict_receiver(arguments)?;
    let last =
        dict.edit().pop().ok_or_else(|| raise("KeyError", "'popitem(): dictionary is empty'"))?;
    vm.mapping_changed(&dict)?;
    vm.new_tuple(vec![last.key, last.value])
}

fn update(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = dict_receiver(arguments)?;
    let other = arguments.required()?;
    merge(vm, &dict, other)?;
    Ok(Value::None)
}

/// The method `clear` of both `dict` and `set`.
pub fn clear(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (Value::Dict(table) | Value::Set(table)) = arguments.required()? else {
        return Err(Refusal::Arguments.into());
    };
    table.edit().replace(Table::default());
    vm.mapping_changed(&table)?;
    Ok(Value::None)
}

pub fn lookup(vm: &mut Vm, dict: &Mapping, key: &Value) -> Result<Option<Value>> {
    let key = dict_key(vm, key)?;
    Ok(dict.get().get(&key).map(|entry| entry.value.clone()))
}

/// If the dict already has an equal key, it keeps that key object.
pub fn insert(vm: &mut Vm, dict: &Mapping, key: Value, value: Value) -> Result<()> {
    let hashed = dict_key(vm, &key)?;
    dict.edit().insert(hashed, Entry { key, value });
    vm.mapping_changed(dict)
}

pub fn remove(vm: &mut Vm, dict: &Mapping, key: &Value) -> Result<Option<Value>> {
    let key = dict_key(vm, key)?;
    Ok(remove_entry(vm, dict, &key)?.map(|entry| entry.value))
}

pub fn remove_entry(vm: &mut Vm, table: &Mapping, key: &Key) -> Result<Option<Entry>> {
    let Some(entry) = table.edit().remove(key) else { return Ok(None) };
    vm.mapping_changed(table)?;
    Ok(Some(entry))
}

/// Adds another dict, or pairs of a key and a value.
pub fn merge(vm: &mut Vm, dict: &Mapping, source: Value) -> Result<()> {
    let pairs = match source {
        Value::Dict(other) => Value::View(other, ViewOf::Items),
        pairs => pairs,
    };
    iterate::for_each_with_origin(vm, pairs, |vm, pair, is_from_set| {
        if is_from_set {
            // The order of the set would become the order of the dict.
            return Err(Refusal::UnknownBranch.into());
        }
        let (Value::Tuple(items) | Value::List(items)) = &pair else {
            return Err(pair.wrong_argument_error());
        };
        let Ok([key, value]) = <[Value; 2]>::try_from(items.get().clone()) else {
            return Err(Refusal::Arguments.into());
        };
        insert(vm, dict, key, value)
    })
}

pub fn key_error(vm: &mut Vm, key: &Value) -> Halt {
    repr::known_repr(vm, key).map_or_else(|refusal| refusal, |text| raise("KeyError", text))
}

pub fn dict_key(vm: &mut Vm, value: &Value) -> Result<Key> {
    key_for(vm, value, "a dict key")
}

pub fn set_key(vm: &mut Vm, value: &Value) -> Result<Key> {
    if let Value::Set(_) = value {
        return Err(unmodelled("a set as an item of a set"));
    }
    key_for(vm, value, "a set element")
}

fn key_for(vm: &mut Vm, value: &Value, role: &str) -> Result<Key> {
    match key_of(vm, value) {
        Err(Halt::Raised(raised)) if vm.rules().errors_are_reworded => {
            let type_name = value.type_name();
            let why = raised.exception.message;
            Err(type_error(format!("cannot use '{type_name}' as {role} ({why})")))
        }
        other => other,
    }
}

pub fn key_of(vm: &mut Vm, value: &Value) -> Result<Key> {
    vm.limits.spend(2 * cost::LOOKUP)?;
    Ok(match value {
        Value::None => Key::None,
        Value::Bool(truth) => Key::Int((*truth).into()),
        Value::Int(number) => Key::Int(*number),
        // The cast saturates, so it is exact only below 2**63.
        Value::Float(number) if *number < i64::MAX as f64 && *number as i64 as f64 == *number => {
            Key::Int(*number as i64)
        }
        Value::Float(number) if number.is_nan() => return Err(super::nan_in_a_container()),
        Value::Float(number) => Key::Float(number.to_bits()),
        Value::Str(s) | Value::Bytes(s) => Key::of_text(hash_of(vm, s)?, s.object.downgrade()),
        Value::Tuple(items) => {
            let keys = items
                .get()
                .iter()
                .map(|item| vm.nested(|vm| key_of(vm, item)))
                .collect::<Result<_>>();
            Key::Tuple(keys?)
        }
        Value::List(_) | Value::Dict(_) | Value::Set(_) => {
            return Err(type_error(format!("unhashable type: '{}'", value.type_name())));
        }
        Value::Unknown(_) => return Err(Refusal::UnknownOperand.into()),
        other => return Err(unmodelled(format!("the hash of a {}", other.type_name()))),
    })
}

/// `hash(s)`, which stays cached in the object.
pub fn hash_of(vm: &mut Vm, s: &Reference) -> Result<i64> {
    let is_cached = s.object.hash().is_some_and(|hash| hash != -1);
    vm.limits.spend(if is_cached { s.length() / cost::BYTES_PER_UNIT } else { s.length() })?;
    vm.emit(Event::Hashing(s));
    Ok(vm.python.hash(&s.object))
}
