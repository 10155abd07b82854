//! Contexts and shapes that several tags share.

use super::vocabulary::*;

pub(crate) const fn on(contexts: &[In]) -> Contexts {
    Contexts::of(contexts)
}

/// Everything that takes the global tags.
pub(crate) const OBJECTS: Contexts = Contexts::between(In::Ability, In::Campaign);
/// What a character can hold, and so what can grant things.
pub(crate) const GRANTING: Contexts =
    OBJECTS.without(on(&[In::Spell, In::Language, In::WeaponProf, In::ArmorProf, In::ShieldProf]));
/// What can also ask the player something.
pub(crate) const INTERACTIVE: Contexts =
    GRANTING.without(on(&[In::Stat, In::Save, In::Alignment, In::Campaign]));
pub(crate) const KIT_STEPS: Contexts = Contexts::between(In::KitAbility, In::KitTemplate);
pub(crate) const CLASSES: Contexts = on(&[In::Class, In::Subclass, In::Substitution]);

pub(crate) const CLEAR: Shape = Words(&[".CLEAR"]);
pub(crate) const CLEAR_FIRST: Shape = First(&CLEAR);
pub(crate) const ALL: Shape = Alone(&Words(&["ALL"]));
pub(crate) const ANY: Shape = Alone(&WordsInAnyCase(&["ANY"]));
/// The holder's own choices.
pub(crate) const CHOSEN: Shape = Words(&["%LIST"]);
pub(crate) const VISIBILITY: Shape = Words(&["YES", "NO", "DISPLAY", "EXPORT"]);
pub(crate) const QUALIFIED_VISIBILITY: Shape = Words(&["YES", "NO", "QUALIFY"]);
pub(crate) const GENDER: Shape = Words(&["Male", "Female", "Neuter", "Host", "Unknown"]);
pub(crate) const CATEGORY: Shape = Name(Namespace::Category, Role::Requires);
pub(crate) const CLASS_LIST: Shape = Name(Namespace::ClassList, Role::Requires);
pub(crate) const COUNT: Shape = Checked(checks::positive_if_constant, &Formula);
pub(crate) const ABILITY: Shape = reference!(Kind::Ability);
pub(crate) const ABILITIES: Shape = Checked(
    checks::clear_has_no_prerequisites,
    &Parts(BARS, &[Member::Some("abilities", GRANTED_ABILITY), Prerequisites]),
);
const GRANTED_ABILITY: Shape = OneOf(&[
    CLEAR_FIRST,
    Prefixed(".CLEAR.", "clear", &ABILITY),
    CHOSEN,
    Checked(checks::brackets_nest, &ABILITY),
]);

pub(crate) const KEY_PREFIX: Shape = Suffixed("%", "prefix", &MaybeEmpty);
pub(crate) const SKILLS: Shape =
    List(BARS, &OneOf(&[Words(&["LIST", ".CLEAR.LIST"]), KEY_PREFIX, clearable!(Kind::Skill)]));
pub(crate) const LANGUAGES: Shape = List(COMMAS, &clearable!(Kind::Language));
pub(crate) const WEAPON_BONUS: Shape = List(BARS, &OneOf(&[ALL, reference!(Kind::WeaponProf)]));
pub(crate) const MOVES: Shape =
    Parts(COMMAS, &[Groups("speeds", &[One("movement", Text), One("speed", at_least(0))])]);
pub(crate) const LABELS: Shape = List(BARS, &OneOf(&[CLEAR_FIRST, Text]));

pub(crate) const HIT_DIE: Shape = OneOf(&[
    Prefixed("%+", "add", &at_least(1)),
    Prefixed("%-", "subtract", &at_least(1)),
    Prefixed("%*", "multiply", &at_least(1)),
    Prefixed("%/", "divide", &at_least(1)),
    Prefixed("%Hup", "steps_up_unlimited", &at_least(1)),
    Prefixed("%Hdown", "steps_down_unlimited", &at_least(1)),
    Prefixed("%up", "steps_up", &Integer(1, 4)),
    Prefixed("%down", "steps_down", &Integer(1, 4)),
    at_least(1),
]);

/// A formula, or one of the stand-ins that print text.
pub(crate) const ARGUMENT: Shape = OneOf(&[When(|text| text.starts_with('%'), &Text), Formula]);
pub(crate) const DESCRIPTION: Shape = OneOf(&[
    CLEAR,
    Prefixed(".CLEAR.", "clear", &Text),
    Checked(
        checks::arguments_exist,
        &Parts(
            BARS,
            &[
                One("text", Checked(checks::bare_percent, &Checked(checks::parentheses_nest, &Text))),
                Many("arguments", ARGUMENT),
                Prerequisites,
            ],
        ),
    ),
]);

/// `Kind::Unknown` stands for the kind of whatever has the tag.
const TYPE_LIST: Shape =
    Checked(checks::type_list, &List(DOTS, &Name(Namespace::Type(Kind::Unknown), Role::Declares)));
/// `TYPE:.CLEAR.A.B` empties the list and then adds A and B.
pub(crate) const TYPES: Shape = OneOf(&[CLEAR, Prefixed(".CLEAR.", "replace_with", &TYPE_LIST), TYPE_LIST]);

pub(crate) const OBJECT_KIND: Shape = Words(&[
    "ALIGNMENT",
    "CHECK",
    "DEITY",
    "DOMAIN",
    "CLASS",
    "LANGUAGE",
    "RACE",
    "SPELL",
    "SKILL",
    "STAT",
    "SIZEADJUSTMENT",
    "TEMPLATE",
    "WEAPONPROF",
    "ARMORPROF",
    "SHIELDPROF",
    "CLASSSPELLLIST",
    "CLASSSKILLLIST",
    "DOMAINSPELLLIST",
    "WIELDCATEGORY",
    "EQUIPMENT",
    "EQMOD",
    "KIT",
]);

pub(crate) const fn as_fact(old: &'static str, new: &'static str) -> Shape {
    Deprecated(Renamed(old, new), &Checked(checks::no_bar, &Text))
}
