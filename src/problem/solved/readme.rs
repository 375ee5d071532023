//! Parses the README of a solved problem, which starts like this:
//!
//! ```text
//! # [Gold III] 로봇 - 1726
//!
//! [문제 링크](https://www.acmicpc.net/problem/1726)
//! ```

use std::path::{Path, PathBuf};

use regex::regex;

use crate::problem::read_text;

/// The heading before the statement, and the heading before the tags.
pub const STATEMENT_HEADING: &str = "### 문제 설명";
const TAGS_HEADING: &str = "### 분류";
/// Programmers has no tags. It has a path of categories, such as `코딩테스트 연습 > 해시`.
const CATEGORY_HEADING: &str = "### 구분";

/// Each judge's host, with the start of its problems' ids.
const JUDGES: [(&str, Judge, &str); 3] = [
    ("acmicpc.net", Judge::Baekjoon, "boj"),
    ("programmers.co.kr", Judge::Programmers, "programmers"),
    ("swexpertacademy.com", Judge::Other, "swea"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Judge {
    Baekjoon,
    Programmers,
    Other,
}

pub struct Readme {
    pub path: PathBuf,
    pub judge: Judge,
    /// The problem's id, such as `boj-1726`.
    pub id: String,
    pub title: String,
    pub difficulty: Option<String>,
    pub link: String,
    text: String,
}

impl Readme {
    /// Returns `None` if the folder is not that of a solved problem.
    pub fn of(folder: &Path) -> Option<Self> {
        let path = folder.join("README.md");
        let text = read_text(&path).ok()?;
        let start =
            regex!(r"\A\s*# \[([^\]\n]*)\] (.*) - ([0-9]+)\s+\[문제 링크\]\((https?://[^)\s]+)\)");
        let (_, [rating, title, number, link]) = start.captures(&text)?.extract();
        let host = link.split('/').nth(2)?;
        let (_, judge, prefix) = JUDGES.into_iter().find(|(known, ..)| host.ends_with(known))?;
        let is_rated = !rating.is_empty() && !rating.eq_ignore_ascii_case("unrated");
        Some(Self {
            path,
            judge,
            id: format!("{prefix}-{number}"),
            title: title.to_owned(),
            difficulty: is_rated.then(|| rating.to_owned()),
            link: link.to_owned(),
            text: text.clone(),
        })
    }

    /// Returns the statement's HTML, if the README has one.
    pub fn statement(&self) -> Option<&str> {
        Some(self.text.split_once(STATEMENT_HEADING)?.1)
    }

    pub fn tags(&self) -> Vec<String> {
        let line_after = |heading| {
            let before_statement = self.text.split(STATEMENT_HEADING).next()?;
            let line = before_statement.split_once(heading)?.1.trim_start().lines().next()?;
            (!line.starts_with('#')).then_some(line)
        };
        let mut tags = Vec::new();
        // Older READMEs add a tag's English key in brackets.
        let listed = line_after(TAGS_HEADING).into_iter().flat_map(|line| line.split(", "));
        tags.extend(listed.map(|tag| regex!(r"\([a-z0-9_]+\)\s*$").replace(tag, "").into_owned()));
        tags.extend(
            line_after(CATEGORY_HEADING).and_then(|line| line.rsplit('>').next()).map(String::from),
        );

        let tidy = |tag: &String| Vec::from_iter(tag.split_whitespace()).join(" ");
        tags.iter().map(tidy).filter(|tag| !tag.is_empty() && tag != "Empty").collect()
    }
}
