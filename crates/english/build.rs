//! Spells out the vocabulary as one sorted table, so that a program need not when it starts.
//!
//! `[Own Who]` gives the cues of the phrases below it, which commas part. `(a|b c|)` is a choice, `$name` a choice
//! defined by `$name = a|b`, and `_` a name or pronoun inside a phrase.

use std::{
    collections::{BTreeMap, HashMap},
    env,
    error::Error,
    fs,
    path::PathBuf,
};

const FILES: [&str; 4] = ["grammar", "general", "organisation", "knowledge"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=vocabulary");
    let texts = FILES.map(|name| fs::read_to_string(format!("vocabulary/{name}.txt"))).into_iter();
    let text = texts.collect::<Result<Vec<_>, _>>()?.join("\n");

    let (mut phrases, mut choices, mut cues) = (BTreeMap::<String, Vec<&str>>::new(), HashMap::new(), Vec::new());
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if let Some(names) = line.strip_prefix('[') {
            cues = names.trim_end_matches(']').split(' ').collect();
        } else if let Some((name, options)) = line.split_once(" = ") {
            choices.insert(name, options);
        } else {
            for phrase in line.split(',').flat_map(|pattern| spelled_out(pattern, &choices)) {
                phrases.entry(phrase).or_default().extend(&cues);
            }
        }
    }

    let (mut all, mut entries, mut sets) = (String::new(), Vec::new(), Vec::new());
    for (phrase, cues) in phrases.iter().filter(|(phrase, _)| !phrase.is_empty()) {
        let set = format!("&[Cue::{}]", cues.join(", Cue::"));
        if !sets.contains(&set) {
            sets.push(set.clone());
        }
        entries.push((all.len(), phrase.len(), sets.iter().position(|known| *known == set).unwrap_or_default()));
        all.push_str(phrase);
    }
    let table = format!(
        "static TEXT: &str = {all:?};\nstatic ENTRIES: &[Entry] = &{entries:?};\nstatic CUES: &[&[Cue]] = &[{}];\n",
        sets.join(", ")
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("vocabulary.rs"), table)?)
}

/// Every phrase that a pattern stands for.
fn spelled_out(pattern: &str, choices: &HashMap<&str, &str>) -> Vec<String> {
    let pieces = pattern.split(['(', ')']).enumerate();
    let slots = pieces.flat_map(|(n, piece)| if n % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
    slots.fold(vec![String::new()], |beginnings, slot| {
        let named = |option| if str::starts_with(option, '$') { choices[option] } else { option };
        let options = || slot.split('|').flat_map(|option| named(option).split('|'));
        let longer = |beginning: String| options().map(move |option| format!("{beginning} {option}").trim().to_owned());
        beginnings.into_iter().flat_map(longer).collect()
    })
}
