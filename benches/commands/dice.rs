use std::path::Path;
use std::process::Stdio;

use anyhow::ensure;
use serde_json::Value;

use crate::measure::{command, lorec, measure};

const CASES: [(&str, &str); 3] =
    [("100d100", "100 @ d(100)"), ("1000d6", "1000 @ d(6)"), ("100d10kh50", "d(10).highest(100, 50)")];

/// Does the same job as `lorec odds --json`. icepool needs the higher recursion limit for `1000d6`.
const ICEPOOL: &str = "
import json, sys
from fractions import Fraction
from icepool import d
sys.setrecursionlimit(20000)
die = eval(sys.argv[1])
total = die.denominator()
with open(sys.argv[2], 'w') as out:
    json.dump({'p': {value: str(Fraction(ways, total)) for value, ways in die.items()}}, out)
";

pub fn run(_shared: &Path) -> anyhow::Result<()> {
    let has_icepool =
        command("python3", ["-c", "import icepool"]).status().is_ok_and(|status| status.success());
    ensure!(has_icepool, "the dice benchmark needs `pip install icepool`");
    let scratch = tempfile::tempdir()?;
    let mut results = Vec::new();
    println!("| Dice | lorec CPU ms | icepool CPU ms | Times faster |\n|---|---|---|---|");
    for (spec, expression) in CASES {
        let result = scratch.path().join(spec);
        let own = measure(&mut lorec(["odds", spec, "--json"]), 0)?;
        let peer = measure(command("python3", ["-c", ICEPOOL, expression]).arg(&result), 0)?;
        println!("| `{spec}` | {:.1} | {:.0} | {:.0} |", own.cpu, peer.cpu, peer.cpu / own.cpu);
        results.push((spec, result));
    }
    for (spec, result) in results {
        let own: Value =
            serde_json::from_slice(&lorec(["odds", spec, "--json"]).stdout(Stdio::piped()).output()?.stdout)?;
        let peer: Value = serde_json::from_slice(&std::fs::read(result)?)?;
        ensure!(own.get("p") == peer.get("p"), "the fractions for {spec} differ from icepool's");
    }
    Ok(())
}
