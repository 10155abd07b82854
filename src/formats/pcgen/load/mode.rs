//! What a game mode's settings say about loading and about items.

use std::sync::Arc;

use super::Campaign;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::formula::Formula;
use crate::formats::pcgen::lower::value::formula::lone_formula;

pub(crate) struct GameMode {
    pub name: String,
    /// The names that campaigns may use for it.
    pub allowed: Vec<String>,
    pub default_datasets: Vec<String>,
    /// The types of bonus that add up.
    pub stacking_types: Vec<String>,
    /// For a type of item, what its pluses cost.
    pub plus_costs: Vec<(String, Formula)>,
    /// `miscinfo.lst`.
    pub settings: Arc<File>,
    pub code_controls: Option<Arc<File>>,
}

impl GameMode {
    pub fn new(name: String, settings: Arc<File>, code_controls: Option<Arc<File>>) -> Self {
        let values = |tag| settings.values_named(tag).map(|value| settings.text(value));
        let list = |tag, separator| {
            values(tag).flat_map(|value| value.split(separator)).map(str::to_owned).collect()
        };
        let datasets = values("DEFAULTDATASET").last().and_then(|value| value.split('|').next());
        let plus_costs = values("PLUSCOST").filter_map(|value| value.split_once('|'));
        Self {
            name,
            allowed: list("ALLOWEDMODES", '|'),
            default_datasets: datasets
                .into_iter()
                .flat_map(|keys| keys.split(','))
                .map(str::to_owned)
                .collect(),
            stacking_types: list("BONUSSTACKS", '.'),
            plus_costs: plus_costs.map(|(kind, formula)| (kind.to_owned(), lone_formula(formula))).collect(),
            settings,
            code_controls,
        }
    }

    pub fn takes(&self, campaign: &Campaign) -> bool {
        campaign.modes.iter().any(|name| self.allowed.contains(name))
    }
}
