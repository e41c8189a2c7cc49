//! A regex that must match a whole name.

use std::sync::{Arc, OnceLock};

use super::{Context, LazyRegex};
use crate::rule::error::Fault;
use crate::syntax::Needles;

#[derive(Clone, Debug)]
pub(in crate::rule) struct Name(Arc<Form>);

#[derive(Debug)]
enum Form {
    /// Most names are a plain list, `a|b|c`. Rules list hundreds of flags that way, and parsing
    /// those as a regex would double the time of a short run.
    Words(Needles),
    /// The regex, and the prefixes of its matches. These reject most names without compiling it.
    Regex(LazyRegex, OnceLock<Needles>),
}

impl Name {
    pub fn new(source: &str, context: &Context) -> Result<Self, Fault> {
        Ok(Self(Arc::new(match words(source) {
            Some(words) => Form::Words(Needles::new(words)),
            None => Form::Regex(context.regex(source)?.anchored(), OnceLock::new()),
        })))
    }

    pub fn is_match(&self, name: &[u8]) -> bool {
        self.openings().may_start(name)
            && match &*self.0 {
                Form::Words(words) => {
                    words.literals().binary_search_by(|word| word[..].cmp(name)).is_ok()
                }
                Form::Regex(regex, _) => regex.compiled().is_some_and(|regex| regex.is_match(name)),
            }
    }

    /// Every name that it matches starts with one of these.
    pub fn openings(&self) -> &Needles {
        match &*self.0 {
            Form::Words(words) => words,
            Form::Regex(regex, openings) => openings.get_or_init(|| regex.openings()),
        }
    }

    /// None for a list of words, which has no groups.
    pub fn regex(&self) -> Option<&LazyRegex> {
        match &*self.0 {
            Form::Words(_) => None,
            Form::Regex(regex, _) => Some(regex),
        }
    }
}

fn words(source: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = match source.strip_prefix("(?x)") {
        Some(spaced) => spaced.split('|').map(str::trim_ascii).collect(),
        None => source.split('|').collect(),
    };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    words.iter().all(|word| !word.is_empty() && word.bytes().all(is_plain)).then_some(words)
}
