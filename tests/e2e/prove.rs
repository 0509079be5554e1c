//! End-to-end tests: prove.
