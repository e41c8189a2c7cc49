//! Changes that would break or weaken a test are not made, and what stays is named.

#[cfg(unix)]
mod filecheck;
mod ranges;
mod reading;
mod remnants;
mod together;
