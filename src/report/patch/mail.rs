//! The encodings that carry any text through a mail unchanged.

use std::io::Write;

/// `text` in a form that a mail's header carries unchanged (RFC 2047).
pub(super) fn header_text(text: &str) -> String {
    if text.is_ascii() && !text.contains("=?") {
        return text.to_owned();
    }
    let encoded = text.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("={byte:02X}"),
    });
    format!("=?UTF-8?q?{}?=", encoded.collect::<String>())
}

/// Whole `lines` in the encoding of RFC 2045.
pub(super) fn quoted_printable(lines: &[u8]) -> Vec<u8> {
    const LONGEST_LINE: usize = 76 - "=XX=".len();
    let (mut encoded, mut line_start) = (Vec::with_capacity(lines.len()), 0);
    for (index, &byte) in lines.iter().enumerate() {
        if encoded.len() - line_start > LONGEST_LINE && byte != b'\n' {
            encoded.extend_from_slice(b"=\n");
            line_start = encoded.len();
        }
        let is_plain = match byte {
            b'\n' => true,
            b' ' | b'\t' => lines.get(index + 1) != Some(&b'\n'),
            // A line that starts with `From` could begin a new mail.
            b'F' => encoded.len() > line_start,
            _ => byte.is_ascii_graphic() && byte != b'=',
        };
        if is_plain {
            encoded.push(byte);
        } else {
            let _ = write!(encoded, "={byte:02X}");
        }
        if byte == b'\n' {
            line_start = encoded.len();
        }
    }
    encoded
}
