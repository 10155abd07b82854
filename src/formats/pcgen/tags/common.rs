//! Contexts and shapes that several tags share.

use super::vocabulary::*;

pub(super) const fn on(contexts: &[In]) -> Contexts {
    Contexts::of(contexts)
}

/// Everything that takes the global tags.
pub(super) const OBJECTS: Contexts = Contexts::between(In::Ability, In::Campaign);
/// What a character can hold, and so what can grant things.
pub(super) const GRANTING: Contexts =
    OBJECTS.without(on(&[In::Spell, In::Language, In::WeaponProf, In::ArmorProf, In::ShieldProf]));
/// What can also ask the player something.
pub(super) const INTERACTIVE: Contexts =
    GRANTING.without(on(&[In::Stat, In::Save, In::Alignment, In::Campaign]));
pub(super) const KIT_STEPS: Contexts = Contexts::between(In::KitAbility, In::KitTemplate);
pub(super) const CLASSES: Contexts = on(&[In::Class, In::Subclass, In::Substitution]);

pub(super) const CLEAR: Shape = Words(&[".CLEAR"]);
pub(super) const CLEAR_FIRST: Shape = First(&CLEAR);
pub(super) const ALL: Shape = Alone(&Words(&["ALL"]));
pub(super) const ANY: Shape = Alone(&WordsInAnyCase(&["ANY"]));
/// The holder's own choices.
pub(super) const CHOSEN: Shape = Words(&["%LIST"]);
pub(super) const VISIBILITY: Shape = Words(&["YES", "NO", "DISPLAY", "EXPORT"]);
pub(super) const QUALIFIED_VISIBILITY: Shape = Words(&["YES", "NO", "QUALIFY"]);
pub(super) const GENDER: Shape = Words(&["Male", "Female", "Neuter", "Host", "Unknown"]);
pub(super) const CATEGORY: Shape = Name(Target::Category, Role::Requires);
pub(super) const CLASS_LIST: Shape = Name(Target::ClassList, Role::Requires);
pub(super) const COUNT: Shape = Checked(checks::positive_if_constant, &Formula);
pub(super) const ABILITY: Shape = reference!(Kind::Ability);
pub(super) const ABILITIES: Shape = Checked(
    checks::clear_has_no_prerequisites,
    &Parts(BARS, &[Member::Some("abilities", GRANTED_ABILITY), Prerequisites]),
);
const GRANTED_ABILITY: Shape = OneOf(&[
    CLEAR_FIRST,
    Prefixed(".CLEAR.", "clear", &ABILITY),
    CHOSEN,
    Checked(checks::brackets_nest, &ABILITY),
]);

pub(super) const KEY_PREFIX: Shape = Suffixed("%", "prefix", &MaybeEmpty);
pub(super) const SKILLS: Shape =
    List(BARS, &OneOf(&[Words(&["LIST", ".CLEAR.LIST"]), KEY_PREFIX, clearable!(Kind::Skill)]));
pub(super) const LANGUAGES: Shape = List(COMMAS, &clearable!(Kind::Language));
pub(super) const WEAPON_BONUS: Shape = List(BARS, &OneOf(&[ALL, reference!(Kind::WeaponProf)]));
pub(super) const MOVES: Shape =
    Parts(COMMAS, &[Groups("speeds", &[One("movement", Text), One("speed", at_least(0))])]);
pub(super) const LABELS: Shape = List(BARS, &OneOf(&[CLEAR_FIRST, Text]));

pub(super) const HIT_DIE: Shape = OneOf(&[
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
pub(super) const ARGUMENT: Shape = OneOf(&[When(|text| text.starts_with('%'), &Text), Formula]);
pub(super) const DESCRIPTION: Shape = OneOf(&[
    CLEAR,
    Prefixed(".CLEAR.", "clear", &Text),
    Checked(
        checks::arguments_exist,
        &Parts(
            BARS,
            &[
                One("text", Checked(checks::parentheses_nest, &Text)),
                Many("arguments", ARGUMENT),
                Prerequisites,
            ],
        ),
    ),
]);

/// `Kind::Unknown` stands for the kind of whatever has the tag.
const TYPE_LIST: Shape =
    Checked(checks::type_list, &List(DOTS, &Name(Target::Type(Kind::Unknown), Role::Declares)));
/// `TYPE:.CLEAR.A.B` empties the list and then adds A and B.
pub(super) const TYPES: Shape = OneOf(&[CLEAR, Prefixed(".CLEAR.", "replace_with", &TYPE_LIST), TYPE_LIST]);

pub(super) const OBJECT_KIND: Shape = Words(&[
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

pub(super) const fn as_fact(advice: &'static str) -> Shape {
    Deprecated(advice, &Checked(checks::no_bar, &Text))
}
