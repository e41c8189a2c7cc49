//! The text of `-passes=`: passes, their parameters, and the adaptors that hold them.

use std::fmt;

use serde::Deserialize;

const MAX_DEPTH: usize = 64;
/// In bytes.
const MAX_UNROLLED: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pipeline(pub Vec<Pass>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// The name with its parameters, as in `sroa<preserve-cfg>`.
    pub text: String,
    /// What an adaptor holds.
    pub inner: Option<Pipeline>,
}

/// The unit of IR that a pass runs on, from the largest to the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Module,
    Cgscc,
    Function,
    Loop,
    /// A loop, with MemorySSA at hand.
    LoopMssa,
}

impl Level {
    pub fn of_adaptor(name: &str) -> Option<Self> {
        [Self::Module, Self::Cgscc, Self::Function, Self::Loop, Self::LoopMssa]
            .into_iter()
            .find(|level| level.adaptor() == name)
    }

    pub fn adaptor(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Cgscc => "cgscc",
            Self::Function => "function",
            Self::Loop => "loop",
            Self::LoopMssa => "loop-mssa",
        }
    }
}

impl Pass {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), inner: None }
    }

    pub fn adaptor(level: Level, passes: Vec<Pass>) -> Self {
        Self { text: level.adaptor().to_owned(), inner: Some(Pipeline(passes)) }
    }

    /// The pass's name without its parameters.
    pub fn name(&self) -> &str {
        self.text.split('<').next().unwrap_or_default()
    }

    /// Is `name` its name, with or without its parameters?
    pub fn is(&self, name: &str) -> bool {
        self.text.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('<'))
    }

    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let list = self.text.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
        list.unwrap_or_default().split(';').filter(|parameter| !parameter.is_empty())
    }

    pub fn add_parameter(&mut self, parameter: &str) {
        let all: Vec<&str> = self.parameters().chain([parameter]).collect();
        self.text = format!("{}<{}>", self.name(), all.join(";"));
    }
}

impl Pipeline {
    /// None if its parentheses do not match.
    pub fn parse(mut text: &str) -> Option<Self> {
        Self::take(&mut text, 0).filter(|_| text.is_empty())
    }

    fn take(rest: &mut &str, depth: usize) -> Option<Self> {
        let mut passes = Vec::new();
        loop {
            let (text, tail) = rest.split_at(rest.find([',', '(', ')']).unwrap_or(rest.len()));
            let mut pass = Pass::new(text);
            *rest = tail;
            if let Some(tail) = rest.strip_prefix('(').filter(|_| depth < MAX_DEPTH) {
                *rest = tail;
                pass.inner = Some(Self::take(rest, depth + 1)?);
                *rest = rest.strip_prefix(')')?;
            }
            passes.push(pass);
            match rest.strip_prefix(',') {
                Some(tail) => *rest = tail,
                None => return Some(Self(passes)),
            }
        }
    }

    /// Passes that run one after the other, each in the adaptors that its level calls for.
    pub fn nesting(passes: impl IntoIterator<Item = (Level, Pass)>) -> Self {
        let mut outer: Vec<Pass> = Vec::new();
        let mut function = Vec::new();
        let close = |function: &mut Vec<Pass>| {
            (!function.is_empty()).then(|| Pass::adaptor(Level::Function, std::mem::take(function)))
        };
        for (level, pass) in passes {
            match level {
                Level::Module => outer.extend(close(&mut function).into_iter().chain([pass])),
                Level::Cgscc => {
                    outer.extend(close(&mut function));
                    outer.push(Pass::adaptor(level, vec![pass]));
                }
                Level::Function => function.push(pass),
                // Loop passes in one adaptor would alternate on each loop, which gives other
                // results.
                Level::Loop | Level::LoopMssa => function.push(Pass::adaptor(level, vec![pass])),
            }
        }
        if outer.is_empty() {
            return Self(function);
        }
        outer.extend(close(&mut function));
        Self(outer)
    }

    /// Does it hold the pass `name`, at any depth?
    pub fn has(&self, name: &str) -> bool {
        let holds = |pass: &Pass| pass.inner.as_ref().is_some_and(|inner| inner.has(name));
        self.0.iter().any(|pass| pass.is(name) || holds(pass))
    }

    /// Visits the passes called `name`, at any depth.
    pub fn for_each(&mut self, name: &str, visit: &mut impl FnMut(&mut Pass)) {
        for pass in &mut self.0 {
            if let Some(inner) = &mut pass.inner {
                inner.for_each(name, visit);
            } else if pass.is(name) {
                visit(pass);
            }
        }
    }

    /// Takes out the passes called `name`, and the adaptors that held nothing else.
    pub fn remove(&mut self, name: &str) {
        self.0.retain_mut(|pass| match &mut pass.inner {
            Some(inner) => {
                inner.remove(name);
                !inner.0.is_empty()
            }
            None => !pass.is(name),
        });
    }

    /// Replaces each `name<N>(...)` with N copies of its passes, unless that gets too long to read.
    pub fn unroll(&mut self, name: &str) {
        for mut pass in std::mem::take(&mut self.0) {
            let times = pass.parameters().next().and_then(|times| times.parse::<usize>().ok());
            let times = times.filter(|times| *times > 0 && pass.is(name));
            if let Some(inner) = &mut pass.inner {
                inner.unroll(name);
                let length = inner.to_string().len();
                if let Some(times) = times.filter(|n| n.saturating_mul(length + 1) <= MAX_UNROLLED)
                {
                    self.0.extend(std::iter::repeat_n(&inner.0, times).flatten().cloned());
                    continue;
                }
            }
            self.0.push(pass);
        }
    }

    /// Moves the passes called `name` out of every adaptor deeper than `level`, splitting the
    /// adaptor around them.
    pub fn hoist(&mut self, name: &str, level: Level) {
        for mut pass in std::mem::take(&mut self.0) {
            let Some(mut inner) = pass.inner.take() else {
                self.0.push(pass);
                continue;
            };
            inner.hoist(name, level);
            let is_too_deep = Level::of_adaptor(pass.name()) > Some(level);
            let leaves = |pass: &Pass| is_too_deep && pass.is(name);
            for run in inner.0.chunk_by(|first, second| leaves(first) == leaves(second)) {
                if leaves(&run[0]) {
                    self.0.extend_from_slice(run);
                } else {
                    self.0.push(Pass { inner: Some(Self(run.to_vec())), ..pass.clone() });
                }
            }
        }
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, pass) in self.0.iter().enumerate() {
            write!(out, "{}{}", if index == 0 { "" } else { "," }, pass.text)?;
            if let Some(inner) = &pass.inner {
                write!(out, "({inner})")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_what_it_read() {
        for text in ["", "a", "a<x;y=1>,function<eager-inv>(b,loop(c)),d", "function()"] {
            assert_eq!(Pipeline::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn refuses_unmatched_and_endless_parentheses() {
        for text in ["a(b", "a)", "a(b)c", &"f(".repeat(100_000)] {
            assert_eq!(Pipeline::parse(text), None);
        }
    }

    #[test]
    fn a_hoisted_pass_cuts_the_adaptors_below_its_level() {
        let mut pipeline = Pipeline::parse("function(a,loop(b,x,c))").unwrap();
        pipeline.hoist("x", Level::Function);
        assert_eq!(pipeline.to_string(), "function(a,loop(b),x,loop(c))");
        pipeline.hoist("x", Level::Module);
        assert_eq!(pipeline.to_string(), "function(a,loop(b)),x,function(loop(c))");
    }
}
