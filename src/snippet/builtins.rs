//! The functions and the methods.

use super::budget::{KEPT, MAX_ITEMS, SCAN};
use super::journal::Did;
use super::machine::Machine;
use super::operators::{beyond, type_error, unmodelled};
use super::value::Value::{self, Bytes, Int, Str};
use super::value::{Function, Id, Route, birth};
use crate::Exception;
use crate::cpython::{Codec, Interned, Stop};
use crate::layout::{Field, Layout};
use crate::memory::{Allocation, Ref, Sizes, bytes_size};
use crate::text::{MAX_CODE_POINT, Repr, excerpt, hex_escape};

impl Machine<'_> {
    pub fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value, Stop> {
        let Value::Function(function) = *function else {
            return Err(type_error(format!("'{}' object is not callable", function.type_name())));
        };
        let target = self.python.target;
        match (function, arguments) {
            (Function::Print, _) => self.print(arguments).map(|()| Value::None),
            (Function::Range, &[Int(stop)]) => Ok(range(0, stop, 1)),
            (Function::Range, &[Int(start), Int(stop)]) => Ok(range(start, stop, 1)),
            (Function::Range, &[Int(start), Int(stop), Int(step)]) if step != 0 => {
                Ok(range(start, stop, step))
            }
            (Function::Str, []) => self.python.singleton(None).and_then(|s| self.arrive(s)),
            (Function::Str, [value]) => self.str_of(value).and_then(|s| self.arrive(s)),
            (Function::Str, [Bytes(_), _]) => self.method("decode", arguments),
            (Function::Chr, &[Int(number)]) => match i32::try_from(number).map(|it| it as u32) {
                Ok(point @ 0..=MAX_CODE_POINT) => {
                    self.python.runtime(&[point]).and_then(|s| self.arrive(s))
                }
                Ok(_) => {
                    Err(Exception::new("ValueError", "chr() arg not in range(0x110000)").into())
                }
                Err(_) => Err(beyond("chr of so large a number")),
            },
            (Function::Ord, [Str(s, _)]) => match s.get().length() {
                1 => Ok(Int(s.get().point_at(0).into())),
                length => Err(type_error(format!(
                    "ord() expected a character, but string of length {length} found"
                ))),
            },
            (Function::Len, [value]) if value.is_plain() || value.length().is_some() => {
                let none =
                    || type_error(format!("object of type '{}' has no len()", value.type_name()));
                value.length().map(|length| Int(length as i64)).ok_or_else(none)
            }
            (Function::Hash, [Str(s, _)]) => self.hash(s),
            (Function::Id, [Str(s, arrival)]) => {
                let order = self.next_number();
                Ok(Value::Id(Id {
                    object: s.downgrade(),
                    birth: birth(s),
                    arrival: arrival.clone(),
                    order,
                }))
            }
            (Function::Intern, [Str(s, _)]) => self.intern(s.clone()),
            (Function::Intern, [other @ (Bytes(_) | Int(_))]) => {
                Err(type_error(format!("intern() argument must be str, not {}", other.type_name())))
            }
            (Function::Getsizeof, [Str(s, _)]) => Ok(Int(Sizes::of(&s.get()).getsizeof() as i64)),
            (Function::Getsizeof, [Bytes(bytes)]) => {
                Ok(Int(bytes_size(&Layout::of(&target), &target, bytes.len() as u64) as i64))
            }
            _ => Err(unmodelled(arguments)),
        }
    }

    /// The first operand is the object.
    pub fn method(&mut self, name: &str, operands: &[Value]) -> Result<Value, Stop> {
        self.budget.work(SCAN * operands.iter().filter_map(Value::length).sum::<usize>())?;
        let made = match (name, operands) {
            ("join", [Str(separator, _), items]) => {
                let items = self.strings_in(items)?;
                self.python.join(Some(separator), &items)
            }
            ("strip" | "lstrip" | "rstrip", [Str(s, _), these @ ..])
                if matches!(these, [] | [Str(..)]) =>
            {
                let ends = [name != "rstrip", name != "lstrip"];
                self.python.strip(s, ends, these.first().and_then(Value::object))
            }
            ("upper", [Str(s, _)]) => self.python.change_case(s, str::to_uppercase),
            ("lower", [Str(s, _)]) => self.python.change_case(s, str::to_lowercase),
            ("encode", [Str(s, _), rest @ ..]) => {
                let bytes = codec(rest)?.encode(&s.get())?;
                return self.bytes(bytes);
            }
            ("decode", [Bytes(bytes), rest @ ..]) => return self.decode(bytes, codec(rest)?),
            ("decode", [object @ Str(..), ..]) | ("encode", [object @ Bytes(_), ..]) => {
                let message = format!("'{}' object has no attribute '{name}'", object.type_name());
                Err(Exception::new("AttributeError", message).into())
            }
            _ => Err(beyond(&format!("this call of {}.{name}", operands[0].type_name()))),
        };
        self.arrive(made?)
    }

    fn strings_in(&mut self, items: &Value) -> Result<Vec<Ref>, Stop> {
        let count = usize::try_from(self.count_items(items)?).unwrap_or(usize::MAX);
        self.budget.items(count)?;
        let string = |index| match self.item(items, index)? {
            Str(s, _) => Ok(s),
            other => Err(type_error(format!(
                "sequence item {index}: expected str instance, {} found",
                other.type_name()
            ))),
        };
        (0..count).map(string).collect()
    }

    fn decode(&mut self, bytes: &[u8], codec: Codec) -> Result<Value, Stop> {
        let (s, writing) = self.python.decode(bytes, codec)?;
        let Some(writing) = writing else { return self.arrive(s) };
        let (sizes, length) = (Sizes::of(&s.get()), s.get().length());
        let (getsizeof, allocated) = (sizes.getsizeof(), sizes.allocated.bytes);
        let fitting = Allocation::of(&self.python.target, getsizeof).bytes;
        self.arrive_as(
            s,
            Did::Decoded { writing, length, getsizeof, allocated, fitting },
            Route::Operation,
        )
    }

    fn hash(&mut self, s: &Ref) -> Result<Value, Stop> {
        if s.get().get(Field::Hash) == Some(-1) {
            self.budget.work(s.get().length())?;
        }
        self.python.cache_hash(&mut s.edit());
        self.journal.note(&self.at, Did::Hashed);
        let hash = s.get().get(Field::Hash).unwrap_or_default() as i64;
        Ok(if self.snippet.hash_seed.is_some() || s.get().length() == 0 {
            Int(hash)
        } else {
            Value::Hash(hash)
        })
    }

    fn intern(&mut self, mut s: Ref) -> Result<Value, Stop> {
        self.budget.work(s.get().length())?;
        let (offered, is_in_doubt) = (s.clone(), self.allow_for_history(&s));
        let result = self.python.intern(&mut s)?;
        self.budget.work(if result == Interned::Immortal { KEPT } else { 0 })?;
        if is_in_doubt && !offered.get().meta.is_singleton {
            offered.edit().forget_ownership();
        }
        self.arrive_as(
            s,
            if is_in_doubt { Did::MayBeInterned } else { Did::Interned(result) },
            Route::Intern,
        )
    }

    /// `str(value)`. Even one digit is a new object.
    pub fn str_of(&mut self, value: &Value) -> Result<Ref, Stop> {
        match value {
            Str(s, _) => Ok(s.clone()),
            Int(number) => {
                self.python.fresh(&Vec::from_iter(number.to_string().chars().map(u32::from)))
            }
            _ => Err(unmodelled(std::slice::from_ref(value))),
        }
    }

    fn print(&mut self, values: &[Value]) -> Result<(), Stop> {
        let mut words = Vec::new();
        for value in values {
            let word = match value {
                Str(s, _) => String::from_utf8(Codec::Utf8.encode(&s.get())?).ok(),
                _ => repr(value)?,
            };
            self.pay_to_print(value, &word)?;
            words.push(word);
        }
        let mut line = Some(String::new());
        for (position, word) in words.iter().enumerate() {
            line = line
                .filter(|_| word.is_some())
                .map(|line| line + if position > 0 { " " } else { "" });
            for (nth, piece) in word.iter().flat_map(|word| word.split('\n')).enumerate() {
                self.printed.extend((nth > 0).then(|| line.replace(String::new())));
                line = line.map(|line| line + piece);
            }
        }
        self.printed.push(line);
        Ok(self.budget.print(values.is_empty().into())?)
    }

    /// What the prompt does with a value.
    pub fn show(&mut self, value: &Value) -> Result<(), Stop> {
        let word = repr(value)?;
        self.pay_to_print(value, &word)?;
        self.values.extend((self.snippet.mode != super::Mode::Repl).then_some(self.printed.len()));
        self.printed.push(word);
        Ok(())
    }

    /// A space or a newline follows each word.
    fn pay_to_print(&mut self, value: &Value, word: &Option<String>) -> Result<(), Stop> {
        let size = word.as_ref().map(String::len).or(value.length());
        Ok(self.budget.print(size.unwrap_or(0) + 1)?)
    }
}

/// None where it depends on the process.
fn repr(value: &Value) -> Result<Option<String>, Stop> {
    Ok(Some(match value {
        Value::None => "None".into(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Int(number) => number.to_string(),
        Str(s, _) => {
            Repr { points: s.get().points(), unicode: s.get().target.rules.unicode }.to_string()
        }
        Bytes(bytes) => {
            let text = Repr {
                points: bytes.iter().map(|byte| u32::from(*byte)),
                unicode: crate::text::unicode::Unicode::new(6, 1),
            }
            .to_string();
            let escape = |c: char| if c.is_ascii() { c.into() } else { hex_escape(c.into()) };
            format!("b{}", text.chars().map(escape).collect::<String>())
        }
        Value::Tuple(items) | Value::List(items)
            if items
                .iter()
                .any(|it| matches!(it, Value::Hash(_) | Value::Id(_) | Value::Unknown)) =>
        {
            return Ok(None);
        }
        Value::Tuple(items) | Value::List(items) => {
            if items.iter().filter_map(Value::length).sum::<usize>() > MAX_ITEMS {
                return Err(beyond("printing so long a list"));
            }
            let words = items
                .iter()
                .filter_map(|it| repr(it).transpose())
                .collect::<Result<Vec<_>, _>>()?;
            match (value, words.join(", ")) {
                (Value::List(_), inside) => format!("[{inside}]"),
                (_, inside) if items.len() == 1 => format!("({inside},)"),
                (_, inside) => format!("({inside})"),
            }
        }
        Value::Hash(_) | Value::Id(_) | Value::Unknown => return Ok(None),
        Value::Range { .. } | Value::Function(_) => {
            return Err(unmodelled(std::slice::from_ref(value)));
        }
    }))
}

fn range(start: i64, stop: i64, step: i64) -> Value {
    let [from, to, by] = [start, stop, step].map(i128::from);
    Value::Range { start, step, count: ((to - from + by - by.signum()) / by).max(0) as u64 }
}

fn codec(arguments: &[Value]) -> Result<Codec, Stop> {
    match arguments {
        [] => Ok(Codec::Utf8),
        [Str(name, _)] => {
            let name = excerpt(name.get().points(), 30);
            Codec::named(name.trim_matches('\''))
                .ok_or_else(|| beyond(&format!("the encoding {name}")))
        }
        _ => Err(beyond("any argument but the encoding's name")),
    }
}

/// Whether Python itself defines this name, so that to use it is no `NameError`.
pub fn is_pythons(name: &str) -> bool {
    const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable \
        classmethod compile complex copyright credits delattr dict dir divmod enumerate eval exec exit \
        filter float format frozendict frozenset getattr globals hasattr help hex input int isinstance \
        issubclass iter license list locals map max memoryview min next object oct open pow property \
        quit repr reversed round sentinel set setattr slice sorted staticmethod sum super sys tuple type \
        vars zip Ellipsis NotImplemented KeyboardInterrupt";
    let endings = ["__", "Error", "Warning", "Exception", "Group", "Exit", "Iteration"];
    BUILTINS.split(' ').any(|it| it == name) || endings.iter().any(|it| name.ends_with(it))
}
