//! The RUN lines of a test as commands, with `DEFINE` substitutions applied.

use std::mem::take;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::shell::Traced;
use super::{Command, Directive, Keyword, RunLine, Tools, directive};
use crate::edit::Span;

/// Substitutions that refer to each other can grow without bound. Past this many bytes for a
/// whole test they stay unexpanded, like those from `lit.cfg`.
const MAX_EXPANSION: usize = 1 << 22;
const MAX_EXPANSION_DEPTH: usize = 16;

#[derive(Debug, Default)]
pub struct Script {
    pub directives: Vec<Directive>,
    pub lines: Vec<RunLine>,
    /// For each command of the script, the index of its line and its index within that line.
    places: Vec<(usize, usize)>,
    /// Each directive line in file order: its span, the index of its directive, and its index among
    /// that directive's pieces.
    pieces: Vec<(Span, usize, usize)>,
}

impl Script {
    pub fn parse(text: &[u8], tools: &Tools) -> Self {
        let directives = directive::scan(text);
        let mut substitutions = Substitutions { values: HashMap::default(), budget: MAX_EXPANSION };
        let (mut lines, mut line) = (Vec::with_capacity(directives.len()), Traced::with_room());
        for (index, directive) in directives.iter().enumerate() {
            join(text, directive, &mut line);
            match directive.keyword {
                Keyword::Define | Keyword::Redefine => substitutions.define(&line),
                Keyword::Run => {
                    if !substitutions.values.is_empty() {
                        substitutions.expand(&take(&mut line), 0, &mut line);
                    }
                    lines.push(RunLine::parse(index, &line, tools));
                }
                _ => {}
            }
        }
        let places_in = |(index, line): (usize, &RunLine)| {
            (0..line.commands.len()).map(move |place| (index, place))
        };
        let places = lines.iter().enumerate().flat_map(places_in).collect();
        let mut pieces = Vec::with_capacity(directives.len());
        for (index, directive) in directives.iter().enumerate() {
            pieces.extend(directive.pieces.iter().zip(0..).map(|(one, at)| (one.line, index, at)));
        }
        pieces.sort_unstable();
        Self { directives, lines, places, pieces }
    }

    /// Where the script's last directive ends.
    pub fn end(&self) -> usize {
        self.pieces.last().map_or(0, |(line, ..)| line.end)
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.lines.iter().flat_map(|line| &line.commands)
    }

    /// The command with this index in `commands`.
    pub fn command(&self, index: usize) -> &Command {
        let (line, place) = self.places[index];
        &self.lines[line].commands[place]
    }

    /// The directive that `offset` lies in, and the index of its piece there.
    pub fn piece_at(&self, offset: usize) -> Option<(&Directive, usize)> {
        let started = self.pieces.partition_point(|(line, ..)| line.start <= offset);
        let &(line, directive, piece) = self.pieces[..started].last()?;
        (offset <= line.end).then(|| (&self.directives[directive], piece))
    }
}

/// Joins the continuation lines of `directive`. In a RUN line, lit keeps the blanks around a break
/// and adds none. In a `DEFINE`, it replaces them with one space.
fn join(text: &[u8], directive: &Directive, joined: &mut Traced) {
    joined.clear();
    for piece in &directive.pieces {
        if directive.keyword == Keyword::Run {
            let end = piece.backslash.unwrap_or(piece.body.end);
            joined.push_source(text, Span::new(piece.keyword.end, end));
        } else {
            joined.push_source(text, piece.body);
            joined.bytes.extend(piece.backslash.map(|_| b' '));
            joined.offsets.extend(piece.backslash.map(|at| at as u32));
        }
    }
}

struct Substitutions {
    values: HashMap<Vec<u8>, std::rc::Rc<Traced>>,
    budget: usize,
}

impl Substitutions {
    fn define(&mut self, definition: &Traced) {
        if let Some((name, rest)) = definition.bytes.split_once_str("=") {
            let start = definition.bytes.len() - rest.trim_ascii_start().len();
            let mut value = Traced::default();
            value.push_traced(definition, start..definition.bytes.len());
            self.values.insert(name.trim_ascii().to_vec(), value.into());
        }
    }

    fn expand(&mut self, line: &Traced, depth: usize, into: &mut Traced) {
        let mut copied = 0;
        if depth < MAX_EXPANSION_DEPTH {
            for start in line.bytes.find_iter("%{") {
                let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-:".contains(byte);
                let end = start + 3 + line.bytes[start + 2..].iter().take_while(is_name).count();
                let value =
                    line.bytes.get(start..end).and_then(|name| self.values.get(name)).cloned();
                if let Some(value) = value.filter(|value| value.bytes.len() < self.budget) {
                    self.budget -= value.bytes.len() + 1;
                    into.push_traced(line, copied..start);
                    self.expand(&value, depth + 1, into);
                    copied = end;
                }
            }
        }
        into.push_traced(line, copied..line.bytes.len());
    }
}
