//! Which files and settings a run takes, and how it survives faults.

mod config;
#[cfg(unix)]
mod faults;
mod files;
