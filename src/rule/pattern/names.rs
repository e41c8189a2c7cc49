//! The regexes in rules.

use std::sync::{Arc, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;

use crate::rule::error::Fault;

/// Compiles a regex on bytes, in which `^` and `$` go by lines, whatever their ends.
pub(in crate::rule) fn regex(source: &str) -> Result<Regex, Fault> {
    parse(source)?;
    let built = RegexBuilder::new(source).unicode(false).multi_line(true).crlf(true).build();
    built.map_err(|error| Fault::at(0, error.to_string()))
}

fn parse(source: &str) -> Result<Hir, Fault> {
    let parsed =
        regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build().parse(source);
    parsed.map_err(|error| match error {
        regex_syntax::Error::Parse(error) => {
            Fault::at(error.span().start.offset, format!("bad regex: {}", error.kind()))
        }
        regex_syntax::Error::Translate(error) => {
            Fault::at(error.span().start.offset, format!("bad regex: {}", error.kind()))
        }
        other => Fault::at(0, other.to_string()),
    })
}

/// Literals with one of which every match of `source` starts, if a few will do.
pub(in crate::rule) fn leading_literals(source: &str) -> Option<Vec<Vec<u8>>> {
    Name::new(source).ok()?.literals()
}

/// A regex that must match a whole name. It is checked at once and compiled on first use, so
/// that a run pays only for the rules whose literals it meets.
#[derive(Clone, Debug)]
pub(in crate::rule) struct Name(Arc<Lazy>);

#[derive(Debug)]
struct Lazy {
    source: String,
    hir: Hir,
    compiled: OnceLock<Option<Regex>>,
}

impl Name {
    pub fn new(source: &str) -> Result<Self, Fault> {
        let hir = parse(source)?;
        if hir.properties().minimum_len().is_some_and(|length| length > 10_000) {
            return Err(Fault::at(0, "bad regex: it is too large"));
        }
        Ok(Self(Arc::new(Lazy { source: source.to_owned(), hir, compiled: OnceLock::new() })))
    }

    pub fn is_match(&self, name: &[u8]) -> bool {
        match self.0.hir.kind() {
            regex_syntax::hir::HirKind::Literal(literal) => *literal.0 == *name,
            _ => self.compiled().is_some_and(|regex| regex.is_match(name)),
        }
    }

    pub fn compiled(&self) -> Option<&Regex> {
        self.0.compiled.get_or_init(|| regex(&format!(r"\A(?s:{})\z", self.0.source)).ok()).as_ref()
    }

    /// The number and the name of each named group.
    pub fn groups(&self) -> Vec<(usize, String)> {
        let mut groups = Vec::new();
        let mut pending = vec![&self.0.hir];
        while let Some(hir) = pending.pop() {
            if let regex_syntax::hir::HirKind::Capture(group) = hir.kind() {
                groups.extend(
                    group.name.as_deref().map(|name| (group.index as usize, name.to_owned())),
                );
            }
            pending.extend(hir.kind().subs());
        }
        groups
    }

    pub fn literals(&self) -> Option<Vec<Vec<u8>>> {
        let mut found = Extractor::new().limit_class(4).extract(&self.0.hir);
        found.make_inexact();
        found.minimize_by_preference();
        let literals = found.literals().filter(|_| found.min_literal_len() > Some(0))?;
        Some(literals.iter().map(|literal| literal.as_bytes().to_vec()).collect())
    }
}
