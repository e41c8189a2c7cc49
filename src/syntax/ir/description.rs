//! IR and MIR as languages.
