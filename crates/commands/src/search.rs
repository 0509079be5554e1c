//! Search over past sessions.
