//! What is special about CHECK lines: they have regexes, and they can stop anywhere.

mod doubt;
mod in_regex;
mod near_miss;
mod renamed;
mod stops_short;

pub(super) use doubt::rests_on_regex;
pub(super) use in_regex::rewrite_regexes;
pub(super) use near_miss::{report_hidden, report_stopping_short};
pub(super) use renamed::Renamed;
pub(in crate::rule) use stops_short::Mirrors;
