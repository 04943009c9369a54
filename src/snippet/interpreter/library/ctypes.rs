//! `ctypes.string_at`, which reads the memory of a string. Its result may be partly unknown.

use super::Arguments;
use crate::cpython::memory::{self, Ref};
use crate::snippet::interpreter::event::Event;
use crate::snippet::interpreter::halt::{Halt, Refusal, Result, unmodelled};
use crate::snippet::interpreter::limits::cost;
use crate::snippet::interpreter::value::{Referent, UnknownValue, Value};
use crate::snippet::interpreter::vm::Vm;

pub fn string_at(vm: &mut Vm, arguments: &mut Arguments) -> Result<Value> {
    let address = arguments.required()?;
    let size = arguments.optional_named("size").ok_or(Refusal::Arguments)?.to_int()?;
    let Value::Unknown(address) = address else { return Err(unsupported_address()) };
    let (id, offset) = match &*address {
        UnknownValue::IdPlusOffset { id, offset } => (id.as_id(), *offset),
        other => (other.as_id(), 0),
    };
    let Some(id) = id else { return Err(unsupported_address()) };
    let Referent::Text { object, .. } = &id.referent else { return Err(unsupported_address()) };
    let is_at_same_address =
        |it: &Ref| it.allocation_site().is_some_and(|it| it.address == id.allocation_site.address);
    let object = object
        .upgrade()
        .filter(is_at_same_address)
        .ok_or_else(|| unmodelled("reading an object that was freed or has moved"))?;

    let snapshot = object.read(1);
    let mut object = snapshot.clone();
    // The call itself may hold references, in ways that vary with the release.
    if !object.is_immortal() {
        object.mark_unknown(object.refcount_field(), memory::Unknown::History);
    }
    if vm.snippet.hash_seed.is_none()
        && object.length() > 0
        && object.get(object.hash_field()) != Some(-1)
    {
        object.mark_unknown(object.hash_field(), memory::Unknown::History);
    }
    let head = object.head();
    let bytes = match (usize::try_from(offset), usize::try_from(size)) {
        (Ok(start), Ok(size)) if start.saturating_add(size) <= head.size() => start..start + size,
        _ => {
            return Err(unmodelled(format!(
                "reading outside the {} bytes of this object",
                head.size()
            )));
        }
    };
    vm.limits.spend(cost::NEW_OBJECT + cost::STEP * bytes.len())?;
    let read =
        bytes.clone().map(|at| (head.known_at(at) == 0xff).then(|| head.bytes()[at])).collect();
    vm.emit(Event::ReadMemory { object: &snapshot, bytes });
    partly_known(vm, read)
}

fn unsupported_address() -> Halt {
    unmodelled("string_at with an address other than the id of a str or a bytes")
}

/// Returns an ordinary bytes object if every byte is known.
pub fn partly_known(vm: &mut Vm, bytes: Vec<Option<u8>>) -> Result<Value> {
    let Some(known) = bytes.iter().copied().collect::<Option<Vec<u8>>>() else {
        return Ok(UnknownValue::Bytes(bytes).into());
    };
    let bytes = vm.python.bytes_from(&known)?;
    vm.register_result(bytes)
}
