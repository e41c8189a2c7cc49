//! The LLVM releases that an upgrade can aim at.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// All supported releases. A rule, or a row of a table, can name any of them.
pub const RELEASES: RangeInclusive<u32> = 15..=23;

/// What `--to` aims at: tests that pass on every release from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    pub low: u32,
    pub high: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a release such as 22, or a range from low to high such as 19..22")]
pub struct BadReleases;

impl From<u32> for Releases {
    fn from(release: u32) -> Self {
        Self { low: release, high: release }
    }
}

impl FromStr for Releases {
    type Err = BadReleases;

    fn from_str(text: &str) -> Result<Self, BadReleases> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let ends = low.trim().parse().ok().zip(high.trim().parse().ok());
        let (low, high) = ends.filter(|(low, high)| low <= high).ok_or(BadReleases)?;
        Ok(Self { low, high })
    }
}

impl Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.low == self.high {
            true => write!(f, "{}", self.low),
            false => write!(f, "{}..{}", self.low, self.high),
        }
    }
}

impl<'de> Deserialize<'de> for Releases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse(),
            number => number.to_string().parse(),
        }
        .map_err(D::Error::custom)
    }
}
