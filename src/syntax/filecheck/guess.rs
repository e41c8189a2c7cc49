//! Guesses from a CHECK pattern alone which language it is in.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::syntax::Languages;

fn regex(source: &str) -> Regex {
    Regex::new(&format!("(?x-u){source}")).expect("the regex is valid")
}

/// Does `pattern` hold something that only text in one of `languages` has?
pub fn is_plainly_in(languages: Languages, pattern: &[u8]) -> bool {
    static IR: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(define|declare)\b | ^attributes\ \# | ^ret\ void | ^@\S+(\(|\ =) | ![0-9A-Z\{\[]
            | (\bi[0-9]+|\b(ptr|half|float|double|void|label)|[*>])\ +([%@]|\[\[|\{\{)
            | \bi[0-9]+\* | @llvm\. | ^(%\S+|\[\[.*\]\]|\{\{.*\}\})\ =\ [a-z]+\ | \bi[0-9]+\ -?[0-9]",
        )
    });
    static MIR: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\bbb\.[0-9] | \$[a-z]\w*\ = | =\ [A-Z][A-Z_0-9]{2} | ^name:"));
    static MLIR: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"(^|=\ )"?[a-z_]+\.[a-z_.]+"?(\ [%@\{\[]|\() | \b(tensor|memref|vector)<"#)
    });
    [(Languages::IR, &IR), (Languages::MIR, &MIR), (Languages::MLIR, &MLIR)]
        .into_iter()
        .any(|(language, signs)| languages.meets(language) && signs.is_match(pattern))
}

/// Does `pattern` look like C? No statement of IR, MIR or MLIR ends in `;`.
pub(super) fn is_plainly_c(pattern: &[u8]) -> bool {
    pattern.starts_with(b"#include") || (pattern.len() > 1 && pattern.ends_with(b";"))
}

/// Does `pattern` contain `error:`, `warning:`, `note:` or `remark:`?
pub fn opens_diagnostic(pattern: &[u8]) -> bool {
    let ends_label = |colon: usize| {
        let word = pattern[..colon].rsplit(|byte| !byte.is_ascii_alphabetic()).next();
        ["error", "warning", "note", "remark"]
            .iter()
            .any(|label| word.is_some_and(|word| word.eq_ignore_ascii_case(label.as_bytes())))
    };
    pattern.find_iter(":").any(ends_label)
}
