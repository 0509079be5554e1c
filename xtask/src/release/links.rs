//! Checks that the manual's links lead somewhere. Links to other sites are not followed.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::faults::none_of;
use crate::files;

pub(super) fn check(root: &Path) -> Result<()> {
    let root = root.canonicalize()?;
    let docs = files::of_kind(&root.join("docs"), "md")?;
    let docs = docs.iter().map(|page| Path::new("docs").join(page));
    let mut faults = Vec::new();
    for page in docs.chain([PathBuf::from("README.md")]) {
        let path = root.join(&page);
        for link in links(&files::read(&path)?) {
            if let Err(fault) = follow(&root, &path, &link) {
                faults.push(format!("{}: {link}: {fault}", page.display()));
            }
        }
    }
    none_of(&faults)
}

fn follow(root: &Path, page: &Path, link: &str) -> Result<()> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    ensure!(target.exists(), "no such file");
    ensure!(target.canonicalize()?.starts_with(root), "outside the repository");
    if !anchor.is_empty() && target.extension().is_some_and(|it| it == "md") {
        ensure!(anchors(&files::read(&target)?).iter().any(|it| it == anchor), "no such heading");
    }
    Ok(())
}

fn links(text: &str) -> Vec<String> {
    let links = Parser::new_ext(text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    links.filter(|link| !link.contains([':', '@'])).map(String::from).collect()
}

/// The anchors that GitHub gives to the headings.
fn anchors(text: &str) -> Vec<String> {
    let mut slugs = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading.push_str(&words),
            Event::End(TagEnd::Heading(_)) => {
                let mut slug = heading.to_lowercase().replace(' ', "-");
                slug.retain(|it| it.is_alphanumeric() || matches!(it, '-' | '_'));
                slugs.push(slug);
            }
            _ => {}
        }
    }
    let number = |(index, slug): (usize, &String)| {
        let earlier = slugs[..index].iter().filter(|it| *it == slug).count();
        if earlier == 0 { slug.clone() } else { format!("{slug}-{earlier}") }
    };
    slugs.iter().enumerate().map(number).collect()
}
