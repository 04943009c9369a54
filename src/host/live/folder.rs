//! The private folder that holds a snippet's file and its output while it runs.

use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

pub struct Folder(PathBuf);

impl Folder {
    pub fn new() -> io::Result<Folder> {
        let name = format!("pystr-inspect-{:016x}", RandomState::new().hash_one(0));
        let path = std::path::absolute(std::env::temp_dir().join(name))?;
        let builder = &mut DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&path)?;
        let folder = Folder(path);
        fs::write(folder.output(), "")?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// `multiprocessing` and `inspect` read the program again, from here.
    pub fn program(&self) -> PathBuf {
        self.0.join("snippet.py")
    }

    /// The lines of `--input`.
    pub fn input(&self) -> PathBuf {
        self.0.join("input")
    }

    pub fn output(&self) -> PathBuf {
        self.0.join("output")
    }

    pub fn output_size(&self) -> u64 {
        fs::metadata(self.output()).map_or(0, |file| file.len())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}
