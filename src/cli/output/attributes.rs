//! Giving a new version of a file what the old one had beside its content.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// What could not be kept, as words that follow the file's name.
pub(super) type Loss = String;

#[cfg(unix)]
pub(super) fn copy(old_path: &Path, old: &Metadata, new: &File) -> io::Result<Vec<Loss>> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let (own, mut losses) = (new.metadata()?, Vec::new());
    if own.gid() != old.gid() && fchown(new, None, Some(old.gid())).is_err() {
        losses.push(format!("could not keep its group, {}", old.gid()));
    }
    if own.uid() != old.uid() && fchown(new, Some(old.uid()), None).is_err() {
        losses.push(format!("could not keep its owner, user {}, and now belongs to you", old.uid()));
    }
    // These hold access lists on Linux, and tags on macOS. Some file systems have none.
    for name in xattr::list(old_path).into_iter().flatten() {
        let Ok(Some(value)) = xattr::get(old_path, &name) else { continue };
        let is_there = new.get_xattr(&name).is_ok_and(|own| own.as_ref() == Some(&value));
        if !is_there && new.set_xattr(&name, &value).is_err() {
            losses.push(format!("could not keep its attribute `{}`", name.display()));
        }
    }
    new.set_permissions(old.permissions())?;
    if old.nlink() > 1 {
        losses.push("had other names (hard links), which keep the old content".to_owned());
    }
    Ok(losses)
}

#[cfg(windows)]
pub(super) fn copy(old_path: &Path, old: &Metadata, new: &File) -> io::Result<Vec<Loss>> {
    let mut losses = Vec::new();
    new.set_permissions(old.permissions())?;
    if winapi_util::file::information(File::open(old_path)?)?.number_of_links() > 1 {
        losses.push("had other names (hard links), which keep the old content".to_owned());
    }
    Ok(losses)
}
