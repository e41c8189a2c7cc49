//! One RUN line as commands, with those in subshells, in `bash -c` and in every branch of a `%if`.

use std::mem::take;
use std::ops::Range;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::shell::{Item, Items, Traced};
use super::{Command, Redirect, Tools, Word, branches};
use crate::edit::Span;
use crate::syntax::nearby;

#[derive(Debug, Default)]
pub struct RunLine {
    /// The index of its directive.
    pub directive: usize,
    /// With `%if`, the commands of each expansion of the line, one expansion after the other.
    pub commands: Vec<Command>,
    pub has_unclosed_quote: bool,
    /// The line holds a `%if`.
    pub is_conditional: bool,
    /// If a `%if` may test for an LLVM release, the range of `commands` for each expansion.
    pub ways_by_release: Vec<Range<usize>>,
    /// The quoted scripts of `bash -c`, each with its quotes.
    pub quoted_scripts: Vec<Span>,
}

impl RunLine {
    pub(super) fn parse(directive: usize, text: &Traced, tools: &Tools) -> Self {
        let is_conditional = nearby::word(b"%if ", &text.bytes, 0).is_some();
        let mut reader = Reader {
            tools,
            line: Self { directive, is_conditional, ..Self::default() },
            words: SmallVec::new(),
            redirects: Vec::new(),
            operator: None,
            is_piped_into: false,
        };
        if !is_conditional {
            reader.read_line(text);
            return reader.line;
        }
        let ways = branches::ways_through(text).into_iter().map(|way| reader.read_line(&way));
        let ways = ways.collect();
        if branches::may_ask_for_release(&text.bytes) {
            reader.line.ways_by_release = ways;
        }
        reader.line
    }
}

struct Reader<'r> {
    tools: &'r Tools,
    line: RunLine,
    /// The parts of the command at hand.
    words: SmallVec<[Word; 16]>,
    redirects: Vec<Redirect>,
    operator: Option<CompactString>,
    is_piped_into: bool,
}

impl Reader<'_> {
    /// Returns the indices of the commands that it added.
    fn read_line(&mut self, text: &Traced) -> Range<usize> {
        let first = self.line.commands.len();
        self.read(text);
        self.end_command(false);
        first..self.line.commands.len()
    }

    fn read(&mut self, text: &Traced) {
        let mut items = Items::new(text);
        while let Some(item) = items.next() {
            match item {
                Item::Word(word) => match (self.operator.take(), self.script_in(&items)) {
                    (Some(operator), _) => self.redirects.push(Redirect { operator, target: word }),
                    (None, Some(script)) => {
                        self.words.truncate(self.words.len() - 2);
                        self.line.quoted_scripts.push(items.last_span());
                        self.read(&script);
                    }
                    (None, None) => self.words.push(word),
                },
                Item::Redirect(operator) => self.operator = Some(operator),
                Item::Pipe | Item::Separator => self.end_command(item == Item::Pipe),
            }
        }
        self.line.has_unclosed_quote |= items.has_unclosed_quote;
    }

    /// What the last word holds, if it is the script of a `bash -c`.
    fn script_in(&self, items: &Items) -> Option<Traced> {
        let [.., shell, flag] = &self.words[..] else { return None };
        let name = (flag.text == "-c").then(|| shell.text.rsplit('/').next())??;
        (self.tools.find(name)?.like.as_deref() == Some("bash")).then(|| items.last_unquoted())?
    }

    fn end_command(&mut self, pipes_on: bool) {
        if pipes_on || self.is_piped_into || !self.words.is_empty() || !self.redirects.is_empty() {
            let (words, redirects) = (self.words.drain(..).collect(), take(&mut self.redirects));
            self.line.commands.push(Command::new(words, redirects, self.is_piped_into, self.tools));
        }
        self.is_piped_into = pipes_on;
    }
}
