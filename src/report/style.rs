//! The colours of a stream.

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

/// A style for each role. The default palette is plain, and writes no escape code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    pub strong: Style,
    pub faint: Style,
    pub added: Style,
    pub removed: Style,
    pub hunk: Style,
    pub error: Style,
    pub warning: Style,
    pub note: Style,
}

impl Palette {
    const COLOURED: Self = Self {
        strong: Style::new().bold(),
        faint: Style::new().dimmed(),
        added: AnsiColor::Green.on_default(),
        removed: AnsiColor::Red.on_default(),
        hunk: AnsiColor::Cyan.on_default(),
        error: AnsiColor::Red.on_default().bold(),
        warning: AnsiColor::Yellow.on_default().bold(),
        note: AnsiColor::Cyan.on_default().bold(),
    };

    pub fn is_plain(self) -> bool {
        self.error.is_plain()
    }

    /// Coloured if `--color`, the environment and the stream itself call for it.
    pub fn of(stream: &impl RawStream) -> Self {
        match AutoStream::choice(stream) {
            ColorChoice::Never => Self::default(),
            _ => Self::COLOURED,
        }
    }
}
