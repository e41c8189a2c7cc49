//! Formats the issues of a file for all reports of a run, on any thread.

use std::ops::ControlFlow;

use anyhow::Result;
use itertools::Itertools;

use super::{FileRecords, Record, State};
use crate::engine::Issues;
use crate::files::Input;
use crate::report::{Format, Palette};
use crate::workspace::Job;

/// How many records are formatted at a time. Their text can be many times the size of their file.
const BATCH_SIZE: usize = 512;

#[derive(Clone, Default)]
pub struct Recorder {
    pub(super) formats: Vec<(Format, Palette)>,
    /// The changes are made, and not only proposed.
    pub(super) is_written: bool,
}

/// The issues of one file, on their way to the reports.
#[derive(Default)]
pub enum Findings {
    #[default]
    None,
    Few(Batch),
    /// Too many to format at once. They are formatted while they are written, which needs the
    /// file's text.
    Many(Issues, Vec<u8>),
}

pub struct Batch {
    pub(super) file: FileRecords,
    /// The formatted records, once for each of the recorder's formats.
    pub(super) entries: Vec<String>,
}

impl Recorder {
    pub fn is_needed(&self) -> bool {
        !self.formats.is_empty()
    }

    /// Does any report list the remnants one by one?
    pub fn lists_remnants(&self) -> bool {
        self.formats.iter().any(|(format, _)| matches!(format, Format::Json | Format::Sarif))
    }

    /// `issues` lie in `text`.
    pub fn findings(&self, job: &Job, input: &Input, text: &[u8], issues: Issues) -> Findings {
        match issues.len() {
            0 => Findings::None,
            1..=BATCH_SIZE => {
                let file = self.file(job, input, Record::of(issues, text, job.engine.rules()));
                Findings::Few(Batch { entries: self.entries(&file), file })
            }
            _ => Findings::Many(issues, text.to_vec()),
        }
    }

    /// Hands `findings` to `take`, batch by batch.
    pub(super) fn pour(
        &self,
        (job, input): (&Job, &Input),
        findings: Findings,
        mut take: impl FnMut(Batch) -> ControlFlow<()>,
    ) -> Result<()> {
        let (issues, text) = match findings {
            Findings::None => return Ok(()),
            Findings::Few(batch) => {
                let _ = take(batch);
                return Ok(());
            }
            Findings::Many(issues, text) => (issues, text),
        };
        let chunks = Record::stream(issues, &text, job.engine.rules()).chunks(BATCH_SIZE);
        let files = chunks.into_iter().map(|records| self.file(job, input, records.collect()));
        let mut poured = Ok(());
        job.workspace.workers.finish_in_order(
            files,
            |file| Ok(self.entries(file)),
            |file, entries| match entries {
                Ok(entries) => take(Batch { file, entries }),
                Err(error) => {
                    poured = Err(error);
                    ControlFlow::Break(())
                }
            },
        )?;
        poured
    }

    fn file(&self, job: &Job, input: &Input, mut records: Vec<Record>) -> FileRecords {
        for record in
            records.iter_mut().filter(|record| record.state == State::Fixable && self.is_written)
        {
            record.state = State::Fixed;
        }
        let name = job.workspace.tree.name(&input.path).into_owned();
        FileRecords { name, shown: job.shown(input), records }
    }

    fn entries(&self, file: &FileRecords) -> Vec<String> {
        self.formats.iter().map(|(format, palette)| format.entries(file, *palette)).collect()
    }
}
