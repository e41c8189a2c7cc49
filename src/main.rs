/// Rules make many small, short-lived values, which it handles faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How long freed memory is kept. With the default of a second, what each rule used for a huge
/// file would add up.
const KEEP_FREED_MILLISECONDS: std::ffi::c_long = 50;

fn main() -> std::process::ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, KEEP_FREED_MILLISECONDS);
    llfix::run_command_line()
}
