//! The files of a game mode, which PCGen knows by their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModeFile {
    Settings,
    CodeControls,
    Levels,
    Load,
    HouseRules,
    Slots,
    Paper,
    Icons,
    PointBuy,
    Migration,
    Sizes,
    StatsAndChecks,
    /// Lists of phrases, which have no tags.
    Phrases,
}

impl ModeFile {
    pub fn named(file_name: &str) -> Option<Self> {
        Some(match file_name.to_ascii_lowercase().as_str() {
            "miscinfo.lst" => Self::Settings,
            "codecontrol.lst" => Self::CodeControls,
            "level.lst" => Self::Levels,
            "load.lst" => Self::Load,
            "rules.lst" => Self::HouseRules,
            "equipmentslots.lst" => Self::Slots,
            "paperinfo.lst" => Self::Paper,
            "equipicons.lst" => Self::Icons,
            "pointbuymethods.lst" | "pointbuymethods_system.lst" => Self::PointBuy,
            "migration.lst" => Self::Migration,
            "sizeadjustment.lst" => Self::Sizes,
            "statsandchecks.lst" => Self::StatsAndChecks,
            "tips.lst" | "traits.lst" | "locations.lst" => Self::Phrases,
            _ => return None,
        })
    }
}
