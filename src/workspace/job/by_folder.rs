//! A cache with one value for each folder, computed on first use.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Default)]
pub(super) struct ByFolder<T>(Mutex<HashMap<PathBuf, Arc<OnceLock<Arc<T>>>>>);

impl<T> ByFolder<T> {
    /// While `work_out` runs, only threads that ask about the same folder have to wait.
    pub fn get(&self, folder: &Path, work_out: impl FnOnce() -> T) -> Arc<T> {
        let mut folders = self.0.lock().expect("it is held briefly");
        let value = Arc::clone(folders.entry(folder.to_owned()).or_default());
        drop(folders);
        Arc::clone(value.get_or_init(|| Arc::new(work_out())))
    }
}
