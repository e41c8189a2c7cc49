//! Rules about how constants are spelled.

pub(super) static NATIVES: super::Natives = &[];
