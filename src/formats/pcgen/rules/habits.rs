//! One misunderstanding that leaves many names of a file missing, such as a wrong category or a prefix.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::causes::FEWEST_OF_A_HABIT;
use super::diagnosis::Diagnosis;
use super::slip::Slip;
use crate::diagnostic::{Caseless, Cause, Findings, Place};
use crate::formats::pcgen::link::Scope;

#[derive(Default)]
pub(super) struct Habits(HashMap<Cause, Occurrences>);

#[derive(Default)]
struct Occurrences {
    names: HashSet<Caseless>,
    places: Vec<Place>,
}

impl Habits {
    pub fn note(&mut self, place: &Place, scope: Scope, name: &str, diagnosis: &Diagnosis) {
        let Some(remedy) = remedy(name, diagnosis) else { return };
        let habit = format!("{} {} {remedy}", scope.namespace.noun(), scope.within.0).to_lowercase();
        let seen = self.0.entry(Cause::Habit(place.source.path.clone(), habit)).or_default();
        seen.names.insert(Caseless(name.to_owned()));
        seen.places.push(place.clone());
    }

    /// A habit replaces each name as the cause of its findings.
    pub fn assign(&self, findings: &mut Findings) {
        let mut by_place = HashMap::default();
        for (cause, seen) in self.0.iter().filter(|(_, seen)| seen.names.len() >= FEWEST_OF_A_HABIT) {
            for place in &seen.places {
                by_place.insert((Arc::as_ptr(&place.source), place.span), cause);
            }
        }
        for found in findings.iter_mut().filter(|found| found.cause.is_some()) {
            if let Some(&cause) = by_place.get(&(Arc::as_ptr(&found.place.source), found.place.span)) {
                found.cause = Some(Box::new(cause.clone()));
            }
        }
    }
}

/// What would mend the name, in words that are the same for every name that it would mend.
fn remedy(name: &str, diagnosis: &Diagnosis) -> Option<String> {
    let prefix = |key: &str| key.rsplit_once('~').map(|(prefix, _)| prefix.to_owned());
    Some(match diagnosis {
        Diagnosis::OtherCategory(object) => format!("in {}", object.category),
        Diagnosis::NameNotKey(object, 0) | Diagnosis::LacksPrefix(object, 0) => {
            format!("with {}", prefix(object.key)?)
        }
        Diagnosis::ExtraPrefix(_) => format!("without {}", prefix(name)?),
        Diagnosis::OtherKind(namespace, _) => format!("as {}", namespace.noun()),
        Diagnosis::Misspelt { slip: Slip::Letter { written, meant }, .. } => format!("{meant} for {written}"),
        _ => return None,
    })
}
