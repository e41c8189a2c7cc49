//! Where bytes come from and go: the walk, the reader, and the one safe writer.

mod folder;
mod git;
mod input;
pub mod interrupt;
mod journal;
mod listing;
mod names;
mod parallel;
pub mod platform;
mod spool;
mod tree;
mod write;

pub use git::{Blobs, Difference, Git, Repositories, Revisions, Storage, is_regular, merge};
pub use input::{Input, with_text};
pub use journal::{Journal, JournalPlace, Restored};
pub use listing::{Census, Exclusions, Filter, Listing};
pub use names::{git_quoted, readable};
pub use parallel::Workers;
pub use spool::{Spool, Stored};
pub use tree::{Tree, find_upward, find_upward_from_each, resolve};
pub use write::replace;
