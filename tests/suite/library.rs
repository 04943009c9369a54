//! The public functions, as a program that depends on the crate uses them.

use pystr_inspect::*;

use crate::common::{run, target};

fn hello() -> Inspection {
    Recipe::new(Text::new("héllo").unwrap()).inspect(Target::default()).unwrap()
}

#[test]
fn each_format_is_what_the_command_prints() {
    let printed = |format| run(&format!("héllo --format {format}")).out;
    assert_eq!(hello().to_table(80), printed("table"));
    assert_eq!(hello().to_markdown(), printed("markdown"));
    assert_eq!(hello().to_svg(), printed("svg"));
    assert_eq!(hello().to_html(), printed("html"));
    assert_eq!(View::new(Format::Json).map(&hello()).unwrap(), printed("json"));

    let mut survey = Survey::new(true);
    ["ab", "ab"].iter().for_each(|text| survey.add(&Text::new(text).unwrap()));
    let summary = View::new(Format::Table).summary(&survey, &[Target::default()]).unwrap();
    assert_eq!(summary, run("ab ab --summary --duplicates").out);
}

/// The offsets are those of CPython 3.11's headers on x86-64.
#[test]
fn fields_and_state_bits_are_typed() {
    let find = |field| {
        let found = hello().fields().into_iter().find(|it| it.field == field)?;
        Some((found.offset, found.bits, found.value))
    };
    assert_eq!(find(Field::Length), Some((16, 64, Ok(5))));
    assert_eq!(find(Field::Kind), Some((32, 3, Ok(1))));
    assert_eq!(find(Field::Type), Some((8, 64, Err(Unknown::Address))));
    assert_eq!([Field::Static, Field::Padding, Field::State].map(find), [None; 3]);
}

#[test]
fn versions_sort_by_age() {
    let sorted = ["3.9", "3.10", "3.12.3", "3.12.10", "3.12", "3.13", "3.13t", "3.14"];
    assert!(sorted.map(|it| it.parse::<Version>().unwrap()).is_sorted_by(|a, b| a < b));
}

#[test]
fn no_error_names_a_flag() {
    let mut unfolded = View::new(Format::Svg);
    unfolded.is_full = true;
    let long = Recipe::new(Text::new("a").unwrap().repeat(5000).unwrap());
    for error in [
        "3.99".parse::<Version>().unwrap_err(),
        "vax".parse::<Platform>().unwrap_err(),
        "shout".parse::<Step>().unwrap_err(),
        Recipe::unicode_new(1, 65).then(Step::Hash).inspect(Target::default()).unwrap_err(),
        long.clone().then(Step::Wstr).inspect(target("3.12", "linux")).unwrap_err(),
        unfolded.compare(&[long], &[Target::default()]).unwrap_err(),
        decode_hex("zz", None).unwrap_err(),
        decode(&[], None).unwrap_err(),
    ] {
        let (Error::Target(message) | Error::Input(message) | Error::Unsupported(message)) = error
        else {
            panic!("{error:?}")
        };
        assert!(!message.contains("--") && !message.ends_with(" all"), "{message}");
    }
}

#[test]
fn results_cross_threads() {
    let (inspection, recipe) = (hello(), Recipe::unicode_new(1, 65));
    let sizes = std::thread::scope(|scope| {
        let work = || (inspection.getsizeof(), recipe.inspect(Target::default()).unwrap());
        scope.spawn(work).join().unwrap()
    });
    assert_eq!((sizes.0, sizes.1.getsizeof()), (Some(78), Some(50)));
}
