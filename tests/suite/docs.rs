//! The documentation says what the program does.

use std::path::Path;

use crate::support::{lorec, lorec_in, repository, tree};

#[test]
fn the_generated_pages_are_current() {
    for (page, flag) in [("docs/rules.md", "--all"), ("docs/pcgen-tags.md", "--tags")] {
        let stored = std::fs::read_to_string(repository().join(page)).unwrap().replace("\r\n", "\n");
        assert!(stored == lorec(&["explain", flag]).stdout, "run `cargo run -- explain {flag} > {page}`");
    }
}

/// Each `$ lorec` line is followed by its whole output.
fn run_console_block(block: &str, folder: &Path) {
    for session in block.split("$ lorec ").skip(1) {
        let (line, shown) = session.split_once('\n').unwrap();
        let quoted_or_words =
            |(index, part)| if index % 2 == 1 { vec![part] } else { str::split_whitespace(part).collect() };
        let output =
            lorec_in(folder, &line.split('\'').enumerate().flat_map(quoted_or_words).collect::<Vec<_>>());
        let tidy = |text: &str| text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        let either_order =
            [output.stdout.clone() + &output.stderr, output.stderr + &output.stdout].map(|text| tidy(&text));
        assert!(either_order.contains(&tidy(shown)), "`lorec {line}` prints:\n{}", either_order[0]);
    }
}

fn apply_diff_block(block: &str, folder: &Path) {
    let (name, changes) = block.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
    let side = |other: char| {
        String::from_iter(
            changes.lines().filter(|line| !line.starts_with(other)).flat_map(|line| [&line[1..], "\n"]),
        )
    };
    let text = std::fs::read_to_string(folder.join(name)).unwrap().replace("\r\n", "\n");
    assert!(text.contains(&side('+')), "{block}");
    std::fs::write(folder.join(name), text.replacen(&side('+'), &side('-'), 1)).unwrap();
}

/// The tutorials start in an empty folder, and the other pages in the repository.
#[test]
fn console_blocks_show_real_output() {
    let (mut pages, empty) = (tree(&repository().join("docs")), tempfile::tempdir().unwrap());
    pages.insert("README.md".into(), std::fs::read(repository().join("README.md")).unwrap());
    let mut blocks = 0;
    for (page, bytes) in
        pages.iter().filter(|(page, _)| page.extension().is_some_and(|extension| extension == "md"))
    {
        let (text, is_tutorial) = (
            String::from_utf8_lossy(bytes).replace("\r\n", "\n"),
            page.to_string_lossy().ends_with("tutorial.md"),
        );
        for (language, block) in
            text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            match language {
                "console" => run_console_block(
                    &format!("{block}\n"),
                    if is_tutorial { empty.path() } else { repository() },
                ),
                "diff" if is_tutorial => apply_diff_block(block, empty.path()),
                _ => continue,
            }
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}
