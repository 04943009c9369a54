//! The methods of `dict`, and the keys of dicts and sets. To use a str as a key caches its hash.

use super::{Arguments, Builtin, effectful, functions, pure};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, raise, type_error, unmodelled};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Entry, Key, Mapping, Reference, Table, Value, ViewOf};
use crate::snippet::interpreter::vm::Vm;

pub const METHODS: &[Builtin] = &[
    pure("get", get).verified(),
    pure("keys", |_, arguments| Ok(Value::View(the_dict(arguments)?, ViewOf::Keys))),
    pure("values", |_, arguments| Ok(Value::View(the_dict(arguments)?, ViewOf::Values))),
    pure("items", |_, arguments| Ok(Value::View(the_dict(arguments)?, ViewOf::Items))),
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
        vm.dict_update(&dict, source)?;
    }
    for (name, value) in std::mem::take(&mut arguments.keywords) {
        let key = vm.name_as_str(&name)?;
        vm.dict_insert(&dict, key, value)?;
    }
    Ok(Value::Dict(dict))
}

fn the_dict(arguments: &mut Arguments) -> Result<Mapping> {
    match arguments.required()? {
        Value::Dict(dict) => Ok(dict),
        other => Err(other.as_wrong_argument()),
    }
}

fn get(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = the_dict(arguments)?;
    let key = arguments.required()?;
    let default = arguments.optional();
    let found = vm.dict_get(&dict, &key)?;
    if found.is_none() {
        vm.report(Event::Missed { wanted: &key, container: &Value::Dict(dict) });
    }
    Ok(found.or(default).unwrap_or_default())
}

fn setdefault(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = the_dict(arguments)?;
    let key = arguments.required()?;
    let default = arguments.optional().unwrap_or_default();
    if let Some(value) = vm.dict_get(&dict, &key)? {
        return Ok(value);
    }
    vm.dict_insert(&dict, key, default.clone())?;
    Ok(default)
}

fn pop(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = the_dict(arguments)?;
    let key = arguments.required()?;
    let default = arguments.optional();
    // An empty dict is answered before the key is hashed.
    let removed = if dict.get().is_empty() { None } else { vm.dict_remove(&dict, &key)? };
    removed.or(default).ok_or_else(|| vm.key_error(&key))
}

fn popitem(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = the_dict(arguments)?;
    let last =
        dict.edit().pop().ok_or_else(|| raise("KeyError", "'popitem(): dictionary is empty'"))?;
    vm.mapping_changed(&dict)?;
    vm.new_tuple(vec![last.key, last.value])
}

fn update(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let dict = the_dict(arguments)?;
    let other = arguments.required()?;
    vm.dict_update(&dict, other)?;
    Ok(Value::None)
}

/// For a dict or a set.
pub fn clear(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let (Value::Dict(table) | Value::Set(table)) = arguments.required()? else {
        return Err(Refusal::Arguments.into());
    };
    table.edit().replace(Table::default());
    vm.mapping_changed(&table)?;
    Ok(Value::None)
}

impl Vm<'_> {
    pub fn dict_get(&mut self, dict: &Mapping, key: &Value) -> Result<Option<Value>> {
        let key = self.dict_key(key)?;
        Ok(dict.get().get(&key).map(|entry| entry.value.clone()))
    }

    /// A dict that has an equal key already keeps that one.
    pub fn dict_insert(&mut self, dict: &Mapping, key: Value, value: Value) -> Result<()> {
        let hashed = self.dict_key(&key)?;
        dict.edit().insert(hashed, Entry { key, value });
        self.mapping_changed(dict)
    }

    pub fn dict_remove(&mut self, dict: &Mapping, key: &Value) -> Result<Option<Value>> {
        let key = self.dict_key(key)?;
        Ok(self.remove_entry(dict, &key)?.map(|entry| entry.value))
    }

    pub fn remove_entry(&mut self, table: &Mapping, key: &Key) -> Result<Option<Entry>> {
        let Some(entry) = table.edit().remove(key) else { return Ok(None) };
        self.mapping_changed(table)?;
        Ok(Some(entry))
    }

    /// Adds another dict, or pairs of a key and a value.
    pub fn dict_update(&mut self, dict: &Mapping, source: Value) -> Result<()> {
        let pairs = match source {
            Value::Dict(other) => Value::View(other, ViewOf::Items),
            pairs => pairs,
        };
        self.for_each_with_origin(pairs, |vm, pair, is_from_set| {
            if is_from_set {
                // The order of the set would become the order of the dict.
                return Err(Refusal::UnknownBranch.into());
            }
            let (Value::Tuple(items) | Value::List(items)) = &pair else {
                return Err(pair.as_wrong_argument());
            };
            let Ok([key, value]) = <[Value; 2]>::try_from(items.get().clone()) else {
                return Err(Refusal::Arguments.into());
            };
            vm.dict_insert(dict, key, value)
        })
    }

    pub fn key_error(&mut self, key: &Value) -> Halt {
        self.known_repr(key).map_or_else(|refusal| refusal, |text| raise("KeyError", text))
    }

    pub fn dict_key(&mut self, value: &Value) -> Result<Key> {
        self.key_for(value, "a dict key")
    }

    pub fn set_key(&mut self, value: &Value) -> Result<Key> {
        if let Value::Set(_) = value {
            return Err(unmodelled("a set as an item of a set"));
        }
        self.key_for(value, "a set element")
    }

    fn key_for(&mut self, value: &Value, role: &str) -> Result<Key> {
        match self.key(value) {
            Err(Halt::Raised(raised)) if self.rules().errors_are_reworded => {
                let type_name = value.type_name();
                let why = raised.exception.message;
                Err(type_error(format!("cannot use '{type_name}' as {role} ({why})")))
            }
            other => other,
        }
    }

    pub fn key(&mut self, value: &Value) -> Result<Key> {
        self.limits.spend(2 * cost::LOOKUP)?;
        Ok(match value {
            Value::None => Key::None,
            Value::Bool(truth) => Key::Int((*truth).into()),
            Value::Int(number) => Key::Int(*number),
            Value::Float(number) if *number as i64 as f64 == *number => Key::Int(*number as i64),
            Value::Float(number) if number.is_nan() => return Err(super::nan_in_a_container()),
            Value::Float(number) => Key::Float(number.to_bits()),
            Value::Str(s) | Value::Bytes(s) => Key::of_text(self.hash_of(s)?, s.object.downgrade()),
            Value::Tuple(items) => {
                let keys = items
                    .get()
                    .iter()
                    .map(|item| self.nested(|vm| vm.key(item)))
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
    pub fn hash_of(&mut self, s: &Reference) -> Result<i64> {
        let field = s.object.get().hash_field();
        let is_new = s.object.get().get(field) == Some(-1);
        self.limits.spend(if is_new { s.length() } else { s.length() / cost::BYTES_A_UNIT })?;
        self.python.cache_hash(&mut s.object.edit());
        if is_new {
            self.report(Event::Hashed);
        }
        Ok(s.object.get().get(field).unwrap_or_default() as i64)
    }
}
