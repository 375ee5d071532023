fn main() -> std::process::ExitCode {
    tribunal::cli::main()
}
