//! `prove`: run proofs and record their results.
