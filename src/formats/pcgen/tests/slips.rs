//! What PCGen loads without a word, although it cannot work. Each case has a near miss that stays silent.

use super::{check_book, installation};
use crate::Diagnostic;
use crate::testing::{check, marked};

/// `severity rule: marked text` for each.
fn summary(found: &[Diagnostic]) -> Vec<String> {
    found.iter().map(|one| format!("{} {}: {}", one.severity.word(), one.rule(), marked(one))).collect()
}

fn in_book(files: &[(&str, &str)]) -> Vec<String> {
    summary(&check_book(files))
}

fn in_folder(files: &[(&str, &str)]) -> Vec<String> {
    summary(&check(&installation(files), "data/book"))
}

fn feat(fields: &str) -> String {
    format!("Wader→CATEGORY:FEAT→{fields}")
}

/// Each case is a faulty field, the same field mended, and the one finding.
#[track_caller]
fn assert_feats(run: fn(&[(&str, &str)]) -> Vec<String>, context: &[(&str, &str)], cases: &[[&str; 3]]) {
    for [bad, good, expected] in cases {
        let (bad, good) = (feat(bad), feat(good));
        assert_eq!(run(&[context, &[("ability.lst", &bad)]].concat()), [*expected], "{bad}");
        assert_eq!(run(&[context, &[("ability.lst", &good)]].concat()), [""; 0], "{good}");
    }
}

const CONTEXT: &[(&str, &str)] = &[
    ("race.lst", "Bog Hulk→RACETYPE:Mireborn→RACESUBTYPE:Silt→MOVE:Wade,20→VISION:Fogsight (30)"),
    ("spell.lst", "Peat Smoke→TYPE:Arcane→SCHOOL:Smouldering→DESCRIPTOR:Reek"),
    ("deity.lst", "Grey Crane→FACTSET:Pantheon|Waders"),
    ("template.lst", "Of the Broads→REGION:Outer Broads→SUBREGION:North"),
    ("skill.lst", "Eeling"),
    ("equipment.lst", "Eel Spear→TYPE:Barbed"),
];

#[test]
fn a_tag_inside_a_value() {
    assert_feats(
        in_book,
        &[],
        &[
            ["DESC:DESC:Wet.", "DESC:NOTE:Wet.", "warning tag-in-value: DESC:"],
            ["TYPE::General", "TYPE:General", "warning tag-in-value: :"],
            ["DESC:Wet.PRELEVEL:MIN=2", "DESC:Wet.|PRELEVEL:MIN=2", "warning tag-in-value: PRELEVEL:"],
            ["DESC:Wet.SOURCEPAGE:p.2", "DESC:See SOURCEPAGE: p.2", "warning tag-in-value: SOURCEPAGE:"],
            ["SORTKEY:W|PREHP:2", "SAB:W|PREHP:2", "warning tag-in-value: PREHP:"],
        ],
    );
}

#[test]
fn values_that_cannot_work() {
    assert_feats(
        in_book,
        CONTEXT,
        &[
            ["SOURCEDATE:09-2011", "SOURCEDATE:2011-9", "warning suspect-value: 09-2011"],
            ["SOURCEDATE:2011-13", "SOURCEDATE:2011-12-31", "warning suspect-value: 2011-13"],
            ["TYPE:General,Wet", "TYPE:General.Wet", "warning suspect-value: ,"],
            ["BONUS:MOVEADD|Wade|5", "BONUS:MOVEADD|TYPE.Wade|5", "warning suspect-value: Wade"],
            [
                "BONUS:SITUATION|Eeling|2",
                "BONUS:SITUATION|Eeling=At night|2",
                "warning suspect-value: Eeling",
            ],
            ["PREGENDER:female", "PREGENDER:F", "warning suspect-value: female"],
            ["PRERACE:1,SUBTYPE=Silt", "PRERACE:1,RACESUBTYPE=Silt", "warning suspect-value: SUBTYPE=Silt"],
            ["PRETEMPLATE:1,Of the Broads,5", "PRETEMPLATE:1,Of the Broads", "warning suspect-value: 5"],
            ["SPELLS:Gift|TIMS=2|Peat Smoke", "SPELLS:Gift|TIMES=2|Peat Smoke", "error bad-value: TIMS"],
            ["DESC:It\u{7}s", "DESC:It’s", "warning damaged-text: \u{7}"],
            ["DESC:Itâ€™s and Itâ€™s", "DESC:Château", "warning damaged-text: â€™"],
        ],
    );
    assert_eq!(in_book(&[("skill.lst", "# It\u{FFFD}s only a comment\nEeling")]), [""; 0]);
    let spell = |duration| in_book(&[("spell.lst", &format!("Peat Smoke→DURATION:{duration} rounds"))]);
    assert_eq!(spell("(CASTERLEVL)"), ["warning suspect-value: CASTERLEVL"]);
    assert_eq!(spell("(CASTERLEVEL*2)"), [""; 0]);
}

#[test]
fn counts() {
    assert_feats(
        in_book,
        CONTEXT,
        &[
            ["PREGENDER:1,M", "PREGENDER:M", "warning suspect-value: 1"],
            ["PREREGION:1,Outer Broads", "PREREGION:Outer Broads", "warning suspect-value: 1"],
            ["PREALIGN:1,Deity", "PREALIGN:Deity", "warning suspect-value: 1"],
            [
                "PRERACE:2,Bog Hulk,Bog Hulk",
                "PRERACE:2,Bog Hulk,RACESUBTYPE=Silt",
                "warning unmeetable-count: 2",
            ],
            ["PRESPELL:2,Peat Smoke", "PRESPELL:1,Peat Smoke", "warning unmeetable-count: 2"],
            [
                "PREABILITY:2,CATEGORY=FEAT,Wader",
                "PREABILITY:2,CATEGORY=FEAT,Wader,CHECKMULT",
                "warning unmeetable-count: 2",
            ],
        ],
    );
}

#[test]
fn a_name_that_nothing_has_in_a_bonus_or_a_chooser() {
    let mut cases = Vec::new();
    for (field, missing, present) in [
        ("BONUS:STAT|@|2", "Muscle", "BASESPELLSTAT"),
        ("BONUS:DC|SCHOOL.@|1", "Knitting", "Smouldering"),
        ("BONUS:CASTERLEVEL|DESCRIPTOR.@|1", "Knitted", "Reek"),
        ("BONUS:COMBAT|TOHIT.@|1", "Knitted", "Barbed"),
        ("BONUS:MOVEADD|TYPE=@|5", "Knit", "All"),
        ("TEMPBONUS:EQ|Barbed;@|WEAPON|TOHIT|1", "Knitted", "Barbed"),
        ("TEMPBONUS:PC|DC|SCHOOL.@|1", "Knitting", "Smouldering"),
        ("MULT:YES→CHOOSE:SPELLS|SCHOOL=@", "Knitting", "Smouldering"),
        ("MULT:YES→CHOOSE:DEITY|Pantheon=@", "Knitters", "Waders"),
        ("MULT:YES→CHOOSE:RACE|RACETYPE=@", "Knitter", "Mireborn"),
        ("MULT:YES→CHOOSE:SKILL|ABILITY=FEAT[@]", "Knitter", "Wader"),
    ] {
        cases.push([
            field.replace('@', missing),
            field.replace('@', present),
            format!("warning unmatched-name: {missing}"),
        ]);
    }
    for [bad, good, expected] in &cases {
        assert_feats(in_book, CONTEXT, &[[bad, good, expected]]);
    }
    let creel =
        |contents| in_book(&[("equipment.lst", &format!("Eel→TYPE:Fish\nCreel→CONTAINS:5|{contents}"))]);
    assert_eq!(creel("Knitting=2"), ["warning unmatched-name: Knitting"]);
    assert_eq!(creel("Fish=2|Total=3|Any"), [""; 0]);
}

#[test]
fn a_test_that_no_campaign_can_meet() {
    assert_feats(
        in_folder,
        CONTEXT,
        &[
            ["PREREGION:Broads", "PREREGION:Outer Broads (North)", "warning unmatched-name: Broads"],
            ["PREREGION:Inner", "PREREGION:Outer", "warning unmatched-name: Inner"],
            [
                "PREDEITY:1,PANTHEON.Knitters",
                "PREDEITY:1,PANTHEON.Waders",
                "warning unmatched-name: Knitters",
            ],
            ["PREVISION:1,Echo=10", "PREVISION:1,Fogsight=ANY", "warning unmatched-name: Echo"],
            ["PRERACE:1,Mireborn", "PRERACE:1,RACETYPE=Mireborn", "warning unmatched-name: Mireborn"],
            [
                "PREMULT:1,[PREHP:2],[PREMULT:1,[PRESKILL:1,Knitting=2]]",
                "PREMULT:1,[PREHP:2],[PREMULT:1,[PRESKILL:1,Eeling=2]]",
                "warning unmatched-name: Knitting",
            ],
            ["PREVARGT:Knits,0", "PREVARGT:TL,0", "warning undefined-variable: Knits"],
            [
                "DEFINE:Depth|0→PREVARGT:Depth,1",
                "DEFINE:Depth|0→PREVARGT:Depth,1→TEMPBONUS:PC|VAR|Depth|2",
                "warning unraised-variable: Depth",
            ],
        ],
    );
}

#[test]
fn a_missing_name_that_leaves_another_way_is_a_note() {
    for field in [
        "PRESKILL:1,Knitting=2,Eeling=2",
        "!PRESKILL:1,Knitting=2",
        "PREMULT:1,[PREHP:2],[PREABILITY:1,CATEGORY=FEAT,TYPE.Knitting]",
    ] {
        let files = [("skill.lst", "Eeling"), ("ability.lst", &feat(field))];
        assert_eq!(in_folder(&files), ["note unmatched-name: Knitting"], "{field}");
    }
    // A book that is not selected may have it.
    assert_eq!(
        in_book(&[("ability.lst", &feat("PRESKILL:1,Knitting=2"))]),
        ["note unmatched-name: Knitting"]
    );
}

#[test]
fn mangled_edit_suffixes() {
    for (name, found) in [("Eeling,MOD", "MOD"), ("Eeling.MDO", "MDO"), ("Eeling COPY=Netting", "COPY")] {
        let mut findings = in_book(&[("skill.lst", &format!("Eeling\n{name}"))]);
        findings.retain(|finding| finding.contains("misspelt-edit"));
        assert_eq!(findings, [format!("warning misspelt-edit: {found}")]);
    }
    assert_eq!(in_book(&[("skill.lst", "EELING_MOD\nEeling Mk.II")]), [""; 0]);
}

#[test]
fn a_pool_with_the_wrong_parent() {
    let with_parent = |parent| {
        let pool = format!("ABILITYCATEGORY:Punt Style→CATEGORY:{parent}→TYPE:PuntStyle.Unwritten");
        in_book(&[("abilitycategory.lst", &pool), ("ability.lst", "Long Pole→CATEGORY:Knack→TYPE:PuntStyle")])
    };
    assert_eq!(with_parent("FEAT"), ["warning empty-pool: PuntStyle"]);
    assert_eq!(with_parent("Knack"), [""; 0]);
}

#[test]
fn a_file_whose_tags_are_those_of_another_kind() {
    let listed_as = |tag| {
        let listing = format!("{tag}:more.lst");
        in_book(&[("book.pcc", &listing), ("more.lst", "Creel→WT:2→COST:1\nNet→WT:1")])
    };
    assert!(listed_as("TEMPLATE").contains(&"warning wrong-file-kind: more.lst".to_owned()));
    assert_eq!(listed_as("EQUIPMENT"), [""; 0]);
}

#[test]
fn a_name_from_a_book_that_is_not_required() {
    let with_listing = |listing| {
        in_folder(&[
            ("book.pcc", &format!("PRECAMPAIGN:1,Fenland\n{listing}")),
            ("own.lst", "Wet→CSKILL:Eeling"),
            ("eels.pcc", "CAMPAIGN:Eels\nGAMEMODE:Fenland\nPRECAMPAIGN:1,Fenland\nSKILL:eels.lst"),
            ("eels.lst", "Eeling"),
        ])
    };
    assert_eq!(with_listing("TEMPLATE:own.lst"), ["warning unrequired-book: Eeling"]);
    for listing in [
        "TEMPLATE:own.lst\nPRECAMPAIGN:1,Eels",
        "TEMPLATE:own.lst|PRECAMPAIGN:1,INCLUDES=Eels",
        "TEMPLATE:own.lst\nPCC:eels.pcc",
        "TEMPLATE:own.lst\nFORWARDREF:SKILL|Eeling",
    ] {
        assert_eq!(with_listing(listing), [""; 0], "{listing}");
    }
}

#[test]
fn a_kind_of_creature_that_no_book_has_yet_is_a_note() {
    let found = in_folder(&[("ability.lst", &feat("PRERACE:1,RACETYPE=Marsh Wight"))]);
    assert_eq!(found, ["note unmatched-name: Marsh Wight"]);
}

#[test]
fn another_form_of_a_type_matters_if_something_selects_by_the_common_one() {
    let with = |selector: &str| {
        let common: String = (0..5).map(|number| format!("Mitt {number}→TYPE:Mitten\n")).collect();
        in_book(&[("equipment.lst", &format!("{common}Odd Mitt→TYPE:Mittens\nBox→{selector}"))])
    };
    assert_eq!(with("COST:1"), ["note misspelt-type: Mittens"]);
    assert_eq!(with("PREITEM:1,TYPE=Mitten"), ["warning misspelt-type: Mittens"]);
}

#[test]
fn a_conditional_for_the_fallback_reader_is_a_formula() {
    assert_feats(
        in_book,
        &[],
        &[["SR:.IF.TL.GT.8.THEN.2", "SR:.IF.TL.GT.8.THEN.2.ELSE.1", "warning formula-syntax: ."]],
    );
}

#[test]
fn an_internal_ability_may_wait_for_a_variable_that_nothing_raises() {
    let with = |category: &str| {
        let ability = format!("Tide→CATEGORY:{category}→DEFINE:Flood|0→PREVARGTEQ:Flood,1");
        let categories = "ABILITYCATEGORY:Internal→CATEGORY:Internal";
        in_folder(&[("ability.lst", &ability), ("abilitycategory.lst", categories)])
    };
    assert_eq!(with("FEAT"), ["warning unraised-variable: Flood"]);
    assert_eq!(with("Internal"), [""; 0]);
}
