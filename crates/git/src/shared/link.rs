//! One conversation with a remote about one ref.

use std::ffi::OsString;
use std::hash::{BuildHasher as _, RandomState};
use std::time::UNIX_EPOCH;
use std::{env, fs};

use tempfile::TempDir;
use wtk_platform::path;

use super::SharedRef;
use super::stand_in::{self, STAND_IN};
use crate::id::Id;
use crate::process::{Git, quoted, records, split_once};
use crate::{Error, Result};

const AUTHOR: &str = "wtk-handoff <wtk-handoff@invalid>";

/// The means to talk to the remote for one read or swap.
pub(super) struct Link<'a> {
    shared: &'a SharedRef<'a>,
    /// The settings that define [`STAND_IN`].
    settings: Vec<OsString>,
    objects: TempDir,
}

impl<'a> Link<'a> {
    pub(super) fn open(shared: &'a SharedRef<'a>) -> Result<Self> {
        let settings = stand_in::settings(shared.repo, &shared.remote)?;
        let objects = TempDir::with_prefix("wtk-handoff-").map_err(Error::io(&env::temp_dir()))?;
        Ok(Self { shared, settings, objects })
    }

    pub(super) fn tip(&self) -> Result<Option<Id>> {
        let name = &self.shared.name;
        let output = self.talk("ls-remote", &[], name)?;
        let mut refs = records(&output, b'\n').filter_map(|line| split_once(line, b'\t'));
        Ok(refs.find(|(_, found)| *found == name.as_bytes()).and_then(|(id, _)| Id::from_hex(id)))
    }

    pub(super) fn fetch(&self) -> Result<()> {
        let options = [
            "--quiet",
            "--no-tags",
            "--no-prune",
            "--no-write-fetch-head",
            "--no-write-commit-graph",
            "--no-auto-gc",
            "--no-recurse-submodules",
        ];
        self.talk("fetch", &options, &self.shared.name).map(drop)
    }

    pub(super) fn push(&self, commit: Id, expected: Option<Id>) -> Result<()> {
        let name = &self.shared.name;
        let expected = expected.map(|id| id.to_string()).unwrap_or_default();
        let options = [
            "--quiet",
            "--no-verify",
            "--no-signed",
            "--no-follow-tags",
            "--recurse-submodules=no",
            &format!("--force-with-lease={name}:{expected}"),
        ];
        self.talk("push", &options, &format!("{commit}:{name}")).map(drop)
    }

    pub(super) fn commit(&self, text: &str, files: &[(String, Vec<u8>)]) -> Result<Id> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        // Two racers with one text must not make one commit, or both would win.
        let nonce = RandomState::new().hash_one((now, std::process::id()));
        let (tree, signature) = (self.tree(files)?, format!("{AUTHOR} {}", now.as_secs()));
        let headers = format!("tree {tree}\nauthor {signature} +0000\ncommitter {signature} +0000");
        self.store("commit", &format!("{headers}\n\nShared state {nonce:016x}\n\n{text}"))
    }

    pub(super) fn text(&self, commit: Id) -> Result<String> {
        let git = self.apart(self.shared.repo.git("cat-file"));
        let commit = git.arg("commit").arg(commit.to_string()).run()?;
        Ok(String::from_utf8_lossy(&commit).splitn(3, "\n\n").nth(2).unwrap_or_default().to_owned())
    }

    /// The content of each file of `commit`.
    pub(super) fn files(&self, commit: Id) -> Result<Vec<Vec<u8>>> {
        let git = |command| self.apart(self.shared.repo.git(command));
        let entries = git("ls-tree").args(["-z", "--full-tree", &commit.to_string()]).run()?;
        let id = |entry| split_once(entry, b'\t')?.0.rsplit(|byte| *byte == b' ').next();
        let ids: Vec<u8> =
            records(&entries, 0).filter_map(id).flat_map(|id| [id, b"\n"].concat()).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }

        let output = git("cat-file").arg("--batch=%(objectsize)").spawn()?.finish(&ids)?;
        let (mut rest, mut files) = (output.as_slice(), Vec::new());
        while let Some((size, after)) = split_once(rest, b'\n') {
            let size = String::from_utf8_lossy(size).parse().ok();
            let (file, after) = size
                .and_then(|size| after.split_at_checked(size))
                .ok_or_else(|| Error::garbled("cat-file"))?;
            files.push(file.to_vec());
            rest = after.get(1..).unwrap_or_default();
        }
        Ok(files)
    }

    fn tree(&self, files: &[(String, Vec<u8>)]) -> Result<Id> {
        if files.is_empty() {
            return self.store("tree", "");
        }
        let mut paths = Vec::new();
        for (name, bytes) in files {
            let file = self.objects.path().join(name);
            fs::write(&file, bytes).map_err(Error::io(&file))?;
            paths.extend(quoted(path::to_bytes(&file)).into_iter().chain([b'\n']));
        }

        let git = |command| self.apart(self.shared.repo.git(command));
        let ids = git("hash-object")
            .args(["-w", "--no-filters", "--stdin-paths"])
            .spawn()?
            .finish(&paths)?;
        let entry = |(id, (name, _)): (&[u8], &(String, _))| {
            [b"100644 blob ", id, b"\t", name.as_bytes(), b"\n"].concat()
        };
        let entries: Vec<u8> = records(&ids, b'\n').zip(files).flat_map(entry).collect();
        Id::from_hex(&git("mktree").spawn()?.finish(&entries)?)
            .ok_or_else(|| Error::garbled("mktree"))
    }

    fn store(&self, kind: &str, data: &str) -> Result<Id> {
        let git = self.apart(self.shared.repo.git("hash-object"));
        let id = git.args(["-w", "--stdin", "-t", kind]).spawn()?.finish(data.as_bytes())?;
        Id::from_hex(&id).ok_or_else(|| Error::garbled("hash-object"))
    }

    fn talk(&self, command: &'static str, options: &[&str], refspec: &str) -> Result<Vec<u8>> {
        let git = self.apart(Git::remote(self.shared.repo.root(), command, &self.settings));
        git.args(options).args([STAND_IN, refspec]).run().map_err(|error| match error {
            Error::Git { reason, .. } => {
                Error::Remote { remote: self.shared.remote.clone(), reason }
            }
            other => other,
        })
    }

    /// Lets a command read the repository's objects, and write only to our folder.
    fn apart(&self, git: Git) -> Git {
        let theirs = self.shared.repo.common_dir.join("objects");
        let theirs = quoted(path::to_bytes(&theirs));
        git.env("GIT_OBJECT_DIRECTORY", self.objects.path())
            .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", path::from_bytes(&theirs))
    }
}
