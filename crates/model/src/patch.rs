//! The files that a patch in Codex's format changes.

/// The first line of a patch.
pub const BEGIN: &str = "*** Begin Patch";

/// A file that a patch names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File<'a> {
    /// Its path, as it is written.
    pub path: &'a str,
    /// Whether it is deleted, or moved away.
    pub is_removed: bool,
    /// The lines below its header.
    pub diff: &'a str,
}

/// The files of the patches in `text`, in order.
pub fn files(text: &str) -> Vec<File<'_>> {
    let mut files: Vec<File<'_>> = Vec::new();
    let (_, sections) = text.split_once(BEGIN).unwrap_or_default();
    for section in sections.split("\n*** ") {
        let (header, diff) = section.split_once('\n').unwrap_or((section, ""));
        let (verb, path) = header.split_once(':').unwrap_or_default();
        let file = File { path: path.trim(), is_removed: verb == "Delete File", diff };
        match (verb, files.last_mut()) {
            ("Add File" | "Update File" | "Delete File", _) => files.push(file),
            ("Move to", Some(source)) => {
                source.is_removed = true;
                files.push(file);
            }
            _ => {}
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_headers_of_a_patch_name_files() {
        let patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a b\r\n+*** Add File: no\n\
            *** Update File: old\n*** Move to: new\n*** Delete File: c\n*** End Patch\nEOF";

        let named: Vec<_> = files(patch).iter().map(|it| (it.path, it.is_removed)).collect();

        assert_eq!(named, [("a b", false), ("old", true), ("new", false), ("c", true)]);
        assert_eq!(files("*** Add File: a"), []);
    }
}
