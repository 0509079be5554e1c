//! End-to-end tests: dispatch.
