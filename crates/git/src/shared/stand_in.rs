//! A remote that exists for one command, with one address and no tracking refs.
//!
//! Given the real remote's name, or even its address, Git may update a tracking ref, which would
//! then point at an object that is gone. It may also push to several places.

use std::ffi::OsString;

use wtk_platform::path;

use crate::process::{records, split_once};
use crate::{Error, Repository, Result};

pub(super) const STAND_IN: &str = "wtk-handoff-stand-in";

/// A remote's settings that say where and what to transfer. The others say how to reach it.
const NOT_COPIED: [&str; 7] =
    ["url", "pushurl", "fetch", "push", "mirror", "promisor", "partialclonefilter"];

/// The arguments of `git -c` under which [`STAND_IN`] reaches `remote` as `git push` does.
pub(super) fn settings(repo: &Repository, remote: &str) -> Result<Vec<OsString>> {
    if !records(&repo.git("remote").run()?, b'\n').any(|name| name == remote.as_bytes()) {
        return Err(Error::UnknownRemote(remote.to_owned()));
    }
    let url = repo.git("remote").args(["get-url", "--push", "--", remote]).run()?;
    let mut settings = ["url", "pushurl"].map(|key| setting(key, url.trim_ascii_end())).to_vec();

    let all = repo.git("config").args(["--null", "--get-regexp", r"^remote\."]).ask()?;
    for entry in records(&all.unwrap_or_default(), 0) {
        let (name, value) = split_once(entry, b'\n').unwrap_or((entry, b"true"));
        if let Some((section, key)) = String::from_utf8_lossy(name).rsplit_once('.')
            && section.strip_prefix("remote.") == Some(remote)
            && !NOT_COPIED.contains(&key)
        {
            settings.push(setting(key, value));
        }
    }
    Ok(settings)
}

fn setting(key: &str, value: &[u8]) -> OsString {
    path::from_bytes(&[format!("remote.{STAND_IN}.{key}=").as_bytes(), value].concat()).into()
}
