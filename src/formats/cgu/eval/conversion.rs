//! Moving a character between CGU's layout and the manual's, which keep classes and hit points differently.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::diagnostic::Quoted;
use crate::format::Refusal;
use crate::formats::cgu::ir::character::{
    Character, DUAL_CLASS, Person, PlayState, SINGLE_CLASS, divide_as_basic,
};
use crate::formats::cgu::ir::ids::{ClassId, SingleClass};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::link::{References, components};
use crate::formats::cgu::syntax::fields::CURRENT_HIT_POINTS;

/// The next three are what the real records hold.
const UNARMORED: i32 = 10;
const USUAL_MOVEMENT: i32 = 12;
const NOT_IN_FRP: u8 = b'N';

impl Character {
    /// Keeps the maximum hit points where CGU's rules allow it. `remarks` gets a line for whatever is not kept.
    pub fn convert(
        &mut self,
        to_cgu_layout: bool,
        tables: Option<&Tables>,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        if to_cgu_layout == self.has_cgu_layout() {
            return Ok(());
        }
        let references = References::of(self, tables);
        let count = references.singles().len();
        let before = self.maximum_hit_points(count);
        if to_cgu_layout {
            self.enter_cgu_layout(&references, tables, remarks)?;
        } else {
            self.leave_cgu_layout(&references, remarks);
        }
        if let (Some(before), Some(now)) = (before, self.maximum_hit_points(count))
            && before != now
        {
            let name = Quoted(&self.person.name);
            remarks.push(format!("{name} had {before} hit points, and CGU counts {now} of them"));
        }
        Ok(())
    }

    fn enter_cgu_layout(
        &mut self,
        references: &References,
        tables: Option<&Tables>,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let singles = references.singles();
        self.store_classes_as_cgu(&singles, references.whole_class, tables)?;
        self.career.play = Some(PlayState::default());
        let divisor = self.hit_point_divisor(singles.len());
        for points in self.career.hit_points.iter_mut().flatten() {
            *points = points.saturating_mul(divisor);
        }
        let maximum = self.maximum_hit_points(singles.len()).unwrap_or(0);
        self.career.play = Some(PlayState {
            experience_percentages: even_percentages(divisor),
            current_hit_points: maximum.min(*CURRENT_HIT_POINTS.end()),
            armor_class: UNARMORED,
            movement: USUAL_MOVEMENT,
            ..PlayState::default()
        });
        self.person.attack_modes = modes(references, List::Attacks);
        self.person.defence_modes = modes(references, List::Defences);
        (self.career.frp, self.career.unused) = (NOT_IN_FRP.into(), 0);
        let spellbook = std::mem::take(&mut self.career.spellbook);
        if !matches!(&*spellbook, "" | "N") {
            let (name, mark) = (Quoted(&self.person.name), Quoted(&spellbook));
            remarks
                .push(format!("{name} loses the spellbook mark {mark}, because CGU's own mark is not known"));
        }
        Ok(())
    }

    /// A multi-class becomes its own number, with its classes in that number's order, and a bard becomes
    /// single-classed. `named` is the multi-class if it is known already.
    pub(super) fn store_classes_as_cgu(
        &mut self,
        singles: &[(usize, SingleClass)],
        named: Option<ClassId>,
        tables: Option<&Tables>,
    ) -> Result<(), Refusal> {
        let refuse = |person: &Person, reason: &str| {
            let names: Vec<String> =
                singles.iter().map(|(_, class)| List::Classes.name(class.number(), tables)).collect();
            Err(Refusal(format!(
                "CGU cannot store {} as {}: {reason}",
                Quoted(&person.name),
                Quoted(&names.join("/"))
            )))
        };
        if self.is_dual_class() {
            if self.person.is_bard() {
                self.career.class_type = SINGLE_CLASS.into();
            } else if singles.len() > 2 {
                return refuse(&self.person, "only a bard has two former classes");
            }
        }
        if !self.is_multi_class() {
            return Ok(());
        }
        let order_of = |class: ClassId| -> Option<Vec<usize>> {
            let parts = components(class, tables).into_iter().filter(|&number| number != 0);
            let position = |number| singles.iter().find(|(_, own)| own.number() == number).map(|&(at, _)| at);
            let order: Vec<usize> = parts.map(position).collect::<Option<_>>()?;
            (class.single().is_none() && order.len() == singles.len()).then_some(order)
        };
        let Some((class, order)) =
            named.into_iter().chain(ClassId::all()).find_map(|class| Some((class, order_of(class)?)))
        else {
            return refuse(&self.person, "no multi-class in the tables is made of these classes");
        };
        let before = self.clone();
        self.person.classes = [class.number(), 0, 0];
        for (position, was_at) in order.into_iter().enumerate() {
            self.person.levels[position] = before.person.levels[was_at];
            self.career.experience[position] = before.career.experience[was_at];
            self.career.hit_points[position].clone_from(&before.career.hit_points[was_at]);
        }
        Ok(())
    }

    fn leave_cgu_layout(&mut self, references: &References, remarks: &mut Vec<String>) {
        let singles = references.singles();
        if let Some(counted) = self.counted_levels() {
            self.divide_hit_points(counted, self.hit_point_divisor(singles.len()));
        }
        if self.is_dual_class() {
            self.career.class_type = DUAL_CLASS.into();
        }
        let levels = std::mem::take(&mut self.person.levels);
        self.person.classes = [0; 3];
        for (position, class) in singles {
            self.person.classes[position] = class.number();
            self.person.levels[position] = levels[position];
        }
        (self.career.frp, self.career.unused, self.career.play) = (0, 0, None);
        self.career.spellbook = "N".into();
        remarks.push(format!(
            "{} loses armor class, movement, current hit points and experience percentages, for which this \
             layout has no place",
            Quoted(&self.person.name)
        ));
    }

    /// Leaves entries whose plain sum is the maximum. Rounding the running sum loses no point.
    fn divide_hit_points(&mut self, counted: [Range<usize>; 3], divisor: i32) {
        let (mut sum, mut given) = (0, 0);
        for (list, counted) in self.career.hit_points.iter_mut().zip(counted) {
            for (index, points) in list.iter_mut().enumerate() {
                if counted.contains(&index) {
                    sum += *points;
                }
                *points = divide_as_basic(sum, divisor) - given;
                given += *points;
            }
        }
    }
}

/// They add up to 100, so that no experience is lost.
pub(super) fn even_percentages(classes: i32) -> [i32; 3] {
    match classes {
        2 => [50, 50, 0],
        3 => [34, 33, 33],
        _ => [100, 0, 0],
    }
}

/// In the order that flags give them.
fn modes(references: &References, list: List) -> [i32; 5] {
    let numbers: BTreeSet<i32> =
        references.all.iter().filter(|own| own.list == list).map(|own| own.number).collect();
    let mut modes = [0; 5];
    for (mode, number) in modes.iter_mut().zip(numbers) {
        *mode = number;
    }
    modes
}
