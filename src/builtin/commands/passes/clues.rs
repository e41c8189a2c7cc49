//! Looks in a test for what some analyses need, such as `!tbaa`, to decide whether they matter to
//! its pipeline.

use std::cell::OnceCell;

use bstr::ByteSlice;

use crate::syntax::{Locator, Region, Test};

/// The alias analyses that a pipeline has by default beside `basic-aa`. Each has no effect on a
/// test that contains none of its words.
const DEFAULT_ALIAS_ANALYSES: [(&str, &[&str]); 4] = [
    ("tbaa", &["!tbaa"]),
    ("scoped-noalias-aa", &["!alias.scope"]),
    ("amdgpu-aa", &["amdgcn", "r600"]),
    ("nvptx-aa", &["nvptx"]),
];

/// Each answer is found once, however many commands ask.
pub struct Clues<'t> {
    test: &'t Test<'t>,
    has_profile: OnceCell<bool>,
    informed_alias_analyses: OnceCell<Vec<&'static str>>,
}

impl<'t> Clues<'t> {
    pub fn new(test: &'t Test<'t>) -> Self {
        Self { test, has_profile: OnceCell::new(), informed_alias_analyses: OnceCell::new() }
    }

    pub fn is_default_alias_analysis(name: &str) -> bool {
        name == "basic-aa" || DEFAULT_ALIAS_ANALYSES.iter().any(|(known, _)| *known == name)
    }

    pub fn has_profile(&self) -> bool {
        *self.has_profile.get_or_init(|| self.input_has("ProfileSummary"))
    }

    /// The default alias analyses that could affect the test.
    pub fn informed_alias_analyses(&self) -> &[&'static str] {
        self.informed_alias_analyses.get_or_init(|| {
            let informed = DEFAULT_ALIAS_ANALYSES
                .iter()
                .filter(|(_, words)| words.iter().any(|word| self.input_has(word)));
            informed.map(|(name, _)| *name).collect()
        })
    }

    /// Is `word` in the code or in a RUN line? `opt` sees nothing else.
    fn input_has(&self, word: &str) -> bool {
        let mut locator = Locator::new(self.test);
        let mut regions = self.test.text.find_iter(word).map(|at| locator.place(at).region);
        regions.any(|region| !matches!(region, Region::Comment | Region::Check))
    }
}
