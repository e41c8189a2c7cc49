/// Rules make many small, short-lived values, which it handles faster than glibc does.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // By default it keeps freed memory for a second, so what each rule used for a huge file adds up.
    #[cfg(target_os = "linux")]
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 50);
    llfix::run_command_line()
}
