//! Times whole runs of the release binary beside yardsticks. See `docs/performance.md`.

mod cgu;
mod dice;
mod lsp;
mod makechar;
mod measure;
mod pcgen;
mod scaling;

use std::path::PathBuf;

type Group = fn(&std::path::Path) -> anyhow::Result<()>;

const GROUPS: &[(&str, Group)] = &[
    ("makechar", makechar::run),
    ("pcgen", pcgen::run),
    ("cgu", cgu::run),
    ("dice", dice::run),
    ("scaling", scaling::run),
    ("lsp", lsp::run),
];

fn main() -> anyhow::Result<()> {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let shared = std::env::var_os("LOREC_SHARED").map_or_else(|| PathBuf::from("../shared"), PathBuf::from);
    for (name, run) in
        GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n## {name}\n");
        run(&shared)?;
    }
    Ok(())
}
