//! From a path as a call spells it to the files of a checkout that it means.

use std::env;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;
use wtk_model::Glob;
use wtk_shell::{Edit, Reach, fits_wildcards};

use crate::Project;

/// The most entries of a folder that are looked at for a guarded file.
const ENTRIES: usize = 20_000;
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A file or folder that a call changes.
#[derive(Debug)]
pub(super) struct Target {
    whole: PathBuf,
    /// From the top of the worktree that it is in.
    path: String,
    /// Whether all that is in it goes too.
    is_tree: bool,
}

impl Target {
    /// What `edit` changes in the worktrees of `project`, as it is written and behind any link.
    pub(super) fn all_of(edit: &Edit, folder: &Path, project: &Project) -> Vec<Self> {
        let mut paths = expand(folder, &edit.path);
        if let Reach::CopyOf(source) = &edit.reach
            && (edit.path.ends_with('/') || paths[0].is_dir())
        {
            let names = expand(folder, source)
                .into_iter()
                .filter_map(|it| Some(it.file_name()?.to_owned()));
            paths = names.map(|name| paths[0].join(name)).collect();
        }

        let is_tree = edit.reach == Reach::Tree;
        let mut targets = Vec::new();
        for path in paths {
            let (plain, real) = (without_dots(&path), behind_links(&path, is_tree));
            for whole in
                [Some(plain.clone()), real.filter(|real| *real != plain)].into_iter().flatten()
            {
                let roots = [project.root()].into_iter().chain(project.other_worktrees());
                let inner = roots.filter_map(|root| whole.strip_prefix(root).ok());
                if let Some(path) = inner.min_by_key(|path| path.as_os_str().len()) {
                    targets.push(Self {
                        path: path.to_string_lossy().into_owned(),
                        whole,
                        is_tree,
                    });
                }
            }
        }
        targets
    }

    /// Whether `glob`, which starts from `base`, is worth compiling.
    pub(super) fn may_fit(&self, glob: &str, base: &str) -> bool {
        let Some(path) = self.path.strip_prefix(base).filter(|_| !glob.starts_with('.')) else {
            return true;
        };
        let path = path.trim_start_matches('/');
        let start = glob.split(WILDCARDS).next().unwrap_or(glob).trim_end_matches('/');
        let end = glob.rsplit(['*', '?', ']', '}']).next().unwrap_or(glob).trim_matches('/');
        if self.is_tree {
            path.starts_with(start) || start.starts_with(path)
        } else {
            path.starts_with(start) && path.contains(end)
        }
    }

    /// The path that `glob` names, if it is this one or goes with it.
    pub(super) fn fitting(&self, glob: &Glob) -> Option<String> {
        if glob.covers(&self.path)
            || (self.is_tree && glob.is_inside(&self.path) && glob.text.ends_with("/**"))
        {
            return Some(if self.path.is_empty() { ".".into() } else { self.path.clone() });
        }
        if !self.is_tree {
            return None;
        }
        let from_top = |path: &Path| {
            let inner = path.strip_prefix(&self.whole).unwrap_or(path);
            Path::new(&self.path).join(inner).to_string_lossy().trim_end_matches('/').to_owned()
        };
        let walk = WalkDir::new(&self.whole).follow_root_links(false).into_iter();
        let entries = walk.filter_entry(|it| {
            it.depth() == 0
                || glob.may_enter(&from_top(it.path()))
                || glob.matches(&from_top(it.path()))
        });
        entries
            .flatten()
            .take(ENTRIES)
            .map(|entry| from_top(entry.path()))
            .find(|path| glob.matches(path))
    }
}

/// `typed` from `folder`, and then each path on disk that its `*`s stand for. It may have one `{a,b}`.
fn expand(folder: &Path, typed: &str) -> Vec<PathBuf> {
    if let Some((before, rest)) = typed.split_once('{').filter(|(before, _)| !before.ends_with('$'))
        && let Some((choices, after)) = rest
            .split_once('}')
            .filter(|(choices, after)| choices.contains(',') && !after.contains('{'))
    {
        return choices
            .split(',')
            .flat_map(|choice| expand(folder, &format!("{before}{choice}{after}")))
            .collect();
    }
    let in_home = ["~", "$HOME", "${HOME}"].iter().find_map(|home| typed.strip_prefix(home));
    let written = match in_home.zip(env::home_dir()) {
        Some((rest, home)) => home.join(rest.trim_start_matches('/')),
        None => folder.join(typed),
    };
    if !typed.contains('*') {
        return vec![written];
    }
    let mut found = vec![PathBuf::new()];
    for part in &written {
        let pattern = part.to_string_lossy();
        let fits = |name: &str| {
            fits_wildcards(&pattern, name) && name.starts_with('.') == pattern.starts_with('.')
        };
        found = if pattern.contains('*') {
            let entries = found.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
            entries
                .filter(|it| fits(&it.file_name().to_string_lossy()))
                .take(ENTRIES)
                .map(|it| it.path())
                .collect()
        } else {
            found.iter().map(|folder| folder.join(part)).collect()
        };
    }
    found.retain(|path| path.symlink_metadata().is_ok());
    [vec![written], found].concat()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// Where `path` really is. Removing a link leaves what it leads to alone.
fn behind_links(path: &Path, is_removed: bool) -> Option<PathBuf> {
    let mut ancestors = path.ancestors().skip(usize::from(is_removed));
    ancestors.find_map(|above| {
        Some(without_dots(&above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))
    })
}
