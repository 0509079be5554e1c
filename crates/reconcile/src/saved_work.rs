//! Whether a saved file may be put back.

use wtk_model::Blob;
use wtk_model::saved_work::{Holds, SavedFile};

/// One path as it is now.
#[derive(Clone, Copy, Debug)]
pub struct PathNow<'a> {
    /// What is on the disk; none for a file that is too large to read.
    pub holds: Option<&'a Holds>,
    /// What Git would store for it; none if it has no entry, or if that is not known.
    pub blob: Option<&'a Blob>,
}

/// What a restore does with one saved file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The work is there.
    InPlace,
    /// The path has only what the work was made on.
    Restore,
    /// The path has other edits, committed or not.
    Keep,
}

/// The fate of `saved`. Nothing is overwritten that the work was not itself made on top of.
pub fn fate(saved: &SavedFile, now: PathNow<'_>) -> Fate {
    let is_absent = now.holds == Some(&Holds::Nothing);
    let has = |blob: &Option<Blob>| now.blob.is_some() && now.blob == blob.as_ref();
    if now.holds == Some(&saved.holds) || has(&saved.work) {
        return Fate::InPlace;
    }
    // The journal has every revision of a block, and `restore` brings those back.
    if saved.has_block {
        return if is_absent || has(&saved.base) { Fate::Restore } else { Fate::InPlace };
    }
    let is_at_the_start =
        has(&saved.base) || has(&saved.staged) || is_absent && saved.base.is_none();
    if is_at_the_start { Fate::Restore } else { Fate::Keep }
}

#[cfg(test)]
mod tests {
    use wtk_model::RepoPath;
    use wtk_model::saved_work::ContentId;

    use super::Fate::{InPlace, Keep, Restore};
    use super::*;

    /// A path that holds `text`, on the disk and to Git; `-` is nothing.
    fn path_with(text: &str) -> (Holds, Option<Blob>) {
        let content = ContentId::of(text.as_bytes());
        let blob = Blob::try_from(content.to_string()).unwrap();
        if text == "-" {
            (Holds::Nothing, None)
        } else {
            (Holds::File { content, mode: 0o644 }, Some(blob))
        }
    }

    #[test]
    fn only_what_the_work_was_made_on_is_overwritten() {
        for (case, [base, staged, work, now], has_block, expected) in [
            ("still there", ["a", "-", "b", "b"], false, InPlace),
            ("reverted", ["a", "-", "b", "a"], false, Restore),
            ("back at what was staged", ["a", "s", "b", "s"], false, Restore),
            ("edited otherwise", ["a", "-", "b", "c"], false, Keep),
            ("deleted since", ["a", "-", "b", "-"], false, Keep),
            ("a new file, cleaned away", ["-", "-", "b", "-"], false, Restore),
            ("another new file", ["-", "-", "b", "c"], false, Keep),
            ("a deletion, undone", ["a", "-", "-", "a"], false, Restore),
            ("a deletion, written anew", ["a", "-", "-", "c"], false, Keep),
            ("a later block", ["-", "-", "b", "c"], true, InPlace),
            ("a new checklist, cleaned away", ["-", "-", "b", "-"], true, Restore),
        ] {
            let ((holds, work), (now, blob)) = (path_with(work), path_with(now));
            let (base, staged) = (path_with(base).1, path_with(staged).1);
            let saved =
                SavedFile { path: RepoPath::new("a"), holds, base, staged, work, has_block };

            assert_eq!(
                fate(&saved, PathNow { holds: Some(&now), blob: blob.as_ref() }),
                expected,
                "{case}"
            );
        }
    }
}
