//! Keeps the targets working, and replays what they have found.

use super::{Target, activities};

#[test]
fn each_target_accepts_its_first_file_in_every_activity() {
    for name in Target::NAMES {
        let target = Target::named(name);
        target.seeds().iter().take(activities::ALL.len()).for_each(|seed| target.run(seed));
    }
    assert!(Target::dictionary().contains(&"COST:".to_owned()));
}
