//! Temporary files that go away even when Ctrl-C or `kill` ends the run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// A flag is the one way of learning about a signal that Windows has too.
const POLL_PAUSE: Duration = Duration::from_millis(5);

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static WATCHER: Once = Once::new();

pub(super) struct Temporary {
    /// Dropped before the file, because once a lock is gone its path may be another run's.
    _listed: Listed,
    pub file: tempfile::NamedTempFile,
}

struct Listed(PathBuf);

impl Temporary {
    pub fn create(builder: &tempfile::Builder, folder: &Path) -> io::Result<Self> {
        WATCHER.call_once(watch);
        let mut paths = paths();
        // Created in the ordinary way, because a temporary file would be readable by its owner alone.
        let file = builder.make_in(folder, |path| File::create_new(path))?;
        paths.push(file.path().to_owned());
        Ok(Self { _listed: Listed(file.path().to_owned()), file })
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        paths().retain(|path| *path != self.0);
    }
}

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch() {
    let received = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        // Without the handler, the signal still ends the run.
        _ = signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize);
    }
    std::thread::spawn(move || {
        while received.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(POLL_PAUSE);
        }
        // Held to the end, so that no further file is made.
        let paths = paths();
        for path in paths.iter() {
            _ = fs::remove_file(path);
        }
        _ = signal_hook::low_level::emulate_default_handler(received.load(Ordering::Relaxed) as i32);
    });
}
