//! Every way in which releases of CPython differ, in one table.
//!
//! The rest of the crate asks for a rule by name and never compares version numbers.

use super::Version;
use crate::text::unicode::Unicode;

/// Each release from 3.3 on, with what it changed: `(minor, patch, change)`.
///
/// To model a new release, add its line here, even if it changes nothing.
const HISTORY: &[(u8, u8, Change)] = &[
    (3, 0, |_| {}),
    (4, 0, |rules| {
        rules.unicode = Unicode::new(6, 3);
        rules.hash = HashFunction::SipHash24;
        rules.gc_head = GcHead::AlignedAsDouble;
    }),
    (5, 0, |rules| {
        rules.unicode = Unicode::new(8, 0);
        rules.has_modelled_decoder = true;
        rules.pads_state = true;
    }),
    (5, 2, |rules| rules.resize_resets_wstr_length = true),
    (5, 3, |rules| rules.name_test_stops_at_nul = false),
    (6, 0, |rules| {
        rules.unicode = Unicode::new(9, 0);
        rules.concat_copies_subclass_first = false;
        rules.encode_error_spans_surrogates = true;
        rules.dict_entries = DictEntries::Compact { words: 3 };
    }),
    (7, 0, |rules| {
        rules.unicode = Unicode::new(11, 0);
        rules.max_folded_length = 4096;
    }),
    (7, 4, |rules| {
        rules.pymalloc_aligns_to_two_words = true;
        rules.debug_filler = 0xcd;
        rules.gc_head = GcHead::AlignedAsLongDouble;
        rules.debug_freed_filler = 0xdd;
    }),
    (8, 0, |rules| {
        rules.unicode = Unicode::new(12, 1);
        rules.gc_head = GcHead::TwoWords;
        rules.debug_links_all_objects = false;
        rules.debug_allocator_words = 3;
        rules.has_modelled_compiler = true;
        rules.assertions_expand_macros = true;
    }),
    (9, 0, |rules| {
        rules.unicode = Unicode::new(13, 0);
        rules.has_remove_affix = true;
        rules.keeps_one_empty_arena = true;
        rules.has_peg_parser = true;
        rules.declares_type_object_first = true;
        rules.errors_qualify_methods = true;
        rules.replaces_in_empty_with_count = true;
        rules.builtins_are_generic = true;
        rules.limits_brackets = true;
        rules.lists_grow_in_fours = true;
    }),
    (10, 0, |rules| {
        rules.errors_qualify_functions = true;
        rules.reports_unclosed_bracket = true;
        rules.errors_say_real_number = true;
        rules.c_ints_need_index = true;
        rules.zero_flag_keeps_str_alignment = true;
        rules.types_have_unions = true;
        rules.empty_singleton_always_exists = true;
        rules.has_large_pools = true;
        rules.has_precise_syntax_errors = true;
        rules.traces_every_line = true;
        rules.locates_attribute_names = true;
        rules.repeats_while_test = true;
        rules.preallocates_on_extend = true;
        rules.appends_long_literals = true;
    }),
    (11, 0, |rules| {
        rules.unicode = Unicode::new(14, 0);
        rules.hash = HashFunction::SipHash13;
        rules.singletons_are_static = true;
        rules.any_add_may_resize = false;
        rules.specialises = Specialising::AfterWarmUp { ticks: 8 };
        rules.errors_name_more = true;
        rules.subclass_words_before = 2;
        rules.subclass_words_after = 1;
        rules.dict_entries = DictEntries::Compact { words: 2 };
        rules.calls_take_over_arguments = true;
        rules.compiles_percent_as_fstring = true;
        rules.modulo_error_is_its_own = true;
        rules.append_never_shrinks = true;
        rules.set_methods_stop_early = true;
        rules.zero_has_a_digit = true;
        rules.read_is_inline_function = true;
        rules.declares_object_type_first = true;
    }),
    (12, 0, |rules| {
        rules.unicode = Unicode::new(15, 0);
        rules.has_wstr = false;
        rules.specialises = Specialising::FromSecondExecution;
        rules.immortality = Immortality::SaturatedCount;
        rules.interning_immortalises = true;
        rules.singletons_have_utf8 = true;
        rules.subclass_words_after = 0;
        rules.inlines_comprehensions = true;
        rules.issubset_intersects = true;
        rules.sum_compensates = true;
        rules.min_max_error_says_iterable = true;
        rules.parses_fstrings_as_code = true;
        rules.split_limits_preallocation = true;
        rules.last_pop_clears = true;
        rules.string_io_has_a_writer = true;
    }),
    (12, 1, |rules| rules.has_static_bit = true),
    (12, 7, |rules| {
        rules.interning_immortalises = false;
        rules.singletons_are_interned = true;
        rules.asserts_interned_state = true;
    }),
    (13, 0, |rules| {
        rules.unicode = Unicode::new(15, 1);
        rules.can_be_free_threaded = true;
        rules.fuses_store_and_load = true;
        if rules.free_threaded {
            rules.gc_head = GcHead::None;
            rules.interning_immortalises = true;
            rules.interns_every_literal = true;
            rules.interning_skips_main_script = true;
            rules.appends_in_place = false;
        }
        rules.has_new_prompt = true;
        rules.errors_suggest_keywords = true;
        rules.search_errors_name_method = true;
        rules.cleans_docstrings = true;
        rules.interns_main_name = true;
        rules.converts_before_format_spec = true;
        rules.generated_names_ignore_case = true;
        rules.last_del_clears = false;
        rules.del_keeps_capacity = true;
    }),
    (14, 0, |rules| {
        rules.unicode = Unicode::new(16, 0);
        rules.immortality = Immortality::Flagged;
        rules.subclass_words_after = 3;
        rules.first_instances_are_larger = true;
        rules.interned_is_a_byte = rules.free_threaded;
        rules.appends_in_place = true;
        rules.decoder_counts_first = true;
        rules.interning_skips_main_script = false;
        rules.folds_in_the_flow_graph = true;
        rules.unpack_error_counts = true;
        rules.errors_are_reworded = true;
        rules.sum_compensates_ints = true;
        rules.repeats_while_test = false;
        rules.defers_annotations = true;
        rules.tuples_cache_hash = true;
        rules.pads_state = !rules.free_threaded;
        rules.aligns_state = rules.free_threaded;
    }),
    (15, 0, |rules| {
        rules.names_tangut_ideographs = true;
        rules.unicode = Unicode::new(17, 0);
        rules.charmap_shares_single_bytes = true;
        rules.percent_errors_say_more = true;
        rules.slice_error_omits_none = true;
        rules.small_lists_never_shrink = true;
        rules.del_keeps_capacity = false;
        rules.inlines_list_of_generator = true;
        rules.aligns_state = true;
        rules.aligns_object = true;
        rules.names_state_struct = true;
        rules.add_releases_right_first = true;
    }),
];

/// The rules of 3.3.0, the first release with the layout of PEP 393.
const PEP_393: Rules = Rules {
    free_threaded: false,
    can_be_free_threaded: false,
    unicode: Unicode::new(6, 1),
    has_wstr: true,
    has_static_bit: false,
    interned_is_a_byte: false,
    debug_links_all_objects: true,
    pads_state: false,
    aligns_state: false,
    aligns_object: false,
    names_state_struct: false,
    declares_type_object_first: false,
    declares_object_type_first: false,
    assertions_expand_macros: false,
    read_is_inline_function: false,
    asserts_interned_state: false,
    immortality: Immortality::None,
    singletons_are_static: false,
    singletons_have_utf8: false,
    singletons_are_interned: false,
    interning_immortalises: false,
    interns_every_literal: false,
    name_test_stops_at_nul: true,
    interning_skips_main_script: false,
    has_modelled_compiler: false,
    max_folded_length: 20,
    folds_in_the_flow_graph: false,
    any_add_may_resize: true,
    fuses_store_and_load: false,
    errors_name_more: false,
    unpack_error_counts: false,
    has_remove_affix: false,
    replaces_in_empty_with_count: false,
    errors_qualify_functions: false,
    reports_unclosed_bracket: false,
    names_tangut_ideographs: false,
    zero_flag_keeps_str_alignment: false,
    calls_take_over_arguments: false,
    compiles_percent_as_fstring: false,
    inlines_comprehensions: false,
    sum_compensates: false,
    min_max_error_says_iterable: false,
    modulo_error_is_its_own: false,
    has_new_prompt: false,
    errors_suggest_keywords: false,
    errors_are_reworded: false,
    charmap_shares_single_bytes: false,
    errors_say_real_number: false,
    percent_errors_say_more: false,
    errors_qualify_methods: false,
    c_ints_need_index: false,
    search_errors_name_method: false,
    slice_error_omits_none: false,
    sum_compensates_ints: false,
    builtins_are_generic: false,
    limits_brackets: false,
    types_have_unions: false,
    parses_fstrings_as_code: false,
    cleans_docstrings: false,
    defers_annotations: false,
    empty_singleton_always_exists: false,
    has_large_pools: false,
    keeps_one_empty_arena: false,
    has_peg_parser: false,
    has_precise_syntax_errors: false,
    interns_main_name: false,
    converts_before_format_spec: false,
    generated_names_ignore_case: false,
    first_instances_are_larger: false,
    debug_freed_filler: 0xdb,
    traces_every_line: false,
    locates_attribute_names: false,
    set_methods_stop_early: false,
    issubset_intersects: false,
    repeats_while_test: false,
    lists_grow_in_fours: false,
    preallocates_on_extend: false,
    appends_long_literals: false,
    append_never_shrinks: false,
    zero_has_a_digit: false,
    split_limits_preallocation: false,
    last_pop_clears: false,
    last_del_clears: true,
    del_keeps_capacity: false,
    tuples_cache_hash: false,
    has_modelled_list_capacity: true,
    resize_may_keep_utf8: false,
    string_io_has_a_writer: false,
    small_lists_never_shrink: false,
    inlines_list_of_generator: false,
    specialises: Specialising::Never,
    hash: HashFunction::FnvOverCodePoints,
    appends_in_place: true,
    has_modelled_decoder: false,
    decoder_counts_first: false,
    resize_resets_wstr_length: false,
    concat_copies_subclass_first: true,
    add_releases_right_first: false,
    encode_error_spans_surrogates: false,
    pymalloc_aligns_to_two_words: false,
    debug_allocator_words: 4,
    debug_filler: 0xcb,
    gc_head: GcHead::AlignedAsLongDouble,
    subclass_words_before: 0,
    subclass_words_after: 2,
    dict_entries: DictEntries::Sparse,
};

type Change = fn(&mut Rules);

/// How one release behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub free_threaded: bool,
    pub can_be_free_threaded: bool,
    pub unicode: Unicode,

    /// `wstr`, `wstr_length`, the `ready` bit and legacy strings exist.
    pub has_wstr: bool,
    pub has_static_bit: bool,
    /// `interned` has a byte to itself, so that threads can read it atomically.
    pub interned_is_a_byte: bool,
    /// `Py_DEBUG` implies `Py_TRACE_REFS`, which puts two pointers before the refcount.
    pub debug_links_all_objects: bool,
    pub immortality: Immortality,

    /// An unnamed bit-field fills `state` up to 32 bits.
    pub pads_state: bool,
    /// `state` is declared with an alignment of 4.
    pub aligns_state: bool,
    /// `PyObject` is declared with an alignment of at least 4.
    pub aligns_object: bool,
    /// The type of `state` is `struct _PyUnicodeObject_state`, and not an anonymous struct.
    pub names_state_struct: bool,
    /// The typedef `PyTypeObject` comes before `PyObject`, so `ob_type` can use it.
    pub declares_type_object_first: bool,
    /// The typedef `PyObject` comes before the definition of its struct.
    pub declares_object_type_first: bool,
    /// A failed check of `_PyUnicode_CheckConsistency` prints its condition after macro expansion.
    pub assertions_expand_macros: bool,
    /// `PyUnicode_READ` is an inline function, inside a macro that casts its arguments.
    pub read_is_inline_function: bool,
    /// `_PyUnicode_CheckConsistency` compares `interned` with `statically_allocated`.
    pub asserts_interned_state: bool,

    pub singletons_are_static: bool,
    pub singletons_have_utf8: bool,
    /// The one-character singletons are hashed and interned at start-up.
    pub singletons_are_interned: bool,
    pub interning_immortalises: bool,
    /// Otherwise the compiler interns only literals that look like names.
    pub interns_every_literal: bool,
    /// That test reads an ASCII literal as a C string, so it sees nothing after a NUL.
    pub name_test_stops_at_nul: bool,
    /// The compiler folds `'a' * n` only up to this length.
    pub max_folded_length: usize,
    /// `interns_every_literal` applies to imported modules, but not to the main script or the
    /// prompt.
    pub interning_skips_main_script: bool,
    /// Snippets can be run: the compiler folds and merges constants as `snippet/` models it.
    pub has_modelled_compiler: bool,
    /// Constant folding runs after code generation, so it also folds slices with literal bounds and
    /// f-strings without fields.
    pub folds_in_the_flow_graph: bool,
    /// Every `+` calls `PyUnicode_Append`, and `s += t` releases `s` first, even at the top level.
    pub any_add_may_resize: bool,
    /// A store and a load of locals on one line become one instruction. `+=` does not recognise
    /// that instruction as a store, so it cannot resize in place.
    pub fuses_store_and_load: bool,
    /// The longer messages for an unbound local, a bad index and a type that is not subscriptable.
    pub errors_name_more: bool,
    /// "Too many values to unpack" says how many a tuple or list has.
    pub unpack_error_counts: bool,
    /// `str.removeprefix` and `str.removesuffix` exist.
    pub has_remove_affix: bool,
    /// `''.replace('', new, 1)` gives `new`, as it does without a count.
    pub replaces_in_empty_with_count: bool,
    /// An error in a call gives the function's `__qualname__`, and not its `__name__`.
    pub errors_qualify_functions: bool,
    /// The error is at a bracket that is never closed, and not at the place where parsing stopped.
    pub reports_unclosed_bracket: bool,
    /// `unicodedata.name` has a name for each ideograph of Tangut.
    pub names_tangut_ideographs: bool,
    /// In the format spec of a str, a `0` before the width pads on the right, and is not an error.
    pub zero_flag_keeps_str_alignment: bool,
    /// A call moves its arguments into the new frame, so the caller keeps no reference to them.
    pub calls_take_over_arguments: bool,
    /// `'%s' % (a,)` with a literal format is compiled as an f-string.
    pub compiles_percent_as_fstring: bool,
    /// A list, set or dict comprehension is not a separate function, so it needs no closure.
    pub inlines_comprehensions: bool,
    /// `sum` keeps track of the rounding error of floats.
    pub sum_compensates: bool,
    /// The message of `max([])` says "iterable", and not "sequence".
    pub min_max_error_says_iterable: bool,
    /// `1 % 0` and `1 // 0` have different messages.
    pub modulo_error_is_its_own: bool,
    /// The prompt compiles each statement of a line by itself, and echoes only the last.
    pub has_new_prompt: bool,
    /// The message for an unknown keyword argument may suggest another.
    pub errors_suggest_keywords: bool,
    /// The newer messages for division by zero, `in`, `list.index`, `fromhex` and unhashable keys.
    pub errors_are_reworded: bool,
    /// A one-byte result of encoding with a codec such as cp1252 is the `bytes` singleton.
    pub charmap_shares_single_bytes: bool,
    /// `'%d' % 'a'` and `int(None)` ask for "a real number", and not for "a number".
    pub errors_say_real_number: bool,
    /// The errors of `%` formatting give the number of values, and say which value is wrong.
    pub percent_errors_say_more: bool,
    /// An error in a call says `str.upper()`, and not `upper()`.
    pub errors_qualify_methods: bool,
    /// A C function's integer parameter requires `__index__`, so a wrong type gives the same
    /// message as in `range`.
    pub c_ints_need_index: bool,
    /// The error of `s.find(1)` names the method and the argument.
    pub search_errors_name_method: bool,
    /// The message for a bad bound of a slice does not mention `None`.
    pub slice_error_omits_none: bool,
    /// `sum` also tracks the rounding error when it adds an int to a float.
    pub sum_compensates_ints: bool,
    /// `list[int]` is a type, and not an error.
    pub builtins_are_generic: bool,
    /// More than 200 open brackets are a `SyntaxError`, and not an overflow of the parser.
    pub limits_brackets: bool,
    /// `int | None` is a type, and not an error.
    pub types_have_unions: bool,
    /// The parser reads an f-string itself, so a space may follow `!r`.
    pub parses_fstrings_as_code: bool,
    /// The compiler encodes a docstring to strip its indent, which leaves a UTF-8 copy in it.
    pub cleans_docstrings: bool,
    /// An annotation is evaluated only when something asks for it.
    pub defers_annotations: bool,
    /// The empty string exists before any call of `PyUnicode_New`, so that function does not test
    /// for it.
    pub empty_singleton_always_exists: bool,
    /// On a 64-bit machine, the pools and arenas of pymalloc are four times as large.
    pub has_large_pools: bool,
    /// pymalloc keeps one empty arena for reuse, and returns only the others to the system.
    pub keeps_one_empty_arena: bool,
    /// The PEG parser is used. It checks assignment targets and arguments as it reads them.
    pub has_peg_parser: bool,
    /// A syntax error is reported where its construct starts, and a later tokenizer error takes
    /// priority over a parser error.
    pub has_precise_syntax_errors: bool,
    /// `\N{...}` accepts lower case in the names of Hangul syllables and CJK ideographs.
    pub generated_names_ignore_case: bool,
    /// The `__name__` of a script is the interned string `'__main__'`.
    pub interns_main_name: bool,
    /// An f-string applies `!r`, `!s` or `!a` before it evaluates the format spec.
    pub converts_before_format_spec: bool,
    /// `sys.settrace` reports a line even if the compiler can drop its code, such as `while True:`.
    pub traces_every_line: bool,
    /// An attribute lookup and a method call have the line of the name after the dot.
    pub locates_attribute_names: bool,
    /// `intersection` and `issuperset` stop reading an iterable as soon as the result is decided.
    pub set_methods_stop_early: bool,
    /// `issubset` intersects the set with an iterable, and does not convert the iterable to a set.
    pub issubset_intersects: bool,
    /// A `while` loop has a second copy of its test after its body, before the jump back.
    pub repeats_while_test: bool,
    /// A list's capacity is a multiple of four, and a literal of three constants or more extends an
    /// empty list.
    pub lists_grow_in_fours: bool,
    /// An empty list that is extended gets the exact capacity, rounded up to an even number.
    pub preallocates_on_extend: bool,
    /// A list literal of more than 30 items is built by appending each.
    pub appends_long_literals: bool,
    /// `append` to a list with spare capacity never shrinks the array.
    pub append_never_shrinks: bool,
    /// `sys.getsizeof(0)` counts one digit, and a digit has 30 bits on every platform.
    pub zero_has_a_digit: bool,
    /// `str.split` preallocates no more items than the text could have.
    pub split_limits_preallocation: bool,
    /// `pop` of a list's only item frees its array.
    pub last_pop_clears: bool,
    /// `del` of a list's only item frees its array.
    pub last_del_clears: bool,
    /// `del items[i]` never shrinks the array.
    pub del_keeps_capacity: bool,
    /// A tuple has a field for its hash.
    pub tuples_cache_hash: bool,
    /// A list's capacity is modelled. False for 3.10 with a patch number, because one of its patch
    /// releases changed how lists grow.
    pub has_modelled_list_capacity: bool,
    /// An append in place may leave the old UTF-8 cache behind, which is a bug.
    pub resize_may_keep_utf8: bool,
    /// `io.StringIO` copies what is written, and keeps none of the strings themselves.
    pub string_io_has_a_writer: bool,
    /// A list never shrinks an array whose capacity is 32 or less.
    pub small_lists_never_shrink: bool,
    /// `list(x for x in xs)` is compiled as a loop of appends.
    pub inlines_list_of_generator: bool,
    pub specialises: Specialising,

    pub hash: HashFunction,
    /// The UTF-8 decoder allocates as `objects/decode.rs` models it.
    pub has_modelled_decoder: bool,
    /// The UTF-8 decoder counts the characters before it allocates, so it needn't shrink.
    pub decoder_counts_first: bool,
    /// `+=` on a local variable calls `PyUnicode_Append`, which may resize.
    pub appends_in_place: bool,
    pub resize_resets_wstr_length: bool,
    /// `+` turns a subclass instance into a plain `str` before it tests for `''`.
    pub concat_copies_subclass_first: bool,
    /// After `+`, the bytecode releases the right operand before the left one.
    pub add_releases_right_first: bool,
    /// A `UnicodeEncodeError` covers a whole run of surrogates, not only the first.
    pub encode_error_spans_surrogates: bool,

    pub pymalloc_aligns_to_two_words: bool,
    /// The words that the debug allocator adds to each request, for the size and the guards.
    pub debug_allocator_words: usize,
    /// The byte with which the debug allocator fills a new block.
    pub debug_filler: u8,
    /// The byte with which it fills a freed block.
    pub debug_freed_filler: u8,
    pub gc_head: GcHead,
    /// `__dict__` and `__weakref__` slots that come before an instance; `getsizeof` counts them.
    pub subclass_words_before: usize,
    /// Slots and inline attributes that come after an instance; `getsizeof` does not count them.
    pub subclass_words_after: usize,
    /// The first 29 instances of a subclass have extra space for inline attribute values.
    /// `subclass_words_after` describes the later ones.
    pub first_instances_are_larger: bool,
    pub dict_entries: DictEntries,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Immortality {
    None,
    /// One reserved value of the refcount.
    SaturatedCount,
    /// A high refcount and, where the header has room, flags.
    Flagged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HashFunction {
    FnvOverCodePoints,
    FnvOverBytes,
    SipHash24,
    SipHash13,
}

/// When the interpreter specialises an instruction, such as a `+=` that then resizes in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Specialising {
    Never,
    /// Once the function has had this many calls and backward jumps together.
    AfterWarmUp {
        ticks: u32,
    },
    FromSecondExecution,
}

/// The garbage collector's header, which precedes an instance of a Python class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GcHead {
    /// Three words, padded as a `long double` would be.
    AlignedAsLongDouble,
    /// Three words, padded as a `double` would be.
    AlignedAsDouble,
    TwoWords,
    None,
}

/// How a dict with string keys, such as the intern table, stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DictEntries {
    /// Three words for every slot.
    Sparse,
    /// An index for every slot, and an entry for two slots in three.
    Compact { words: usize },
}

impl Rules {
    /// The bit after `ascii` is neither `ready` nor `statically_allocated`, and may hold anything.
    pub fn has_stray_static_bit(self) -> bool {
        !self.has_wstr && !self.has_static_bit
    }

    /// Some singletons have an equal, interned string in the interpreter's frozen modules.
    pub fn singletons_have_interned_duplicates(self) -> bool {
        self.singletons_are_static && !self.singletons_are_interned
    }

    /// A snippet is a main script or is typed at the prompt, and is never imported.
    pub fn interns_every_literal_of_a_snippet(self) -> bool {
        self.interns_every_literal && !self.interning_skips_main_script
    }

    pub fn of(version: Version) -> Rules {
        let release = version.release();
        let mut rules = Rules { free_threaded: version.free_threaded, ..PEP_393 };
        for (minor, patch, change) in HISTORY {
            if (*minor, *patch) <= release {
                change(&mut rules);
            }
        }
        rules.has_modelled_list_capacity = version.minor != 10 || version.patch.is_none();
        rules.resize_may_keep_utf8 = release < (4, 4) || release == (5, 0);
        rules
    }
}

/// The minor number of every release that is modelled, oldest first.
pub(super) fn minors() -> impl DoubleEndedIterator<Item = u8> {
    HISTORY.iter().filter(|(_, patch, _)| *patch == 0).map(|(minor, ..)| *minor)
}

/// `(minor, patch)` of each patch release that was the last before a rule changed.
pub(super) fn superseded_patches() -> impl Iterator<Item = (u8, u8)> {
    HISTORY.iter().filter_map(|(minor, patch, _)| Some((*minor, patch.checked_sub(1)?)))
}
