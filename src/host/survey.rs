//! Adds lines to a survey, from a stream or from several parts of a file in parallel.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use super::input::{Decoder, Encoding, InputSource, Lines, on_line};
use crate::Error;
use crate::summary::Survey;

/// For a smaller part, a thread costs more time than it saves.
const MIN_PART_SIZE: u64 = 1 << 20;
/// More threads are no faster, because memory bandwidth is the limit.
const MAX_THREADS: usize = 8;

/// A callback that receives the number of bytes that were just read.
pub type ProgressCallback = Arc<dyn Fn(u64) + Send + Sync>;

/// Adds each line of `source`.
pub fn add_lines(
    survey: &mut Survey,
    source: &InputSource,
    encoding: Encoding,
    progress: &ProgressCallback,
) -> Result<(), Error> {
    let parts = match source {
        InputSource::File(path) if !survey.finds_duplicates() && path.is_file() => {
            split(path, encoding).map_err(|error| source.unreadable(error))?
        }
        _ => vec![(0, source.open()?)],
    };
    let decoders = parts.into_iter().map(|(offset, reader)| {
        let reader = Box::new(ProgressReader(reader, progress.clone()));
        Decoder::new(source.clone(), reader, encoding, offset)
    });
    let scanned = match <[Decoder; 1]>::try_from(decoders.collect::<Vec<_>>()) {
        Ok([whole]) => scan(survey, whole),
        Err(parts) => scan_in_parallel(survey, parts),
    };
    scanned.map_err(|error| on_line(survey.strings() + 1, error))
}

/// On an error, the survey holds exactly the lines before it, as it does after one scan.
fn scan_in_parallel(survey: &mut Survey, parts: Vec<Decoder>) -> Result<(), Error> {
    let scan_part = |decoder| {
        let mut part = Survey::new(false);
        (scan(&mut part, decoder), part)
    };
    thread::scope(|scope| {
        let threads: Vec<_> =
            parts.into_iter().map(|part| scope.spawn(move || scan_part(part))).collect();
        threads.into_iter().try_for_each(|thread| {
            let (result, part) = thread.join().expect("a scan doesn't panic");
            survey.merge(&part);
            result
        })
    })
}

fn scan(survey: &mut Survey, decoder: Decoder) -> Result<(), Error> {
    let mut lines = Lines::new(decoder);
    let mut counter = survey.line_counter();
    while let Some(batch) = lines.next_batch()? {
        counter.add_lines(batch);
    }
    Ok(())
}

/// A reader, and the offset at which it starts.
type FilePart = (u64, Box<dyn Read + Send>);

/// Splits a UTF-8 file at line ends, into at most one part for each core.
fn split(path: &Path, encoding: Encoding) -> io::Result<Vec<FilePart>> {
    let open_at = |offset| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        io::Result::Ok(file)
    };
    let peek = |offset| {
        let mut bytes = Vec::new();
        open_at(offset)?.take(4096).read_to_end(&mut bytes).map(|_| bytes)
    };
    let size = path.metadata()?.len();
    let cores = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let count =
        if encoding.is_utf8(&peek(0)?) { (size / MIN_PART_SIZE).min(cores as u64) } else { 1 };

    let mut cuts = vec![0];
    for near in (1..count).map(|part| size / count * part) {
        cuts.extend(memchr::memchr(b'\n', &peek(near)?).map(|end| near + end as u64 + 1));
    }
    cuts.push(u64::MAX);
    let part = |cut: &[u64]| Ok((cut[0], Box::new(open_at(cut[0])?.take(cut[1] - cut[0])) as _));
    cuts.windows(2).map(part).collect()
}

struct ProgressReader(Box<dyn Read + Send>, ProgressCallback);

impl Read for ProgressReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|size| self.1(*size as u64))
    }
}
