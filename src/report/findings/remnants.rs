//! What still spells a rule's old form after a run, and why.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use crate::engine::{Cause, Remnant};
use crate::files::Input;
use crate::report::Palette;
use crate::report::text::{counted, one_line};
use crate::syntax::Position;
use crate::workspace::Job;

/// How many rules the summary names for one reason.
const NAMED_RULES: usize = 3;
/// How many unknown tools the hint gives settings for.
const NAMED_TOOLS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    InTest(Cause),
    /// Files with this extension are not read.
    PassedOver(String),
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InTest(cause) => cause.fmt(f),
            Self::PassedOver(none) if none.is_empty() => {
                f.write_str("in files without an extension")
            }
            Self::PassedOver(name) => {
                write!(f, "in .{name} files, which are not read without --ext")
            }
        }
    }
}

/// The remnants of some files.
#[derive(Debug, Default)]
pub struct Remnants {
    /// The number of sites by reason, and then by rule.
    counts: BTreeMap<Reason, BTreeMap<Arc<str>, usize>>,
    /// Empty unless `--remnants` or a report lists the sites.
    pub sites: Vec<RemnantRecord>,
}

#[derive(Debug, Serialize)]
pub struct RemnantRecord {
    path: Arc<str>,
    rule: Arc<str>,
    start: Position,
    end: Position,
    reason: &'static str,
    message: String,
}

impl Remnants {
    /// `remnants` lie in `text`. Their sites are kept only if `is_listed`.
    pub fn of(
        job: &Job,
        input: &Input,
        text: &[u8],
        remnants: &[Remnant],
        is_listed: bool,
    ) -> Self {
        let extension =
            || input.path.extension().unwrap_or_default().to_string_lossy().into_owned();
        let passed_over = job.passes_over(input).then(|| Reason::PassedOver(extension()));
        let path: Arc<str> = String::from_utf8_lossy(&job.workspace.tree.name(&input.path)).into();
        let (mut all, mut start) = (Self::default(), Position::of(text, 0));
        for Remnant { rule, span, cause } in remnants {
            let reason = passed_over.clone().unwrap_or_else(|| Reason::InTest(cause.clone()));
            if is_listed {
                start = start.moved(text, span.start);
                all.sites.push(RemnantRecord {
                    path: path.clone(),
                    rule: rule.clone(),
                    start,
                    end: start.advanced(text, span.end),
                    reason: if passed_over.is_some() { "unread-file" } else { cause.name() },
                    message: format!("the old form stays {reason}"),
                });
            }
            *all.counts.entry(reason).or_default().entry(rule.clone()).or_default() += 1;
        }
        all
    }

    pub fn add(&mut self, other: Self) {
        for (reason, rules) in other.counts {
            let counts = self.counts.entry(reason).or_default();
            rules.into_iter().for_each(|(rule, more)| *counts.entry(rule).or_default() += more);
        }
        self.sites.extend(other.sites);
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// A line for each site, in the form of a compiler's message. `shown` is the name of their
    /// file.
    pub fn list(&self, shown: &str, Palette { strong, note, faint, .. }: Palette) -> String {
        let mut text = String::new();
        for RemnantRecord { rule, start, message, .. } in &self.sites {
            let (message, rule) = (one_line(message), one_line(rule));
            let _ = writeln!(
                text,
                "{strong}{shown}:{start}:{strong:#} {note}remnant:{note:#} {message} {faint}[{rule}]{faint:#}"
            );
        }
        text
    }

    /// A line for each reason, the most frequent first.
    pub fn summary(&self) -> String {
        if self.is_empty() {
            return String::new();
        }
        let mut text = "The old form remains (--remnants lists each site):\n".to_owned();
        for (reason, rules, total) in self.by_frequency() {
            let ids = rules
                .iter()
                .sorted_by_key(|(_, count)| std::cmp::Reverse(**count))
                .map(|(id, _)| id);
            let more = if rules.len() > NAMED_RULES { ", ..." } else { "" };
            let line = format!(
                "{} {reason} [{}{more}]",
                counted(total, "site"),
                ids.take(NAMED_RULES).join(", ")
            );
            let _ = writeln!(text, "  {}", one_line(&line));
        }
        text
    }

    /// The lines for `llfix.toml` that make the unknown tools known.
    pub fn hint(&self) -> Option<String> {
        let tools = self.by_frequency().filter_map(|(reason, ..)| match reason {
            Reason::InTest(Cause::UnknownTool(name)) => Some(name),
            _ => None,
        });
        let tables = tools.take(NAMED_TOOLS).map(|name| {
            let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
            let key =
                if is_bare { name.to_string() } else { toml::Value::from(&**name).to_string() };
            format!("\n[tools.{key}]\nprints = \"ir\"  # or mir, asm, mlir, other")
        });
        let tables: String = tables.collect();
        (!tables.is_empty())
            .then(|| format!("say in llfix.toml what each unknown tool prints:{tables}"))
    }

    fn by_frequency(&self) -> impl Iterator<Item = (&Reason, &BTreeMap<Arc<str>, usize>, usize)> {
        let totals =
            self.counts.iter().map(|(reason, rules)| (reason, rules, rules.values().sum()));
        totals.sorted_by_key(|&(.., total)| std::cmp::Reverse(total))
    }
}
