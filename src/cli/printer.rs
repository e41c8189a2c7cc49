//! The output that `diff` and `apply` share: patches on one stream, all else on the other.

use std::ops::ControlFlow;

use anyhow::Result;

use super::Status;
use super::reports::Reports;
use super::run::Run;
use crate::engine::Outcome;
use crate::files::{Census, Input, Listing, Workers, interrupt};
use crate::report::{
    Diagnostic, FileRecords, Layout, Patches, Piece, Streams, Summary, Tally, verdict,
};
use crate::rule::Rule;
use crate::verify::Verdict;

/// All that is to be said about one file, which for most is nothing. It is made on any thread.
pub struct FileReport(Option<Box<News>>);

struct News {
    pieces: Vec<Piece>,
    diagnostics: Vec<Diagnostic>,
    tally: Tally,
    records: FileRecords,
}

impl FileReport {
    pub fn new(run: &Run, layout: &Layout, input: &Input, old: &[u8], outcome: &Outcome) -> Self {
        if outcome.text.is_none() && outcome.findings.is_empty() && !outcome.keeps_old_input {
            return Self(None);
        }
        let is_wanted = !run.workspace.reports.is_empty();
        let issues = if is_wanted { outcome.issues(old, run.engine.rules()) } else { Vec::new() };
        Self(Some(Box::new(News {
            records: run.records(input, old, issues),
            pieces: layout.pieces(&run.workspace.tree, input, old, outcome),
            diagnostics: Diagnostic::locate(old, &outcome.findings),
            tally: Tally::of(outcome, run.engine.rules()),
        })))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Preview,
    Write,
}

pub struct Printer<'r> {
    run: &'r Run,
    pub streams: &'r mut Streams,
    mode: Mode,
    patches: Patches,
    summary: Summary,
    census: Census,
    pub reports: Reports,
}

impl<'r> Printer<'r> {
    pub fn new(
        run: &'r Run,
        mode: Mode,
        patches: Patches,
        streams: &'r mut Streams,
    ) -> Result<Self> {
        let reports = Reports::create(&run.workspace.reports, run.engine.rules())?;
        let (summary, census) = Default::default();
        Ok(Self { run, streams, mode, patches, summary, census, reports })
    }

    /// How a [`FileReport`] for this printer is made.
    pub fn layout(&self) -> Layout {
        self.patches.layout()
    }

    /// Takes what `work` reports for each file of the `listing`.
    pub fn take_all(
        &mut self,
        mut listing: Listing,
        workers: Workers,
        work: impl Fn(&Input) -> Result<FileReport> + Sync,
    ) -> Result<()> {
        // A patch that scrolls by shows progress itself, and a bar would garble it.
        if Streams::is_watched() && (!self.patches.is_streamed() || Streams::prints_to_file()) {
            self.streams.begin("Rewriting", listing.complete().len());
        }
        workers.in_order(&mut listing, work, |input, report| {
            self.take(&input, report);
            self.streams.advance(1);
            if self.mode == Mode::Preview && self.reports.has_no_reader(self.streams) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        self.streams.end();
        self.reports.fail_folders(&listing.census, self.streams);
        self.summary.failed += listing.census.errors.len();
        self.census = listing.census;
        Ok(())
    }

    /// Files come in the order of the listing.
    fn take(&mut self, input: &Input, report: Result<FileReport>) {
        self.summary.searched += 1;
        if let Err(error) = report.and_then(|report| self.print(input, report)) {
            self.fail(input, error);
        }
    }

    fn fail(&mut self, input: &Input, error: anyhow::Error) {
        self.summary.failed += 1;
        self.reports.fail(&self.run.blame(input, error), self.streams);
    }

    fn print(&mut self, input: &Input, FileReport(news): FileReport) -> Result<()> {
        let Some(mut report) = news else {
            self.reports.totals.files += 1;
            return Ok(());
        };
        if self.mode == Mode::Write {
            report.records.mark_fixed();
        }
        self.reports.add(&report.records);
        self.summary.tally.add(report.tally);
        if !report.pieces.is_empty() {
            self.patches.add(
                &self.run.workspace.tree.name(&input.path),
                report.pieces,
                self.streams,
            )?;
        }
        if !report.diagnostics.is_empty() {
            let (path, palette) = (self.run.shown(input), self.streams.palette);
            let lines =
                report.diagnostics.iter().map(|diagnostic| diagnostic.brief(&path, palette));
            self.streams.say(lines.collect::<String>());
        }
        Ok(())
    }

    /// Prints the diffstat and the summary.
    pub fn finish(self) -> Result<Status> {
        self.finish_with(None)
    }

    /// The same, and what lit made of the changes.
    pub fn finish_with(self, verdict: Option<&Verdict>) -> Result<Status> {
        let Self { run, streams, mode, patches, summary, census, mut reports } = self;
        let tests = verdict.map_or(&[][..], |verdict| &verdict.tests);
        reports.totals.tests =
            tests.iter().map(|test| verdict::record(test, &run.workspace.tree)).collect();
        let reported = reports.finish();
        let is_pending = mode == Mode::Preview && summary.tally.changed > 0;
        let is_left =
            summary.tally.left() > 0 || tests.iter().any(|test| test.standing.is_failure());
        let status = Status::of(is_pending || is_left, summary.failed > 0);
        // After `| head`, the counts of half a preview would only mislead.
        if mode == Mode::Preview && streams.is_output_lost() {
            return reported.map(|()| status);
        }
        patches.finish(run.engine.rules(), streams)?;
        let verb = if mode == Mode::Preview { "to change" } else { "changed" };
        streams.say(verdict::failures(tests, &run.workspace.tree, streams.palette));
        streams.say(summary.render(run.engine.rules(), verb, streams.palette));
        if let Some(verdict) = verdict {
            streams.say(verdict::closing(verdict));
        }
        if interrupt::is_pending() {
            streams.note("interrupted: each file is wholly old or wholly new, and a second run does the rest");
        } else if summary.tally.changed == 0 && status == Status::Clean {
            Summary::hints(&census).iter().for_each(|hint| streams.hint(hint));
            if census.inputs > 0 && run.engine.rules().iter().any(Rule::is_one_off) {
                streams.hint(
                    "part of a token takes --regex, and RUN lines, strings and comments take --in",
                );
            }
        }
        reported.map(|()| status)
    }
}
