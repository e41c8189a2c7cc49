//! What patterns and templates are made of.

use compact_str::CompactString;

use super::Table;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub gap: Gap,
    pub content: Content,
}

/// The spacing before a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    /// The part continues the token of the part before it, as the hole does in `@llvm.${name}`.
    Glued,
    /// The part is a new token, with no blank before it.
    None,
    Space,
    Line,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Text(CompactString),
    Hole(Name, Shape),
    /// The text of an earlier hole: repeated in a pattern, or written by a template.
    Use(Name, Option<Function>),
    /// In a regex, `\b`.
    Edge,
}

/// The name of a hole: a word such as `type`, and a number that tells holes with that word apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub &'static str, pub usize);

/// What a hole matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Token,
    Type,
    Value,
    Int,
    Argument,
    Any,
    /// A piece of a name, with the regex that it has to match, if any.
    InName(Option<&'static str>),
    /// What lies between the quotes of a string.
    Quoted,
    OneOf {
        options: Vec<Vec<Part>>,
        is_optional: bool,
    },
    /// Any key of the table.
    Table(Table),
}

/// What a template does to the text of a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Lower,
    Upper,
    Log2,
    Times(i64),
    Over(i64),
    Plus(i64),
    /// The entry in the hole's table.
    Lookup,
}

impl Function {
    /// The usual functions that turn `old` into `new`: a logarithm, a change of unit such as bits
    /// to bytes, or a step of 1.
    pub fn between(old: i64, new: i64) -> Vec<Self> {
        let log2 = u64::try_from(old).ok().filter(|old| old.is_power_of_two()).map(u64::ilog2);
        let mut found = Vec::from_iter((log2.map(i64::from) == Some(new)).then_some(Self::Log2));
        for factor in [8, 4, 2] {
            found.extend((old.checked_mul(factor) == Some(new)).then_some(Self::Times(factor)));
            found.extend((new.checked_mul(factor) == Some(old)).then_some(Self::Over(factor)));
        }
        found.extend(new.checked_sub(old).filter(|step| step.unsigned_abs() == 1).map(Self::Plus));
        found
    }
}

impl Part {
    pub fn new(gap: Gap, text: &str) -> Self {
        Self { gap, content: Content::Text(text.into()) }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The table whose keys this hole matches.
    pub fn table(&self) -> Option<&Table> {
        match &self.content {
            Content::Hole(_, Shape::Table(table)) => Some(table),
            _ => None,
        }
    }

    /// The template's part that writes what this part of a pattern matched.
    pub fn kept(&self) -> Self {
        match self.content {
            Content::Hole(name, _) => Self { gap: self.gap, content: Content::Use(name, None) },
            _ => self.clone(),
        }
    }
}

impl Name {
    /// The next free name for a hole in `pattern`.
    pub fn next(word: &'static str, pattern: &[Part]) -> Self {
        let numbers = pattern.iter().filter_map(|part| match part.content {
            Content::Hole(Self(other, number), _) if other == word => Some(number + 1),
            _ => None,
        });
        Self(word, numbers.max().unwrap_or(0))
    }
}

impl Shape {
    /// What a hole of this shape is called.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Token => "x",
            Self::Type => "type",
            Self::Value => "value",
            Self::Int | Self::InName(Some(r"\d+")) => "n",
            Self::Argument => "argument",
            Self::Any => "text",
            Self::InName(_) | Self::Quoted | Self::Table(_) => "name",
            Self::OneOf { is_optional: true, .. } => "extra",
            Self::OneOf { .. } => "word",
        }
    }
}

/// How many more brackets of each kind the parts open than close.
pub fn open_brackets(parts: &[Part]) -> [isize; 4] {
    let count = |sign: char| {
        // An angle in a longer token is an arrow, a shift or a redirection.
        let texts = parts.iter().filter_map(Part::text);
        let texts = texts.filter(|text| !"<>".contains(sign) || !text.contains(['-', '&', '=']));
        texts.map(|text| text.matches(sign).count() as isize).sum::<isize>()
    };
    [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']].map(|[open, close]| count(open) - count(close))
}

/// Joins the pieces of text within one token, and drops the gap at the start.
pub fn tidy(parts: &mut Vec<Part>) {
    parts.retain(|part| part.text() != Some(""));
    parts.dedup_by(|later, earlier| match (&mut earlier.content, later.text()) {
        (Content::Text(start), Some(rest)) if later.gap == Gap::Glued => {
            start.push_str(rest);
            true
        }
        _ => false,
    });
    if let Some(first) = parts.first_mut() {
        first.gap = Gap::None;
    }
}
