//! A string's block and pool, as JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::wire::Nullable;
use crate::cpython::memory::{BlockPlacement, BlockState};
use crate::inspect::inspection::Inspection;

/// A value that doesn't apply, or can't be known, is null.
#[derive(Serialize, JsonSchema)]
pub struct Pool {
    /// `pymalloc`, `malloc`, `mimalloc` or `static`.
    allocator: &'static str,
    block_size: Nullable<u64>,
    blocks_per_pool: Nullable<u64>,
    pool_size: Nullable<u64>,
    pool_header: Nullable<u64>,
    arena_size: Nullable<u64>,
    #[serde(flatten)]
    real: Option<RealPool>,
}

/// With `--live`.
#[derive(Serialize, JsonSchema)]
struct RealPool {
    /// The pool's address.
    address: Nullable<String>,
    /// How many of its blocks are in use.
    used: Nullable<usize>,
    /// The position of the string's own block, from 0.
    block: Nullable<usize>,
    /// The positions of the free blocks, in the order of the free list.
    free_list: Nullable<Vec<usize>>,
    /// The positions of the blocks that hold a `str`.
    strings: Nullable<Vec<usize>>,
}

pub fn of(inspection: &Inspection) -> Option<Pool> {
    let s = inspection.valid_object()?;
    let placement = BlockPlacement::of(s);
    let pool = placement.and_then(|it| it.pool(&s.target));
    let pool = pool.as_ref();
    let allocation = placement.map(|it| it.allocation);
    Some(Pool {
        allocator: allocation.map_or("static", |it| it.allocator.name()),
        block_size: allocation.filter(|it| !it.is_estimate).map(|it| it.bytes).into(),
        blocks_per_pool: pool.map(|it| it.blocks()).into(),
        pool_size: pool.map(|it| it.size).into(),
        pool_header: pool.map(|it| it.header_size()).into(),
        arena_size: pool.map(|it| it.arena_size).into(),
        real: inspection.verdict().map(|verdict| real(verdict.pool.as_ref())),
    })
}

fn real(pool: Option<&crate::cpython::memory::RealPool>) -> RealPool {
    let holding = |block_state: BlockState| {
        let blocks = pool.into_iter().flat_map(|pool| pool.blocks.iter().enumerate());
        blocks.filter(move |(_, it)| **it == block_state).map(|(position, _)| position)
    };
    RealPool {
        address: pool.map(|it| format!("{:#x}", it.address)).into(),
        used: pool.map(|it| it.used()).into(),
        block: pool.map(|it| it.own).into(),
        free_list: pool
            .map(|_| (1..).map_while(|place| holding(BlockState::Free(place)).next()).collect())
            .into(),
        strings: pool.map(|_| holding(BlockState::Str).collect()).into(),
    }
}
