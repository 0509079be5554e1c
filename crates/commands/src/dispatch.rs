//! Dispatches.
