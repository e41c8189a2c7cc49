//! Tests of the real binary, a module for each topic. They are one crate so that they link once.

mod case;
mod changes;
mod check;
mod config;
mod docs;
mod explain;
#[cfg(unix)]
mod faults;
mod files;
mod formats;
mod harm;
#[cfg(unix)]
mod hook;
#[cfg(unix)]
mod judge;
mod languages;
mod layers;
mod learn;
#[cfg(unix)]
mod merge;
mod output;
#[cfg(unix)]
mod patch;
mod patterns;
mod promises;
mod releases;
mod remnants;
#[cfg(unix)]
mod review;
mod rules;
mod sandbox;
mod series;
mod upgrade;
#[cfg(unix)]
mod verify;
