//! The release archive: the binary, man pages, completions and licences, with a checksum.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use flate2::read::GzDecoder;
use sha2::{Digest as _, Sha256};

use super::{Entry, Release, tarball};
use crate::workspace::PRODUCT;
use crate::{files, generate};

/// Writes the archive and its checksum, and gives the archive's path.
pub(crate) fn make(release: &Release<'_>) -> Result<PathBuf> {
    let name = format!("{PRODUCT}-{}-{}", release.version, release.platform.target);
    let mut entries = vec![release.program(PRODUCT)?];
    entries.extend(release.texts("")?);
    for kind in ["man", "completions"] {
        let pages = generate::generated(release.binary, kind)?.into_iter();
        entries.extend(
            pages.map(|(path, text)| Entry::text(format!("{kind}/{}", path.display()), text)),
        );
    }
    let (archive, bytes) = (release.path(&format!("{name}.tar.gz")), tarball::of(&name, &entries)?);
    files::write(&archive, &bytes)?;
    files::write(&checksum_path(&archive), checksum(&archive, &bytes))?;
    Ok(archive)
}

/// Verifies the checksum, unpacks the archive into `folder`, and gives its binary's path.
pub(crate) fn unpack(archive: &Path, folder: &Path) -> Result<PathBuf> {
    let bytes = fs::read(archive).with_context(|| format!("cannot read {}", archive.display()))?;
    let stated = files::read(&checksum_path(archive))?;
    ensure!(stated == checksum(archive, &bytes), "{} fails its checksum", archive.display());
    tar::Archive::new(GzDecoder::new(bytes.as_slice())).unpack(folder)?;
    let binary = files::under(folder)?.into_iter().find(|path| path.ends_with(PRODUCT));
    Ok(folder.join(binary.context("the archive has no binary")?))
}

fn checksum_path(archive: &Path) -> PathBuf {
    archive.with_added_extension("sha256")
}

/// A line that `sha256sum --check` and `shasum --check` read.
fn checksum(archive: &Path, bytes: &[u8]) -> String {
    let mut line = String::new();
    for byte in Sha256::digest(bytes) {
        let _ = write!(line, "{byte:02x}");
    }
    format!("{line}  {}\n", archive.file_name().unwrap_or_default().display())
}
