//! Rules about the operands and attributes of calls and functions. All are plain rule files.

pub(super) static NATIVES: super::Natives = &[];
