use std::path::Path;

use crate::measure::{lorec, measure};

const COUNT: u32 = 200_000;

pub fn run(_shared: &Path) -> anyhow::Result<()> {
    println!("| Method | CPU ms | Peak MiB | Characters a second |\n|---|---|---|---|");
    for method in ["1", "2", "3", "4", "5"] {
        let count = COUNT.to_string();
        let run = measure(
            &mut lorec([
                "generate",
                "corpus/cgu",
                "--json",
                "--seed",
                "1",
                "--method",
                method,
                "--count",
                &count,
            ]),
            0,
        )?;
        println!(
            "| {method} | {:.0} | {:.0} | {:.0} |",
            run.cpu,
            run.peak_mib,
            f64::from(COUNT) / run.cpu * 1000.0
        );
    }
    Ok(())
}
