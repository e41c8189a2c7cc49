//! Standard output, standard error, and the progress bar that shares the terminal with them.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::hint;
use super::style::Palette;
use super::text::one_line;
use crate::files::platform;

/// The progress bar appears only after this long.
const PATIENCE: Duration = Duration::from_millis(300);
const BUFFER_SIZE: usize = 256 << 10;

/// Printing never fails here: a lost stream must not stop files from being written.
pub struct Streams {
    stdout: BufWriter<Stdout>,
    /// Why standard output takes no more.
    lost: Option<io::Error>,
    progress: Option<(ProgressBar, Instant)>,
    /// The colours of standard error.
    pub palette: Palette,
}

impl Default for Streams {
    fn default() -> Self {
        platform::widen_pipe(4 * BUFFER_SIZE);
        Self {
            stdout: BufWriter::with_capacity(BUFFER_SIZE, io::stdout()),
            lost: None,
            progress: None,
            palette: Palette::of(&io::stderr()),
        }
    }
}

impl Streams {
    /// The columns of standard output.
    pub fn width() -> usize {
        console::Term::stdout().size().1.into()
    }

    /// Is standard output a regular file? A pipe does not count, since it may lead to a pager.
    pub fn prints_to_file() -> bool {
        let stdout = same_file::Handle::stdout().and_then(|stdout| stdout.as_file().metadata());
        stdout.is_ok_and(|stdout| stdout.is_file())
    }

    /// Is a person there to see a progress bar?
    pub fn is_watched() -> bool {
        io::stderr().is_terminal()
    }

    pub fn print(&mut self, bytes: impl AsRef<[u8]>) {
        if self.lost.is_none() {
            self.lost = self.stdout.write_all(bytes.as_ref()).err();
        }
    }

    pub fn is_output_lost(&self) -> bool {
        self.lost.is_some()
    }

    /// Flushes, and fails if output was lost. A closed pipe, as after `| head`, is no error.
    pub fn finish(&mut self) -> Result<()> {
        self.flush();
        match self.lost.take() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(error).context("cannot write to standard output")
            }
            _ => Ok(()),
        }
    }

    fn flush(&mut self) {
        if self.lost.is_none() {
            self.lost = self.stdout.flush().err();
        }
    }

    /// Writes whole lines to standard error, after all that was printed.
    pub fn say(&mut self, lines: impl AsRef<[u8]>) {
        self.flush();
        let write = || drop(io::stderr().write_all(lines.as_ref()));
        match &self.progress {
            Some((bar, _)) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn note(&mut self, message: impl Display) {
        self.labelled("note", self.palette.note, message);
    }

    pub fn warn(&mut self, message: impl Display) {
        self.labelled("warning", self.palette.warning, message);
    }

    pub fn hint(&mut self, message: impl Display) {
        self.labelled("hint", self.palette.note, message);
    }

    /// Says the error with all its causes, and its hint if it has one.
    pub fn error(&mut self, error: &anyhow::Error) {
        self.labelled("error", self.palette.error, format_args!("{error:#}"));
        if let Some(hint) = hint::about(error) {
            self.hint(hint);
        }
    }

    fn labelled(&mut self, label: &str, style: anstyle::Style, message: impl Display) {
        let lines: Vec<_> = message.to_string().lines().map(one_line).collect();
        self.say(format!("{style}{label}:{style:#} {}\n", lines.join("\n  ")));
    }

    /// Begins a task of `steps` steps. A bar shows if it takes long and a person is watching.
    pub fn begin(&mut self, task: &'static str, steps: usize) {
        self.progress = Self::is_watched().then(|| {
            let style = ProgressStyle::with_template(
                "{msg} [{wide_bar}] {human_pos}/{human_len} {elapsed}",
            );
            let bar =
                ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
                    .with_style(style.expect("the template is valid").progress_chars("=> "))
                    .with_message(task)
                    .with_finish(ProgressFinish::AndClear);
            (bar, Instant::now())
        });
    }

    pub fn advance(&self, steps: usize) {
        if let Some((bar, begun)) = &self.progress {
            if bar.is_hidden() && begun.elapsed() > PATIENCE {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(steps as u64);
        }
    }

    pub fn end(&mut self) {
        self.progress = None;
    }
}
