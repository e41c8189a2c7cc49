//! The functions of a test and how each is used, with the other lookup tables of its modules.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::Module;
use super::names::{Assignments, Uses};
use crate::edit::Span;
use crate::syntax::{Dialect, Kind, Languages, Needles, Passage, Region, Scope, Test, lines};

#[derive(Clone, Debug)]
pub struct Function {
    /// The name as it is spelled, with its `@`.
    pub name: Span,
    /// The `define` or `declare` statement.
    pub header: Span,
    /// From the header to the closing brace; none for a declaration.
    pub extent: Option<Span>,
}

#[derive(Debug, Default)]
pub struct Symbols {
    /// In the order of the file.
    pub functions: Vec<Function>,
    /// The indices in `functions` of the definitions.
    defined: Vec<usize>,
    by_name: BTreeMap<Vec<u8>, Vec<usize>>,
    /// Keyed by the offset at which the module starts.
    callees: OnceCell<HashMap<usize, Callees>>,
    assignments: OnceCell<Assignments>,
    /// Keyed by the span of code that was read, or by None for the CHECK lines.
    uses: RefCell<HashMap<Option<Span>, Rc<Uses>>>,
}

#[derive(Debug, Default)]
struct Callees {
    called: HashSet<Vec<u8>>,
    address_taken: HashSet<Vec<u8>>,
}

/// A name without its sigil and quotes.
pub fn bare_name(token: &[u8]) -> &[u8] {
    match token {
        [b'@' | b'%', b'"', name @ .., b'"'] | [b'@' | b'%', name @ ..] => name,
        name => name,
    }
}

impl Symbols {
    pub(in crate::syntax) fn of(test: &Test) -> Self {
        static HEADERS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["define", "declare"]));
        let mut symbols = Self::default();
        test.read(Scope::IR_CODE, &HEADERS, |statement| {
            if let Some(name) = statement.function_name() {
                let header = statement.span_of(statement.all());
                let same_name =
                    symbols.by_name.entry(bare_name(statement.bytes(name)).to_vec()).or_default();
                same_name.push(symbols.functions.len());
                let extent = statement.is(0, "define").then_some(header);
                symbols.defined.extend(extent.map(|_| symbols.functions.len()));
                symbols.functions.push(Function { name: statement.span(name), header, extent });
            }
        });
        let mut next_header = test.text.len();
        for function in symbols.functions.iter_mut().rev() {
            if let Some(extent) =
                function.extent.as_mut().filter(|extent| test.text[extent.end - 1] != b'}')
            {
                let limit = next_header.min(test.part_at(extent.start).span.end).max(extent.end);
                extent.end =
                    closing_brace(test.text, Span::new(extent.end, limit)).unwrap_or(limit);
            }
            next_header = function.header.start;
        }
        symbols
    }

    /// The functions called `name`. There can be several, in different split-file parts.
    pub fn named(&self, name: &[u8]) -> impl Iterator<Item = &Function> + use<'_> {
        self.named_within(name, Span::new(0, usize::MAX))
    }

    pub fn named_within(
        &self,
        name: &[u8],
        window: Span,
    ) -> impl Iterator<Item = &Function> + use<'_> {
        let all = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let before =
            |offset| all.partition_point(|&index| self.functions[index].name.start < offset);
        all[before(window.start)..before(window.end)].iter().map(|&index| &self.functions[index])
    }

    pub fn starting_with(&self, start: &[u8]) -> impl Iterator<Item = &Function> {
        let from_start = self.by_name.range(start.to_vec()..);
        let fitting = from_start.take_while(move |(name, _)| name.starts_with(start));
        fitting.flat_map(|(_, indices)| indices).map(|&index| &self.functions[index])
    }

    pub fn function_at(&self, offset: usize) -> Option<&Function> {
        let started = self.functions.partition_point(|function| function.header.start <= offset);
        self.functions[..started]
            .last()
            .filter(|function| function.extent.unwrap_or(function.header).contains(offset))
    }

    /// The function at `offset`, or else the next definition, since CHECK lines often precede their
    /// function.
    pub fn function_near(&self, offset: usize) -> Option<&Function> {
        let started =
            self.defined.partition_point(|&index| self.functions[index].header.start <= offset);
        self.function_at(offset).or_else(|| Some(&self.functions[*self.defined.get(started)?]))
    }

    /// Does any of the test's modules take the address of `name`?
    pub fn is_address_taken(&self, test: &Test, name: &[u8]) -> bool {
        self.callees(test).values().any(|callees| callees.address_taken.contains(name))
    }

    pub(super) fn assignments<'t>(&self, test: &'t Test<'t>) -> &Assignments {
        self.assignments.get_or_init(|| Assignments::of(test))
    }

    pub(super) fn uses_within(
        &self,
        window: Option<Span>,
        read: impl FnOnce() -> Uses,
    ) -> Rc<Uses> {
        self.uses.borrow_mut().entry(window).or_insert_with(|| Rc::new(read())).clone()
    }

    fn callees(&self, test: &Test) -> &HashMap<usize, Callees> {
        static GLOBALS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["@"]));
        const ALL_CODE: Scope =
            Scope::new(Languages::IR.and(Languages::MIR), Dialect::Ir, &[Region::Code]);
        self.callees.get_or_init(|| {
            let mut all: HashMap<usize, Callees> = HashMap::default();
            test.read(ALL_CODE, &GLOBALS, |statement| {
                all.entry(Module::of(test, statement).span.start).or_default().add(statement)
            });
            all
        })
    }
}

impl Function {
    /// Is the function called in its own module?
    pub fn is_called(&self, test: &Test) -> bool {
        self.callees(test).is_some_and(|all| all.called.contains(bare_name(&test.text[self.name])))
    }

    /// Does the function's module use it as a value, so that anything might call it? Metadata and
    /// `@llvm.used` do not count.
    pub fn is_address_taken(&self, test: &Test) -> bool {
        let name = bare_name(&test.text[self.name]);
        self.callees(test).is_some_and(|all| all.address_taken.contains(name))
    }

    fn callees<'t>(&self, test: &'t Test<'t>) -> Option<&'t Callees> {
        test.symbols().callees(test).get(&Module::at(test, self.header.start, false).span.start)
    }
}

impl Callees {
    fn add(&mut self, statement: &Passage) {
        if statement.kind(0) == Some(Kind::Metadata)
            || statement.is_any(0, &["@llvm.used", "@llvm.compiler.used"])
        {
            return;
        }
        let own_name = statement.function_name();
        for index in
            (1..statement.len()).filter(|&index| statement.kind(index) == Some(Kind::Global))
        {
            let parent = statement.parent(index);
            let parent_is =
                |opcode| parent.is_some_and(|open| open > 0 && statement.is(open - 1, opcode));
            if Some(index) == own_name || parent_is("blockaddress") {
                continue;
            }
            let cast_end = parent.filter(|_| parent_is("bitcast")).map(|open| statement.step(open));
            let is_callee = statement.is(cast_end.unwrap_or(index + 1), "(");
            let set = if is_callee { &mut self.called } else { &mut self.address_taken };
            set.insert(bare_name(statement.bytes(index)).to_vec());
        }
    }
}

impl Passage<'_> {
    /// The name in a `define` or `declare`.
    pub fn function_name(&self) -> Option<usize> {
        let is_header = self.is_any(0, &["define", "declare"]);
        is_header.then(|| {
            self.outermost(self.all()).find(|&index| self.kind(index) == Some(Kind::Global))
        })?
    }
}

/// The offset after the first `}` that has a line to itself.
fn closing_brace(text: &[u8], window: Span) -> Option<usize> {
    let is_alone = |brace: &usize| {
        let (before, after) =
            (lines::skip_blanks_back(text, *brace), lines::skip_blanks(text, brace + 1));
        text[..before].ends_with(b"\n")
            && text.get(after).is_none_or(|byte| b";\r\n".contains(byte))
    };
    memchr::memchr_iter(b'}', &text[window])
        .map(|at| window.start + at)
        .find(is_alone)
        .map(|brace| brace + 1)
}
