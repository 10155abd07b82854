//! Path arithmetic that never looks at the disk.

use std::path::{Component, Path, PathBuf};

/// `path` taken from `base`, with `.` and `..` worked out.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => result.push(component),
        }
    }
    result
}

/// The way from `base` to `path`, both absolute, with `/` between the parts.
pub fn relative(base: &Path, path: &Path) -> String {
    let shared = base.iter().zip(path).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into_owned();
    }
    let up = base.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// The deepest folder that holds, or is, each of `folders`.
pub fn common_folder<'a>(folders: impl IntoIterator<Item = &'a Path>) -> &'a Path {
    let widen = |common: &'a Path, next: &'a Path| {
        common.ancestors().find(|up| next.starts_with(up)).unwrap_or(common)
    };
    folders.into_iter().reduce(widen).unwrap_or(Path::new(""))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether Windows takes this name for a device, whatever its extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    match stem.strip_prefix("COM").or(stem.strip_prefix("LPT")) {
        Some(number) => number.chars().count() == 1 && "123456789¹²³".contains(number),
        None => matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL"),
    }
}

/// Whether Windows would store a relative path under that very name.
pub fn suits_windows(path: &Path) -> bool {
    let is_forbidden = |character: char| character < ' ' || "<>:\"|?*".contains(character);
    path.to_string_lossy()
        .split(['/', '\\'])
        .all(|name| !is_device_name(name) && !name.ends_with(['.', ' ']) && !name.contains(is_forbidden))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths_climb_when_they_must() {
        assert_eq!(relative(Path::new("/a/b"), Path::new("/a/b/c/d")), "c/d");
        assert_eq!(relative(Path::new("/a/b"), Path::new("/a/x")), "../x");
    }

    #[test]
    fn windows_has_names_of_its_own() {
        for path in ["aux", "a/Nul.tar.gz", "COM1.lst", "lpt²/a", "con .txt", "a:b", "a./b", "a?"] {
            assert!(!suits_windows(Path::new(path)), "{path}");
        }
        for path in ["auxiliary", "a/RACE.PRN", "com", "COM10.lst", "COM12", "aux_spells.lst"] {
            assert!(suits_windows(Path::new(path)), "{path}");
        }
    }

    #[test]
    fn the_common_folder_is_made_of_whole_names() {
        assert_eq!(common_folder(["/a/bc", "/a/b", "/a/b/d"].map(Path::new)), Path::new("/a"));
    }
}
