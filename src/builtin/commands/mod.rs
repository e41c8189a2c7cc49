//! Rules about RUN lines.

mod passes;
mod temporary_folder;
mod unused_prefixes;

pub(super) static NATIVES: super::Natives = &[
    ("instcombine-no-fixpoint", &passes::NO_FIXPOINT),
    ("passes-15", &passes::TO_15),
    ("passes-16", &passes::TO_16),
    ("passes-19", &passes::TO_19),
    ("passes-22", &passes::TO_22),
    ("temporary-folder", &temporary_folder::RULE),
    ("unused-prefixes", &unused_prefixes::RULE),
];
