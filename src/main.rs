fn main() -> std::process::ExitCode {
    llfix::cli::main()
}
