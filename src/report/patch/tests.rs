//! git itself judges the patches of arbitrary edits.

use std::fs;
use std::path::Path;
use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Patch, Versions};
use crate::edit::{Delta, Edit, Span, splice};
use crate::report::Palette;

/// Mostly line ends, and bytes that mean something in a patch.
fn bytes(most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(prop_oneof![5 => select(&b"\n\n\n\rab +-\\@\0"[..]), 1 => any::<u8>()], 0..most)
}

/// `text` after edits at the `places`, and their delta.
fn edited(text: &[u8], places: &[(Index, usize, Vec<u8>)]) -> (Vec<u8>, Delta) {
    let mut places: Vec<_> =
        places.iter().map(|(at, cut, new)| (at.index(text.len() + 1), cut, new)).collect();
    places.sort();
    let (mut edits, mut free) = (Vec::new(), 0);
    for (start, cut, new) in places {
        let span = Span::new(start.max(free), (start.max(free) + cut).min(text.len()));
        edits.push(Edit::replace(span, new.clone()));
        free = span.end;
    }
    (splice(text, Span::new(0, text.len()), &edits), Delta::of(&edits))
}

/// Applies the file `patch` in `folder`, and returns the files with the first `count` numbers.
fn git_apply(folder: &Path, options: &[&str], count: usize) -> Vec<Vec<u8>> {
    let mut git = Command::new("git");
    git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(folder);
    assert!(
        git.args(["apply", "--whitespace=nowarn"])
            .args(options)
            .arg("patch")
            .status()
            .unwrap()
            .success()
    );
    (0..count).map(|number| fs::read(folder.join(number.to_string())).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn git_applies_and_reverts_the_patch_of_any_edits(
        files in vec((bytes(160), [(); 2].map(|()| vec((any::<Index>(), 0..9usize, bytes(6)), 0..6))), 60)
    ) {
        let folder = tempfile::tempdir().unwrap();
        let (mut patch, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (old, [first, second])) in files.into_iter().enumerate() {
            let (middle, one) = edited(&old, &first);
            let (new, two) = edited(&middle, &second);
            let name = number.to_string();
            if new != old {
                let versions = Versions { old: &old, new: &new, delta: &one.then(&two) };
                let header = Patch::new(versions, Palette::default()).header(name.as_bytes(), false);
                patch.extend(header.hunks().0);
            }
            fs::write(folder.path().join(name), &old).unwrap();
            before.push(old);
            after.push(new);
        }
        fs::write(folder.path().join("patch"), patch).unwrap();
        prop_assert_eq!(git_apply(folder.path(), &[], after.len()), after);
        prop_assert_eq!(git_apply(folder.path(), &["-R"], before.len()), before);
    }
}
