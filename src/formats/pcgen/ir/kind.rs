//! Kinds of file, places where a tag can stand, and things that a name can refer to.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! file_kinds {
    ($($kind:ident $name:literal $context:ident),* $(,)?) => {
        /// In the order that PCGen loads them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum FileKind {
            $($kind),*
        }

        impl FileKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// As `--as` takes it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name),*
                }
            }

            /// Where the tags of an ordinary line stand.
            pub fn context(self) -> Context {
                match self {
                    $(Self::$kind => Context::$context),*
                }
            }
        }
    };
}

file_kinds! {
    Campaign "pcc" Campaign,
    DataControl "lst:datacontrol" DataControl,
    DataTable "lst:datatable" Unchecked,
    Variable "lst:variable" Variable,
    Dynamic "lst:dynamic" Modifiers,
    GlobalModifier "lst:globalmodifier" Modifiers,
    AbilityCategory "lst:abilitycategory" Category,
    Size "lst:size" Size,
    Stat "lst:stat" Stat,
    Save "lst:save" Save,
    Alignment "lst:alignment" Alignment,
    WeaponProf "lst:weaponprof" WeaponProf,
    ArmorProf "lst:armorprof" ArmorProf,
    ShieldProf "lst:shieldprof" ShieldProf,
    Skill "lst:skill" Skill,
    Language "lst:language" Language,
    Feat "lst:feat" Ability,
    Ability "lst:ability" Ability,
    Race "lst:race" Race,
    Domain "lst:domain" Domain,
    Spell "lst:spell" Spell,
    Deity "lst:deity" Deity,
    Class "lst:class" Class,
    Template "lst:template" Template,
    EquipMod "lst:equipmod" EquipMod,
    Equipment "lst:equipment" Equipment,
    CompanionMod "lst:companionmod" CompanionMod,
    Kit "lst:kit" Kit,
    BioSet "lst:bioset" BioSet,
    GameMode "lst:gamemode" Unchecked,
    Install "lst:install" Install,
    Unknown "lst" Unchecked,
}

impl FileKind {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// The kind of file that a PCC's tag lists.
    pub fn listed_by(tag: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| *kind < Self::GameMode && kind.word().eq_ignore_ascii_case(tag))
    }

    /// The PCC's tag in lower case, which is also the `kind` of its entities.
    pub fn word(self) -> &'static str {
        let name = self.name();
        name.strip_prefix("lst:").unwrap_or(name)
    }

    /// Whether its lines define objects, which can be modified, copied and filtered.
    pub fn holds_objects(self) -> bool {
        (Self::Size..=Self::Equipment).contains(&self) || self == Self::Kit
    }

    /// Whether it is a game mode's file or an installer's, which no PCC lists.
    pub fn is_settings(self) -> bool {
        matches!(self, Self::GameMode | Self::Install)
    }

    /// A FEAT file is an ability file with its category implied.
    pub fn of_objects(self) -> Self {
        if self == Self::Feat { Self::Ability } else { self }
    }

    /// The word by which FACTDEF, FORWARDREF, QUALIFY and SERVESAS know it, in any letter case.
    pub fn scope_word(self) -> &'static str {
        match self {
            Self::EquipMod => "EQMOD",
            Self::Save => "CHECK",
            Self::Size => "SIZEADJUSTMENT",
            _ => self.of_objects().word(),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::EquipMod => "equipment modifier",
            Self::WeaponProf => "weapon proficiency",
            Self::ArmorProf => "armor proficiency",
            Self::ShieldProf => "shield proficiency",
            Self::AbilityCategory => "ability category",
            Self::Campaign => "campaign",
            _ => self.word(),
        }
    }
}

impl Serialize for FileKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

impl<'de> Deserialize<'de> for FileKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        let found = Self::ALL.iter().copied().find(|kind| kind.word() == word);
        found.ok_or_else(|| serde::de::Error::custom(format!("`{word}` is not a kind of PCGen file")))
    }
}

impl JsonSchema for FileKind {
    fn schema_name() -> Cow<'static, str> {
        "PcgenKind".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"enum": Self::ALL})
    }
}

macro_rules! contexts {
    ($($context:ident $description:literal),* $(,)?) => {
        /// A sort of line, which decides the tags that it takes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Context {
            $($context),*
        }

        impl Context {
            pub const ALL: &[Self] = &[$(Self::$context),*];

            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$context => $description),*
                }
            }
        }
    };
}

contexts! {
    Ability "abilities", Race "races", Class "classes", Subclass "subclasses", Substitution "substitution classes",
    Level "class levels", Skill "skills", Spell "spells", Deity "deities", Domain "domains", Template "templates",
    Equipment "equipment", Part "equipment parts", EquipMod "equipment modifiers", Language "languages",
    WeaponProf "weapon proficiencies", ArmorProf "armor proficiencies", ShieldProf "shield proficiencies", Stat "stats",
    Save "saves", Size "sizes", Alignment "alignments", CompanionMod "companion modifiers", Kit "kits",
    Source "SOURCE lines", Campaign "campaigns", Category "ability categories", BioSet "bio sets", AgeSet "age sets",
    BioRace "bio set races", DataControl "data controls", FactDefinition "fact definitions", Function "functions",
    Explained "default values", Variable "variables", Modifiers "dynamic objects and global modifiers",
    KitAbility "kit ABILITY steps", KitAlign "kit ALIGN steps", KitBio "kit NAME, AGE and GENDER steps",
    KitClass "kit CLASS steps", KitDeity "kit DEITY steps", KitFunds "kit FUNDS steps", KitGear "kit GEAR steps",
    KitKit "kit KIT steps", KitLanguages "kit LANGBONUS steps", KitLevelAbility "kit LEVELABILITY steps",
    KitProf "kit PROF steps", KitRace "kit RACE steps", KitSelect "kit SELECT steps", KitSkill "kit SKILL steps",
    KitSpells "kit SPELLS steps", KitStat "kit STAT steps", KitTable "kit TABLE steps", KitTemplate "kit TEMPLATE steps",
    ModeSettings "game modes", AcType "armor class types", BaseDice "base dice", ClassType "class types",
    SizePenalty "size penalties", RollMethod "roll methods", Tab "the program's tabs", UnitSet "unit sets",
    Wield "wield categories", CodeControl "code controls", ExperienceLevel "experience levels", Load "load tables",
    HouseRule "house rules", Slot "equipment slots", Paper "paper sizes", Icon "equipment icons",
    PointBuy "point buy lines", PointCost "point buy costs", PointMethod "point buy methods",
    ModeSize "game mode sizes", ModeStats "game mode stats and checks", BonusSpells "bonus spell levels",
    Migrated "migration lines", Migration "migrations", Install "installers",
    Unchecked "game mode files",
}

impl Context {
    /// Whether only a game mode's files, or an installer's, have it.
    pub fn is_in_mode(self) -> bool {
        Contexts::between(Self::ModeSettings, Self::Install).contains(self)
    }
}

/// A set of contexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contexts(u128);

impl Contexts {
    pub const fn of(mut contexts: &[Context]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = contexts {
            (bits, contexts) = (bits | 1 << *first as u64, rest);
        }
        Self(bits)
    }

    /// From `first` to `last`, in the order declared.
    pub const fn between(first: Context, last: Context) -> Self {
        Self((1 << (last as u64 + 1)) - (1 << first as u64))
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn contains(self, context: Context) -> bool {
        self.0 & 1 << context as u64 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Context> {
        Context::ALL.iter().copied().filter(move |&context| self.contains(context))
    }
}
