//! The fewest sets that hold every item.

/// The exact search gives up after this many steps. Real clusters need a few dozen.
const MOST_STEPS: usize = 100_000;

/// The positions of the fewest `sets` that hold all of `0..items` between them, in order. Each set
/// says for every item whether it has it. None where some item is in no set.
pub(super) fn fewest(sets: &[Vec<bool>], items: usize) -> Option<Vec<usize>> {
    let is_within = |inner: &[bool], outer: &[bool]| {
        inner
            .iter()
            .zip(outer)
            .all(|(inner, outer)| !inner || *outer)
    };
    let is_needless = |&(place, set): &(usize, &Vec<bool>)| {
        let mut others = sets.iter().enumerate();
        others.any(|(at, other)| is_within(set, other) && (at < place || other != set))
    };
    let useful = sets.iter().enumerate().filter(|set| !is_needless(set));
    let mut search = Search {
        sets: useful.map(|(place, set)| (place, set.as_slice())).collect(),
        steps_left: MOST_STEPS,
    };
    let everything: Vec<usize> = (0..items).collect();
    let greedy = search.greedy(everything.clone())?;
    let mut found = (1..greedy.len())
        .find_map(|most| search.within(&everything, most))
        .unwrap_or(greedy);
    found.sort_unstable();
    Some(found)
}

struct Search<'a> {
    sets: Vec<(usize, &'a [bool])>,
    steps_left: usize,
}

impl Search<'_> {
    fn greedy(&self, mut left: Vec<usize>) -> Option<Vec<usize>> {
        let mut taken = Vec::new();
        while !left.is_empty() {
            let gain = |set: &[bool]| left.iter().filter(|item| set[**item]).count();
            let useful = self.sets.iter().filter(|(_, set)| gain(set) > 0);
            let (place, set) = useful.rev().max_by_key(|(_, set)| gain(set))?;
            left.retain(|item| !set[*item]);
            taken.push(*place);
        }
        Some(taken)
    }

    /// Branches on the item that the fewest sets have.
    fn within(&mut self, left: &[usize], most: usize) -> Option<Vec<usize>> {
        let holding = |item: usize| self.sets.iter().copied().filter(move |(_, set)| set[item]);
        let Some(&rarest) = left.iter().min_by_key(|item| holding(**item).count()) else {
            return Some(Vec::new());
        };
        let choices: Vec<_> = holding(rarest).collect();
        self.steps_left = self.steps_left.checked_sub(1)?;
        let more = most.checked_sub(1)?;
        choices.into_iter().find_map(|(place, set)| {
            let rest: Vec<usize> = left.iter().copied().filter(|item| !set[*item]).collect();
            let mut taken = self.within(&rest, more)?;
            taken.push(place);
            Some(taken)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_smaller_cover_exists() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let items = random.usize(1..10);
            let sets: Vec<Vec<bool>> = (0..8)
                .map(|_| (0..items).map(|_| random.u8(..3) == 0).collect())
                .collect();
            let covers =
                |chosen: &[usize]| (0..items).all(|item| chosen.iter().any(|set| sets[*set][item]));
            let every_choice = (0..256_usize).map(|bits| {
                (0..8)
                    .filter(|set| bits >> set & 1 == 1)
                    .collect::<Vec<_>>()
            });
            let least = every_choice
                .filter(|chosen| covers(chosen))
                .map(|chosen| chosen.len())
                .min();
            let found = fewest(&sets, items);
            assert_eq!(found.as_ref().map(Vec::len), least, "{sets:?}");
            assert!(found.is_none_or(|found| covers(&found)));
        }
    }
}
