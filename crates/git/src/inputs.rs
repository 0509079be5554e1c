//! Finds what a check's declared inputs hold, in the tree that a fingerprint names.

use wtk_model::{Digest, Fingerprint, Glob, Globs, Matched, Matches};

use crate::id::{Id, Mode};
use crate::objects::Objects;
use crate::{Repository, Result};

impl Repository {
    /// What each of `lists` matches in the code of `fingerprint`, which this value has worked out.
    pub fn matches(&self, fingerprint: &Fingerprint, lists: &[Globs]) -> Result<Matches> {
        let matched = |globs: &Globs| Ok((globs.id, self.matched((&fingerprint.0).into(), globs)?));
        lists.iter().map(matched).collect::<Result<_>>().map(Matches)
    }

    fn matched(&self, tree: Id, globs: &Globs) -> Result<Matched> {
        let mut digests = vec![globs.id];
        for glob in &globs.included {
            let found = find(self.objects(), tree, glob, &globs.excluded)?;
            if found.is_empty() && !glob.is_implied {
                return Ok(Matched::Nothing(glob.text.clone()));
            }
            digests.extend(found);
        }
        Ok(Matched::Files(Digest::combine(digests)))
    }
}

/// A digest of each file, submodule or whole folder that `glob` takes and the `excluded` leave.
fn find(objects: &Objects, root: Id, glob: &Glob, excluded: &[Glob]) -> Result<Vec<Digest>> {
    let mut found = Vec::new();
    let mut folders = vec![(Vec::new(), root, false)];
    while let Some((folder, tree, is_all_taken)) = folders.pop() {
        for (key, entry) in objects.tree_in_passing(tree)?.iter() {
            let bytes = [&folder, key].concat();
            let path = String::from_utf8_lossy(bytes.strip_suffix(b"/").unwrap_or(&bytes));
            if excluded.iter().any(|it| it.matches(&path)) {
                continue;
            }
            let is_taken = is_all_taken || glob.matches(&path);
            let is_entered = match entry.mode {
                Mode::TREE if is_taken => excluded.iter().any(|it| it.may_enter(&path)),
                Mode::TREE => glob.may_enter(&path),
                _ => false,
            };
            // A submodule is one entry here, and counts whole if an input may lie in it.
            let may_hold_one = entry.mode == Mode::SUBMODULE && glob.may_enter(&path);
            if is_entered {
                folders.push((bytes, entry.id, is_taken));
            } else if is_taken || may_hold_one {
                found.push(Digest::of([
                    &bytes,
                    &entry.mode.0.to_be_bytes()[..],
                    entry.id.as_bytes(),
                ]));
            }
        }
    }
    Ok(found)
}
