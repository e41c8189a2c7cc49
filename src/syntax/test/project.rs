//! What a tree knows about its tests beyond their text.

use std::sync::LazyLock;

use crate::syntax::lit::Tools;
use crate::syntax::passes::Passes;

/// LLVM's tools and passes, and those that a project adds. The default is LLVM's alone.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub tools: Tools,
    pub passes: Passes,
}

pub(super) static LLVM: LazyLock<Project> = LazyLock::new(Project::default);
