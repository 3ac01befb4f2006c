//! A message's text as a person saw it.

use serde_json::Value;

use super::workspace::Workspace;
use crate::exports::json::Fields;

/// Its text, still in Slack's markup, with what it shares: apps write only in attachments or blocks.
pub fn text_of(message: &Value) -> String {
    let mut parts: Vec<&str> = message.text("text").into_iter().collect();
    if parts.is_empty() {
        texts_in(&message["blocks"], &mut parts);
    }
    let has_own_text = !parts.is_empty();
    for attachment in message.list("attachments") {
        if !has_own_text {
            let shown: Vec<&str> = ["pretext", "title", "text"].iter().filter_map(|f| attachment.text(f)).collect();
            parts.extend(if shown.is_empty() { attachment.text("fallback").into_iter().collect() } else { shown });
        }
        let link = attachment.text("from_url");
        parts.extend(link.filter(|link| !parts.iter().any(|part| part.contains(link))));
    }
    if !has_own_text {
        parts.extend(message.names("files", "title|name"));
    }
    parts.join("\n")
}

fn texts_in<'a>(blocks: &'a Value, parts: &mut Vec<&'a str>) {
    match blocks {
        Value::Array(blocks) => blocks.iter().for_each(|block| texts_in(block, parts)),
        Value::Object(_) => {
            parts.extend(blocks.text("text|url"));
            ["text", "elements", "fields"].iter().for_each(|field| texts_in(&blocks[field], parts));
        }
        _ => {}
    }
}

/// The plain text, and the users that it mentions, each with the name written beside the id.
pub fn decode(markup: &str, workspace: &Workspace) -> (String, Vec<(String, Option<String>)>) {
    let (mut text, mut mentioned) = (String::with_capacity(markup.len()), Vec::new());
    let mut rest = markup;
    while let Some((before, (tag, after))) = rest.split_once('<').and_then(|(a, b)| Some((a, b.split_once('>')?))) {
        text.push_str(before);
        let (target, label) = tag.split_once('|').map_or((tag, None), |(target, label)| (target, Some(label)));
        let label = label.filter(|label| !label.is_empty());
        if let Some(user) = target.strip_prefix('@') {
            text.extend(["@", workspace.user(user).map(|user| user.name.as_str()).or(label).unwrap_or(user)]);
            if !mentioned.iter().any(|(known, _)| known == user) {
                mentioned.push((user.to_string(), label.map(String::from)));
            }
        } else if let Some(channel) = target.strip_prefix('#') {
            let public = workspace.channel(channel).filter(|channel| !channel.private);
            text.extend(["#", label.or(public.map(|channel| channel.name.as_str())).unwrap_or(channel)]);
        } else if let Some(special) = target.strip_prefix('!') {
            match label {
                Some(label) => text.push_str(label),
                None => text.extend(["@", special.strip_prefix("subteam^").unwrap_or(special)]),
            }
        } else {
            match label {
                Some(label) if target.starts_with("mailto:") || target.starts_with("tel:") => text.push_str(label),
                Some(label) if !target.ends_with(label) => text.extend([label, " (", target, ")"]),
                _ if target.contains(':') => text.push_str(target),
                _ => text.extend(["<", tag, ">"]),
            }
        }
        rest = after;
    }
    text.push_str(rest);
    if text.contains('&') {
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    }
    (text, mentioned)
}
