//! npm packages: one with the binary for each platform, and a front package that starts it.

use std::fmt::Write as _;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::platform::{PLATFORMS, Platform};
use super::{Entry, Release, tarball};
use crate::files;
use crate::workspace::PRODUCT;

const LAUNCHER: &str = include_str!("launcher.sh");

/// Writes the front package and this platform's, and gives their paths.
pub(crate) fn make(release: &Release<'_>) -> Result<[PathBuf; 2]> {
    let (platform, bin) = (release.platform, format!("bin/{PRODUCT}"));
    let (mut cases, mut optional) = (String::new(), Map::new());
    for platform in &PLATFORMS {
        writeln!(cases, "  \"{}\") package={} ;;", platform.uname, package_name(platform))?;
        optional.insert(package_name(platform), release.version.clone().into());
    }
    let launcher = Entry::program(&bin, LAUNCHER.replace("  # PLATFORMS\n", &cases));
    let front = json!({ "bin": { PRODUCT: bin }, "optionalDependencies": optional });
    let mut own =
        json!({ "os": [platform.npm_os], "cpu": [platform.npm_cpu], "preferUnplugged": true });
    if platform.is_linux() {
        own["libc"] = json!(["glibc"]);
    }
    Ok([
        pack(release, PRODUCT, front, launcher)?,
        pack(release, &package_name(platform), own, release.program(bin)?)?,
    ])
}

fn package_name(platform: &Platform) -> String {
    format!("{PRODUCT}-{}", platform.npm_name())
}

fn pack(release: &Release<'_>, name: &str, mut manifest: Value, program: Entry) -> Result<PathBuf> {
    manifest["name"] = name.into();
    manifest["version"] = release.version.clone().into();
    manifest["description"] = release.description()?.into();
    manifest["license"] = release.workspace.shared("license")?.into();
    let mut entries = vec![Entry::text("package.json", format!("{manifest:#}\n")), program];
    entries.extend(release.texts("")?);
    let path = release.path(&format!("{name}-{}.tgz", release.version));
    files::write(&path, tarball::of("package", &entries)?)?;
    Ok(path)
}
