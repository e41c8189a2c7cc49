//! The output that `diff` and `apply` share: patches on one stream, all else on the other.

use std::ops::ControlFlow;

use anyhow::{Result, anyhow};

use super::Status;
use super::reports::Reports;
use super::run::Run;
use crate::engine::Outcome;
use crate::files::{Input, Workers, interrupt};
use crate::report::{
    Diagnostic, FileRecords, Layout, Patches, Piece, Streams, Summary, Tally, verdict,
};
use crate::verify::Verdict;

/// All that is to be said about one file. It is made on any thread.
#[derive(Default)]
pub struct FileReport {
    pieces: Vec<Piece>,
    diagnostics: Vec<Diagnostic>,
    tally: Tally,
    records: FileRecords,
}

impl FileReport {
    pub fn new(run: &Run, layout: &Layout, input: &Input, old: &[u8], outcome: &Outcome) -> Self {
        if outcome.text.is_none() && outcome.findings.is_empty() && !outcome.keeps_old_input {
            return Self::default();
        }
        let is_wanted = !run.site.reports.is_empty();
        let issues = if is_wanted { outcome.issues(old, run.engine.rules()) } else { Vec::new() };
        Self {
            records: run.records(input, old, issues),
            pieces: layout.pieces(&run.site.tree, input, old, outcome),
            diagnostics: Diagnostic::locate(old, &outcome.findings),
            tally: Tally::of(outcome, run.engine.rules()),
        }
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
    pub reports: Reports,
}

impl<'r> Printer<'r> {
    pub fn new(
        run: &'r Run,
        mode: Mode,
        patches: Patches,
        streams: &'r mut Streams,
    ) -> Result<Self> {
        let mut reports = Reports::create(&run.site.reports, run.engine.rules())?;
        for error in &run.listing.errors {
            reports.fail(&anyhow!("{error}"), streams);
        }
        let summary = Summary { failed: run.listing.errors.len(), ..Summary::default() };
        Ok(Self { run, streams, mode, patches, summary, reports })
    }

    /// How a [`FileReport`] for this printer is made.
    pub fn layout(&self) -> Layout {
        self.patches.layout()
    }

    /// Takes what `work` reports for each file of the run.
    pub fn take_all(
        &mut self,
        workers: Workers,
        work: impl Fn(&Input) -> Result<FileReport> + Sync,
    ) -> Result<()> {
        let inputs = &self.run.listing.inputs;
        // A patch that scrolls by shows progress itself, and a bar would garble it.
        if !self.patches.is_streamed() || Streams::prints_to_file() {
            self.streams.begin("Rewriting", inputs.len());
        }
        workers.in_order(inputs, work, |input, report| {
            self.take(input, report);
            self.streams.advance(1);
            if self.mode == Mode::Preview && self.reports.has_no_reader(self.streams) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        self.streams.end();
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

    fn print(&mut self, input: &Input, mut report: FileReport) -> Result<()> {
        if self.mode == Mode::Write {
            report.records.mark_fixed();
        }
        self.reports.add(&report.records);
        self.summary.tally.add(report.tally);
        if !report.pieces.is_empty() {
            self.patches.add(&self.run.site.tree.name(&input.path), report.pieces, self.streams)?;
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
        let Self { run, streams, mode, patches, summary, mut reports } = self;
        let tests = verdict.map_or(&[][..], |verdict| &verdict.tests);
        reports.totals.tests =
            tests.iter().map(|test| verdict::record(test, &run.site.tree)).collect();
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
        streams.say(verdict::failures(tests, &run.site.tree, streams.palette));
        streams.say(summary.render(run.engine.rules(), verb, streams.palette));
        if let Some(verdict) = verdict {
            streams.say(verdict::closing(verdict));
        }
        if interrupt::is_pending() {
            streams.note("interrupted: each file is wholly old or wholly new, and a second run does the rest");
        } else if summary.tally.changed == 0 && status == Status::Clean {
            Summary::hints(&run.listing).iter().for_each(|hint| streams.hint(hint));
        }
        reported.map(|()| status)
    }
}
