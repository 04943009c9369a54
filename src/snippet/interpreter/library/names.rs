//! The names that real Python defines. If the model lacks one of them, the run stops. A name that
//! Python also lacks raises `NameError` or `AttributeError`.

use crate::snippet::interpreter::value::Type;

/// Whether Python may define this name, although the model does not. Exception classes are
/// recognised by their suffixes, so `MyError` stops the run where Python would raise.
pub fn is_unmodelled_builtin(name: &str) -> bool {
    const UNMODELLED: &str = "aiter anext breakpoint bytearray callable classmethod compile complex \
        copyright credits delattr dir eval exec exit frozendict frozenset getattr hasattr help \
        issubclass iter license locals memoryview next object oct open pow property quit sentinel \
        setattr slice staticmethod super vars Ellipsis NotImplemented KeyboardInterrupt";
    let endings = ["__", "Error", "Warning", "Exception", "Group", "Exit", "Iteration"];
    UNMODELLED.split(' ').any(|it| it == name) || endings.iter().any(|it| name.ends_with(it))
}

/// Every attribute that the type has in any release, except the special methods.
pub fn attributes_of(class: Type) -> Option<impl Iterator<Item = &'static str> + Clone + use<>> {
    const OF_STR_AND_BYTES: &str = "capitalize center count endswith expandtabs find index isalnum \
        isalpha isascii isdigit islower isspace istitle isupper join ljust lower lstrip maketrans \
        partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split \
        splitlines startswith strip swapcase title translate upper zfill";
    const OF_NUMBERS: &str = "as_integer_ratio conjugate imag is_integer real";
    let lists: &[&str] = match class {
        Type::Str => &[
            OF_STR_AND_BYTES,
            "casefold encode format format_map isdecimal isidentifier isnumeric isprintable",
        ],
        Type::Bytes => &[OF_STR_AND_BYTES, "decode fromhex hex"],
        Type::List => &["count index append clear copy extend insert pop remove reverse sort"],
        Type::Tuple => &["count index"],
        Type::Dict => &["clear copy pop update fromkeys get items keys popitem setdefault values"],
        Type::Set => &[
            "clear copy pop update add discard remove union difference intersection symmetric_difference",
            "difference_update intersection_update symmetric_difference_update isdisjoint issubset issuperset",
        ],
        Type::Int | Type::Bool => {
            &[OF_NUMBERS, "bit_count bit_length denominator from_bytes numerator to_bytes"]
        }
        Type::Float => &[OF_NUMBERS, "from_number fromhex hex"],
        Type::None => &[],
        _ => return None,
    };
    Some(lists.iter().flat_map(|list| list.split_ascii_whitespace()))
}
