//! The flags of `lorec check`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::changes::Inputs;
use crate::cli::reading::ReadingArgs;
use crate::diagnostic::Rule;
use crate::formats::rule_named;
use crate::report::OutputFormat;
use crate::report::statistics::Grouping;

#[derive(Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// How to show the findings
    #[arg(long, value_name = "FORMAT", env = "LOREC_OUTPUT_FORMAT")]
    pub output_format: Option<OutputFormat>,
    /// Write JSON, whatever --output-format says
    #[arg(long, conflicts_with = "diff")]
    pub json: bool,
    /// Show a finding for every place, and not one for each cause
    #[arg(long)]
    pub all_places: bool,
    /// Count the findings in place of showing them, by rule unless you write `--statistics=BY`
    #[arg(long, value_name = "BY", num_args = 0..=1, require_equals = true, default_missing_value = "rule")]
    pub statistics: Option<Grouping>,
    /// Report only these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', value_parser = rule_named)]
    pub select: Vec<&'static Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', value_parser = rule_named)]
    pub ignore: Vec<&'static Rule>,
    /// Show notes even when there are many
    #[arg(long)]
    pub show_notes: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Make the safe fixes, and report what is left
    #[arg(long, help_heading = "Fixing")]
    pub fix: bool,
    /// Print the fixes as a diff and write nothing; exit with 1 if there are any
    #[arg(long, help_heading = "Fixing", conflicts_with_all = ["statistics", "write_baseline", "prune_baseline"])]
    pub diff: bool,
    /// Also make the fixes that are guesses
    #[arg(long, help_heading = "Fixing")]
    pub unsafe_fixes: bool,
    /// Report only the findings that have been added since this git commit, branch or tag
    #[arg(long, value_name = "REF", help_heading = "Baseline")]
    #[arg(conflicts_with_all = ["baseline", "write_baseline", "prune_baseline"])]
    pub since: Option<String>,
    /// Report only the findings that this file does not hold
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub baseline: Option<PathBuf>,
    /// Record every finding in the baseline [default file: --baseline, or lorec-baseline.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1, help_heading = "Baseline")]
    pub write_baseline: Option<Option<PathBuf>>,
    /// Drop what has been mended from the baseline, and add nothing
    #[arg(long, conflicts_with = "write_baseline", help_heading = "Baseline")]
    pub prune_baseline: bool,
    /// Ignore the baseline that lorec.toml names
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline", "prune_baseline"], help_heading = "Baseline")]
    pub no_baseline: bool,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: ReadingArgs,
}

impl CheckArgs {
    pub fn output_format(&self) -> Option<OutputFormat> {
        if self.json { Some(OutputFormat::Json) } else { self.output_format }
    }
}
