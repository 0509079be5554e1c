//! End-to-end tests: the real binary, in real temporary Git repositories.
