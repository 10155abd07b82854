use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}", self.stderr))
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `LOREC_BINARY` names another build, such as an optimised one or an earlier release.
pub fn binary() -> PathBuf {
    std::env::var_os("LOREC_BINARY").map_or_else(|| env!("CARGO_BIN_EXE_lorec").into(), PathBuf::from)
}

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(binary());
    command.current_dir(folder).args(args).env("NO_COLOR", "1");
    command
}

pub fn run(mut command: Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn lorec_in(folder: &Path, args: &[&str]) -> Output {
    run(command(folder, args))
}

pub fn lorec(args: &[&str]) -> Output {
    lorec_in(repository(), args)
}

pub fn diagnostics(folder: &Path, args: &[&str]) -> Vec<Value> {
    let output = lorec_in(folder, &[&["check", "--output-format", "json"], args].concat());
    output.json()["diagnostics"].as_array().unwrap().clone()
}

/// Every file below `root`, by its path from there.
pub fn tree(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => _ = found.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap()),
        }
    }
    found
}

/// JSON names a project's bitmaps, and does not hold them.
pub fn tree_without_bitmaps(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = tree(root);
    files.retain(|_, bytes| !bytes.starts_with(b"BM"));
    files
}

/// Converts everything in `folder` with `flags`, and rebuilds it in a new folder.
pub fn round_trip(folder: &Path, flags: &[&str]) -> tempfile::TempDir {
    let (scratch, rebuilt) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let json = scratch.path().join("all.json");
    let json = json.to_str().unwrap();
    assert!(lorec_in(folder, &[&["convert", ".", "-o", json], flags].concat()).status < 2);
    let output = lorec_in(rebuilt.path(), &["rebuild", json, "-o", "."]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    rebuilt
}

/// The entities in `folder`, with only the file of their source.
pub fn meaning(folder: &Path) -> Vec<Value> {
    let mut entities = lorec_in(folder, &["convert", "."]).json()["entities"].take();
    let entities = entities.as_array_mut().unwrap();
    entities.iter_mut().for_each(|entity| entity["source"] = entity["source"]["file"].take());
    std::mem::take(entities)
}

pub fn folder_with<P: AsRef<Path>, C: AsRef<[u8]>>(files: &[(P, C)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

pub fn copy_of(folder: &Path) -> tempfile::TempDir {
    folder_with(&Vec::from_iter(tree(folder)))
}
