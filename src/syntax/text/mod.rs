//! Plain text: its lines, the positions in it, and the search for literals.

pub mod lines;
mod needles;
mod position;

pub use needles::Needles;
pub use position::Position;
