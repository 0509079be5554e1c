//! The platforms that have packages, and a binary that runs on old systems of this one.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context as _, Result};

use crate::process::Run as _;
use crate::workspace::{PRODUCT, Workspace};

/// The minor version of glibc 2.
pub(crate) const OLDEST_GLIBC: u32 = 28;
const OLDEST_MACOS: u32 = 11;
/// Zig's linker can ask for an older glibc than this machine has.
const LINKER: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];

/// One platform, under the name that each tool has for it.
pub(crate) struct Platform {
    pub(super) target: &'static str,
    /// What `uname -sm` prints.
    pub(super) uname: &'static str,
    pub(super) npm_os: &'static str,
    pub(super) npm_cpu: &'static str,
}

pub(super) const PLATFORMS: [Platform; 4] = [
    Platform {
        target: "x86_64-unknown-linux-gnu",
        uname: "Linux x86_64",
        npm_os: "linux",
        npm_cpu: "x64",
    },
    Platform {
        target: "aarch64-unknown-linux-gnu",
        uname: "Linux aarch64",
        npm_os: "linux",
        npm_cpu: "arm64",
    },
    Platform {
        target: "x86_64-apple-darwin",
        uname: "Darwin x86_64",
        npm_os: "darwin",
        npm_cpu: "x64",
    },
    Platform {
        target: "aarch64-apple-darwin",
        uname: "Darwin arm64",
        npm_os: "darwin",
        npm_cpu: "arm64",
    },
];

impl Platform {
    pub(crate) fn current() -> Result<&'static Self> {
        let system = if OS == "macos" { "darwin" } else { OS };
        let found = PLATFORMS.iter().find(|it| it.target.starts_with(ARCH) && it.npm_os == system);
        found.with_context(|| format!("there are no packages for {OS} on {ARCH}"))
    }

    pub(crate) fn npm_name(&self) -> String {
        format!("{}-{}", self.npm_os, self.npm_cpu)
    }

    pub(super) fn is_linux(&self) -> bool {
        self.npm_os == "linux"
    }

    /// The tag of a wheel that holds `binary`. It promises no older glibc than that can run on.
    pub(super) fn wheel_tag(&self, binary: &Path) -> Result<String> {
        let machine = self.uname.rsplit(' ').next().unwrap_or_default();
        Ok(if self.is_linux() {
            format!("manylinux_2_{}_{machine}", glibc_needed(binary)?.max(OLDEST_GLIBC))
        } else {
            format!("macosx_{OLDEST_MACOS}_0_{machine}")
        })
    }
}

/// The newest minor version of glibc 2 that `binary` names a symbol of; 0 if it names none.
pub(crate) fn glibc_needed(binary: &Path) -> Result<u32> {
    let bytes = fs::read(binary)?;
    let minor = |name: &[u8]| {
        str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?.split('.').next()?.parse().ok()
    };
    Ok(bytes.split(|byte| *byte == 0).filter_map(minor).max().unwrap_or(0))
}

/// Builds the binary to be released. It needs no library but the system's C library.
pub(crate) fn build(workspace: &Workspace) -> Result<PathBuf> {
    let platform = Platform::current()?;
    let (target, options) =
        (platform.target, format!("--locked --release --bin {PRODUCT} --target"));
    let mut cargo = if platform.is_linux() {
        let others = env::var_os("PATH").unwrap_or_default();
        let path =
            env::join_paths(iter::once(linker(workspace)?).chain(env::split_paths(&others)))?;
        let mut cargo = workspace.cargo(&format!("zigbuild {options} {target}.2.{OLDEST_GLIBC}"));
        cargo.env("PATH", path);
        cargo
    } else {
        workspace.cargo(&format!("build {options} {target}"))
    };
    cargo.env("MACOSX_DEPLOYMENT_TARGET", format!("{OLDEST_MACOS}.0"));
    cargo.env("LIBGIT2_NO_PKG_CONFIG", "1").env("LIBZ_SYS_STATIC", "1").run()?;
    Ok(workspace.target.join(target).join("release").join(PRODUCT))
}

/// Installs the linker in a Python environment of its own, and gives the folder of its programs.
fn linker(workspace: &Workspace) -> Result<PathBuf> {
    let home = workspace.target.join("linker");
    Command::new("python3").args(["-m", "venv"]).arg(&home).run()?;
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    Command::new(home.join("bin/python3")).args(pip).args(LINKER).run()?;
    Ok(home.join("bin"))
}
