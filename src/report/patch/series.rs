//! Writes numbered mails that `git am` turns into commits.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::mail::{header_text, quoted_printable};
use crate::report::Hint;
use crate::report::text::{counted, one_line, readable};
use crate::rule::Rule;

/// The width of a diffstat in a mail, as in `git format-patch`.
pub const MAIL_WIDTH: usize = 72;
const LONGEST_SLUG: usize = 52;
/// `git am` takes a line with one of these starts for a header, a new mail or the start of the
/// patch.
const MARKERS: [&str; 7] = ["---", "diff -", "Index: ", "From", "Subject:", "Date:", "[PATCH"];
/// `git am` refuses a mail without an author, and git may know none, as in CI.
const NO_AUTHOR: &str = "llfix <llfix@example.invalid>";

pub struct Series {
    folder: PathBuf,
    /// `Name <address>`
    author: String,
    /// The command line that made the changes.
    command: String,
}

/// What one commit says about itself.
pub struct Commit<'c> {
    /// Its place in the series, from 1, and the length of the series.
    pub number: (usize, usize),
    /// The folder to which it is limited.
    pub folder: Option<String>,
    pub rules: Vec<&'c Rule>,
    pub diffstat: String,
    /// `git am` would drop the CR of a CRLF, unless the mail is encoded.
    pub has_crlf: bool,
}

impl Series {
    pub fn new(folder: &Path, author: Option<String>, command: String) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| readable(folder))?;
        for entry in fs::read_dir(folder).with_context(|| readable(folder))? {
            ensure!(
                entry?.path().extension() != Some("patch".as_ref()),
                Hint::new(
                    format!("{} already holds patches", readable(folder)),
                    "`git am` would mix them with the new ones: remove them, or name another folder"
                )
            );
        }
        let author = author.unwrap_or_else(|| NO_AUTHOR.to_owned());
        Ok(Self { folder: folder.to_owned(), author, command })
    }

    /// `git am` commits to one repository, so a submodule's mails lie in a folder of their own.
    pub fn advice_for(&self, submodule: &Path) -> String {
        let [name, folder] = [submodule, &self.folder.join(submodule)].map(readable);
        format!(
            "{name} is a repository of its own: run `git am` there with the patches in {folder}"
        )
    }

    /// Writes the mail for `commit`, whose patch is the `texts`. Returns its file.
    pub fn write(
        &self,
        submodule: &Path,
        commit: &Commit,
        texts: impl Iterator<Item = Result<Vec<u8>>>,
    ) -> Result<PathBuf> {
        let (number, count) = commit.number;
        let digits = count.to_string().len().max(4);
        let folder = self.folder.join(submodule);
        let path = folder.join(format!("{number:0digits$}-{}.patch", commit.slug()));
        let write = || -> Result<()> {
            fs::create_dir_all(&folder)?;
            let mut mail = BufWriter::new(File::create_new(&path)?);
            mail.write_all(self.headers(commit).as_bytes())?;
            let message = format!("{}---\n{}\n", self.message(commit), commit.diffstat);
            for text in [Ok(message.into_bytes())].into_iter().chain(texts) {
                mail.write_all(&if commit.has_crlf { quoted_printable(&text?) } else { text? })?;
            }
            Ok(mail.flush()?)
        };
        write().with_context(|| format!("cannot write {}", readable(&path)))?;
        Ok(path)
    }

    fn headers(&self, commit: &Commit) -> String {
        let (number, count) = commit.number;
        let encoding = if commit.has_crlf { "quoted-printable" } else { "8bit" };
        format!(
            "From {:040} Mon Sep 17 00:00:00 2001\n\
             From: {}\n\
             Subject: [PATCH {number}/{count}] {}\n\
             MIME-Version: 1.0\n\
             Content-Type: text/plain; charset=UTF-8\n\
             Content-Transfer-Encoding: {encoding}\n\n",
            0,
            one_line(&self.author),
            header_text(&one_line(&commit.subject())),
        )
    }

    fn message(&self, commit: &Commit) -> String {
        let reason = match commit.rules[..] {
            [rule] => rule.doc.trim().to_owned(),
            ref rules => {
                rules.iter().map(|rule| format!("- {}: {}\n", rule.id, rule.summary)).collect()
            }
        };
        let mut message = String::new();
        for line in reason.lines().map(one_line) {
            let is_marker = MARKERS.iter().any(|marker| line.starts_with(marker));
            let _ = writeln!(message, "{}{line}", if is_marker { " " } else { "" });
        }
        let made_by = match commit.rules[..] {
            [rule] => format!("Made by the rule `{}` of this command:", one_line(&rule.id)),
            _ => "Made by this command:".to_owned(),
        };
        let gap = if message.is_empty() { "" } else { "\n" };
        format!("{message}{gap}{made_by}\n\n    {}\n", one_line(&self.command))
    }
}

impl Commit<'_> {
    fn subject(&self) -> String {
        let what = match self.rules[..] {
            [rule] => rule.summary.clone(),
            ref rules => format!("Rewrite tests by {}", counted(rules.len(), "rule")),
        };
        // `git am` strips every bracket that opens a subject, so LLVM's `[Folder]` would be lost.
        self.folder
            .iter()
            .filter(|folder| *folder != ".")
            .fold(what, |what, folder| format!("{folder}: {what}"))
    }

    fn slug(&self) -> String {
        let name = self.folder.as_deref().unwrap_or(&self.rules[0].id);
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let slug = words.collect::<Vec<_>>().join("-");
        let end = slug[slug.len().saturating_sub(LONGEST_SLUG)..].trim_start_matches('-');
        if end.is_empty() { "root" } else { end }.to_owned()
    }
}
