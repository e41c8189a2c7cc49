//! `llfix explain`: how one line is read, and why each rule takes it or not.

use std::io;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, bail};
use clap::{Args, ValueHint};

use super::Status;
use super::shared::RuleArguments;
use crate::report::text::readable;
use crate::report::{Hint, Palette, Streams, explanation};
use crate::workspace::{Error, FileOptions, Job, Workspace};

/// Show how llfix reads a line, and why each rule changes it or not
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The line to explain; FILE:LINE:COLUMN works too
    #[arg(value_name = "FILE:LINE", value_hint = ValueHint::FilePath)]
    place: Place,

    /// Also read files with this extension; repeatable
    #[arg(long = "ext", value_name = "EXTENSION", value_delimiter = ',')]
    extensions: Vec<String>,

    #[command(flatten)]
    rules: RuleArguments,
}

const EXAMPLES: &str = "\
Examples:
  llfix explain test/fold.ll:12
  llfix explain --to 22 test/fold.ll:12
  llfix explain --match 'fsub ${t:type} -0.0' test/fold.ll:12";

#[derive(Clone)]
struct Place {
    file: PathBuf,
    line: usize,
}

impl FromStr for Place {
    type Err = &'static str;

    /// Also takes `FILE:LINE:COLUMN:`, as llfix's own messages start.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let without_number = |text| {
            let (file, line) = str::rsplit_once(text, ':')?;
            Some((file, line.parse().ok()?))
        };
        let last = without_number(text.trim_end_matches(':')).ok_or("expected FILE:LINE")?;
        let (file, line) = without_number(last.0).unwrap_or(last);
        Ok(Self { file: file.into(), line })
    }
}

impl Explain {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let Place { file, line } = self.place;
        let files = FileOptions {
            paths: vec![file.clone()],
            extensions: self.extensions,
            ..FileOptions::default()
        };
        let workspace = Workspace::open(&files)?;
        let job = match workspace.library()?.select(&self.rules.options()) {
            Err(Error::NoRules) => Job::new(workspace, Vec::new()),
            selected => Job::with_selection(workspace, selected?),
        };
        job.warnings.iter().for_each(|warning| streams.warn(warning));
        let mut listing = job.workspace.list();
        let Some(input) = listing.next().filter(|input| input.named) else {
            let (error, hint) = match listing.census.excluded() {
                _ if file.is_dir() => ("it is a folder", "name a file in it"),
                0 => (
                    "no rule reads this kind of file",
                    "pass --ext, or list it in `extensions` of llfix.toml",
                ),
                _ => ("no rule reads it", "`exclude` in llfix.toml covers it"),
            };
            bail!(Hint::new(format!("{}: {error}", readable(&file)), hint));
        };
        let (place, palette) =
            (format!("{}:{line}", job.shown(&input)), Palette::of(&io::stdout()));
        let page = job
            .explain(&input, line, |text, line, of| explanation(&place, text, line, &of, palette));
        streams.print(page.map_err(|error| job.blame(&input, error))?);
        Ok(Status::Clean)
    }
}
