//! What changed since an earlier run.

use std::collections::HashMap;

use super::class::{Class, label};
use crate::results::Verdict;

#[derive(Default)]
pub struct Changes {
    /// Each is a line such as `team-a boj13460: WA 50 -> AC 100`.
    solved: Vec<String>,
    broken: Vec<String>,
    others: Vec<String>,
}

impl Changes {
    pub fn between(before: &Class, now: &Class) -> Self {
        let earlier: HashMap<_, _> =
            before.marks().map(|mark| ((&mark.contestant, &mark.problem), mark)).collect();
        let mut changes = Self::default();
        // A mark that could not be given has not changed.
        for mark in now.marks().filter(|mark| mark.score.is_some()) {
            let old = earlier.get(&(&mark.contestant, &mark.problem));
            let list = match (old.is_some_and(|old| old.verdict == Verdict::Ac), mark.verdict == Verdict::Ac)
            {
                (false, true) => &mut changes.solved,
                (true, false) => &mut changes.broken,
                _ if old.is_some_and(|old| old.score != mark.score) => &mut changes.others,
                _ => continue,
            };
            list.push(format!(
                "{} {}: {} -> {}",
                mark.contestant,
                mark.problem,
                old.map_or("nothing".into(), |old| label(old)),
                label(mark)
            ));
        }
        changes
    }

    /// The lists that hold anything, each with its heading.
    pub fn lists(&self) -> Vec<(&'static str, &[String])> {
        let all = [
            ("Newly solved", &self.solved[..]),
            ("Broken", &self.broken),
            ("Changed in score", &self.others),
        ];
        let lists: Vec<_> = all.into_iter().filter(|(_, lines)| !lines.is_empty()).collect();
        if lists.is_empty() { vec![("No mark has changed since the baseline", &[])] } else { lists }
    }
}
