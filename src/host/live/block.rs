//! Reads the memory around a real string: its pool, and its block after it is freed.

use super::Interpreter;
use crate::Error;
use crate::cpython::memory::{Allocator, Block, BlockName, BlockPlacement, Pool, PyObject};
use crate::host::process::Process;
use crate::inspect::inspection::{Inspection, ModelRun};
use crate::inspect::verdict::{Difference, Verdict};

pub struct BlockReader<'a> {
    python: &'a mut Interpreter,
    verdict: &'a mut Verdict,
    /// The string before it is freed.
    original: PyObject,
    address: u64,
    /// `None` if the memory might be unmapped when the string is freed.
    placement: Option<BlockPlacement>,
    /// `None` unless the pool was requested.
    pool: Option<Pool>,
    /// The pool's bytes, if they had to be read at the moment of the free.
    snapshot: Option<Vec<u8>>,
}

impl<'a> BlockReader<'a> {
    pub fn new(
        python: &'a mut Interpreter,
        real: &PyObject,
        address: u64,
        reads_pool: bool,
        verdict: &'a mut Verdict,
    ) -> BlockReader<'a> {
        let mut placement =
            BlockPlacement::of(real).filter(|it| it.allocation.allocator != Allocator::Malloc);
        if !python.has_default_allocator {
            placement = None;
            verdict.notes.push("This interpreter uses another allocator, because of PYTHONMALLOC or a build option, so no pool or freed block is read.".into());
        }
        let pool = placement.and_then(|it| it.pool(&python.target)).filter(|_| reads_pool);
        BlockReader {
            python,
            verdict,
            original: real.clone(),
            address,
            placement,
            pool,
            snapshot: None,
        }
    }

    /// Frees the real string. `whole` is the model's result for the recipe including its `free`
    /// step. This updates `build` and `real` to the state after that step.
    pub fn free(
        &mut self,
        whole: &Inspection,
        build: &mut ModelRun,
        real: &mut PyObject,
    ) -> Result<(), Error> {
        let (Some(whole_build), Some(model)) = (whole.model_run(), whole.result()) else {
            return Ok(());
        };
        if whole.was_freed() && self.verdict.already_there {
            self.note(
                "The string already existed in this interpreter, which still has a reference to it, so it was not freed.",
            );
            return Ok(());
        }
        *build = whole_build.clone();
        if !whole.was_freed() {
            self.note("The map shows the real string before its variable was deleted.");
            return Ok(());
        }
        *real = model.clone();
        if self.placement.is_none() {
            self.note("The string was compared before it was freed. The freed block was not read, because its memory may have been returned to the operating system.");
            return Ok(());
        }
        let own_size = self.original.head().size();
        let (start, size) = self.pool.as_ref().map_or((self.address, own_size), |pool| {
            (pool.start(self.address), pool.size as usize)
        });
        let bytes = self.python.free(start, size)?;
        let freed_bytes = bytes[(self.address - start) as usize..][..own_size].to_vec();
        real.attach(Block::real(BlockName::Object, freed_bytes, model.target.machine().big_endian));
        self.verdict.compare_freed_block(model, real);
        self.snapshot = Some(bytes);
        Ok(())
    }

    pub fn read_pool(self) -> Result<(), Error> {
        let (Some(pool), Some(placement)) = (self.pool, self.placement) else { return Ok(()) };
        let bytes = match self.snapshot {
            Some(bytes) => bytes,
            None => self.python.peek(pool.start(self.address), pool.size as usize)?,
        };
        self.verdict.pool = pool.read(&bytes, self.address - placement.offset, &self.original);
        if self.verdict.pool.is_none() {
            self.verdict.differences.push(Difference::Pool);
        }
        Ok(())
    }

    fn note(&mut self, text: &str) {
        self.verdict.notes.push(text.into());
    }
}
