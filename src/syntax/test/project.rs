//! What a tree knows about its tests beyond their text.

use std::sync::LazyLock;

use super::Definition;
use crate::syntax::lit::Tools;
use crate::syntax::passes::Passes;

/// LLVM's tools and passes, and those that a project adds. The default is LLVM's alone.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub tools: Tools,
    pub passes: Passes,
}

pub(super) static LLVM: LazyLock<Project> = LazyLock::new(Project::default);

/// What the files around a test say about it. An answer may need disk reads, so ask only once a
/// site has matched.
pub trait Surroundings {
    /// Is there a file beside the test with the same name and this extension?
    fn has_sibling(&self, extension: &str) -> bool;
    /// Does a `lit.local.cfg` in the test's folder or above contain this text?
    fn lit_config_has(&self, text: &str) -> bool;
    /// Do the test's lit configs define this feature?
    fn lit_feature(&self, name: &[u8]) -> Definition;
    /// Does another test run FileCheck on this file with this prefix?
    fn enables_prefix(&self, name: &[u8]) -> bool;
}

/// The surroundings of a text that is not on disk.
pub struct Alone;

impl Surroundings for Alone {
    fn has_sibling(&self, _: &str) -> bool {
        false
    }

    fn lit_config_has(&self, _: &str) -> bool {
        false
    }

    fn lit_feature(&self, _: &[u8]) -> Definition {
        Definition::Undefined
    }

    fn enables_prefix(&self, _: &[u8]) -> bool {
        false
    }
}
