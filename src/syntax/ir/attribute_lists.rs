//! Finds the list that an attribute stands in, and what that list applies to.

use super::{Attribute, attribute_rank};
use crate::syntax::{Kind, Passage, wildcard};

/// Far more attributes than LLVM has. The limit keeps a malformed list from taking quadratic time.
const MOST: usize = 256;

/// What a list of attributes applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    /// A function, a call or an attribute group.
    Function,
    /// A parameter, an operand or a result.
    Parameter,
    /// A CHECK pattern shows too little to tell.
    Unclear,
}

impl<'t> Passage<'t> {
    /// The whole list of attributes in which one starts at token `index`, or ends right before it.
    /// A function's list continues across a FileCheck regex.
    pub fn attributes_around(&self, index: usize) -> Vec<Attribute<'t>> {
        let is_bridge = |at: usize| {
            self.kind(at) == Some(Kind::Wild)
                && !self.is_negative()
                && self.owner_of_attribute(index) != Owner::Parameter
        };
        let before = |at: usize| {
            self.attribute_before(at)
                .or_else(|| self.attribute_before(at.checked_sub(1).filter(|&at| is_bridge(at))?))
        };
        let from = |at: usize| {
            self.attributes(at)
                .next()
                .or_else(|| is_bridge(at).then(|| self.attributes(at + 1).next())?)
        };
        let earlier = std::iter::successors(before(index), |one| before(one.tokens.start));
        let mut list: Vec<Attribute> = earlier.take(MOST).collect();
        list.reverse();
        let first = self.attributes(index).next();
        list.extend(std::iter::successors(first, |one| from(one.tokens.end)).take(MOST));
        list
    }

    /// What the attribute at token `index` applies to.
    pub fn owner_of_attribute(&self, index: usize) -> Owner {
        let is_function = match self.parent(index) {
            Some(open) => Some(self.is(open, "{") && (self.is_check() || self.is(0, "attributes"))),
            None if self.is_check() => {
                self.follows_function(index).or_else(|| self.ends_function(index))
            }
            None => {
                let is_parameters =
                    |at| self.is(at, "(") && self.attribute_before(self.step(at)).is_none();
                Some(self.siblings_before(index).any(is_parameters))
            }
        };
        match is_function {
            Some(true) => Owner::Function,
            Some(false) => Owner::Parameter,
            None => Owner::Unclear,
        }
    }

    /// Judging by the tokens before it, is the attribute at `index` a function's? None if unclear.
    fn follows_function(&self, index: usize) -> Option<bool> {
        let mut at = index;
        for _ in 0..MOST {
            let previous = at.checked_sub(1)?;
            at = self.partner(previous).map_or(previous, |open| open.saturating_sub(1));
            let is_attribute =
                attribute_rank(self.bytes(at)).is_some() || self.kind(at) == Some(Kind::Number);
            match self.bytes(previous) {
                b"Attrs:"
                | b"Attrs"
                | b"attributes"
                | b"unnamed_addr"
                | b"local_unnamed_addr"
                | b"nounwind"
                | b"norecurse"
                | b"nosync"
                | b"noinline"
                | b"mustprogress" => return Some(true),
                b"*" | b"ptr" | b"," => return Some(false),
                b")" if !is_attribute => return Some(!self.is(at, "addrspace")),
                token if is_attribute || wildcard::is_in(token) || token == b"=" => {}
                _ if self.kind(previous) == Some(Kind::Word) => return Some(false),
                _ => break,
            }
        }
        None
    }

    /// Judging by the token after its list, is the attribute at `index` a function's? None if
    /// unclear.
    fn ends_function(&self, index: usize) -> Option<bool> {
        let end = self.attributes(index).take(MOST).last().map_or(index, |last| last.tokens.end);
        match self.kind(end)? {
            _ if self.is_any(end, &["{", "}"]) => Some(true),
            Kind::Local | Kind::Close | Kind::Punctuation => Some(false),
            _ => None,
        }
    }
}
