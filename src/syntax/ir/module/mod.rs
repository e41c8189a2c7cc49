//! One module of a test, with what it defines and uses. Each split-file part is a module of its
//! own.

pub mod layout;
mod names;
pub(in crate::syntax) mod settings;
mod symbols;

use std::borrow::Cow;
use std::ops::Range;

use layout::DataLayout;
use names::Uses;
pub use settings::Setting;
pub use symbols::{Function, Symbols, bare_name};

use crate::edit::Span;
use crate::syntax::{Kind, Language, Passage, Scope, Test, wildcard};

/// Casts in unreachable code can form a cycle.
const MAX_CASTS: usize = 1000;

/// A module as seen from one offset in the test: `%name` means the value in the function there.
///
/// From a CHECK line, a name is looked up in the CHECK lines above, and then in the code of the
/// nearest function.
#[derive(Clone, Copy)]
pub struct Module<'t> {
    test: &'t Test<'t>,
    /// The whole file, for a CHECK line that stands in no module.
    pub span: Span,
    offset: usize,
    is_check: bool,
}

impl<'t> Module<'t> {
    /// `is_check` says that `offset` lies in a CHECK line.
    pub fn at(test: &'t Test<'t>, offset: usize, is_check: bool) -> Self {
        let parts = test.parts();
        let here = parts.partition_point(|part| part.span.start <= offset).saturating_sub(1);
        // A MIR file has three parts, and the marker of a split-file part has no language.
        let is_code =
            |at: &usize| matches!(parts[*at].language, Some(Language::Ir | Language::Mir));
        let first = (0..=here).rev().take_while(is_code).last();
        let span = match first.zip((here..parts.len()).take_while(is_code).last()) {
            Some((first, last)) if first > 0 || !is_check => {
                parts[first].span.through(parts[last].span)
            }
            _ => Span::new(0, test.text.len()),
        };
        Self { test, span, offset, is_check }
    }

    pub fn of(test: &'t Test<'t>, passage: &Passage) -> Self {
        Self::at(test, passage.span(0).start, passage.is_check())
    }

    /// The values of `target triple` or of `target datalayout`: at most one, in a single module.
    pub fn settings(self, wanted: Setting) -> impl Iterator<Item = &'t str> {
        let all = self.test.settings();
        let from = all.partition_point(|(_, value)| value.start < self.span.start);
        let own = all[from..].iter().take_while(move |(_, value)| value.end <= self.span.end);
        own.filter(move |(setting, _)| *setting == wanted)
            .filter_map(move |(_, value)| str::from_utf8(&self.test.text[*value]).ok())
    }

    pub fn layout(self) -> DataLayout<'t> {
        DataLayout::of(self)
    }

    /// Finds the statement `name = ...`, and calls `read` with it and the index after its `=`. The
    /// name can be a value, a global variable, a type, a metadata node or an attribute group.
    pub fn definition<R>(
        self,
        name: &[u8],
        read: impl FnOnce(&Passage<'t>, usize) -> Option<R>,
    ) -> Option<R> {
        let (name, assignments) =
            (wildcard::as_uses(name), self.test.symbols().assignments(self.test));
        let shown = self.is_check.then(|| assignments.in_checks(&name, self.offset)).flatten();
        let local =
            || assignments.in_code(&name, self.function().filter(|_| name.starts_with(b"%"))?);
        let offset =
            shown.or_else(local).or_else(|| assignments.outside_functions(&name, self.span))?;
        self.test.read_at(offset, Scope::IR, |statement| {
            read(statement, statement.index_at(offset) + 2)
        })?
    }

    /// Does anything but its own definition mention `name`?
    pub fn is_used(self, name: &[u8]) -> bool {
        let name = wildcard::as_uses(name);
        let is_local = name.starts_with(b"%") && self.is_in_function();
        let uses = match self.function() {
            _ if wildcard::is_in(&name) => Uses::in_checks(self.test),
            Some(function) if is_local => Uses::in_code(self.test, function),
            _ => Uses::in_code(self.test, self.span),
        };
        uses.has(&name)
    }

    /// The value that `value` is a cast of, through any number of casts that keep the address.
    pub fn origin<'v>(self, value: &'v [u8]) -> Cow<'v, [u8]>
    where
        't: 'v,
    {
        let source_of = |value: &[u8]| {
            self.definition(value, |statement, _| {
                let (opcode, operands) = statement.instruction()?;
                let source = statement.unmoved_pointer(opcode, operands)?.value;
                (source.len() == 1).then(|| statement.bytes(source.start))
            })
        };
        let sources = std::iter::successors(source_of(value), |value| source_of(value));
        sources.take(MAX_CASTS).last().map_or(value.into(), wildcard::as_uses)
    }

    /// The type of the named `value`: from its `alloca`, or as the code spells it before a use.
    pub fn type_of(self, value: &[u8]) -> Option<Cow<'t, [u8]>> {
        let of_alloca = self.definition(value, |statement, opcode| {
            statement.is(opcode, "alloca").then(|| match alloca_space(statement, opcode) {
                Some(space) => [b"ptr ", statement.bytes_of(space)].concat(),
                None => b"ptr".to_vec(),
            })
        });
        of_alloca.map(Cow::Owned).or_else(|| {
            let window = self.function().filter(|_| value.starts_with(b"%")).unwrap_or(self.span);
            Some(self.test.text[Uses::in_code(self.test, window).type_of(value)?].into())
        })
    }

    fn is_in_function(self) -> bool {
        self.test.symbols().function_at(self.offset).is_some()
    }

    fn function(self) -> Option<Span> {
        let symbols = self.test.symbols();
        match self.is_check {
            true => symbols.function_near(self.offset)?.extent,
            false => symbols.function_at(self.offset)?.extent,
        }
    }
}

/// The tokens `addrspace(N)` of an `alloca`, unless N is 0.
fn alloca_space(statement: &Passage, opcode: usize) -> Option<Range<usize>> {
    let is_space = |&at: &usize| statement.is(at, "addrspace") && statement.is(at - 1, ",");
    let keyword = statement.outermost(opcode + 1..statement.len()).find(is_space)?;
    let is_default =
        statement.kind(keyword + 2) == Some(Kind::Number) && statement.is(keyword + 2, "0");
    statement.after_address_space(keyword).filter(|_| !is_default).map(|end| keyword..end)
}
