//! What llfix prints and asks.

mod explain;
mod formats;
mod remnants;
#[cfg(unix)]
mod review;
mod terminal;
