//! When commits count from.

use std::collections::{HashMap, HashSet};

use wherefore_schema::Time;

use super::Oid;

/// Committer times of the main line, oldest first, made to run forwards and to end by `now`. As many as can keep
/// their own time do, so one wrong clock moves no other commit. The rest are moved between their neighbours.
pub fn in_order(landed: &[Time], now: Time) -> Vec<Time> {
    // The longest run that never goes back and starts at each commit; `starts[n]` is the latest start of a run of n + 1.
    let (mut longest, mut starts) = (vec![0; landed.len()], Vec::<Time>::new());
    for (step, at) in landed.iter().enumerate().rev().filter(|(_, at)| **at <= now) {
        let shorter = starts.partition_point(|start| start >= at);
        if shorter == starts.len() {
            starts.push(*at)
        } else {
            starts[shorter] = *at
        }
        longest[step] = shorter + 1;
    }
    let (mut left, mut latest, mut is_kept) = (starts.len(), Time::UNKNOWN, vec![false; landed.len()]);
    for (step, at) in landed.iter().enumerate() {
        if left > 0 && longest[step] == left && *at >= latest {
            (left, latest, is_kept[step]) = (left - 1, *at, true);
        }
    }
    let (mut times, mut next) = (landed.to_vec(), now);
    for (at, is_kept) in times.iter_mut().zip(is_kept).rev() {
        if is_kept { next = *at } else { *at = next.min(*at) }
    }
    (1..times.len()).for_each(|step| times[step] = times[step].max(times[step - 1]));
    times
}

/// The first-parent line that ends in `head`, oldest first, as far as `parents` has it.
pub fn first_parent_line(parents: &HashMap<Oid, Vec<Oid>>, head: Option<Oid>) -> Vec<Oid> {
    let from_head = std::iter::successors(head, |id| parents.get(id)?.first().copied());
    let mut line: Vec<Oid> = from_head.filter(|id| parents.contains_key(id)).collect();
    line.reverse();
    line
}

/// For each commit, the place in `listed` of the one that brought it to the main line. `listed` is all of that line,
/// or for a folder only the commits that changed it.
pub fn arrivals(parents: &HashMap<Oid, Vec<Oid>>, head: Option<Oid>, listed: &[Oid]) -> HashMap<Oid, usize> {
    let (mut arrivals, mut step) = (HashMap::with_capacity(parents.len()), 0);
    let is_listed: HashSet<&Oid> = listed.iter().collect();
    for on_line in first_parent_line(parents, head) {
        let mut waiting = vec![on_line];
        while let Some(id) = waiting.pop() {
            if let Some(own) = parents.get(&id).filter(|_| !arrivals.contains_key(&id)) {
                arrivals.insert(id, step);
                waiting.extend(own);
            }
        }
        step += usize::from(is_listed.contains(&on_line));
    }
    arrivals.retain(|_, step| *step < listed.len());
    arrivals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_clock_moves_only_its_own_commit() {
        for (landed, counted) in [
            (&[10, 900, 20, 30][..], &[10, 20, 20, 30][..]),
            (&[10, 90, 20, 30], &[10, 20, 20, 30]),
            (&[10, 20, 1, 30], &[10, 20, 20, 30]),
            (&[10, 30, 20], &[10, 30, 30]),
            (&[900, 10], &[10, 10]),
            (&[10, 900], &[10, 100]),
            (&[], &[]),
        ] {
            let times = |seconds: &[i64]| seconds.iter().copied().map(Time).collect::<Vec<_>>();
            assert_eq!(in_order(&times(landed), Time(100)), times(counted));
        }
    }
}
