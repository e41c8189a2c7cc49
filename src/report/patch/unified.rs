//! Writes the patch of one file, byte for byte as git would.

use std::io::Write;

use anstyle::Style;
use bstr::ByteSlice;
use memchr::memchr_iter;
use sha1::Sha1;
use sha2::Sha256;

use super::blob_ids::short_ids;
use super::hunks::{Versions, line_start, through};
use crate::edit::{Delta, Edit, Span, Swap};
use crate::files::Storage;
use crate::report::Palette;
use crate::report::text::git_quoted;
use crate::syntax::{lines, nearby};

const CONTEXT_LINES: usize = 3;
/// Git cuts the heading of a hunk after this many bytes.
const HEADING_LIMIT: usize = 80;

/// In bytes, around a change, with the header of its hunk. The header of a file is no longer.
const USUAL_CONTEXT: usize = 400;

/// How many lines a patch adds and removes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    pub added: usize,
    pub removed: usize,
}

impl LineCounts {
    pub fn of(versions: Versions) -> Self {
        let runs = versions.changed_lines();
        Self {
            added: runs.iter().map(|run| count_lines(&versions.new[run.in_new()])).sum(),
            removed: runs.iter().map(|run| count_lines(&versions.old[run.in_old()])).sum(),
        }
    }
}

/// A patch in the making.
pub struct Patch<'a> {
    versions: Versions<'a>,
    /// The changed lines.
    runs: Vec<Swap>,
    palette: Palette,
    text: Vec<u8>,
    counts: LineCounts,
    uses_sha256: bool,
    drops_cr: bool,
}

impl<'a> Patch<'a> {
    pub fn new(versions: Versions<'a>, palette: Palette) -> Self {
        let runs = versions.changed_lines();
        let changed: usize = runs.iter().map(|run| run.in_old().len() + run.in_new().len()).sum();
        let context = (runs.len() * USUAL_CONTEXT).min(2 * versions.old.len());
        let text = Vec::with_capacity(USUAL_CONTEXT + changed + changed / 16 + context);
        Self {
            versions,
            runs,
            palette,
            text,
            counts: LineCounts::default(),
            uses_sha256: false,
            drops_cr: false,
        }
    }

    /// Makes it a patch of the file as git stores it.
    pub fn stored_as(self, &Storage { uses_sha256, drops_cr, .. }: &Storage) -> Self {
        Self { uses_sha256, drops_cr, ..self }
    }

    fn blob_ids(&self) -> [u64; 2] {
        let texts = [self.versions.old, self.versions.new];
        let with_lf = self.drops_cr.then(|| texts.map(|text| text.replace("\r\n", "\n")));
        let stored = with_lf.as_ref().map_or(texts, |texts| texts.each_ref().map(Vec::as_slice));
        if self.uses_sha256 { short_ids::<Sha256>(stored) } else { short_ids::<Sha1>(stored) }
    }

    /// Adds the four lines that introduce the file `name`.
    pub fn header(mut self, name: &[u8], executable: bool) -> Self {
        let [from, to] = [b"a/", b"b/"].map(|side| git_quoted(&[side, name].concat()));
        let [old, new] = self.blob_ids();
        let mode = if executable { "100755" } else { "100644" };
        // The tab tells `patch` where a name with spaces ends.
        let tab = if name.contains(&b' ') { "\t" } else { "" };
        let style = self.palette.strong;
        let _ = write!(
            self.text,
            "{style}diff --git {from} {to}{style:#}\n\
             {style}index {old:012x}..{new:012x} {mode}{style:#}\n\
             {style}--- {from}{style:#}{tab}\n\
             {style}+++ {to}{style:#}{tab}\n"
        );
        self
    }

    /// Adds the hunks, and ends the patch.
    pub fn hunks(mut self) -> (Vec<u8>, LineCounts) {
        let (old, runs) = (self.versions.old, std::mem::take(&mut self.runs));
        let (mut position, mut lines_before, mut heading) = (0, 0, &b""[..]);
        let share_context = |a: &Swap, b: &Swap| {
            nearby::all(b'\n', old, Span::new(a.in_old().end, b.in_old().start))
                .nth(2 * CONTEXT_LINES)
                .is_none()
        };
        for hunk in runs.chunk_by(share_context) {
            let whole = self.with_context(through(hunk[0], hunk[hunk.len() - 1]));
            let passed = &old[position..whole.in_old().start];
            lines_before += count_lines(passed);
            heading = last_heading(passed).unwrap_or(heading);
            position = whole.in_old().start;
            self.hunk_header(whole, lines_before, heading);
            self.hunk_lines(whole.in_old(), hunk);
        }
        (if self.drops_cr { self.text.replace("\r\n", "\n") } else { self.text }, self.counts)
    }

    fn with_context(&self, changed: Swap) -> Swap {
        let (old, mut wide) = (self.versions.old, changed.in_old());
        for _ in 0..CONTEXT_LINES {
            wide = Span::new(
                line_start(old, wide.start.saturating_sub(1)),
                lines::next(old, wide.end),
            );
        }
        let (lead, tail) = (changed.in_old().start - wide.start, wide.end - changed.in_old().end);
        Swap::new(wide, Span::new(changed.in_new().start - lead, changed.in_new().end + tail))
    }

    fn hunk_header(&mut self, hunk: Swap, lines_before: usize, heading: &[u8]) {
        let new_lines_before = lines_before + self.counts.added - self.counts.removed;
        self.open(self.palette.hunk);
        self.range(b"@@ -", lines_before, count_lines(&self.versions.old[hunk.in_old()]));
        self.range(b" +", new_lines_before, count_lines(&self.versions.new[hunk.in_new()]));
        self.text.extend_from_slice(b" @@");
        self.close(self.palette.hunk);
        if !heading.is_empty() {
            self.text.push(b' ');
            self.text.extend_from_slice(heading);
        }
        self.text.push(b'\n');
    }

    fn range(&mut self, sign: &[u8], lines_before: usize, lines: usize) {
        let mut digits = itoa::Buffer::new();
        self.text.extend_from_slice(sign);
        self.text.extend_from_slice(digits.format(lines_before + lines.min(1)).as_bytes());
        if lines != 1 {
            self.text.push(b',');
            self.text.extend_from_slice(digits.format(lines).as_bytes());
        }
    }

    fn hunk_lines(&mut self, whole: Span, runs: &[Swap]) {
        let Versions { old, new, .. } = self.versions;
        let mut position = whole.start;
        for run in runs {
            self.plain_lines(b' ', old, Span::new(position, run.in_old().start));
            self.counts.removed +=
                self.changed_lines(b'-', self.palette.removed, old, run.in_old(), |swap| {
                    swap.in_old()
                });
            self.counts.added +=
                self.changed_lines(b'+', self.palette.added, new, run.in_new(), |swap| {
                    swap.in_new()
                });
            position = run.in_old().end;
        }
        self.plain_lines(b' ', old, Span::new(position, whole.end));
    }

    fn plain_lines(&mut self, sign: u8, text: &[u8], lines: Span) -> usize {
        let (mut start, mut count) = (lines.start, 0);
        while start < lines.end {
            let end = lines::next(text, start);
            self.text.push(sign);
            self.text.extend_from_slice(&text[start..end]);
            (start, count) = (end, count + 1);
        }
        self.mark_open_end(&text[lines]);
        count
    }

    /// In colour, the bytes that the edits touched stand out from the rest of their line.
    fn changed_lines(
        &mut self,
        sign: u8,
        style: Style,
        text: &[u8],
        lines: Span,
        side: impl Fn(&Swap) -> Span,
    ) -> usize {
        if style.is_plain() {
            return self.plain_lines(sign, text, lines);
        }
        let swaps = self.versions.delta.swaps();
        let mut position = lines.start;
        while position < lines.end {
            let (start, next_line) = (position, lines::next(text, position));
            let end = next_line - usize::from(text[next_line - 1] == b'\n');
            let reaching = &swaps[swaps.partition_point(|swap| side(swap).end <= position)..];
            self.open(style);
            self.text.push(sign);
            for edited in reaching.iter().map(&side).take_while(|edited| edited.start < end) {
                let mark = Span::new(edited.start.max(position), edited.end.min(end));
                if !mark.is_empty() && mark.len() < end - start {
                    self.text.extend_from_slice(&text[position..mark.start]);
                    self.open(style.invert());
                    self.text.extend_from_slice(&text[mark]);
                    self.close(style);
                    self.open(style);
                    position = mark.end;
                }
            }
            self.text.extend_from_slice(&text[position..end]);
            self.close(style);
            self.text.extend_from_slice(&text[end..next_line]);
            position = next_line;
        }
        self.mark_open_end(&text[lines]);
        count_lines(&text[lines])
    }

    fn mark_open_end(&mut self, lines: &[u8]) {
        if lacks_newline(lines) {
            self.text.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }

    fn open(&mut self, style: Style) {
        if !style.is_plain() {
            let _ = style.write_to(&mut self.text);
        }
    }

    fn close(&mut self, style: Style) {
        let _ = style.write_reset_to(&mut self.text);
    }
}

/// The hunks between two examples, whose edits are not known. If both lack their last line end,
/// nothing is said of that.
pub fn compare(old: &str, new: &str, palette: Palette) -> Vec<u8> {
    let end = if old.ends_with('\n') || new.ends_with('\n') { "" } else { "\n" };
    let [old, new] = [old, new].map(|text| format!("{text}{end}").into_bytes());
    let delta = Delta::of([&Edit::replace(Span::new(0, old.len()), new.clone())]);
    Patch::new(Versions { old: &old, new: &new, delta: &delta }, palette).hunks().0
}

fn lacks_newline(lines: &[u8]) -> bool {
    lines.last().is_some_and(|&last| last != b'\n')
}

fn count_lines(lines: &[u8]) -> usize {
    memchr_iter(b'\n', lines).count() + usize::from(lacks_newline(lines))
}

/// The last of `lines` that begins like an identifier, cut as git cuts it.
fn last_heading(lines: &[u8]) -> Option<&[u8]> {
    let opens_name = |byte: u8| byte.is_ascii_alphabetic() | (byte == b'_') | (byte == b'$');
    let starts_heading = |[before, first]: &[u8; 2]| (*before == b'\n') & opens_name(*first);
    // Without an early exit, the compiler tests all pairs of a block at once.
    let mut end = lines.len();
    while let Some(block) = lines[..end].last_chunk::<33>()
        && !block.array_windows().fold(false, |any, pair| any | starts_heading(pair))
    {
        end -= block.len() - 1;
    }
    let start = lines[..end].array_windows().rposition(starts_heading).map_or(0, |at| at + 1);
    let line = &lines[start..lines::next(lines, start).min(start + HEADING_LIMIT)];
    let last =
        line.iter().rposition(|byte| !b" \t\r\n".contains(byte)).filter(|_| opens_name(line[0]))?;
    line[..=last].utf8_chunks().next().map(|chunk| chunk.valid().as_bytes())
}
