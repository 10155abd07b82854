//! From a request to characters.

use std::collections::BTreeSet;

use crate::dice::{Fraction, Roller};
use crate::format::Refusal;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::eval::choices::{Choice, Obstacle};
use crate::formats::cgu::eval::scores::Rolling;
use crate::formats::cgu::eval::{Referee, odds};
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{AgeBracket, AlignmentId, ClassId, Level, Method, RaceId, Sex};
use crate::formats::cgu::ir::rows::Row;
use crate::formats::cgu::ir::tables::{Scores, Settings, Tables};

pub(crate) const USUAL_MAX_TRIES: u32 = 5_000_000;

/// What is fixed. The rest is random.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub method: Method,
    pub race: Option<RaceId>,
    pub class: Option<ClassId>,
    pub alignment: Option<AlignmentId>,
    pub sex: Option<Sex>,
    pub level: Option<Level>,
    /// How many sets may be rolled for one character.
    pub max_tries: u32,
}

impl Request {
    pub fn any(method: Method) -> Self {
        Self {
            method,
            race: None,
            class: None,
            alignment: None,
            sex: None,
            level: None,
            max_tries: USUAL_MAX_TRIES,
        }
    }
}

pub(crate) struct Generated {
    pub character: Character,
    pub throw: Throw,
}

/// A set of rolls that passed the minimums.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Throw {
    /// As they fell.
    pub rolls: Scores,
    /// How many sets were rolled to get it.
    pub tries: u32,
}

pub(crate) struct Generator {
    pub tables: Tables,
    pub rolling: Rolling,
    /// Sorted by race, then class, then sex.
    pub choices: Vec<Choice>,
    book: Book,
    request: Request,
    minimums: [i32; 6],
}

impl Generator {
    /// `settings` may differ from the file's own.
    pub fn new(data: &Data, settings: Settings, book: Book, request: Request) -> Result<Self, Refusal> {
        let choices = choices(data, &book, &request)?;
        let mut tables = Tables { settings, ..data.tables.clone() };
        for bracket in AgeBracket::all() {
            if data.sound(Row::AgeChanges(bracket)).is_none() {
                tables.age_changes[bracket] = Scores::default();
            }
        }
        let minimums = tables.settings.minimums[request.method].map(|least| least.clamp(3, 18));
        Ok(Self { tables, rolling: request.method.into(), choices, book, request, minimums })
    }

    pub fn minimums(&self) -> [i32; 6] {
        self.minimums
    }

    fn class_dice(&self, class: Option<ClassId>) -> Scores {
        class.and_then(ClassId::single).map_or([3; 7], |single| self.tables.progressions[single].ability_dice)
    }

    /// The chance that one set passes the minimums. Under method 5 there is one for each class.
    pub fn odds(&self) -> Vec<(Option<ClassId>, Fraction)> {
        let mut classes: Vec<_> = self
            .choices
            .iter()
            .map(|choice| (self.rolling == Rolling::ClassDice).then_some(choice.class))
            .collect();
        classes.dedup();
        classes
            .into_iter()
            .filter_map(|class| {
                Some((class, odds::chance(self.rolling, &self.class_dice(class), self.minimums)?))
            })
            .collect()
    }

    /// Says at once what rolling would take seconds to find out.
    pub fn refuse_long_odds(&self) -> Result<(), Refusal> {
        let tries = self.odds().iter().map(|(_, chance)| 1.0 / chance.to_f64()).fold(f64::INFINITY, f64::min);
        if tries > f64::from(self.request.max_tries) {
            return Err(Refusal(format!(
                "only 1 set in {tries:.0} passes these minimums, and the limit is {} tries; lower them, or \
                 raise `--max-tries`",
                self.request.max_tries
            )));
        }
        Ok(())
    }

    /// Rolls until a set passes the minimums and `take` wants it. `class` matters under method 5.
    pub fn throw_until<T>(
        &self,
        class: Option<ClassId>,
        roller: &mut Roller,
        mut take: impl FnMut(&Scores, &mut Roller) -> Option<T>,
    ) -> Result<(Throw, T), Refusal> {
        let dice = self.class_dice(class);
        for tries in 1..=self.request.max_tries {
            let rolls = self.rolling.throw(&dice, roller);
            if self.rolling.passes(&rolls, self.minimums)
                && let Some(taken) = take(&rolls, roller)
            {
                return Ok((Throw { rolls, tries }, taken));
            }
        }
        let tries = self.request.max_tries;
        Err(Refusal(format!(
            "none of {tries} sets of rolls qualified; ask for less, use another method, or raise \
             `--max-tries`"
        )))
    }

    pub fn generate(&self, roller: &mut Roller) -> Result<Generated, Refusal> {
        let mut races: Vec<&[Choice]> = self.choices.chunk_by(|a, b| a.race == b.race).collect();
        let (throw, (choice, scores)) = if self.rolling == Rolling::ClassDice {
            let choice = &self.choices[roller.index(self.choices.len())];
            self.throw_until(Some(choice.class), roller, |rolls, _| Some((choice, choice.forced(rolls))))?
        } else {
            // The race is drawn first, so that one with many classes is no likelier than one with few.
            self.throw_until(None, roller, |rolls, roller| {
                roller.shuffle(&mut races);
                races.iter().find_map(|choices| self.choose(choices, rolls, roller))
            })?
        };
        let alignment = choice.alignments[roller.index(choice.alignments.len())];
        Ok(Generated { character: self.finish(choice, alignment, &scores, roller), throw })
    }

    /// Any of `choices` that the rolls qualify for, each as likely as any other.
    fn choose<'c>(
        &self,
        choices: &'c [Choice],
        rolls: &Scores,
        roller: &mut Roller,
    ) -> Option<(&'c Choice, Scores)> {
        let is_arranged = self.rolling.is_arranged();
        let mut left: Vec<&Choice> =
            choices.iter().filter(|choice| is_arranged || choice.accepts(rolls)).collect();
        while !left.is_empty() {
            let choice = left.swap_remove(roller.index(left.len()));
            if let Some(scores) = if is_arranged { choice.arranged(rolls, roller) } else { Some(*rolls) } {
                return Some((choice, scores));
            }
        }
        None
    }

    /// Everything that CGU rolls once the player has chosen. `choice` accepts `scores`.
    pub fn finish(
        &self,
        choice: &Choice,
        alignment: AlignmentId,
        scores: &Scores,
        roller: &mut Roller,
    ) -> Character {
        let [first, last] = self.tables.settings.starting_levels.map(|level| Level::nearest(level).number());
        let drawn = || Level::nearest(first.min(last) + roller.below(first.abs_diff(last) + 1) as i32);
        let level = self.request.level.unwrap_or_else(drawn);
        Referee { tables: &self.tables, book: &self.book, roller }.newcomer(choice, alignment, scores, level)
    }
}

fn choices(data: &Data, book: &Book, request: &Request) -> Result<Vec<Choice>, Refusal> {
    let (mut choices, mut obstacles) = (Vec::new(), BTreeSet::new());
    for race in RaceId::all().filter(|&own| request.race.is_none_or(|wanted| wanted == own)) {
        for class in ClassId::all().filter(|&own| request.class.is_none_or(|wanted| wanted == own)) {
            for sex in Sex::all().filter(|&own| request.sex.is_none_or(|wanted| wanted == own)) {
                match Choice::new((race, class, sex), data, book, request) {
                    Ok(choice) => choices.push(choice),
                    Err(obstacle) => {
                        obstacles.insert(obstacle);
                    }
                }
            }
        }
    }
    if choices.iter().any(|choice| !choice.is_underage) {
        choices.retain(|choice| !choice.is_underage);
    }
    if !choices.is_empty() {
        return Ok(choices);
    }
    let is_one_pair = request.race.is_some() && request.class.is_some();
    let reason = obstacles.pop_last().map(Obstacle::into_reason).unwrap_or_default();
    Err(Refusal(if is_one_pair || obstacles.is_empty() {
        reason
    } else {
        format!("no race and class fit the request; for one, {reason}")
    }))
}
