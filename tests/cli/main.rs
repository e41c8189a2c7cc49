//! Tests of the real binary, a module for each topic. They are one crate so that they link once.

mod case;
mod changes;
mod check;
mod config;
mod docs;
#[cfg(unix)]
mod judge;
mod layers;
mod promises;
mod patterns;
mod upgrade;
#[cfg(unix)]
mod faults;
mod files;
mod formats;
#[cfg(unix)]
mod hook;
mod output;
#[cfg(unix)]
mod patch;
#[cfg(unix)]
mod review;
mod rules;
mod sandbox;
mod series;
#[cfg(unix)]
mod verify;
