//! Lists the manual's commands that no tour runs, each with its reason.

use std::fs;

use super::page::{Block, Page, repository_path};

struct Exemption {
    page: &'static str,
    command: &'static str,
    reason: Reason,
}

enum Reason {
    /// The command builds Tribunal anew, which a test cannot wait for. A script runs it instead, on
    /// the line that holds `text`.
    RunByScript { script: &'static str, text: &'static str },
    /// The command takes minutes and needs an idle machine.
    Benchmark,
    /// The command needs Docker and a registry, and the page says that it was not tried.
    NeedsDocker,
    /// The command fetches a repository, which a fixture stands in for.
    NeedsNetwork,
}

const EXEMPTIONS: &[Exemption] = &[
    Exemption {
        page: "README.md",
        command: "cargo test",
        reason: Reason::RunByScript { script: ".ci/run", text: "step cargo test\n" },
    },
    Exemption {
        page: "docs/install.md",
        command: "cargo install --locked --path .",
        reason: Reason::RunByScript {
            script: ".ci/install",
            text: "install_as crate-default --path",
        },
    },
    Exemption {
        page: "docs/install.md",
        command: "cargo install --locked --git URL",
        reason: Reason::RunByScript { script: ".ci/install", text: "install_as git-default --git" },
    },
    Exemption {
        page: "docs/install.md",
        command: "docker build -t tribunal -f Containerfile .",
        reason: Reason::NeedsDocker,
    },
    Exemption {
        page: "docs/install.md",
        command: r#"alias tribunal='docker run --rm -it -v "$PWD:/work" -v tribunal-cache:/cache tribunal'"#,
        reason: Reason::NeedsDocker,
    },
    Exemption {
        page: "docs/banks.md",
        command: "git clone --depth 1 https://github.com/testcase-ac/testcase-ac",
        reason: Reason::NeedsNetwork,
    },
    Exemption {
        page: "docs/banks.md",
        command: "git clone https://github.com/YOU/YOUR-REPOSITORY my-solutions",
        reason: Reason::NeedsNetwork,
    },
    Exemption { page: "benches/README.md", command: "cargo bench", reason: Reason::Benchmark },
    Exemption {
        page: "benches/README.md",
        command: "cargo bench -- cases latency",
        reason: Reason::Benchmark,
    },
    Exemption {
        page: "benches/README.md",
        command: "cargo bench -- --rounds 9 compare",
        reason: Reason::Benchmark,
    },
];

/// Returns the commands of a block on `page` that a tour must run.
pub fn commands_to_run(page: &str, block: &Block) -> Vec<String> {
    let is_exempt = |command: &str| {
        EXEMPTIONS.iter().any(|exemption| exemption.page == page && exemption.command == command)
    };
    block.commands().into_iter().filter(|command| !is_exempt(command)).collect()
}

#[test]
fn every_exempt_command_is_still_shown() {
    for Exemption { page, command, .. } in EXEMPTIONS {
        let blocks = Page::read(page).blocks;
        let is_shown = blocks.iter().flat_map(Block::commands).any(|shown| shown == *command);
        assert!(is_shown, "{page} no longer shows `{command}`");
    }
}

#[test]
fn scripts_still_run_the_commands_left_to_them() {
    // The packaged crate, which alone has this file, leaves the scripts out.
    if repository_path("Cargo.toml.orig").exists() {
        return;
    }
    for Exemption { command, reason, .. } in EXEMPTIONS {
        if let Reason::RunByScript { script, text } = reason {
            let source = fs::read_to_string(repository_path(script)).unwrap();
            assert!(source.contains(text), "{script} no longer covers `{command}`");
        }
    }
}
