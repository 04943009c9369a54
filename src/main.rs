//! The `pystr-inspect` command.

fn main() -> std::process::ExitCode {
    pystr_inspect::__main()
}
