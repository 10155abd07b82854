//! The `lorec` command.

// Checking makes many small allocations on every core, which the system allocator serves slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lorec::run_command_line()
}
