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

/// What the files around a test say about it. An answer may read them, so ask only about a site.
pub trait Surroundings {
    /// Is there a file beside it with the same name and this extension?
    fn has_sibling(&self, extension: &str) -> bool;
    /// Does a `lit.local.cfg` in its folder or above hold this text?
    fn lit_config_has(&self, text: &str) -> bool;
    /// Do its lit configs define this feature?
    fn lit_feature(&self, name: &[u8]) -> Definition;
    /// Does another test run FileCheck on it with this prefix?
    fn enables_prefix(&self, name: &[u8]) -> bool;
}

/// The surroundings of a text that lies on no disk.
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
