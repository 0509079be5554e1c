//! Named steps of a write, at which a test can stop the writer. Release builds have none.
//!
//! `WTK_HANDOFF_FAULT` is `kill:STEP`, `fail:STEP` (the disk is full), or `wait:STEP:PATH`, which
//! creates `PATH.reached` and goes on when `PATH` exists.

use std::io;
use std::path::Path;
use std::time::Duration;

/// Marks that a write has reached `step`.
pub(crate) fn point(step: &str) -> io::Result<()> {
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    let fault = std::env::var("WTK_HANDOFF_FAULT").unwrap_or_default();
    match fault.splitn(3, ':').collect::<Vec<_>>()[..] {
        ["kill", at] if at == step => std::process::abort(),
        ["fail", at] if at == step => Err(io::ErrorKind::StorageFull.into()),
        ["wait", at, gate] if at == step => {
            std::fs::write(format!("{gate}.reached"), "")?;
            while !Path::new(gate).exists() {
                std::thread::sleep(Duration::from_millis(2));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
