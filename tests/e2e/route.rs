//! End-to-end tests: route.
