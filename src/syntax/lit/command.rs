//! One command of a RUN line: its tool, flags and redirections.

use compact_str::CompactString;

use super::{Role, Tool, Tools, Word};
use crate::edit::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    pub operator: CompactString,
    pub target: Word,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Includes any `not` or `env` before the tool.
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// The command's input is the output of the one before it.
    pub is_piped_into: bool,
    tool_index: usize,
    /// The offset in the tool's word at which its name starts, after any folder.
    tool_start: usize,
    /// None for a program that the table of tools lacks.
    pub(super) known: Option<&'static Tool>,
}

/// A word that starts with one dash or two.
#[derive(Clone, Copy, Debug)]
pub struct Flag<'c> {
    pub word: &'c Word,
    pub name: &'c str,
    /// What follows `=` in the same word.
    pub attached: Option<&'c str>,
    /// The next word, which is the value if the flag takes one and has no `=`.
    pub next: Option<&'c Word>,
}

impl<'c> Flag<'c> {
    /// The value of `-flag=value` or `-flag value`. Only meaningful if the flag takes a value.
    pub fn value(&self) -> Option<&'c str> {
        self.attached.or(self.next.map(|word| word.text.as_str()))
    }

    /// The word that holds the value, for a flag that takes one.
    pub fn value_word(&self) -> Option<&'c Word> {
        if self.attached.is_some() { Some(self.word) } else { self.next }
    }

    /// The flag's word, and the next word if that is its value. Only for a flag that takes a value.
    pub fn words_with_value(&self) -> impl Iterator<Item = &'c Word> + use<'c> {
        std::iter::once(self.word).chain(self.next.filter(|_| self.attached.is_none()))
    }

    /// Reads the flag as a boolean, which is on unless it has a value such as `=0` or `=false`.
    pub fn is_on(&self) -> bool {
        !matches!(self.attached, Some("0" | "false" | "False" | "FALSE"))
    }

    /// Where the name is spelled in `text`, unless quotes or escapes break it up.
    pub fn name_span(&self, text: &[u8]) -> Option<Span> {
        let raw = &text[self.word.span];
        let skipped = raw.iter().take_while(|byte| b"-'\"".contains(byte)).count();
        let start = self.word.span.start + skipped;
        raw[skipped..]
            .starts_with(self.name.as_bytes())
            .then(|| Span::new(start, start + self.name.len()))
    }

    /// Where the value is spelled in `text`, inside any quotes around it.
    pub fn value_span(&self, text: &[u8]) -> Option<Span> {
        let word = self.value_word().filter(|word| word.is_whole)?;
        let inside_quotes = |span: Span| match &text[span] {
            [open @ (b'"' | b'\''), inside @ .., close]
                if open == close && !inside.contains(open) =>
            {
                Span::new(span.start + 1, span.end - 1)
            }
            _ => span,
        };
        let span = inside_quotes(word.span);
        if self.attached.is_none() {
            return Some(span);
        }
        let equals = memchr::memchr(b'=', &text[span])?;
        Some(inside_quotes(Span::new(span.start + equals + 1, span.end)))
    }
}

impl Command {
    /// The word that names the program.
    pub fn tool_word(&self) -> Option<&Word> {
        self.words.get(self.tool_index)
    }

    /// The program as the line names it, without its folder.
    pub fn program(&self) -> &str {
        let name = self.tool_word().map_or("", |word| &word.text[self.tool_start..]);
        name.strip_suffix(".exe").unwrap_or(name)
    }

    /// The known tool that the program stands for: `opt` for `%opt`, for `opt-14`, and for a
    /// project's tool with `like = "opt"`.
    pub fn tool(&self) -> &str {
        self.known.and_then(|tool| tool.like.as_deref()).unwrap_or_else(|| self.program())
    }

    /// Is the program in the table of tools?
    pub fn is_known(&self) -> bool {
        self.known.is_some()
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.known.is_some_and(|tool| tool.roles.contains(&role))
    }

    pub fn asks_for_old_form(&self) -> bool {
        self.known.is_some_and(|tool| tool.old_form) || self.old_form_flag().is_some()
    }

    /// The flag with which the command asks its tool for the old syntax.
    pub fn old_form_flag(&self) -> Option<Flag<'_>> {
        let asking = Some(&self.known?.old_form_flags).filter(|flags| !flags.is_empty())?;
        self.flags().find(|flag| {
            let spelled = flag.word.text.trim_start_matches('-');
            let mut asking = asking.iter().map(|known| known.trim_start_matches('-'));
            asking.any(|known| known == spelled || (known == flag.name && flag.is_on()))
        })
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(self.tool_index + 1..).unwrap_or_default()
    }

    /// Does the command run under `not`?
    pub fn must_fail(&self) -> bool {
        self.words.iter().take(self.tool_index).any(|word| word.text == "not")
    }

    pub fn flags(&self) -> impl DoubleEndedIterator<Item = Flag<'_>> {
        self.flags_where(|_| true)
    }

    /// The flags for which `may_fit` accepts the text after the dashes. The others are not parsed.
    fn flags_where(
        &self,
        may_fit: impl Fn(&str) -> bool,
    ) -> impl DoubleEndedIterator<Item = Flag<'_>> {
        let arguments = self.arguments();
        arguments.iter().enumerate().filter_map(move |(index, word)| {
            let body = word.text.strip_prefix('-')?;
            let body = Some(body.strip_prefix('-').unwrap_or(body)).filter(|body| may_fit(body))?;
            let (name, attached) = match body.bytes().position(|byte| byte == b'=') {
                Some(equals) => (&body[..equals], Some(&body[equals + 1..])),
                None => (body, None),
            };
            (!name.is_empty()).then(|| Flag {
                word,
                name,
                attached,
                next: arguments.get(index + 1),
            })
        })
    }

    #[inline]
    pub fn flags_named(&self, names: &[&str]) -> impl DoubleEndedIterator<Item = Flag<'_>> {
        let is_named = |body: &str, name: &str| {
            matches!(body.as_bytes().get(name.len()), None | Some(b'=')) && body.starts_with(name)
        };
        self.flags_where(move |body| names.iter().any(|name| is_named(body, name)))
    }

    /// The last flag of that name, which is the one that counts.
    pub fn flag(&self, name: &str) -> Option<Flag<'_>> {
        self.flags_named(&[name]).next_back()
    }

    pub fn has_flag(&self, names: &[&str]) -> bool {
        self.flags_named(names).next().is_some()
    }

    /// The files that the command is told to write, by `-o` or by redirection.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        let redirected = self.redirects.iter().filter(|redirect| {
            redirect.operator.contains('>') && !matches!(redirect.target.text.as_str(), "1" | "2")
        });
        let named = self.flags_named(&["o", "output"]);
        redirected
            .map(|redirect| redirect.target.text.as_str())
            .chain(named.filter_map(|flag| flag.value()))
            .filter(|file| !matches!(*file, "-" | "/dev/null"))
    }

    /// The file behind `<`.
    pub fn redirected_input(&self) -> Option<&str> {
        let redirect = self.redirects.iter().find(|redirect| redirect.operator == "<")?;
        Some(&redirect.target.text)
    }

    /// Does its standard error go where its standard output goes?
    pub fn merges_errors(&self) -> bool {
        self.redirects
            .iter()
            .any(|redirect| matches!(redirect.operator.as_str(), "2>&" | "&>" | ">&"))
    }

    /// Every word, with the targets of redirections.
    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().chain(self.redirects.iter().map(|redirect| &redirect.target))
    }

    pub(super) fn new(
        words: Vec<Word>,
        redirects: Vec<Redirect>,
        is_piped_into: bool,
        tools: &Tools,
    ) -> Self {
        let tool_index = Self::count_wrappers(&words);
        let tool_start = words
            .get(tool_index)
            .and_then(|tool| tool.text.rfind('/'))
            .map_or(0, |slash| slash + 1);
        let command = Self { words, redirects, is_piped_into, tool_index, tool_start, known: None };
        Self { known: tools.find(command.program()), ..command }
    }

    fn count_wrappers(words: &[Word]) -> usize {
        let mut words = words.iter().map(|word| word.text.as_str());
        let mut index = 0;
        while let Some(word) = words.next() {
            index += match word {
                _ if is_wrapper(word) => 1,
                "-u" if index > 0 => 1 + usize::from(words.next().is_some()),
                _ if word.contains('=') || (index > 0 && word.starts_with('-')) => 1,
                _ => break,
            };
        }
        index
    }
}

/// A word that stands before a command and is not its program.
pub(super) fn is_wrapper(word: &str) -> bool {
    matches!(word, "not" | "!" | "env" | "time" | "if" | "elif" | "then" | "else" | "do" | "{")
}
