//! The questions about IR functions, and the functions that a site means.

use super::answers::{Answers, Subject};
use super::{Answer, Sought, unanimous};
use crate::edit::Span;
use crate::rule::site::Site;
use crate::syntax::ir::{Function, Symbols, bare_name};
use crate::syntax::{Region, Scope};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Functions {
    /// The function whose header starts at this offset.
    At(Option<usize>),
    /// The functions with this name, within a span of the file.
    Named(Vec<u8>, Span),
    StartingWith(Vec<u8>),
}

impl Functions {
    /// The functions that the hole in `slot` may name. Without a slot, the function around the
    /// site.
    pub fn of(site: &Site, slot: Option<usize>) -> Self {
        let symbols = site.test.symbols();
        let Some(slot) = slot else {
            return Self::At(symbols.function_at(site.span.start).map(|one| one.header.start));
        };
        let name = name_in(site.held(slot).unwrap_or_default(), site);
        let known = &name[..memchr::memchr2(b'{', b'[', name).unwrap_or(name.len())];
        let mut named = symbols.named(name);
        match (&site.tokens, named.next(), named.next()) {
            // A CHECK line can give a name in part or not at all.
            (Some((passage, tokens)), None, _)
                if passage.is_check()
                    && (known.len() < name.len()
                        || (passage.breaks_off_at(tokens.end)
                            && !passage.bytes(tokens.end - 1).ends_with(b":"))) =>
            {
                Self::StartingWith(known.to_vec())
            }
            (Some((passage, _)), _, Some(_)) if passage.region == Region::Code => {
                Self::Named(name.to_vec(), site.module().span)
            }
            _ => Self::Named(name.to_vec(), Span::new(0, site.test.text.len())),
        }
    }

    pub fn ask(&self, symbols: &Symbols, ask: impl FnMut(&Function) -> bool) -> Answer {
        match self {
            Self::At(header) => {
                unanimous(header.and_then(|at| symbols.function_at(at)).into_iter().map(ask))
            }
            Self::Named(name, within) => unanimous(symbols.named_within(name, *within).map(ask)),
            Self::StartingWith(start) => unanimous(symbols.starting_with(start).map(ask)),
        }
    }
}

/// In assembly a function's label has a colon, and on Darwin a `_` before the name.
fn name_in<'t>(held: &'t [u8], site: &Site) -> &'t [u8] {
    let name = bare_name(held.strip_suffix(b":").unwrap_or(held));
    let is_unknown = || site.test.symbols().named(name).next().is_none();
    held.strip_prefix(b"_").filter(|_| is_unknown()).map_or(name, |_| &name[1..])
}

impl Sought {
    pub(super) fn is_in_function(
        &self,
        site: &Site,
        of: Option<usize>,
        in_body: bool,
        answers: &mut Answers,
    ) -> Answer {
        let functions = Functions::of(site, of);
        self.once_for(Subject::Functions(functions.clone()), site, answers, |answers| {
            functions.ask(site.test.symbols(), |function| {
                let body = function.extent.map(|extent| Span::new(function.header.end, extent.end));
                let window = if in_body { body } else { Some(function.header) };
                // A body on the header's line is part of the header's statement.
                let window =
                    window.map(|window| if window.is_empty() { function.header } else { window });
                window.is_some_and(|window| self.is_within(site, window, Scope::IR_CODE, answers))
            })
        })
    }
}
