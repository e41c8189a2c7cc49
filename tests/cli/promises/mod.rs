//! The promises are tested in `src/promises`.
