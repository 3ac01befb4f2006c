//! Telling which field a header means, however it is spelt.

use std::{collections::HashSet, sync::LazyLock};

use wherefore_schema::text;

use super::columns::{Field, TableKind};
use crate::personal;

static KNOWN: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let fields = TableKind::READ.iter().flat_map(|kind| kind.fields());
    fields.flat_map(|(name, others)| others.split_whitespace().chain([*name])).map(|key| key.replace('_', "")).collect()
});

/// A header without its aside, and with `#` spelt out.
fn bare(header: &str) -> String {
    let before =
        header.split(['(', '[']).next().filter(|before| before.contains(|c: char| c.is_alphanumeric() || c == '#'));
    before.unwrap_or(header).replace('#', " number ")
}

/// A header without case, spacing, punctuation or an aside: `Start date (UTC)` is `startdate`.
pub fn key(header: &str) -> String {
    text::key(&bare(header))
}

/// The known headers that this one may be a spelling of, the closest first.
pub struct Spellings(Vec<String>);

impl Spellings {
    pub fn of(header: &str) -> Spellings {
        if header.len() > 80 {
            return Spellings(Vec::new());
        }
        let bare = bare(header);
        // Okta writes `profile.firstName`, and ServiceNow `u_owner`.
        let own = bare
            .rsplit_once('.')
            .filter(|(start, end)| !start.contains(' ') && end.len() > 1)
            .map_or(&*bare, |cut| cut.1);
        let mut words = text::words(own.strip_prefix("u_").unwrap_or(own));
        words.retain(|word| !matches!(word.as_str(), "of" | "the" | "s" | "is"));
        let mut forms = vec![text::key(&bare), words.concat()];
        // `Email - Primary Work`, `Worker's Manager`, `Current team`.
        while let Some(at) = words.iter().position(|word| is_qualifier(word)).filter(|_| words.len() > 1) {
            words.remove(at);
            forms.push(words.concat());
        }
        if let [first, rest @ ..] = &words[..] {
            // `Date of leaving`, `Owner name`, `Employment start date`.
            forms.push(format!("{}{first}", rest.concat()));
            if let Some(("name" | "names" | "date" | "email", before)) =
                words.split_last().map(|(last, before)| (last.as_str(), before))
            {
                forms.extend(
                    Some(before.concat()).filter(|before| rest.last().is_some_and(|last| fits_before(before, last))),
                );
            }
        }
        forms.extend(words.concat().strip_suffix('s').filter(|singular| singular.len() > 5).map(String::from));
        // `Members` is a header of its own, and no spelling of `Member`.
        forms.truncate(if KNOWN.contains(&forms[0]) { 1 } else { forms.len() });
        forms.retain(|form| KNOWN.contains(form));
        if !forms.is_empty() && personal::is_withheld(header) {
            forms.clear();
        }
        Spellings(forms)
    }

    /// How well the header fits a field, if it does. The least is the best.
    pub fn rank(&self, (name, others): &Field) -> Option<(usize, usize)> {
        self.0.iter().enumerate().find_map(|(distance, key)| {
            let is_name = name.bytes().filter(|byte| *byte != b'_').eq(key.bytes());
            let place = if is_name { 0 } else { others.split_whitespace().position(|other| other == key)? + 1 };
            Some((distance, place))
        })
    }
}

fn is_qualifier(word: &str) -> bool {
    matches!(word, "primary" | "work" | "current" | "worker" | "employee" | "actual")
}

/// Whether a header means the same without its last word: `Owner email` does, and `Team email` doesn't.
fn fits_before(before: &str, last: &str) -> bool {
    match last {
        "email" => before.ends_with("owner"),
        "date" => {
            before.ends_with("start") || before.ends_with("end") || before.starts_with("last") || before.ends_with("ed")
        }
        _ => !matches!(before, "first" | "last" | "user" | "file"),
    }
}

pub fn is_known(header: &str) -> bool {
    !Spellings::of(header).0.is_empty()
}
