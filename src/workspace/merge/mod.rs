//! Merges across a migration: upgrades the base and both sides of a test, and merges them again.

mod driver;
mod resolve;
mod sides;

pub use driver::{drive, driver_patterns};
pub use resolve::{Resolution, Resolver};
pub use sides::{Clean, Merge};
