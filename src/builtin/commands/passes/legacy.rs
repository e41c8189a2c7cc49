//! An `opt` command that names its passes by flags, and the pipeline that means the same.

use foldhash::HashSet;

use super::changes;
use super::clues::Clues;
use crate::edit::Edit;
use crate::rule::CommandEdit;
use crate::syntax::lit::{Command, Flag, Word, quote};
use crate::syntax::passes::pipeline::{Level, Pass, Pipeline};
use crate::syntax::passes::{PassFlag, Passes};

const ANALYZE_IS_GONE: u32 = 15;
/// From here on, the new pass manager takes no `-O2` beside pass flags.
const LEVELS_STAND_ALONE: u32 = 15;
/// From here on, `opt` takes pass flags only if it is told or forced to use the old pass manager.
pub const PIPELINES_ARE_THE_RULE: u32 = 16;
const OLD_MANAGER_FLAG_IS_GONE: u32 = 17;
const LEVELS: [&str; 6] = ["O0", "O1", "O2", "O3", "Os", "Oz"];

pub struct Legacy<'t> {
    command: &'t Command,
    table: &'t Passes,
    /// Never empty.
    passes: Vec<(Flag<'t>, &'t PassFlag)>,
    level: Option<Flag<'t>>,
    analyze: Option<Flag<'t>>,
    /// The flag that asks for the old pass manager by name.
    pub old_manager_flag: Option<Flag<'t>>,
}

/// Why a command has no exact new spelling.
pub struct Obstacle<'t> {
    pub word: &'t Word,
    pub message: String,
    pub advice: &'static str,
}

fn obstacle<'t>(flag: Flag<'t>, what: &str, advice: &'static str) -> Obstacle<'t> {
    Obstacle { word: flag.word, message: format!("`{}` {what}", flag.word.text), advice }
}

impl<'t> Legacy<'t> {
    pub fn of(command: &'t Command, table: &'t Passes) -> Option<Self> {
        let passes: Vec<_> =
            bare_flags(command).filter_map(|flag| Some((flag, table.get(flag.name)?))).collect();
        (command.tool() == "opt" && !passes.is_empty()).then(|| Self {
            command,
            table,
            passes,
            level: command.flags_named(&LEVELS).next(),
            analyze: command.flag("analyze"),
            old_manager_flag: command.flag("enable-new-pm").filter(|flag| !flag.is_on()),
        })
    }

    /// The first release that wants a pipeline in place of these flags. A single codegen pass keeps
    /// `opt` on the old pass manager, so that the other pass flags stay valid too.
    pub fn outdated_from(&self) -> Option<u32> {
        let outdated = match (self.level, self.has_codegen_pass()) {
            (None, true) => None,
            (Some(_), false) => Some(LEVELS_STAND_ALONE),
            _ => Some(PIPELINES_ARE_THE_RULE),
        };
        outdated.into_iter().chain(self.first_gone()).min()
    }

    /// The first release that rejects the command. `-enable-new-pm=0` puts that off.
    pub fn refused_from(&self) -> Option<u32> {
        let outdated = self.outdated_from()?;
        let grace = self.old_manager_flag.map(|_| OLD_MANAGER_FLAG_IS_GONE);
        Some(outdated.max(grace.unwrap_or(0)).min(self.first_gone().unwrap_or(u32::MAX)))
    }

    /// The first release that has dropped one of the command's flags without a successor.
    fn first_gone(&self) -> Option<u32> {
        let gone = |(flag, _): &(Flag, _)| self.table.flag_in(flag.name, u32::MAX)?.1.gone;
        self.passes.iter().filter_map(gone).chain(self.analyze.map(|_| ANALYZE_IS_GONE)).min()
    }

    fn has_codegen_pass(&self) -> bool {
        self.passes.iter().any(|(_, row)| row.codegen)
    }

    /// The flags that are neither a pass nor an option that llfix knows, and so may be either.
    pub fn unknown_flags(&self) -> impl Iterator<Item = Flag<'t>> {
        let is_known = |name| self.table.get(name).is_some() || self.table.is_option(name);
        let old_form = self.command.old_form_flag().map(|flag| flag.name);
        bare_flags(self.command)
            .filter(move |flag| !is_known(flag.name) && old_form != Some(flag.name))
    }

    /// The edits that give the flags the names that they have in `release`.
    pub fn rename(&self, text: &[u8], release: u32) -> CommandEdit<'t> {
        let renamed = |&(flag, _): &(Flag<'t>, _)| {
            let (name, _) = self.table.flag_in(flag.name, release)?;
            let span = flag.name_span(text).filter(|_| name != flag.name)?;
            Some((flag.word, Edit::replace(span, name.as_bytes().to_vec())))
        };
        let edited = self.passes.iter().filter_map(renamed).collect();
        CommandEdit { edited, ..CommandEdit::default() }
    }

    /// The pipeline that runs the same passes in `release`, under their oldest names.
    pub fn pipeline(&self, release: u32) -> Result<Pipeline, Obstacle<'t>> {
        self.check_other_flags()?;
        let mut run: Vec<(Flag, Level, Pass)> = Vec::new();
        for &(flag, row) in &self.passes {
            let (level, name) = self.spell(flag, row, release)?;
            // Two flags can stand for the halves of what is one pass now.
            let is_other_half = run
                .last()
                .is_some_and(|(last, _, pass)| last.name != flag.name && pass.text == name);
            if !name.is_empty() && !is_other_half {
                run.push((flag, level, Pass::new(name)));
            }
        }
        if let Some(flag) = self.level.filter(|_| !run.is_empty()) {
            // The new pass manager ran `-O2` before all pass flags. The old one ran it at its
            // position.
            let before = run.iter().filter(|(pass, ..)| pass.word.span < flag.word.span).count();
            let pass = Pass::new(format!("default<{}>", flag.name));
            run.insert(
                if self.uses_old_manager() { before } else { 0 },
                (flag, Level::Module, pass),
            );
        }
        Ok(match &run[..] {
            // `opt` finds the adaptors for a single pass.
            [(_, _, only)] => Pipeline(vec![only.clone()]),
            _ => Pipeline::nesting(run.into_iter().map(|(_, level, pass)| (level, pass))),
        })
    }

    /// The edits that write `pipeline`, which dates from `release`, as the release `to` needs it.
    pub fn convert(
        &self,
        pipeline: &mut Pipeline,
        clues: &Clues,
        release: u32,
        to: u32,
    ) -> CommandEdit<'t> {
        // The old pass manager gave every pass the profile summary. The new one has to be asked for
        // it.
        if self.uses_old_manager() && !pipeline.0.is_empty() && clues.has_profile() {
            changes::run_first(pipeline, "require<profile-summary>", self.table);
        }
        let mut removed = changes::apply(pipeline, self.command, self.table, Some(release), to);

        let mut written = Vec::new();
        written.extend(self.alias_analyses(clues).map(|list| format!("-aa-pipeline={list}")));
        if !pipeline.0.is_empty() {
            written.push(format!("-passes={}", quote(&pipeline.to_string())));
            removed.extend(self.level.map(|flag| flag.word));
        }
        let spent = self.command.flags_named(&["enable-new-pm", "disable-basic-aa"]);
        removed.extend(spent.map(|flag| flag.word));

        let mut edited = Vec::new();
        let mut words = self.passes.iter().map(|(flag, _)| flag.word);
        if let Some(first) = (!written.is_empty()).then(|| words.next()).flatten() {
            edited.push((first, Edit::replace(first.span, written.join(" ").into_bytes())));
        }
        removed.extend(words);
        let mut edit = CommandEdit { removed, edited, ..CommandEdit::default() };
        self.print_to_errors(&mut edit);
        edit
    }

    fn check_other_flags(&self) -> Result<(), Obstacle<'t>> {
        let writes_file = |flag: &Flag| flag.value().is_some_and(|file| file != "-");
        for flag in self.command.flags() {
            let (what, advice) = match flag.name {
                "passes" => ("cannot stand beside pass flags", "move the flags into the pipeline"),
                "debug-pass" => {
                    ("shows the old pass manager, which is gone", "try `-debug-pass-manager`")
                }
                "load" => ("may add passes", "port them to `-load-pass-plugin` and `-passes=`"),
                "o" if self.analyze.is_some() && writes_file(&flag) => {
                    ("does not take what a printer prints", "redirect with `2>`, and run again")
                }
                _ => continue,
            };
            return Err(obstacle(flag, what, advice));
        }
        match self.unknown_flags().next().filter(|_| !self.table.are_extended()) {
            Some(flag) => Err(obstacle(
                flag,
                "may be a pass, and a list of passes is converted whole or not at all",
                "describe it under `[passes]` in llfix.toml, and run again",
            )),
            None => Ok(()),
        }
    }

    fn spell(
        &self,
        flag: Flag<'t>,
        row: &'t PassFlag,
        release: u32,
    ) -> Result<(Level, &'t str), Obstacle<'t>> {
        let removal = changes::removals().find(|removal| {
            removal.pass == flag.name && (removal.release <= release || row.level.is_none())
        });
        if let Some(removal) = removal {
            return Err(obstacle(flag, "is a pass that is gone", removal.advice));
        }
        let Some(level) = row.level.filter(|_| row.since <= Some(release)) else {
            let advice = "run it in an `opt` of its own, or delete the test if the pass is gone";
            return Err(obstacle(flag, "has no name in `-passes=`", advice));
        };
        let name = row.name.as_deref().unwrap_or(flag.name);
        match (self.analyze, &row.printer) {
            (Some(_), Some(printer)) => Ok((level, printer)),
            (Some(_), None) if name.starts_with("require<") && row.alias.is_none() => Err(
                obstacle(flag, "has no printer to replace `-analyze`", "test a pass that uses it"),
            ),
            _ => Ok((level, name)),
        }
    }

    fn uses_old_manager(&self) -> bool {
        self.old_manager_flag.is_some() || self.has_codegen_pass()
    }

    /// The value for `-aa-pipeline`. With flags, a pass got only `basic-aa` and the alias analyses
    /// that were named. None if the default of `-passes=` gives the same results.
    fn alias_analyses(&self, clues: &Clues) -> Option<String> {
        let has_basic = !self.command.flag("disable-basic-aa").is_some_and(|flag| flag.is_on());
        let mut named: Vec<&str> = has_basic.then_some("basic-aa").into_iter().collect();
        for alias in self.passes.iter().filter_map(|(_, row)| row.alias.as_deref()) {
            if !named.contains(&alias) {
                named.push(alias);
            }
        }
        let is_asked = self.passes.iter().any(|(_, row)| row.asks_alias) && self.level.is_none();
        let differs = !named.contains(&"basic-aa")
            || !named.iter().all(|name| Clues::is_default_alias_analysis(name))
            || (is_asked && clues.informed_alias_analyses().iter().any(|aa| !named.contains(aa)));
        (differs && !self.command.has_flag(&["aa-pipeline"])).then(|| named.join(","))
    }

    /// Replaces `-analyze` with `-disable-output` and `2>&1`. It printed to standard output in
    /// place of the module, while printer passes write to standard error.
    fn print_to_errors(&self, edit: &mut CommandEdit<'t>) {
        let Some(Flag { word, .. }) = self.analyze else { return };
        if self.command.has_flag(&["disable-output"]) {
            edit.removed.push(word);
        } else {
            edit.edited.push((word, Edit::replace(word.span, b"-disable-output")));
        }
        let removed: HashSet<_> = edit.removed.iter().map(|word| word.span).collect();
        let kept = self.command.all_words().filter(|word| !removed.contains(&word.span));
        if let Some(last) = kept.max_by_key(|word| word.span)
            && !self.command.merges_errors()
        {
            edit.edited.push((last, Edit::insert(last.span.end, b" 2>&1")));
        }
    }
}

/// The flags that have the form of a pass. A negative number is some option's value.
fn bare_flags(command: &Command) -> impl Iterator<Item = Flag<'_>> {
    let is_name = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic());
    command.flags().filter(move |flag| flag.attached.is_none() && is_name(flag.name))
}
