//! The events of the CPython model, in English.

pub mod writer;

use crate::cpython::layout::{Field, Struct};
use crate::cpython::memory::{Allocation, Allocator};
use crate::cpython::targets::{CFunction, HashFunction, Target};
use crate::cpython::{Appended, DeallocOutcome, Event, Interned, Step, StepResult};
use crate::inspect::inspection::StepEffect;
use crate::snippet::reasons::why_copied;
use crate::text::words::{and, commas, count};
use crate::text::{Class, describe};

/// One step of an explanation.
pub struct StepText {
    pub title: String,
    /// Whole sentences, with the actual values of this step.
    pub detail: String,
}

impl StepText {
    pub fn new(title: impl Into<String>, detail: impl Into<String>) -> StepText {
        StepText { title: title.into(), detail: detail.into() }
    }

    /// Adds the C function to the title, unless the title is a call of that function.
    pub fn in_function(self, function: CFunction, target: &Target) -> StepText {
        let name = function.name(target.version());
        if self.title.contains(name) {
            return self;
        }
        StepText { title: format!("{}, in {name}", self.title), ..self }
    }
}

pub fn step(event: &Event, target: &Target) -> StepText {
    use Event::*;
    let say = |title: &str, detail: &str| StepText::new(title, detail);
    match *event {
        Scanned { length, class, first_widest } => {
            say("Scan for maxchar", &scan(length, class, first_widest))
        }
        ReturnedSingleton { is_empty: true } => {
            say("Return the singleton", "CPython keeps one empty string, and returns that one.")
        }
        ReturnedSingleton { .. } => say(
            "Return the singleton",
            "The text is one character below U+0100. CPython keeps one object for each of these 256.",
        ),

        CalledNew { size, maxchar } => say(
            &format!("PyUnicode_New({size}, {maxchar})"),
            match size {
                0 => "size == 0? Yes, so maxchar is ignored.",
                _ => "size == 0? No, so a new object is needed.",
            },
        ),
        ChoseKind { maxchar, kind, structure, is_sharing } => {
            say("Choose the kind", &choice(maxchar, kind, structure, is_sharing, target))
        }
        InvalidMaxchar(maxchar) => say(
            "Raise SystemError",
            &format!("maxchar {maxchar:#x} is above the last code point, 0x10ffff."),
        ),
        NegativeSize => say("Raise SystemError", "size is below 0."),
        CheckedOverflow { size, struct_size, kind, max_size } => {
            let relation = if size > max_size { "above" } else { "between 0 and" };
            let bound =
                format!("(PY_SSIZE_T_MAX - {struct_size}) / {kind} - 1 = {}", commas(max_size));
            say("Check for overflow", &format!("size {} is {relation} {bound}.", commas(size)))
        }
        TooLarge => say("Raise MemoryError", "No block can be that large."),
        ComputedSize { struct_size, size, kind, request } => {
            let sum =
                format!("{struct_size} + ({} + 1) * {kind} = {}", commas(size), commas(request));
            say("Compute the size", &format!("struct + (size + 1) * kind = {sum}."))
        }
        Allocated { request } => say("Allocate", &allocation(request, target)),
        WroteObjectHeader { is_subclass } => {
            let class = if is_subclass { "S" } else { "str" };
            let detail = format!("The reference count is 1, and the type is {class}.");
            say("Write the object header", &detail)
        }
        WroteLength(length) => {
            let detail = format!("length = {}. It counts code points, not bytes.", commas(length));
            say("Write length", &detail)
        }
        WroteHash => say("Write hash", "hash = -1, which means \"not computed yet\"."),
        WroteState(ref bits) => {
            let values =
                and(bits.iter().map(|(field, value)| format!("{} = {value}", field.name())));
            say("Write the state bits", &format!("{values}. The other bits are not written."))
        }
        WroteTerminator { size, kind } => {
            let index = commas(size);
            let zeros = count(kind, "zero byte");
            say(
                "Write the terminator",
                &format!("data[{index}] = 0. That is {zeros}, as C expects."),
            )
        }
        WroteCache { pointer, is_sharing } => say(
            &format!("Write {}", pointer.name()),
            match (pointer, is_sharing) {
                (Field::Utf8, true) => "ASCII is valid UTF-8 as it is, so utf8 points to the data.",
                (Field::Utf8, false) => {
                    "The UTF-8 copy is created only when C code requests it, so utf8 = NULL."
                }
                (_, true) => "The characters are as wide as a wchar_t, so wstr points to the data.",
                (_, false) => "The characters are not as wide as a wchar_t, so wstr = NULL.",
            },
        ),
        Poisoned => say(
            "Poison the characters",
            "A debug build fills them with ff, to expose code that reads them before they are written.",
        ),
        CopiedCharacters { length, kind } => {
            let characters = count(length, "character");
            let each = count(kind, "byte");
            say("Copy the characters", &format!("This writes {characters}, at {each} each."))
        }

        WroteText { length, stored, kind } => {
            let mut detail = format!(
                "The caller writes {} from index 0, at {} each. Nothing checks the index or the value.",
                count(length, "character"),
                count(kind, "byte")
            );
            if stored < length {
                detail += " The writes that would corrupt other memory are not shown.";
            }
            say("Write the text", &detail)
        }

        ScannedUtf8 { first_non_ascii, length } => writer::scanned_utf8(first_non_ascii, length),
        CopiedAscii { ref indices, is_whole, .. } => writer::copied_ascii(indices.len(), is_whole),
        Decoded { ref bytes, ref indices, ref start } => writer::decoded(bytes, indices, start),
        Buffer(ref change) => writer::buffer_change(change, target),

        DecodedEscapes => say(
            "Decode the literal",
            "The parser builds the string from the source code. Its allocator calls for this \
             literal are not modelled, so only the result is shown.",
        ),
        KeptAsConstant => say(
            "Add it to co_consts",
            "The compiler uses its constants as keys of a dict, which hashes them. The code object \
             then holds a reference to each.",
        ),
        LeftUninterned => say(
            "Do not intern it",
            "It has more than ASCII letters, digits and _, so the compiler doesn't intern it.",
        ),
        InternedConstant { result: Interned::Already, .. } => {
            say("Do not intern it", "The singleton is interned already.")
        }
        InternedConstant { is_name_like, result } => {
            let why = if is_name_like {
                "It has only the characters that names have: ASCII letters, digits and _."
            } else {
                "A free-threaded build interns every string constant of an imported module."
            };
            say("Intern it", &format!("{why} {}", interned(result)))
        }

        CalledSubclass => say(
            "Call the subclass",
            "A subclass may put fields right after the struct, so the characters can't go there. \
             S(...) copies a plain str into a PyUnicodeObject and a second block.",
        ),
        AllocatedInstance { size } => {
            say("Allocate an instance", &format!("The struct's {size} bytes start as zeros."))
        }
        CopiedLengthAndHash => say("Write length and hash", "Both are copied from the plain str."),
        AllocatedData { length, kind } => {
            let size = count((length + 1) * kind, "byte");
            let sum = format!("({} + 1) * {kind} = {size}", commas(length));
            let detail = format!("The block has {sum}, with the terminator. data points to it.");
            say("Allocate the data", &detail)
        }

        CalledLegacy => say(
            "PyUnicode_FromUnicode(NULL, n)",
            "The characters are not known yet, so the kind is not known either. This needs a \
             PyUnicodeObject, whose data can be allocated later.",
        ),
        WroteLegacyHeader => {
            say("Write length, hash and data", "length = 0, hash = -1 and data = NULL.")
        }
        FilledWstr => {
            say("Fill wstr", "It gets a block of wchar_t, into which the caller writes the text.")
        }
        ReadiedFirst(ref readied) => say("Make it ready first", &outcome(readied, target)),

        MustCopy(why) => say(
            "Can't append in place",
            &format!("A copy is needed, because {}.", why_copied(why, None)),
        ),
        HasSurrogate => say(
            "Raise UnicodeEncodeError",
            "UTF-8 has no form for a surrogate, so the cache stays empty.",
        ),
        CannotInternSubclass => say(
            "Raise TypeError",
            "An interned string replaces every equal string, so its type must be exactly str.",
        ),
        Then(ref step, ref result) => say(&format!("Then {step}"), &outcome(result, target)),
    }
}

/// What a step did.
pub fn effect(effect: &StepEffect) -> String {
    let was_readied = !effect.before.header.is_ready() && effect.step.needs_ready();
    let first = if was_readied { "The string is made ready first. " } else { "" };
    format!("{first}{}", outcome(&effect.outcome, &effect.after.header.target))
}

fn outcome(outcome: &StepResult, target: &Target) -> String {
    use StepResult::*;
    match *outcome {
        Hashed { seed } => {
            let method = match target.hash_function() {
                HashFunction::FnvOverCodePoints => "FNV of the code points",
                HashFunction::FnvOverBytes => "FNV of the stored bytes",
                HashFunction::SipHash24 => "SipHash-2-4 of the stored bytes",
                HashFunction::SipHash13 => "SipHash-1-3 of the stored bytes",
            };
            format!(
                "The hash field is -1, so the hash is computed: {method}, with PYTHONHASHSEED={seed}. It is cached in that field."
            )
        }
        HashedAlready => {
            "The hash field is not -1, so the cached hash is reused and no character is read."
                .into()
        }
        Interned(result) => interned(result).into(),
        Utf8IsTheData => "ASCII is valid UTF-8 as it is, so no copy is needed.".into(),
        Utf8Already => "The UTF-8 cache is filled already.".into(),
        Utf8Cached { size } => {
            let bytes = count(size, "byte");
            format!(
                "The text is encoded into a new block of {bytes} and a terminator, which the string keeps."
            )
        }
        WstrIsTheData => {
            "The characters are as wide as a wchar_t, so wstr shares them already.".into()
        }
        WstrAlready => "wstr is filled already.".into(),
        WstrCached { has_pairs } => {
            let each = target.machine().wchar;
            let pairs = if has_pairs { " A character above U+FFFF takes two." } else { "" };
            format!(
                "The text is copied into a new block, at {each} bytes for each wchar_t, which the string keeps.{pairs}"
            )
        }
        Readied { class, is_sharing } => {
            let outcome = if is_sharing {
                "That is the size of a wchar_t, so the wstr block becomes the data."
            } else {
                "The text is copied into a data block, and the wstr block is freed."
            };
            format!("A scan of wstr finds {}, so kind = {}. {outcome}", class.name(), class.kind())
        }
        Released(ref outcome) => released(outcome, target),
        ReadyAlready => "It is ready already, so nothing happens.".into(),
        Appended { how, ref lost, has_stale_wstr } => {
            let mut note = appended(how);
            if !lost.is_empty() {
                let caches = lost.iter().map(|pointer| format!("the {} cache", pointer.name()));
                note += &format!(" It loses {}.", and(caches));
            }
            if has_stale_wstr && outcome.in_place() == Some(true) {
                note += " CPython resizes a legacy string's wstr, but leaves the old text in it.";
            }
            note
        }
    }
}

/// Which ordinary Python code causes this step.
pub fn cause(step: &Step) -> &'static str {
    match step {
        Step::Hash => "hash(s) does this, and so does using s as a dict key or in a set.",
        Step::Intern => "sys.intern(s) does this, and so does setattr with s as the name.",
        Step::Utf8 => "pickle.dumps and sqlite3 fill the UTF-8 cache; str.encode doesn't.",
        Step::Wstr => {
            "Older C extensions fill wstr. Through 3.7, so do time.strftime and ctypes.c_wchar_p."
        }
        Step::Ready => "Through 3.11, almost any use of a legacy string does this, even len(s).",
        Step::Free => {
            "A variable releases its reference at del s, or when it is given another value."
        }
        Step::Append(_) => {
            "This is s += text, on a local variable, after the interpreter has specialised it."
        }
    }
}

pub fn released(outcome: &DeallocOutcome, target: &Target) -> String {
    let (allocation, owned) = match outcome {
        DeallocOutcome::Immortal => {
            return "It is immortal, so its count never falls and it is not freed.".into();
        }
        DeallocOutcome::Singleton => {
            return "It is a singleton, which the interpreter holds too, so it is not freed."
                .into();
        }
        DeallocOutcome::HeldByCode => {
            return "The code in which it is a literal still holds a reference, so it is not freed."
                .into();
        }
        DeallocOutcome::Unknown => {
            return "It is freed only if the interpreter has no reference of its own.".into();
        }
        DeallocOutcome::Freed { allocation, owned } => (allocation, owned),
    };
    let allocator = allocation.allocator.name();
    let size = commas(allocation.bytes);
    let mut words = match (allocation.allocator, target.is_debug()) {
        (Allocator::Malloc, _) => "The block is returned to the C library, which may overwrite it, merge it with a neighbour or return it to the system. Its contents are then unknown.".into(),
        (_, true) => format!("A debug build fills the block with {:02x}, so that code that still uses it fails at once. Then it is returned to {allocator}.", target.rules.debug_freed_filler),
        (Allocator::Pymalloc, _) => format!("pymalloc clears nothing. The block's first word becomes a link to the pool's next free block, or NULL, and the rest is still there. The next object that this pool allocates in its {size}-byte blocks gets this address."),
        (Allocator::Mimalloc, _) => format!("mimalloc clears nothing. The block's first word becomes a link to the next free block, or NULL, and the rest is still there. A later object of {size} bytes gets this address."),
    };
    match &owned[..] {
        [] => {}
        [only] => words += &format!(" The {} block is freed too.", only.name()),
        many => {
            words += &format!(" The {} blocks are freed too.", and(many.iter().map(|it| it.name())))
        }
    }
    words
}

pub fn appended(how: Appended) -> String {
    match how {
        Appended::LeftWasEmpty => {
            "The string was empty, so the result is the appended string itself.".into()
        }
        Appended::RightWasEmpty => "Nothing is appended, so the result is the same object.".into(),
        Appended::Resized { stays } => {
            let address = match stays {
                Some(true) => "The object stays where it is, so id(s) is the same.",
                Some(false) => "realloc moves it to a block of another size, so id(s) changes.",
                None => "realloc may move it, so id(s) may change.",
            };
            format!(
                "The string is resized, because nothing else refers to it and the new text fits its kind. {address}"
            )
        }
        Appended::Copied(why) => {
            format!("Both parts are copied into a new object, because {}.", why_copied(why, None))
        }
    }
}

pub fn interned(result: Interned) -> &'static str {
    match result {
        Interned::Already => "It is interned already.",
        Interned::Found => "The intern table has an equal string, which is returned instead.",
        Interned::Static => {
            "It is hashed and added to the intern table. It is static, so it is immortal."
        }
        Interned::Immortal => {
            "It is hashed and added to the intern table. On this release that makes it immortal, so it is never freed."
        }
        Interned::Mortal => {
            "It is hashed and added to the intern table. On this release it stays mortal: the \
             table's references do not count, so it is freed when no other reference is left."
        }
    }
}

fn scan(length: usize, class: Class, first_widest: Option<(usize, u32)>) -> String {
    if length == 0 {
        return "There are no characters, so nothing is above ASCII.".into();
    }
    let found = match first_widest {
        None => "Every character is ASCII".into(),
        Some((index, point)) => format!(
            "{} at index {} needs {}, and no character needs more than that",
            describe(point),
            commas(index),
            class.name()
        ),
    };
    format!(
        "{found}. So maxchar = {}, the highest code point of {}.",
        class.maxchar(),
        class.name()
    )
}

/// How `PyUnicode_New` chooses the kind: each test that it evaluates, and the result.
fn choice(maxchar: u32, kind: usize, structure: Struct, shares: bool, target: &Target) -> String {
    let answer = |is_true| if is_true { "Yes" } else { "No" };
    let taken = if structure == Struct::Ascii { 0 } else { 1 + kind.ilog2() as usize };
    let tested = [128, 256, 65536].into_iter().enumerate().take(taken + 1);
    let mut words: String = tested
        .map(|(branch, bound)| format!("{maxchar} < {bound}? {}. ", answer(branch == taken)))
        .collect();
    let each = count(kind, "byte");
    let wchar = target.machine().wchar;
    words += &format!("So kind = {kind}, {each} per character, in a {}.", structure.name());
    if target.rules.has_wstr && kind > 1 {
        words += &format!(" Is that sizeof(wchar_t), {wchar}? {}.", answer(shares));
    }
    words
}

fn allocation(request: usize, target: &Target) -> String {
    let Allocation { bytes, allocator, is_estimate } = Allocation::of(target, request as u64);
    let request = count(request, "byte");
    let bytes = commas(bytes);
    let allocator = allocator.name();
    let block = if is_estimate { "a block of about" } else { "a block of" };
    if target.is_debug() {
        let filler = target.rules.debug_filler;
        let filled = if target.rules.free_threaded { "all but its start" } else { "it" };
        format!(
            "For {request} and the debug guards, {allocator} returns {block} {bytes}. The debug \
             allocator fills {filled} with {filler:02x}."
        )
    } else {
        format!("For {request}, {allocator} returns {block} {bytes}, which is not cleared.")
    }
}
