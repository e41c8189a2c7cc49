//! `llfix learn`.
