//! Working out every change before any is made.

use std::fs;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::error::Error;
use super::file::File;
use super::part::{with_ours, without_ours};
use super::receipt::{Original, Receipt};
use super::site::Site;
use super::state::has_our_hooks;
use super::switch;
use crate::host::Host;
use crate::host::setup::{Content, Part};
use crate::program::NAME;

/// The changes that install or uninstall one host at one site. Making a plan writes nothing.
#[derive(Debug)]
pub struct Plan {
    pub(super) site: Site,
    pub(super) changes: Vec<FileChange>,
    steps: Vec<String>,
    pub(super) old_receipt: Receipt,
    pub(super) receipt: Receipt,
}

/// One file's whole text, before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    /// The file: from the project's folder, or in full if it is the user's.
    pub path: String,
    /// `None` if the file is created.
    pub old: Option<String>,
    /// `None` if the file is removed.
    pub new: Option<String>,
    /// Its path in the host's setup.
    pub(super) part: &'static str,
    pub(super) real: PathBuf,
}

impl FileChange {
    /// The unified diff, with credentials masked: settings often hold some.
    pub fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|text| text.as_deref().unwrap_or_default());
        let [from, to] =
            ["a", "b"].map(|side| format!("{side}/{}", self.path.trim_start_matches('/')));
        let diff = TextDiff::from_lines(old, new).unified_diff().header(&from, &to).to_string();
        wtk_secrets::mask(&diff).into_owned()
    }
}

impl Plan {
    /// Plans to add whatever is missing of the host's hooks, MCP server and instructions.
    pub fn install(site: &Site) -> Result<Self, Error> {
        let mut plan = Self::new(site)?;
        plan.steps.extend(site.setup().steps.iter().map(ToString::to_string));
        let is_first = !has_our_hooks(site);
        for part in site.setup().parts {
            let file = File::read(site, part.path)?;
            // What was noted for an installation that has since vanished is about another file.
            let noted = plan.receipt.files.remove(&file.path);
            let rest = without_ours(&file, part, site.host, &Original::default())?;
            let mut original = noted.filter(|_| rest.as_deref() != file.body()).unwrap_or_default();
            original.had_server |=
                is_first && rest != without_ours(&file, part, site.host, &Original::with_server())?;

            let body = with_ours(&file, part, site, &mut original)?;
            if original != Original::default() {
                plan.receipt.files.insert(file.path.clone(), original);
            }
            if let Some(body) = body {
                plan.note_empty_folder_of(&file.real);
                plan.change(part, &file, Some(&body));
            } else {
                plan.steps.push(format!(
                    "{} was edited, so it stays; delete it and install again for the current text.",
                    file.path
                ));
            }
        }
        if let Some(switch) = switch::turned_off(site) {
            plan.steps.push(format!("Turn hooks back on: {switch}."));
        }
        Ok(plan)
    }

    /// Plans to remove our settings and files for the host, but for those that another host uses.
    pub fn uninstall(site: &Site) -> Result<Self, Error> {
        let mut plan = Self::new(site)?;
        let in_use = files_of_other_hosts(site);
        for part in site.setup().parts {
            let file = File::read(site, part.path)?;
            if !part.has_hooks() && in_use.contains(&file.real) {
                continue;
            }
            let original = plan.receipt.files.remove(&file.path).unwrap_or_default();
            let mut body = without_ours(&file, part, site.host, &original)?;
            if body.is_none() && site.locate(part.path).is_symlink() {
                // The link is the user's, and must go on leading somewhere.
                body = match part.content {
                    Content::Json(_) => Some("{}\n".to_owned()),
                    Content::TomlServer => Some(String::new()),
                    Content::Sealed(_) | Content::Script(_) => continue,
                };
            }
            if body.as_ref().is_some_and(|body| body.contains(NAME)) {
                plan.steps.push(format!(
                    "{} still mentions {NAME} in text of your own, which stays.",
                    file.path
                ));
            }
            plan.change(part, &file, body.as_deref());
        }
        let root = &plan.site.root;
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

    fn new(site: &Site) -> Result<Self, Error> {
        let root = site.root.canonicalize().map_err(wtk_store::Error::io("find", &site.root))?;
        let receipt = Receipt::load(site)?;
        Ok(Self {
            site: Site { root, ..site.clone() },
            changes: Vec::new(),
            steps: Vec::new(),
            old_receipt: receipt.clone(),
            receipt,
        })
    }

    fn change(&mut self, part: &Part, file: &File, body: Option<&str>) {
        if body != file.body() {
            let new = body.map(|body| file.with_body(body));
            self.changes.push(FileChange {
                path: file.path.clone(),
                part: part.path,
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
        let inside = empty.map(|folder| folder.strip_prefix(&self.site.root).unwrap_or(folder));
        self.receipt
            .empty_folders
            .extend(inside.filter(|folder| *folder != "").map(Path::to_owned));
    }
}

/// The real paths of the files that the other installed hosts use.
fn files_of_other_hosts(site: &Site) -> Vec<PathBuf> {
    let others = Host::ALL.into_iter().filter(|&host| host != site.host).map(|host| site.of(host));
    let files = |other: Site| {
        other.setup().parts.iter().filter_map(move |part| other.resolve(part.path).ok())
    };
    others.filter(has_our_hooks).flat_map(files).collect()
}
