//! How a string is created, and the operations that are then applied to it.

use crate::Error;
use crate::cpython::layout::Field;
use crate::cpython::memory::PyObject;
use crate::cpython::targets::{Target, Version};
use crate::cpython::{Origin, Step};
use crate::text::{MAX_CODE_POINT, Text, check_length};

/// How a string is created, and the steps that are applied to it. A recipe has no target.
///
/// ```
/// use pystr_inspect::{Recipe, Step, Target, Text};
///
/// let target = Target::new("3.12".parse()?, "linux-x86_64".parse()?)?;
/// let recipe = Recipe::new(Text::new("héllo")?);
/// assert_eq!(recipe.inspect(target)?.getsizeof(), Some(62));
/// assert_eq!(recipe.then(Step::Utf8).inspect(target)?.getsizeof(), Some(69));
/// # Ok::<(), pystr_inspect::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) start: Start,
    pub(crate) steps: Vec<Step>,
    pub(crate) hash_seed: u32,
    pub(crate) explains: bool,
    /// The line number, counted from 1, if the text is a line of a file.
    pub(crate) line: Option<u64>,
    pub(crate) omitted: Omitted,
}

/// What was removed from an abridged text: the number of characters, and their sizes in UTF-8 and
/// UTF-16.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Omitted {
    pub length: usize,
    pub utf8: usize,
    pub utf16: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Text(Text, Origin),
    /// A call of `PyUnicode_New`, and the text that the caller then writes.
    New {
        size: i128,
        maxchar: u32,
        text: Option<Text>,
    },
}

impl Recipe {
    /// A string with this text, made at run time.
    pub fn new(text: Text) -> Recipe {
        Recipe::with_origin(text, Origin::Runtime)
    }

    /// A string with this text, created in the way that `origin` specifies.
    pub fn with_origin(text: Text, origin: Origin) -> Recipe {
        Recipe::of(Start::Text(text, origin))
    }

    /// What `PyUnicode_New(size, maxchar)` returns, before anything fills it.
    pub fn unicode_new(size: i128, maxchar: u32) -> Recipe {
        Recipe::of(Start::New { size, maxchar, text: None })
    }

    pub(crate) fn of(start: Start) -> Recipe {
        Recipe {
            start,
            steps: Vec::new(),
            hash_seed: 0,
            explains: false,
            line: None,
            omitted: Omitted::default(),
        }
    }

    /// The same recipe for another text.
    #[cfg(any(feature = "web", test))]
    pub(crate) fn with_text(&self, text: Text) -> Recipe {
        Recipe { start: Start::Text(text, self.origin()), ..self.clone() }
    }

    /// The text that the caller of `PyUnicode_New` writes.
    pub(crate) fn written_text(&self) -> Option<&Text> {
        match &self.start {
            Start::New { text, .. } => text.as_ref(),
            Start::Text(..) => None,
        }
    }

    pub(crate) fn frees(&self) -> bool {
        self.steps.last() == Some(&Step::Free)
    }

    pub(crate) fn origin(&self) -> Origin {
        match self.start {
            Start::Text(_, origin) => origin,
            Start::New { .. } => Origin::Runtime,
        }
    }

    /// Adds a step after those already given.
    #[must_use]
    pub fn then(mut self, step: Step) -> Recipe {
        self.steps.push(step);
        self
    }

    /// Hashes as under `PYTHONHASHSEED=seed`. The default is 0.
    #[must_use]
    pub fn hash_seed(self, seed: u32) -> Recipe {
        Recipe { hash_seed: seed, ..self }
    }

    /// Adds each of the interpreter's decisions to the table and the JSON.
    #[must_use]
    pub fn explain(self) -> Recipe {
        Recipe { explains: true, ..self }
    }

    /// The same recipe for a shorter text that CPython treats in the same way, for a view that
    /// shows only sizes, or the struct and the first characters. `restore_lengths` corrects its
    /// header afterwards, but its hash stays different.
    pub(crate) fn abridged(&self) -> Option<Recipe> {
        const HEAD: usize = 4096;
        let Start::Text(text, origin) = &self.start else { return None };
        if self.frees() {
            return None;
        }
        let (head, rest) = text.code_points().split_at_checked(HEAD)?;
        let (middle, end) = rest.split_last_chunk::<4>()?;
        let mut kept = head.to_vec();
        let mut omitted = Omitted::default();
        // One occurrence of each character is enough to decide the class, and whether the text
        // has only identifier characters.
        let mut is_kept = vec![false; MAX_CODE_POINT as usize + 1];
        for point in middle {
            let c = char::from_u32(*point)?;
            if std::mem::replace(&mut is_kept[*point as usize], true) {
                omitted.length += 1;
                omitted.utf8 += c.len_utf8();
                omitted.utf16 += c.len_utf16();
            } else {
                kept.push(*point);
            }
        }
        kept.extend(
            end.iter()
                .map(|point| char::from_u32(*point).map(u32::from))
                .collect::<Option<Vec<_>>>()?,
        );
        self.check().ok()?;
        let start = Start::Text(Text::from_code_points(kept).ok()?, *origin);
        Some(Recipe { start, omitted, ..self.clone() })
    }

    /// Fails if the recipe needs a feature that `target` lacks, or behaviour that isn't modelled.
    pub(crate) fn check_target(&self, target: Target) -> Result<(), Error> {
        if target.rules.resize_may_keep_utf8 && self.may_append_to_a_utf8_cache() {
            return Err(Error::Unsupported(format!(
                "on CPython {}, an append may keep the old UTF-8 cache. That bug is not modelled",
                target.version()
            )));
        }
        if self.origin() == Origin::Decoded && !target.rules.has_modelled_decoder {
            let last = Version::newest(|rules| !rules.has_modelled_decoder);
            return Err(Error::Unsupported(format!(
                "the UTF-8 decoder is not modelled for {last} or older. Choose a newer release"
            )));
        }
        if target.rules.has_wstr {
            return Ok(());
        }
        let missing = if let Start::Text(_, Origin::Legacy) = self.start {
            "legacy strings"
        } else if self.steps.contains(&Step::Wstr) {
            "wstr"
        } else {
            return Ok(());
        };
        let version = target.version();
        let last = Version::newest(|rules| rules.has_wstr);
        Err(Error::Unsupported(format!(
            "CPython {version} has no {missing}. The last release that did is {last}"
        )))
    }

    /// Whether a step may append to a string that has a UTF-8 cache. An ASCII string never has a
    /// separate cache, because its data is already UTF-8.
    fn may_append_to_a_utf8_cache(&self) -> bool {
        let Start::Text(text, _) = &self.start else { return false };
        let has_more_than_ascii = |text: &Text| text.code_points().iter().any(|it| *it >= 0x80);
        let mut needs_cache = has_more_than_ascii(text);
        let mut has_cache = false;
        for step in &self.steps {
            match step {
                Step::Utf8 => has_cache = needs_cache,
                Step::Append(_) if has_cache => return true,
                Step::Append(tail) => needs_cache |= has_more_than_ascii(tail),
                _ => {}
            }
        }
        false
    }

    /// Gives the object of an abridged text the lengths of the whole text.
    pub(crate) fn restore_lengths(&self, mut s: PyObject) -> PyObject {
        let Omitted { length, utf8, utf16 } = self.omitted;
        let wchars = if s.target.machine().wchar == 2 { utf16 } else { length };
        for (field, more) in
            [(Field::Length, length), (Field::Utf8Length, utf8), (Field::WstrLength, wchars)]
        {
            if s.is_set(field) && more > 0 {
                s.set(field, s.count(field) + more as u64);
                s.meta.block = None;
            }
        }
        s
    }

    /// The final length of the string, if no step raises.
    pub(crate) fn length(&self) -> usize {
        let at_first = match &self.start {
            Start::Text(text, _) => text.code_points().len(),
            Start::New { size, .. } => (*size).clamp(0, u32::MAX.into()) as usize,
        };
        self.steps.iter().fold(at_first, |length, step| match step {
            Step::Append(tail) => length.saturating_add(tail.code_points().len()),
            _ => length,
        })
    }

    /// Rejects a recipe that is invalid on every target, before any work is done.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.steps.iter().rev().skip(1).any(|step| *step == Step::Free) {
            return Err(Error::Input(
                "no step can follow free, because the string no longer exists. Put free last"
                    .into(),
            ));
        }
        if self.written_text().is_some() && !self.steps.is_empty() {
            return Err(Error::Input(
                "no step can follow a text that is written after PyUnicode_New, because the string may not be valid. Remove --then, or --new".into(),
            ));
        }
        match (
            &self.start,
            self.steps.iter().find(|step| !matches!(step, Step::Ready | Step::Free)),
        ) {
            // CPython's own checks on the size come before our limit.
            (Start::New { size: 1.., .. }, None) => Ok(()),
            (Start::New { size: 1.., .. }, Some(step)) => Err(Error::Input(format!(
                "{} would read characters that PyUnicode_New leaves uninitialised. \
                 Start from a text",
                step.name()
            ))),
            _ => check_length(self.length()),
        }
    }
}
