//! The languages of a test, and its regions.
//!
//! A language is a folder with a [`Description`], a lexer and a [`Grammar`]. To add one, give it a
//! variant of [`Language`] and of [`Dialect`]; the compiler then asks for each of the three.

use std::ops::BitOr;
use std::path::Path;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;
use serde::{Deserialize, Serialize};

use super::lexer::Grammar;
use super::{Kind, Part, Tokens, asm, cpp, ir, mlir, tablegen};
use crate::edit::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Ir,
    Mir,
    Asm,
    Mlir,
    TableGen,
    Cpp,
    /// Output in none of the known languages, such as a dump of debug information. Of a file in
    /// this language, only the RUN lines, CHECK lines and split-file parts are read.
    Other,
}

/// A string or a comment within code, to which the code's syntax does not apply.
pub(super) type Island = (Kind, Span);

/// How the files of one language are found and read.
pub(super) struct Description {
    /// The first is the default for a rule's examples.
    pub extensions: &'static [&'static str],
    pub dialect: Dialect,
    /// Files in this language may be a project's own source code, and not tests.
    pub is_source: bool,
    /// What an unknown tool is assumed to print, in a test in this language.
    pub assumed_output: Languages,
    /// At most two. Empty where any sign may start a comment.
    pub comment_signs: &'static [&'static str],
    /// A part's strings and comments, in order. It may leave out the comments that `line_comment`
    /// finds.
    pub islands: fn(&[u8], &Part) -> Vec<Island>,
    /// Where a comment starts within the span. The span ends at a line end and holds no island.
    pub line_comment: fn(&[u8], Span) -> Option<usize>,
    /// Appends the tokens of at least the statements that touch the lines of the span, but none
    /// before the given offset. Returns the offset at which they end.
    pub lex_statements: fn(&Part, Span, usize, &mut Tokens) -> usize,
}

const OTHER: Description = Description {
    extensions: &["test", "txt"],
    dialect: Dialect::Ir,
    is_source: false,
    assumed_output: Languages::OTHER,
    comment_signs: &[],
    islands: |_, _| Vec::new(),
    line_comment: |_, _| None,
    lex_statements: |part, _, _, _| part.span.end,
};

impl Language {
    pub const ALL: [Self; 7] =
        [Self::Ir, Self::Mir, Self::Asm, Self::Mlir, Self::TableGen, Self::Cpp, Self::Other];

    pub(super) const fn description(self) -> &'static Description {
        match self {
            Self::Ir => &ir::description::IR,
            Self::Mir => &ir::description::MIR,
            Self::Asm => &asm::DESCRIPTION,
            Self::Mlir => &mlir::DESCRIPTION,
            Self::TableGen => &tablegen::DESCRIPTION,
            Self::Cpp => &cpp::DESCRIPTION,
            Self::Other => &OTHER,
        }
    }

    /// The language that the extension of `path` stands for, if it is one that tests have.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        Self::ALL.into_iter().find(|one| one.extensions().contains(&extension))
    }

    pub fn extensions(self) -> &'static [&'static str] {
        self.description().extensions
    }

    /// The extension of an example that names no path. Assembly and other output are most often
    /// checked in a test of IR.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Asm | Self::Other => Self::Ir.extension(),
            _ => self.extensions()[0],
        }
    }

    pub fn dialect(self) -> Dialect {
        self.description().dialect
    }

    /// May files in this language be a project's own source code? One-off rules then change only
    /// the files that the user names.
    pub fn is_source(self) -> bool {
        self.description().is_source
    }

    /// What an unknown tool is assumed to print, in a test in this language.
    pub fn assumed_output(self) -> Languages {
        self.description().assumed_output
    }
}

impl FromStr for Language {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        Self::deserialize(name.into_deserializer())
    }
}

/// Languages whose tokens look alike share a dialect, and a pattern serves them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Ir,
    Asm,
    Mlir,
    TableGen,
    Cpp,
}

impl Dialect {
    #[inline]
    pub(super) const fn grammar(self) -> &'static Grammar {
        match self {
            Self::Ir => &ir::description::GRAMMAR,
            Self::Asm => &asm::GRAMMAR,
            Self::Mlir => &mlir::GRAMMAR,
            Self::TableGen => &tablegen::GRAMMAR,
            Self::Cpp => &cpp::GRAMMAR,
        }
    }
}

/// A set of languages: one CHECK prefix can serve several tools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Languages(u8);

impl Languages {
    pub const NONE: Self = Self(0);
    pub const IR: Self = Self::only(Language::Ir);
    pub const MIR: Self = Self::only(Language::Mir);
    pub const ASM: Self = Self::only(Language::Asm);
    pub const MLIR: Self = Self::only(Language::Mlir);
    pub const OTHER: Self = Self::only(Language::Other);
    pub const ALL: Self = Self(u8::MAX);

    pub const fn only(language: Language) -> Self {
        Self(1 << language as u8)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Language> {
        Language::ALL.into_iter().filter(move |language| self.meets(Self::only(*language)))
    }
}

impl BitOr for Languages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

impl FromIterator<Language> for Languages {
    fn from_iter<I: IntoIterator<Item = Language>>(languages: I) -> Self {
        languages.into_iter().map(Self::only).fold(Self::NONE, Self::and)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Region {
    Code,
    /// The pattern of a FileCheck directive, or of `--implicit-check-not`.
    Check,
    Comment,
    /// What follows `RUN:` or another of lit's keywords.
    Run,
    /// What lies between the quotes of a string in code.
    String,
}

impl FromStr for Region {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        Self::deserialize(name.into_deserializer())
    }
}
