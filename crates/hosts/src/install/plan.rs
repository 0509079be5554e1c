//! Working out every change before any is made.

use std::fs;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::error::Error;
use super::file::File;
use super::receipt::{Original, Receipt};
use super::{json_settings, sealed, switch, toml_server};
use crate::host::Host;
use crate::host::setup::{Content, Part};
use crate::program::NAME;

/// The changes that install or uninstall one host in a project. Making a plan writes nothing.
#[derive(Debug)]
pub struct Plan {
    pub(super) root: PathBuf,
    pub(super) changes: Vec<FileChange>,
    steps: Vec<String>,
    pub(super) old_receipt: Receipt,
    pub(super) receipt: Receipt,
}

/// One file's whole text, before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    /// The file, relative to the project.
    pub path: &'static str,
    /// `None` if the file is created.
    pub old: Option<String>,
    /// `None` if the file is removed.
    pub new: Option<String>,
    pub(super) real: PathBuf,
}

impl FileChange {
    /// The unified diff, with credentials masked: settings often hold some.
    pub fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|text| text.as_deref().unwrap_or_default());
        let (from, to) = (format!("a/{}", self.path), format!("b/{}", self.path));
        let diff = TextDiff::from_lines(old, new).unified_diff().header(&from, &to).to_string();
        wtk_secrets::mask(&diff).into_owned()
    }
}

impl Plan {
    /// Plans to add whatever is missing of the host's hooks, MCP server and instructions.
    pub fn install(root: &Path, host: Host) -> Result<Self, Error> {
        let mut plan = Self::new(root)?;
        let setup = &host.adapter().project;
        plan.steps.extend(setup.steps.iter().map(ToString::to_string));
        let is_first = !has_our_hooks(&plan.root, host);
        for part in setup.parts {
            let file = File::read(&plan.root, part.path)?;
            // What was noted for an installation that has since vanished is about another file.
            let noted = plan.receipt.files.remove(part.path);
            let is_installed = holds_ours(&file, part, host)?;
            let mut original = noted.filter(|_| is_installed).unwrap_or_default();
            original.had_server |=
                is_first && is_installed && !matches!(part.content, Content::Sealed(_));

            let body =
                match part.content {
                    Content::Json(settings) => Some(file.parse(|_| {
                        json_settings::add(file.body(), settings, host, &mut original)
                    })?),
                    Content::TomlServer => {
                        original.blank |= file.body() == Some("");
                        Some(file.parse(toml_server::add)?)
                    }
                    Content::Sealed(text) => sealed::install(text, file.body()),
                };
            if original != Original::default() {
                plan.receipt.files.insert(part.path.to_owned(), original);
            }
            if let Some(body) = body {
                plan.note_empty_folder_of(&file.real);
                plan.change(&file, Some(&body));
            } else {
                plan.steps.push(format!(
                    "{} was edited, so it stays; delete it and install again for the current text.",
                    part.path
                ));
            }
        }
        if let Some(switch) = switch::turned_off(&plan.root, setup) {
            plan.steps.push(format!("Turn hooks back on: {switch}."));
        }
        Ok(plan)
    }

    /// Plans to remove our settings and files for the host, but for those that another host uses.
    pub fn uninstall(root: &Path, host: Host) -> Result<Self, Error> {
        let mut plan = Self::new(root)?;
        let in_use = files_of_other_hosts(&plan.root, host);
        for part in host.adapter().project.parts {
            let file = File::read(&plan.root, part.path)?;
            if !part.has_hooks() && in_use.contains(&file.real) {
                continue;
            }
            let original = plan.receipt.files.remove(part.path).unwrap_or_default();
            let mut body = without_ours(&file, part, host, &original)?;
            if body.is_none() && plan.root.join(part.path).is_symlink() {
                // The link is the user's, and must go on leading somewhere.
                body = match part.content {
                    Content::Json(_) => Some("{}\n".to_owned()),
                    Content::TomlServer => Some(String::new()),
                    Content::Sealed(_) => continue,
                };
            }
            if body.as_ref().is_some_and(|body| body.contains(NAME)) {
                plan.steps.push(format!(
                    "{} still mentions {NAME} in text of your own, which stays.",
                    part.path
                ));
            }
            plan.change(&file, body.as_deref());
        }
        let root = &plan.root;
        plan.receipt
            .empty_folders
            .retain(|folder| in_use.iter().any(|file| file.starts_with(root.join(folder))));
        Ok(plan)
    }

    /// The files that change; none if there is nothing to do.
    pub fn changes(&self) -> &[FileChange] {
        &self.changes
    }

    /// What is left to the user, a sentence or two each.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    fn new(root: &Path) -> Result<Self, Error> {
        let root = root.canonicalize().map_err(wtk_store::Error::io("find", root))?;
        let receipt = Receipt::load(&root)?;
        Ok(Self {
            root,
            changes: Vec::new(),
            steps: Vec::new(),
            old_receipt: receipt.clone(),
            receipt,
        })
    }

    fn change(&mut self, file: &File, body: Option<&str>) {
        if body != file.body() {
            let new = body.map(|body| file.with_body(body));
            self.changes.push(FileChange {
                path: file.path,
                old: file.text.clone(),
                new,
                real: file.real.clone(),
            });
        }
    }

    fn note_empty_folder_of(&mut self, file: &Path) {
        // A folder that bears our name is ours, even if it was left behind empty.
        let nearest =
            file.ancestors().skip(1).find(|folder| folder.exists() && !folder.ends_with(NAME));
        let empty = nearest.filter(|folder| {
            fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
        });
        let inside = empty.and_then(|folder| folder.strip_prefix(&self.root).ok());
        self.receipt
            .empty_folders
            .extend(inside.filter(|folder| *folder != "").map(Path::to_owned));
    }
}

/// The file's body with nothing of ours in it; `None` if no file is left.
fn without_ours(
    file: &File,
    part: &Part,
    host: Host,
    original: &Original,
) -> Result<Option<String>, Error> {
    let Some(body) = file.body() else { return Ok(None) };
    let rest = match part.content {
        Content::Json(settings) => {
            file.parse(|body| json_settings::remove(body, settings, host, original))?
        }
        Content::TomlServer if original.had_server => body.to_owned(),
        Content::TomlServer => file.parse(toml_server::remove)?,
        Content::Sealed(_) if sealed::is_ours(body) => String::new(),
        Content::Sealed(_) => body.to_owned(),
    };
    Ok(Some(rest).filter(|rest| !rest.is_empty() || body.is_empty() || original.blank))
}

fn holds_ours(file: &File, part: &Part, host: Host) -> Result<bool, Error> {
    Ok(without_ours(file, part, host, &Original::default())?.as_deref() != file.body())
}

/// Whether the host's settings hold a hook of ours, which is what makes it installed.
fn has_our_hooks(root: &Path, host: Host) -> bool {
    let but_the_server = Original { had_server: true, ..Original::default() };
    host.adapter().project.parts.iter().filter(|part| part.has_hooks()).any(|part| {
        let Ok(file) = File::read(root, part.path) else { return false };
        match without_ours(&file, part, host, &but_the_server) {
            Ok(rest) => rest.as_deref() != file.body(),
            // A typo in one host's settings must not stop another's uninstall.
            Err(_) => file.body().is_some_and(|body| body.contains(NAME)),
        }
    })
}

/// The real paths of the files that the other installed hosts use.
fn files_of_other_hosts(root: &Path, host: Host) -> Vec<PathBuf> {
    let others = Host::ALL.into_iter().filter(|&it| it != host && has_our_hooks(root, it));
    let parts = others.flat_map(|other| other.adapter().project.parts);
    parts.filter_map(|part| Some(File::read(root, part.path).ok()?.real)).collect()
}
