//! The private folder that holds a snippet's file and its output while it runs.

use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

#[cfg(unix)]
use crate::host::signals::{self, Event, Subscription};

/// The folder is removed when this is dropped, or when a signal ends the command.
pub struct SnippetFolder {
    directory: TempDir,
    #[cfg(unix)]
    _subscription: Subscription,
}

impl SnippetFolder {
    pub fn new() -> io::Result<SnippetFolder> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("pystr-inspect-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let directory = builder.tempdir()?;
        let folder = SnippetFolder {
            #[cfg(unix)]
            _subscription: remove_on_signal(directory.path().into())?,
            directory,
        };
        fs::write(folder.output(), "")?;
        Ok(folder)
    }

    /// `multiprocessing` and `inspect` read the program's source from this file.
    pub fn program(&self) -> PathBuf {
        self.directory.path().join("snippet.py")
    }

    /// The lines of `--input`.
    pub fn input(&self) -> PathBuf {
        self.directory.path().join("input")
    }

    pub fn output(&self) -> PathBuf {
        self.directory.path().join("output")
    }

    pub fn output_size(&self) -> u64 {
        fs::metadata(self.output()).map_or(0, |file| file.len())
    }
}

#[cfg(unix)]
fn remove_on_signal(path: PathBuf) -> io::Result<Subscription> {
    signals::subscribe(move |event| {
        if event == Event::Terminate {
            fs::remove_dir_all(&path).ok();
        }
    })
}
