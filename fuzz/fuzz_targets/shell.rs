//! Any text as a command line: no reader of it panics, and a command that is put before it is found.

#![no_main]

use wtk_shell::{Pattern, folders_entered, runs, simple_commands};

libfuzzer_sys::fuzz_target!(init: wtk_fuzz::allow_caught_panics(), |line: &str| {
    let _ = (simple_commands(line), folders_entered(line));
    let own = Pattern::parse(line);
    for run in runs(line).iter().flatten() {
        let _ = (run.edits(), own.as_ref().map(|pattern| pattern.fits(&run.words)));
    }
    let (push, guarded) = (Pattern::parse("git push").unwrap(), format!("git push\n{line}"));
    match runs(&guarded) {
        Some(runs) => assert!(runs.iter().any(|run| push.fits(&run.words))),
        None => assert!(push.is_named_in(&guarded)),
    }
});
