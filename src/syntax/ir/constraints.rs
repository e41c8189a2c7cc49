//! The constraints of inline assembly.

/// Inputs and indirect outputs take an argument each; direct outputs, clobbers and labels take none.
pub fn takes_argument(constraint: &[u8]) -> bool {
    match constraint {
        [b'~' | b'!', ..] => false,
        [b'=', rest @ ..] => rest.starts_with(b"*"),
        _ => true,
    }
}
