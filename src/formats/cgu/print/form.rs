//! CGU's Print Character: a sheet written into the blanks of the form in `DATA.CGU`.
//!
//! The form has labels and no placeholders. One that is laid out like CGU's own is filled by position, whatever its
//! labels say, and any other by its labels. Nothing on the form is overwritten and no value is cut short: what has no
//! room follows the form.

use foldhash::HashMap;

use crate::formats::cgu::ir::ids::Ability;
use crate::formats::cgu::ir::rows::FORM_WIDTH;
use crate::formats::cgu::link::names::{STOCK_COINS, plain};
use crate::formats::cgu::print::sheet::Sheet;
use crate::ir::Text;

/// CGU prints no more, for lack of room.
const LEVELS_PRINTED: usize = 20;
const LEFT: usize = 4;
const RIGHT: usize = 40;
const ABILITY_LABELS: [&str; 7] =
    ["Strength", "Intelligence", "Wisdom", "Dexterity", "Constitution", "Charisma", "Comeliness"];

/// A line and a column, both from 1.
type Position = (usize, usize);

/// Where an item goes on CGU's own form.
enum Place {
    /// Each value follows the label that begins at its position.
    After(Vec<Position>),
    /// The value ends before the label that begins here.
    Before(Position),
    /// The values run downwards from here.
    Column(Position),
    /// The form has no label for it, so this caption comes first.
    Captioned(Position, String),
}

struct Item {
    /// What another form may call it, separated by `|`. The first is used below the form.
    labels: String,
    place: Place,
    values: Vec<String>,
}

pub(crate) fn fill(form: &[Text], sheet: &Sheet) -> Vec<String> {
    let (blank, items) = (Page::of(form), items(sheet));
    let is_like_cgus = items.iter().all(|item| blank.has_labels_of(&item.place));
    let label_ends = blank.label_ends();
    let (mut page, mut left_over) = (blank.clone(), Vec::new());
    for item in items.iter().filter(|item| item.values.iter().any(|value| !value.is_empty())) {
        let joined = item.values.join(", ");
        let mut writings = Vec::new();
        if is_like_cgus {
            writings = blank.arrange(item);
        } else if let Some(&(line, end)) = item.labels.split('|').find_map(|own| label_ends.get(&plain(own)))
        {
            writings.push(((line, end + 2), joined.clone()));
        }
        if !writings.is_empty() && writings.iter().all(|(position, text)| page.has_room(*position, text)) {
            for (position, text) in writings {
                page.write(position, &text);
            }
        } else {
            let label = item.labels.split('|').next().unwrap_or_default();
            left_over.push(format!("{label}: {}", joined.trim_start()));
        }
    }
    page.lines.iter().map(String::from_iter).chain(left_over).collect()
}

fn items(sheet: &Sheet) -> Vec<Item> {
    let person = sheet.person;
    let number = |number: Option<i32>| number.map(|number| number.to_string()).unwrap_or_default();
    let psionics = sheet.psionics.as_ref();
    let mut items = Vec::new();
    let mut add = |labels: &str, place, values| items.push(Item { labels: labels.to_owned(), place, values });
    for (labels, position, value) in [
        ("Name|Character name", (4, LEFT), sheet.name.to_owned()),
        ("Player|Player name", (4, RIGHT), sheet.player.to_owned()),
        ("Race", (6, LEFT), sheet.race.clone()),
        ("Sex", (6, RIGHT), sheet.sex.to_uppercase()),
        ("Class", (7, LEFT), sheet.class.clone()),
        ("Skill|Trade", (7, RIGHT), sheet.skill.clone()),
        ("Level", (8, LEFT), sheet.levels()),
        ("Age", (8, RIGHT), sheet.age.to_string()),
        ("Alignment", (9, LEFT), sheet.alignment.clone()),
        ("Status", (9, RIGHT), sheet.status.clone()),
        ("Home", (10, RIGHT), sheet.home.unwrap_or_default().to_owned()),
        ("Weight", (11, LEFT), person.weight.to_string()),
        ("Movement|Move", (11, RIGHT), number(sheet.movement)),
        ("Encumbrance|Encumberance|Load", (11, 57), number(sheet.encumbrance)),
        ("God|Deity", (12, LEFT), sheet.god.unwrap_or_default().to_owned()),
        ("Armor class|Armour class", (12, RIGHT), number(sheet.armor_class)),
        ("Maximum hit points|Hit points, total|Hit points", (18, LEFT), number(sheet.hit_points)),
        ("Current hit points", (19, LEFT), number(sheet.current_hit_points)),
        ("Psionic strength|Maximum psionic ability", (24, RIGHT), number(psionics.map(|own| own.strength))),
    ] {
        add(labels, Place::After(vec![position]), vec![value]);
    }
    let height = vec![person.height_feet.to_string(), person.height_inches.to_string()];
    add("Height in feet and inches|Height|Heigth", Place::After(vec![(10, LEFT), (10, 15)]), height);
    for ability in Ability::all() {
        let labels = format!("{}|{}", ABILITY_LABELS[ability], ability.short());
        add(&labels, Place::Before((21 + ability.index(), 12)), vec![sheet.score(ability)]);
    }
    for (index, class) in sheet.classes.iter().enumerate() {
        let (nth, name) = (index + 1, &class.name);
        let points = class.hit_points.unwrap_or_default().iter().take(LEVELS_PRINTED);
        let row: Vec<String> = points.map(|points| format!("{points:2}")).collect();
        let place = Place::Captioned((15 + index, LEFT), format!("{name:12}"));
        add(&format!("Hit points, class {nth}|Class {nth}"), place, vec![row.join(" ")]);
        let place = Place::Captioned((42 + index, RIGHT + 2), format!("{name:12}"));
        add(&format!("Experience, class {nth}"), place, vec![number(class.experience)]);
    }
    let waiting = number(sheet.new_experience.filter(|&points| points != 0));
    let place = Place::Captioned((45, RIGHT + 2), format!("{:12}", "NEW"));
    add("New experience|Not yet shared out", place, vec![waiting]);
    for (index, (name, count)) in sheet.purse().into_iter().enumerate() {
        let place = Place::Captioned((41 + index, LEFT), format!("{name:12}"));
        add(&format!("{name}|{}", STOCK_COINS[index]), place, vec![count.to_string()]);
    }
    if let Some(psionics) = psionics {
        for (labels, position, names) in [
            ("Minor disciplines", (27, RIGHT + 2), psionics.minor_disciplines.clone()),
            ("Major disciplines", (31, 9), psionics.major_disciplines.clone()),
            ("Attack modes", (35, 9), psionics.attack_modes.clone().unwrap_or_default()),
            (
                "Defence modes|Defense modes",
                (35, RIGHT + 2),
                psionics.defence_modes.clone().unwrap_or_default(),
            ),
        ] {
            add(labels, Place::Column(position), names);
        }
    }
    items
}

#[derive(Clone)]
struct Page {
    lines: Vec<Vec<char>>,
}

impl Page {
    fn of(form: &[Text]) -> Self {
        let unquoted: Option<Vec<&str>> =
            form.iter().map(|line| line.strip_prefix('"')?.strip_suffix('"')).collect();
        let lines = unquoted.unwrap_or_else(|| form.iter().map(|line| &**line).collect());
        Self { lines: lines.iter().map(|line| format!("{line:FORM_WIDTH$}").chars().collect()).collect() }
    }

    /// `None` off the page.
    fn at(&self, (line, column): Position) -> Option<char> {
        self.lines.get(line.checked_sub(1)?)?.get(column.checked_sub(1)?).copied()
    }

    fn is_blank(&self, position: Position) -> bool {
        self.at(position).is_none_or(|found| found == ' ')
    }

    fn has_labels_of(&self, place: &Place) -> bool {
        let begins_word =
            |&(line, column): &Position| self.is_blank((line, column - 1)) && !self.is_blank((line, column));
        match place {
            Place::After(positions) => positions.iter().all(begins_word),
            Place::Before(position) => begins_word(position),
            Place::Column(_) | Place::Captioned(..) => true,
        }
    }

    /// Each label that ends in a colon, without its remark in brackets, and where that colon is.
    fn label_ends(&self) -> HashMap<String, Position> {
        let mut ends = HashMap::default();
        for (line, characters) in (1..).zip(&self.lines) {
            let mut end = 0;
            for part in
                characters.split_inclusive(|&found| found == ':').filter(|part| part.ends_with(&[':']))
            {
                end += part.len();
                let text = String::from_iter(part);
                let label =
                    text.rsplit("  ").next().unwrap_or_default().split('(').next().unwrap_or_default();
                ends.entry(plain(label)).or_insert((line, end));
            }
        }
        ends
    }

    /// What to write for an item on a form like CGU's own, and where.
    fn arrange(&self, item: &Item) -> Vec<(Position, String)> {
        let mut writings = Vec::new();
        for (index, value) in item.values.iter().enumerate() {
            writings.push(match &item.place {
                Place::After(positions) => {
                    // A label runs up to the first two blanks.
                    let (line, mut column) = positions[index];
                    while !self.is_blank((line, column)) || !self.is_blank((line, column + 1)) {
                        column += 1;
                    }
                    ((line, column + 1), value.clone())
                }
                Place::Before((line, column)) => {
                    ((*line, column.saturating_sub(value.len() + 1)), value.clone())
                }
                Place::Column((line, column)) => ((line + index, *column), value.clone()),
                Place::Captioned(position, caption) => (*position, format!("{caption} {value}")),
            });
        }
        writings
    }

    /// With a blank on either side.
    fn has_room(&self, (line, column): Position, text: &str) -> bool {
        let end = column + text.chars().count();
        (column..end).all(|column| self.at((line, column)) == Some(' '))
            && self.is_blank((line, column.saturating_sub(1)))
            && self.is_blank((line, end))
    }

    fn write(&mut self, (line, column): Position, text: &str) {
        for (place, character) in self.lines[line - 1][column - 1..].iter_mut().zip(text.chars()) {
            *place = character;
        }
    }
}
