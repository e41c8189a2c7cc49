//! Reads `rules/data/pass-flags.txt`: the flags by which `opt` once named a pass.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::syntax::passes::pipeline::Level;

/// The release of something that has not happened.
pub const NEVER: u32 = u32::MAX;

/// One row; the table's head says what each column means.
#[derive(Debug)]
pub struct PassFlag {
    pub level: Option<Level>,
    pub from: u32,
    pub alone: u32,
    pub gone: u32,
    /// Empty if it adds nothing to a pipeline.
    pub pass: &'static str,
    pub printer: Option<&'static str>,
    pub alias: Option<&'static str>,
    pub asks_alias: bool,
}

impl PassFlag {
    pub fn named(name: &str) -> Option<&'static Self> {
        static TABLE: LazyLock<HashMap<&str, PassFlag>> =
            LazyLock::new(|| rows().filter_map(PassFlag::parse).collect());
        TABLE.get(name)
    }

    fn parse(row: &'static str) -> Option<(&'static str, Self)> {
        let mut words = row.split_ascii_whitespace();
        let (name, level) = (words.next()?, words.next()?);
        let mut release = || match words.next()? {
            "-" => Some(NEVER),
            number => number.parse().ok(),
        };
        let (from, alone, gone) = (release()?, release()?, release()?);
        let mut flag = Self {
            level: if level == "-" { None } else { Some(Level::of_adaptor(level)?) },
            from,
            alone,
            gone,
            pass: name,
            printer: None,
            alias: None,
            asks_alias: false,
        };
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("as", pass) => flag.pass = pass,
                ("print", pass) => flag.printer = Some(pass),
                ("alias", analysis) => flag.alias = Some(analysis),
                ("asks-alias", _) => flag.asks_alias = true,
                _ => return None,
            }
        }
        Some((name, flag))
    }
}

fn rows() -> impl Iterator<Item = &'static str> {
    super::rows(include_str!("../../../../rules/data/pass-flags.txt"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_read_and_consistent() {
        for row in rows() {
            let (_, flag) = PassFlag::parse(row).expect(row);
            assert!(flag.alone <= flag.gone, "{row}");
            assert_eq!(flag.level.is_none(), flag.from == NEVER, "{row}");
        }
    }
}
