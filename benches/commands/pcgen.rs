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
