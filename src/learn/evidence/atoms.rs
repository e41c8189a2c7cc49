//! Cuts text into atoms, which are smaller than tokens: `!MDLocation2` is `!`, `MD`, `Location` and
//! `2`. Texts are compared by their atoms, so blanks do not count.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use bstr::ByteSlice;

pub fn ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        end = start + length(&text[start..]);
        Some(start..end)
    })
}

fn length(text: &[u8]) -> usize {
    let run = |from: usize, fits: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| fits(byte)).count()
    };
    match text[0] {
        b'0'..=b'9' => run(0, u8::is_ascii_digit),
        b'a'..=b'z' => run(0, u8::is_ascii_lowercase),
        b'A'..=b'Z' => match run(0, u8::is_ascii_uppercase) {
            1 => run(1, u8::is_ascii_lowercase),
            // The last capital starts the next word.
            capitals => {
                capitals - usize::from(text.get(capitals).is_some_and(u8::is_ascii_lowercase))
            }
        },
        0x80.. => run(0, |byte| !byte.is_ascii()),
        _ => 1,
    }
}

/// A hash for each atom of a row. The `\` and the repeated `RUN:` of a wrapped RUN line are left
/// out.
pub fn hashes(row: &[u8]) -> Vec<u64> {
    let (mut hashes, mut is_continued) = (Vec::new(), false);
    for line in row.lines() {
        let body = line.split_once_str("RUN:").filter(|_| is_continued).map_or(line, |cut| cut.1);
        is_continued = continues(line);
        let body = body.trim_ascii_end();
        let body = &body[..body.len() - usize::from(is_continued)];
        hashes.extend(ranges(body).map(|atom| {
            let mut hasher = DefaultHasher::new();
            hasher.write(&body[atom]);
            hasher.finish()
        }));
    }
    hashes
}

/// Is it a RUN line that goes on in the next line?
pub fn continues(line: &[u8]) -> bool {
    line.trim_ascii_end().ends_with(b"\\") && line.contains_str("RUN:")
}
