//! Lookup tables of where names are assigned and used, from which a `Module` answers.

use std::rc::Rc;
use std::sync::LazyLock;

use bstr::ByteSlice;
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::edit::Span;
use crate::syntax::filecheck::CheckKind;
use crate::syntax::{
    Dialect, Kind, Languages, Locator, Needles, Passage, Region, Scope, Test, is_name_byte, lines,
    wildcard,
};

/// How many bytes before an `=` are searched for the start of a name.
const LOOK_BEHIND: usize = 1024;

type Name = SmallVec<[u8; 16]>;

/// The offset of each `name =`, in the order of the file. It is built without lexing.
#[derive(Debug, Default)]
pub(super) struct Assignments(HashMap<Name, Offsets>);

#[derive(Debug, Default)]
struct Offsets {
    in_checks: Vec<usize>,
    in_functions: SmallVec<[usize; 2]>,
    outside_functions: Vec<usize>,
}

impl Assignments {
    pub fn of<'t>(test: &'t Test<'t>) -> Self {
        let (text, mut locator, mut all) = (test.text, Locator::new(test), Self::default());
        for name in memchr::memchr_iter(b'=', text).filter_map(|sign| name_before(text, sign)) {
            let starts_line = text[..lines::skip_blanks_back(text, name.start)].ends_with(b"\n");
            let place = (!starts_line).then(|| locator.place(name.start));
            let offsets =
                all.0.entry(Name::from_slice(&wildcard::as_uses(&text[name]))).or_default();
            match place.map(|place| (place.region, place.check)) {
                Some((_, Some(check))) if check.kind != CheckKind::Not => {
                    offsets.in_checks.push(name.start)
                }
                None | Some((Region::Code, _)) => match test.symbols().function_at(name.start) {
                    Some(_) => offsets.in_functions.push(name.start),
                    None => offsets.outside_functions.push(name.start),
                },
                Some(_) => {}
            }
        }
        all
    }

    /// The last assignment to `name` in a CHECK line before `offset`.
    pub fn in_checks(&self, name: &[u8], offset: usize) -> Option<usize> {
        within(&self.0.get(name)?.in_checks, Span::new(0, offset)).last().copied()
    }

    pub fn in_code(&self, name: &[u8], function: Span) -> Option<usize> {
        within(&self.0.get(name)?.in_functions, function).first().copied()
    }

    /// None if `name` is assigned several times, as it can be when `modules` spans more than one
    /// module.
    pub fn outside_functions(&self, name: &[u8], modules: Span) -> Option<usize> {
        match within(&self.0.get(name)?.outside_functions, modules) {
            [only] => Some(*only),
            _ => None,
        }
    }
}

fn within(offsets: &[usize], window: Span) -> &[usize] {
    let before = |limit| offsets.partition_point(|offset| *offset < limit);
    &offsets[before(window.start)..before(window.end)]
}

/// The name with a sigil, or the FileCheck variable, that stands before the `=` at `sign`.
fn name_before(text: &[u8], sign: usize) -> Option<Span> {
    let end = lines::skip_blanks_back(text, sign);
    let floor = end.saturating_sub(LOOK_BEHIND);
    let before = &text[floor..end];
    let start = match before {
        [inside @ .., b'"'] => inside.rfind_byte(b'"')?,
        [.., b']', b']'] => before.rfind_iter("[[").find(|&at| {
            wildcard::at_start(&before[at..]).is_some_and(|found| at + found.length == before.len())
        })?,
        _ => before.len() - before.iter().rev().take_while(|byte| is_name_byte(**byte)).count(),
    };
    let has_sigil = before[..start].last().is_some_and(|byte| b"%@!#".contains(byte));
    (start < before.len() && (has_sigil || before[start] == b'['))
        .then(|| Span::new(floor + start - usize::from(has_sigil), end))
}

/// The names that some statements use without defining them, each with its type if one is spelled.
#[derive(Debug, Default)]
pub(super) struct Uses(HashMap<Name, Option<Span>>);

impl Uses {
    pub fn in_code<'t>(test: &'t Test<'t>, window: Span) -> Rc<Self> {
        static SIGILS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["%", "@", "!", "#"]));
        const CODE: Scope =
            Scope::new(Languages::IR.and(Languages::MIR), Dialect::Ir, &[Region::Code]);
        test.symbols().uses_within(Some(window), || {
            let mut uses = Self::default();
            test.read_within(window, CODE, &SIGILS, |statement| uses.add(statement));
            uses
        })
    }

    pub fn in_checks<'t>(test: &'t Test<'t>) -> Rc<Self> {
        test.symbols().uses_within(None, || {
            let mut uses = Self::default();
            test.read(Scope::IR_CHECKS, &Needles::new(["[["]), |check| uses.add(check));
            uses
        })
    }

    pub fn has(&self, name: &[u8]) -> bool {
        self.0.contains_key(name)
    }

    pub fn type_of(&self, name: &[u8]) -> Option<Span> {
        *self.0.get(name)?
    }

    fn add(&mut self, statement: &Passage) {
        let (own_name, types) =
            (statement.function_name(), statement.types_of_values(statement.all()));
        for index in statement.all() {
            let is_name = match statement.kind(index) {
                Some(Kind::Local | Kind::Global | Kind::Metadata | Kind::Wild) => true,
                _ => statement.bytes(index).starts_with(b"#"),
            };
            if is_name && !statement.is(index + 1, "=") && own_name != Some(index) {
                let known = self.0.entry(Name::from_slice(statement.bytes(index))).or_default();
                *known = known.or_else(|| Some(statement.span_of(types.get(&index)?.clone())));
            }
        }
    }
}
