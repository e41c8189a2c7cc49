//! The tokens of IR and MIR.
