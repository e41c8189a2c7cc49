//! Texts to try the promises on.

use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use walkdir::WalkDir;

use crate::builtin::Catalogue;
use crate::syntax::Language;

/// A path and a text.
type Sample = (String, String);

static TESTS: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let walk = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata")).sort_by_file_name();
    let tests = walk.into_iter().flatten().filter(|file| Language::of(file.path()).is_some());
    let name = |file: &walkdir::DirEntry| file.file_name().to_string_lossy().into_owned();
    tests.map(|file| (name(&file), fs::read_to_string(file.path()).unwrap())).collect()
});
pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let catalogue = Catalogue::built_in();
    let examples = catalogue.sources().flat_map(|source| source.describe().unwrap().examples);
    examples.map(|example| (example.path, example.before)).chain(TESTS.clone()).collect()
});

#[rustfmt::skip]
const SIGNS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "<", ">", "*", ",", "\"", "'", ";", ":", " ", "\n", "\r\n", "\\\n", "/*", "*/", "@", "%", "!",
    "{{.*}}", "{{", "}}", "[[X:.*]]", "[[X]]", "[[", "[[@LINE+1]]", "\n; CHECK: ", "\n; CHECK-SAME: ", "\n; CHECK-NOT: ",
    "\n; RUN: ", "\n; DEFINE: %{a} = ", "%{a}", " | ", "\n;--- a.ll\n", "\u{feff}", "é", "case ", "if (",
    "#", "$", "//", "\\", "->", "4x", "0x", "^", "+inf", "-nan(", "\"a.b\"", "\n// -----\n", "// expected-error @below {{a.b}}", "\n#--- a.s\n",
];

/// A sample with a few stretches replaced, and now and then under the name of another language.
pub fn damaged_sample() -> impl Strategy<Value = (String, Vec<u8>)> {
    let filler = prop_oneof![
        4 => select(SIGNS).prop_map(|sign| sign.as_bytes().to_vec()),
        2 => (select(&*SAMPLES), any::<Index>(), 0..60usize)
            .prop_map(|((_, other), at, length)| other.bytes().skip(at.index(other.len())).take(length).collect()),
        1 => prop::collection::vec(any::<u8>(), 0..4),
    ];
    let damages = prop::collection::vec((any::<Index>(), 0..12usize, filler), 0..8);
    let paths = &["t.ll", "t.mir", "t.s", "ARM/t.s", "AMDGPU/t.s", "t.mlir", "t.td", "t.cpp"];
    let other_path = prop::option::weighted(0.3, select(paths).prop_map(String::from));
    let sample = prop_oneof![2 => select(&*SAMPLES), 1 => select(&*TESTS)];
    let damaged = (sample, other_path, damages).prop_map(|((path, text), other_path, damages)| {
        let mut text = text.into_bytes();
        for (at, length, filler) in damages {
            let start = at.index(text.len() + 1);
            text.splice(start..(start + length).min(text.len()), filler);
        }
        (other_path.unwrap_or(path), text)
    });
    damaged.prop_filter("llfix refuses UTF-16, and lines that end in CR alone", |(_, text)| {
        !matches!(text[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
            && (text.contains(&b'\n') || !text.contains(&b'\r'))
    })
}
