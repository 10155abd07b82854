//! A game mode's `migration.lst`, which renews the keys in characters that older versions saved.

use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::saved::Version;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;

pub(crate) struct Migration {
    /// What it renews: `ABILITY`, `EQUIPMENT`, `RACE`, `SOURCE` or `SPELL`.
    pub kind: TagId,
    /// Empty for all but abilities.
    pub old_category: String,
    pub old_key: String,
    pub new_category: String,
    pub new_key: String,
    last: Version,
    last_in_development: Option<Version>,
    first: Version,
    first_in_development: Option<Version>,
}

impl Migration {
    pub fn all_in(file: &File) -> Vec<Self> {
        let mut all = Vec::new();
        for line in &file.lines {
            let text = |tag| file.value_of(line, tag).map(|span| file.text(span));
            // Stock files have `MAXVER:6.2.0 MAXDEVVER:6.1.8` with a space, which PCGen reads as the first alone.
            let version = |tag: TagId| {
                let field = file.fields(line).iter().rfind(|field| file.text(field.name()) == tag.name())?;
                Version::parse(file.text(field.value()))
            };
            let Some(opener) = file.fields(line).first() else { continue };
            let (Some(kind), Some(old), Some(new_key), Some(last)) =
                (opener.tag, file.value(opener), text(TagId::NEWKEY), version(TagId::MAXVER))
            else {
                continue;
            };
            let old_category = old.member("category").and_then(Value::text).unwrap_or_default();
            all.push(Self {
                kind,
                old_category: old_category.to_owned(),
                old_key: old.member("key").unwrap_or(old).text().unwrap_or_default().to_owned(),
                new_category: text(TagId::NEWCATEGORY).unwrap_or(old_category).to_owned(),
                new_key: new_key.to_owned(),
                last,
                last_in_development: version(TagId::MAXDEVVER),
                first: version(TagId::MINVER).unwrap_or_default(),
                first_in_development: version(TagId::MINDEVVER),
            });
        }
        all
    }

    /// A development version is a bound only for its own series.
    fn applies_to(&self, saved: Version) -> bool {
        let is_old_enough = saved <= self.last
            || self.last_in_development.is_some_and(|last| saved <= last && saved.has_series_of(last));
        let is_too_old = saved < self.first
            || self.first_in_development.is_some_and(|first| saved < first && saved.has_series_of(first));
        is_old_enough && !is_too_old
    }
}

/// The category and the key that a character saved by this version means today.
pub(crate) fn renewed<'a>(
    migrations: &'a [Migration],
    saved: Version,
    kind: TagId,
    (category, key): (&'a str, &'a str),
) -> (&'a str, &'a str) {
    for migration in migrations {
        if migration.kind == kind
            && migration.old_key.eq_ignore_ascii_case(key)
            && migration.old_category.eq_ignore_ascii_case(category)
            && migration.applies_to(saved)
        {
            return (&migration.new_category, &migration.new_key);
        }
    }
    (category, key)
}
