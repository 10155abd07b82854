use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

type Readings = HashMap<PathBuf, HashMap<String, Arc<dyn Any + Send + Sync>>>;

/// What was made of each file, kept from one run to the next so that an edit reparses only its own file.
#[derive(Debug, Default)]
pub(crate) struct Cache(Mutex<Readings>);

impl Cache {
    fn lock(&self) -> MutexGuard<'_, Readings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One file can be read with different settings, and `key` tells those apart.
    pub fn get<T: Any + Send + Sync>(&self, path: &Path, key: &str) -> Option<Arc<T>> {
        Arc::clone(self.lock().get(path)?.get(key)?).downcast().ok()
    }

    pub fn insert(&self, path: &Path, key: String, value: Arc<impl Any + Send + Sync>) {
        self.lock().entry(path.to_owned()).or_default().insert(key, value);
    }

    pub fn forget(&self, path: &Path) {
        self.lock().remove(path);
    }
}
