//! Names that are nearly right: typos, which may be corrected, and look-alikes, which are only offered.

use std::collections::HashSet;

use wherefore_schema::{Id, Kind, text};
use wherefore_store::{Entity, View};

use crate::Result;

const MOST: usize = 5;
const LONGEST_NAME: usize = 200;
/// Messages, tickets and pull requests are too many to scan, and are asked for by key.
const SCANNED: &[Kind] =
    &[Kind::Person, Kind::Team, Kind::Service, Kind::Repository, Kind::Project, Kind::Decision, Kind::Document];

#[derive(Clone, Debug)]
pub struct Near {
    pub entity: Entity,
    /// The name of the entity's that is near.
    pub name: String,
    /// Whether it is so near that it may be taken as meant. A whole word or a digit is never a typo.
    pub is_typo: bool,
}

/// The entities of some kinds (none: any) with a name near `text`, nearest first. It scans their names: for several
/// look-ups, load a [`NameIndex`] once.
pub fn near(view: &View, text: &str, kinds: &[Kind]) -> Result<Vec<Near>> {
    NameIndex::load(view, kinds)?.near(view, text)
}

pub struct NameIndex {
    names: Vec<(String, Vec<String>, Id)>,
    /// The words of names that aren't titles. One of these was meant as it is written.
    vocabulary: HashSet<String>,
}

impl NameIndex {
    pub fn load(view: &View, kinds: &[Kind]) -> Result<NameIndex> {
        let kinds: Vec<Kind> = SCANNED.iter().copied().filter(|kind| super::allows(kinds, *kind)).collect();
        let names = if kinds.is_empty() { Vec::new() } else { view.names(&kinds)? };
        let names = names.into_iter().filter(|(name, id)| !id.is_reference() && name.len() <= LONGEST_NAME);
        let names: Vec<_> = names.map(|(name, id)| (name.clone(), text::words(&name), id)).collect();
        let untitled = names.iter().filter(|(_, _, id)| !is_titled(id));
        let vocabulary = untitled.flat_map(|(_, words, _)| words.iter().cloned()).collect();
        Ok(NameIndex { names, vocabulary })
    }

    pub fn near(&self, view: &View, text: &str) -> Result<Vec<Near>> {
        let typed = text::words(text::clip(text, LONGEST_NAME));
        let mut scored: Vec<(bool, u32, &String, &Id)> = Vec::new();
        for (name, words, id) in &self.names {
            let is_team_word = |word: &String| id.kind() == Kind::Team && word == "team";
            let bare = |words: &[String]| words.iter().filter(|word| !is_team_word(word)).cloned().collect::<Vec<_>>();
            let (typed, words) = (bare(&typed), bare(words));
            let is_typo = self.is_typo(&typed, &words);
            let likeness = likeness(&typed, &words, id);
            if is_typo || likeness >= 0.6 {
                scored.push((!is_typo, ((1.0 - likeness) * 1000.0) as u32, name, id));
            }
        }
        scored.sort();
        scored.truncate(MOST * 4);
        let entities = view.entities(&scored.iter().map(|(.., id)| (*id).clone()).collect::<Vec<_>>())?;
        let mut seen = HashSet::new();
        let near = scored.into_iter().zip(entities).filter(|(_, entity)| seen.insert(entity.id.clone()));
        let near = near.map(|((differs, _, name, _), entity)| Near { entity, name: name.clone(), is_typo: !differs });
        Ok(near.take(MOST).collect())
    }

    fn is_typo(&self, typed: &[String], name: &[String]) -> bool {
        if typed.len() != name.len() {
            // Run together, a name may still hold one slip, but not an extra word of one letter.
            let (one, other) = (typed.concat(), name.concat());
            return typed.len() == 1 && one.len() >= 8 && !name.contains(&one) && slips(&one, &other) == Some(1);
        }
        let mut differing = typed.iter().zip(name).filter(|(one, other)| one != other);
        let (Some((one, other)), None) = (differing.next(), differing.next()) else { return false };
        let sorted = |word: &str| {
            let mut letters = word.as_bytes().to_vec();
            letters.sort_unstable();
            letters
        };
        let allowed = match other.len() {
            9.. if one.len() >= 9 && one[..2] == other[..2] => 2,
            5.. => 1,
            // Short words are a letter away from other words, so only swapped letters count.
            3.. if sorted(one) == sorted(other) && name.concat().len() >= 4 => 1,
            _ => 0,
        };
        !self.vocabulary.contains(one) && slips(one, other).is_some_and(|slips| slips <= allowed)
    }
}

fn is_titled(id: &Id) -> bool {
    matches!(id.kind(), Kind::Decision | Kind::Document)
}

/// How many letters are wrong, missing, extra or swapped; `None` if digits differ or it is plainly more than two.
fn slips(one: &str, other: &str) -> Option<usize> {
    let same_digits = one.bytes().filter(u8::is_ascii_digit).eq(other.bytes().filter(u8::is_ascii_digit));
    (same_digits && one.len().abs_diff(other.len()) <= 2).then(|| strsim::osa_distance(one, other))
}

/// From 0 to 1: alike in spelling, or one holding all the other's words.
fn likeness(typed: &[String], name: &[String], id: &Id) -> f64 {
    let (one, other) = (typed.concat(), name.concat());
    let (shorter, longer) = (one.len().min(other.len()) as f64, one.len().max(other.len()) as f64);
    if shorter < 3.0 {
        return 0.0;
    }
    let within = |part: &[String], whole: &[String]| part.iter().all(|word| whole.contains(word));
    if within(typed, name) || (within(name, typed) && !is_titled(id)) {
        return if is_titled(id) { 0.6 } else { 0.7 } + 0.3 * shorter / longer;
    }
    if shorter / longer < 0.6 { 0.0 } else { 1.0 - strsim::osa_distance(&one, &other) as f64 / longer }
}
