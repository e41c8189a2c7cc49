//! An `opt` command that names its passes by flags, and the pipeline that means the same.

use super::changes::{self, Origin};
use super::flag_table::{NEVER, PassFlag};
use crate::edit::Edit;
use crate::rule::CommandEdit;
use crate::syntax::Test;
use crate::syntax::lit::{Command, Flag, Word, quote};
use crate::syntax::passes::pipeline::{Level, Pass, Pipeline};

const ANALYZE_IS_GONE: u32 = 15;
const PIPELINES_ARE_THE_RULE: u32 = 16;
const LEVELS: [&str; 6] = ["O0", "O1", "O2", "O3", "Os", "Oz"];

/// The alias analyses that a pipeline has by default beside `basic-aa`, each with the words
/// without which it has nothing to say about a test.
const DEFAULT_ALIAS_ANALYSES: [(&str, &[&str]); 4] = [
    ("tbaa", &["!tbaa"]),
    ("scoped-noalias-aa", &["!alias.scope"]),
    ("amdgpu-aa", &["amdgcn", "r600"]),
    ("nvptx-aa", &["nvptx"]),
];

pub struct Legacy<'t> {
    command: &'t Command,
    /// Never empty.
    passes: Vec<(Flag<'t>, &'static PassFlag)>,
    level: Option<Flag<'t>>,
    analyze: Option<Flag<'t>>,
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
    pub fn of(command: &'t Command) -> Option<Self> {
        let bare = command.flags().filter(|flag| flag.attached.is_none());
        let passes: Vec<_> =
            bare.filter_map(|flag| Some((flag, PassFlag::named(flag.name)?))).collect();
        (command.tool() == "opt" && !passes.is_empty()).then(|| Self {
            command,
            passes,
            level: command.flags_named(&LEVELS).next(),
            analyze: command.flag("analyze"),
        })
    }

    /// The first release that refuses the command. One code generator pass keeps the old pass
    /// manager in use, and with it the flags of all the others.
    pub fn refused_from(&self) -> u32 {
        let rows = || self.passes.iter().map(|(_, row)| row);
        let causes = [
            rows().map(|row| row.alone).max(),
            rows().map(|row| row.gone).min(),
            self.analyze.map(|_| ANALYZE_IS_GONE),
            self.level.map(|_| PIPELINES_ARE_THE_RULE),
        ];
        causes.into_iter().flatten().min().unwrap_or(NEVER)
    }

    /// The flag that asks for the old pass manager by name.
    pub fn old_manager_flag(&self) -> Option<Flag<'t>> {
        self.command.flag("enable-new-pm").filter(|flag| !flag.is_on())
    }

    /// The edits that make `release` run the same passes.
    pub fn convert(&self, test: &Test, release: u32) -> Result<CommandEdit<'t>, Obstacle<'t>> {
        self.check_other_flags()?;
        let mut pipeline = self.pipeline(release)?;
        // The old pass manager gave every pass the profile; the new one only what was asked for.
        if self.uses_old_manager() && !pipeline.0.is_empty() && test.mentions("ProfileSummary") {
            changes::run_first(&mut pipeline, "require<profile-summary>");
        }
        let mut removed = changes::apply(&mut pipeline, self.command, Origin::Flags, release);

        let mut written = Vec::new();
        written.extend(self.alias_analyses(test).map(|list| format!("-aa-pipeline={list}")));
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
        let mut edit = CommandEdit { removed, edited, reason: None };
        self.print_to_errors(&mut edit);
        Ok(edit)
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
        Ok(())
    }

    /// Empty if the flags add nothing to what an `-O` flag, if there is one, runs anyway.
    fn pipeline(&self, release: u32) -> Result<Pipeline, Obstacle<'t>> {
        let mut steps: Vec<(Flag, Level, Pass)> = Vec::new();
        for &(flag, row) in &self.passes {
            let (level, name) = self.spell(flag, row, release)?;
            // Two flags can stand for the halves of what is one pass now.
            let is_other_half = steps
                .last()
                .is_some_and(|(last, _, pass)| last.name != flag.name && pass.text == name);
            if !name.is_empty() && !is_other_half {
                steps.push((flag, level, Pass::new(name)));
            }
        }
        if let Some(flag) = self.level.filter(|_| !steps.is_empty()) {
            // The new pass manager ran it first, the old one where it stood.
            let is_before =
                |step: &&(Flag, _, _)| self.uses_old_manager() && step.0.word.span < flag.word.span;
            let pass = Pass::new(format!("default<{}>", flag.name));
            steps.insert(steps.iter().filter(is_before).count(), (flag, Level::Module, pass));
        }
        Ok(match &steps[..] {
            // `opt` finds the adaptors for a single pass.
            [(_, _, only)] => Pipeline(vec![only.clone()]),
            _ => Pipeline::nesting(steps.into_iter().map(|(_, level, pass)| (level, pass))),
        })
    }

    fn spell(
        &self,
        flag: Flag<'t>,
        row: &'static PassFlag,
        release: u32,
    ) -> Result<(Level, &'static str), Obstacle<'t>> {
        let removal = changes::removals().find(|removal| {
            removal.pass == flag.name && (removal.release <= release || row.level.is_none())
        });
        if let Some(removal) = removal {
            return Err(obstacle(flag, "is a pass that is gone", removal.advice));
        }
        let Some(level) = row.level.filter(|_| row.from <= release) else {
            let advice = "run it in an `opt` of its own, or delete the test if the pass is gone";
            return Err(obstacle(flag, "has no name in `-passes=`", advice));
        };
        match (self.analyze, row.printer) {
            (Some(_), Some(printer)) => Ok((level, printer)),
            (Some(_), None) if row.pass.starts_with("require<") && row.alias.is_none() => Err(
                obstacle(flag, "has no printer to replace `-analyze`", "test a pass that uses it"),
            ),
            _ => Ok((level, row.pass)),
        }
    }

    fn uses_old_manager(&self) -> bool {
        self.old_manager_flag().is_some()
            || self.passes.iter().any(|(_, row)| row.alone > PIPELINES_ARE_THE_RULE)
    }

    /// Flags gave a pass only the alias analyses that they named, and `basic-aa`. None if a
    /// pipeline's default gives the same answers.
    fn alias_analyses(&self, test: &Test) -> Option<String> {
        let has_basic = !self.command.flag("disable-basic-aa").is_some_and(|flag| flag.is_on());
        let mut named: Vec<&str> = has_basic.then_some("basic-aa").into_iter().collect();
        for alias in self.passes.iter().filter_map(|(_, row)| row.alias) {
            if !named.contains(&alias) {
                named.push(alias);
            }
        }
        let is_default = |name: &&str| {
            *name == "basic-aa" || DEFAULT_ALIAS_ANALYSES.iter().any(|(known, _)| known == name)
        };
        let would_speak = |(name, words): &(&str, &[&'static str])| {
            !named.contains(name) && words.iter().any(|word| test.mentions(word))
        };
        let is_asked = self.passes.iter().any(|(_, row)| row.asks_alias);
        let differs = !named.contains(&"basic-aa")
            || !named.iter().all(is_default)
            || (is_asked && self.level.is_none() && DEFAULT_ALIAS_ANALYSES.iter().any(would_speak));
        (differs && !self.command.has_flag(&["aa-pipeline"])).then(|| named.join(","))
    }

    /// `-analyze` printed to the standard output, in the place of the module.
    fn print_to_errors(&self, edit: &mut CommandEdit<'t>) {
        let Some(Flag { word, .. }) = self.analyze else { return };
        if self.command.has_flag(&["disable-output"]) {
            edit.removed.push(word);
        } else {
            edit.edited.push((word, Edit::replace(word.span, b"-disable-output")));
        }
        let kept = self.command.all_words().filter(|word| !edit.removed.contains(word));
        if let Some(last) = kept.max_by_key(|word| word.span)
            && !self.command.merges_errors()
        {
            edit.edited.push((last, Edit::insert(last.span.end, b" 2>&1")));
        }
    }
}
