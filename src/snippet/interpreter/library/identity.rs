//! Whether the model knows which object a library function returns.
//!
//! CPython may return a new string, an argument, a singleton or a string that it has cached. The
//! choice is not documented and varies by release. So the identity of a result is unknown unless
//! its function is marked `verified`, which requires checks in `tests/data/programs/identity.toml`.

use std::rc::Rc;

use crate::cpython::memory::{Metadata, Ref, Unknown};
use crate::snippet::interpreter::halt::Result;
use crate::snippet::interpreter::value::Value;
use crate::snippet::interpreter::vm::Vm;

/// Replaces a str or a bytes by an equal object of unknown identity. It does the same for the
/// items of a new list or tuple.
pub fn forget_identity(vm: &mut Vm, result: Value) -> Result<Value> {
    match &result {
        // There is only one empty str. The same is not true of bytes: `b'x' * 0` is a new object.
        Value::Str(s) if s.length() == 0 => Ok(result),
        Value::Str(s) => {
            let text = vm.text_of(s)?;
            let copy = vm.python.new_str(&text)?;
            let copy = vm.register_object(copy)?;
            mark_identity_unknown(&copy.object);
            Ok(Value::Str(copy))
        }
        Value::Bytes(bytes) => {
            let mut copy = bytes.object.get().clone();
            copy.meta = Metadata { encoding: copy.meta.encoding.take(), ..Metadata::default() };
            let copy = vm.register_object(Ref::new(copy))?;
            mark_identity_unknown(&copy.object);
            Ok(Value::Bytes(copy))
        }
        Value::List(items) | Value::Tuple(items) if Rc::strong_count(items) == 1 => {
            for item in items.edit().iter_mut() {
                *item = vm.nested(|vm| forget_identity(vm, item.clone()))?;
            }
            Ok(result)
        }
        _ => Ok(result),
    }
}

/// Forgets the identity of a result that is short enough to be a singleton. It is for operations
/// that return the singleton only on some releases.
pub fn forget_identity_if_short(vm: &mut Vm, result: Value) -> Result<Value> {
    if result.length().is_some_and(|length| length <= 1) {
        forget_identity(vm, result)
    } else {
        Ok(result)
    }
}

/// The object may have existed before, so its reference count and its cached hash are unknown too.
pub fn mark_identity_unknown(object: &Ref) {
    let mut object = object.edit();
    if let Some(allocation_site) = &mut object.meta.allocation_site {
        allocation_site.has_unknown_identity = true;
    }
    object.mark_ownership_unknown();
    let hash = object.hash_field();
    object.mark_unknown(hash, Unknown::History);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::snippet::interpreter::library::{
        Builtin, METHODS, STATIC_METHODS, functions, modules,
    };

    /// Every function of the library, with a name such as `repr`, `str.split` or `sys.intern`.
    fn all_functions() -> Vec<(String, &'static Builtin)> {
        let constructors = functions::CLASSES.iter().map(|(_, constructor)| constructor);
        let globals = functions::FUNCTIONS.iter().chain(constructors);
        let mut all: Vec<_> = globals.map(|it| (it.name.to_string(), it)).collect();
        let types = METHODS.iter().chain(STATIC_METHODS).map(|(class, it)| (class.name(), *it));
        let modules = modules::MODULES.iter().map(|module| (module.name, module.functions));
        for (owner, functions) in types.chain(modules) {
            all.extend(functions.iter().map(|it| (format!("{owner}.{}", it.name), it)));
        }
        all
    }

    #[test]
    fn exactly_the_verified_functions_have_checks_against_real_interpreters() {
        let checks = include_str!("../../../../tests/data/programs/identity.toml");
        let checks: toml::Table = checks.parse().unwrap();
        let checked: BTreeSet<_> = checks["verified"].as_table().unwrap().keys().cloned().collect();
        let verified = all_functions().into_iter().filter(|(_, it)| it.has_verified_identity);
        let verified: BTreeSet<_> = verified.map(|(name, _)| name).collect();
        let differences: Vec<_> = verified.symmetric_difference(&checked).collect();
        assert!(differences.is_empty(), "only marked or only checked: {differences:?}");
    }
}
