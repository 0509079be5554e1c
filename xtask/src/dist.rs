//! The release archive: the binary, man pages, completions and licences, with a checksum.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use sha2::{Digest as _, Sha256};

use crate::process::Run as _;
use crate::workspace::{PRODUCT, Workspace};
use crate::{files, generate};

const TEXTS: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "README.md"];

/// Every file is dated 2000-01-01, so that the same binary always gives the same archive.
const MODIFIED: u64 = 946_684_800;

/// Writes the archive and its checksum, and gives the archive's path.
///
/// The release profile has already stripped `binary`.
pub(crate) fn make(workspace: &Workspace, binary: &Path) -> Result<PathBuf> {
    let host = Command::new("rustc").args(["--print", "host-tuple"]).read()?;
    let name = format!("{PRODUCT}-{}-{}", workspace.shared("version")?, host.trim());

    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    let mut add = |path: &Path, mode, bytes: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, Path::new(&name).join(path), bytes)
    };
    add(PRODUCT.as_ref(), 0o755, &fs::read(binary)?)?;
    for path in TEXTS {
        add(path.as_ref(), 0o644, files::read(&workspace.root.join(path))?.as_bytes())?;
    }
    for kind in ["man", "completions"] {
        for (path, text) in generate::generated(binary, kind)? {
            add(&Path::new(kind).join(path), 0o644, text.as_bytes())?;
        }
    }
    let bytes = tar.into_inner()?.finish()?;

    let archive = workspace.target.join("dist").join(format!("{name}.tar.gz"));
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
