//! Answers what a rule asks about the files around a test. Nothing is read before it asks.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use super::Job;
use crate::files::Input;
use crate::syntax::{Definition, Features, Surroundings};

/// Each name may also end in `.py`, `.in` or `.py.in`.
const SUITE_CONFIGS: &[&str] = &["lit.cfg", "lit.site.cfg"];
const LOCAL_CONFIG: &str = "lit.local.cfg";
/// Several suites load it, so it can lie above their folders.
const COMMON_CONFIG: &str = "lit.common.cfg";

pub(super) struct OnDisk<'a> {
    pub job: &'a Job,
    pub input: &'a Input,
}

impl Surroundings for OnDisk<'_> {
    fn has_sibling(&self, extension: &str) -> bool {
        self.input.has_sibling(extension)
    }

    fn lit_config_has(&self, text: &str) -> bool {
        self.input.lit_config_has(text)
    }

    fn lit_feature(&self, name: &[u8]) -> Definition {
        let folder = self.input.path.parent().unwrap_or(&self.input.path);
        self.job.features.get(folder, || features_in(folder)).definition(name)
    }

    fn enables_prefix(&self, name: &[u8]) -> bool {
        self.job.is_checked_with(&self.input.path, name)
    }
}

fn features_in(folder: &Path) -> Features {
    let (mut features, mut is_above_suite) = (Features::default(), false);
    for folder in folder.ancestors() {
        let mut read = |stem: &str| {
            let names = ["", ".py", ".in", ".py.in"].map(|ending| format!("{stem}{ending}"));
            let configs = names.iter().filter_map(|name| fs::read(folder.join(name)).ok());
            configs.map(|config| features.add_those_of(&config.to_str_lossy())).count()
        };
        read(COMMON_CONFIG);
        if !is_above_suite {
            read(LOCAL_CONFIG);
            is_above_suite = SUITE_CONFIGS.iter().map(|stem| read(stem)).sum::<usize>() > 0;
        }
    }
    features
}
