//! The term `COUNT[…]` and the function `count(…)`. Each gives `None` for what lorec cannot count.

use super::Character;
use super::holdings::Role;
use crate::formats::pcgen::eval::parts::HeldAbility;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::saved::Nature;
use crate::formats::pcgen::ir::tags::TagId;

impl<'a> Character<'a> {
    pub(super) fn count_term(&self, what: &str) -> Option<f64> {
        let (word, rest) = what.split_once(['.', '=']).unwrap_or((what, ""));
        let count = match (word, rest) {
            ("CLASSES", "") => self.roots.classes.len(),
            ("DOMAINS", "") => self.build.domains.len(),
            ("STATS", "") => self.game.stats.len(),
            ("CHECKS", "") => self.game.saves.len(),
            ("MOVE", "") => self.base_speeds().len(),
            ("TEMPLATES", "") => self.held.with_role(Role::Template).count(),
            ("RACESUBTYPES", "") => self.race_subtypes().len(),
            ("LANGUAGES", "") => self.build.picks?.languages.len(),
            ("FOLLOWERS", "") => self.build.picks?.followers.len(),
            ("EQTYPE", _) => self.count_items(rest)?,
            ("FEATNAME" | "FEATTYPE", _) => self.count_feats(word == "FEATNAME", rest),
            _ => return None,
        };
        Some(count as f64)
    }

    /// Such as `ARMOR.EQUIPPED.IS.HEAVY`.
    fn count_items(&self, query: &str) -> Option<usize> {
        let mut words = query.split('.').filter(|word| !word.starts_with("MERGE"));
        let kind = words.next().filter(|kind| !["ACITEM", "CONTAINER"].contains(kind))?;
        let mut items = Vec::from_iter(self.held.gear.iter().filter(|gear| gear.has_type(kind)));
        while let Some(word) = words.next() {
            match &*word.to_ascii_uppercase() {
                "EQUIPPED" => items.retain(|gear| gear.is_equipped),
                "NOTEQUIPPED" => items.retain(|gear| !gear.is_equipped),
                test @ ("IS" | "NOT") => {
                    let name = words.next()?;
                    items.retain(|gear| gear.has_type(name) == (test == "IS"));
                }
                "ADD" => return None,
                _ => {}
            }
        }
        Some(items.len())
    }

    /// Only visible feats count, unless the query ends in `.ALL` or `.HIDDEN`.
    fn count_feats(&self, is_by_name: bool, query: &str) -> usize {
        let (query, wanted) = match query.rsplit_once('.') {
            Some((start, "ALL")) => (start, None),
            Some((start, "HIDDEN")) => (start, Some(false)),
            Some((start, "VISIBLE")) => (start, Some(true)),
            _ => (query, Some(true)),
        };
        let feats = self.world.scope(FileKind::Ability, "");
        let counts = |feat: &&HeldAbility| {
            let own = &feat.parts.resolved;
            let is_visible = !matches!(own.text(TagId::VISIBLE), Some("NO" | "DISPLAY"));
            let matches = if is_by_name {
                own.key().eq_ignore_ascii_case(query)
            } else {
                query.split('.').any(|name| own.has_type(name))
            };
            matches
                && self.world.symbols[feat.object.symbol].scope == feats
                && wanted.is_none_or(|wanted| wanted == is_visible)
        };
        self.held.abilities.all.iter().filter(counts).map(HeldAbility::times).sum()
    }

    /// Every filter must hold. Within one, `[and]` and `[or]` join tests.
    pub(super) fn count(&self, what: &str, filters: &[&str], is_distinct: bool) -> Option<f64> {
        let what = what.to_ascii_uppercase();
        let mut total = 0;
        if what == "CLASSES" {
            for class in &self.roots.classes {
                let test = |key: &str, value: &str| {
                    (key == "TYPE").then(|| usize::from(class.parts.resolved.has_type(value)))
                };
                total += times_matched(filters, &test)?.min(1);
            }
        } else if what == "ABILITIES" || what == "ABILITIESDISTINCT" {
            for ability in &self.held.abilities.all {
                let most = if is_distinct || what != "ABILITIES" { 1 } else { ability.times() };
                total +=
                    times_matched(filters, &|key, value| self.ability_matches(ability, key, value, most))?
                        .min(most);
            }
        } else {
            return None;
        }
        Some(total as f64)
    }

    /// How many of its takings match, of at most `most`.
    fn ability_matches(&self, ability: &HeldAbility, key: &str, value: &str, most: usize) -> Option<usize> {
        let (own, object) = (&ability.parts.resolved, ability.object);
        let matches = match key {
            "CATEGORY" | "CAT" => {
                self.world.symbols[object.symbol].scope.within.0.eq_ignore_ascii_case(value)
            }
            "NAME" | "NAM" => object.name.eq_ignore_ascii_case(value),
            "KEY" => match value.strip_suffix(')').and_then(|start| start.split_once('(')) {
                Some((key, choice)) if key.trim_end().eq_ignore_ascii_case(object.key) => {
                    return Some(
                        ability.choices.iter().filter(|own| own.eq_ignore_ascii_case(choice)).count(),
                    );
                }
                _ => object.key.eq_ignore_ascii_case(value),
            },
            "TYPE" | "TYP" => value.split('.').all(|name| own.has_type(name)),
            "EXCLUDETYPE" => !value.split('.').any(|name| own.has_type(name)),
            "NATURE" | "NAT" => Nature::named(value).is_none_or(|nature| nature == ability.nature),
            _ => return None,
        };
        Some(if matches { most } else { 0 })
    }
}

fn times_matched(filters: &[&str], test: &dyn Fn(&str, &str) -> Option<usize>) -> Option<usize> {
    let mut fewest = usize::MAX;
    for filter in filters {
        let mut best = 0;
        for alternative in filter.to_uppercase().split("[OR]") {
            let mut all = usize::MAX;
            for part in alternative.split("[AND]") {
                let (key, value) = part.split_once('=')?;
                all = all.min(test(key, value)?);
            }
            best = best.max(all);
        }
        fewest = fewest.min(best);
    }
    Some(fewest)
}
