//! A check's declared inputs: the only files whose change makes its result stale.

use std::collections::HashMap;

use globset::{GlobBuilder, GlobMatcher};

use crate::{Digest, Statement, words};

/// The globs of one check, ready to be held against paths from the checkout's root.
#[derive(Clone, Debug)]
pub struct Globs {
    /// Tells this list from any other.
    pub id: Digest,
    /// Those that name inputs. There is at least one.
    pub included: Vec<Glob>,
    /// Those that start with `!`, and take files out again.
    pub excluded: Vec<Glob>,
}

/// One pattern. If it matches a folder, it stands for all that is in it.
#[derive(Clone, Debug)]
pub struct Glob {
    /// As it was typed.
    pub text: String,
    /// Whether nobody typed it: a list that only takes files out starts from all of them.
    pub is_implied: bool,
    matcher: GlobMatcher,
    /// The folders before its first wildcard, with a final `/`.
    stem: String,
    /// How many names a matching path has, if that is fixed.
    depth: Option<usize>,
}

/// What a list of globs matches in one state of the code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Matched {
    /// The files with this digest of their paths and contents.
    Files(Digest),
    /// This glob of the list matches nothing.
    Nothing(String),
}

/// What each list of globs matches in one state of the code, by [`Globs::id`].
#[derive(Clone, Debug, Default)]
pub struct Matches(pub HashMap<Digest, Matched>);

impl Matches {
    /// What `inputs` match; nothing if there are none, or they were not looked up.
    pub fn of(&self, inputs: &[Statement]) -> Option<&Matched> {
        if inputs.is_empty() { None } else { self.0.get(&Globs::id_of(inputs)) }
    }

    /// The digest of the files that `inputs` match.
    pub fn digest(&self, inputs: &[Statement]) -> Option<Digest> {
        match self.of(inputs)? {
            Matched::Files(digest) => Some(*digest),
            Matched::Nothing(_) => None,
        }
    }
}

impl Globs {
    /// The id that `inputs` have as a list.
    pub fn id_of(inputs: &[Statement]) -> Digest {
        Digest::of(inputs.iter().map(|glob| &glob.text))
    }

    /// Reads `inputs`, which start from `folder`. The error has the place of the bad one.
    pub fn parse(inputs: &[Statement], folder: &str) -> Result<Self, String> {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for Statement { text, source } in inputs {
            let glob = Glob::parse(text, folder).map_err(|why| format!("{source}: {why}"))?;
            if text.starts_with('!') { excluded.push(glob) } else { included.push(glob) }
        }
        if included.is_empty() {
            included.push(Glob { is_implied: true, ..Glob::parse("**", "")? });
        }
        Ok(Self { id: Self::id_of(inputs), included, excluded })
    }

    /// Whether the file at `path` is an input.
    pub fn cover(&self, path: &str) -> bool {
        let names = |glob: &Glob| glob.covers(path);
        self.included.iter().any(names) && !self.excluded.iter().any(names)
    }
}

impl Glob {
    /// Reads `typed`, which starts from `folder`. The error says what is wrong with it.
    pub fn parse(typed: &str, folder: &str) -> Result<Self, String> {
        let bad = |why: &str| format!("the glob `{}` {why}", words::clip(typed, 200));
        let relative = typed.strip_prefix('!').unwrap_or(typed);
        if relative.trim().is_empty() || relative.starts_with('/') {
            return Err(bad("must be a path from the folder that the proof runs in"));
        }
        if relative.contains(", ") {
            return Err(bad("is a list; give each glob by itself"));
        }

        let mut base: Vec<&str> = folder.split('/').filter(|name| !name.is_empty()).collect();
        let mut own: Vec<&str> = Vec::new();
        for name in relative.split('/').filter(|name| !matches!(*name, "" | ".")) {
            match name {
                ".." if !own.is_empty() => return Err(bad("has `..` after its start")),
                ".." => drop(base.pop().ok_or_else(|| bad("leaves the checkout"))?),
                name => own.push(name),
            }
        }
        if own.is_empty() {
            own.push("**");
        }

        let plain =
            own[..own.len() - 1].iter().take_while(|it| !it.contains(['*', '?', '[', '{', '\\']));
        let stem = base.iter().chain(plain).flat_map(|name| [name, "/"]).collect();
        let has_fixed_depth = !relative.contains('{') && !own.iter().any(|it| it.contains("**"));
        let escaped = base.iter().map(|name| globset::escape(name));
        let pattern = words::joined(escaped.chain(own.iter().map(ToString::to_string)), "/");
        let glob =
            GlobBuilder::new(&pattern).literal_separator(true).backslash_escape(true).build();
        let glob = glob.map_err(|error| bad(&format!("cannot be read: {}", error.kind())))?;
        let depth = has_fixed_depth.then_some(base.len() + own.len());
        Ok(Self {
            text: typed.to_owned(),
            is_implied: false,
            matcher: glob.compile_matcher(),
            stem,
            depth,
        })
    }

    /// Whether it names this very file or folder.
    pub fn matches(&self, path: &str) -> bool {
        self.matcher.is_match(path)
    }

    /// Whether it names `path`, a folder above it, or all that is in it.
    pub fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let is_all_in_it = self.matcher.glob().glob().strip_suffix("/**") == Some(path);
        is_all_in_it || folders.chain([path]).any(|it| self.matches(it))
    }

    /// Whether all that it names is inside `folder`.
    pub fn is_inside(&self, folder: &str) -> bool {
        folder.is_empty() || self.stem.starts_with(&format!("{folder}/"))
    }

    /// Whether it may name something inside `folder`.
    pub fn may_enter(&self, folder: &str) -> bool {
        let folder = format!("{folder}/");
        let is_on_the_way = self.stem.starts_with(&folder) || folder.starts_with(&self.stem);
        is_on_the_way && self.depth.is_none_or(|depth| folder.matches('/').count() < depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    fn globs(typed: &str, folder: &str) -> Result<Globs, String> {
        let source = Source { path: "checks.md".into(), line: 4 };
        let statement = |text: &str| Statement { text: text.into(), source: source.clone() };
        Globs::parse(&typed.split(';').map(statement).collect::<Vec<_>>(), folder)
    }

    #[test]
    fn globs_start_from_the_folder_of_the_proof() {
        for (typed, folder, path, expected) in [
            ("src/**", "", "src/a/b.rs", true),
            ("src", "", "src/a/b.rs", true),
            ("./src/", "", "src/b.rs", true),
            ("src", "", "src2/b.rs", false),
            ("*.rs", "", "a.rs", true),
            ("*.rs", "", "src/a.rs", false),
            ("**/*.{rs,toml}", "", "Cargo.toml", true),
            ("**", "", ".env.example", true),
            ("src/**", "api", "src/a.rs", false),
            ("src/**", "[api]", "[api]/src/a.rs", true),
            ("../lib/**", "apps/api", "apps/lib/a.rs", true),
            (".", "api", "api/a.rs", true),
            ("src;!**/*.md", "", "src/README.md", false),
            ("!docs", "api", "web/a.js", true),
            ("!docs", "api", "api/docs/a.md", false),
        ] {
            assert_eq!(globs(typed, folder).unwrap().cover(path), expected, "{typed} {path}");
        }
    }

    #[test]
    fn a_bad_glob_is_refused_with_its_place() {
        for typed in ["src/[a", "{a,b", "/etc/*", "../x", "a/../b", " ", "!", "a, b"] {
            let error = globs(typed, "").unwrap_err();
            assert!(error.starts_with("checks.md:4: the glob `"), "{typed}: {error}");
        }
    }
}
