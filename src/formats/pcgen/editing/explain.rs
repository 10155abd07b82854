//! What each part of a bonus or a prerequisite is for.

use crate::format::editing::Notes;
use crate::formats::pcgen::ir::tags::prerequisites::Form;
use crate::formats::pcgen::ir::tags::shape::Shape;
use crate::formats::pcgen::ir::tags::{self, BonusKind, Tag, TagId};
use crate::formats::pcgen::ir::{Field, File};
use crate::formats::pcgen::syntax::bonus::{self, PartKind};
use crate::formats::pcgen::syntax::brackets;
use crate::source::Span;

/// Only a field that lowering accepted is explained, so its nesting is within the limit.
pub(super) fn explain_parts(file: &File, field: &Field, notes: &mut Notes) {
    if field.tag.is_none() || !notes.within.is_empty() || !notes.wants(field.span) {
        return;
    }
    let text = &file.source.text;
    if field.is_prerequisite() {
        prerequisite(text, field.span, notes);
    } else if field.is(TagId::BONUS) {
        bonus(text, field.value(), notes);
    } else {
        for part in parts(text, field.value(), b'|').into_iter().skip(1) {
            prerequisite(text, part, notes);
        }
    }
}

/// Between the separators that stand outside brackets.
fn parts(text: &str, span: Span, separator: u8) -> Vec<Span> {
    let ends = brackets::separators(span.of(text), separator).unwrap_or_default();
    let (mut parts, mut start) = (Vec::new(), span.start);
    for end in ends.into_iter().map(|at| span.start + at).chain([span.end]) {
        parts.push(Span::new(start, end));
        start = end + 1;
    }
    parts
}

fn bonus(text: &str, value: Span, notes: &mut Notes) {
    let Ok(parsed) = bonus::bonus(value.of(text)) else { return };
    let kind_span = parsed.kind.shifted(value.start);
    let Some(kind) = BonusKind::find(kind_span.of(text)) else { return };
    notes.explain(kind_span, || Some(format!("BONUS:{}\nAdds to {}", kind.name(), subject(kind))));
    let has_items =
        kind == BonusKind::EQVAR && parsed.parts.get(2).is_some_and(|third| third.kind == PartKind::Text);
    for (position, part) in parsed.parts.iter().enumerate() {
        let span = part.span.shifted(value.start);
        let meaning = match (position, part.kind) {
            (0, _) if kind.usual_targets().is_empty() => {
                "The targets of the bonus, with commas between".to_owned()
            }
            (0, _) => {
                format!("The targets of the bonus, with commas between: {}", kind.usual_targets().join(", "))
            }
            (1, _) if has_items => "The items that get the bonus".to_owned(),
            _ if position == 1 + usize::from(has_items) => {
                "The amount of the bonus: a number or a formula".to_owned()
            }
            (_, PartKind::Type) => stacking(span.of(text)).to_owned(),
            (_, PartKind::Prerequisite) => {
                prerequisite(text, span, notes);
                continue;
            }
            (_, PartKind::Text) => continue,
        };
        notes.explain(span, || Some(meaning));
    }
}

fn stacking(written: &str) -> &'static str {
    match written.rsplit('.').next().unwrap_or_default().to_ascii_uppercase().as_str() {
        "STACK" => "The type of the bonus. With `.STACK` it is added to the others of its type",
        "REPLACE" => {
            "The type of the bonus. Those with `.REPLACE` are added up, and count in place of the plain one of their \
             type if they are higher"
        }
        _ => {
            "The type of the bonus. Of several with one type only the highest counts, unless the game mode's \
             BONUSSTACKS lists the type"
        }
    }
}

/// Does nothing if the text at `span` is no prerequisite.
fn prerequisite(text: &str, span: Span, notes: &mut Notes) {
    let Some((name, _)) = span.of(text).split_once(':') else { return };
    let Some(spelling) = tags::prerequisite(name) else { return };
    let Some(tag) = tags::data_rows(spelling.id).next() else { return };
    notes.explain(span, || {
        let (term, negation) =
            (tags::term(tag), if spelling.is_negated { ". The `!` turns the result round" } else { "" });
        Some(format!("{}\n{}{negation}", term.syntax, term.meaning))
    });
    let Tag { shape: Shape::Test(form), .. } = tag else { return };
    let value = Span::new(span.start + name.len() as u32 + 1, span.end);
    for (position, part) in parts(text, value, b',').into_iter().enumerate() {
        let written = part.of(text);
        let meaning = match form {
            Form::Comparisons if position % 2 == 0 => {
                "A variable or a formula, which is compared with what follows it"
            }
            Form::Comparisons => "What the value before it is compared with. Every pair must pass",
            Form::Combination if position == 0 => "How many of the prerequisites in brackets must be met",
            Form::Combination if written.len() > 2 => {
                prerequisite(text, Span::new(part.start + 1, part.end - 1), notes);
                continue;
            }
            Form::List(..) | Form::Stats | Form::Reductions | Form::Facts | Form::ItemTraits => {
                item(position, written)
            }
            _ => continue,
        };
        notes.explain(part, || Some(format!("{name}: {meaning}\n{}", tag.description)));
    }
}

fn item(position: usize, written: &str) -> &'static str {
    let has_minimum = written.rsplit_once('=').is_some_and(|(_, last)| last.parse::<i32>().is_ok());
    match written.split(['=', '.']).next().unwrap_or_default() {
        _ if position == 0 => "How many of the items after it must be met",
        "CATEGORY" => "The ability category in which the other items are looked up",
        "CHECKMULT" => "An ability counts once for each time that it was taken",
        "TYPE" => "An item that is met by anything with this type",
        _ if written.starts_with('[') => "An item that must not be met",
        _ if has_minimum => "An item, and after `=` the number that it is tested against",
        _ => "One of the items that can be met",
    }
}

/// What a kind of bonus adds to.
pub(super) fn subject(kind: BonusKind) -> &'static str {
    match kind {
        BonusKind::VAR => "a variable",
        BonusKind::SKILL => "checks of a skill",
        BonusKind::COMBAT => "armor class, attacks, damage or initiative",
        BonusKind::STAT => "an ability score",
        BonusKind::ABILITYPOOL => "the picks in an ability category",
        BonusKind::SAVE => "a saving throw; with `BASE.`, to its base value",
        BonusKind::WEAPONPROF => "attacks with the weapons of one proficiency",
        BonusKind::SKILLRANK => "the ranks in a skill",
        BonusKind::CASTERLEVEL => "the caster level of a class, a school or a spell",
        BonusKind::CONCENTRATION => "concentration checks for some spells",
        BonusKind::DC => "the difficulty class of some spells",
        BonusKind::DOMAIN => "the number of domains",
        BonusKind::DR => "the damage reduction of one kind",
        BonusKind::EQM => "an item's weight, or the hands that it needs",
        BonusKind::EQMARMOR => "the statistics of this armor",
        BonusKind::EQMWEAPON => "the statistics of this weapon",
        BonusKind::EQVAR => "an equipment variable",
        BonusKind::FEAT => "the pool of feats",
        BonusKind::FOLLOWERS => "the number of companions of one kind",
        BonusKind::HD => "the least or the most that a hit die gives",
        BonusKind::HP => "hit points",
        BonusKind::ITEMCAPACITY => "what a container holds",
        BonusKind::ITEMCOST => "the cost of items of some types",
        BonusKind::ITEMWEIGHT => "the weight of items of some types",
        BonusKind::LANG => "the number of languages",
        BonusKind::LANGUAGES => "the number of bonus languages",
        BonusKind::LOADMULT => "the multiplier of carrying capacity",
        BonusKind::LOCKEDSTAT => "an ability score, even while it is locked",
        BonusKind::MINCLASSSKILLPOINTS => "the fewest skill points that a level gives",
        BonusKind::MISC => "armor penalties, spell resistance or challenge rating",
        BonusKind::MODSKILLPOINTS => "the skill points of each level, as an ability modifier does",
        BonusKind::MONNONSKILLHD => "the monster hit dice that give no skill points",
        BonusKind::MONSKILLPTS => "the skill points of each monster level",
        BonusKind::MOVEADD => "a speed, before it is multiplied",
        BonusKind::MOVEMULT => "the multiplier of a speed",
        BonusKind::PCLEVEL => "the level at which a class casts its spells",
        BonusKind::POINTBUY => "the points for buying ability scores",
        BonusKind::POSTMOVEADD => "a speed, after it is multiplied",
        BonusKind::POSTRANGEADD => "a weapon's range, after it is multiplied",
        BonusKind::RANGEADD => "a weapon's range, before it is multiplied",
        BonusKind::RANGEMULT => "the multiplier of a weapon's range",
        BonusKind::SITUATION => "checks of a skill in one situation",
        BonusKind::SIZEMOD => "the size, in steps",
        BonusKind::SKILLPOINTS => "the skill points of each level",
        BonusKind::SKILLPOOL => "the skill points of one class or level",
        BonusKind::SLOTS => "the number of items that can be worn in a slot",
        BonusKind::SPECIALTYSPELLKNOWN => "the specialty spells known at one level",
        BonusKind::SPELL => "a statistic of spells",
        BonusKind::SPELLCAST => "the spells cast each day at one level",
        BonusKind::SPELLCASTMULT => "the multiplier of the spells cast each day",
        BonusKind::SPELLKNOWN => "the spells known at one level",
        BonusKind::SPELLKNOWNMULT => "the multiplier of the spells known",
        BonusKind::UDAM => "the class level that counts for unarmed damage",
        BonusKind::VISION => "the range of a sense",
        BonusKind::WEAPON => "attacks with this weapon",
        BonusKind::WIELDCATEGORY => "the step by which weapons are lighter or heavier to wield",
    }
}
