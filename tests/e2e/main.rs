//! End-to-end tests: the real binary, in real temporary Git repositories.

#![cfg(test)]

mod approve;
mod checkpoint;
mod corpus;
mod docs;
mod recover;
mod revisions;
#[allow(dead_code, unused_imports)]
mod sandbox;
mod status;
mod terminal;
