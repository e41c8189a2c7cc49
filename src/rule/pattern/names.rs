//! The regexes in rules.

use std::sync::{Arc, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::rule::error::Fault;
use crate::syntax::Needles;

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

/// A regex that may match anywhere. Like a name, it is compiled on first use.
#[derive(Debug)]
pub(in crate::rule) struct LazyRegex(Name);

impl LazyRegex {
    pub fn new(source: &str) -> Result<Self, Fault> {
        Name::new(source).map(Self)
    }

    /// None if it turns out too large to compile.
    pub fn compiled(&self) -> Option<&Regex> {
        let Lazy { source, compiled, .. } = &*self.0.0;
        compiled.get_or_init(|| regex(source).ok()).as_ref()
    }

    /// Every match holds one of these.
    pub fn needles(&self) -> Needles {
        required_literals(&self.0.0.hir)
    }

    /// Does every match lie within one line?
    pub fn keeps_to_lines(&self) -> bool {
        !may_match_line_end(&self.0.0.hir)
    }

    /// The name and the number of each group. A number is also a name, and 0 is the whole match.
    pub fn groups(&self) -> impl Iterator<Item = (String, usize)> {
        let numbers = 0..=self.0.0.hir.properties().explicit_captures_len();
        let named = self.0.groups().into_iter().map(|(number, name)| (name, number));
        numbers.map(|number| (number.to_string(), number)).chain(named)
    }
}

fn may_match_line_end(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Bytes(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&b'\n'))
        }
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&'\n'))
        }
        other => other.subs().iter().any(may_match_line_end),
    }
}

fn required_literals(hir: &Hir) -> Needles {
    match hir.kind() {
        HirKind::Literal(literal) => Needles::new([&literal.0]),
        HirKind::Capture(group) => required_literals(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => required_literals(&repeated.sub),
        HirKind::Concat(parts) => Needles::rarest(parts.iter().map(required_literals)),
        HirKind::Alternation(choices) => {
            Needles::union(&choices.iter().map(required_literals).collect::<Vec<_>>())
        }
        _ => Needles::default(),
    }
}

/// A regex that must match a whole name. It is checked at once and compiled on first use, so
/// that a run pays only for the rules whose literals it meets.
#[derive(Clone, Debug)]
pub(in crate::rule) struct Name(Arc<Lazy>);

#[derive(Debug)]
struct Lazy {
    source: String,
    hir: Hir,
    /// Every match starts with one of these. They turn most names down without the regex.
    openings: OnceLock<Needles>,
    compiled: OnceLock<Option<Regex>>,
}

impl Name {
    pub fn new(source: &str) -> Result<Self, Fault> {
        let hir = parse(source)?;
        if hir.properties().minimum_len().is_some_and(|length| length > 10_000) {
            return Err(Fault::at(0, "bad regex: it is too large"));
        }
        let (openings, compiled) = Default::default();
        Ok(Self(Arc::new(Lazy { source: source.to_owned(), hir, openings, compiled })))
    }

    pub fn is_match(&self, name: &[u8]) -> bool {
        match self.0.hir.kind() {
            HirKind::Literal(literal) => *literal.0 == *name,
            _ => {
                self.openings().may_start(name)
                    && self.compiled().is_some_and(|regex| regex.is_match(name))
            }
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
            if let HirKind::Capture(group) = hir.kind() {
                groups.extend(
                    group.name.as_deref().map(|name| (group.index as usize, name.to_owned())),
                );
            }
            pending.extend(hir.kind().subs());
        }
        groups
    }

    fn openings(&self) -> &Needles {
        self.0.openings.get_or_init(|| Needles::new(self.literals().unwrap_or_default()))
    }

    pub fn literals(&self) -> Option<Vec<Vec<u8>>> {
        let mut found = Extractor::new().limit_class(4).extract(&self.0.hir);
        found.make_inexact();
        found.minimize_by_preference();
        let literals = found.literals().filter(|_| found.min_literal_len() > Some(0))?;
        Some(literals.iter().map(|literal| literal.as_bytes().to_vec()).collect())
    }
}
