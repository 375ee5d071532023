//! Checks that every relative link leads somewhere, and that the index lists every page.

use std::path::Path;

use super::page::{PAGES, Page, repository_path};

/// Returns the anchors that GitHub gives a page's headings. A repeated heading gets a number.
fn anchors(page: &Page) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in &page.headings {
        let mut stem = heading.to_lowercase().replace(' ', "-");
        stem.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));

        let mut anchor = stem.clone();
        let mut repeats = 0;
        while anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{stem}-{repeats}");
        }
        anchors.push(anchor);
    }
    anchors
}

/// Tells whether a relative link on `page` names a file that exists, and a heading that it has.
fn resolves(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let source = Path::new(&page.name);
    let target = if file.is_empty() { source.to_owned() } else { source.with_file_name(file) };
    if !repository_path(&target).exists() {
        return false;
    }
    if anchor.is_empty() {
        return true;
    }
    let target_page = Page::read(target.to_str().unwrap());
    anchors(&target_page).contains(&anchor.to_owned())
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in PAGES.iter() {
        for link in &page.links {
            if !link.contains("://") && !resolves(page, link) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "these lead nowhere: {broken:#?}");
}

#[test]
fn a_link_to_an_absent_page_or_heading_is_noticed() {
    let page = Page::read("docs/grading.md");
    for link in ["../README.md#licence", "#grading-a-class"] {
        assert!(resolves(&page, link), "{link}");
    }
    for link in ["CHANGELOG.md", "../README.md#grading", "#licence"] {
        assert!(!resolves(&page, link), "{link}");
    }
}

#[test]
fn the_readme_leads_to_the_index() {
    assert!(Page::read("README.md").links.contains(&"docs/README.md".to_owned()));
}

#[test]
fn the_index_lists_every_page() {
    let index = Page::read("docs/README.md");
    let mut unlisted = Vec::new();
    for page in PAGES.iter() {
        if page.name == "README.md" || page.name == index.name {
            continue;
        }
        let link = match page.name.strip_prefix("docs/") {
            Some(name) => name.to_owned(),
            None => format!("../{}", page.name),
        };
        if !index.links.contains(&link) {
            unlisted.push(link);
        }
    }
    assert!(unlisted.is_empty(), "add these to docs/README.md: {unlisted:?}");
}
