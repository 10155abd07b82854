use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Context;

use crate::measure::{command, lorec, measure, print_throughput, print_throughput_heading};

const RSRD: &str = "data/35e/wizards_of_the_coast/rsrd/_revised_system_reference_document.pcc";

pub fn run(shared: &Path) -> anyhow::Result<()> {
    let corpus = shared.join("corpus/pcgen");
    let inputs = [("RSRD", corpus.join(RSRD)), ("whole corpus", corpus.clone())];
    let check = || lorec(["check", "--output-format", "concise"]);
    print_throughput_heading();
    for (label, input) in &inputs {
        print_throughput(label, check().arg(input), &files_read(input, &corpus)?)?;
    }
    let installation = std::env::var_os("LOREC_PCGEN").map(PathBuf::from);
    if let Some(root) = &installation {
        let data = root.join("data");
        print_throughput("all of PCGen's data", check().arg(&data), &lists_below(&data)?)?;
        if let Some(homebrew) = std::env::var_os("LOREC_HOMEBREW").map(PathBuf::from) {
            let mut check = check();
            print_throughput(
                "homebrew",
                check.arg(&homebrew).arg("--pcgen-root").arg(root),
                &lists_below(&homebrew)?,
            )?;
        }
    }
    let root = installation.as_deref().unwrap_or(&corpus);
    other_commands(&root.join("data"))?;
    unknown_name(root)?;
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

fn lists_below(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("lst") || own.eq_ignore_ascii_case("pcc"))
        {
            files.push(path);
        }
    }
    Ok(files)
}

fn other_commands(data: &Path) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let data = data.canonicalize()?;
    let mut check = None;
    println!("\n| Command | CPU ms | Times `check` | Peak MiB |\n|---|---|---|---|");
    for line in [
        "check DATA --output-format concise",
        "show Longsword DATA",
        "convert DATA -o data.json",
        "convert DATA --to sqlite -o data.db",
        "convert DATA --to csv -o tables",
        "diff DATA DATA",
        "rebuild data.json -o rebuilt",
    ] {
        let words = line.split(' ').map(|word| if word == "DATA" { data.as_os_str() } else { word.as_ref() });
        let used = measure(lorec(words).current_dir(&folder), 1)?;
        let ratio = used.cpu / *check.get_or_insert(used.cpu);
        println!("| `{line}` | {:.0} | {ratio:.1} | {:.0} |", used.cpu, used.peak_mib);
    }
    Ok(())
}

/// What it costs to look for the book that has a missing name.
fn unknown_name(root: &Path) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    lorec(["new", "campaign", "Reef", "--game-mode", "Pathfinder"]).current_dir(&folder).status()?;
    let mut check = lorec(["check", "Reef/reef.pcc", "--pcgen-root"]);
    check.arg(root.canonicalize()?).current_dir(&folder);
    let sound = measure(&mut check, 0)?.cpu;
    let path = folder.path().join("Reef/reef_abilities.lst");
    let added = "Dazer\tCATEGORY:FEAT\tABILITY:FEAT|AUTOMATIC|Dazing Spell\n";
    std::fs::write(&path, std::fs::read_to_string(&path)? + added)?;
    let faulty = measure(&mut check, 1)?.cpu;
    println!(
        "\nA small book takes {sound:.0} CPU ms, and {faulty:.0} with an unknown name ({:.2} times).",
        faulty / sound
    );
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
