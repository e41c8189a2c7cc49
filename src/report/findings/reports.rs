//! The files that `--report` names.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use bstr::ByteSlice;
use clap::ValueEnum;

use crate::files::{Census, Input, resolve, with_text};
use crate::report::text::readable;
use crate::report::{FileRecords, Format, Hint, Palette, Report, Streams, Totals};
use crate::rule::Rule;
use crate::syntax::Language;
use crate::workspace::Job;

#[derive(Clone, Debug)]
pub struct ReportTarget {
    format: Format,
    pub path: PathBuf,
}

impl FromStr for ReportTarget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = text.split_once('=').and_then(|(format, path)| {
            Some(Self { format: Format::from_str(format, true).ok()?, path: path.into() })
        });
        let by_extension =
            || Some(Self { format: Format::of_file(text.as_ref())?, path: text.into() });
        named.or_else(by_extension).ok_or(
            "end the name in .json, .sarif, .xml, .md or .log, or put the format before it, \
             as in github=FILE",
        )
    }
}

/// A report that cannot be written does not stop the run, and fails it at the end.
pub struct Reports {
    pub totals: Totals,
    open: Vec<(PathBuf, Report, io::Result<BufWriter<File>>)>,
}

impl Reports {
    /// Creates the files at once, so that a bad name fails before any test is written.
    pub fn create<'r>(
        targets: &[ReportTarget],
        rules: impl IntoIterator<Item = &'r Rule>,
    ) -> Result<Self> {
        if let Some(target) = targets.iter().find(|target| holds_work(&target.path)) {
            bail!(Hint::new(
                format!(
                    "{}: it holds a test or rules, and is not overwritten",
                    readable(&target.path)
                ),
                "give the report another name"
            ));
        }
        let open = targets.iter().map(|ReportTarget { format, path }| {
            let file = File::create(path).with_context(|| failure(path))?;
            Ok((path.clone(), Report::new(*format), Ok(BufWriter::new(file))))
        });
        Ok(Self { totals: Totals::new(rules), open: open.collect::<Result<_>>()? })
    }

    pub fn add(&mut self, file: &FileRecords) {
        self.totals.add(file);
        for (_, report, sink) in &mut self.open {
            for text in report.add(&report.format.entries(file, Palette::default())) {
                if let Ok(Err(error)) = sink.as_mut().map(|file| file.write_all(text.as_bytes())) {
                    *sink = Err(error);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Says `error`, and keeps it for the reports.
    pub fn fail(&mut self, error: &anyhow::Error, streams: &mut Streams) {
        streams.error(error);
        self.totals.errors.push(format!("{error:#}"));
    }

    /// The same for an error that cost one file of the `job`.
    pub fn fail_file(
        &mut self,
        job: &Job,
        input: &Input,
        error: anyhow::Error,
        streams: &mut Streams,
    ) {
        self.totals.failed_files += 1;
        self.fail(&job.blame(input, error), streams);
    }

    pub fn fail_folders(&mut self, census: &Census, streams: &mut Streams) {
        census.errors.iter().for_each(|error| self.fail(&anyhow!("{error}"), streams));
    }

    /// Is there no report to finish, and no reader of standard output left?
    pub fn has_no_reader(&self, streams: &Streams) -> bool {
        self.open.is_empty() && streams.is_output_lost()
    }

    pub fn finish(&mut self) -> Result<()> {
        for (path, report, sink) in self.open.drain(..) {
            let written = sink.and_then(|mut file| {
                file.write_all(report.close(&self.totals).as_bytes())?;
                file.flush()
            });
            written.with_context(|| failure(&path))?;
        }
        Ok(())
    }
}

/// Would a report at `path` destroy a test, a rule or the settings? An earlier report may go.
fn holds_work(path: &Path) -> bool {
    let Some(path) = resolve(path).ok().filter(|path| path.is_file()) else { return false };
    let is_work_by_name = match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => true,
        // Reports get this name more often than tests do.
        Some("txt") => false,
        _ => Language::of(&path).is_some(),
    };
    let is_work = |text: &[u8]| {
        !Format::may_have_written(text) && (is_work_by_name || text.contains_str("RUN:"))
    };
    with_text(&path, is_work).unwrap_or(false)
}

fn failure(path: &Path) -> String {
    format!("{}: cannot write the report", readable(path))
}
