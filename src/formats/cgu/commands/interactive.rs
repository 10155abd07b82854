//! `lorec generate --interactive`: CGU's own steps, as questions and answers.

use std::io::{BufRead, Write};

use crate::diagnostic::{Quoted, printable};
use crate::dice::Roller;
use crate::format::output::write_lines;
use crate::formats::cgu::eval::choices::Choice;
use crate::formats::cgu::eval::generate::{Generated, Generator, Throw};
use crate::formats::cgu::eval::scores::{DOZEN, Rolling};
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::ids::{Ability, AlignmentId, ClassId};
use crate::formats::cgu::ir::tables::Scores;
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::print::sheet::Sheet;
use crate::formats::cgu::syntax::slot::check_text;

const HELP: &str = "At any step: `back`, `reroll`, `classes` (their minimums), `races` (those that the \
                    scores allow) or `quit`.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Scores,
    Race,
    Class,
    Alignment,
    Sex,
    Keep,
}

/// Why a question got no answer.
enum Leave {
    Back,
    Reroll,
    Quit,
    Failed(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Leave {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// What has been settled so far.
#[derive(Clone)]
struct Draft<'g> {
    open: Vec<&'g Choice>,
    throw: Option<(Throw, Scores)>,
    alignment: Option<AlignmentId>,
}

struct Dialogue<'a, 'g> {
    generator: &'g Generator,
    roller: &'a mut Roller,
    name: &'a dyn Fn(&mut Character),
    input: &'a mut dyn BufRead,
    out: &'a mut dyn Write,
    /// Going back keeps the dice as they fell.
    throws: Vec<Throw>,
    kept: Option<Generated>,
}

/// `None` if the player leaves without keeping a character. `name` fills in what flags have fixed.
pub(super) fn walk(
    generator: &Generator,
    roller: &mut Roller,
    name: &dyn Fn(&mut Character),
    input: &mut dyn BufRead,
    out: &mut dyn Write,
) -> anyhow::Result<Option<Generated>> {
    use Step::*;
    let steps: &[Step] = if generator.rolling == Rolling::ClassDice {
        &[Class, Alignment, Sex, Keep]
    } else {
        &[Scores, Race, Class, Alignment, Sex, Keep]
    };
    writeln!(out, "{HELP}")?;
    let mut dialogue = Dialogue { generator, roller, name, input, out, throws: Vec::new(), kept: None };
    let mut drafts = vec![Draft { open: generator.choices.iter().collect(), throw: None, alignment: None }];
    while let (Some(&step), Some(draft)) = (steps.get(drafts.len() - 1), drafts.last()) {
        match dialogue.take(step, draft.clone()) {
            Ok(next) => drafts.push(next),
            Err(Leave::Back) => drafts.truncate((drafts.len() - 1).max(1)),
            Err(Leave::Reroll) => {
                dialogue.throws.clear();
                drafts.truncate(1);
            }
            Err(Leave::Quit) => return Ok(None),
            Err(Leave::Failed(error)) => return Err(error),
        }
    }
    Ok(dialogue.kept)
}

fn score_line(scores: &Scores) -> String {
    Ability::all()
        .zip(scores)
        .map(|(ability, score)| format!("{} {score:2}", ability.short()))
        .collect::<Vec<_>>()
        .join("  ")
}

impl<'g> Dialogue<'_, 'g> {
    fn take(&mut self, step: Step, mut draft: Draft<'g>) -> Result<Draft<'g>, Leave> {
        let (list, of): (List, fn(&Choice) -> Vec<i32>) = match step {
            Step::Scores => return self.settle_scores(draft),
            Step::Keep => return self.keep(&draft).map(|()| draft),
            Step::Race => (List::Races, |choice| vec![choice.race.number()]),
            Step::Class => (List::Classes, |choice| vec![choice.class.number()]),
            Step::Alignment => {
                (List::Alignments, |choice| choice.alignments.iter().map(|own| own.number()).collect())
            }
            Step::Sex => (List::Sexes, |choice| vec![choice.sex.number()]),
        };
        let number = self.menu(list, draft.open.iter().flat_map(|choice| of(choice)).collect(), &draft)?;
        draft.open.retain(|choice| of(choice).contains(&number));
        if step == Step::Alignment {
            draft.alignment = AlignmentId::from_number(number);
        }
        Ok(draft)
    }

    fn say(&mut self, lines: impl IntoIterator<Item = String>) -> Result<(), Leave> {
        Ok(write_lines(lines, self.out)?)
    }

    /// Asks until `read` takes an answer, and sees to the words that work at any step.
    fn ask<T>(
        &mut self,
        question: &str,
        draft: &Draft,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Leave> {
        loop {
            write!(self.out, "{} ", printable(question))?;
            self.out.flush()?;
            let mut line = Vec::new();
            if self.input.read_until(b'\n', &mut line)? == 0 {
                return Err(Leave::Quit);
            }
            let answer = String::from_utf8_lossy(&line);
            match answer.trim().to_lowercase().as_str() {
                "back" => return Err(Leave::Back),
                "reroll" => return Err(Leave::Reroll),
                "quit" => return Err(Leave::Quit),
                "help" | "?" => self.say([HELP.to_owned()])?,
                "classes" => self.say(self.class_minimums())?,
                "races" => self.say(self.eligible_races(draft))?,
                _ => match read(answer.trim()) {
                    Ok(value) => return Ok(value),
                    Err(reason) => self.say([reason])?,
                },
            }
        }
    }

    fn class_minimums(&self) -> Vec<String> {
        self.generator
            .tables
            .classes
            .iter()
            .map(|class| format!("  {:26}{}", &*class.title.name, score_line(&class.minimums)))
            .collect()
    }

    /// Each race with its classes, for the scores if they are settled.
    fn eligible_races(&self, draft: &Draft) -> Vec<String> {
        let (tables, is_forced) = (&self.generator.tables, self.generator.rolling == Rolling::ClassDice);
        let line = |choices: &[Choice]| {
            let open = choices
                .iter()
                .filter(|choice| is_forced || draft.throw.is_none_or(|(_, scores)| choice.accepts(&scores)));
            let mut classes: Vec<&str> = open.map(|choice| tables.class_name(choice.class)).collect();
            classes.dedup();
            if classes.is_empty() {
                return None;
            }
            let race = choices.first()?.race;
            Some(format!("  {}: {}", tables.race_name(race), classes.join(", ")))
        };
        self.generator.choices.chunk_by(|a, b| a.race == b.race).filter_map(line).collect()
    }

    fn menu(&mut self, list: List, mut numbers: Vec<i32>, draft: &Draft) -> Result<i32, Leave> {
        numbers.sort_unstable();
        numbers.dedup();
        let tables = &self.generator.tables;
        self.say(numbers.iter().map(|&number| format!("  {number:2}  {}", list.name(number, Some(tables)))))?;
        self.ask(&format!("Which {}?", list.noun()), draft, |answer| match numbers[..] {
            [only] if answer.is_empty() => Ok(only),
            _ => match list.number(answer, tables) {
                Ok(number) if numbers.contains(&number) => Ok(number),
                Ok(number) => Err(format!(
                    "{} is not open to this character.",
                    Quoted(&list.name(number, Some(tables)))
                )),
                Err(_) => Err("Give a number or a name from the list.".to_owned()),
            },
        })
    }

    fn throw(&mut self, class: Option<ClassId>) -> Result<Throw, Leave> {
        Ok(self.generator.throw_until(class, self.roller, |_, _| Some(()))?.0)
    }

    fn settle_scores(&mut self, mut draft: Draft<'g>) -> Result<Draft<'g>, Leave> {
        let rolling = self.generator.rolling;
        while self.throws.len() < if rolling == Rolling::WholeSets { DOZEN } else { 1 } {
            let throw = self.throw(None)?;
            self.throws.push(throw);
        }
        let throws = self.throws.clone();
        self.say(
            (1..).zip(&throws).map(|(number, throw)| format!("  {number:2}  {}", score_line(&throw.rolls))),
        )?;
        let question = match rolling {
            Rolling::WholeSets => "Which set?",
            _ if rolling.is_arranged() => {
                "Give the first six scores in the order that you want, or press Enter to keep it:"
            }
            _ => "Press Enter to go on:",
        };
        let (throw, scores) = self.ask(question, &draft, |answer| {
            let set = if rolling == Rolling::WholeSets { answer.parse().unwrap_or(0) } else { 1_usize };
            let throw = *set
                .checked_sub(1)
                .and_then(|index| throws.get(index))
                .ok_or("Give a number from 1 to 12.")?;
            let scores = if rolling.is_arranged() && !answer.is_empty() {
                rearranged(answer, throw.rolls)?
            } else {
                throw.rolls
            };
            if !draft.open.iter().any(|choice| choice.accepts(&scores)) {
                return Err("These scores qualify for nothing; see `classes`, or `reroll`.".to_owned());
            }
            Ok((throw, scores))
        })?;
        draft.open.retain(|choice| choice.accepts(&scores));
        Ok(Draft { throw: Some((throw, scores)), ..draft })
    }

    fn keep(&mut self, draft: &Draft) -> Result<(), Leave> {
        let (Some(choice), Some(alignment), tables) =
            (draft.open.first(), draft.alignment, &self.generator.tables)
        else {
            return Err(Leave::Back);
        };
        let (throw, scores) = match draft.throw {
            Some(settled) => settled,
            None => self.throw(Some(choice.class)).map(|throw| (throw, choice.forced(&throw.rolls)))?,
        };
        self.say(choice.cuts(&scores, tables).map(|(ability, most)| {
            format!("{} is cut to {most}, the most for this race and sex.", ability.short())
        }))?;
        let mut character = self.generator.finish(choice, alignment, &scores, self.roller);
        (self.name)(&mut character);
        self.say(Sheet::of(&character, Some(tables)).lines())?;
        let is_kept =
            self.ask("Keep this character? [Y/n]", draft, |answer| match answer.to_lowercase().as_str() {
                "" | "y" | "yes" | "save" => Ok(true),
                "n" | "no" => Ok(false),
                _ => Err("Answer `y` or `n`.".to_owned()),
            })?;
        if !is_kept {
            return Err(Leave::Reroll);
        }
        let Character { person, career } = &mut character;
        for (question, field) in [
            ("Player:", &mut person.player),
            ("Name:", &mut person.name),
            ("God:", &mut career.god),
            ("Home:", &mut career.home),
        ] {
            if field.is_empty() {
                *field = self.ask(question, draft, |answer| check_text(answer).map(|()| answer.into()))?;
            }
        }
        self.kept = Some(Generated { character, throw });
        Ok(())
    }
}

fn rearranged(answer: &str, rolls: Scores) -> Result<Scores, &'static str> {
    let given = answer.split([' ', ',']).filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    let scores: Option<Vec<i32>> = given.chain([rolls.last().copied()]).collect();
    let sorted = |mut scores: Scores| {
        scores.sort_unstable();
        scores
    };
    let scores = scores.and_then(|scores| Scores::try_from(scores).ok());
    scores
        .filter(|&scores| sorted(scores) == sorted(rolls))
        .ok_or("Give each of the first six scores once, for STR INT WIS DEX CON CHA.")
}
