//! What a reader of the book sees.

use serde_json::{Value, json};

use super::{BOOK, installation};
use crate::Project;
use crate::testing::compendium;

fn book(files: &[(&str, &str)]) -> Value {
    compendium(&installation(files), BOOK)
}

#[track_caller]
fn entry<'a>(book: &'a Value, kind: &str, name: &str) -> &'a Value {
    let found = book[kind].as_array().unwrap().iter().find(|entry| entry["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {}", book[kind]))
}

fn names(book: &Value, kind: &str) -> Vec<String> {
    book[kind].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

fn spell(fields: &str) -> Value {
    entry(&book(&[("spell.lst", &format!("Reek→{fields}"))]), "spells", "Reek").clone()
}

/// The feat with these fields, beside other abilities and a class.
fn feat(fields: &str, abilities: &str) -> Value {
    let class = "CLASS:Poler→DEFINE:PolerLVL|0→BONUS:VAR|PolerLVL|CL";
    let abilities = format!("Wader→CATEGORY:FEAT→{fields}\n{abilities}");
    entry(&book(&[("ability.lst", &abilities), ("class.lst", class)]), "feats", "Wader").clone()
}

#[test]
fn a_spell_has_its_full_description_and_keeps_the_short_one() {
    let found = spell(
        "DESC:(min(CASTERLEVEL,5))d4 damage.|!PRERULE:1,DisplayFullSpell→\
         DESC:It stinks [badly].&nl; Half &lbracket;50%%&rbracket; flee &amp; hide.|PRERULE:1,DisplayFullSpell",
    );
    assert_eq!(found["description"], "It stinks (badly).\nHalf [50%] flee & hide.");
    assert_eq!(found["summary"], "1d4/level (maximum 5d4) damage.");
}

#[test]
fn formulas_in_a_spell_read_as_the_book_has_them() {
    for (written, expected) in [
        ("(CASTERLEVEL) rounds [D]", "1 round/level (D)"),
        ("Concentration (up to (10*CASTERLEVEL) minutes)", "Concentration (up to 10 minutes/level)"),
        ("(Poise+(CASTERLEVEL)) hours", "1 hour/level"),
        ("(CASTERLEVEL*CASTERLEVEL) days", "[caster level × caster level] days"),
        ("1 round (see text)", "1 round (see text)"),
    ] {
        assert_eq!(spell(&format!("DURATION:{written}"))["duration"], expected);
    }
}

#[test]
fn components_are_letters() {
    let found = spell("COMPS:V, S, M (a reed, and mud)");
    assert_eq!(
        (&found["components"], &found["materials"]),
        (&json!(["V", "S", "M"]), &json!("a reed, and mud"))
    );
}

#[test]
fn spell_lists_are_merged_from_both_sides_and_removals_apply() {
    let all = book(&[
        (
            "class.lst",
            "CLASS:Poler→SPELLLEVEL:CLASS|Poler=2|Reek,Mistlight\nCLASS:Reever→SPELLLIST:1|Poler\nCLASS:Eeler",
        ),
        ("domain.lst", "Mud→SPELLLEVEL:DOMAIN|Mud=4|Reek"),
        (
            "spell.lst",
            "Reek→CLASSES:Lamplighter,Eeler=1→DOMAINS:Tides=3\nReek.MOD→CLASSES:Eeler=-1\nFug→CLASSES:Eeler=1[PRESTAT:1,WIS=15]",
        ),
    ]);
    let reek = entry(&all, "spells", "Reek");
    assert_eq!(reek["levels"], json!({"Lamplighter": 1, "Poler": 2, "Reever": 2}));
    assert_eq!(reek["domains"], json!({"Mud": 4, "Tides": 3}));
    assert_eq!(entry(&all, "domains", "Mud")["spells"], json!({"4": ["pcgen:spell:Reek"]}));
    let fug = entry(&all, "spells", "Fug");
    assert_eq!(fug["levels"], json!({}));
    assert_eq!(fug["conditional_levels"], json!([{"list": "Eeler", "level": 1, "condition": "Wis 15"}]));
    assert_eq!(entry(&all, "spells", "Mistlight")["inclusion"], "modified");
}

#[test]
fn prerequisites_are_a_sentence_and_ids() {
    let found = feat(
        "PRETOTALAB:4→PRESKILL:1,Ropework=3→PREABILITY:1,CATEGORY=FEAT,Steady Hand→PRESTAT:1,STR=13",
        "",
    );
    assert_eq!(found["prerequisites"], "Str 13, Steady Hand, Ropework 3 ranks, base attack bonus +4");
    assert_eq!(found["requires"], json!(["pcgen:ability:FEAT:Steady Hand", "pcgen:skill:Ropework"]));

    let found = feat("PREABILITY:1,CATEGORY=FEAT,Steady Hand,Punt→!PRERACE:1,Fenfolk", "Punt→CATEGORY:FEAT");
    assert_eq!(found["prerequisites"], "Steady Hand or Punt, not Fenfolk");
    assert_eq!(found["requires"], json!([]));
    assert_eq!(found["alternatives"], json!(["pcgen:ability:FEAT:Steady Hand", "pcgen:ability:FEAT:Punt"]));
}

#[test]
fn variables_and_hidden_abilities_are_followed_to_what_they_stand_for() {
    let qualifier =
        "Gate→CATEGORY:Knack→VISIBLE:NO→DEFINE:MayWade|0→BONUS:VAR|MayWade|1|PREVARGTEQ:PolerLVL,4";
    assert_eq!(feat("PREVARGTEQ:MayWade,1", qualifier)["prerequisites"], "Poler level 4");

    let hidden = "Mark→CATEGORY:Knack→VISIBLE:NO\nPunt→CATEGORY:FEAT→ABILITY:Knack|AUTOMATIC|Mark";
    let found = feat("PREABILITY:1,CATEGORY=Knack,Mark", hidden);
    assert_eq!(
        (&found["prerequisites"], &found["requires"]),
        (&json!("Punt"), &json!(["pcgen:ability:FEAT:Punt"]))
    );

    let waived = "PREMULT:1,[PRESTAT:1,DEX=15],[PREVARGTEQ:Poise,15]→PREVAREQ:Poise,0";
    assert_eq!(feat(waived, "")["prerequisites"], "Dex 15");
}

#[test]
fn variables_that_stand_for_each_other_end_in_a_name() {
    let circle =
        "DEFINE:Ebb|0→DEFINE:Flow|0→BONUS:VAR|Ebb|Flow→BONUS:VAR|Flow|Ebb→PREVARGTEQ:Ebb,2→DESC:%1|Ebb";
    let found = feat(circle, "");
    assert_eq!((&found["prerequisites"], &found["description"]), (&json!("Ebb 2"), &json!("[Ebb]")));
}

#[test]
fn what_needs_a_character_is_marked() {
    let found = feat(
        "DEFINE:Depth|0→DEFINE:Span|0→BONUS:VAR|Depth|2→BONUS:VAR|Span|PolerLVL/2+CON→\
         DESC:Wade %1 feet for %2 hours.|Depth*3|Span→DESC:You stay dry.|PRELEVEL:MIN=5",
        "",
    );
    assert_eq!(
        found["description"],
        "Wade 6 feet for [Poler level/2 + Con modifier] hours. [if character level 5: You stay dry.]"
    );
    assert_eq!(found["needs_character"], json!(["Poler level/2 + Con modifier", "if character level 5"]));
}

#[test]
fn equipment_has_real_critical_ranges_and_no_hidden_twins() {
    let all = book(&[
        ("equipmod.lst", "Keen→KEY:KEEN→TYPE:Weapon→COST:100→BONUS:EQMWEAPON|CRITRANGEDOUBLE|1"),
        (
            "equipment.lst",
            "Gaff→KEY:Gaff (Base)→TYPE:Weapon.Melee→COST:4→DAMAGE:1d6→CRITRANGE:2→CRITMULT:x3→VISIBLE:NO\n\
             Gaff (Base).COPY=Gaff→KEY:Gaff→VISIBLE:YES\n\
             Gaff (Base).COPY=Keen Gaff→KEY:Keen Gaff→VISIBLE:YES→EQMOD:KEEN\n\
             Relic→TYPE:Goods",
        ),
    ]);
    assert_eq!(names(&all, "equipment"), ["Gaff", "Keen Gaff", "Relic"]);
    let values = |name| ["cost", "critical"].map(|field| entry(&all, "equipment", name)[field].clone());
    assert_eq!(values("Gaff"), [json!(4), json!("19-20/x3")]);
    assert_eq!(values("Keen Gaff"), [json!(104), json!("17-20/x3")]);
    assert_eq!(values("Relic"), [Value::Null, Value::Null]);
}

#[test]
fn a_race_has_what_is_several_grants_away() {
    let all = book(&[
        ("race.lst", "Bog Hulk→SIZE:L→MOVE:Walk,20,Swim,10→ABILITY:Knack|AUTOMATIC|Hulk Traits"),
        (
            "ability.lst",
            "Hulk Traits→CATEGORY:Knack→VISIBLE:NO→ABILITY:Knack|AUTOMATIC|Bulk→ABILITY:Knack|AUTOMATIC|Gills|PRELEVEL:MIN=9\n\
             Bulk→CATEGORY:Knack→BONUS:STAT|CON|2→BONUS:STAT|DEX|-2→VISION:Fogsight (30')\n\
             Gills→CATEGORY:Knack",
        ),
    ]);
    let race = entry(&all, "races", "Bog Hulk");
    assert_eq!(race["ability_modifiers"], json!({"CON": 2, "DEX": -2}));
    assert_eq!((&race["size"], &race["speed"]), (&json!("Large"), &json!(20)));
    assert_eq!(race["traits"], json!(["pcgen:ability:Knack:Bulk"]));
    assert_eq!(race["senses"], json!(["Fogsight 30 ft."]));
    assert_eq!(names(&all, "abilities"), ["Bulk"]);
}

#[test]
fn a_class_has_a_row_for_each_level() {
    let class = "CLASS:Poler→HD:8→MAXLEVEL:3→CSKILL:Ropework→BONUS:COMBAT|BASEAB|CL*3/4→BONUS:SAVE|BASE.Grit|CL/2+2\n\
                 1→ABILITY:Knack|AUTOMATIC|Marsh Sense\n\
                 1→ABILITY:FEAT|AUTOMATIC|Steady Hand|PRECLASS:1,Poler=3\n\
                 2→CAST:0,1";
    let all = book(&[("class.lst", class)]);
    let class = entry(&all, "classes", "Poler");
    assert_eq!((&class["hit_die"], &class["class_skills"]), (&json!(8), &json!(["pcgen:skill:Ropework"])));
    assert_eq!(
        class["levels"],
        json!([
            {"level": 1, "bab": 0, "saves": {"Grit": 2, "Nerve": 0}, "spells_per_day": {}, "features": ["pcgen:ability:Knack:Marsh Sense"]},
            {"level": 2, "bab": 1, "saves": {"Grit": 3, "Nerve": 0}, "spells_per_day": {"1": 1}, "features": []},
            {"level": 3, "bab": 2, "saves": {"Grit": 3, "Nerve": 0}, "spells_per_day": {"1": 1}, "features": ["pcgen:ability:FEAT:Steady Hand"]},
        ])
    );
    assert_eq!(entry(&all, "abilities", "Marsh Sense")["inclusion"], "referenced");
}

#[test]
fn a_stand_in_for_spells_a_day_is_not_printed() {
    let classes = "CLASS:Singer→MAXLEVEL:1→DEFINE:SpellSlotsLVL1|0→DEFINE:SpellSlotsLVL2|0→BONUS:VAR|SpellSlotsLVL1|2\n\
                   1→CAST:1,1\n\
                   CLASS:Brawler→MAXLEVEL:1→MEMORIZE:NO\n1→CAST:0,1\n\
                   CLASS:Seer→MAXLEVEL:1→MEMORIZE:NO\n1→CAST:0,1→KNOWN:0,2";
    let all = book(&[("class.lst", classes)]);
    let per_day = |name| entry(&all, "classes", name)["levels"][0]["spells_per_day"].clone();
    assert_eq!(["Singer", "Brawler", "Seer"].map(per_day), [json!({"1": 2}), json!({}), json!({"1": 1})]);
    assert_eq!(entry(&all, "classes", "Brawler")["needs_character"], json!(["its spells a day"]));
}

#[test]
fn a_supplements_edits_are_included_or_said_to_be_left_out() {
    let files = installation(&[("spell.lst", "Mistlight.MOD→CLASSES:Lamplighter=2")]);
    let mistlight = entry(&compendium(&files, BOOK), "spells", "Mistlight").clone();
    assert_eq!(
        (&mistlight["inclusion"], &mistlight["levels"]),
        (&json!("modified"), &json!({"Lamplighter": 2}))
    );

    let omissions = |files| Vec::from_iter(Project::new(files, [BOOK]).convert().unwrap().omissions());
    assert!(
        omissions(&files)[0].contains("1 object")
            && omissions(&files)[0].contains("`Mistlight` in `Fenland`")
    );
    assert_eq!(omissions(&installation(&[("spell.lst", "Reek")])), [""; 0]);
}

#[test]
fn ids_do_not_depend_on_the_other_entries() {
    let id = |spells: &str| entry(&book(&[("spell.lst", spells)]), "spells", "Reek")["id"].clone();
    assert_eq!(id("Reek"), id("Fug\nReek!\nReek→DESC:Changed."));
}

#[test]
fn books_that_share_a_key_have_an_entry_each() {
    let files = installation(&[("spell.lst", "Bog Fire→DESC:Ours.")]);
    let all = compendium(&files, "data");
    let spells = all["spells"].as_array().unwrap().iter().filter(|spell| spell["name"] == "Bog Fire");
    let ids = Vec::from_iter(spells.map(|spell| spell["id"].as_str().unwrap()));
    assert_eq!(ids, ["pcgen:spell:Bog Fire", "pcgen:spell:Bog Fire@Lantern Road"]);
}

#[test]
fn the_notices_come_along() {
    let pcc = "ISOGL:YES\nCOPYRIGHT:Fen Tales, by the Eel &amp; Heron Press.\nLICENSE:Share it freely.\n";
    let licences =
        book(&[("book.pcc", &format!("{pcc}SPELL:spell.lst")), ("spell.lst", "Reek")])["licences"].clone();
    let expected = json!({
        "book": "Fen Tales",
        "open_game_license": true,
        "copyright": ["Fen Tales, by the Eel & Heron Press."],
        "text": ["Share it freely."],
    });
    assert_eq!(licences, json!([expected]));
}
