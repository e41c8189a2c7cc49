//! The kinds of file, the languages in them, and the regions of a test.

use std::ops::BitOr;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Ir,
    Mir,
    Asm,
    Mlir,
    TableGen,
    Cpp,
    /// Output in none of the known languages, such as a dump of debug information.
    Other,
}

impl Language {
    /// That of the tests in which it is read: as their code, or else as their output.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Ir | Self::Asm | Self::Mlir | Self::Other => "ll",
            Self::Mir => "mir",
            Self::TableGen => "td",
            Self::Cpp => "cpp",
        }
    }

    pub fn dialect(self) -> Dialect {
        match self {
            Self::Ir | Self::Mir | Self::Asm | Self::Mlir | Self::Other => Dialect::Ir,
            Self::TableGen => Dialect::TableGen,
            Self::Cpp => Dialect::Cpp,
        }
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
    TableGen,
    Cpp,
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

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Languages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Ir,
    Mir,
    TableGen,
    Cpp,
    /// A test whose own text is not read: only its RUN lines, CHECK lines and split-file parts are.
    Other,
}

impl FileKind {
    /// The kind that the extension of `path` stands for, if it is one that tests have.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "ll" => Self::Ir,
            "mir" => Self::Mir,
            "td" => Self::TableGen,
            "c" | "cc" | "cpp" | "cxx" | "cppm" | "h" | "hh" | "hpp" | "hxx" | "cu" | "hip"
            | "cl" | "clcpp" | "hlsl" | "m" | "mm" | "inc" | "def" => Self::Cpp,
            "s" | "S" | "test" | "txt" | "mlir" => Self::Other,
            _ => return None,
        })
    }

    pub fn language(self) -> Option<Language> {
        match self {
            Self::Ir => Some(Language::Ir),
            Self::Mir => Some(Language::Mir),
            Self::TableGen => Some(Language::TableGen),
            Self::Cpp => Some(Language::Cpp),
            Self::Other => None,
        }
    }
}
