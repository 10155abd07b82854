//! Formulas, items and characters.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::Data;
use crate::diagnostic::{Quoted, Severity};
use crate::dice::Roller;
use crate::driver::Error;
use crate::format::Refusal;
use crate::formats::makechar::eval::catalog::Catalog;
use crate::formats::makechar::eval::file::{CharacterFile, Written};
use crate::formats::makechar::load::MakeCharModel;
use crate::formats::pcgen::PcgenModel;
use crate::formats::pcgen::eval::character::opening::Opened;
use crate::formats::{cgu, makechar, pcgen};
use crate::source::paths;

/// The value of a PCGen formula.
#[derive(Debug)]
pub struct Formula {
    value: f32,
    warnings: Vec<String>,
}

impl Formula {
    /// Works a formula out as PCGen does. The letter case of a variable's name does not matter.
    ///
    /// ```
    /// let formula = lorec::Formula::evaluate("max(1,Level/2)", &[("Level", 7.0)]);
    /// assert_eq!((formula.value(), formula.warnings()), (3.5, &[][..]));
    ///
    /// let slip = lorec::Formula::evaluate("2+Levl", &[("Level", 7.0)]);
    /// assert_eq!(slip.warnings()[1], "`LEVL` counts as 0");
    /// ```
    pub fn evaluate(text: &str, variables: &[(&str, f32)]) -> Self {
        let defined = |name: &str| Some(variables.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name))?.1);
        let evaluation = pcgen::eval::evaluate(text, &defined);
        let mut warnings = evaluation.warnings();
        warnings.extend(evaluation.needs_character.iter().map(|term| pcgen::eval::left_out(term)));
        Self { value: evaluation.value, warnings }
    }

    /// PCGen's results are 32-bit floats.
    pub fn value(&self) -> f32 {
        self.value
    }

    /// Why the value may not be the one that was meant, as when a name is unknown.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// A character or an item with its numbers worked out. It prints as `lorec eval` does.
#[derive(Clone, Debug)]
pub struct Sheet {
    lines: Vec<String>,
    numbers: Vec<(String, f64)>,
    warnings: Vec<String>,
    json: String,
}

impl Sheet {
    fn new(
        lines: Vec<String>,
        numbers: Vec<(String, f64)>,
        document: &impl Serialize,
    ) -> Result<Self, Error> {
        let json = serde_json::to_string(document).map_err(|error| Refusal(error.to_string()))?;
        Ok(Self { lines, numbers, warnings: Vec::new(), json })
    }

    /// By its name in any letter case, such as `hp`, `cost` or a skill's name.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.numbers().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Every number, with the name that `--explain` takes for it.
    pub fn numbers(&self) -> impl Iterator<Item = (&str, f64)> {
        self.numbers.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// What could not be worked out, or is wrong in the character's file. Any number may depend on it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The object that `--json` gives, without its `schema_version`.
    pub fn to_json(&self) -> &str {
        &self.json
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))
    }
}

fn refusal(reason: impl fmt::Display) -> Error {
    Refusal(reason.to_string()).into()
}

impl Data {
    /// A PCGen item with its `cost`, its `weight` and its equipment variables. Each of `modifiers` is a key or
    /// `KEY|choice`, and is refused unless the item qualifies for it.
    ///
    /// ```
    /// let data = lorec::Project::new(&lorec::Disk::new()?, ["corpus/eqvar"]).open()?;
    /// let shoe = data.item("Shoe", &["HIDDEN_PHONE"])?;
    /// assert_eq!(shoe.number("cost"), Some(320.0));
    /// assert_eq!(shoe.number("AvailableGadgetSlots"), Some(1.0));
    /// assert!(data.item("VW bug", &["HIDDEN_PHONE"]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn item(&self, key: &str, modifiers: &[&str]) -> Result<Sheet, Error> {
        let model: &PcgenModel = self.run.model().ok_or_else(|| refusal("there is no PCGen data"))?;
        let add = modifiers.iter().map(|&key| key.to_owned()).collect();
        let items = vec![pcgen::eval::Owned { key: key.to_owned(), equipped: false, add }];
        let file = pcgen::eval::CharacterFile { items, ..Default::default() };
        let inventory = pcgen::eval::Inventory::new(model.worlds(), &file, false).map_err(refusal)?;
        inventory.check_inputs(Some(0)).map_err(refusal)?;
        let item = inventory.sheets().map_err(refusal)?.swap_remove(0);
        let numbers = item.totals().map(|(name, total)| (name.to_owned(), total.value())).collect();
        let mut sheet = Sheet::new(item.lines(), numbers, &item)?;
        let errors = inventory.errors(Some(0), self.report().diagnostics());
        sheet.warnings.extend(errors.iter().map(|found| found.message().to_owned()));
        sheet.warnings.extend(item.warnings);
        sheet.warnings.extend(item.needs_character.iter().map(|term| pcgen::eval::left_out(term)));
        Ok(sheet)
    }

    /// The paths of the character files among the inputs: PCGen's `.pcg` files, and MakeChar's in TOML.
    pub fn character_files(&self) -> Vec<&str> {
        let mut names = Vec::new();
        if let Some(model) = self.run.model::<PcgenModel>() {
            names.extend(model.characters().iter().map(|own| own.file.source.name.as_str()));
        }
        if let Some(model) = self.run.model::<MakeCharModel>() {
            names.extend(model.characters.iter().map(|own| own.source.name.as_str()));
        }
        names
    }

    /// The sheet of one of the [`character_files`](Self::character_files).
    ///
    /// ```
    /// let data = lorec::Project::new(&lorec::Disk::new()?, ["corpus/party"]).open()?;
    /// let wren = data.character("corpus/party/wren.pcg")?;
    /// assert_eq!((wren.number("hp"), wren.number("Poling")), (Some(23.0), Some(7.0)));
    /// assert!(wren.warnings().is_empty() && wren.to_string().starts_with("Wren: Reedling, Ferrier 3\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn character(&self, path: impl AsRef<Path>) -> Result<Sheet, Error> {
        let (named, path) =
            (path.as_ref().to_string_lossy(), paths::absolute(&self.current_folder, path.as_ref()));
        let saved = self.run.model::<PcgenModel>().and_then(|model| Some((model, model.character(&path)?)));
        let mut written = self.run.model::<MakeCharModel>().into_iter().flat_map(|model| &model.characters);
        let mut sheet = match (saved, written.find(|own| own.source.path == path)) {
            (Some((model, saved)), _) => pcgen_sheet(&Opened::new(saved, model.worlds()).map_err(refusal)?)?,
            (_, Some(written)) => makechar_sheet(
                written.sheet().ok_or_else(|| refusal("the character or its genre cannot be read"))?,
            )?,
            _ => return Err(refusal(format!("{} is not a character among the inputs", Quoted(&named)))),
        };
        for found in self.report().diagnostics() {
            if found.severity > Severity::Note && found.place.source.path == path {
                sheet.warnings.push(found.message().to_owned());
            }
        }
        Ok(sheet)
    }

    /// A random character of the one MakeChar genre among the inputs, within these budgets. An equal seed gives the
    /// character that `lorec generate` does.
    ///
    /// ```
    /// let data = lorec::Project::new(&lorec::Disk::new()?, ["corpus/makechar/saltmere"]).open()?;
    /// let hero = data.generate_makechar(100, 1000, &mut lorec::dice::Roller::new(7))?;
    /// assert!(hero.number("Points").unwrap() <= 100.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate_makechar(&self, points: u32, dollars: u32, roller: &mut Roller) -> Result<Sheet, Error> {
        use makechar::eval::generate::{Generator, MAX_POINTS};
        if points > MAX_POINTS {
            return Err(refusal(format!("a character can be generated with up to {MAX_POINTS} points")));
        }
        let model: &MakeCharModel = self.run.model().ok_or_else(|| refusal("there is no MakeChar genre"))?;
        let catalog = Catalog::new(model.genre(None)?);
        let budget = |amount: u32| Some(Written::new(amount.into()));
        let blank =
            CharacterFile { points: budget(points), dollars: budget(dollars), ..CharacterFile::default() };
        makechar_sheet(&Generator::new(&catalog, blank).generate(roller).1)
    }

    /// A random character from the first `DATA.CGU` among the inputs, by one of CGU's methods from 1 to 5. An equal
    /// seed gives the character that `lorec generate` does.
    ///
    /// ```
    /// let data = lorec::Project::new(&lorec::Disk::new()?, ["corpus/cgu"]).open()?;
    /// let hero = data.generate_cgu(1, &mut lorec::dice::Roller::new(7))?;
    /// assert!(hero.number("hp").unwrap() >= 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate_cgu(&self, method: u8, roller: &mut Roller) -> Result<Sheet, Error> {
        use cgu::eval::generate::{Generator, Request};
        let method = cgu::ir::ids::Method::from_number(method.into())
            .ok_or_else(|| refusal("the methods run from 1 to 5"))?;
        let files: &cgu::load::Collection =
            self.run.model().ok_or_else(|| refusal("there is no `DATA.CGU`"))?;
        let tables = files.files.iter().find_map(|file| file.data()).filter(|file| file.data.is_whole);
        let data = &tables.ok_or_else(|| refusal("there is no `DATA.CGU` whose tables can be read"))?.data;
        let generator =
            Generator::new(data, data.tables.settings.clone(), Default::default(), Request::any(method))?;
        generator.refuse_long_odds()?;
        let generated = generator.generate(roller)?;
        let sheet = cgu::print::sheet::Sheet::of(&generated.character, Some(&generator.tables))
            .thrown(generated.throw);
        Sheet::new(sheet.lines(), sheet.numbers(), &sheet)
    }
}

fn pcgen_sheet(opened: &Opened) -> Result<Sheet, Error> {
    let character = opened.settle();
    let document = character.sheet();
    let mut sheet =
        Sheet::new(pcgen::print::sheet::lines(&character, &document), character.numbers(), &document)?;
    sheet.warnings.clone_from(&opened.warnings);
    for doubt in &document.uncertain {
        sheet.warnings.push(format!("{}, which affects {}", doubt.gap, doubt.affects.join(", ")));
    }
    Ok(sheet)
}

fn makechar_sheet(sheet: &makechar::eval::sheet::Sheet) -> Result<Sheet, Error> {
    let explanations = sheet.explanations.iter().chain(&sheet.combat_explanations);
    // Damage such as `1d+2` is explained too, and is no number.
    let numbers = explanations.filter_map(|own| Some((own.name.clone(), own.value.parse().ok()?)));
    Sheet::new(sheet.lines(), numbers.collect(), sheet)
}
