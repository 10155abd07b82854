#[path = "../../tests/suite/lsp/client.rs"]
#[allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "it is the tests' client")]
mod client;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::json;

const EDITS: usize = 1000;
const HOVERS: usize = 100;
/// Each with a line to put at its top, in which a name begins at the column.
const FILES: [(&str, &str, usize); 2] = [
    ("rsrd_equip_general.lst", "Scull\tBASEITEM:Dagger", 15),
    ("rsrd_spells.lst", "Row\tCLASSES:Druid=1", 12),
];

fn resident_mib(process: u32) -> anyhow::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next())
        .context("no VmRSS")?;
    Ok(kib.parse::<f64>()? / 1024.0)
}

/// Misspells a name and mends it in turn, and waits for the diagnostics of each edit.
pub fn run(shared: &Path) -> anyhow::Result<()> {
    let root = shared.join("corpus/pcgen").canonicalize()?;
    println!(
        "| Edited file | kB | Opening ms | Median ms | 95th percentile ms | MiB after 100 edits | After {EDITS} | Hover ms |\n|---|---|---|---|---|---|---|---|"
    );
    for (name, line, column) in FILES {
        let file = format!("data/35e/wizards_of_the_coast/rsrd/basics/{name}");
        let text = format!("{line}\n{}", std::fs::read_to_string(root.join(&file))?);
        let (mut client, began) = (client::Client::start(&root), Instant::now());
        let known = client.open(&file, &text).len();
        let (opening, mut times, mut early) = (began.elapsed().as_secs_f64() * 1e3, Vec::new(), 0.0);
        for edit in 0..EDITS {
            let range = json!({"start": {"line": 0, "character": column}, "end": {"line": 0, "character": column + 1}});
            let (began, breaks) = (Instant::now(), edit % 2 == 0);
            let found = client.edit(&file, range, if breaks { "X" } else { "D" });
            times.push(began.elapsed().as_secs_f64() * 1e3);
            ensure!(found.len() == known + usize::from(breaks), "the edit was not noticed");
            if edit == 99 {
                early = resident_mib(client.server.id())?;
            }
        }
        times.sort_by(f64::total_cmp);
        let [median, high] =
            [50, 95].map(|percent| times.get(EDITS * percent / 100).copied().unwrap_or_default());
        let mut hovers = Vec::new();
        for _ in 0..HOVERS {
            let began = Instant::now();
            let place = json!({"textDocument": {"uri": client.uri(&file)}, "position": {"line": 0, "character": column}});
            let answer = client.request("textDocument/hover", place).map_err(anyhow::Error::msg)?;
            ensure!(!answer.is_null(), "there is no hover");
            hovers.push(began.elapsed().as_secs_f64() * 1e3);
        }
        hovers.sort_by(f64::total_cmp);
        let hover = hovers.get(HOVERS * 95 / 100).copied().unwrap_or_default();
        let late = resident_mib(client.server.id())?;
        println!(
            "| `{name}` | {} | {opening:.0} | {median:.1} | {high:.1} | {early:.0} | {late:.0} | {hover:.1} |",
            text.len() / 1000
        );
    }
    Ok(())
}
