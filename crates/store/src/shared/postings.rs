//! Lists of the rows under a term. A writer gathers them in memory, and stores each as one packed entry.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use wherefore_schema::Fact;

use super::{
    codec::{Bytes, put_number},
    terms::{self, Term},
};

/// Rows are numbered as they are written, and a number is never used again.
pub type RowNumber = i64;

/// Ascending rows: the first, then the steps to the others.
pub struct Postings {
    pub first: RowNumber,
    pub steps: Vec<u8>,
    last: RowNumber,
}

impl Postings {
    /// `rows` ascend, and are not none.
    pub fn pack(rows: &[RowNumber]) -> Postings {
        let mut steps = Vec::new();
        rows.windows(2).for_each(|pair| put_number(&mut steps, (pair[1] - pair[0]) as u64));
        Postings { first: rows[0], steps, last: rows[rows.len() - 1] }
    }

    /// The same rows as several packed lists, each a first row and about `bytes` of steps at most.
    pub fn pieces(&self, bytes: usize) -> impl Iterator<Item = (RowNumber, &[u8])> {
        let mut next = Some((self.first, &self.steps[..]));
        std::iter::from_fn(move || {
            let (first, steps) = next.take()?;
            if steps.len() <= bytes {
                return Some((first, steps));
            }
            let (mut rest, mut row) = (Bytes(steps), first);
            while steps.len() - rest.0.len() < bytes {
                row += rest.number()? as RowNumber;
            }
            let piece = &steps[..steps.len() - rest.0.len()];
            next = rest.number().map(|step| (row + step as RowNumber, rest.0));
            Some((first, piece))
        })
    }
}

/// Adds a packed list's rows to `rows`; `None` if it is damaged.
pub fn unpack(first: RowNumber, steps: &[u8], rows: &mut Vec<RowNumber>) -> Option<()> {
    let (mut steps, mut row) = (Bytes(steps), first);
    rows.push(row);
    while !steps.0.is_empty() {
        row = row.checked_add_unsigned(steps.number()?)?;
        rows.push(row);
    }
    Some(())
}

/// The rows in all of some ascending lists.
pub fn intersect(mut lists: Vec<&[RowNumber]>) -> Vec<RowNumber> {
    lists.sort_by_key(|list| list.len());
    let Some((shortest, others)) = lists.split_first() else { return Vec::new() };
    shortest.iter().copied().filter(|row| others.iter().all(|list| list.binary_search(row).is_ok())).collect()
}

/// Terms are hashes already, and only need spreading over all 64 bits.
#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    fn finish(&self) -> u64 {
        // A table picks the bucket by the low bits, which in a term are only its slot.
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_i64(&mut self, term: i64) {
        self.0 = term as u64;
    }
}

/// Entries that are not stored yet.
#[derive(Default)]
pub struct Pending {
    lists: HashMap<Term, Postings, BuildHasherDefault<Spread>>,
    entries: usize,
}

impl Pending {
    /// Rows must come in ascending order.
    pub fn add(&mut self, row: RowNumber, fact: &Fact) {
        terms::of(fact, |term| self.file(term, row));
    }

    /// A term's rows must come in ascending order.
    pub fn file(&mut self, term: Term, row: RowNumber) {
        let list = self.lists.entry(term).or_insert(Postings { first: row, steps: Vec::new(), last: row });
        if row > list.last {
            put_number(&mut list.steps, (row - list.last) as u64);
            list.last = row;
        }
        self.entries += 1;
    }

    pub fn rows_under(&self, term: Term, rows: &mut Vec<RowNumber>) {
        self.lists.get(&term).and_then(|list| unpack(list.first, &list.steps, rows));
    }

    /// Whether it holds as much memory as it should: about 50 MB.
    pub fn is_full(&self) -> bool {
        self.lists.len() >= 800_000 || self.entries >= 20_000_000
    }

    /// Everything, in the order of its terms.
    pub fn take(&mut self) -> Vec<(Term, Postings)> {
        let mut lists: Vec<_> = std::mem::take(self).lists.into_iter().collect();
        lists.sort_unstable_by_key(|(term, _)| *term);
        lists
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, hash::BuildHasher};

    use super::*;

    #[test]
    fn a_long_list_is_cut_into_short_ones_with_the_same_rows() {
        for count in 1..200 {
            let (rows, mut found): (Vec<RowNumber>, _) = ((1..=count).map(|n| n * n * n).collect(), Vec::new());
            for (first, steps) in Postings::pack(&rows).pieces(16) {
                assert!(steps.len() < 16 + 3);
                unpack(first, steps, &mut found).unwrap();
            }
            assert_eq!(found, rows);
        }
    }

    #[test]
    fn terms_that_share_a_slot_or_a_shelf_do_not_share_a_bucket() {
        for shift in [0, terms::SLOT_BITS] {
            let bucket = |n: Term| BuildHasherDefault::<Spread>::default().hash_one(n << shift) as u16;
            assert!((0..1_000).map(bucket).collect::<HashSet<_>>().len() > 900);
        }
    }
}
