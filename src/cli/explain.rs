//! `lorec explain` and `lorec schema`.

use super::Outcome;
use super::args::{Document, ExplainArgs, SchemaArgs};
use super::terminal::Terminal;
use crate::diagnostic::{Rule, suggest};
use crate::report::manual;
use crate::{driver, formats, report};

pub(super) fn rule_named(name: &str) -> Result<&'static Rule, String> {
    formats::rules().find(|rule| rule.name == name).ok_or_else(|| {
        match suggest::closest(name, formats::rules().map(|rule| rule.name)) {
            Some(near) => format!("there is no such rule; did you mean `{near}`?"),
            None => "there is no such rule; `lorec explain` lists them".to_owned(),
        }
    })
}

pub(super) fn explain(args: &ExplainArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let text = match args.rule {
        Some(rule) => manual::page(rule, 1),
        None if args.tags => manual::glossary(formats::FORMATS.iter().flat_map(|format| format.glossary())),
        None if args.all => manual::reference(&formats::rule_groups()),
        None => manual::list(&formats::rule_groups()),
    };
    terminal.print(|out| out.write_all(text.as_bytes()))?;
    Ok(Outcome::Clean)
}

pub(super) fn schema(args: &SchemaArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let schema = match args.document {
        Document::Normalized => driver::schema::normalized(),
        Document::Lossless => driver::schema::lossless(),
        Document::Diagnostics => report::diagnostics_schema(),
    };
    terminal.print(|out| writeln!(out, "{schema:#}"))?;
    Ok(Outcome::Clean)
}
