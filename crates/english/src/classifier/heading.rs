//! The slots of a heading, such as `{service}` in "Who owns {service}?".

fn slots(heading: &str) -> impl Iterator<Item = &str> {
    heading.match_indices('{').filter_map(|(at, _)| heading[at..].split_inclusive('}').next())
}

fn is_for_a_topic(slot: &&str) -> bool {
    matches!(*slot, "{tech}" | "{topic}")
}

/// The slot that takes words, and no name.
pub fn topic_slot(heading: &str) -> Option<&str> {
    slots(heading).find(is_for_a_topic)
}

/// Whether its other slots are just these.
pub fn takes(heading: &str, names: &[&str]) -> bool {
    names.iter().all(|name| heading.contains(name))
        && slots(heading).all(|slot| is_for_a_topic(&slot) || names.contains(&slot))
}
