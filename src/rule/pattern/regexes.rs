//! The regexes in rules.

use std::sync::OnceLock;

use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::rule::error::Fault;
use crate::syntax::Needles;

/// Compiles a regex on bytes, in which `^` and `$` go by lines, whatever their ends.
pub(in crate::rule) fn regex(source: &str) -> Result<Regex, Fault> {
    parse(source)?;
    build(source)
}

fn build(source: &str) -> Result<Regex, Fault> {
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

/// A regex that is compiled on first use, so that a run pays only for the rules whose literals it meets.
#[derive(Debug)]
pub(in crate::rule) struct LazyRegex {
    source: String,
    is_anchored: bool,
    hir: OnceLock<Hir>,
    keeps_to_lines: OnceLock<bool>,
    compiled: OnceLock<Option<Regex>>,
}

impl LazyRegex {
    pub fn new(source: &str) -> Result<Self, Fault> {
        let hir = parse(source)?;
        if hir.properties().minimum_len().is_some_and(|length| length > 10_000) {
            return Err(Fault::at(0, "bad regex: it is too large"));
        }
        Ok(Self { hir: hir.into(), ..Self::known_good(source) })
    }

    /// Not even parsed until it is used.
    pub fn known_good(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            is_anchored: false,
            hir: OnceLock::new(),
            keeps_to_lines: OnceLock::new(),
            compiled: OnceLock::new(),
        }
    }

    /// The same regex for a whole text only.
    pub fn anchored(self) -> Self {
        Self { is_anchored: true, ..self }
    }

    /// None if it turns out too large to compile.
    pub fn compiled(&self) -> Option<&Regex> {
        let compile = || match self.is_anchored {
            true => build(&format!(r"\A(?s:{})\z", self.source)).ok(),
            false => build(&self.source).ok(),
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// Does it ask for the CR of a line end?
    pub fn spells_carriage_return(&self) -> bool {
        self.source.contains(r"\r")
    }

    fn hir(&self) -> &Hir {
        self.hir.get_or_init(|| parse(&self.source).unwrap_or_else(|_| Hir::fail()))
    }

    /// Every match starts with one of these.
    pub fn openings(&self) -> Needles {
        let mut found = Extractor::new().limit_class(4).extract(self.hir());
        found.make_inexact();
        found.minimize_by_preference();
        let literals = found.literals().filter(|_| found.min_literal_len() > Some(0));
        Needles::new(literals.unwrap_or_default())
    }

    /// Every match holds one of these.
    pub fn needles(&self) -> Needles {
        required_literals(self.hir())
    }

    /// Does every match lie within one line?
    pub fn keeps_to_lines(&self) -> bool {
        *self.keeps_to_lines.get_or_init(|| !may_match_line_end(self.hir()))
    }

    /// The number and the name of each named group.
    pub fn named_groups(&self) -> Vec<(usize, String)> {
        let mut groups = Vec::new();
        let mut pending = Vec::from_iter(self.source.contains('<').then(|| self.hir()));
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

    /// The name and the number of each group. A number is also a name, and 0 is the whole match.
    pub fn groups(&self) -> impl Iterator<Item = (String, usize)> {
        let numbers = 0..=self.hir().properties().explicit_captures_len();
        let named = self.named_groups().into_iter().map(|(number, name)| (name, number));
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
        HirKind::Concat(_) => {
            let parts = in_a_row(hir);
            let are_literals = |a: &&Hir, b: &&Hir| literal(a).and(literal(b)).is_some();
            Needles::rarest(parts.chunk_by(are_literals).map(|run| match run {
                [one] => required_literals(one),
                _ => {
                    Needles::new([run.iter().filter_map(|one| literal(one)).collect_vec().concat()])
                }
            }))
        }
        HirKind::Alternation(choices) => {
            Needles::union(&choices.iter().map(required_literals).collect::<Vec<_>>())
        }
        _ => Needles::default(),
    }
}

/// The parts of `hir` without the groups around them, so that `(a+ x)y` shows the literal ` xy`.
fn in_a_row(hir: &Hir) -> Vec<&Hir> {
    match hir.kind() {
        HirKind::Capture(group) => in_a_row(&group.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(in_a_row).collect(),
        _ => vec![hir],
    }
}

fn literal(hir: &Hir) -> Option<&[u8]> {
    if let HirKind::Literal(literal) = hir.kind() { Some(&literal.0) } else { None }
}
