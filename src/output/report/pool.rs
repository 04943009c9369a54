//! Where a string is stored: its block, the block's pool, and the pool's arena.

use super::diagrams::{BlockGrid, GridCell, ScaleBar, ScaleDiagram, Segment};
use super::rows::{Heading, Role, Row};
use super::{Element, Map, Page, map, narration, scale};
use crate::cpython::layout::Struct;
use crate::cpython::memory::{
    Allocation, Allocator, Block, BlockName, BlockPlacement, BlockState, PYMALLOC_LIMIT, Pool,
    PoolField, PoolSlot, PyObject, RealPool, Sizes, alignment, guard_before, guards,
};
use crate::cpython::targets::Target;
use crate::cpython::{Appended, StepResult};
use crate::inspect::inspection::{Inspection, StepEffect};
use crate::output::view::View;
use crate::text::words::{and, commas, count};

pub fn page(inspection: &Inspection, view: &View) -> Option<Page<'static>> {
    let s = inspection.valid_object()?;
    let mut page =
        vec![Element::Title(format!("{}: where it is stored", map::title(inspection, view)))];
    let Some(placement) = BlockPlacement::of(s) else {
        let why = "This string is static: it is part of the interpreter, and is not in any block, pool or arena.";
        let caption =
            format!("The string, without a block: {}", count(Sizes::of(s).getsizeof(), "byte"));
        let bar = ScaleBar { caption, segments: scale::outline(s) };
        page.push(Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![bar])));
        page.push(Element::Text(why.into()));
        return Some(page);
    };
    let last = inspection.effects().last();
    match last.and_then(|effect| append_figure(effect, s, &placement)) {
        Some(figure) => page.extend(figure),
        None => {
            let state = if inspection.was_freed() { "Its freed block" } else { "Its block" };
            page.push(Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![block(
                s, &placement, state,
            )])));
            page.push(Element::Text(match last.map(|effect| &effect.outcome) {
                Some(StepResult::Released(outcome)) => narration::released(outcome, &s.target),
                _ => why_this_block(s, &placement),
            }));
        }
    }
    if s.is_subclass() && s.target.rules.first_instances_are_larger {
        page.push(Element::Text("The first 29 instances of a class reserve extra space for attributes, so their blocks shrink from one instance to the next. This is the block of a later instance.".into()));
    }
    if let Some(pool) = placement.pool(&s.target) {
        let real = inspection.verdict().and_then(|verdict| verdict.pool.as_ref());
        page.push(real.map_or_else(
            || typical_pool(&pool, inspection.was_freed()),
            |real| real_pool(&pool, real),
        ));
        page.push(arena(&pool));
        page.push(Element::Text(arena_release(&s.target)));
        if !view.is_slide() {
            page.push(pool_header(
                &pool,
                &real.map_or_else(|| pool.header(), |real| real.header.clone()),
            ));
        }
        if real.is_none() {
            page.push(Element::Aside("** differs from process to process, and so do the string's block and pool. ?? is never initialised. An arena that is not aligned to a pool's size has one pool fewer.".into()));
        }
        if inspection.verdict().is_none() {
            page.push(Element::Hint("Add --live to see a real pool.".into()));
        }
    }
    page.extend(other_blocks(s).filter(|_| !inspection.was_freed()).map(Element::Text));
    page.extend(map::evidence(inspection));
    Some(page)
}

/// The block, with the object and any guards and unused bytes.
fn block(s: &PyObject, placement: &BlockPlacement, name: &str) -> ScaleBar {
    let sizes = Sizes::of(s);
    let allocation = placement.allocation;
    let before = guard_before(&s.target);
    let all_guards = guards(&s.target);
    let has_link = s.layout.members(s.structure).any(|slot| s.overlaps_free_list_pointer(slot))
        && s.meta.sizes_before_free.is_none();
    let link = if has_link { s.target.word() as u64 } else { 0 };
    let header_label = if s.meta.is_freed { "former header" } else { "header" };
    let mut segments = vec![
        Segment::new(Role::Cache, "guard", before),
        Segment::new(Role::Object, "before the object", sizes.preheader),
        Segment::new(Role::Terminator, "link", link),
        Segment::new(Role::Object, header_label, sizes.header - link),
    ];
    if s.structure == Struct::Unicode {
        segments.push(Segment::new(Role::Object, "slots", placement.size - sizes.header));
    } else {
        segments.extend(scale::characters(s));
    }
    segments.push(Segment::new(Role::Cache, "guard", all_guards - before));
    let used: u64 = segments.iter().map(|it| it.size).sum();
    let rest = if allocation.allocator == Allocator::Malloc { "overhead" } else { "rounding" };
    segments.push(
        Segment::new(Role::Padding, rest, allocation.bytes.saturating_sub(used))
            .folded_to(scale::MAX_DRAWN_BYTES),
    );
    segments.retain(|segment| segment.size > 0);
    let about = if allocation.is_estimate { "about " } else { "" };
    ScaleBar { caption: format!("{name}: {about}{}", count(allocation.bytes, "byte")), segments }
}

fn why_this_block(s: &PyObject, placement: &BlockPlacement) -> String {
    let (target, Allocation { bytes, allocator, is_estimate }) = (&s.target, placement.allocation);
    let request = placement.offset + placement.size + guards(target) - guard_before(target);
    let request_in_words = count(request, "byte");
    let size = commas(bytes);
    match allocator {
        Allocator::Pymalloc if bytes >= request + alignment(target) => {
            format!(
                "It needs {request_in_words}, and has kept a block of pymalloc's size class {size} from when it was longer."
            )
        }
        Allocator::Pymalloc => format!(
            "It needs {request_in_words}. pymalloc's size classes go up in steps of {}, so it gets a block of {size}.",
            alignment(target)
        ),
        Allocator::Mimalloc => format!(
            "It needs {request_in_words}. A free-threaded build allocates with mimalloc, which gives it {}{size}. mimalloc uses its own pages instead of pymalloc's pools.",
            if is_estimate { "about " } else { "" }
        ),
        Allocator::Malloc if !target.machine().has_pymalloc => {
            format!(
                "It needs {request_in_words}. This platform has no pymalloc, so the block comes from the C library's malloc, and is not in a pool."
            )
        }
        Allocator::Malloc => format!(
            "It needs {request_in_words}. pymalloc passes a request of more than {PYMALLOC_LIMIT} bytes to the C library's malloc, so it is not in a pool."
        ),
    }
}

/// The blocks before and after an append, to one scale.
fn append_figure(
    effect: &StepEffect,
    s: &PyObject,
    after: &BlockPlacement,
) -> Option<Page<'static>> {
    let StepResult::Appended { how, .. } = effect.outcome else { return None };
    let old = &effect.before.header;
    let before = BlockPlacement::of(old)?;
    let [from, to] = [before, *after].map(|it| commas(it.allocation.bytes));
    let (location, sentence) = match how {
        Appended::Resized { stays: Some(true) } => (
            "the same block",
            format!(
                "The longer string still fits its block of {to} bytes, so it stays where it is, and id(s) is the same."
            ),
        ),
        Appended::Resized { stays: Some(false) } => {
            let destination = if after.allocation.allocator == Allocator::Pymalloc {
                format!("a pool of the size class {to}")
            } else {
                format!("a larger block from {}", after.allocation.allocator.name())
            };
            (
                "another block",
                format!(
                    "The longer string doesn't fit its block of {from} bytes, so realloc copies it to {destination}, and id(s) changes."
                ),
            )
        }
        Appended::Resized { stays: None } => {
            ("a block that may be the same", narration::appended(how))
        }
        Appended::Copied(_) => ("another block", narration::appended(how)),
        Appended::LeftWasEmpty | Appended::RightWasEmpty => return None,
    };
    let rows = vec![
        block(old, &before, "Before the append"),
        block(s, after, &format!("After it, in {location}")),
    ];
    Some(vec![Element::ScaleDiagram(ScaleDiagram::of_bytes(rows)), Element::Text(sentence)])
}

/// Segments for the first two of `number` equal items, and one folded segment for the rest.
fn repeated(role: Role, noun: &str, size: u64, number: u64) -> [Segment; 3] {
    let rest =
        Segment::new(role, format!("{} more {noun}s", commas(number - 2)), (number - 2) * size);
    [Segment::new(role, noun, size), Segment::new(role, noun, size), rest.folded_to(3 * size)]
}

fn typical_pool(pool: &Pool, was_freed: bool) -> Element<'static> {
    let mut segments = vec![Segment::new(Role::Field, "pool_header", pool.header_size())];
    segments.extend(repeated(Role::Data, "block", pool.block_size, pool.blocks()));
    segments.extend(
        (pool.remainder() > 0).then(|| Segment::new(Role::Padding, "unused", pool.remainder())),
    );
    let verb = if was_freed { "was" } else { "is" };
    let caption = format!(
        "Its pool: {} = {} + {} × {} + {}. The string {verb} in one block",
        count(pool.size, "byte"),
        pool.header_size(),
        pool.blocks(),
        pool.block_size,
        pool.remainder()
    );
    Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![ScaleBar { caption, segments }]))
}

fn arena(pool: &Pool) -> Element<'static> {
    let pools = pool.arena_size / pool.size;
    let caption = format!(
        "Its arena: {}, enough for {pools} pools, each for one size class",
        count(pool.arena_size, "byte")
    );
    Element::ScaleDiagram(ScaleDiagram::of_bytes(vec![ScaleBar {
        caption,
        segments: repeated(Role::Object, "pool", pool.size, pools).into(),
    }]))
}

/// When pymalloc returns an arena to the system.
fn arena_release(target: &Target) -> String {
    let rule = if target.rules.keeps_one_empty_arena {
        "pymalloc keeps one empty arena for reuse, and returns any other empty arena to the system."
    } else {
        "pymalloc returns an arena to the system when none of its blocks is in use."
    };
    format!(
        "{rule} It never returns part of an arena, so one string that is still in use keeps its whole arena allocated."
    )
}

fn real_pool(pool: &Pool, real: &RealPool) -> Element<'static> {
    let cell = |block_state: BlockState, is_marked: bool| {
        let (role, label) = match block_state {
            BlockState::Str => (Role::Data, if is_marked { "S" } else { "s" }.into()),
            BlockState::Other => (Role::Object, if is_marked { "S" } else { "o" }.into()),
            BlockState::Free(position @ ..100) => (Role::Terminator, position.to_string()),
            BlockState::Free(_) => (Role::Terminator, "+".into()),
            BlockState::NeverUsed => (Role::Padding, "·".into()),
        };
        GridCell { role, label, is_marked }
    };
    let cells: Vec<_> = real
        .blocks
        .iter()
        .enumerate()
        .map(|(position, it)| cell(*it, position == real.own))
        .collect();
    let mut key = vec![
        (cells[real.own].clone(), "this string's block".to_string()),
        (cell(BlockState::Str, false), "another str".into()),
        (cell(BlockState::Other, false), "something else".into()),
        (
            cell(BlockState::Free(1), false),
            "free; the number is its position in the free list".into(),
        ),
        (cell(BlockState::Free(100), false), "free, after position 99 in the free list".into()),
        (cell(BlockState::NeverUsed, false), "never used".into()),
    ];
    key.retain(|(cell, _)| cells.contains(cell));
    let caption = format!(
        "Its pool, at {:#x}: {} of its {} of {} bytes are in use",
        real.address,
        real.used(),
        count(pool.blocks(), "block"),
        pool.block_size
    );
    Element::BlockGrid(BlockGrid { caption, cells, key })
}

fn pool_header(pool: &Pool, header: &Block) -> Element<'static> {
    let max_offset = pool.value(header, PoolField::MaxNextOffset);
    let row = |slot: &PoolSlot| {
        let value = pool.value(header, slot.field);
        let number = |meaning: &str| {
            value.map_or(meaning.into(), |value| format!("{}, {meaning}", commas(value)))
        };
        let pointer = |meaning: &str| match value {
            Some(0) => format!("NULL, {meaning}"),
            Some(address) => format!("{address:#x}, {meaning}"),
            None => meaning.into(),
        };
        let phrase = match slot.field {
            PoolField::Count => number("blocks in use"),
            PoolField::Padding => "pads the count to a word".into(),
            PoolField::FreeBlock => pointer("the start of the free list"),
            PoolField::NextPool => pointer("the next pool in its list"),
            PoolField::PrevPool => pointer("the previous pool in its list"),
            PoolField::ArenaIndex => number("the index of its arena"),
            PoolField::SizeIndex => number(&format!("the class of {} bytes", pool.block_size)),
            PoolField::NextOffset if value > max_offset => number("every block has been used"),
            PoolField::NextOffset => number("offset of the first block that was never used"),
            PoolField::MaxNextOffset => number("highest offset at which a block fits"),
        };
        let role = if slot.field == PoolField::Padding { Role::Padding } else { Role::Field };
        Row {
            heading: (slot.bytes.start == 0).then(|| Heading::new("pool_header")),
            base: Some("pool"),
            term: match slot.field {
                PoolField::FreeBlock => "free list",
                PoolField::ArenaIndex => "arena",
                PoolField::SizeIndex => "size class",
                PoolField::NextOffset | PoolField::MaxNextOffset => "nextoffset",
                _ => "pool_header",
            },
            c_type: slot.c_type,
            phrase,
            ..Row::of_bytes(header, slot.bytes.clone(), role, slot.name.into())
        }
    };
    Element::Map(Map::of_rows(pool.slots.iter().map(row).collect(), pool.target.word()))
}

fn other_blocks(s: &PyObject) -> Option<String> {
    let sizes = Sizes::of(s);
    let describe = |(pointer, block): (crate::cpython::layout::Field, BlockName)| {
        let request = match block {
            BlockName::Utf8 => sizes.utf8,
            BlockName::Wstr => sizes.wstr,
            _ => sizes.data + sizes.terminator,
        };
        let Allocation { bytes, allocator, is_estimate } = Allocation::of(&s.target, request);
        format!(
            "{} has {}{} from {}",
            pointer.name(),
            if is_estimate { "about " } else { "" },
            count(bytes, "byte"),
            allocator.name()
        )
    };
    let blocks = and(s.owned_blocks().map(describe));
    (!blocks.is_empty()).then(|| format!("In addition to that block, {blocks}."))
}
