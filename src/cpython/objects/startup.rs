//! The texts that an interpreter has interned before it runs the user's code.

use std::sync::LazyLock;

use hashbrown::HashMap;

const ONLY_FREE_THREADED: u64 = 1;
const ONLY_AT_THE_NEW_PROMPT: u64 = 2;

/// The hash of each text, with flags for the builds that intern it.
/// `tests/scripts/startup_texts.py` writes the file and describes it.
static TEXTS: LazyLock<HashMap<u64, u64>> = LazyLock::new(|| {
    let (entries, _) = include_bytes!("startup_texts.bin").as_chunks();
    let mut hash = 0;
    let read = |&bytes: &[u8; 4]| {
        let entry = u64::from(u32::from_le_bytes(bytes));
        hash += entry >> 2;
        (hash, entry & (ONLY_FREE_THREADED | ONLY_AT_THE_NEW_PROMPT))
    };
    entries.iter().map(read).collect()
});

/// The properties of an interpreter that change what it interns at start-up.
#[derive(Clone, Copy)]
pub struct Startup {
    /// Such a build interns the literals of every module that it loads.
    pub is_free_threaded: bool,
    /// The prompt of 3.13 and later, `_pyrepl`, loads many more modules.
    pub has_new_prompt: bool,
}

impl Startup {
    /// Whether some release may intern this text. Another text can have the same hash, so this is
    /// never certain.
    pub fn may_have(self, text: &str) -> bool {
        TEXTS.get(&fnv1a_40(text)).is_some_and(|only| {
            (self.is_free_threaded || only & ONLY_FREE_THREADED == 0)
                && (self.has_new_prompt || only & ONLY_AT_THE_NEW_PROMPT == 0)
        })
    }

    /// Like `may_have`, but also for a name that is joined from such texts, as the names of modules
    /// and codecs are.
    pub fn may_have_or_make(self, text: &str) -> bool {
        let mut parts = text.split(['.', '-']).enumerate();
        self.may_have(text)
            || parts
                .all(|(nth, part)| self.may_have(part) || nth > 0 && part.parse::<u16>().is_ok())
    }
}

/// FNV-1a, folded to 40 bits. One text in 60 million then shares a hash with one of the table's.
fn fnv1a_40(text: &str) -> u64 {
    let mix = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    let hash = text.chars().fold(0xcbf2_9ce4_8422_2325, mix);
    (hash ^ (hash >> 24)) % (1 << 40)
}
