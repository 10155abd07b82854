//! One die, with its reroll and explosion.

use std::sync::Arc;

use super::expression::{Comparison, Condition, Repeat};

/// A run of consecutive faces, which may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Faces {
    pub lowest: i64,
    pub highest: i64,
}

impl Faces {
    pub const NONE: Self = Self { lowest: 1, highest: 0 };

    pub fn count(self) -> i64 {
        (self.highest - self.lowest + 1).max(0)
    }

    pub fn contains(self, face: i64) -> bool {
        (self.lowest..=self.highest).contains(&face)
    }

    fn matching(self, Condition { comparison, face }: Condition) -> Self {
        let face = face.clamp(self.lowest - 1, self.highest + 1);
        self.within(match comparison {
            Comparison::Below => Self { highest: face - 1, ..self },
            Comparison::AtMost => Self { highest: face, ..self },
            Comparison::Equal => Self { lowest: face, highest: face },
            Comparison::AtLeast => Self { lowest: face, ..self },
            Comparison::Above => Self { lowest: face + 1, ..self },
        })
    }

    fn within(self, other: Self) -> Self {
        Self { lowest: self.lowest.max(other.lowest), highest: self.highest.min(other.highest) }
    }

    /// What is left below `other`, and above it.
    fn without(self, other: Self) -> [Self; 2] {
        if other.count() == 0 {
            return [self, Self::NONE];
        }
        [
            self.within(Self { highest: other.lowest - 1, ..self }),
            self.within(Self { lowest: other.highest + 1, ..self }),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Die {
    pub faces: Faces,
    /// What a custom die shows, in rising order. Its faces are the positions here.
    pub custom: Option<Arc<[i64]>>,
    /// If successes are counted, what makes a throw one.
    pub target: Option<Condition>,
    pub rerolls: Faces,
    pub repeat: Repeat,
    pub explodes: Faces,
    /// The most extra rolls. On the last, an exploding face counts but does not explode.
    pub depth: u32,
}

impl Die {
    pub fn plain(faces: Faces) -> Self {
        Self {
            faces,
            custom: None,
            target: None,
            rerolls: Faces::NONE,
            repeat: Repeat::Once,
            explodes: Faces::NONE,
            depth: 0,
        }
    }

    pub fn custom(mut values: Vec<i64>) -> Self {
        values.sort_unstable();
        let faces = Faces { lowest: 0, highest: values.len() as i64 - 1 };
        Self { custom: Some(values.into()), ..Self::plain(faces) }
    }

    pub fn is_plain(&self) -> bool {
        self.rerolls.count() == 0 && self.depth == 0 && self.custom.is_none() && self.target.is_none()
    }

    /// The number on a face.
    pub fn value(&self, face: i64) -> i64 {
        self.custom.as_ref().and_then(|values| values.get(face as usize).copied()).unwrap_or(face)
    }

    /// What a face adds to the result.
    pub fn score(&self, face: i64) -> i64 {
        self.target.map_or(self.value(face), |target| target.successes(self.value(face)))
    }

    pub fn matching(&self, condition: Condition) -> Faces {
        let Some(values) = &self.custom else { return self.faces.matching(condition) };
        let below = values.partition_point(|&value| value < condition.face) as i64;
        let not_above = values.partition_point(|&value| value <= condition.face) as i64;
        match condition.comparison {
            Comparison::Below => Faces { highest: below - 1, ..self.faces },
            Comparison::AtMost => Faces { highest: not_above - 1, ..self.faces },
            Comparison::Equal => Faces { lowest: below, highest: not_above - 1 },
            Comparison::AtLeast => Faces { lowest: below, ..self.faces },
            Comparison::Above => Faces { lowest: not_above, ..self.faces },
        }
    }

    /// The lowest and highest scores of a run are among these.
    fn extreme_scores(&self, run: Faces) -> Vec<i128> {
        let mut scores = vec![self.score(run.lowest).into(), self.score(run.highest).into()];
        if self.target.is_some_and(|target| run.within(self.matching(target)).count() > 0) {
            scores.push(1);
        }
        scores
    }

    /// The faces that can stand after rerolling.
    pub fn standing(&self) -> impl Iterator<Item = Faces> + Clone + use<> {
        let never = if self.repeat == Repeat::UntilClear { self.rerolls } else { Faces::NONE };
        self.faces.without(never).into_iter().filter(|run| run.count() > 0)
    }

    pub fn standing_and_exploding(&self) -> impl Iterator<Item = Faces> + use<> {
        let explodes = self.explodes;
        self.standing().map(move |run| run.within(explodes)).filter(|run| run.count() > 0)
    }

    pub fn standing_and_final(&self) -> impl Iterator<Item = Faces> + use<> {
        let explodes = self.explodes;
        self.standing().flat_map(move |run| run.without(explodes)).filter(|run| run.count() > 0)
    }

    /// How many equally likely ways one throw has, after rerolling.
    pub fn ways_per_throw(&self) -> u128 {
        let (sides, rerolled) = (self.faces.count() as u128, self.rerolls.count() as u128);
        match self.repeat {
            Repeat::Once if rerolled > 0 => sides * sides,
            Repeat::Once | Repeat::UntilClear => sides - rerolled,
        }
    }

    /// How many of those ways give `face`, which can stand.
    pub fn ways_of(&self, face: i64) -> u64 {
        let (sides, rerolled) = (self.faces.count() as u64, self.rerolls.count() as u64);
        match self.repeat {
            Repeat::Once if self.rerolls.contains(face) => rerolled,
            Repeat::Once if rerolled > 0 => sides + rerolled,
            Repeat::Once | Repeat::UntilClear => 1,
        }
    }

    /// The lowest and highest total. An extreme comes from no explosion, one, all but the last, or all.
    pub fn range(&self) -> (i128, i128) {
        let ends = |runs: &mut dyn Iterator<Item = Faces>| {
            runs.flat_map(|run| self.extreme_scores(run)).collect::<Vec<_>>()
        };
        let (any, exploding, last) = (
            ends(&mut self.standing()),
            ends(&mut self.standing_and_exploding()),
            ends(&mut self.standing_and_final()),
        );
        let depth = i128::from(self.depth);
        let mut totals = if depth == 0 { any.clone() } else { last.clone() };
        for face in exploding.iter().filter(|_| depth > 0) {
            totals.extend(
                last.iter()
                    .map(|last| (depth - 1) * face + last)
                    .chain(any.iter().map(|any| depth * face + any)),
            );
        }
        (totals.iter().copied().min().unwrap_or(0), totals.iter().copied().max().unwrap_or(0))
    }

    /// An upper bound on the average number of random numbers that it uses.
    pub fn throws(&self) -> f64 {
        let (sides, rerolled) = (self.faces.count() as f64, self.rerolls.count() as f64);
        let per_throw =
            if self.repeat == Repeat::Once { 1.0 + rerolled / sides } else { sides / (sides - rerolled) };
        let ending = self.standing_and_final().map(Faces::count).sum::<i64>() as f64;
        let chain = if self.depth == 0 {
            1.0
        } else {
            (self.ways_per_throw() as f64 / ending).min(f64::from(self.depth) + 1.0)
        };
        per_throw * chain
    }
}
