//! `checkpoint`: what it records, what it refuses, and what it leaves alone.

mod bad_input;
mod flags;
mod input;
mod splice;
