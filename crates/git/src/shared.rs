//! A text on a remote that clones replace by compare-and-swap.
//!
//! The text is the message of a commit with no parent and no files. Its objects pass through a
//! temporary folder, so the user's repository gains nothing and may be read-only.

mod stand_in;

use std::ffi::OsString;
use std::hash::{BuildHasher as _, RandomState};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, thread};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::TempDir;
use wtk_model::ObjectId;
use wtk_platform::path;

use self::stand_in::STAND_IN;
use crate::id::{Format, Id};
use crate::process::{Git, quoted, records, split_once};
use crate::{Error, Repository, Result};

const AUTHOR: &str = "wtk-handoff <wtk-handoff@invalid>";

/// How often a step is tried while another clone is in the way.
const ATTEMPTS: u32 = 5;

/// A ref under `refs/wtk-handoff/` on a remote.
#[derive(Debug)]
pub struct SharedRef<'a> {
    repo: &'a Repository,
    remote: String,
    name: String,
}

/// What a [`SharedRef`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shared {
    /// Names this one write, for the next [`SharedRef::swap`] to expect.
    pub commit: ObjectId,
    /// The text.
    pub text: String,
}

/// How a compare-and-swap ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Swap {
    /// The remote has our text.
    Won,
    /// The remote did not hold what was expected, and is as it was.
    Lost,
}

impl Repository {
    /// The shared ref called `name`, which may be any text, on a configured remote.
    pub fn shared_ref(&self, remote: &str, name: &str) -> SharedRef<'_> {
        let name = format!("refs/wtk-handoff/{}", ref_safe(name));
        SharedRef { repo: self, remote: remote.to_owned(), name }
    }
}

impl SharedRef<'_> {
    /// The ref's full name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the remote holds now; none if nobody has written it.
    pub fn read(&self) -> Result<Option<Shared>> {
        let link = Link::open(self)?;
        let mut attempt = 1;
        loop {
            let Some(commit) = link.tip()? else { return Ok(None) };
            link.fetch()?;
            match link.text(commit) {
                // The ref moved on between the two questions.
                Err(_) if attempt < ATTEMPTS => attempt += 1,
                text => return Ok(Some(Shared { commit: commit.into(), text: text? })),
            }
        }
    }

    /// Stores `text` if the remote still holds `expected`. Of racing callers, one wins.
    pub fn swap(&self, expected: Option<&ObjectId>, text: &str) -> Result<Swap> {
        let link = Link::open(self)?;
        let expected = expected.map(Id::from);
        let commit = link.commit(text)?;
        let mut attempt = 1;
        loop {
            let Err(refusal) = link.push(commit, expected) else { return Ok(Swap::Won) };
            // Servers word a lost race in many ways, but the ref itself says what happened.
            match link.tip() {
                Ok(tip) if tip == Some(commit) => return Ok(Swap::Won),
                Ok(tip) if tip != expected => return Ok(Swap::Lost),
                // The winner may still hold the ref's lock.
                Ok(_) if attempt < ATTEMPTS && refusal.to_string().contains(".lock") => {
                    thread::sleep(Duration::from_millis(50) * attempt);
                    attempt += 1;
                }
                Ok(_) => return Err(explain(refusal)),
                Err(_) => return Err(refusal),
            }
        }
    }
}

/// Tells a server that will not have the ref from one that takes no push from this user.
fn explain(refusal: Error) -> Error {
    match refusal {
        Error::Remote { remote, reason } if reason.contains("[remote rejected]") => {
            Error::RefRefused { remote, reason }
        }
        other => other,
    }
}

/// The means to talk to the remote for one read or swap.
struct Link<'a> {
    shared: &'a SharedRef<'a>,
    /// The settings that define [`STAND_IN`].
    settings: Vec<OsString>,
    objects: TempDir,
}

impl<'a> Link<'a> {
    fn open(shared: &'a SharedRef<'a>) -> Result<Self> {
        let settings = stand_in::settings(shared.repo, &shared.remote)?;
        let objects = TempDir::with_prefix("wtk-handoff-").map_err(Error::io(&env::temp_dir()))?;
        Ok(Self { shared, settings, objects })
    }

    fn tip(&self) -> Result<Option<Id>> {
        let name = &self.shared.name;
        let output = self.talk("ls-remote", &[], name)?;
        let mut refs = records(&output, b'\n').filter_map(|line| split_once(line, b'\t'));
        Ok(refs.find(|(_, found)| *found == name.as_bytes()).and_then(|(id, _)| Id::from_hex(id)))
    }

    fn fetch(&self) -> Result<()> {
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

    fn push(&self, commit: Id, expected: Option<Id>) -> Result<()> {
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

    fn commit(&self, text: &str) -> Result<Id> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        // Two racers with one text must not make one commit, or both would win.
        let nonce = RandomState::new().hash_one((now, std::process::id()));
        let (tree, signature) = (self.store("tree", "")?, format!("{AUTHOR} {}", now.as_secs()));
        let headers = format!("tree {tree}\nauthor {signature} +0000\ncommitter {signature} +0000");
        self.store("commit", &format!("{headers}\n\nShared state {nonce:016x}\n\n{text}"))
    }

    fn text(&self, commit: Id) -> Result<String> {
        let git = self.apart(self.shared.repo.git("cat-file"));
        let commit = git.arg("commit").arg(commit.to_string()).run()?;
        Ok(String::from_utf8_lossy(&commit).splitn(3, "\n\n").nth(2).unwrap_or_default().to_owned())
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

/// One part of a ref's name, different for each `name` even where letter case is not told apart.
fn ref_safe(name: &str) -> String {
    const LONGEST: usize = 200;
    const ESCAPED: &AsciiSet = &{
        let mut set = NON_ALPHANUMERIC.remove(b'-').remove(b'_');
        let mut capital = b'A';
        while capital <= b'Z' {
            set = set.add(capital);
            capital += 1;
        }
        set
    };

    // Remotes hold refs whose escapes have small letters.
    let safe = utf8_percent_encode(name, ESCAPED).to_string().to_ascii_lowercase();
    if (1..=LONGEST).contains(&safe.len()) {
        safe
    } else {
        format!("%%{}", Format::Sha256.hash("name", name.as_bytes()))
    }
}
