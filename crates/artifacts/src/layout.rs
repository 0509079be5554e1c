//! Where each route keeps its files.

use wtk_model::{Layout, Task};

pub(crate) const SETTINGS: &str = ".config/wtk-handoff.toml";
pub(crate) const SPECS: &str = ".specs";
pub(crate) const FEATURES: &str = ".specs/features";
pub(crate) const TASKS: &str = ".tasks";
pub(crate) const CHECKS: &str = ".checks";
pub(crate) const STATE: &str = ".specs/STATE.md";
pub(crate) const OLDER_STATE: &str = ".specs/project/STATE.md";
pub(crate) const SIBLING_NOTES: &str = ".specs/HANDOFF.md";

/// The files that make a folder with no checklist a feature, the most telling first.
pub(crate) const FEATURE_FILES: [&str; 5] =
    ["plan.md", "spec.md", "request.md", "design.md", "tasks.md"];

pub(crate) fn feature_file(name: &str, file: &str) -> String {
    format!("{FEATURES}/{name}/{file}")
}

pub(crate) fn task_file(name: &str) -> String {
    format!("{TASKS}/{name}.md")
}

pub(crate) fn checklist_file(name: &str) -> String {
    format!("{CHECKS}/{name}.md")
}

/// The file in which a verifier reports on `task`.
pub(crate) fn verification_file(task: &Task) -> Option<String> {
    match task.id.layout {
        Layout::Lean => Some(feature_file(&task.id.name, "verification.md")),
        Layout::Modular => Some(format!("{CHECKS}/{}.verified.md", task.id.name)),
        Layout::Project | Layout::Agentit | Layout::Private => None,
    }
}

/// The file that `task` cannot do without, whether or not it exists.
///
/// A feature with no checklist has no one such file, and this is its plan.
pub(crate) fn main_contract(task: &Task) -> String {
    if task.id.layout == Layout::Project && !task.id.is_project() {
        feature_file(&task.id.name, "plan.md")
    } else {
        task.handoff.clone()
    }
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
