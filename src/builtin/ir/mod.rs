//! Rules about IR that patterns cannot express. They share the readers in `syntax::ir`.

mod callbr;
mod debug_records;
mod inrange;
mod intrinsic_declarations;
mod noop_casts;
mod opaque_pointers;
mod ptx_kernel;
mod regexes;
mod trip_counts;

pub(super) static NATIVES: super::Natives = &[
    ("callbr-labels", &callbr::RULE),
    ("debug-records", &debug_records::RULE),
    ("drop-intrinsic-declarations", &intrinsic_declarations::RULE),
    ("drop-noop-casts", &noop_casts::RULE),
    ("inrange-bytes", &inrange::RULE),
    ("opaque-pointers", &opaque_pointers::RULE),
    ("ptx-kernel", &ptx_kernel::RULE),
    ("trip-count-types", &trip_counts::RULE),
];
