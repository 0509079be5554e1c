//! End-to-end tests: private.
