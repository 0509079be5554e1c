//! Installing into real folders, and reading each host's payloads.
#![cfg(test)]

mod events;
mod install;
mod project;
mod round_trip;
