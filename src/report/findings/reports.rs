//! The reports of a run: the files that `--report` names, and that of `check` on standard output.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use bstr::ByteSlice;
use clap::ValueEnum;

use crate::files::{Census, Input, resolve, with_text};
use crate::report::formats::Report;
use crate::report::text::readable;
use crate::report::{Findings, Format, Hint, Palette, Recorder, Streams, Totals};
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

/// All reports of a run. One that cannot be written does not stop the run, and fails it at the end.
pub struct Reports {
    pub totals: Totals,
    /// How many files have been added.
    added: usize,
    recorder: Recorder,
    /// One for each of the recorder's formats.
    open: Vec<(Report, Sink)>,
}

enum Sink {
    StandardOutput,
    File(PathBuf, io::Result<BufWriter<File>>),
}

impl Sink {
    fn write(&mut self, text: &str, streams: &mut Streams) {
        match self {
            Self::StandardOutput => streams.print(text),
            Self::File(_, file) => {
                if let Ok(Err(error)) = file.as_mut().map(|file| file.write_all(text.as_bytes())) {
                    *file = Err(error);
                }
            }
        }
    }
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
        let mut reports = Self {
            totals: Totals::new(rules),
            added: 0,
            recorder: Recorder::default(),
            open: Vec::new(),
        };
        for ReportTarget { format, path } in targets {
            let file = File::create(path).with_context(|| failure(path))?;
            reports.open(
                *format,
                Palette::default(),
                Sink::File(path.clone(), Ok(BufWriter::new(file))),
            );
        }
        Ok(reports)
    }

    /// Adds a report on standard output.
    pub fn print_as(&mut self, format: Format) {
        self.open(format, Palette::of(&io::stdout()), Sink::StandardOutput);
    }

    fn open(&mut self, format: Format, palette: Palette, sink: Sink) {
        self.recorder.formats.push((format, palette));
        self.open.push((Report::new(format), sink));
    }

    /// `is_written` says that the run makes its changes, so that they count as fixed.
    pub fn recorder(&self, is_written: bool) -> Recorder {
        Recorder { is_written, ..self.recorder.clone() }
    }

    /// Takes a file that was read, with what the `recorder` made of its issues.
    pub fn add(
        &mut self,
        file: (&Job, &Input),
        recorder: &Recorder,
        findings: Findings,
        streams: &mut Streams,
    ) -> Result<()> {
        self.totals.files += usize::from(!file.0.passes_over(file.1));
        self.added += 1;
        let number = self.added;
        recorder.pour(file, findings, |batch| {
            self.totals.add(&batch.file, number);
            for ((report, sink), entries) in self.open.iter_mut().zip(&batch.entries) {
                report.add(entries).iter().for_each(|text| sink.write(text, streams));
            }
            self.goes_on(streams)
        })
    }

    /// Prints `error`, and keeps it for the reports.
    pub fn fail(&mut self, error: &anyhow::Error, streams: &mut Streams) {
        streams.error(error);
        self.totals.errors.push(format!("{error:#}"));
    }

    /// Like `fail`, for an error in one file of the `job`.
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

    /// Breaks if standard output has lost its reader, and there is no file to finish.
    pub fn goes_on(&self, streams: &Streams) -> ControlFlow<()> {
        let has_file = self.open.iter().any(|(_, sink)| matches!(sink, Sink::File(..)));
        if has_file || !streams.is_output_lost() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    /// Closes every report, and returns the first failure.
    pub fn finish(&mut self, streams: &mut Streams) -> Result<()> {
        let mut finished = Ok(());
        for (report, mut sink) in self.open.drain(..) {
            sink.write(&report.close(&self.totals), streams);
            if let Sink::File(path, file) = sink {
                finished = finished
                    .and(file.and_then(|mut file| file.flush()).with_context(|| failure(&path)));
            }
        }
        finished
    }
}

/// Would a report at `path` overwrite a test, a rule or the settings? Overwriting an earlier report
/// is fine.
fn holds_work(path: &Path) -> bool {
    let Some(path) = resolve(path).ok().filter(|path| path.is_file()) else { return false };
    let is_work_by_name = match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => true,
        // A `.txt` file is more often a report than a test.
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
