//! The command-line arguments. The help, the completions and the manual page are generated from
//! them.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ColorChoice, Parser, ValueEnum};
use clap_complete::Shell;

use crate::output::view::{Language, Part};

const EXAMPLES: &str = "\
Examples:
  pystr-inspect héllo --brief              show the short version (start here)
  pystr-inspect héllo                      show the map of every byte
  pystr-inspect hello héllo hell😀         compare several strings
  pystr-inspect -c \"a = 'hi'; a is a[:]\"   show names and objects, and explain
  pystr-inspect -f FILE --lines --summary  add up the memory of a file's lines";

const EXIT_CODES: &str = "\
Exit status:
  0  success
  1  CPython would raise an exception, --live found different bytes, or the string is not valid
  2  the command or its input is wrong, or the model stopped";

pub const SHORT_HELP: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{options}";
pub const LONG_HELP: &str =
    "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

/// Shows what a Python string really is in memory, byte by byte
#[derive(Debug, Default, Parser)]
#[command(name = "pystr-inspect", version, before_help = EXAMPLES, after_long_help = EXIT_CODES)]
#[command(disable_help_flag = true, max_term_width = 100)]
pub struct Args {
    /// Each TEXT is one string. The default input is standard input. Text that starts with - goes
    /// after --
    #[arg(help_heading = "Input", conflicts_with_all = ["file", "lines", "encoding"])]
    pub text: Vec<OsString>,

    /// Read Python's escapes in TEXT: \xe9, \N{SNOWMAN}
    #[arg(short, long, help_heading = "Input", hide_short_help = true)]
    pub escapes: bool,

    /// Model a few lines of Python; - is standard input
    ///
    /// It shows the names, the objects, and the reason for the result of each `is`. The code is
    /// simulated; only --live runs it in a real Python.
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, help_heading = "Input")]
    #[arg(conflicts_with_all = ["text", "escapes", "file", "lines", "repeat", "new", "decode"])]
    #[arg(conflicts_with_all = ["origin", "then", "summary"])]
    pub code: Option<OsString>,

    /// Choose how CODE is compiled: as a script, at the prompt, in a function, or as a notebook's cell
    ///
    /// The default is a script, or the repl for code that was pasted with its prompts.
    #[arg(
        long = "as",
        value_name = "HOW",
        requires = "code",
        help_heading = "Input",
        hide_short_help = true
    )]
    pub mode: Option<String>,

    /// Give one line for the code's input() to read. Repeat the option for more lines
    #[arg(
        long,
        value_name = "TEXT",
        requires = "code",
        allow_hyphen_values = true,
        help_heading = "Input",
        hide_short_help = true
    )]
    pub input: Vec<String>,

    /// Read a file as one string; - is standard input
    #[arg(short, long, value_name = "PATH", help_heading = "Input")]
    pub file: Option<PathBuf>,

    /// Read each line as a string, without its line ending
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    pub lines: bool,

    /// Set the encoding of the input [default: UTF-8, or UTF-16 if the input starts with its BOM]
    #[arg(long, value_name = "LABEL", help_heading = "Input", hide_short_help = true)]
    pub encoding: Option<String>,

    /// Repeat the text, as TEXT * N does
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        help_heading = "Input",
        hide_short_help = true
    )]
    pub repeat: Option<String>,

    /// Call PyUnicode_New directly, write TEXT into the result, and check it
    ///
    /// The numbers are decimal, 0x… or U+…. Without TEXT, the characters stay unwritten.
    #[arg(
        long,
        value_name = "SIZE,MAXCHAR",
        allow_hyphen_values = true,
        help_heading = "Input",
        hide_short_help = true
    )]
    #[arg(conflicts_with_all = ["file", "lines", "encoding", "repeat", "decode", "origin"])]
    pub new: Option<String>,

    /// Read the input as one memory dump: hex in TEXT, hex or raw bytes in a file
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    #[arg(conflicts_with_all = ["escapes", "lines", "encoding", "repeat", "origin", "then"])]
    #[arg(conflicts_with_all = ["live", "explain", "step"])]
    pub decode: bool,

    /// Model 3.12, 3.14t and so on, or all [default: 3.11]
    ///
    /// A release without a patch number means its latest patch release; 3.12.3 names another one.
    /// The t means a free-threaded build. Separate several releases with commas.
    /// PYSTR_INSPECT_PYTHON sets the default.
    #[arg(short, long, value_name = "V,...", help_heading = "Target")]
    pub python: Vec<String>,

    /// Model a platform, such as win64 or linux-i686, or all
    ///
    /// Choose from linux-x86_64 (the default), linux-aarch64, linux-ppc64le, linux-s390x,
    /// linux-i686, linux-armv7, windows-x86_64, windows-i686, macos-arm64, macos-x86_64 and wasm32.
    /// PYSTR_INSPECT_PLATFORM sets the default.
    #[arg(long, value_name = "P,...", help_heading = "Target", hide_short_help = true)]
    pub platform: Vec<String>,

    /// Model a Py_DEBUG build
    #[arg(long, help_heading = "Target", hide_short_help = true)]
    pub debug_build: bool,

    /// Compute hashes as with PYTHONHASHSEED=N [default: 0]
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        help_heading = "Target",
        hide_short_help = true
    )]
    #[arg(value_parser = super::values::hash_seed)]
    pub hash_seed: Option<u32>,

    /// Choose how the string is created: runtime (the default), literal, decoded, subclass or
    /// legacy
    #[arg(long, value_name = "ORIGIN", help_heading = "Lifecycle", hide_short_help = true)]
    pub origin: Option<String>,

    /// Apply a step, such as hash, intern or append=TEXT
    ///
    /// The steps are hash, intern, utf8, wstr, ready, append=TEXT and free. Repeat the option for
    /// several steps, which are applied in order. --escapes also applies to append=.
    #[arg(long, value_name = "STEP", help_heading = "Lifecycle")]
    pub then: Vec<OsString>,

    /// Print a table, json, markdown, svg, html or a slide
    #[arg(
        long,
        value_name = "FORMAT",
        ignore_case = true,
        hide_possible_values = true,
        help_heading = "Output"
    )]
    pub format: Option<FormatName>,

    /// Print JSON, as --format json does
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    pub json: bool,

    /// Show all of a long buffer, instead of omitting its middle
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    pub full: bool,

    /// Choose when to use colour; auto turns it off for a pipe, or if NO_COLOR is set
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        ignore_case = true,
        help_heading = "Output",
        hide_short_help = true
    )]
    pub color: ColorChoice,

    /// Show the short version, for beginners
    ///
    /// With --explain, it describes the steps without C names. With --format svg, it is a slide.
    #[arg(long, help_heading = "Output", conflicts_with = "summary")]
    pub brief: bool,

    /// Show graphemes, code points and encodings
    ///
    /// With --explain, it shows how each code point's bits become UTF-8 and UTF-16.
    #[arg(long, help_heading = "Output", conflicts_with_all = ["step", "summary", "code"])]
    pub forms: bool,

    /// Draw the C structs, or declare them: c, rust, ctypes
    ///
    /// TEXT is optional. If it is given, the struct of that string is marked. Two targets are drawn
    /// side by side.
    #[arg(long, value_name = "LANG", require_equals = true, help_heading = "Output")]
    #[arg(conflicts_with_all = ["code", "summary", "step", "explain", "glossary", "view", "brief", "forms"])]
    pub structs: Option<Option<Language>>,

    /// Show one part in detail: header, state, data or a field
    #[arg(
        long,
        value_name = "PART",
        help_heading = "Output",
        hide_short_help = true,
        group = "view"
    )]
    #[arg(conflicts_with_all = ["summary", "step", "explain", "glossary", "brief", "forms"])]
    pub focus: Option<Part>,

    /// Show the block, pool and arena that hold the string
    #[arg(long, help_heading = "Output", hide_short_help = true, group = "view")]
    #[arg(conflicts_with_all = ["summary", "step", "explain", "glossary", "brief", "forms"])]
    pub pool: bool,

    /// Explain every term, or one
    #[arg(long, value_name = "TERM", require_equals = true, help_heading = "Output")]
    #[arg(conflicts_with_all = ["code", "file", "new", "decode", "summary", "live", "step"])]
    pub glossary: Option<Option<String>>,

    /// Show each step that CPython takes
    #[arg(long, help_heading = "Output")]
    pub explain: bool,

    /// Show CPython's steps one key press at a time, or print only step N
    #[arg(
        long,
        value_name = "N",
        require_equals = true,
        help_heading = "Output",
        hide_short_help = true
    )]
    #[arg(conflicts_with_all = ["explain", "json", "full", "maps", "live", "lines"])]
    pub step: Option<Option<usize>>,

    /// Set the heading of a slide, a page or Markdown
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        help_heading = "Output",
        hide_short_help = true
    )]
    pub title: Option<String>,

    /// Leave the answers blank, for a class to predict
    ///
    /// It cannot be used with --step, --decode or --structs=LANG.
    #[arg(long, help_heading = "Output", hide_short_help = true, conflicts_with_all = ["glossary", "summary"])]
    pub question: bool,

    /// Compare the model with a real interpreter
    ///
    /// The default is python3, then python, from PATH; with -p 3.13, python3.13 is tried first. If
    /// you name a target, the interpreter must match it. With --code, this executes your code,
    /// which may then use all of Python.
    #[arg(long, value_name = "PYTHON", require_equals = true, help_heading = "Output")]
    pub live: Option<Option<OsString>>,

    /// Show a map for each string and target, instead of the comparison
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    pub maps: bool,

    /// Add up the memory of all the strings
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    #[arg(conflicts_with_all = ["new", "decode", "origin", "hash_seed"])]
    #[arg(conflicts_with_all = ["full", "explain", "step", "live", "maps"])]
    pub summary: bool,

    /// With --summary, also find what sharing equal strings would save
    #[arg(long, requires = "summary", help_heading = "Output", hide_short_help = true)]
    pub duplicates: bool,

    /// Print completions for a shell
    #[arg(
        long,
        value_name = "SHELL",
        exclusive = true,
        ignore_case = true,
        help_heading = "About",
        hide_short_help = true
    )]
    pub completions: Option<Shell>,

    /// Print the manual page
    #[arg(long, exclusive = true, help_heading = "About", hide_short_help = true)]
    pub man: bool,

    /// Print the JSON Schema of one line of --json
    #[arg(long, exclusive = true, help_heading = "About", hide_short_help = true)]
    pub json_schema: bool,

    /// Serve requests from the Python module, over a private protocol
    #[arg(long, exclusive = true, hide = true)]
    pub serve: bool,

    // These are plain flags, because clap's help action would read the text -hello as -h.
    /// Print the short help
    #[arg(short = 'h', help_heading = "About", hide_short_help = true)]
    pub short_help: bool,

    /// Print every option
    #[arg(long, help_heading = "About")]
    pub help: bool,
}

impl Args {
    /// Whether `--step` was given without a number, which starts the interactive player.
    pub fn plays(&self) -> bool {
        self.step == Some(None)
    }

    /// Parses the arguments. Without options it skips clap, which saves a tenth of the run time.
    pub fn read() -> Result<Args, clap::Error> {
        let text: Vec<_> = std::env::args_os().skip(1).collect();
        let has_options = text.iter().any(|word| word.as_encoded_bytes().starts_with(b"-"));
        if has_options { Args::try_parse() } else { Ok(Args { text, ..Args::default() }) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    Table,
    Json,
    #[value(alias = "md")]
    Markdown,
    Svg,
    Html,
    Slide,
}
