//! `llfix apply --interactive`: asks about each change, and keeps the answers for the run that writes.

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::edit::{Change, Finding, Proposal};
use crate::engine::bundles;
use crate::files::Input;
use crate::report::{Hint, Offer, Streams};
use crate::rule::Rule;
use crate::syntax::Test;
use crate::workspace::{Answers, Job};

pub fn ensure_terminal() -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stderr().is_terminal(),
        Hint::new("--interactive needs a terminal", "without one, read the output of `llfix diff`")
    );
    Ok(())
}

/// Asks about each of the `inputs`. Nothing is written meanwhile.
pub fn ask(job: &Job, inputs: &mut [Input], streams: &mut Streams) -> Result<Answers> {
    let answers = Answers { is_reviewed: true, ..Answers::default() };
    let mut review = Review { streams, answers, for_file: None, has_quit: false };
    let has_questions = |input: &&mut Input| {
        job.rewrite(input, |_, outcome| {
            Ok(outcome.text.is_some() || outcome.findings.iter().any(has_choices))
        })
    };
    job.workspace.workers.in_order(inputs, has_questions, |input, has_questions| {
        // A file that fails here fails again in the run that writes, which reports it.
        if has_questions.unwrap_or(false)
            && let Ok(Some(text)) = review.file(job, input)
        {
            // The answers are for these bytes only. If the file changes meanwhile, it is not
            // written.
            input.held = Some(text);
        }
        if review.has_quit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(review.answers)
}

fn has_choices(finding: &Finding) -> bool {
    !finding.choices.is_empty()
}

struct Review<'s> {
    streams: &'s mut Streams,
    answers: Answers,
    /// Whether the rest of the current file is taken or skipped.
    for_file: Option<bool>,
    has_quit: bool,
}

impl Review<'_> {
    /// Returns the bytes that were reviewed, if any answer depends on them.
    fn file(&mut self, job: &Job, input: &Input) -> Result<Option<Vec<u8>>> {
        self.for_file = None;
        let (path, mut decided) = (job.shown(input), HashMap::new());
        let mut review = |rule: &Rule, text: &[u8], proposal: &mut Proposal| match self
            .answers
            .by_rule
            .get(&rule.id)
        {
            Some(false) => proposal.changes.clear(),
            Some(true) if !proposal.findings.iter().any(has_choices) => {}
            _ => {
                let offer = Offer { path: &path, rule, text, palette: self.streams.palette };
                self.proposal(&offer, &Test::new(&input.path, text, input.kind), proposal);
                decided.insert(Arc::clone(&rule.id), proposal.clone());
            }
        };
        let text = job.rewrite_reviewed(input, &mut review, |text, _| Ok(text.to_vec()))?;
        let is_asked = !decided.is_empty();
        self.answers.by_file.insert(input.path.clone(), decided);
        Ok(is_asked.then_some(text))
    }

    fn proposal(&mut self, offer: &Offer, test: &Test, proposal: &mut Proposal) {
        let bundles = bundles(test, offer.rule, mem::take(&mut proposal.changes));
        let count = bundles.len();
        for (index, bundle) in bundles.into_iter().enumerate() {
            if self.takes(offer, &bundle, (index + 1, count)) {
                proposal.changes.extend(bundle);
            }
        }
        proposal.findings.retain(|finding| {
            let picked = self.pick(offer, finding);
            proposal.changes.extend(picked.cloned());
            picked.is_none()
        });
    }

    /// The answer, if the user has already given one for the whole rule, the whole file or the
    /// whole run.
    fn standing(&self, rule: &Rule) -> Option<bool> {
        let for_rule = self.answers.by_rule.get(&rule.id).copied();
        for_rule.or(self.for_file).or(self.has_quit.then_some(false))
    }

    fn takes(&mut self, offer: &Offer, bundle: &[Change], number: (usize, usize)) -> bool {
        if self.standing(offer.rule).is_none() {
            self.streams.say(offer.bundle(bundle, number));
        }
        loop {
            if let Some(is_taken) = self.standing(offer.rule) {
                return is_taken;
            }
            match self.read(&offer.question()).as_str() {
                "y" => return true,
                "n" => return false,
                "a" => self.for_file = Some(true),
                "A" => _ = self.answers.by_rule.insert(Arc::clone(&offer.rule.id), true),
                key => self.skip_more(key, offer.rule, Offer::KEYS),
            }
        }
    }

    fn pick<'f>(&mut self, offer: &Offer, finding: &'f Finding) -> Option<&'f Change> {
        let is_open = |review: &Self| {
            !review.has_quit
                && review.standing(offer.rule) != Some(false)
                && review.for_file != Some(false)
        };
        if !has_choices(finding) || !is_open(self) {
            return None;
        }
        self.streams.say(offer.choices(finding));
        while is_open(self) {
            let key = self.read(&offer.choice_question(finding));
            match key
                .parse::<usize>()
                .ok()
                .and_then(|number| finding.choices.get(number.checked_sub(1)?))
            {
                Some(choice) => return Some(&choice.change),
                None if key == "n" => break,
                None => self.skip_more(&key, offer.rule, Offer::CHOICE_KEYS),
            }
        }
        None
    }

    /// Handles the keys that both kinds of question have, and shows `help` for an unknown one.
    fn skip_more(&mut self, key: &str, rule: &Rule, help: &str) {
        match key {
            "d" => self.for_file = Some(false),
            "D" => _ = self.answers.by_rule.insert(Arc::clone(&rule.id), false),
            "q" => self.has_quit = true,
            _ => self.streams.say(help),
        }
    }

    /// Reads an answer. The end of the input counts as `q`.
    fn read(&mut self, question: &str) -> String {
        self.streams.say(question);
        let mut line = String::new();
        match io::stdin().read_line(&mut line) {
            Ok(1..) => line.trim().to_owned(),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => String::new(),
            Ok(0) | Err(_) => {
                self.streams.say("\n");
                "q".to_owned()
            }
        }
    }
}
