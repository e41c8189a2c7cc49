//! The report of a run, in the formats that people and CI systems read.
//!
//! A report is written as the files come in: an opening, entries for each file, and a closing.
//! Only counts and a few samples are kept, so its memory does not grow with the tree.

mod github;
mod json;
mod junit;
mod markdown;
pub(super) mod plain;
mod sarif;

use std::path::Path;

use clap::ValueEnum;
use itertools::Itertools;

use super::{FileRecords, Palette, Totals};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Each finding with its source line and fix
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, with a test case for each rule
    Junit,
    /// A table of the rules with their first findings, for a comment or a job summary
    Markdown,
}

impl Format {
    /// The format that the extension of `file` stands for.
    pub fn of_file(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_str()? {
            "json" => Self::Json,
            "sarif" => Self::Sarif,
            "xml" => Self::Junit,
            "md" => Self::Markdown,
            "log" => Self::Text,
            _ => return None,
        })
    }

    /// Does `text` start as a report of some format does?
    pub fn may_have_written(text: &[u8]) -> bool {
        let starts = ["error[", "fixed[", "note[", "::error", "::notice", "<?xml", "## llfix"];
        let mut starts = starts.into_iter().chain([json::OPENING, sarif::OPENING]);
        text.is_empty() || starts.any(|start| text.starts_with(start.as_bytes()))
    }

    /// What a report says about one file. It can be made on any thread.
    pub fn entries(self, file: &FileRecords, palette: Palette) -> String {
        let (records, separator) = (file.records.iter(), self.separator());
        match self {
            Self::Text => records.map(|record| plain::entry(file, record, palette)).join(separator),
            Self::Json => records.map(|record| json::entry(file, record)).join(separator),
            Self::Github => records.map(|record| github::entry(file, record)).join(separator),
            Self::Sarif => records.map(|record| sarif::entry(file, record)).join(separator),
            Self::Junit | Self::Markdown => String::new(),
        }
    }

    fn separator(self) -> &'static str {
        if self.opening().is_empty() { "" } else { ",\n" }
    }

    fn opening(self) -> &'static str {
        match self {
            Self::Json => json::OPENING,
            Self::Sarif => sarif::OPENING,
            _ => "",
        }
    }
}

/// Joins the entries of one report. Its methods return the text to write next.
#[derive(Debug)]
pub struct Report {
    format: Format,
    is_open: bool,
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, is_open: false }
    }

    /// Returns the separator and `entries` apart, to avoid copying the entries of a large file.
    pub fn add<'e>(&mut self, entries: &'e str) -> [&'e str; 2] {
        if entries.is_empty() {
            return ["", ""];
        }
        let lead = if self.is_open { self.format.separator() } else { self.format.opening() };
        self.is_open = true;
        [lead, entries]
    }

    pub fn close(self, totals: &Totals) -> String {
        let opening = if self.is_open { "" } else { self.format.opening() };
        let closing = match self.format {
            Format::Text => plain::closing(totals),
            Format::Json => json::closing(totals),
            Format::Github => github::closing(totals),
            Format::Sarif => sarif::closing(totals),
            Format::Junit => junit::document(totals),
            Format::Markdown => markdown::document(totals),
        };
        format!("{opening}{closing}")
    }
}
