//! `check --since`, on repositories that the tests make.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::*;

pub fn git(folder: &Path, args: &[&str]) -> String {
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .args(["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"])
        .args(args);
    let output = run(command);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout.trim().to_owned()
}

pub fn commit(folder: &Path) {
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--message", "Change"]);
}

const LISTING: &str = "CAMPAIGN:Fen\nGAMEMODE:Fen\nSTAT:stats.lst\nEQUIPMENT:gear.lst\nEQUIPMENT:more.lst\n";
const GEAR: &str = "Oar\tCOST:2\nNet\tCOTS:1\nRope\tWT:5\n";

/// With one old mistake.
fn repository_of_data() -> tempfile::TempDir {
    let folder = folder_with(&[
        ("fen/fen.pcc", LISTING),
        ("fen/stats.lst", "Brawn\tKEY:STR\tSORTKEY:1\n"),
        ("fen/gear.lst", GEAR),
        ("fen/more.lst", "Pole\tBASEITEM:Oar\n"),
    ]);
    git(folder.path(), &["init", "--initial-branch", "main"]);
    commit(folder.path());
    folder
}

fn added(folder: &Path, args: &[&str]) -> Vec<String> {
    let place = |found: &serde_json::Value| format!("{}:{}", found["file"].as_str().unwrap(), found["line"]);
    diagnostics(folder, &[&["--since"], args].concat()).iter().map(place).collect()
}

#[test]
fn only_added_findings_are_reported_wherever_they_are() {
    let folder = repository_of_data();
    let unchanged = lorec_in(folder.path(), &["check", "--since", "HEAD"]);
    assert!(unchanged.status == 0 && unchanged.stderr.contains("Left out 1 finding"), "{}", unchanged.stderr);
    fs::write(folder.path().join("fen/gear.lst"), "# moved\n\nNet\tCOTS:1\nRope\tWTT:5\n").unwrap();
    assert_eq!(added(folder.path(), &["HEAD"]), ["fen/gear.lst:4", "fen/more.lst:1"]);
    assert_eq!(added(&folder.path().join("fen"), &["HEAD", "more.lst"]), ["more.lst:1"]);
    commit(folder.path());
    assert_eq!((added(folder.path(), &["HEAD"]).len(), added(folder.path(), &["HEAD~1"]).len()), (0, 2));
}

#[test]
fn a_renamed_file_or_folder_keeps_its_old_findings() {
    let folder = repository_of_data();
    let at = |path: &str| folder.path().join(path);
    fs::remove_file(at("fen/gear.lst")).unwrap();
    fs::write(at("fen/boats.lst"), format!("{GEAR}Sail\tCOTS:9\n")).unwrap();
    fs::write(at("fen/fen.pcc"), LISTING.replace("gear", "boats")).unwrap();
    assert_eq!(added(folder.path(), &["HEAD"]), ["fen/boats.lst:4"]);
    assert_eq!(added(folder.path(), &["HEAD", "fen/boats.lst"]), ["fen/boats.lst:4"]);
    fs::rename(at("fen"), at("marsh")).unwrap();
    commit(folder.path());
    assert_eq!(added(folder.path(), &["HEAD~1", "marsh"]), ["marsh/boats.lst:4"]);
}

#[test]
fn a_new_file_has_only_new_findings() {
    let folder = repository_of_data();
    fs::write(folder.path().join("new.dice"), "3d6+\n").unwrap();
    assert_eq!(added(folder.path(), &["HEAD"]), ["new.dice:1"]);
    assert_eq!(added(folder.path(), &["HEAD", "new.dice"]), ["new.dice:1"]);
}

#[test]
fn what_the_other_branch_has_mended_since_is_not_new() {
    let folder = repository_of_data();
    git(folder.path(), &["branch", "work"]);
    fs::write(folder.path().join("fen/gear.lst"), GEAR.replace("COTS", "COST")).unwrap();
    commit(folder.path());
    git(folder.path(), &["checkout", "work"]);
    assert_eq!(added(folder.path(), &["main"]), [""; 0]);
}

#[test]
fn only_new_findings_are_fixed() {
    let folder = repository_of_data();
    fs::write(folder.path().join("fen/gear.lst"), format!("{GEAR}Sail\tCOTS:9\n")).unwrap();
    lorec_in(folder.path(), &["check", "--since", "HEAD", "--fix", "--unsafe-fixes"]);
    assert_eq!(
        fs::read_to_string(folder.path().join("fen/gear.lst")).unwrap(),
        format!("{GEAR}Sail\tCOST:9\n")
    );
}

#[test]
fn an_unknown_commit_is_refused() {
    let refused = lorec_in(repository_of_data().path(), &["check", "--since", "nowhere"]);
    assert!(refused.status == 2 && refused.stderr.contains("no commit `nowhere`"), "{}", refused.stderr);
}

/// Every step but the installation, with local repositories in place of GitHub's.
#[test]
#[cfg(unix)]
fn the_recipe_for_pcgen_fetches_the_pinned_core_and_reports_what_is_new() {
    let examples = repository().join("corpus/pcgen");
    let (core, book) = (copy_of(&examples), copy_of(&examples.join("data/lantern_road")));
    fs::remove_dir_all(core.path().join("data/lantern_road")).unwrap();
    let [pinned, base] = [&core, &book].map(|folder| {
        git(folder.path(), &["init"]);
        commit(folder.path());
        git(folder.path(), &["rev-parse", "HEAD"])
    });
    fs::remove_dir_all(core.path().join("data")).unwrap();
    commit(core.path());
    let path = book.path().join("road_abilities.lst");
    fs::write(&path, fs::read_to_string(&path).unwrap() + "Drover\tCATEGORY:FEAT\tCSKILL:Ropewrok\n")
        .unwrap();
    commit(book.path());

    let (workflow, scratch) = (include_str!("../../docs/check-pcgen.yml"), tempfile::tempdir().unwrap());
    let mut outputs = Vec::new();
    for step in workflow.split("run: |\n").skip(1) {
        let script =
            Vec::from_iter(step.lines().take_while(|line| line.starts_with("          "))).join("\n");
        let (address, search) = (format!("file://{}", core.path().display()), std::env::var("PATH").unwrap());
        let mut shell = Command::new("bash");
        shell.current_dir(book.path()).args(["-e", "-c", &script]);
        shell.envs([
            ("PCGEN_GIT", &address),
            ("LOREC_GIT", &address),
            ("PCGEN_COMMIT", &pinned),
            ("BASE", &base),
        ]);
        shell.env("RUNNER_TEMP", scratch.path()).env("GITHUB_OUTPUT", scratch.path().join("output"));
        shell.env("PATH", format!("{}:{search}", binary().parent().unwrap().display()));
        outputs.push(run(shell));
    }
    assert_eq!(Vec::from_iter(outputs.iter().map(|output| output.status)), [0, 0, 1]);
    let annotations = Vec::from_iter(outputs[2].stdout.lines());
    assert!(matches!(annotations[..], [only] if only.contains("did you mean `Ropework`")), "{annotations:?}");
}
