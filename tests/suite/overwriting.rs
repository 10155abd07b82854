//! No write harms an input, somebody else's edit, or what a file has beside its content.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};

use crate::support::*;

const HEADER: &str = "GURPS data file (this MUST be the first line!)\n";
const LOCK: &str = ".lorec-lock";

fn untidy() -> String {
    format!("{HEADER}type skill\ncategory All\nRowing;P/E;DX-4\n")
}

fn cgu() -> tempfile::TempDir {
    let mut files = tree(&repository().join("corpus/cgu"));
    files.retain(|path, _| path.extension().is_some_and(|extension| extension == "CGU"));
    folder_with(&Vec::from_iter(files))
}

fn start(folder: &Path, args: &[&str]) -> Child {
    command(folder, args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn has_draft(folder: &Path) -> bool {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    names.into_iter().any(|name| name != LOCK && name.to_string_lossy().starts_with(".lorec"))
}

/// Holds the folder's lock, so that the command stops between reading and saving.
fn paused_before_saving(folder: &Path, args: &[&str]) -> Child {
    fs::write(folder.join(LOCK), "").unwrap();
    let mut child = start(folder, args);
    while !has_draft(folder) {
        assert!(child.try_wait().unwrap().is_none(), "{args:?} did not wait for the lock");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

#[test]
fn no_output_replaces_a_file_that_the_run_read() {
    let folder = copy_of(&repository().join("corpus/makechar/saltmere"));
    fs::write(folder.path().join("lorec.toml"), "").unwrap();
    let before = tree(folder.path());
    for target in ["SMCORE.DTA", "./SMGEAR.DTA", "lorec.toml"] {
        for format in ["json", "sqlite"] {
            let output = lorec_in(folder.path(), &["convert", "SMGEAR.DTA", "--to", format, "-o", target]);
            assert!(output.status == 2 && output.stderr.contains("one of the inputs"), "{}", output.stderr);
        }
    }
    assert!(tree(folder.path()) == before);
    // An earlier output is looked at, but is no input.
    for _ in 0..2 {
        assert_eq!(lorec_in(folder.path(), &["convert", ".", "-o", "all.txt"]).status, 0);
    }
}

#[test]
fn rebuild_does_not_replace_its_own_document() {
    let json = lorec_in(folder_with(&[("a.dice", "3d6\n")]).path(), &["convert", "--lossless", "."]).stdout;
    let folder = folder_with(&[("all.json", json.replace("a.dice", "all.json"))]);
    let output = lorec_in(folder.path(), &["rebuild", "all.json", "-o", "."]);
    assert!(output.status == 2 && output.stderr.contains("one of the inputs"), "{}", output.stderr);
}

#[test]
fn of_edits_at_the_same_time_each_is_kept_or_refused() {
    let folder = cgu();
    let names = Vec::from_iter((0..6).map(|number| format!("Twin{number}")));
    let append = |name: &String| {
        start(folder.path(), &["generate", "DATA.CGU", "--name", name, "--append", "CHRCTRS.CGU"])
    };
    let runs = Vec::from_iter(names.iter().map(append));
    let saved = Vec::from_iter(runs.into_iter().map(|run| run.wait_with_output().unwrap().status.success()));
    let list = lorec_in(folder.path(), &["roster", "list", "CHRCTRS.CGU"]).stdout.to_lowercase();
    assert_eq!(saved, Vec::from_iter(names.iter().map(|name| list.contains(&name.to_lowercase()))));
    assert!(saved.contains(&true));
    assert!(!has_draft(folder.path()) && !folder.path().join(LOCK).exists());
}

#[test]
fn what_an_editor_saved_in_between_is_kept() {
    let cases: [(&str, &[&str]); 7] = [
        ("CHRCTRS.CGU", &["roster", "age", "CHRCTRS.CGU"]),
        ("CHRCTRS.CGU", &["generate", "DATA.CGU", "--append", "CHRCTRS.CGU"]),
        ("NEW.CGU", &["generate", "DATA.CGU", "--append", "NEW.CGU"]),
        ("A.DTA", &["fmt", "A.DTA"]),
        ("B.DTA", &["check", "--fix", "B.DTA"]),
        ("new.json", &["check", "B.DTA", "--write-baseline", "new.json"]),
        ("old.json", &["check", "B.DTA", "--baseline", "old.json", "--prune-baseline"]),
    ];
    for (file, args) in cases {
        let folder = cgu();
        fs::write(folder.path().join("A.DTA"), untidy()).unwrap();
        fs::write(folder.path().join("B.DTA"), "type bonus\n Luck\n").unwrap();
        lorec_in(folder.path(), &["check", "B.DTA", "--write-baseline", "old.json"]);
        let child = paused_before_saving(folder.path(), args);
        fs::write(folder.path().join(file), "the editor's").unwrap();
        fs::remove_file(folder.path().join(LOCK)).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains("another program changed"), "{stderr}");
        assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap(), "the editor's");
    }
}

#[test]
fn a_read_only_file_is_refused_before_any_is_written() {
    let folder = folder_with(&[("A.DTA", untidy()), ("B.DTA", untidy()), ("out.json", String::new())]);
    for name in ["B.DTA", "out.json"] {
        let mut permissions = fs::metadata(folder.path().join(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path().join(name), permissions).unwrap();
    }
    lorec_in(folder.path(), &["convert", ".", "-o", "all.json"]);
    let before = tree(folder.path());
    for args in [&["fmt"][..], &["convert", ".", "-o", "out.json"], &["rebuild", "all.json", "-o", "."]] {
        let output = lorec_in(folder.path(), args);
        assert!(output.status == 2 && output.stderr.contains("is read-only"), "{}", output.stderr);
        assert!(tree(folder.path()) == before);
    }
}

#[test]
fn splitting_a_hard_link_is_said() {
    let folder = folder_with(&[("A.DTA", untidy())]);
    fs::hard_link(folder.path().join("A.DTA"), folder.path().join("twin.bak")).unwrap();
    let output = lorec_in(folder.path(), &["fmt", "A.DTA"]);
    assert!(output.status == 0 && output.stderr.contains("`A.DTA` had other names"), "{}", output.stderr);
}

#[test]
fn a_second_csv_export_leaves_no_stale_table_unmentioned() {
    let folder = folder_with(&[
        ("A.DTA", untidy()),
        ("B.DTA", format!("{HEADER}type bonus\n Luck\n")),
        ("out/notes.csv", "my,notes\n".to_owned()),
    ]);
    let out = folder.path().join("out");
    lorec_in(folder.path(), &["convert", "A.DTA", "--to", "csv", "-o", "out"]);
    fs::copy(out.join("skill.csv"), out.join("my skills.csv")).unwrap();
    let said = lorec_in(folder.path(), &["convert", "B.DTA", "--to", "csv", "-o", "out"]).stderr;
    let names = Vec::from_iter(tree(&out).into_keys().map(|name| name.to_string_lossy().into_owned()));
    assert_eq!(names, ["bonus.csv", "entities.csv", "my skills.csv", "notes.csv", "refs.csv", "symbols.csv"]);
    assert!(said.contains("skill.csv`, a table of") && said.contains("my skills.csv` is not part"), "{said}");
    assert!(!said.contains("notes.csv"), "{said}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_rewritten_file_keeps_its_owner_group_mode_and_attributes() {
        let folder = folder_with(&[("A.DTA", untidy())]);
        let path = folder.path().join("A.DTA");
        // Only root can give a file away, and not every disk has attributes. The rest is tested everywhere.
        _ = chown(&path, Some(1234), Some(5678));
        _ = xattr::set(&path, "user.origin", b"the attic");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let facts = || {
            let own = fs::metadata(&path).unwrap();
            (own.uid(), own.gid(), own.mode(), xattr::get(&path, "user.origin").ok())
        };
        let before = facts();
        assert_eq!(lorec_in(folder.path(), &["fmt"]).stderr, "Reformatted 1 of 1 file.\n");
        assert_eq!(facts(), before);
    }

    #[test]
    fn a_link_is_the_file_that_it_leads_to() {
        let folder = folder_with(&[("A.DTA", untidy())]);
        symlink("A.DTA", folder.path().join("B.DTA")).unwrap();
        assert_eq!(lorec_in(folder.path(), &["convert", "A.DTA", "-o", "B.DTA"]).status, 2);
        assert_eq!(lorec_in(folder.path(), &["fmt"]).status, 0);
        assert!(folder.path().join("B.DTA").is_symlink());
        assert_eq!(lorec_in(folder.path(), &["fmt", "--check"]).status, 0);
    }

    #[test]
    fn a_signal_leaves_no_draft() {
        for (name, number) in [("-TERM", 15), ("-INT", 2)] {
            let folder = folder_with(&[("A.DTA", untidy())]);
            let mut child = paused_before_saving(folder.path(), &["fmt"]);
            std::process::Command::new("sh")
                .args(["-c", &format!("kill {name} {}", child.id())])
                .status()
                .unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert!(!has_draft(folder.path()) && folder.path().join(LOCK).exists());
            assert_eq!(fs::read_to_string(folder.path().join("A.DTA")).unwrap(), untidy());
        }
    }
}
