//! A compressed tar file that is the same whenever its files are.

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::Entry;

/// 2000-01-01.
const MODIFIED: u64 = 946_684_800;

/// `entries`, all in one `folder`.
pub(super) fn of(folder: &str, entries: &[Entry]) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    for Entry { path, mode, bytes } in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(*mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, format!("{folder}/{path}"), bytes.as_slice())?;
    }
    Ok(tar.into_inner()?.finish()?)
}
