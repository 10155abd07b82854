//! The documentation says what the program does.

use std::path::Path;

use crate::support::{lorec, repository, tree};

#[test]
fn the_generated_pages_are_current() {
    for (page, flag) in [("docs/rules.md", "--all"), ("docs/pcgen-tags.md", "--tags")] {
        let stored = std::fs::read_to_string(repository().join(page)).unwrap().replace("\r\n", "\n");
        assert!(stored == lorec(&["explain", flag]).stdout, "run `cargo run -- explain {flag} > {page}`");
    }
}

/// In a `console` block, each `$ lorec` line is followed by its whole output.
#[test]
fn console_blocks_show_real_output() {
    let mut pages = tree(&repository().join("docs"));
    pages.insert("README.md".into(), std::fs::read(repository().join("README.md")).unwrap());
    let mut commands = 0;
    for (page, bytes) in
        pages.iter().filter(|(page, _)| page.extension() == Some(Path::new("md").as_os_str()))
    {
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let blocks = text.split("```console\n").skip(1).map(|block| block.split("```").next().unwrap());
        for session in blocks.flat_map(|block| block.split("$ lorec ").skip(1)) {
            let (line, shown) = session.split_once('\n').unwrap();
            let quoted_or_words = |(index, part)| {
                if index % 2 == 1 { vec![part] } else { str::split_whitespace(part).collect() }
            };
            let output = lorec(&line.split('\'').enumerate().flat_map(quoted_or_words).collect::<Vec<_>>());
            let tidy = |text: &str| text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
            let either_order = [output.stdout.clone() + &output.stderr, output.stderr + &output.stdout]
                .map(|text| tidy(&text));
            assert!(
                either_order.contains(&tidy(shown)),
                "in {}, `lorec {line}` prints:\n{}",
                page.display(),
                either_order[0]
            );
            commands += 1;
        }
    }
    assert!(commands > 0);
}
