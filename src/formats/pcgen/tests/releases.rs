//! Old syntax, and data for older versions of PCGen.

use super::{BOOK, check_book, installation};
use crate::Project;
use crate::diagnostic::Safety;
use crate::formats::pcgen::Options;
use crate::formats::pcgen::ir::release::TargetRelease;

/// The file once its fixes are made, if any was.
fn fixed(files: &[(&str, &str)], most: Safety) -> Option<String> {
    let installation = installation(files);
    let fixed = Project::new(&installation, [BOOK]).fix(most, |report| Vec::from_iter(report.diagnostics()));
    Some(fixed.unwrap().changes.first()?.text.replace('\t', "→"))
}

#[test]
fn a_removed_form_names_its_release_and_is_rewritten() {
    for (old, release, new) in [
        ("SA:Warm", "5.16", "SAB:Warm"),
        ("LANGAUTO:ALL", "6.02", "AUTO:LANG|ALL"),
        ("BONUS:COMBAT|BAB|1|TYPE=Base", "6.08", "BONUS:COMBAT|BASEAB|1|TYPE=Base"),
        ("BONUS:CHECKS|ALL|2", "6.08", "BONUS:SAVE|ALL|2"),
        ("BONUS:CHECKS|ALL|2|PREAPPLY:PC|TYPE=Luck", "6.06", "TEMPBONUS:PC|SAVE|ALL|2|TYPE=Luck"),
        ("BONUS:WEAPON|TOHIT|1|PREAPPLY:Weapon", "6.06", "TEMPBONUS:EQ|Weapon|WEAPON|TOHIT|1"),
        ("DEFINE:LOCK.STR|10", "6.06", "DEFINESTAT:NONSTAT|STR"),
        ("DEFINE:LOCK.STR|3", "6.06", "DEFINESTAT:LOCK|STR|3"),
        ("DEFINE:UNLOCK.STR", "6.06", "DEFINESTAT:STAT|STR"),
        ("QUALIFY:FEAT|Steady Hand", "6.06", "QUALIFY:ABILITY=FEAT|Steady Hand"),
        ("CHOOSE:NUMCHOICES=2|SKILLSNAMEDTOCSKILL|ALL", "6.02", "CHOOSE:NUMCHOICES=2|SKILL|ALL→CSKILL:LIST"),
        ("CHOOSE:PROFICIENCY|WEAPON|UNIQUE|ALL", "6.02", "CHOOSE:WEAPONPROFICIENCY|!PC[ALL]"),
        ("AUTO:WEAPONPROF|ALL[PRELEVEL:MIN=2]", "6.02", "AUTO:WEAPONPROF|ALL|PRELEVEL:MIN=2"),
    ] {
        let files = [("template.lst", &*format!("Damp→{old}"))];
        let found = check_book(&files);
        assert!(
            found[0].message().starts_with(&format!("PCGen {release} removed ")),
            "{}",
            found[0].message()
        );
        assert_eq!(fixed(&files, Safety::Safe), Some(format!("Damp→{new}")), "{old}");
    }
}

#[test]
fn a_form_that_needs_its_author_says_what_to_write_and_has_no_fix() {
    let files = [("template.lst", "Damp→CHOOSE:WEAPONPROFS|LIST")];
    assert!(check_book(&files)[0].message().contains("use `CHOOSE:WEAPONPROFICIENCY|…`"));
    assert_eq!(fixed(&files, Safety::Unsafe), None);
}

#[test]
fn a_tag_that_only_begins_like_a_removed_one_is_unknown() {
    assert_eq!(check_book(&[("template.lst", "Damp→SALTY:Yes")])[0].message(), "unknown tag `SALTY`");
}

#[test]
fn a_deprecated_form_names_its_release_and_is_rewritten() {
    for (old, new) in [
        ("CHOOSE:NUMBER|MIN=1|MAX=3|TITLE=Depth", "TEMPVALUE:MIN=1|MAX=3|TITLE=Depth"),
        ("CHOOSE:LANGAUTO|ALL", "CHOOSE:LANG|ALL→AUTO:LANG|%LIST"),
        ("VFEAT:Steady Hand", "ABILITY:FEAT|VIRTUAL|Steady Hand"),
    ] {
        let files = [("template.lst", &*format!("Damp→{old}"))];
        assert!(check_book(&files)[0].message().contains("deprecated since PCGen 6.06"), "{old}");
        assert_eq!(fixed(&files, Safety::Safe), Some(format!("Damp→{new}")), "{old}");
    }
}

#[test]
fn the_old_way_to_ask_for_a_number_is_no_chooser() {
    let found = check_book(&[("ability.lst", "Dive→CATEGORY:FEAT→CHOOSE:NUMBER|MIN=1|MAX=3|TITLE=Depth")]);
    assert_eq!(Vec::from_iter(found.iter().map(|found| found.rule())), ["deprecated-syntax"]);
}

#[test]
fn a_starting_value_becomes_a_bonus_safely_only_if_it_is_the_only_one() {
    let lone = [("template.lst", "Damp→DEFINE:Drip|3")];
    assert_eq!(fixed(&lone, Safety::Safe).unwrap(), "Damp→DEFINE:Drip|0→BONUS:VAR|Drip|3");
    let two = [("template.lst", "Damp→DEFINE:Drip|3\nWet→DEFINE:Drip|5")];
    assert_eq!(fixed(&two, Safety::Safe), None);
    assert!(fixed(&two, Safety::Unsafe).unwrap().ends_with("Wet→DEFINE:Drip|0→BONUS:VAR|Drip|5|TYPE=Start"));
    assert_eq!(fixed(&[("template.lst", "Damp→DEFINE:Drip|TL/2")], Safety::Safe), None);
}

#[test]
fn a_key_that_the_game_mode_renews_is_replaced() {
    let mut files = installation(&[("template.lst", "Damp→ABILITY:FEAT|AUTOMATIC|Calm Grip")]);
    let lines = "ABILITY:FEAT|Calm Grip\tNEWKEY:Firm Grip\tMAXVER:6.02.00\n\
                 ABILITY:FEAT|Firm Grip\tNEWKEY:Steady Hand\tMAXVER:6.04.00\n";
    files.insert("system/gameModes/Fenland/migration.lst", lines);
    let project = Project::new(&files, [BOOK]);
    let report = project.check().unwrap();
    assert!(
        report.diagnostics().iter().any(|found| found.message().ends_with("renames it to `Steady Hand`"))
    );
    assert_eq!(project.apply_fixes(Safety::Safe, |_| true).unwrap().count(), 0);
    let fixed = project.fix(Safety::Unsafe, |report| Vec::from_iter(report.diagnostics())).unwrap();
    assert_eq!(fixed.changes[0].text, "Damp\tABILITY:FEAT|AUTOMATIC|Steady Hand");
}

#[test]
fn a_version_takes_what_it_has_and_refuses_what_it_lacks() {
    let files = installation(&[("template.lst", "Damp→BONUS:CHECKS|ALL|2→GROUP:Wet→LANGAUTO:ALL")]);
    let verdicts = |version| {
        let mut project = Project::new(&files, [BOOK]);
        project.options_mut().edit(|options: &mut Options| options.version = Some(version));
        let report = project.check().unwrap();
        let found = report.diagnostics().iter().filter(|found| found.rule() != "pulled-in");
        Vec::from_iter(found.map(|found| format!("{} {}", found.severity().word(), found.rule())))
    };
    assert_eq!(
        verdicts(TargetRelease::V6_06),
        ["warning deprecated-syntax", "error newer-tag", "error unknown-tag"]
    );
    assert_eq!(verdicts(TargetRelease::V6_08), ["error bad-value", "error unknown-tag"]);
}

#[test]
fn a_fix_that_would_add_an_error_does_not_hold_back_the_others_on_its_line() {
    let files = [("template.lst", "Damp→SA:Warm→LANGAUTO:Unheard→BONUS:CHECKS|ALL|2")];
    assert_eq!(fixed(&files, Safety::Safe).unwrap(), "Damp→SAB:Warm→LANGAUTO:Unheard→BONUS:SAVE|ALL|2");
}
