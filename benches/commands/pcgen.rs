use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Context;

use crate::measure::{command, lorec, measure, print_throughput, print_throughput_heading};

const RSRD: &str = "data/35e/wizards_of_the_coast/rsrd/_revised_system_reference_document.pcc";

pub fn run(shared: &Path) -> anyhow::Result<()> {
    let corpus = shared.join("corpus/pcgen");
    let inputs = [("RSRD", corpus.join(RSRD)), ("whole corpus", corpus.clone())];
    print_throughput_heading();
    for (label, input) in &inputs {
        let mut check = lorec(["check", "--output-format", "concise"]);
        print_throughput(label, check.arg(input), &files_read(input, &corpus)?)?;
    }
    characters(shared)?;
    if let Ok(peer) = std::env::var("LOREC_PEER") {
        let mut words = peer.split_whitespace();
        let program = words.next().context("LOREC_PEER is empty")?;
        for (label, input) in &inputs {
            let used = measure(command(program, words.clone()).arg(input), i32::MAX)?;
            println!("\n`{peer}` on the {label}: {:.1} CPU ms, {:.0} MiB", used.cpu, used.peak_mib);
        }
    }
    Ok(())
}

/// One character from cold, and the cost of each further one that shares its campaigns.
fn characters(shared: &Path) -> anyhow::Result<()> {
    const COPIES: u32 = 50;
    let (corpus, folder) = (shared.join("corpus/pcgen"), tempfile::tempdir()?);
    let character = shared.join("oracle/pcgen/characters/35e_L10(fighter-human).pcg");
    for copy in 0..=COPIES {
        std::fs::copy(&character, folder.path().join(format!("{copy}.pcg")))?;
    }
    let cpu = |words: &[&str], input: &Path| {
        anyhow::Ok(measure(lorec(words).arg(input).arg("--pcgen-root").arg(&corpus), 1)?.cpu)
    };
    let rules = cpu(&["check"], &corpus.join(RSRD))?;
    let cold = cpu(&["eval", "character", "--json"], &character)?;
    let further = (cpu(&["check"], folder.path())? - cpu(&["check"], &character)?) / f64::from(COPIES);
    println!("\n| Characters | CPU ms | Times `check` of the RSRD |\n|---|---|---|");
    println!("| The sheet of one, from cold | {cold:.1} | {:.2} |", cold / rules);
    println!("| Checking each further one | {further:.1} | {:.3} |", further / rules);
    Ok(())
}

/// Taken from the lossless document line by line, because a child's peak memory counts its parent's.
fn files_read(input: &Path, corpus: &Path) -> anyhow::Result<Vec<PathBuf>> {
    use std::io::BufRead;
    // Naming a file at the top makes every path relative to the corpus.
    let anchor = corpus.join("system/gameModes/default/equipIcons.lst");
    let mut child =
        lorec(["convert", "--lossless"]).arg(input).arg(&anchor).stdout(Stdio::piped()).spawn()?;
    let mut files = Vec::new();
    for line in std::io::BufReader::new(child.stdout.take().context("no output")?).lines() {
        let line = line?;
        let path = line.trim_start().strip_prefix("{\"path\":\"").and_then(|rest| rest.split('"').next());
        files.extend(path.map(|path| corpus.join(path)));
    }
    child.wait()?;
    Ok(files)
}
