//! Choosing, from many random boards, the few that catch the most.

use std::{cmp::Reverse, collections::BTreeMap};

use fastrand::Rng;
use rayon::prelude::*;

/// How many cases a problem gets.
const CASES: usize = 76;
/// How many boards every flaw is tried on.
const BATCH: usize = 12_000;
/// How many more such batches are searched for flaws that few of those catch.
const MOST_BATCHES: usize = 30;
/// A flaw is hunted until this many boards catch it.
const PLENTY: usize = 3;

pub trait Model: Sync {
    type Board: Clone + ToString + Send + Sync;
    type Flaw: Sync + std::fmt::Debug;

    /// Each flaw, with the name of its family.
    fn flaws(&self) -> Vec<(&'static str, Self::Flaw)>;
    /// Valid boards without end.
    fn boards(&self, rng: Rng) -> impl Iterator<Item = Self::Board>;
    fn output(&self, board: &Self::Board, flaw: Option<&Self::Flaw>) -> i32;
    /// Names for what is special about a board. Every name that any board has gets a case.
    fn traits(&self, board: &Self::Board) -> Vec<String>;
    /// Boards that are made, not found.
    fn built(&self, rng: Rng) -> Vec<(&'static str, Self::Board)>;
}

struct Candidate {
    text: String,
    traits: Vec<String>,
    /// Indices of flaws.
    catches: Vec<usize>,
}

/// The cases so far, and how many of them catch each flaw.
struct Choice {
    cases: BTreeMap<String, String>,
    traits: Vec<String>,
    caught: Vec<usize>,
}

/// Inputs by name.
pub fn cases<M: Model>(model: &M, seed: u64) -> BTreeMap<String, String> {
    let flaws = model.flaws();
    let assess = |board: &M::Board| {
        let right = model.output(board, None);
        let catches =
            (0..flaws.len()).filter(|&flaw| model.output(board, Some(&flaws[flaw].1)) != right).collect();
        Candidate { text: board.to_string(), traits: model.traits(board), catches }
    };
    let mut choice = Choice { cases: BTreeMap::new(), traits: Vec::new(), caught: vec![0; flaws.len()] };
    for (name, board) in model.built(Rng::with_seed(seed)) {
        choice.take(name, &assess(&board));
    }

    let mut boards = model.boards(Rng::with_seed(seed));
    let mut batch = || boards.by_ref().take(BATCH).collect::<Vec<_>>();
    let mut pool: Vec<Candidate> = batch().par_iter().map(assess).collect();
    let catchers = |pool: &[Candidate], flaw: usize| {
        pool.iter().filter(|candidate| candidate.catches.contains(&flaw)).count()
    };
    let mut rare: Vec<usize> = (0..flaws.len()).filter(|&flaw| choice.caught[flaw] == 0).collect();
    for _ in 0..MOST_BATCHES {
        rare.retain(|&flaw| catchers(&pool, flaw) < PLENTY);
        if !rare.is_empty() {
            let catches_one = |board: &&M::Board| {
                let right = model.output(board, None);
                rare.iter().any(|&flaw| model.output(board, Some(&flaws[flaw].1)) != right)
            };
            pool.par_extend(batch().par_iter().filter(catches_one).map(assess));
        }
    }
    // A flaw is worth the more, the fewer boards catch it.
    let worth: Vec<usize> =
        (0..flaws.len()).map(|flaw| 1_000_000 / (catchers(&pool, flaw) + 10).isqrt()).collect();
    let gain = |choice: &Choice, candidate: &Candidate| -> usize {
        candidate
            .catches
            .iter()
            .map(|&flaw| {
                worth[flaw] * if choice.caught[flaw] == 0 { 100 } else { 1 }
                    / (1 + choice.caught[flaw]).pow(2)
            })
            .sum()
    };

    // The smallest board for each family is the one that a learner will be shown.
    let mut families: Vec<&str> = flaws.iter().map(|(family, _)| *family).collect();
    families.dedup();
    for family in families {
        let catching = choice
            .fresh(&pool)
            .filter(|candidate| candidate.catches.iter().any(|&flaw| flaws[flaw].0 == family));
        if let Some(smallest) =
            catching.min_by_key(|candidate| (candidate.text.len(), Reverse(gain(&choice, candidate))))
        {
            choice.take(family, smallest);
        }
    }
    let wanted: std::collections::BTreeSet<&String> =
        pool.iter().flat_map(|candidate| &candidate.traits).collect();
    for name in wanted {
        let having = choice
            .fresh(&pool)
            .filter(|candidate| candidate.traits.contains(name) && !choice.traits.contains(name));
        if let Some(best) = having.max_by_key(|candidate| gain(&choice, candidate)) {
            choice.take(name, best);
        }
    }
    while choice.cases.len() < CASES
        && let Some(best) = choice.fresh(&pool).max_by_key(|candidate| gain(&choice, candidate))
    {
        let neediest = best.catches.iter().min_by_key(|&&flaw| (choice.caught[flaw], Reverse(worth[flaw])));
        let family = neediest.map_or("plain", |&flaw| flaws[flaw].0);
        choice.take(&best.traits.first().map_or(family.into(), |first| format!("{family}-{first}")), best);
    }

    let missed: Vec<_> = flaws
        .iter()
        .zip(&choice.caught)
        .filter(|(_, caught)| **caught == 0)
        .map(|((_, flaw), _)| flaw)
        .collect();
    println!("{} of {} flaws are caught; not {missed:?}", flaws.len() - missed.len(), flaws.len());
    choice.cases
}

impl Choice {
    fn fresh<'a>(&self, pool: &'a [Candidate]) -> impl Iterator<Item = &'a Candidate> {
        pool.iter().filter(|candidate| self.cases.values().all(|taken| *taken != candidate.text))
    }

    fn take(&mut self, name: &str, candidate: &Candidate) {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let name = names.find(|name| !self.cases.contains_key(name)).unwrap_or_default();
        self.cases.insert(name, candidate.text.clone());
        self.traits.extend(candidate.traits.iter().cloned());
        candidate.catches.iter().for_each(|&flaw| self.caught[flaw] += 1);
    }
}
