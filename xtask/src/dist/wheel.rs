//! A wheel with no Python in it. Installers put the files of its `scripts` folder on `PATH`.

use std::fmt::Write as _;
use std::io::{Cursor, Write as _};
use std::path::PathBuf;

use anyhow::Result;
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest as _, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Entry, Release};
use crate::files;
use crate::workspace::PRODUCT;

/// Writes the wheel, and gives its path.
pub(crate) fn make(release: &Release<'_>) -> Result<PathBuf> {
    let Release { version, workspace, .. } = release;
    let name = format!("{}-{version}", PRODUCT.replace('-', "_"));
    let tag = format!("py3-none-{}", release.platform.wheel_tag(release.binary)?);
    let metadata = format!(
        "Metadata-Version: 2.4\nName: {PRODUCT}\nVersion: {version}\nSummary: {}\nLicense-Expression: {}\n\
         License-File: LICENSE-APACHE\nLicense-File: LICENSE-MIT\nDescription-Content-Type: text/markdown\n\n{}",
        release.description()?,
        workspace.shared("license")?,
        files::read(&workspace.root.join("README.md"))?,
    );
    let about =
        format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {tag}\n");
    let mut entries = vec![release.program(format!("{name}.data/scripts/{PRODUCT}"))?];
    entries.extend(release.texts(&format!("{name}.dist-info/licenses/"))?);
    entries.retain(|entry| !entry.path.ends_with("README.md"));
    entries.push(Entry::text(format!("{name}.dist-info/METADATA"), metadata));
    entries.push(Entry::text(format!("{name}.dist-info/WHEEL"), about));
    entries.push(record(format!("{name}.dist-info/RECORD"), &entries)?);

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for Entry { path, mode, bytes } in entries {
        zip.start_file(path, options.unix_permissions(mode))?;
        zip.write_all(&bytes)?;
    }
    let wheel = release.path(&format!("{name}-{tag}.whl"));
    files::write(&wheel, zip.finish()?.into_inner())?;
    Ok(wheel)
}

/// The list of a wheel's files, which has no digest of itself.
fn record(own_path: String, entries: &[Entry]) -> Result<Entry> {
    let mut text = String::new();
    for Entry { path, bytes, .. } in entries {
        writeln!(
            text,
            "{path},sha256={},{}",
            BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(bytes)),
            bytes.len()
        )?;
    }
    writeln!(text, "{own_path},,")?;
    Ok(Entry::text(own_path, text))
}
