//! Puts off Ctrl-C, SIGTERM and SIGHUP until the files are in order. A second Ctrl-C ends the run
//! at once.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::platform;

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal only makes [`is_pending`] true.
pub fn defer() -> io::Result<()> {
    let insisted = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(SIGINT, Arc::clone(&insisted))?;
    flag::register(SIGINT, insisted)?;
    for signal in [SIGINT, SIGTERM].into_iter().chain(platform::hang_up_signal()) {
        flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize)?;
    }
    for &signal in platform::FAILED_WRITE_SIGNALS {
        flag::register(signal, Arc::<AtomicBool>::default())?;
    }
    Ok(())
}

pub fn is_pending() -> bool {
    RECEIVED.load(Ordering::Relaxed) != 0
}

/// Dies of the signal that was put off, if any, so that a calling script stops as well.
pub fn deliver() -> io::Result<()> {
    match RECEIVED.load(Ordering::Relaxed) {
        0 => Ok(()),
        signal => low_level::emulate_default_handler(signal as i32),
    }
}
