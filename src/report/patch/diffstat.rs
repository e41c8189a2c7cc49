//! The diffstat, laid out as `git diff --stat` does it.

use std::fmt::Write;

use super::unified::LineCounts;
use crate::report::Palette;
use crate::report::text::{git_quoted, plural};

/// The columns that are neither name, count nor graph, one spare column included.
const FRAME: usize = 6;
const LEAST_GRAPH: usize = 6;
const LEAST_NAME: usize = 10;

/// A line for each file and the totals, within `width` columns. No files give no text.
pub fn diffstat(files: &[(&[u8], LineCounts)], width: usize, palette: Palette) -> String {
    let names: Vec<String> = files.iter().map(|(name, _)| git_quoted(name)).collect();
    let Some(most) = files.iter().map(|(_, lines)| lines.added + lines.removed).max() else {
        return String::new();
    };
    let digits = most.to_string().len();
    let longest = names.iter().map(String::len).max().unwrap_or_default();
    let (name_width, graph_width) = share_out(width, longest, digits, most);

    let mut text = String::new();
    let mut total = LineCounts::default();
    for (name, &(_, lines)) in names.iter().zip(files) {
        let (name, changed) = (shortened(name, name_width), lines.added + lines.removed);
        let _ = write!(text, " {name:name_width$} | {changed:digits$} ");
        let bars = scaled(lines, graph_width, most);
        for (sign, count, style) in
            [("+", bars.added, palette.added), ("-", bars.removed, palette.removed)]
        {
            if count > 0 {
                let _ = write!(text, "{style}{}{style:#}", sign.repeat(count));
            }
        }
        text.push('\n');
        total.added += lines.added;
        total.removed += lines.removed;
    }

    let _ = write!(text, " {} file{} changed", files.len(), plural(files.len()));
    for (count, noun, sign) in [(total.added, "insertion", '+'), (total.removed, "deletion", '-')] {
        if count > 0 {
            let _ = write!(text, ", {count} {noun}{}({sign})", plural(count));
        }
    }
    text + "\n"
}

/// The widths of the name and the graph. Where both do not fit, the name gets five eighths.
fn share_out(width: usize, longest: usize, digits: usize, most: usize) -> (usize, usize) {
    let width = width.max(LEAST_NAME + LEAST_GRAPH + FRAME + digits);
    let room = width - digits - FRAME;
    if longest + most <= room {
        return (longest, most);
    }
    let graph_share = (width * 3 / 8).saturating_sub(digits + FRAME);
    let graph = if most > graph_share { graph_share.max(LEAST_GRAPH) } else { most };
    let name = longest.min(room - graph);
    (name, room - name)
}

/// Shortens `name`, which is ASCII, to `...` and its tail. The tail starts at a slash if it has
/// one.
fn shortened(name: &str, width: usize) -> String {
    if name.len() <= width {
        return name.to_owned();
    }
    let end = &name[name.len() - (width - "...".len())..];
    format!("...{}", &end[end.find('/').unwrap_or(0)..])
}

/// The lengths of the two bars. A side with any lines keeps at least one sign.
fn scaled(lines: LineCounts, width: usize, most: usize) -> LineCounts {
    if most < width {
        return lines;
    }
    let scale = |count: usize| if count == 0 { 0 } else { 1 + count * (width - 1) / most };
    let sides = usize::from(lines.added > 0) + usize::from(lines.removed > 0);
    let both = scale(lines.added + lines.removed).max(sides);
    if lines.added < lines.removed {
        LineCounts { added: scale(lines.added), removed: both - scale(lines.added) }
    } else {
        LineCounts { added: both - scale(lines.removed), removed: scale(lines.removed) }
    }
}
