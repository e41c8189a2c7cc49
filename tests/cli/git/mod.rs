//! llfix among git's own commands: patches, series, changed files and the hook.

mod changes;
#[cfg(unix)]
mod hook;
#[cfg(unix)]
mod patch;
mod series;
