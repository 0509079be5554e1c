//! Freezing and inspecting routes in real folders.
#![cfg(test)]

mod cases;
mod freeze;
mod inspect;
mod project;
