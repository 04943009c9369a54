//! A running CPython, which is a child process or the caller: identifies its target and reads
//! strings from its memory.

use serde::Deserialize;

use crate::Error;
use crate::cpython::layout::{Layout, Struct};
use crate::cpython::memory::{
    Block, BlockName, Memory, PyObject, Sizes, Subclass, follow_pointers, read_header,
};
use crate::cpython::targets::{Platform, Target, Version};
use crate::text::{check_length, printable, quote};

/// The result of `describe` in `_memory.py`.
#[derive(Deserialize)]
pub struct Description {
    pub release: String,
    minor: u8,
    patch: u8,
    free_threaded: bool,
    debug: bool,
    /// The name from `sysconfig`, such as `linux-x86_64`, `win-amd64`, `macosx-14.0-arm64`.
    platform: String,
    /// The processor's name from `uname`. The platform name of a universal build has no processor.
    #[serde(default)]
    machine: String,
    word: usize,
    wchar: usize,
    big_endian: bool,
    /// `sizeof(PyObject)`.
    head: usize,
    /// It was started with `-I` or `-E`, so it ignores `PYTHONHASHSEED`.
    #[serde(default)]
    pub ignores_seed: bool,
    #[serde(default)]
    pub has_default_allocator: bool,
}

/// The result of `locate` in `_memory.py`.
#[derive(Deserialize)]
pub struct Located {
    pub address: u64,
    /// `str.__sizeof__` and `getsizeof`.
    pub sizes: [u64; 2],
    #[serde(default)]
    subclass: Option<SubclassInfo>,
    #[serde(default)]
    is_singleton: bool,
    /// The intern table already had this text, and returned the existing object.
    #[serde(default)]
    pub existed: bool,
}

#[derive(Deserialize)]
struct SubclassInfo {
    name: String,
    /// What `getsizeof` adds to the class's own `__sizeof__`.
    before: u64,
    /// What its `__basicsize__` adds to that of `str`.
    after: u64,
}

pub trait Process: Sized {
    fn peek(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error>;

    /// Reads the object, with every block that it owns.
    fn read(&mut self, located: &Located, target: Target) -> Result<PyObject, Error> {
        let memory = &mut ObjectMemory { process: self, object: located.address, target };
        let mut s = read_header(memory, target)?.expect("a process has every byte asked for");
        s.meta.is_singleton |= located.is_singleton;
        s.meta.subclass = located.subclass.as_ref().map(|class| Subclass {
            name: printable(&class.name),
            before: class.before,
            after: class.after,
            getsizeof: Some(located.sizes[1])
                .filter(|size| *size != located.sizes[0] + class.before),
        });
        // If the fields don't add up to the real size, the pointer fields may be invalid and are
        // not followed.
        if Sizes::of(&s).sizeof() != located.sizes[0] {
            return Ok(s);
        }
        check_length(s.length())?;
        follow_pointers(memory, s)
    }
}

/// The memory of a process, with the address of the object that is being read.
struct ObjectMemory<'a, P> {
    process: &'a mut P,
    object: u64,
    target: Target,
}

impl<P: Process> Memory for ObjectMemory<'_, P> {
    fn fetch(
        &mut self,
        block: BlockName,
        pointer: Option<u64>,
        size: usize,
    ) -> Result<Option<Block>, Error> {
        let bytes = self.process.peek(pointer.unwrap_or(self.object), size)?;
        Ok(Some(Block::real(block, bytes, self.target.machine().big_endian)))
    }
}

impl Description {
    /// Like `target`, but rejects a release that is newer than any that is modelled. Use it when
    /// the bytes are not compared with the model, because a wrong layout would then go unnoticed.
    pub fn exact_target(self) -> Result<(Target, Vec<String>), Error> {
        if let (newest, true) = Version::nearest(self.minor, self.patch, self.free_threaded) {
            let release = printable(&self.release);
            return Err(Error::Unsupported(format!(
                "CPython {release} is newer than {newest}, the last that is modelled"
            )));
        }
        Description { ignores_seed: false, ..self }.target().map_err(Error::Unsupported)
    }

    /// Returns None if the release is newer than any that is modelled.
    pub fn version(&self) -> Option<Version> {
        let (nearest, is_newer) = Version::nearest(self.minor, self.patch, self.free_threaded);
        (!is_newer).then_some(nearest)
    }

    /// The nearest modelled target, with a note on each difference from it.
    pub fn target(&self) -> Result<(Target, Vec<String>), String> {
        let mut notes = Vec::new();
        let (version, is_newer) = Version::nearest(self.minor, self.patch, self.free_threaded);
        if is_newer {
            notes.push(format!(
                "This release is newer than any that is modelled, so it is compared with {version}."
            ));
        }

        if self.ignores_seed {
            notes.push(
                "It ignored the hash seed, as under -I or -E, so no hash is compared.".into(),
            );
        }

        // The name comes from the kernel, which may run a build with another word size.
        let named = self.named_platform();
        let fits = |platform: &Platform| {
            let machine = platform.0;
            (machine.word, machine.wchar, machine.big_endian)
                == (self.word, self.wchar, self.big_endian)
        };
        let platform = named.into_iter().chain(Platform::all()).find(fits);
        let platform =
            platform.ok_or("no modelled platform has its word size, byte order and wchar_t")?;
        if named != Some(platform) {
            let own = quote(&self.platform);
            let sizes = "word size, byte order and wchar_t";
            notes.push(format!("It calls its platform {own}, and has the {sizes} of {platform}."));
        }

        let target = Target::new(version, platform)
            .map_err(|error| error.to_string())?
            .with_debug(self.debug);
        let head = Layout::of(&target).size_of(Struct::Object);
        if head != self.head && !is_newer {
            return Err(format!(
                "its object header has {} bytes, not {head}, as with Py_TRACE_REFS",
                self.head
            ));
        }
        Ok((target, notes))
    }

    fn named_platform(&self) -> Option<Platform> {
        let name = self.platform.to_ascii_lowercase().replace("macosx", "macos");
        let system = name.split('-').next().unwrap_or_default();
        let processor = name.rsplit('-').next().unwrap_or_default();
        let mut candidates = vec![format!("{system}-{processor}"), name.clone()];
        if system == "macos" {
            candidates.extend([format!("macos-{}", self.machine), "macos".into()]);
        }
        candidates.iter().find_map(|candidate| candidate.parse().ok())
    }
}
