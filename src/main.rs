//! The `tribunal` binary. All of its work is in the library, starting at `cli::main`.

fn main() -> std::process::ExitCode {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    tribunal::sandbox::use_built_in_name_services();
    tribunal::cli::main()
}
