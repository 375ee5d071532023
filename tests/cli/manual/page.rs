//! Parses the manual's Markdown pages into the parts that the tests check: code, links and headings.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

/// Every page in `docs/`, and the three pages outside it.
pub static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let mut pages =
        vec![Page::read("README.md"), Page::read("CHANGELOG.md"), Page::read("benches/README.md")];
    for entry in walkdir::WalkDir::new(repository_path("docs")).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let name = path.strip_prefix(repository_path("")).unwrap();
            pages.push(Page::read(name.to_str().unwrap()));
        }
    }
    pages
});

#[derive(Default)]
pub struct Page {
    /// The path from the root of the repository, as in `docs/grading.md`.
    pub name: String,
    pub blocks: Vec<Block>,
    pub inline_code: Vec<String>,
    /// The targets of links and images.
    pub links: Vec<String>,
    pub headings: Vec<String>,
}

/// A block of code.
pub struct Block {
    pub language: String,
    pub text: String,
    /// The nearest heading above the block.
    pub section: String,
    /// What the page shows as the output of an `sh` block's last command.
    pub output: Option<String>,
}

pub fn repository_path(name: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

impl Page {
    pub fn read(name: &str) -> Self {
        match fs::read_to_string(repository_path(name)) {
            Ok(markdown) => Self::parse(name, &markdown),
            Err(error) => panic!("{name}: {error}"),
        }
    }

    pub fn is_in_docs(&self) -> bool {
        self.name.starts_with("docs/")
    }

    fn parse(name: &str, markdown: &str) -> Self {
        let mut page = Self { name: name.to_owned(), ..Self::default() };
        // This collects the text of the current heading or code block.
        let mut text = String::new();
        let mut language = String::new();
        let mut follows_commands = false;

        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = match kind {
                        CodeBlockKind::Fenced(language) => language.to_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    if follows_commands && language.is_empty() {
                        page.blocks.last_mut().unwrap().output = Some(text.clone());
                    } else {
                        page.blocks.push(Block {
                            language: language.clone(),
                            text: text.clone(),
                            section: page.headings.last().cloned().unwrap_or_default(),
                            output: None,
                        });
                    }
                    follows_commands = language == "sh";
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => {
                    page.headings.push(text.clone());
                    follows_commands = false;
                }
                Event::End(_) => follows_commands = false,
                Event::Text(piece) => text += &piece,
                Event::Code(code) => {
                    text += &code;
                    page.inline_code.push(code.to_string());
                }
                _ => {}
            }
        }
        page
    }
}

impl Block {
    /// Returns the commands of an `sh` block, without their comments. A continued line and a
    /// here-document stay with their command. Any other block has no commands.
    pub fn commands(&self) -> Vec<String> {
        static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(^|\s+)#( .*)?$").unwrap());
        static HERE_DOCUMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<<'?(\w+)").unwrap());

        if self.language != "sh" {
            return Vec::new();
        }
        let mut commands = Vec::new();
        let mut lines = self.text.lines();
        while let Some(line) = lines.next() {
            let mut command = COMMENT.replace(line, "").trim().to_owned();
            while command.ends_with('\\') {
                command = format!("{command}\n{}", lines.next().unwrap());
            }
            if let Some(captures) = HERE_DOCUMENT.captures(line) {
                let delimiter = &captures[1];
                let body: Vec<_> = lines.by_ref().take_while(|line| *line != delimiter).collect();
                command = format!("{command}\n{}\n{delimiter}", body.join("\n"));
            }
            if !command.is_empty() {
                commands.push(command);
            }
        }
        commands
    }
}

#[test]
fn a_block_is_split_into_whole_commands() {
    let text = "```sh\n# first\na 1  # one\n\nb \\\n  2\ncat <<'END'\n\nc # kept\nEND\nd\n```";
    let commands = Page::parse("", text).blocks[0].commands();
    assert_eq!(commands, ["a 1", "b \\\n  2", "cat <<'END'\n\nc # kept\nEND", "d"]);
}

#[test]
fn only_a_bare_block_right_after_commands_is_their_output() {
    let output =
        |rest| Page::parse("", &format!("```sh\na\n```\n\n{rest}")).blocks.remove(0).output;
    assert_eq!(output("```\nb\n```").as_deref(), Some("b\n"));
    assert_eq!(output("```toml\nb\n```"), None);
    assert_eq!(output("Words.\n\n```\nb\n```"), None);
}
