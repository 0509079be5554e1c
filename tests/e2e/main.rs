//! End-to-end tests: the real binary, in real temporary Git repositories.

#![cfg(test)]

mod docs;
#[allow(dead_code, unused_imports)]
mod sandbox;
