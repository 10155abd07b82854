//! Mended files and exports.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use serde::Serialize;
use wasm_bindgen::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Session;
use crate::driver::Run;
use crate::export::compendium::{pages, tables};
use crate::export::csv;
use crate::format::output::write_document;

const SHARED_OFFERS: [Offer; 6] = [
    Offer { name: "json", help: "What the game sees, as JSON" },
    Offer { name: "lossless", help: "JSON that rebuilds to the same bytes" },
    Offer { name: "csv", help: "A CSV file for each kind, and one of references" },
    Offer { name: "compendium", help: "What a reader of the books sees, as JSON" },
    Offer { name: "compendium-csv", help: "The compendium as CSV files" },
    Offer { name: "markdown", help: "The compendium as linked Markdown pages" },
];

#[derive(Serialize)]
pub(super) struct Offer {
    name: &'static str,
    help: &'static str,
}

pub(super) fn offers(run: &Run) -> Vec<Offer> {
    let exporters = run.parts.iter().flat_map(|part| part.format.exporters());
    SHARED_OFFERS.into_iter().chain(exporters.map(|own| Offer { name: own.name, help: own.help })).collect()
}

/// One file for the browser to save.
#[wasm_bindgen(getter_with_clone)]
pub struct Download {
    /// Without a folder.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// What it leaves out.
    pub warnings: Vec<String>,
}

impl Download {
    /// Several files become an archive with this stem.
    fn of(stem: &str, mut files: Vec<(PathBuf, Vec<u8>)>, warnings: Vec<String>) -> Result<Self, JsError> {
        if files.is_empty() {
            return Err(JsError::new(
                &[vec!["there is nothing to download".to_owned()], warnings].concat().join("; "),
            ));
        }
        if let [(path, bytes)] = files.as_mut_slice() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Ok(Self { name, bytes: std::mem::take(bytes), warnings });
        }
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            archive.start_file(path.to_string_lossy(), SimpleFileOptions::default())?;
            archive.write_all(&bytes)?;
        }
        Ok(Self { name: format!("{stem}.zip"), bytes: archive.finish()?.into_inner(), warnings })
    }
}

#[wasm_bindgen]
impl Session {
    /// The files that have changed.
    pub fn mended(&self) -> Result<Download, JsError> {
        let files = self.files.changed().map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
        Download::of("mended", files.collect(), Vec::new())
    }

    /// One of the exports that the check offered.
    pub fn export(&self, name: &str) -> Result<Download, JsError> {
        let project = self.project().0.caching(&self.cache);
        let (mut bytes, mut warnings) = (Vec::new(), Vec::new());
        let files = match name {
            "lossless" => {
                project.convert_lossless()?.write_json(&mut bytes)?;
                vec![("lossless.json".into(), bytes)]
            }
            "json" | "csv" => {
                let conversion = project.convert()?;
                warnings.extend(conversion.omissions());
                if name == "csv" {
                    csv::files(conversion.tables().iter())?
                } else {
                    conversion.write_json(&mut bytes)?;
                    vec![("data.json".into(), bytes)]
                }
            }
            "compendium" | "compendium-csv" | "markdown" => {
                let compendium = project.convert()?.compendium();
                let compendium = compendium
                    .ok_or_else(|| JsError::new("found no campaign or genre to make a compendium of"))?;
                match name {
                    "markdown" => {
                        pages::all(&compendium).into_iter().map(|(path, text)| (path, text.into())).collect()
                    }
                    "compendium-csv" => csv::files(tables::all(&compendium))?,
                    _ => {
                        write_document(&compendium, &mut bytes)?;
                        vec![("compendium.json".into(), bytes)]
                    }
                }
            }
            _ => {
                let (export, _) = project.export(name)?;
                warnings = export.omissions;
                export.files.into_iter().collect()
            }
        };
        if self.data()?.report().has_errors() {
            warnings.push("the files have errors, so this holds only what could be read".to_owned());
        }
        Download::of(name, files, warnings)
    }
}
