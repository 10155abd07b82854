//! Reports stay within what GitHub and GitLab take, and the workflows name what exists.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::*;

const TWO_LEVELS: &str = "[severity]\ndice-syntax = 'warning'\n";

fn report(folder: &Path, input: &str, format: &str) -> Output {
    let mut check = command(folder, &["check", input, "--output-format", format]);
    check.env_remove("CI_PROJECT_DIR");
    run(check)
}

#[test]
fn sarif_has_the_gravest_first_and_says_what_it_leaves_out() {
    let many = "3d6+\n".repeat(25_000);
    let folder = folder_with(&[("a.dice", &*many), ("z.dice", "1d6/0\n"), ("lorec.toml", TWO_LEVELS)]);
    let output = report(folder.path(), ".", "sarif");
    let run = &output.json()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["ruleId"], "zero-divisor");
    let note = run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap();
    assert!(note.contains("leaves out 1 warning") && output.stderr.contains(note), "{}", output.stderr);
}

#[test]
fn sarif_has_the_fingerprint_that_github_works_out() {
    let hashes = |text: &str| {
        let sarif = report(folder_with(&[("a.dice", text)]).path(), ".", "sarif").json();
        let hash = |result: &Value| result["partialFingerprints"]["primaryLocationLineHash"].clone();
        Vec::from_iter(sarif["runs"][0]["results"].as_array().unwrap().iter().map(hash))
    };
    // The sum of each unit times 37 to the power of 99, 98 and so on, for `3`, `d`, `6`, `+`, a line feed and 65535.
    assert_eq!(hashes("3d6+\n"), ["2fc48f69aa1a7c1d:1"]);
    assert_eq!(hashes("2d6\r\n\t3d6+ \r\n"), hashes("3d6+\n"));
    let alike = hashes(&"3d6+\n".repeat(50));
    assert_eq!(alike[0].as_str().unwrap().replace(":1", ":2"), alike[1]);
}

#[test]
fn annotations_stop_at_ten_of_a_level_and_the_log_has_the_rest() {
    let (warnings, errors) = ("3d6+\n".repeat(13), "1d6/0\n".repeat(11));
    let folder = folder_with(&[("a.dice", &*warnings), ("z.dice", &errors), ("lorec.toml", TWO_LEVELS)]);
    let log = report(folder.path(), ".", "github").stdout;
    let count = |start: &str| log.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!(["::error", "::warning", "::notice", "error[", "warning["].map(count), [10, 10, 1, 1, 3]);
    assert!(log.starts_with("::error") && log.contains("Only in the log: 1 error, 3 warnings."), "{log}");
}

#[test]
fn paths_start_from_the_repository() {
    let folder = folder_with(&[("repo/.git/HEAD", ""), ("repo/data/a.dice", "3d6+\n"), ("other/b", "")]);
    let top = if cfg!(windows) { folder.path().to_owned() } else { folder.path().canonicalize().unwrap() };
    let absolute = top.join("repo/data");
    let absolute = absolute.to_str().unwrap();
    let first = report(&top.join("repo"), "data", "gitlab").json();
    assert_eq!(first[0]["location"]["path"], "data/a.dice");
    for (here, input) in [("repo", absolute), ("repo/data", "."), ("other", absolute)] {
        let here = top.join(here);
        assert_eq!(report(&here, input, "gitlab").json(), first);
        assert!(report(&here, input, "github").stdout.contains(",file=data/a.dice,"));
        assert!(report(&here, input, "sarif").stdout.contains(r#""uri":"data/a.dice""#));
    }
    let mut in_a_job = command(&top.join("repo"), &["check", absolute, "--output-format", "gitlab"]);
    in_a_job.env("CI_PROJECT_DIR", &top);
    assert_eq!(run(in_a_job).json()[0]["location"]["path"], "repo/data/a.dice");
}

#[test]
fn workflows_agree_on_their_images_and_actions() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    let (release, test) = (read(".github/workflows/release.yml"), read(".github/workflows/test.yml"));
    let page = read("docs/testing.md");
    let others = [".github/workflows/page.yml", "docs/check-data.yml", "docs/check-pcgen.yml"].map(read);
    for workflow in [&release, &test].into_iter().chain(&others) {
        for word in workflow.split(|c: char| c.is_whitespace() || ",[]".contains(c)) {
            if ["ubuntu-", "macos-", "windows-", "actions/"].iter().any(|start| word.starts_with(start)) {
                assert!(
                    page.contains(&format!("`{word}`")),
                    "docs/testing.md does not list `{word}` as checked"
                );
            }
        }
    }
    assert!(test.contains("macos-") && test.contains("windows-"));
}

#[test]
fn the_windows_program_needs_nothing_beside_it() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    assert!(read(".cargo/config.toml").contains("+crt-static"));
    assert!(
        read("Cargo.lock").contains("name = \"jiff-tzdb-platform\""),
        "Windows has no time zones of its own"
    );
}
