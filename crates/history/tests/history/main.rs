//! The crate as its callers see it, on logs written to a temporary folder.

#![allow(clippy::unwrap_used, reason = "test helpers")]

mod account;
mod fast_path;
mod gemini;
mod messages;
mod reading;
mod recent;
mod searching;
mod sets;
mod sivtr;
mod world;
