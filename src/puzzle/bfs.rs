//! Breadth-first search over any states and moves.

use std::{collections::HashSet, hash::Hash};

pub trait Space {
    type State: Copy + Eq + Hash;
    type Move: Copy;

    fn start(&self) -> Self::State;
    fn is_goal(&self, state: Self::State) -> bool;
    /// The legal moves, and where each leads.
    fn moves(&self, state: Self::State) -> impl Iterator<Item = (Self::Move, Self::State)>;
}

/// Each move, and the state after it.
pub type Path<S> = Vec<(<S as Space>::Move, <S as Space>::State)>;

/// A shortest path to a goal, or else how many states can be reached.
pub fn shortest_path<S: Space>(space: &S) -> Result<Path<S>, usize> {
    // The queue is never popped, so it also records how each state was reached.
    let mut queue = vec![(space.start(), None)];
    let mut seen = HashSet::from([space.start()]);
    let mut next = 0;
    while let Some(&(state, _)) = queue.get(next) {
        if space.is_goal(state) {
            let mut path = Vec::new();
            while let (state, Some((by, from))) = queue[next] {
                path.push((by, state));
                next = from;
            }
            path.reverse();
            return Ok(path);
        }
        let fresh = space.moves(state).filter(|&(_, after)| seen.insert(after));
        queue.extend(fresh.map(|(by, after)| (after, Some((by, next)))));
        next += 1;
    }
    Err(queue.len())
}
