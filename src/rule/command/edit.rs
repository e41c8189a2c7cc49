//! Edits of commands. They become changes only once all are known, since commands can share words
//! through a `DEFINE`.

use foldhash::{HashMap, HashSet};

use crate::edit::{Change, Edit, Span};
use crate::rule::Draft;
use crate::syntax::lit::Word;

/// Edits of one command in a RUN line.
#[derive(Default)]
pub struct CommandEdit<'t> {
    pub removed: Vec<&'t Word>,
    /// Each edit with the word that it lies in or beside.
    pub edited: Vec<(&'t Word, Edit)>,
    /// What is wrong with the command, where the rule's summary does not say enough.
    pub reason: Option<Box<str>>,
}

impl<'t> CommandEdit<'t> {
    fn words(&self) -> impl Iterator<Item = (&'t Word, Option<&Edit>)> {
        let edited = self.edited.iter().map(|(word, edit)| (*word, Some(edit)));
        edited.chain(self.removed.iter().map(|word| (*word, None)))
    }
}

impl<'t> Draft<'t> {
    /// Queues `edit`. It is made unless a word comes from a `DEFINE` whose other users need it
    /// unchanged.
    pub fn edit_command(&mut self, edit: CommandEdit<'t>) {
        if edit.words().next().is_some() {
            self.commands.push(edit);
        }
    }

    pub(in crate::rule) fn finish_commands(&mut self) {
        let (script, commands) = (self.test.script(), std::mem::take(&mut self.commands));
        let mut uses: HashMap<Span, usize> = HashMap::default();
        for word in script.commands().flat_map(|command| command.all_words()) {
            *uses.entry(word.span).or_default() += 1;
        }
        let wish = |(word, edit): (&Word, Option<&Edit>)| {
            (word.span, edit.map(|edit| (edit.span, edit.text.to_vec())))
        };
        let mut wishes = HashMap::default();
        for one in commands.iter().flat_map(CommandEdit::words) {
            *wishes.entry(wish(one)).or_insert(0) += 1;
        }
        let mut made = HashSet::default();
        for command in &commands {
            let is_stuck = |one: &(&Word, Option<&Edit>)| {
                !one.0.is_whole || Some(&wishes[&wish(*one)]) < uses.get(&one.0.span)
            };
            match command.words().find(is_stuck) {
                Some((word, _)) if word.is_whole => {
                    self.leave(
                        word.span,
                        format!("`{}` is shared with commands that need it as it is", word.text),
                        "split the DEFINE, and run again",
                    );
                }
                Some((word, _)) => {
                    self.leave(
                        word.span,
                        format!("`{}` is pieced together from several lines", word.text),
                        "write it as one word, and run again",
                    );
                }
                None => {
                    let at = command.words().map(|(word, _)| word.span).min().unwrap_or_default();
                    let removals = script
                        .remove_words(self.test.text, command.removed.iter().map(|word| word.span));
                    let edits = command.edited.iter().map(|(_, edit)| edit.clone()).chain(removals);
                    let edits = edits.filter(|edit| made.insert((edit.span, edit.text.to_vec())));
                    self.change(Change {
                        reason: command.reason.clone(),
                        ..Change::new(at, edits)
                    });
                }
            }
        }
    }
}
