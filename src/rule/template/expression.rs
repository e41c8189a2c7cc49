//! What stands between `${` and `}` in a template: a hole, or arithmetic and functions on holes.

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;

use super::Stuck;
use super::functions::{Function, integer};
use crate::rule::error::Fault;
use crate::rule::pattern::{Context, Holes, Table};
use crate::rule::site::Site;

/// The operators, from those that bind loosest to those that bind tightest.
const LEVELS: [&[&str]; 3] = [&["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
/// The longest expression, in bytes. This bounds its depth too.
const MAX_LENGTH: usize = 200;

#[derive(Debug)]
pub(in crate::rule) enum Expression {
    Hole(usize),
    Text(String),
    Arithmetic(Box<Self>, &'static str, Box<Self>),
    Apply(Box<Self>, Function),
    /// Holds the key, the table's name and the table.
    Lookup(Box<Self>, String, Arc<Table>),
}

/// Gives the text of a hole by its slot.
pub(in crate::rule) type Held<'h, 'v> = &'h dyn Fn(usize) -> Option<Cow<'v, [u8]>>;

impl Expression {
    pub fn parse(source: &str, context: &Context, holes: &Holes) -> Result<Self, Fault> {
        if source == "$" {
            return Ok(Self::Text(source.to_owned()));
        } else if source.len() > MAX_LENGTH {
            return Err(Fault::at(0, format!("an expression has at most {MAX_LENGTH} bytes")));
        }
        let mut parser = Parser { source, at: 0, context, holes };
        let expression = parser.pipeline()?;
        match parser.rest() {
            "" => Ok(expression),
            _ => Err(Fault::at(
                parser.at,
                "expected `|`, one of `+ - * / % << >>`, or the closing `}`",
            )),
        }
    }

    pub fn evaluate<'v>(
        &'v self,
        site: &Site<'v>,
        held: Held<'_, 'v>,
    ) -> Result<Cow<'v, [u8]>, Stuck> {
        match self {
            Self::Hole(slot) => held(*slot).ok_or_else(Stuck::left_out),
            Self::Text(text) => Ok(text.as_bytes().into()),
            Self::Arithmetic(left, operator, right) => {
                let [left, right] = [left, right].map(|side| integer(&side.evaluate(site, held)?));
                Ok(calculate(left?, operator, right?)?.to_string().into_bytes().into())
            }
            Self::Apply(inner, function) => {
                let place = match **inner {
                    Self::Hole(slot) => site.span_of(slot),
                    _ => None,
                };
                function.apply(&inner.evaluate(site, held)?, place, site).map(Cow::Owned)
            }
            Self::Lookup(inner, name, table) => {
                let key = inner.evaluate(site, held)?;
                let missing =
                    || Stuck(format!("table `{name}` has no entry for `{}`", key.as_bstr()));
                Ok(table.get(&key).ok_or_else(missing)?.as_bytes().into())
            }
        }
    }

    /// Does the expression use a hole for which `is_missing` is true?
    pub fn needs(&self, is_missing: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Hole(slot) => is_missing(*slot),
            Self::Text(_) => false,
            Self::Arithmetic(left, _, right) => left.needs(is_missing) || right.needs(is_missing),
            Self::Apply(inner, _) | Self::Lookup(inner, ..) => inner.needs(is_missing),
        }
    }
}

fn calculate(left: i128, operator: &str, right: i128) -> Result<i128, Stuck> {
    let power = || 2i128.checked_pow(right.try_into().ok()?);
    let result = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => power().and_then(|power| left.checked_mul(power)),
        _ => power().map(|power| left.div_euclid(power)),
    };
    result.ok_or_else(|| {
        Stuck(format!("`{left} {operator} {right}` has no result that fits 128 bits"))
    })
}

struct Parser<'p> {
    source: &'p str,
    at: usize,
    context: &'p Context,
    holes: &'p Holes,
}

impl<'p> Parser<'p> {
    fn rest(&mut self) -> &'p str {
        let rest = self.source[self.at..].trim_start();
        self.at = self.source.len() - rest.len();
        rest
    }

    fn take(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        self.at += if is_next { sign.len() } else { 0 };
        is_next
    }

    fn pipeline(&mut self) -> Result<Expression, Fault> {
        let mut value = self.arithmetic(0)?;
        while self.take("|") {
            let rest = self.rest();
            let name = rest.split(['|', ')']).next().unwrap_or_default().trim_end();
            value = match (self.context.tables.get(name), Function::named(name)) {
                (Some(table), _) => {
                    Expression::Lookup(value.into(), name.to_owned(), table.clone())
                }
                (None, Some(function)) => Expression::Apply(value.into(), function),
                (None, None) => {
                    let message =
                        format!("unknown table `{name}`; the functions are {}", Function::names());
                    return Err(Fault::at(self.at, message));
                }
            };
            self.at += name.len();
        }
        Ok(value)
    }

    fn arithmetic(&mut self, level: usize) -> Result<Expression, Fault> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut value = self.arithmetic(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            value =
                Expression::Arithmetic(value.into(), operator, self.arithmetic(level + 1)?.into());
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<Expression, Fault> {
        if self.take("-") {
            let zero = Expression::Text("0".to_owned());
            return Ok(Expression::Arithmetic(zero.into(), "-", self.operand()?.into()));
        } else if self.take("(") {
            let inner = self.pipeline()?;
            return if self.take(")") {
                Ok(inner)
            } else {
                Err(Fault::at(self.at, "expected `)`"))
            };
        }
        let (rest, start) = (self.rest(), self.at);
        let name =
            rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        self.at += name.len();
        // A number on its own, as in `${1}` or `${1|lower}`, names a group of the regex.
        let is_alone = start == 0 && (self.rest().is_empty() || self.rest().starts_with('|'));
        match self.context.params.get(name) {
            None if name.is_empty() => Err(Fault::at(start, "expected a hole or a number")),
            Some(value) if !self.holes.has(name) => Ok(Expression::Text(value.clone())),
            _ if !is_alone && integer(name.as_bytes()).is_ok() => {
                Ok(Expression::Text(name.to_owned()))
            }
            _ => self.holes.slot(name, start).map(Expression::Hole),
        }
    }
}
