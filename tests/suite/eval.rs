//! `lorec eval`, and the rules of the EQVAR proposal.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// The example campaign with more lines, and a character file. `→` stands for a tab.
struct Campaign(tempfile::TempDir);

impl Campaign {
    fn with(additions: &[(&str, &str)]) -> Self {
        let (folder, mut files) = (tempfile::tempdir().unwrap(), tree(&repository().join("corpus/eqvar")));
        additions.iter().for_each(|(name, text)| {
            files.entry(name.into()).or_default().extend(text.replace('→', "\t").bytes())
        });
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        Self(folder)
    }

    fn eval(&self, args: &[&str]) -> Output {
        let character: &[&str] =
            if self.0.path().join("pc.toml").exists() { &["--character", "pc.toml"] } else { &[] };
        lorec_in(self.0.path(), &[&["eval"], args, character].concat())
    }

    fn item(&self, args: &[&str]) -> Value {
        self.eval(&[&["item", "--json"], args].concat()).json()
    }

    /// `FILE:LINE rule` for each error and warning.
    fn problems(&self, flags: &[&str]) -> Vec<String> {
        let found = diagnostics(self.0.path(), flags).into_iter().filter(|found| found["severity"] != "note");
        found
            .map(|found| format!("{}:{} {}", found["file"], found["line"], found["rule"]).replace('"', ""))
            .collect()
    }
}

/// The variables of an item with these fields.
fn variables(fields: &str) -> Value {
    Campaign::with(&[("equipment.lst", &format!("Cart→{fields}"))]).item(&["Cart"])["variables"].take()
}

#[test]
fn an_unknown_name_sends_the_whole_formula_to_the_fallback() {
    let formula = |text| lorec(&["eval", "formula", "--json", text, "--var", "grit=2"]).json();
    assert_eq!(
        formula("Grit+3*4"),
        json!({"schema_version": 1, "value": 14, "fallback": null, "unknown": [], "needs_character": []})
    );
    assert_eq!(
        formula("Grit+3*4+Typo"),
        json!({"schema_version": 1, "value": 20, "fallback": "`Typo` is not defined", "unknown": ["TYPO"], "needs_character": []})
    );
    assert_eq!(formula("-1/0")["value"], "-Infinity");
    assert_eq!(formula("2(3)")["value"], 23);
    assert_eq!(formula("TL+STR")["needs_character"], json!(["STR", "TL"]));
}

#[test]
fn the_worked_examples() {
    let campaign = Campaign::with(&[]);
    assert_eq!(campaign.problems(&[]), [""; 0]);
    assert_eq!(campaign.item(&["Shoe"])["variables"], json!({"AvailableGadgetSlots": 2}));
    assert_eq!(
        campaign.item(&["VW bug"])["variables"],
        json!({"VehicleSpeed": 60, "VehicleManuver": 4, "VehicleCargo": 120})
    );
    assert_eq!(
        campaign.item(&["MoSaT's Magic Slingshot"])["variables"],
        json!({"MagicItemINT": 10, "MagicItemWIS": 16, "MagicItemCHA": 12})
    );
}

#[test]
fn gadgets_fit_until_the_slots_run_out() {
    let campaign = Campaign::with(&[]);
    let gadgets = ["--add=HIDDEN_PHONE", "--add=HIDDEN_CAMERA", "--add=HIDDEN_COMPASS"];
    for (count, left) in [(1, 1), (2, 0)] {
        assert_eq!(
            campaign.item(&[&["Shoe"], &gadgets[..count]].concat())["variables"]["AvailableGadgetSlots"],
            left
        );
    }
    for args in [[&["item", "Shoe"], &gadgets[..]].concat(), vec!["item", "VW bug", gadgets[0]]] {
        let refused = campaign.eval(&args);
        assert!(
            refused.status == 1 && refused.stderr.contains("fails `PREEQVAR:1,AvailableGadgetSlots>0`"),
            "{}",
            refused.stderr
        );
    }
    assert!(campaign.eval(&["item", "VW bug", "--add=GADGET_SLOTS|11"]).stderr.contains("from 1 to 10"));
}

#[test]
fn a_misspelt_key_is_not_matched_loosely() {
    let campaign = Campaign::with(&[("equipment.lst", "Boot→EQMOD:GADGETSLOTS|2")]);
    assert_eq!(campaign.problems(&[]), ["equipment.lst:5 unresolved-reference"]);
    assert!(lorec_in(campaign.0.path(), &["check"]).stdout.contains("did you mean `GADGET_SLOTS`?"));
    let refused = campaign.eval(&["item", "Boot"]);
    assert!(refused.status == 1 && refused.stderr.contains("did you mean `GADGET_SLOTS`?"));
}

#[test]
fn a_test_of_a_variable_that_nothing_defines_is_reported() {
    let campaign = Campaign::with(&[
        ("equipmods.lst", "Spoiler→PREEQVAR:1,VehicleSped>50\nRack→PREEQVARGT:Cargo,0"),
        ("abilities.lst", "Racer→CATEGORY:FEAT→PREITEM:1,EQVAR=VehicleSped>=50"),
    ]);
    let places = ["abilities.lst:2", "equipmods.lst:12", "equipmods.lst:13"];
    assert_eq!(campaign.problems(&[]), places.map(|place| format!("{place} undefined-variable")));
}

#[test]
fn the_highest_definition_wins() {
    assert_eq!(
        variables("DEFINE:EQVAR|Speed|3→DEFINE:EQVAR|SPEED|7→DEFINE:EQVAR|Speed|5"),
        json!({"Speed": 7})
    );
}

#[test]
fn a_variable_works_in_any_formula_of_its_item_and_nowhere_else() {
    let campaign = Campaign::with(&[
        ("equipmods.lst", "Tuned→COST:VehicleSpeed*2→BONUS:EQM|WEIGHTADD|VehicleCargo"),
        ("abilities.lst", "Racer→CATEGORY:FEAT→BONUS:COMBAT|AC|VehicleSpeed"),
    ]);
    let tuned = campaign.item(&["VW bug", "--add=Tuned"]);
    assert_eq!([&tuned["cost"], &tuned["weight"]], [1920, 1920]);
    assert_eq!(campaign.problems(&[]), ["abilities.lst:2 misplaced-eqvar"]);
}

#[test]
fn bonuses_are_truncated_and_stack_by_type() {
    let amounts = [
        "4.9|TYPE=Armor",
        "2|TYPE=Armor",
        "-1|TYPE=Armor",
        "3|TYPE=Armor.REPLACE",
        "2|TYPE=Armor.REPLACE",
        "1|TYPE.Armor.STACK",
    ];
    let bonuses = |count| {
        amounts[..count].iter().map(|amount| format!("→BONUS:EQVAR|Hull|{amount}")).collect::<String>()
    };
    assert_eq!(variables(&format!("DEFINE:EQVAR|Hull|0{}", bonuses(3))), json!({"Hull": 3}));
    assert_eq!(variables(&format!("DEFINE:EQVAR|Hull|0{}", bonuses(6))), json!({"Hull": 6}));
}

#[test]
fn targets_pick_the_items_and_each_bonus_applies_once() {
    let campaign = Campaign::with(&[
        (
            "equipment.lst",
            "Beacon→DEFINE:EQVAR|VehicleSpeed|0→BONUS:EQVAR|VehicleSpeed|TYPE.Vehicle,vw bug|1→BONUS:EQVAR|VehicleSpeed|GLOBAL|2\
             →BONUS:EQVAR|VehicleSpeed|4→BONUS:EQVAR|AvailableGadgetSlots|EQMODTYPE.Gadget|8",
        ),
        ("abilities.lst", "Idler→CATEGORY:FEAT→BONUS:EQVAR|VehicleSpeed|100"),
        ("pc.toml", "abilities = ['Tinkerer', 'Idler']\nitems = [{key = 'Beacon'}]"),
    ]);
    assert_eq!(campaign.item(&["VW bug"])["variables"]["VehicleSpeed"], 60 + 1 + 2 + 10);
    assert_eq!(campaign.item(&["Beacon"])["variables"], json!({"VehicleSpeed": 2 + 4}));
    assert_eq!(campaign.item(&["Shoe"])["variables"], json!({"AvailableGadgetSlots": 2}));
    assert_eq!(
        campaign.item(&["Shoe", "--add=HIDDEN_PHONE"])["variables"],
        json!({"AvailableGadgetSlots": 1 + 8})
    );
    assert_eq!(campaign.problems(&[]), ["abilities.lst:2 idle-eqvar-bonus"]);
}

#[test]
fn all_six_tests_compare_a_defined_variable_and_fail_on_an_undefined_one() {
    let tests = ["EQ", "NEQ", "GT", "GTEQ", "LT", "LTEQ"]
        .map(|word| format!("→SPROP:{word}|PREEQVAR{word}:Speed,0"))
        .concat();
    let items = format!(
        "Sled→DEFINE:EQVAR|Speed|0{tests}\nCart→DEFINE:EQVAR|Speed|5{tests}\nRock{tests}→SPROP:none|!PREEQVAREQ:Speed,0"
    );
    let campaign = Campaign::with(&[("equipment.lst", &items)]);
    assert_eq!(campaign.item(&["Sled"])["properties"], json!(["EQ", "GTEQ", "LTEQ"]));
    assert_eq!(campaign.item(&["Cart"])["properties"], json!(["NEQ", "GT", "GTEQ"]));
    assert_eq!(campaign.item(&["Rock"])["properties"], json!(["none"]));
    assert_eq!(
        variables(
            "DEFINE:EQVAR|A|1→DEFINE:EQVAR|B|0→BONUS:EQVAR|B|2|PREEQVAR:2,A>0,A!=2→BONUS:EQVAR|B|4|PREEQVARGT:A,1"
        ),
        json!({"A": 1, "B": 2})
    );
}

const SPY: (&str, &str) = ("pc.toml", include_str!("../../docs/spy.toml"));

#[test]
fn other_objects_test_owned_and_equipped_items() {
    let campaign = Campaign::with(&[SPY]);
    for (prerequisite, expected) in [
        ("PREITEM:1,EQVAR=VehicleSpeed=>70", "true"),
        ("PREITEM:1,EQVAR=VehicleSpeed>70", "false"),
        ("PREEQUIP:1,EQVAR=VehicleSpeed>0", "false"),
        ("PREEQUIP:1,EQVAR=AvailableGadgetSlots=1", "true"),
    ] {
        assert_eq!(campaign.eval(&["prerequisite", prerequisite]).stdout.trim(), expected, "{prerequisite}");
    }
    assert_eq!(campaign.eval(&["prerequisite", "PRERACE:1,Elf"]).status, 1);
    let undefined = campaign.eval(&["prerequisite", "PREITEM:1,EQVAR=Speed<120"]);
    assert_eq!((undefined.status, undefined.stdout.as_str()), (1, ""));
}

#[test]
fn tokens_print_values_and_conditions() {
    let sheet = "a|b |EQ.1.EQVAR.VehicleCargo| |IFF(EQ.0.HASEQVAR.Speed:Y)|fast|ELSE|[|EQ.0.EQVAR.Speed|]|ENDIF| |NAME|\n";
    let campaign = Campaign::with(&[SPY, ("sheet.txt", sheet)]);
    for (token, expected) in [
        ("EQ.1.EQVAR.VehicleSpeed", "70"),
        ("EQ.1.HASEQVAR.Speed", "N"),
        ("IIF(EQ.1.HASEQVAR.VehicleSpeed:Y)", "true"),
    ] {
        assert_eq!(campaign.eval(&["token", token]).stdout.trim(), expected);
    }
    let filled = campaign.eval(&["token", "--template", "sheet.txt"]);
    assert_eq!(filled.stdout, "a|b 120 [] |NAME|\n");
    assert!(filled.stderr.contains("spelt `IIF`"));
    assert_eq!(campaign.eval(&["token", "EQ.2.EQVAR.Speed"]).status, 1);
}

#[test]
fn faults_of_an_item_are_found_by_checking() {
    let items = "Boot→EQMOD:GADGET_SLOTS|11\nSock→EQMOD:ITEM_INT|10\nHat→PREEQVAREQ:VehicleSpeed,1\nCap→BONUS:EQVAR|VehicleSpeed|1\n\
                 Ring→DEFINE:EQVAR|A|B→DEFINE:EQVAR|B|A";
    let campaign = Campaign::with(&[("equipment.lst", items)]);
    let rules =
        ["unqualified-eqmod", "unqualified-eqmod", "misplaced-eqvar", "idle-eqvar-bonus", "eqvar-cycle"];
    assert_eq!(
        campaign.problems(&[]),
        rules.iter().zip(5..).map(|(rule, line)| format!("equipment.lst:{line} {rule}")).collect::<Vec<_>>()
    );
    assert!(campaign.eval(&["item", "Ring"]).stderr.contains("depends on itself"));
}

#[test]
fn stock_pcgen_refuses_each_use_and_otherwise_one_note_is_given() {
    let campaign = Campaign::with(&[]);
    assert_eq!(diagnostics(campaign.0.path(), &[]).len(), 1);
    let refused = campaign.problems(&["--stock-pcgen"]);
    assert!(
        refused.len() == 25 && refused.iter().all(|line| line.ends_with("eqvar-extension")),
        "{refused:?}"
    );
}

#[test]
fn cost_and_weight_follow_the_modifiers() {
    let campaign = Campaign::with(&[
        (
            "equipmods.lst",
            "Keen→PLUS:1→BONUS:ITEMCOST|TYPE=Weapon|2000*PLUSTOTAL*PLUSTOTAL→BONUS:ITEMCOST|TYPE=Armor|7→COSTPRE:300\n\
             Light→TYPE:BaseMaterial→COST:WT*10+WT→BONUS:EQM|WEIGHTMULT|0.5\nGlow→ITYPE:Magic→COST:100+TL",
        ),
        ("equipment.lst", "Sword→TYPE:Weapon→COST:15→WT:4→EQMOD:Keen\nLamp→COST:1→EQMOD:Glow"),
    ]);
    assert_eq!(campaign.item(&["Sword"])["cost"], 2315);
    let light = campaign.item(&["Sword", "--add=Light"]);
    assert_eq!([&light["cost"], &light["weight"]], [2315 + 40, 2]);
    let lamp = campaign.item(&["Lamp"]);
    assert_eq!([&lamp["cost"], &lamp["needs_character"]], [&json!(1 + 2 * 100), &json!(["TL"])]);
}

#[test]
fn an_ability_is_tested_by_its_category_and_its_choice() {
    let campaign = Campaign::with(&[
        ("gadgets.pcc", "\nABILITY:more.lst\n"),
        (
            "more.lst",
            "Climb→CATEGORY:FEAT\nClimb→CATEGORY:Trick\nFocus→CATEGORY:FEAT→MULT:YES→CHOOSE:STRING|Ice|Rock\n",
        ),
        ("pc.toml", "abilities = ['CATEGORY=FEAT|Climb', 'Focus (Ice)']\n"),
    ]);
    for (items, expected) in [
        ("FEAT,Climb", "true"),
        ("Trick,Climb", "false"),
        ("FEAT,Focus (Ice)", "true"),
        ("FEAT,Focus (Rock)", "false"),
    ] {
        let output = campaign.eval(&["prerequisite", &format!("PREABILITY:1,CATEGORY={items}")]);
        assert_eq!(output.stdout.trim(), expected, "{items}: {}", output.stderr);
    }
}

#[test]
fn a_test_of_an_items_variable_needs_the_item() {
    let campaign = Campaign::with(&[SPY]);
    let refused = campaign.eval(&["prerequisite", "PREEQVAREQ:VehicleSpeed,70"]);
    assert_eq!((refused.status, refused.stdout.as_str()), (1, ""));
    assert!(refused.stderr.contains("--item"), "{}", refused.stderr);
    let tested = campaign.eval(&["prerequisite", "PREEQVARGT:VehicleSpeed,1", "--item", "VW bug"]);
    assert_eq!(tested.stdout.trim(), "true", "{}", tested.stderr);
}

#[test]
fn an_item_whose_cost_pcgen_drops_has_no_total() {
    let output = Campaign::with(&[("equipment.lst", "Oar→COST:1O\n")]).eval(&["item", "Oar"]);
    assert_eq!(output.status, 1);
    assert!(output.stderr.contains("1O") && !output.stdout.contains("cost = 0"), "{}", output.stdout);
}
