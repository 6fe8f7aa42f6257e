//! Links between the pages, and the pages that the source names.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files(inner: &str) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(Path::new(ROOT).join(inner))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
}

/// As GitHub names a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|sign: char| !sign.is_alphanumeric() && sign != '-', "")
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    let has_heading = |text: &str| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
    read_to_string(target).is_ok_and(|text| heading.is_empty() || has_heading(&text))
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_a_heading() {
    let mut links = Vec::new();
    for page in ["README.md", "CHANGELOG.md", "docs"].into_iter().flat_map(files) {
        for event in Parser::new(&read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. }) = event {
                links.push((page.clone(), dest_url.into_string()));
            }
        }
    }
    assert!(!links.is_empty());
    links.retain(|(page, link)| !link.starts_with("https://") && !leads_somewhere(page, link));
    assert_eq!(links, []);
}

#[test]
fn every_page_that_the_source_names_exists() {
    let mut named = Vec::new();
    for text in files("src").filter_map(|path| read_to_string(path).ok()) {
        let pages = text.split_whitespace().map(|word| word.trim_end_matches(['.', ',', ';']));
        named.extend(pages.filter(|word| word.starts_with("docs/")).map(String::from));
    }
    assert!(!named.is_empty());
    named.retain(|page| !Path::new(ROOT).join(page).is_file());
    assert_eq!(named, [""; 0]);
}
