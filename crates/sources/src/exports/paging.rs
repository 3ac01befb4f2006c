//! An API's answer that says there is more, saved as if it were all.

use super::{json::Fields, objects::Envelope};
use crate::{File, Reading};

/// Reports a file that ends before its last page, unless the next page lies beside it.
pub fn check(file: &File<'_>, out: &mut Reading<'_>, Envelope { fields, objects }: &Envelope) {
    let total = fields["total"].as_u64().filter(|_| fields.has("startAt"));
    let reached = fields["startAt"].as_u64().unwrap_or(0).saturating_add(*objects);
    let (sign, how) = if fields.is_true("more") {
        ("`more` is true".into(), "raise `offset` until it is false")
    } else if fields["isLast"] == false || (fields.has("nextPageToken") && !fields.is_true("isLast")) {
        ("it is not the last".into(), "pass `nextPageToken` until `isLast` is true")
    } else if let Some(total) = total.filter(|total| reached < *total) {
        (format!("it ends at issue {reached} of {total}"), "raise `startAt`")
    } else if fields.is_true("has_more") {
        ("`has_more` is true".into(), "pass `cursor` until it is false")
    } else {
        return;
    };
    if !has_next_page(file) {
        out.problem(None, format!("this is only a page of the export ({sign}); {how}, and save the pages in this file or in numbered ones beside it"));
    }
}

/// `issues-2.json` after `issues-1.json` or `issues.json`.
fn has_next_page(file: &File<'_>) -> bool {
    let letters = |name: &str| name.chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let numbers = |name: &str| {
        name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect::<Vec<u64>>()
    };
    let own = file.name();
    file.around.list(file.folder()).iter().any(|other| letters(other) == letters(own) && numbers(other) > numbers(own))
}
