//! How time and memory grow with the input, and what extreme inputs cost.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::measure::{Measurement, lorec, measure};

const HEADER: &str = "GURPS data file (this MUST be the first line!)\ntype skill\ncategory All\n";
const EVENTS: &str = "VERSION=1\nBEGIN EVENTS\nIMAGES=0\nEVENTCOUNT={count}\n";
const EVENT: &str = "EVENT={next}\nEVENTX=1\nEVENTY=1\nFLAG=255,0,{n}\nSPRITETYPE=0\nTRIGGER=3\nMOVING=0\n\
    MOVECHANCE=0\nEVENTTYPE=6\nSETFLAG=255,0,{next}\nEND EVENT\n";

/// A file with its middle part repeated. `{n}`, `{next}` and `{count}` become numbers.
struct Input {
    label: &'static str,
    file: &'static str,
    parts: [&'static str; 3],
    count: usize,
}

const fn input(label: &'static str, file: &'static str, parts: [&'static str; 3], count: usize) -> Input {
    Input { label, file, parts, count }
}

const GROWING: &[Input] = &[
    input(
        "MakeChar skills",
        "a.dta",
        [HEADER, "S{next}x; M/A; IQ-5, S{n}x-2; S{n}x@12\n", "S0x; M/A\n"],
        20_000,
    ),
    input("PCGen items", "a.lst", ["I0\n", "I{next}\tTYPE:Goods\tCOST:{n}\tBASEITEM:I{n}\n", ""], 20_000),
    input("CGU descriptions", "RACE.PRN", ["~1\r\n", "Line {n} of a long text.\r\n", ""], 100_000),
    input("Pokégame events", "a.evt", [EVENTS, EVENT, "END EVENTS\n"], 10_000),
    input("Dice specifiers", "a.dice", ["", "4d6kh3 + {n}\n", ""], 20_000),
];

const EXTREME: &[Input] = &[
    input("Nested brackets", "a.lst", ["Oar\tBONUS:COMBAT|AC|", "(", "1\n"], 100_000),
    input("Continuation lines", "a.dta", [HEADER, "x\\\n", "; P/A\n"], 1_000_000),
    input("Unknown MakeChar names", "a.dta", [HEADER, "Skill {n}; M/A; Skil {n}-1\n", ""], 100_000),
    input("Unknown PCGen names", "a.lst", ["", "Item {n}\tBASEITEM:Itm {n}\n", ""], 100_000),
];

impl Input {
    fn check(&self, count: usize) -> anyhow::Result<Measurement> {
        let folder = tempfile::tempdir()?;
        if self.file == "a.lst" {
            fs::write(folder.path().join("a.pcc"), "GAMEMODE:Fen\nSTAT:s.lst\nEQUIPMENT:a.lst\n")?;
            fs::write(folder.path().join("s.lst"), "Brawn\tKEY:STR\n")?;
        }
        // Streamed, because a child's peak memory counts its parent's.
        let mut out = BufWriter::new(File::create(folder.path().join(self.file))?);
        let [first, middle, last] = self.parts;
        out.write_all(first.replace("{count}", &count.to_string()).as_bytes())?;
        for n in 0..count {
            out.write_all(
                middle.replace("{n}", &n.to_string()).replace("{next}", &(n + 1).to_string()).as_bytes(),
            )?;
        }
        out.write_all(last.as_bytes())?;
        out.flush()?;
        measure(lorec(["check"]).arg(folder.path()), 1)
    }
}

/// CGU's tables have a fixed size, so more of them means more folders.
fn check_cgu_folders(count: usize) -> anyhow::Result<Measurement> {
    let folder = tempfile::tempdir()?;
    for number in 0..count {
        let copy = folder.path().join(number.to_string());
        fs::create_dir(&copy)?;
        for name in ["DATA.CGU", "CHRCTRS.CGU"] {
            fs::copy(Path::new("corpus/cgu").join(name), copy.join(name))?;
        }
    }
    measure(lorec(["check"]).arg(folder.path()), 1)
}

fn print_growth(
    label: &str,
    count: usize,
    check: impl Fn(usize) -> anyhow::Result<Measurement>,
) -> anyhow::Result<()> {
    let (small, large) = (check(count)?, check(10 * count)?);
    let (time, memory) = (large.cpu / small.cpu, large.peak_mib / small.peak_mib);
    println!("| {label} | {count} | {:.0} | {:.0} | {time:.1} | {memory:.1} |", small.cpu, small.peak_mib);
    Ok(())
}

pub fn run(_shared: &Path) -> anyhow::Result<()> {
    println!(
        "| Input | Count | CPU ms | Peak MiB | Time at 10× | Memory at 10× |\n|---|---|---|---|---|---|"
    );
    GROWING
        .iter()
        .try_for_each(|input| print_growth(input.label, input.count, |count| input.check(count)))?;
    print_growth("CGU tables and rosters", 30, check_cgu_folders)?;
    println!("\n| Input | Count | CPU ms | Peak MiB |\n|---|---|---|---|");
    for input in EXTREME {
        let Measurement { cpu, peak_mib, .. } = input.check(input.count)?;
        println!("| {} | {} | {cpu:.0} | {peak_mib:.0} |", input.label, input.count);
    }
    Ok(())
}
