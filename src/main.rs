fn main() -> std::process::ExitCode {
    llfix::run_command_line()
}
