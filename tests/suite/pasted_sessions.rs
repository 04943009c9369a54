//! Sessions that are pasted from the Python prompt or from IPython.

use serde_json::json;

use crate::common::*;

#[test]
fn a_pasted_prompt_runs_as_the_prompt_unless_another_mode_is_given() {
    for pasted in [
        ">>> a = 'hi you'\n>>> b = 'hi you'\n>>> a is b\nFalse",
        "# two names\n>>> a = 'hi you'\r\n>>> b = 'hi you'\r\n>>> a is b\r\n",
        "In [1]: a = 'hi you'\n\nIn [2]: b = 'hi you'\n\nIn [3]: a is b\nOut[3]: False",
    ] {
        let answer = record(pasted, "");
        assert_eq!([&answer["as"], &answer["printed"]], [&json!("repl"), &json!(["False"])]);
        assert_eq!(record(pasted, "--as script")["values"], json!(["True"]), "{pasted}");
    }
}

#[test]
fn a_paste_may_define_a_function_in_either_style() {
    for pasted in [
        "def f(s):\n    return s * 2\n\n>>> f('ab')\n'abab'",
        "In [1]: def f(s):\n   ...:     return s * 2\n   ...:\n\nIn [2]: f('ab')\nOut[2]: 'abab'",
    ] {
        assert_eq!(record(pasted, "")["printed"], json!(["'abab'"]), "{pasted}");
    }
}

#[test]
fn pasted_output_that_differs_is_traced_to_its_releases() {
    let pasted = ">>> import sys\n>>> sys.getsizeof('hello')\n46";
    code(pasted, "").assert_says("printed by 3.12–3.15");
    assert!(!code(pasted, "-p 3.12").out.contains("printed by"));
}
