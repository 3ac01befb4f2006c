//! Whether a record rests on another that it cites, or only mentions it.

use std::sync::LazyLock;

use regex::Regex;
use wherefore_schema::{reference::Reference, text};

use super::{fields::Key, inline, links::Resolver, pattern};
use crate::prose::Target;

/// `at` is where the citation starts. Only another record can be cited in passing.
///
/// An ADR is short and cites what bears on it, so its citations count unless they say otherwise. A proposal in a long
/// series cites many others for comparison, so its citations count only if they say so.
pub fn is_in_passing(resolver: &Resolver<'_>, at: usize, target: &Target) -> bool {
    static RESTS_ON: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = "(?:based|builds?|building|built|depends?|depending|dependent|rel(?:y|ies|ying)|rests?) (?:up)?on|requires?|extends|in line with|in accordance with|(?:as )?(?:required|mandated|decided|agreed) (?:by|in)|as per|per|following";
        pattern(&format!(r"(?:^| )(?:{verbs})(?: [^ ]+){{0,4}}$"))
    });
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        let cues = "see also|also see|cf|compare|unlike|similar(?:ly)? to|contrast|for example|e g|such as|unrelated|not (?:related|affected|affect|depend|apply|change)|out of scope|separate(?:ly)?|for (?:background|comparison|history)|in passing";
        pattern(&format!(r"(?:^| )(?:{cues})(?: |$)"))
    });
    let (subject, page) = (resolver.subject, resolver.subject.page);
    let Target::Record(reference) = target else { return false };
    if !matches!(reference, Reference::Number { .. }) && resolver.number_of(reference).is_none() {
        return false;
    }
    if let Some(field) = subject
        .fields
        .iter()
        .find(|field| field.span.contains(&at) && matches!(field.key, Key::Requires | Key::Related))
    {
        return field.key == Key::Related
            && (field.name == "see also" || (field.name.starts_with("related") && !is_short_form(resolver)));
    }
    let index = page.blocks.partition_point(|block| block.span.start <= at).saturating_sub(1);
    let block = &page.blocks[index].span;
    let near = page.text.ceil_char_boundary(at.saturating_sub(300)).max(block.start).min(at);
    let start = [". ", ".\n", ".\r\n", "\n- ", "\n* "]
        .iter()
        .filter_map(|end| page.text[near..at].rfind(end))
        .max()
        .map_or(near, |end| near + end + 1);
    let before = inline::folded(&inline::plain(&page.text[start..at]));
    let heading = page.blocks[..index].iter().rev().find_map(|block| block.heading());
    let is_aside_section = heading.is_some_and(|(_, heading)| {
        let name = inline::section_name(heading);
        ["see also", "alternative", "rejected", "further reading", "prior art", "future", "out of scope", "non goals"]
            .iter()
            .any(|words| name.contains(words))
    });
    let is_about_this = || text::words(&before).iter().any(|word| matches!(word.as_str(), "this" | "we" | "our"));
    let rests = RESTS_ON.is_match(&before) && !ASIDE.is_match(&before);
    match is_short_form(resolver) {
        true => !rests && (is_aside_section || ASIDE.is_match(&before)),
        false => is_aside_section || !rests || !is_about_this(),
    }
}

fn is_short_form(resolver: &Resolver<'_>) -> bool {
    resolver.series.contains("adr") || resolver.series == "decision"
}
