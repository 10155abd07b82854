use std::io::Write;
use std::path::Path;

use anyhow::Context;
use serde_json::Value;

use crate::measure::{lorec, print_throughput, print_throughput_heading};

const COPIES: [&str; 10] = ["Ash", "Box", "Elm", "Fir", "Gum", "Ivy", "Oak", "Rye", "Tea", "Yew"];

pub fn run(shared: &Path) -> anyhow::Result<()> {
    let real = shared.join("corpus/makechar/collected.dta");
    let scratch = tempfile::tempdir()?;
    let larger = scratch.path().join("larger.dta");
    write_renamed_copies(&real, &larger)?;

    print_throughput_heading();
    for format in ["concise", "full"] {
        let time = |label: &str, file: &Path| {
            let mut check = lorec(["check", "--output-format", format]);
            print_throughput(&format!("{label}, `{format}`"), check.arg(file), &[file.to_owned()])
        };
        time("collected.dta", &real)?;
        time("ten renamed copies", &larger)?;
    }
    Ok(())
}

/// Each copy gets its own names, in definitions and references alike, so that it has the same mistakes
/// and shares no entry with another.
fn write_renamed_copies(original: &Path, target: &Path) -> anyhow::Result<()> {
    // In other processes, because a child's peak memory counts whatever its parent held when it started.
    let json =
        lorec(["convert", "--lossless"]).arg(original).stdout(std::process::Stdio::piped()).output()?.stdout;
    let json = String::from_utf8(json)?;
    let is_record = |line: &&str| line.trim_start().starts_with("{\"record\"");
    let edited = target.with_extension("json");
    let mut out = std::io::BufWriter::new(std::fs::File::create(&edited)?);
    let name = target.file_name().context("no file name")?.to_string_lossy();
    write!(
        out,
        r#"{{"schema_version":1,"files":[{{"path":"{name}","format":"makechar","kind":"dta","encoding":"utf-8","records":[{{"record":"header"}}"#
    )?;
    for copy in COPIES {
        for line in json.lines().filter(is_record).skip(1) {
            let mut record: Value = serde_json::from_str(line.trim_end_matches(','))?;
            if record.get("record").is_some_and(|kind| kind != "type") {
                rename(&mut record, copy);
            }
            write!(out, ",{record}")?;
        }
    }
    write!(out, "]}}]}}")?;
    out.flush()?;
    let folder = target.parent().context("no folder")?;
    anyhow::ensure!(
        lorec(["rebuild", "-o"]).arg(folder).arg(edited).status()?.success(),
        "cannot rebuild the copies"
    );
    Ok(())
}

fn rename(value: &mut Value, copy: &str) {
    let is_built_in = |name: &str| {
        ["ST", "DX", "IQ", "HT", "Point Cost", "$ Cost"].iter().any(|own| name.split('-').next() == Some(own))
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, copy)),
        Value::Object(fields) => {
            if let Some(Value::String(name)) = fields.get_mut("name")
                && !is_built_in(name)
                && !name.starts_with(['+', '-'])
            {
                *name = format!("{copy} {name}");
            }
            fields.values_mut().for_each(|field| rename(field, copy));
        }
        _ => {}
    }
}
