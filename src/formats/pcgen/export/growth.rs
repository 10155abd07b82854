//! A number that grows with caster level, as the books put it: `1 round/level`, or `1d6/level (maximum 10d6)`.
//!
//! Authors spell one progression in many ways, so it is recognised by its values and not by its form.

/// Enough to reach every limit that the books have.
pub(super) const LEVELS: i32 = 60;
const MOST_LEVELS_IN_A_STEP: i32 = 6;

/// Each in the plural, and then in the singular.
const UNITS: &[(&str, &str)] = &[
    ("rounds", "round"),
    ("minutes", "minute"),
    ("min.", "min."),
    ("hours", "hour"),
    ("days", "day"),
    ("weeks", "week"),
    ("months", "month"),
    ("years", "year"),
    ("cu. ft.", "cu. ft."),
    ("cu. ft", "cu. ft"),
    ("cubic feet", "cubic foot"),
    ("sq. ft.", "sq. ft."),
    ("sq. ft", "sq. ft"),
    ("square feet", "square foot"),
    ("ft.", "ft."),
    ("ft", "ft"),
    ("feet", "foot"),
    ("miles", "mile"),
    ("lbs.", "lb."),
    ("lb.", "lb."),
    ("lbs", "lb"),
    ("pounds", "pound"),
    ("gallons", "gallon"),
    ("creatures", "creature"),
    ("willing creatures", "willing creature"),
    ("living creatures", "living creature"),
    ("willing living creatures", "willing living creature"),
    ("secondary targets", "secondary target"),
    ("objects", "object"),
    ("targets", "target"),
    ("subjects", "subject"),
    ("allies", "ally"),
    ("animals", "animal"),
    ("points", "point"),
    ("HD", "HD"),
];

/// `base`, and `step` more for every so many levels.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Growth {
    base: i32,
    step: i32,
    levels: i32,
    minimum: Option<i32>,
    maximum: Option<i32>,
}

impl Growth {
    /// `values` are those at caster level 1 and up. `None` if they follow no such rule.
    pub fn of(values: &[i32]) -> Option<Self> {
        let (&first, &last) = values.first().zip(values.last())?;
        let has_limit =
            values.iter().rev().take(2 * MOST_LEVELS_IN_A_STEP as usize).all(|&value| value == last);
        let rise = values
            .iter()
            .zip(values.iter().skip(1))
            .map(|(a, b)| b.saturating_sub(*a))
            .find(|&rise| rise > 0)?;
        for levels in 1..=MOST_LEVELS_IN_A_STEP {
            // `CASTERLEVEL/2*5` rises by halves of a step, where `floor(CASTERLEVEL/2)*5` waits for whole ones.
            let smooth = values.get(levels as usize)?.saturating_sub(first);
            for (step, is_smooth) in [(rise, false), (smooth, true)] {
                let gain = |level: i32| {
                    let (level, levels, step) = (i64::from(level), i64::from(levels), i64::from(step));
                    if is_smooth { level * step / levels } else { level / levels * step }
                };
                for (base, minimum) in [(i64::from(first) - gain(1), None), (0, Some(first))] {
                    let maximum = has_limit.then_some(last);
                    let bounds = minimum.map_or(i64::MIN, i64::from)..=maximum.map_or(i64::MAX, i64::from);
                    let expected = |level| (base + gain(level)).max(*bounds.start()).min(*bounds.end());
                    if step > 0
                        && base >= 0
                        && values.iter().zip(1..).all(|(&value, level)| i64::from(value) == expected(level))
                    {
                        return Some(Self { base: base.try_into().ok()?, step, levels, minimum, maximum });
                    }
                }
            }
        }
        None
    }

    /// The words for it, and what is left of `after`, from which it takes its unit or its die. `None` if a reader
    /// could not tell what the number counts.
    pub fn words<'t>(&self, before: &str, after: &'t str) -> Option<(String, &'t str)> {
        let sides =
            after.strip_prefix('d').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        if sides > 0 {
            let (die, rest) = after.split_at(sides + 1);
            return Some((self.counting(&|number| format!("{number}{die}")), rest));
        }
        let spaced = after.trim_start();
        for &(plural, singular) in UNITS {
            for spelling in [plural, singular] {
                if let Some(rest) = spaced.strip_prefix(spelling)
                    && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-')
                {
                    let amount = |number| format!("{number} {}", if number == 1 { singular } else { plural });
                    return Some((self.counting(&amount), rest));
                }
            }
        }
        let is_added = before.trim_end().ends_with('+');
        is_added.then(|| (self.counting(&|number| number.to_string()), after))
    }

    fn counting(&self, amount: &dyn Fn(i32) -> String) -> String {
        let mut words = if self.base > 0 { format!("{} + ", amount(self.base)) } else { String::new() };
        words += &amount(self.step);
        words += &if self.levels == 1 { "/level".to_owned() } else { format!("/{} levels", self.levels) };
        let limits = [("minimum", self.minimum), ("maximum", self.maximum)];
        let limits = Vec::from_iter(
            limits.iter().filter_map(|(word, limit)| Some(format!("{word} {}", amount((*limit)?)))),
        );
        if limits.is_empty() { words } else { format!("{words} ({})", limits.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(value: fn(i32) -> i32, after: &str) -> Option<String> {
        let (words, rest) = Growth::of(&Vec::from_iter((1..=LEVELS).map(value)))?.words("", after)?;
        Some(words + rest)
    }

    #[test]
    fn progressions_read_as_the_books_print_them() {
        type Formula = fn(i32) -> i32;
        let cases: [(Formula, &str, &str); 6] = [
            (|level| level, " rounds (D)", "1 round/level (D)"),
            (|level| level * 10, " minutes", "10 minutes/level"),
            (|level| level.min(10), "d6 fire", "1d6/level (maximum 10d6) fire"),
            (|level| level / 2 * 5 + 25, " ft.", "25 ft. + 5 ft./2 levels"),
            (|level| level * 5 / 2 + 25, " ft.", "25 ft. + 5 ft./2 levels"),
            (
                |level| (level / 3).clamp(1, 6),
                " creatures",
                "1 creature/3 levels (minimum 1 creature, maximum 6 creatures)",
            ),
        ];
        for (value, after, expected) in cases {
            assert_eq!(words(value, after).as_deref(), Some(expected));
        }
    }

    #[test]
    fn other_progressions_and_unknown_units_have_no_such_words() {
        assert_eq!(words(|level| level * level, " rounds"), None);
        assert_eq!(words(|level| (level + 1) / 2, " rounds"), None);
        assert_eq!(words(|_| 3, " rounds"), None);
        assert_eq!(words(|level| level, " 10-ft. cubes"), None);
    }
}
