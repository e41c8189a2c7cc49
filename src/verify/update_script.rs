//! Finds the script that would regenerate a test's CHECK lines. llfix only names it and never runs
//! it, because regenerated checks accept whatever the compiler does, a regression included.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::judges::Judge;
use crate::files::{find_upward, with_text};
use crate::syntax::{Language, Test};

/// The script that the test's first line names. It reads its own arguments from that line.
pub fn of(judge: &Judge) -> Option<PathBuf> {
    let named = with_text(&judge.test, |text| {
        Test::new(&judge.test, text, Language::Other).is_generated().then_some(())?;
        let mut words = text.lines().next()?.fields().skip_while(|word| *word != b"by");
        Some(words.nth(1)?.to_str().ok()?.to_owned())
    });
    let script = named.ok()??;
    let in_checkout = [script.as_str(), &format!("llvm/{script}")];
    Some(find_upward(&judge.suite.source, &in_checkout).unwrap_or_else(|| script.as_str().into()))
}
