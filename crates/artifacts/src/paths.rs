//! The names of the planning files and folders.

pub(crate) const SETTINGS: &str = ".config/wtk-handoff.toml";
pub(crate) const SPECS: &str = ".specs";
pub(crate) const FEATURES: &str = ".specs/features";
pub(crate) const TASKS: &str = ".tasks";
pub(crate) const CHECKS: &str = ".checks";
pub(crate) const STATE: &str = ".specs/STATE.md";
pub(crate) const OLDER_STATE: &str = ".specs/project/STATE.md";
pub(crate) const SIBLING_NOTES: &str = ".specs/HANDOFF.md";

/// A feature's list of tasks, which is its checklist too if it has the checks.
pub(crate) const TASK_LIST: &str = "tasks.md";

/// The files that make a folder with no checklist a feature, the most telling first.
pub(crate) const FEATURE_FILES: [&str; 5] =
    ["plan.md", "spec.md", "request.md", "design.md", TASK_LIST];

pub(crate) fn feature_file(name: &str, file: &str) -> String {
    format!("{FEATURES}/{name}/{file}")
}

/// The files in which a verifier reports on the feature `name`.
pub(crate) fn verifications(name: &str) -> Vec<String> {
    ["verification.md", "validation.md"].map(|file| feature_file(name, file)).into()
}

pub(crate) fn task_file(name: &str) -> String {
    format!("{TASKS}/{name}.md")
}

pub(crate) fn checklist_file(name: &str) -> String {
    format!("{CHECKS}/{name}.md")
}

/// `path` without `.`, `..` or doubled slashes, unless it is absolute or leaves the project.
pub(crate) fn inside(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!path.starts_with('/') && !parts.is_empty()).then(|| parts.join("/"))
}

/// What follows `folder` and a slash in `path`.
pub(crate) fn under<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// `name` in `folder`, which is empty for the top one.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The last part of `path`.
pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder that has `path`; empty for the top one.
pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// What comes before and after `folder` in `path`, if that passes through it.
pub(crate) fn around<'a>(folder: &str, path: &'a str) -> Option<(&'a str, &'a str)> {
    let in_the_middle = path.rsplit_once(&format!("/{folder}/"));
    in_the_middle.or_else(|| Some(("", under(folder, path)?)))
}

/// The name of the Markdown file at `path`, without its extension.
pub(crate) fn markdown_stem(path: &str) -> Option<&str> {
    let (stem, extension) = name(path).rsplit_once('.')?;
    ["md", "markdown", "mdx"].iter().any(|it| extension.eq_ignore_ascii_case(it)).then_some(stem)
}
