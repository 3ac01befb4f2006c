//! Versions as every ecosystem writes them. No one library's grammar covers `~> 7.1`, `5.3.0.RELEASE` and a branch.

use std::cmp::Ordering;

/// The numbers of the first version in a text: `^v1.2` is `[1, 2]`. A branch or a commit has none.
pub fn numbers(text: &str) -> Vec<u64> {
    let text = text.trim_start_matches(|c: char| " ^~><=[(vV".contains(c));
    let run = text.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    if is_commit(text) {
        return Vec::new();
    }
    run.split('.').map_while(|part| part.parse().ok()).collect()
}

pub fn is_commit(text: &str) -> bool {
    let is_hex = text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex && (text.len() >= 20 || text.contains(|c: char| c.is_ascii_alphabetic()))
}

/// Missing numbers count as zero.
pub fn compare(one: &[u64], other: &[u64]) -> Ordering {
    let padded = |numbers: &[u64], place: usize| numbers.get(place).copied().unwrap_or(0);
    let mut places = (0..one.len().max(other.len())).map(|place| padded(one, place).cmp(&padded(other, place)));
    places.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Whether a version is among those asked for: `2.14.1`, `2`, `2.x`, `<2.17`, `>=2.0, <2.15`, `^1.2`, `1.0 - 1.4`,
/// several of these parted by `||`, or a branch or commit. A declared range counts as its lowest version.
pub fn fits(version: &str, asked: &str) -> bool {
    let (own, asked) = (numbers(version), asked.trim());
    if version.eq_ignore_ascii_case(asked) || (is_commit(version) && asked.len() >= 7 && version.starts_with(asked)) {
        return true;
    }
    !own.is_empty() && asked.split("||").any(|range| is_within(&own, range.trim()))
}

fn is_within(own: &[u64], range: &str) -> bool {
    if let Some((low, high)) = range.split_once(" - ").or(range.split_once(" to ")).or(range.split_once("..")) {
        return meets(own, ">=", low) && meets(own, "<=", high);
    }
    let (mut operator, mut conditions) = ("", Vec::new());
    for word in range.split([' ', ',']).filter(|word| !word.is_empty() && *word != "and") {
        let (sign, bound) = word.split_at(word.find(|c: char| !"<>=!^~".contains(c)).unwrap_or(word.len()));
        operator = if sign.is_empty() { operator } else { sign };
        if !bound.is_empty() {
            conditions.push(meets(own, std::mem::take(&mut operator), bound));
        }
    }
    !conditions.is_empty() && conditions.into_iter().all(|is_met| is_met)
}

fn meets(own: &[u64], operator: &str, bound: &str) -> bool {
    let bound = numbers(bound);
    let shares = |places: usize| compare(&own[..places.min(own.len())], &bound[..places.min(bound.len())]).is_eq();
    let order = compare(own, &bound);
    match operator {
        _ if bound.is_empty() => false,
        "<" => order.is_lt(),
        "<=" => order.is_le() || shares(bound.len()),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "!=" => !shares(bound.len()),
        "^" => order.is_ge() && shares(1 + bound.iter().take_while(|number| **number == 0).count()),
        "~" => order.is_ge() && shares(2),
        "~>" | "~=" => order.is_ge() && shares(bound.len().max(2) - 1),
        _ => shares(bound.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_fits_what_people_ask() {
        let all = ["2.14.1", "v2", "2.x", "2.14.*", "< 2.17", ">=2.0, <2.15", "^2.3", "~> 2.1", "2.0 - 2.14", "1 || 2"];
        for asked in all {
            assert!(fits("2.14.1", asked), "{asked}");
        }
        for asked in ["2.1", "2.14.10", "<2.14.1", ">2.14.1", "^1.9", "~2.13", "3.x", "main", "", "!=2.14"] {
            assert!(!fits("2.14.1", asked), "{asked}");
        }
        assert!(fits("~> 7.1", "7") && fits("main", "Main") && fits("64b19ecfc2302571", "64b19ec"));
        assert!(!fits("64b19ecfc2302571", "64") && !fits("main", "<9"));
    }
}
