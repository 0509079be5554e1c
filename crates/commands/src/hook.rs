//! What a host is told at an event.
