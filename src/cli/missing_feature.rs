//! Stands in for the commands and flags that a build without `web` or `cluster` lacks, so that
//! using one gives a remedy instead of a usage error.

// These arguments match anything, even `--help`.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct IgnoredArgs {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<std::ffi::OsString>,
}

/// Makes the error for a command or flag that needs a Cargo feature which this build lacks.
pub fn missing_feature_error(name: &str, feature: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "this build has no `{name}`; install Tribunal again with its default features, or with `--features {feature}`"
    )
}
