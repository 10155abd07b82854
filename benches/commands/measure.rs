use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use wait4::Wait4;

const MAX_RUNS: usize = 31;
/// A slow command gets fewer runs, down to one.
const TIME_FOR_RUNS: Duration = Duration::from_secs(8);

/// The run with the median CPU time.
#[derive(Clone, Copy)]
pub struct Measurement {
    /// User and system time on all cores, in milliseconds.
    pub cpu: f64,
    pub elapsed: f64,
    pub peak_mib: f64,
}

pub fn command(program: &str, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(program);
    command.args(args).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub fn lorec(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    command(env!("CARGO_BIN_EXE_lorec"), args)
}

/// `highest_status` is 1 for a command that may find errors in its input.
pub fn measure(command: &mut Command, highest_status: i32) -> anyhow::Result<Measurement> {
    let (began, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < MAX_RUNS && began.elapsed() < TIME_FOR_RUNS {
        let start = Instant::now();
        let used = command.spawn().with_context(|| format!("cannot start {command:?}"))?.wait4()?;
        let elapsed = start.elapsed().as_secs_f64() * 1e3;
        ensure!(used.status.code().is_some_and(|status| status <= highest_status), "{command:?} failed");
        let cpu = (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3;
        runs.push(Measurement { cpu, elapsed, peak_mib: used.rusage.maxrss as f64 / f64::from(1 << 20) });
    }
    runs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
    runs.get(runs.len() / 2).copied().context("nothing ran")
}

pub fn print_throughput_heading() {
    println!("| Input | MB | CPU ms | Elapsed ms | Peak MiB | MB/s a core | md5sum CPU ms | Times md5sum |");
    println!("|---|---|---|---|---|---|---|---|");
}

/// Times `check` beside `md5sum` of the files that it reads.
pub fn print_throughput(
    label: &str,
    check: &mut Command,
    files: &[std::path::PathBuf],
) -> anyhow::Result<Measurement> {
    let bytes = files.iter().map(|file| Ok(file.metadata()?.len())).sum::<std::io::Result<u64>>()?;
    let (own, floor) = (measure(check, 1)?, measure(&mut command("md5sum", files), 0)?);
    let Measurement { cpu, elapsed, peak_mib } = own;
    let megabytes = bytes as f64 / 1e6;
    let (speed, ratio) = (megabytes / cpu * 1e3, cpu / floor.cpu);
    println!(
        "| {label} | {megabytes:.2} | {cpu:.1} | {elapsed:.1} | {peak_mib:.0} | {speed:.0} | {:.1} | {ratio:.1} |",
        floor.cpu
    );
    Ok(own)
}
