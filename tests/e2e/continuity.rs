//! End-to-end tests: continuity.
