//! `audit`: what CI may refuse.
