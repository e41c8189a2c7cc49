//! The encodings that carry any text through a mail unchanged. `git am` reads mails with LF alone.

use bstr::ByteSlice;
use email_encoding::headers::rfc2047;
use email_encoding::headers::writer::EmailWriter;

/// `text` in a form that a mail's header carries unchanged (RFC 2047).
pub(super) fn header_text(text: &str) -> String {
    if text.is_ascii() && !text.contains("=?") {
        return text.to_owned();
    }
    let mut encoded = String::new();
    rfc2047::encode(text, &mut EmailWriter::new(&mut encoded, 0, 0, false))
        .expect("a string takes any text");
    encoded.replace("\r\n", "\n")
}

/// Whole `lines` in the encoding of RFC 2045. They stay lines, and each CR is spelled out.
pub(super) fn quoted_printable(lines: &[u8]) -> Vec<u8> {
    let encoded: Vec<_> =
        lines.split_str("\n").map(quoted_printable::encode_binary_to_str).collect();
    // The rest of a folded line could start with `From`, and so seem to begin a new mail.
    encoded.join("\n").replace("=\r\nF", "=\n=46").replace("=\r\n", "=\n").into_bytes()
}
