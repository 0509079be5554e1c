//! Freezing and showing a route.
