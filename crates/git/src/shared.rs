//! A text on a remote that clones replace by compare-and-swap.
//!
//! The text is the message of a commit with no parent, which may have files. Its objects pass through a
//! temporary folder, so the user's repository gains nothing and may be read-only.

mod link;
mod stand_in;

use std::thread;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use wtk_model::ObjectId;

use self::link::Link;
use crate::id::{Format, Id};
use crate::{Error, Repository, Result};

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
    /// The content of each file that came with it.
    pub files: Vec<Vec<u8>>,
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

    /// The ref that has something else for the same name.
    pub fn beside(self, kind: &str) -> Self {
        Self { name: format!("{}.{kind}", self.name), ..self }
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
                text => {
                    let (text, files) = (text?, link.files(commit)?);
                    return Ok(Some(Shared { commit: commit.into(), text, files }));
                }
            }
        }
    }

    /// Stores `text` and the named `files`, whatever the remote holds.
    pub fn replace(&self, text: &str, files: &[(String, Vec<u8>)]) -> Result<()> {
        let link = Link::open(self)?;
        link.push(link.commit(text, files)?, link.tip()?).map_err(explain)
    }

    /// Stores `text` if the remote still holds `expected`. Of racing callers, one wins.
    pub fn swap(&self, expected: Option<&ObjectId>, text: &str) -> Result<Swap> {
        let link = Link::open(self)?;
        let expected = expected.map(Id::from);
        let commit = link.commit(text, &[])?;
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
