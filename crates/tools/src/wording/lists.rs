//! Results as entries of a sentence, a list or a report's section.

use super::{Writer, phrases};
use crate::{
    Finding, Item,
    typed::{Details, Name, Role, Row},
};

/// Names that fit in a sentence.
pub const IN_A_SENTENCE: usize = 12;
/// Entries of a list that is the answer.
pub const IN_A_LIST: usize = 20;
/// Entries of one section of a report.
pub const IN_A_SECTION: usize = 8;

/// A result's name, what is said of it in brackets, and its citation.
pub fn entry(w: &Writer, item: &Item, aside: impl IntoIterator<Item = Option<String>>) -> String {
    format!("{}{}{}{}", phrases::name(&item.entity), phrases::aside(aside), w.hedge(item), w.cite_last(item))
}

/// A sentence that names a role's results after `opening`, if there are any.
pub fn mention<'n>(w: &Writer, finding: &Finding, role: impl Into<Name<'n>>, opening: &str) {
    let role = role.into();
    if finding.holds(role) {
        w.newline();
        w.say(format!("{opening} {}.", w.cited_names(finding, role, IN_A_SECTION)));
    }
}

/// A heading and a line for each of a role's results, if there are any.
pub fn section<D: Details>(
    w: &Writer,
    finding: &Finding,
    role: Role<D>,
    heading: &str,
    each: impl FnMut(&Row<D>) -> String,
) {
    if finding.holds(role) {
        w.paragraph();
        w.say(format!("{heading}:"));
        w.lines(finding, role, if finding.asks_for(role) { IN_A_LIST } else { IN_A_SECTION }, each);
    }
}

/// Words the parts of a report, the one that was asked for first.
pub fn focus_first(finding: &Finding, roles: &[Name], word: impl FnMut(Name)) {
    let (asked, others): (Vec<Name>, Vec<Name>) = roles.iter().partition(|role| finding.asks_for(**role));
    asked.into_iter().chain(others).for_each(word);
}
