//! Sheets, maps and odds.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Session, json};
use crate::diagnostic::{Findings, Reporter};
use crate::dice::{DEFAULT_EXPLODE_DEPTH, Dice, DiceError};
use crate::report::odds::{self, Row};
use crate::source::Source;

const MAX_BARS: usize = 60;

#[derive(Serialize)]
struct SheetView<'a> {
    text: String,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Maps {
    /// Each name with a PNG in Base64.
    pictures: Vec<(String, String)>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Chart {
    summary: String,
    rows: Vec<Row>,
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl Session {
    /// The sheet of a character file.
    pub fn sheet(&self, name: &str) -> Result<String, JsError> {
        let sheet = self.data()?.character(name)?;
        json(&SheetView { text: sheet.to_string(), warnings: sheet.warnings() })
    }

    /// A picture of each Pokégame map.
    pub fn maps(&self) -> Result<String, JsError> {
        let (export, _) = self.project().0.export("png")?;
        let pictures =
            export.files.iter().map(|(path, png)| (path.display().to_string(), STANDARD.encode(png)));
        json(&Maps { pictures: pictures.collect(), warnings: export.omissions })
    }

    /// The distribution of a roll.
    pub fn odds(specifier: &str) -> Result<String, JsError> {
        let refusal = |error: DiceError| JsError::new(&sentences(specifier, &[error]).join(" "));
        let dice = Dice::parse(specifier).map_err(refusal)?;
        let odds = dice.odds().map_err(refusal)?;
        let mut warnings = sentences(specifier, &dice.warnings);
        if dice.explodes() {
            warnings.push(format!("a die explodes to a depth of {DEFAULT_EXPLODE_DEPTH} at most"));
        }
        let (range, mean) = (dice.range(), odds::decimal(odds.mean().to_f64()));
        let summary = format!("From {} to {}, with a mean of {mean}.", range.start(), range.end());
        json(&Chart { summary, rows: odds::rows(&odds, MAX_BARS), warnings })
    }
}

/// Each problem with its help.
fn sentences(specifier: &str, problems: &[DiceError]) -> Vec<String> {
    let (source, mut findings) = (Arc::new(Source::detached("", specifier.to_owned())), Findings::default());
    for problem in problems {
        problem.report(0, &mut Reporter { source: &source, findings: &mut findings });
    }
    let mut sentences = Vec::new();
    for found in findings.into_sorted() {
        sentences.push(match found.help() {
            Some(help) => format!("{}; {help}", found.message()),
            None => found.message().to_owned(),
        });
    }
    sentences
}
