//! What one line says of the test that it names.

/// Of several lines that hold the expected words, the one with the last variant decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    /// The line names the test, but not because it ran.
    Named,
    /// The line gives no result that we know.
    Mentioned,
    /// The line is an item of a list. Some runners show a skipped test so, and no other.
    Listed,
    Skipped,
    /// The line starts or ends with "failed", which can also be part of a title.
    Doubted,
    Passed,
    Failed,
}
