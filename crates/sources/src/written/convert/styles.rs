//! What Word's styles mean. A company's own heading style is based on a built-in one, or has an outline level.

use std::collections::HashMap;

use super::package::{attribute, elements};

#[derive(Clone, Default)]
pub struct Style {
    /// What starts such a paragraph in Markdown.
    pub prefix: String,
    pub is_struck: bool,
}

/// A style's id is in the author's language; its name is not.
pub fn prefix_by_name(name: &str) -> String {
    let name = name.to_lowercase();
    match name.strip_prefix("heading").and_then(|level| level.trim().parse::<usize>().ok()) {
        Some(level) => "#".repeat(level.clamp(1, 5) + 1) + " ",
        None if name == "title" => "# ".into(),
        None if name.starts_with("list") => "- ".into(),
        None => String::new(),
    }
}

/// Levels count from 0, and 9 is body text.
pub fn prefix_by_outline(level: &str) -> String {
    level
        .parse::<usize>()
        .ok()
        .filter(|level| *level < 9)
        .map_or(String::new(), |level| prefix_by_name(&format!("heading {}", level + 1)))
}

/// By id.
pub fn read(xml: &str) -> HashMap<String, Style> {
    const LONGEST_CHAIN: usize = 10;
    let mut own: HashMap<String, (Style, Option<String>)> = HashMap::new();
    for (at, _) in xml.match_indices("<w:style ") {
        let style = xml[at..].split("</w:style>").next().unwrap_or_default();
        let value = |name: &str| elements(style, name).next().map(|tag| attribute(&tag, "w:val").unwrap_or_default());
        let Some(id) = elements(style, "style").next().and_then(|tag| attribute(&tag, "w:styleId")) else { continue };
        let by_name = Some(prefix_by_name(&value("name").unwrap_or_default())).filter(|prefix| !prefix.is_empty());
        let outline = value("outlineLvl");
        let prefix = by_name.or(outline.as_deref().map(prefix_by_outline)).unwrap_or_default();
        let is_struck = value("strike").is_some_and(|on| !matches!(on.as_str(), "0" | "false"));
        own.insert(id, (Style { prefix, is_struck }, value("basedOn").filter(|_| outline.is_none())));
    }
    let inherited = |id: &String| {
        let chain = std::iter::successors(Some(id), |id| own.get(*id)?.1.as_ref()).take(LONGEST_CHAIN);
        let mut prefixes =
            chain.map(|id| own.get(id).map_or_else(|| prefix_by_name(id), |(style, _)| style.prefix.clone()));
        prefixes.find(|prefix| !prefix.is_empty()).unwrap_or_default()
    };
    own.iter().map(|(id, (style, _))| (id.clone(), Style { prefix: inherited(id), ..style.clone() })).collect()
}
