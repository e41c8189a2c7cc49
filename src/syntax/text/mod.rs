//! Plain text: its lines, the positions in it, and the search for literals.

mod byte_set;
pub mod lines;
pub mod nearby;
mod needles;
mod position;

pub use byte_set::ByteSet;
pub use needles::Needles;
pub use position::Position;
