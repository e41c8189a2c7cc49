//! Prints the patches of all files, section by section, each section with its diffstat.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::diffstat::diffstat;
use super::layout::{Detail, FilePatch, Layout, Section, Split};
use super::series::{Commit, MAIL_WIDTH, Series};
use super::unified::LineCounts;
use crate::files::{Spool, Stored};
use crate::report::Palette;
use crate::report::Streams;
use crate::report::text::{git_quoted, one_line, readable};
use crate::rule::Rule;

pub struct Patches {
    /// What standard output gets.
    screen: Layout,
    series: Option<Series>,
    /// Holds the patches that cannot be printed as they come.
    spool: Option<Spool>,
    /// The sections of each submodule.
    sections: BTreeMap<PathBuf, BTreeMap<Section, Vec<Entry>>>,
}

struct Entry {
    name: Vec<u8>,
    lines: LineCounts,
    rules: Vec<usize>,
    text: Option<Stored>,
    has_crlf: bool,
}

impl Patches {
    /// With a `series`, the patches go there, and standard output gets at most their diffstats.
    pub fn new(mut screen: Layout, series: Option<Series>) -> Result<Self> {
        if series.is_some() {
            screen.detail = screen.detail.min(Detail::Diffstat);
            screen.split.get_or_insert(Split::Rule);
        }
        let is_held =
            series.is_some() || (screen.split.is_some() && screen.detail == Detail::Patch);
        let spool =
            is_held.then(Spool::temporary).transpose().context("cannot create a temporary file")?;
        Ok(Self { screen, series, spool, sections: BTreeMap::new() })
    }

    /// The layout in which callers have to make the patches that they `add`.
    pub fn layout(&self) -> Layout {
        match self.series {
            Some(_) => {
                Layout { detail: Detail::Patch, palette: Palette::default(), ..self.screen.clone() }
            }
            None => self.screen.clone(),
        }
    }

    /// Does each patch go to standard output as soon as it is added?
    pub fn is_streamed(&self) -> bool {
        self.screen.detail == Detail::Patch && self.spool.is_none()
    }

    /// Takes the patches of one file. Files come in the order of their names.
    pub fn add(&mut self, patches: Vec<FilePatch>, streams: &mut Streams) -> Result<()> {
        for FilePatch { submodule, name, section, text, lines, rules } in patches {
            let stored = self.spool.as_mut().map(|spool| spool.store(&text)).transpose();
            let stored = stored.context("cannot keep the patch in a temporary file")?;
            if stored.is_none() {
                streams.print(&text);
            }
            let has_crlf = self.series.is_some() && text.contains_str("\r\n");
            let entry = Entry { name, lines, rules, text: stored, has_crlf };
            self.sections.entry(submodule).or_default().entry(section).or_default().push(entry);
        }
        Ok(())
    }

    /// Prints all that is not printed yet, and writes the series.
    pub fn finish(mut self, rules: &[Rule], streams: &mut Streams) -> Result<()> {
        let Layout { detail, palette, .. } = self.screen;
        let numbered = self.sections.iter().flat_map(|(submodule, sections)| {
            sections
                .iter()
                .zip(1..)
                .map(move |(one, number)| (submodule, (number, sections.len()), one))
        });
        for (index, (submodule, number, (section, entries))) in numbered.enumerate() {
            let mut title = title(section, rules);
            if let Some(series) = &self.series {
                let commit = commit(number, section, entries, rules);
                title = Some(readable(&series.write(
                    submodule,
                    &commit,
                    texts(&mut self.spool, entries),
                )?));
            }
            if detail == Detail::Nothing {
                continue;
            }
            if let Some(title) = title {
                let (gap, style) = (if index > 0 { "\n" } else { "" }, palette.warning);
                streams.print(format!("{gap}{style}# {}{style:#}\n", one_line(&title)));
            }
            if detail == Detail::Patch {
                for text in texts(&mut self.spool, entries) {
                    streams.print(text?);
                }
                streams.print("\n");
            }
            streams.print(stat(entries, Streams::width(), palette));
        }
        if let Some(series) = &self.series {
            let submodules = self.sections.keys().filter(|path| !path.as_os_str().is_empty());
            submodules.for_each(|submodule| streams.note(series.advice_for(submodule)));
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

fn commit<'r>(
    number: (usize, usize),
    section: &Section,
    entries: &[Entry],
    rules: &'r [Rule],
) -> Commit<'r> {
    let fired: BTreeSet<usize> = entries.iter().flat_map(|entry| &entry.rules).copied().collect();
    Commit {
        number,
        folder: match section {
            Section::Folder(folder) => Some(folder.to_str_lossy().into_owned()),
            _ => None,
        },
        rules: fired.into_iter().map(|index| &rules[index]).collect(),
        diffstat: stat(entries, MAIL_WIDTH, Palette::default()),
        has_crlf: entries.iter().any(|entry| entry.has_crlf),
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
