//! Jira's two ways of writing text: wiki markup, and the trees of API version 3.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use wherefore_schema::Time;

use crate::exports::json::Fields;

/// Plain text, and the accounts that it mentions.
pub fn from_wiki(markup: &str) -> (String, Vec<String>) {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(concat!(
            r"(?m)\[(?:(?<name>[^\[\]|\n]*)\|)?~(?:accountid:)?(?<account>[^\]\s]+)\]",
            r"|\[(?:(?<label>[^\[\]|\n]*)\|)?(?<url>https?://[^\]|\s]+)(?:\|[\w-]+)?\]",
            r"|\{(?:code|noformat|quote|panel|color)(?::[^}\n]*)?\}|^h[1-6]\. |![^!\s][^!\n]*\.(?:png|jpe?g|gif)[^!\n]*!|\r",
        ))
    });
    let mut accounts: Vec<String> = Vec::new();
    let text = MARK.replace_all(markup, |found: &Captures<'_>| {
        let part = |name| found.name(name).map(|part| part.as_str());
        match (part("account"), part("label"), part("url")) {
            (Some(account), ..) => {
                if !accounts.iter().any(|known| known == account) {
                    accounts.push(account.into());
                }
                format!("@{}", part("name").unwrap_or(account))
            }
            (_, Some(label), Some(url)) if label != url => format!("{label} ({url})"),
            (.., url) => url.unwrap_or_default().into(),
        }
    });
    (text.trim().into(), accounts)
}

/// A field's text as wiki markup, whichever way it is written.
pub fn as_wiki(field: &Value) -> String {
    let mut text = field.as_str().unwrap_or_default().to_string();
    write_node(field, &mut text);
    text
}

fn write_node(node: &Value, text: &mut String) {
    let kind = node.text("type").unwrap_or_default();
    match kind {
        "text" => {
            let words = node["text"].as_str().unwrap_or_default();
            match node.list("marks").iter().find_map(|mark| mark.text("attrs.href")).filter(|url| *url != words) {
                Some(url) => text.extend([words, " (", url, ")"]),
                None => text.push_str(words),
            }
        }
        "mention" => {
            let (name, account) = (node.text("attrs.text|attrs.id"), node.text("attrs.id"));
            if let Some((name, account)) = name.zip(account) {
                text.extend(["[", name.trim_start_matches('@'), "|~", account, "]"]);
            }
        }
        "hardBreak" => text.push('\n'),
        "listItem" | "taskItem" | "decisionItem" => text.push_str("- "),
        "date" => {
            let day = node.scalar("attrs.timestamp").and_then(|millis| millis.parse::<i64>().ok());
            text.extend(day.and_then(|millis| Time(millis / 1000).known()).map(Time::date));
        }
        "expand" | "nestedExpand" => text.extend(node.text("attrs.title").map(|title| format!("{title}\n\n"))),
        "tableRow" => {
            let cells =
                node.list("content").iter().map(|cell| as_wiki(cell).split_whitespace().collect::<Vec<_>>().join(" "));
            text.extend(["| ", &cells.collect::<Vec<_>>().join(" | "), " |\n"]);
            if node.list("content").iter().all(|cell| cell.text("type") == Some("tableHeader")) {
                text.extend([&"|---".repeat(node.list("content").len()), "|\n"]);
            }
            return;
        }
        _ => text.push_str(node.text("attrs.url|attrs.text|attrs.shortName").unwrap_or_default()),
    }
    // Jira sets a date, a status or a card off from its neighbours by how it looks.
    let mut follows_chip = false;
    for child in node.list("content") {
        let is_chip = matches!(child.text("type"), Some("date" | "status" | "inlineCard" | "mention"));
        let starts_a_word =
            is_chip || child["text"].as_str().is_some_and(|words| words.starts_with(char::is_alphanumeric));
        if (follows_chip && starts_a_word) || (is_chip && text.ends_with(char::is_alphanumeric)) {
            text.push(' ');
        }
        write_node(child, text);
        follows_chip = is_chip;
    }
    if matches!(
        kind,
        "paragraph"
            | "heading"
            | "codeBlock"
            | "taskItem"
            | "decisionItem"
            | "blockCard"
            | "embedCard"
            | "caption"
            | "table"
    ) {
        text.push_str("\n\n");
    }
}
