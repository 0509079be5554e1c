//! Any text as the output of a test runner, be it XML, TAP, JSON or a summary: reading it
//! does not panic, and a count of failed tests is always a failure.

#![no_main]

libfuzzer_sys::fuzz_target!(|output: &str| {
    let (counts, has_failure) = wtk_proof::read_output(output);
    assert!(has_failure || counts.is_none_or(|counts| counts.failed == 0), "{counts:?}");
});
