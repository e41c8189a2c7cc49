//! Changes as git shows them: patches, diffstats, and series of mails.

mod blob_ids;
mod diffstat;
mod hunks;
mod layout;
mod mail;
mod patches;
mod series;
#[cfg(test)]
mod tests;
mod unified;

pub use hunks::Versions;
pub use layout::{Detail, FilePatch, Layout, Split};
pub use patches::Patches;
pub use series::Series;
pub use unified::{Patch, compare};
