//! How people write: labels, ids, status marks, and ways of saying nothing.

pub(crate) mod archive;
pub(crate) mod fields;
pub(crate) mod ids;
pub(crate) mod status;
pub(crate) mod words;
