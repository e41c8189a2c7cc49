//! Prints the pieces of all files, section by section, each section with its diffstat.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::diffstat::diffstat;
use super::layout::{Detail, Layout, Piece, Section};
use super::patch::LineCounts;
use super::streams::Streams;
use super::style::Palette;
use super::text::{git_quoted, one_line};
use crate::files::{Spool, Stored};
use crate::rule::Rule;

pub struct Patches {
    layout: Layout,
    /// Holds the patches that cannot be printed as they come.
    spool: Option<Spool>,
    sections: BTreeMap<Section, Vec<Entry>>,
}

struct Entry {
    name: Vec<u8>,
    lines: LineCounts,
    text: Option<Stored>,
}

impl Patches {
    pub fn new(layout: Layout) -> Result<Self> {
        let spool =
            (layout.detail == Detail::Patch && layout.split.is_some()).then(Spool::temporary);
        let spool = spool.transpose().context("cannot create a temporary file")?;
        Ok(Self { layout, spool, sections: BTreeMap::new() })
    }

    /// Does each patch go to standard output as soon as it is added?
    pub fn is_streamed(&self) -> bool {
        self.layout.detail == Detail::Patch && self.spool.is_none()
    }

    /// Takes the pieces of the file `name`. Files come in the order of their names.
    pub fn add(&mut self, name: &[u8], pieces: Vec<Piece>, streams: &mut Streams) -> Result<()> {
        for Piece { section, text, lines } in pieces {
            let stored = self.spool.as_mut().map(|spool| spool.store(&text)).transpose();
            let stored = stored.context("cannot keep the patch in a temporary file")?;
            if stored.is_none() {
                streams.print(&text);
            }
            let entry = Entry { name: name.to_vec(), lines, text: stored };
            self.sections.entry(section).or_default().push(entry);
        }
        Ok(())
    }

    /// Prints all that is not printed yet.
    pub fn finish(mut self, rules: &[Rule], streams: &mut Streams) -> Result<()> {
        let Layout { detail, palette, .. } = self.layout;
        for (index, (section, entries)) in self.sections.iter().enumerate() {
            if let Some(title) = title(section, rules) {
                let (gap, style) = (if index > 0 { "\n" } else { "" }, palette.warning);
                streams.print(format!("{gap}{style}# {}{style:#}\n", one_line(&title)));
            }
            for text in texts(&mut self.spool, entries) {
                streams.print(text?);
            }
            if detail == Detail::Patch {
                streams.print("\n");
            }
            streams.print(stat(entries, Streams::width(), palette));
        }
        Ok(())
    }
}

fn title(section: &Section, rules: &[Rule]) -> Option<String> {
    match section {
        Section::Whole => None,
        Section::Rule(index) => Some(format!("{}: {}", rules[*index].id, rules[*index].summary)),
        Section::Folder(folder) => Some(git_quoted(folder)),
    }
}

fn texts(spool: &mut Option<Spool>, entries: &[Entry]) -> impl Iterator<Item = Result<Vec<u8>>> {
    let fetched = entries.iter().filter_map(|entry| Some(spool.as_mut()?.fetch(entry.text?)));
    fetched.map(|text| text.context("cannot read the patch back from its temporary file"))
}

fn stat(entries: &[Entry], width: usize, palette: Palette) -> String {
    let files: Vec<_> = entries.iter().map(|entry| (&entry.name[..], entry.lines)).collect();
    diffstat(&files, width, palette)
}
