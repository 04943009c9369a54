//! The platforms, with the properties that affect a string.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::text::quote;

/// An operating system and processor, such as `linux-x86_64`.
///
/// It parses from its name or a usual alias (`win64`, `aarch64`), in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform(pub(crate) &'static Machine);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Machine {
    pub name: &'static str,
    aliases: &'static [&'static str],
    /// The size of a pointer and of `Py_ssize_t`.
    pub word: usize,
    pub wchar: usize,
    pub big_endian: bool,
    /// MSVC starts a new storage unit whenever a bit-field's type changes size.
    pub msvc_bit_fields: bool,
    pub double_align: usize,
    pub long_double_align: usize,
    pub malloc: Malloc,
    /// `_PyUnicodeWriter` over-allocates by the needed length divided by this. The divisor is
    /// smaller on Windows, where `realloc` is slower.
    pub overallocation_divisor: usize,
    pub has_pymalloc: bool,
    /// False where CPython is built to avoid unaligned reads. It then hashes with FNV.
    pub has_siphash: bool,
    pub has_threads: bool,
    pub first_minor: u8,
}

/// How the C library rounds a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Malloc {
    /// It adds one word, and rounds up to a multiple of this.
    WordAndAlign(u64),
    /// Apple's `malloc` adds no header, and rounds larger requests up in larger steps.
    Quanta { page: u64 },
}

const LINUX_64: Machine = Machine {
    name: "linux-x86_64",
    aliases: &["linux", "linux64", "linux-amd64", "x86_64", "amd64", "x64"],
    word: 8,
    wchar: 4,
    big_endian: false,
    msvc_bit_fields: false,
    double_align: 8,
    long_double_align: 16,
    malloc: Malloc::WordAndAlign(16),
    overallocation_divisor: 4,
    has_pymalloc: true,
    has_siphash: true,
    has_threads: true,
    first_minor: 3,
};

const WINDOWS_64: Machine = Machine {
    name: "windows-x86_64",
    aliases: &["windows", "win", "win64", "win-64", "win-amd64", "windows-amd64", "windows-x64"],
    wchar: 2,
    msvc_bit_fields: true,
    overallocation_divisor: 2,
    long_double_align: 8,
    ..LINUX_64
};

static MACHINES: [Machine; 11] = [
    LINUX_64,
    Machine { name: "linux-aarch64", aliases: &["aarch64", "arm64", "linux-arm64"], ..LINUX_64 },
    Machine { name: "linux-ppc64le", aliases: &["ppc64le", "ppc64el"], ..LINUX_64 },
    Machine {
        name: "linux-s390x",
        aliases: &["s390x"],
        big_endian: true,
        long_double_align: 8,
        ..LINUX_64
    },
    Machine {
        name: "linux-i686",
        aliases: &["i686", "i386", "x86", "linux32", "linux-i386", "linux-x86"],
        word: 4,
        double_align: 4,
        long_double_align: 4,
        ..LINUX_64
    },
    Machine {
        name: "linux-armv7",
        aliases: &["armv7", "armv7l", "armhf", "linux-armv7l", "linux-armhf"],
        word: 4,
        long_double_align: 8,
        malloc: Malloc::WordAndAlign(8),
        ..LINUX_64
    },
    WINDOWS_64,
    Machine {
        name: "windows-i686",
        aliases: &["win32", "win-32", "windows-x86"],
        word: 4,
        malloc: Malloc::WordAndAlign(8),
        ..WINDOWS_64
    },
    Machine {
        name: "macos-arm64",
        aliases: &["macos", "mac", "osx", "darwin", "macos-aarch64", "darwin-arm64", "osx-arm64"],
        long_double_align: 8,
        first_minor: 8,
        malloc: Malloc::Quanta { page: 16_384 },
        ..LINUX_64
    },
    Machine {
        name: "macos-x86_64",
        aliases: &["darwin-x86_64", "osx-64"],
        malloc: Malloc::Quanta { page: 4096 },
        ..LINUX_64
    },
    Machine {
        name: "wasm32",
        aliases: &["wasm", "wasi", "emscripten", "pyodide"],
        word: 4,
        malloc: Malloc::WordAndAlign(8),
        has_pymalloc: false,
        has_siphash: false,
        has_threads: false,
        first_minor: 11,
        ..LINUX_64
    },
];

impl Platform {
    /// Every modelled platform.
    pub fn all() -> Vec<Platform> {
        MACHINES.iter().map(Platform).collect()
    }
}

/// `linux-x86_64`, whatever the host is.
impl Default for Platform {
    fn default() -> Platform {
        Platform(&MACHINES[0])
    }
}

impl FromStr for Platform {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Platform, Error> {
        let normalise = |name: &str| name.trim().to_ascii_lowercase().replace('_', "-");
        let wanted = normalise(typed);
        let is_named = |machine: &&Machine| {
            machine.aliases.iter().chain([&machine.name]).any(|name| normalise(name) == wanted)
        };
        MACHINES.iter().find(is_named).map(Platform).ok_or_else(|| {
            let valid = MACHINES.each_ref().map(|machine| machine.name).join(", ");
            let typed = quote(typed);
            Error::Target(format!("{typed} is not a known platform. Choose from {valid}"))
        })
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.name)
    }
}
