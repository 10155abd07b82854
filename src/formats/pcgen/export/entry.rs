//! What every entry has, and the kinds that need little more.

use super::book::{Book, is_feat, is_shown, name_of};
use super::conditions::stated;
use super::phrase::Condition;
use super::text::decoded;
use crate::format::compendium::{Ability, Citation, Deity, Details, Domain, Head, Id, Inclusion, Skill};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::prerequisite::Test;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object, ObjectId, Resolved};
use crate::source::paths;

/// Writes one object's entry.
pub(super) struct Writer<'b, 'a> {
    pub book: &'b Book<'a>,
    pub object: &'a Object<'a>,
    pub own: Resolved<'a>,
    needs: Vec<String>,
    referenced: Vec<ObjectId>,
}

pub(super) struct Written {
    pub head: Head,
    pub details: Details,
    /// The objects whose ids it has.
    pub referenced: Vec<ObjectId>,
}

/// Without repeats, in the same order.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = foldhash::HashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

impl<'b, 'a> Writer<'b, 'a> {
    pub fn new(book: &'b Book<'a>, object: &'a Object<'a>) -> Self {
        Self { book, object, own: Resolved::new(object), needs: Vec::new(), referenced: Vec::new() }
    }

    /// `None` for a kind that has no entries.
    pub fn write(mut self, inclusion: Inclusion) -> Option<Written> {
        let mut head = Head {
            id: self.book.id(self.object),
            name: name_of(self.object),
            printed_name: self.printed_name(),
            types: self.own.types.iter().map(|name| decoded(name)).collect(),
            inclusion,
            source: self.citation(),
            ..Head::default()
        };
        self.add_description(&mut head);
        self.add_prerequisites(&mut head);
        let details = match self.object.kind {
            FileKind::Spell => Details::Spell(self.spell()),
            FileKind::Ability if is_feat(self.object) => Details::Feat(self.ability()),
            FileKind::Ability => Details::Ability(self.ability()),
            FileKind::Equipment => Details::Equipment(self.equipment()),
            FileKind::Race => Details::Race(self.creature()),
            FileKind::Template => Details::Template(self.creature()),
            FileKind::Class => Details::Class(self.class()),
            FileKind::Skill => Details::Skill(self.skill()),
            FileKind::Domain => Details::Domain(self.domain()),
            FileKind::Deity => Details::Deity(self.deity()),
            _ => return None,
        };
        head.needs_character = distinct(self.needs);
        Some(Written { head, details, referenced: self.referenced })
    }

    pub fn note_need(&mut self, what: impl Into<String>) {
        self.needs.push(what.into());
    }

    /// Of those that a reader is shown. Each gets an entry.
    pub fn ids(&mut self, objects: impl IntoIterator<Item = ObjectId>) -> Vec<Id> {
        let world = self.book.world;
        let shown = distinct(objects.into_iter().filter(|&id| is_shown(&world[id])));
        self.referenced.extend(&shown);
        shown.iter().map(|&id| self.book.id(&world[id])).collect()
    }

    /// The items of a tag that lists words, after any `.CLEAR.` of one.
    pub fn labels(&self, tag: TagId) -> Vec<&'a str> {
        let mut labels = Vec::new();
        for item in self.own.tagged(tag).filter_map(FieldRef::value).flat_map(Value::items) {
            match item.member("clear").and_then(Value::text) {
                Some(cleared) => labels.retain(|own: &&str| !own.eq_ignore_ascii_case(cleared)),
                None => labels.extend(item.text().filter(|text| *text != ".CLEAR")),
            }
        }
        distinct(labels)
    }

    /// Or the old tag that sets the same fact.
    pub fn fact(&self, name: &str, old_tag: TagId) -> Option<String> {
        let facts = self.own.tagged(TagId::FACT).filter_map(FieldRef::value);
        let value =
            facts.rev().find(|value| is_fact(value, name)).and_then(|value| value.member("value")?.text());
        value.or(self.own.text(old_tag)).map(decoded)
    }

    /// `[NAME]` turns `Dispel Magic (Greater)` into `Greater`, and `[BASE]` into `Dispel Magic`.
    fn printed_name(&self) -> Option<String> {
        let (name, pattern) = (self.object.name, self.own.text(TagId::OUTPUTNAME)?);
        let (base, inside) = name.split_once('(').unwrap_or((name, ""));
        let inside = inside.rsplit_once(')').map_or(inside, |(inside, _)| inside);
        let qualifier =
            if inside.is_empty() { name.to_owned() } else { Vec::from_iter(inside.rsplit('/')).join(" ") };
        let printed = decoded(&pattern.replace("[NAME]", &qualifier).replace("[BASE]", base.trim()));
        (printed != name_of(self.object)).then_some(printed)
    }

    fn citation(&self) -> Citation {
        let text = |tag| self.own.text(tag).map(decoded);
        // Authors leave `p.` or `p.xx` where they have not looked the page up.
        let is_page = |page: &String| !page.trim_start_matches("p.").trim_matches(['x', 'X', ' ']).is_empty();
        // A PCC that is only there to be included has no title, and goes by its file's name.
        let titled = self.object.listed().campaign().filter(|own| own.name != own.file.source.file_name());
        Citation {
            book: text(TagId::SOURCELONG).or_else(|| titled.map(|campaign| campaign.name.clone())),
            page: text(TagId::SOURCEPAGE).filter(is_page),
            url: text(TagId::SOURCELINK),
            file: paths::relative(self.book.root, &self.object.origin.file.source.path),
            line: self.object.origin.number(),
        }
    }

    fn add_description(&mut self, head: &mut Head) {
        let (full, benefit) = (self.prose(TagId::DESC, true), self.prose(TagId::BENEFIT, true));
        let short = self.prose(TagId::DESC, false);
        let full = if full.is_empty() { short.clone() } else { full };
        head.description =
            if benefit.contains(&full) { benefit } else { format!("{full}\n{benefit}").trim().to_owned() };
        if !short.is_empty() && short != head.description {
            head.summary = Some(short);
        }
    }

    fn add_prerequisites(&mut self, head: &mut Head) {
        let (mut parts, mut whole_sentence) = (Vec::new(), None);
        for (at, prerequisite) in self.own.prerequisites() {
            match (&prerequisite.test, self.book.condition(self.object, at.file, &[prerequisite], true)) {
                // An author who copies the heading has copied the book's whole line.
                (Test::One(text), _) if at.field.is(TagId::PRETEXT) && starts_in_any_case(text, "Prereq") => {
                    whole_sentence = Some(stated(text));
                }
                (_, Condition::Never) => {}
                (_, part) => parts.push(part),
            }
        }
        let phrase = Condition::all(parts).phrase().unwrap_or_default();
        head.prerequisites = whole_sentence.unwrap_or(phrase.text);
        let own = self.object.id;
        head.requires = self.ids(phrase.requires.iter().copied().filter(|&id| id != own));
        head.alternatives = self
            .ids(phrase.alternatives.into_iter().filter(|id| *id != own && !phrase.requires.contains(id)));
    }

    fn ability(&mut self) -> Ability {
        Ability {
            category: if is_feat(self.object) { "Feat" } else { self.book.category(self.object) }.to_owned(),
            repeatable: self.own.flag(TagId::MULT) == Some(true),
            ..Ability::default()
        }
    }

    fn skill(&mut self) -> Skill {
        Skill {
            ability: self.own.text(TagId::KEYSTAT).map(str::to_uppercase),
            untrained: self.own.flag(TagId::USEUNTRAINED).unwrap_or(true),
            armor_check_penalty: Some(
                self.own.text(TagId::ACHECK).is_some_and(|word| word.starts_with(['Y', 'D'])),
            ),
            ..Skill::default()
        }
    }

    fn domain(&mut self) -> Domain {
        let mut domain = Domain { powers: self.powers(), ..Domain::default() };
        for (&level, spells) in self.book.spell_lists.of_domains.get(&self.object.id).into_iter().flatten() {
            domain.spells.insert(level, self.ids(spells.iter().copied()));
        }
        domain
    }

    fn deity(&mut self) -> Deity {
        let (mut domains, mut weapons) = (Vec::new(), Vec::new());
        for at in self.own.tagged(TagId::DOMAINS) {
            let items = at.value().map_or(&[][..], |value| value.items_of("domains"));
            if items.iter().any(|item| matches!(item.text(), Some("ALL" | "ANY"))) {
                domains.extend(self.book.world.objects_of(FileKind::Domain));
            }
            domains.extend(self.book.objects_in(at.file, items));
            for cleared in items.iter().filter_map(|item| item.member("clear")?.text()) {
                domains.retain(|domain| !domain.key.eq_ignore_ascii_case(cleared));
            }
        }
        for key in self.labels(TagId::DEITYWEAP) {
            weapons.push(self.book.object(FileKind::WeaponProf, key).map_or_else(|| decoded(key), name_of));
        }
        let sets = self
            .own
            .tagged(TagId::FACTSET)
            .filter_map(FieldRef::value)
            .filter(|value| is_fact(value, "Pantheon"));
        let pantheons = sets.flat_map(|value| value.items_of("values")).filter_map(Value::text);
        Deity {
            alignment: self
                .own
                .last(TagId::ALIGN)
                .and_then(|at| Some(self.book.name_for(at.file, at.value()?.name()?))),
            pantheons: distinct(pantheons.chain(self.labels(TagId::PANTHEON)).map(decoded)),
            domains: self.ids(domains.iter().map(|domain| domain.id)),
            favored_weapons: weapons,
            title: self.fact("Title", TagId::TITLE),
            symbol: self.fact("Symbol", TagId::SYMBOL),
        }
    }
}

fn is_fact(value: &Value, name: &str) -> bool {
    value.member("fact").and_then(Value::text).is_some_and(|own| own.eq_ignore_ascii_case(name))
}
