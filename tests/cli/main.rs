//! Tests of the real binary, a module for each topic. They are one crate so that they link once.

mod case;
mod check;
mod docs;
mod git;
mod harm;
#[cfg(unix)]
mod judge;
mod languages;
mod layers;
mod learn;
#[cfg(unix)]
mod merge;
mod output;
mod patterns;
mod releases;
mod rules;
mod sandbox;
mod tree;
mod upgrade;
#[cfg(unix)]
mod verify;
