//! The commands that describe lorec itself.

use clap::Args;

use super::terminal::Terminal;
use crate::diagnostic::Rule;
use crate::format::command::Outcome;
use crate::formats;
use crate::formats::rule_named;
use crate::report::manual;

#[derive(Args)]
pub(super) struct ExplainArgs {
    /// The name in brackets in a diagnostic
    #[arg(value_parser = rule_named)]
    rule: Option<&'static Rule>,
    /// Print every rule's page
    #[arg(long, conflicts_with = "rule")]
    all: bool,
    /// List PCGen's tags, with their syntax
    #[arg(long, conflicts_with_all = ["rule", "all"])]
    tags: bool,
}

pub(super) fn explain(args: &ExplainArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let text = match args.rule {
        Some(rule) => manual::page(rule, 1),
        None if args.tags => formats::FORMATS
            .iter()
            .map(|format| manual::glossary(format.title(), format.glossary()))
            .collect(),
        None if args.all => manual::reference(&formats::rule_groups()),
        None => manual::list(&formats::rule_groups()),
    };
    terminal.print(|out| out.write_all(text.as_bytes()))?;
    Ok(Outcome::Clean)
}

pub(super) fn completions(
    mut command: clap::Command,
    shell: clap_complete::Shell,
    terminal: Terminal,
) -> anyhow::Result<Outcome> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "lorec", &mut script);
    terminal.print(|out| out.write_all(&script)).map(|()| Outcome::Clean)
}

/// One page, with a section for each command.
pub(super) fn man(mut command: clap::Command, terminal: Terminal) -> anyhow::Result<Outcome> {
    fn section(command: &clap::Command, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help") {
            let (page, mut text) = (clap_mangen::Man::new(inner.clone()), Vec::new());
            page.render_description_section(&mut text)?;
            page.render_options_section(&mut text)?;
            writeln!(out, ".SH \"{}\"", inner.get_bin_name().unwrap_or_default().to_uppercase())?;
            out.write_all(
                String::from_utf8_lossy(&text)
                    .replace(".SH DESCRIPTION\n", "")
                    .replace(".SH ", ".SS ")
                    .as_bytes(),
            )?;
            section(inner, out)?;
        }
        Ok(())
    }
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    terminal.print(|out| {
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        page.render_extra_section(out)?;
        section(&command, out)
    })?;
    Ok(Outcome::Clean)
}
