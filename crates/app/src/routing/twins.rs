//! Playbooks that are nearly the same. Words decide, so that it is the same with and without the search model.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use playbook_pack::Skill;
use playbook_store::words;

pub(super) const DUPLICATE: f32 = 0.75;
/// Shorter bodies are alike by chance.
const LEAST_SHINGLES: usize = 20;

/// Hashes, sorted and without repeats.
type Set = Vec<u64>;

pub(crate) struct Wording {
    description: Set,
    /// The body's runs of three words.
    shingles: Set,
}

impl Wording {
    pub(crate) fn of(skill: &Skill) -> Self {
        let body: Vec<_> = words(&skill.body).map(hash).collect();
        let mix = |run: &[u64]| run[0] ^ run[1].rotate_left(21) ^ run[2].rotate_left(42);
        let shingles = set(body.windows(3).map(mix));
        Self {
            description: set(words(&skill.summary()).map(hash)),
            shingles: if shingles.len() < LEAST_SHINGLES { Set::new() } else { shingles },
        }
    }

    pub(super) fn likeness(&self, other: &Self) -> f32 {
        dice(&self.description, &other.description).max(dice(&self.shingles, &other.shingles))
    }
}

/// For each, the place of one that is nearly the same.
pub(crate) fn twins(all: &[&Wording]) -> Vec<Option<usize>> {
    let mut twins = vec![None; all.len()];
    pair_up(&all.iter().map(|one| &one.description).collect::<Vec<_>>(), &mut twins);
    pair_up(&all.iter().map(|one| &one.shingles).collect::<Vec<_>>(), &mut twins);
    twins
}

/// Two sets that are so alike share one of the rarest members of each, so only such pairs are compared.
fn pair_up(sets: &[&Set], twins: &mut [Option<usize>]) {
    let mut holders: Vec<(u64, usize)> =
        sets.iter().enumerate().flat_map(|(place, set)| set.iter().map(move |member| (*member, place))).collect();
    holders.sort_unstable();
    let mut shared = vec![Vec::new(); sets.len()];
    for group in holders.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        group.iter().for_each(|(member, place)| shared[*place].push((group.len(), *member)));
    }
    let mut by_member: HashMap<u64, Vec<usize>> = HashMap::new();
    for (place, members) in shared.iter_mut().enumerate() {
        let least_shared = (sets[place].len() as f32 * DUPLICATE / (2.0 - DUPLICATE)) as usize;
        members.sort_unstable();
        members.truncate((members.len() + 1).saturating_sub(least_shared));
        members.iter().for_each(|(_, member)| by_member.entry(*member).or_default().push(place));
    }
    let mut compared_with = vec![usize::MAX; sets.len()];
    for (place, members) in shared.iter().enumerate() {
        if twins[place].is_none() {
            let mut others = members.iter().flat_map(|(_, member)| &by_member[member]).copied();
            twins[place] = others.find(|&other| {
                let is_new = other != place && std::mem::replace(&mut compared_with[other], place) != place;
                is_new && dice(sets[place], sets[other]) >= DUPLICATE
            });
        }
    }
}

fn hash(word: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    word.hash(&mut hasher);
    hasher.finish()
}

fn set(members: impl Iterator<Item = u64>) -> Set {
    let mut set: Set = members.collect();
    set.sort_unstable();
    set.dedup();
    set
}

fn dice(a: &Set, b: &Set) -> f32 {
    let shared = a.iter().filter(|member| b.binary_search(member).is_ok()).count();
    2.0 * shared as f32 / (a.len() + b.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::*;

    proptest::proptest! {
        #[test]
        fn the_short_cut_finds_what_comparing_all_pairs_does(members in vec(vec(0..14u64, 0..16), 0..12)) {
            let sets: Vec<_> = members.into_iter().map(|members| set(members.into_iter())).collect();
            let mut twins = vec![None; sets.len()];
            pair_up(&sets.iter().collect::<Vec<_>>(), &mut twins);
            for (place, twin) in twins.into_iter().enumerate() {
                let is_twin = |other: usize| other != place && dice(&sets[place], &sets[other]) >= DUPLICATE;
                proptest::prop_assert!(twin.map_or_else(|| !(0..sets.len()).any(is_twin), is_twin));
            }
        }
    }
}
