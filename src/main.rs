//! The `pystr-inspect` command.

// A run is mostly the loading of the process. With the unwinder linked in, only libc is loaded.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the block declares nothing")]
#[link(name = "gcc_eh", kind = "static")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    pystr_inspect::__main()
}
