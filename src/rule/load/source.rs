//! A rule file that has not been parsed yet.

use std::borrow::Cow;

use super::{Loader, Reach};
use crate::rule::model::{Params, RuleFile};
use crate::rule::{Native, Rule, RuleError};

#[derive(Clone, Debug)]
pub struct RuleSource {
    pub id: String,
    /// What errors call the file.
    pub origin: String,
    pub text: Cow<'static, str>,
    pub native: Option<&'static Native>,
}

impl RuleSource {
    pub fn new(
        id: impl Into<String>,
        origin: impl Into<String>,
        text: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { id: id.into(), origin: origin.into(), text: text.into(), native: None }
    }

    pub fn parse(&self) -> Result<RuleFile, RuleError> {
        RuleFile::from_toml(&self.origin, &self.text)
    }

    /// The rule, ready to run. Values in `params` that it has no parameter for are passed over.
    pub fn load(&self, params: &Params) -> Result<Rule, RuleError> {
        self.compile(self.parse()?, params)
    }

    /// The same for `file`, which is what `parse` gave, perhaps with changes.
    pub fn compile(&self, file: RuleFile, params: &Params) -> Result<Rule, RuleError> {
        self.loader().load(file, params)
    }

    /// The rule's documentation and examples alone: it needs no parameters and changes nothing.
    pub fn describe(&self) -> Result<Rule, RuleError> {
        Ok(self.loader().take_description(&mut self.parse()?))
    }

    /// The rule, if `is_wanted` accepts its description. Nothing is compiled for one that is not.
    /// Every run calls this for every built-in rule, so those come without their examples.
    pub fn load_if(
        &self,
        params: &Params,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> Result<Option<Rule>, RuleError> {
        // A text that is compiled into llfix has been tested, but not with every value in it.
        let is_known_good = matches!(self.text, Cow::Borrowed(_))
            && params.values().all(|value| value.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let text = if is_known_good { without_examples(&self.text) } else { &self.text };
        let loader = Loader { is_known_good, ..self.loader() };
        let mut file = RuleFile::from_toml(&self.origin, text)?;
        let description = loader.take_description(&mut file);
        is_wanted(&description).then(|| loader.complete(description, file, params)).transpose()
    }

    fn loader(&self) -> Loader<'_> {
        let Self { id, origin, text, native } = self;
        Loader { id, origin, text, native: *native, reach: Reach::Usual, is_known_good: false }
    }
}

/// All of `text` unless its examples come last.
fn without_examples(text: &str) -> &str {
    const HEADER: &str = "\n[[example]]";
    let mut sections = memchr::memmem::find_iter(text.as_bytes(), "\n[")
        .skip_while(|&at| !text[at..].starts_with(HEADER));
    let start = sections.next().filter(|_| sections.all(|at| text[at..].starts_with(HEADER)));
    &text[..start.unwrap_or(text.len())]
}
