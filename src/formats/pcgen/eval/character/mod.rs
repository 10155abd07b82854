//! A whole character's numbers, worked out as PCGen does.
//!
//! A [`Character`] is one round: what is held, and which bonuses are on. Its numbers are worked out on demand. The next
//! round tests every grant and bonus against it, and rounds follow until two agree.

mod bonuses;
mod counts;
mod defences;
pub(crate) mod explain;
mod game;
mod gear;
mod grants;
mod holdings;
mod movement;
mod numbers;
pub(crate) mod opening;
mod prerequisites;
mod probe;
mod proficiencies;
mod roots;
pub(crate) mod sheet;
mod skills;
mod spells;
mod terms;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;

pub(super) use terms::CharacterTerms;

use super::Surroundings;
use super::appraisal::Setting;
use super::formula::{Terms, evaluate_formula};
use super::parts::Parts;
use crate::formats::pcgen::ir::formula::Formula;
use crate::formats::pcgen::link::build::{Build, Lost};
use crate::formats::pcgen::link::{FieldRef, World};
use bonuses::Bonuses;
use explain::{DataLine, Trace};
use game::Game;
use holdings::Holdings;
use roots::Roots;

/// Each round follows one more link of a chain of conditions. Pathfinder needs about ten.
const MAX_ROUNDS: usize = 64;
/// Formulas that read each other. Each takes stack.
const MAX_DEPTH: usize = 48;
/// Formulas worked out for one character, which is some hundred times what stock data needs.
const MAX_FORMULAS: usize = 5_000_000;

/// Something that lorec cannot work out, and that a number depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "PcgenGap")]
pub(crate) struct Gap {
    pub reason: String,
    /// `FILE:LINE`.
    pub source: Option<String>,
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.reason)?;
        self.source.as_ref().map_or(Ok(()), |source| write!(out, " ({source})"))
    }
}

type Gaps = BTreeSet<Gap>;

/// A value that is worked out once a round.
#[derive(Default)]
struct Memo(RefCell<MemoState>);

#[derive(Default)]
enum MemoState {
    #[default]
    Unread,
    Reading,
    Read(f64, Gaps),
}

pub(crate) struct Character<'a> {
    pub(super) world: &'a World<'a>,
    build: &'a Build<'a>,
    game: Rc<Game<'a>>,
    roots: Rc<Roots<'a>>,
    held: Holdings<'a>,
    bonuses: Bonuses<'a>,
    skill_costs: OnceCell<skills::Costs>,
    weight: Memo,
    armor_check: Memo,
    /// The grants and bonuses that switch each other on and off for ever.
    pub unsettled: Vec<DataLine>,
    /// Those met since the number at hand was asked for.
    gaps: RefCell<Gaps>,
    /// Present while a number is being explained.
    trace: RefCell<Option<Trace<'a>>>,
    depth: Cell<usize>,
    formulas: Cell<usize>,
}

impl<'a> Character<'a> {
    pub fn settle(world: &'a World<'a>, build: &'a Build<'a>) -> Self {
        let game = Rc::new(Game::new(world));
        let roots = Rc::new(Roots::new(&game, build));
        let steady = HashSet::default();
        let mut round =
            Self::new(build, game, roots, Holdings::default(), Bonuses::default()).next_round(&steady, true);
        let mut history = Vec::new();
        let first_repeated = loop {
            history.push(std::mem::take(&mut round.held.switches));
            round = round.next_round(&steady, false);
            match history.iter().rposition(|earlier| *earlier == round.held.switches) {
                Some(position) => break position,
                None if history.len() == MAX_ROUNDS => break MAX_ROUNDS - 2,
                None => {}
            }
        };
        let cycle = history.split_off(first_repeated);
        if cycle.len() > 1 {
            let flickering = holdings::flickering(&cycle);
            let addresses = flickering.iter().map(|(_, at)| at.address()).collect();
            // Further rounds carry the doubt to every number that it reaches.
            for _ in 0..2 * cycle.len() {
                round = round.next_round(&addresses, false);
            }
            round.unsettled = flickering.into_iter().map(|(owner, at)| DataLine::new(owner, at)).collect();
        }
        round
    }

    fn new(
        build: &'a Build<'a>,
        game: Rc<Game<'a>>,
        roots: Rc<Roots<'a>>,
        held: Holdings<'a>,
        bonuses: Bonuses<'a>,
    ) -> Self {
        Self {
            world: game.world,
            build,
            game,
            roots,
            held,
            bonuses,
            skill_costs: OnceCell::new(),
            weight: Memo::default(),
            armor_check: Memo::default(),
            unsettled: Vec::new(),
            gaps: RefCell::default(),
            trace: RefCell::default(),
            depth: Cell::new(0),
            formulas: Cell::new(0),
        }
    }

    /// The first round takes only what has no condition, since there is nothing yet to test one against.
    fn next_round(&self, flickering: &HashSet<usize>, is_first: bool) -> Self {
        let mut judge = holdings::Judge { previous: self, flickering, is_first, switches: Vec::new() };
        let mut held = Holdings::gather(&mut judge);
        let bonuses = Bonuses::gather(&held, &mut judge);
        held.switches = judge.switches;
        let next = Self::new(self.build, Rc::clone(&self.game), Rc::clone(&self.roots), held, bonuses);
        next.formulas.set(self.formulas.get());
        next
    }

    /// The picks that PCGen does not keep as they are, in the order of the file.
    pub fn losses(&self) -> Vec<Lost<'a>> {
        let mut losses = self.build.losses.clone();
        losses.extend(self.missing_items());
        losses.extend(self.high_rolls());
        losses.sort_by_key(|lost| lost.span.start);
        losses
    }

    /// What lorec could not work out, in all that has been asked of the character since the last call.
    pub fn take_gaps(&self) -> BTreeSet<Gap> {
        self.gaps.take()
    }

    pub(super) fn held_besides_items(&self) -> impl Iterator<Item = &Parts<'a>> {
        self.held.held().filter(|holder| holder.item.is_none()).map(|holder| &*holder.parts)
    }

    /// What an item of this character, or a prerequisite, sees of it.
    pub(super) fn surroundings(&self) -> Surroundings<'_, 'a> {
        Surroundings {
            abilities: Some(&self.held.abilities),
            character: Some(self),
            ..Surroundings::default()
        }
    }

    pub(super) fn formula(&self, formula: &Formula, setting: Setting) -> f64 {
        self.formula_with(formula, setting, &CharacterTerms { character: self, origin: setting.origin })
    }

    fn formula_with(&self, formula: &Formula, setting: Setting, terms: &dyn Terms) -> f64 {
        if let Some(constant) = formula.constant() {
            return constant;
        }
        self.nested(|| evaluate_formula(formula, setting.case, terms).value.into())
    }

    /// Guards the stack and the clock against formulas that read each other without end.
    pub(super) fn nested<T: Default>(&self, work_out: impl FnOnce() -> T) -> T {
        self.formulas.set(self.formulas.get() + 1);
        if self.depth.get() == MAX_DEPTH || self.formulas.get() > MAX_FORMULAS {
            self.note_gap(format!(
                "formulas read each other past the limit of {MAX_DEPTH} deep or {MAX_FORMULAS} in all"
            ));
            return T::default();
        }
        self.depth.set(self.depth.get() + 1);
        let value = work_out();
        self.depth.set(self.depth.get() - 1);
        value
    }

    pub(super) fn note_gap(&self, reason: String) {
        self.gaps.borrow_mut().insert(Gap { reason, source: None });
    }

    fn add_gaps(&self, gaps: &Gaps) {
        if !gaps.is_empty() {
            self.gaps.borrow_mut().extend(gaps.iter().cloned());
        }
    }

    /// Also gives the gaps that `work_out` met. Those that have no place yet are put at `at`.
    pub(super) fn with_gaps<T>(&self, at: Option<FieldRef>, work_out: impl FnOnce() -> T) -> (T, Gaps) {
        let outer = self.gaps.take();
        let value = work_out();
        let mut gaps = Gaps::new();
        for Gap { reason, source } in self.gaps.replace(outer) {
            gaps.insert(Gap { reason, source: source.or_else(|| Some(explain::location(&at?.place()))) });
        }
        (value, gaps)
    }

    /// `None` if the value is being worked out, and so depends on itself.
    fn memoized(&self, memo: &Memo, at: Option<FieldRef>, work_out: impl FnOnce() -> f64) -> Option<f64> {
        match &*memo.0.borrow() {
            MemoState::Unread => {}
            MemoState::Reading => return None,
            MemoState::Read(value, gaps) => {
                self.add_gaps(gaps);
                return Some(*value);
            }
        }
        memo.0.replace(MemoState::Reading);
        let (value, gaps) = self.untraced(|| self.with_gaps(at, work_out));
        self.add_gaps(&gaps);
        memo.0.replace(MemoState::Read(value, gaps));
        Some(value)
    }
}
