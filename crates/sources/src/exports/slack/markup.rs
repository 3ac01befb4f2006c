//! A message's text as a person saw it.

use serde_json::Value;

use super::workspace::Workspace;
use crate::exports::json::Fields;

/// What a person saw of it, still in Slack's markup: its own words, and what it forwards or attaches.
pub fn text_of(message: &Value) -> String {
    let mut parts = own_words(message);
    let has_own_text = !parts.is_empty();
    for attachment in message.list("attachments") {
        let is_forwarded = attachment.is_true("is_share") || attachment.is_true("is_msg_unfurl");
        // The preview of a link says what the page does, and nobody here said that.
        let is_preview = attachment.has("from_url|original_url") && !is_forwarded;
        if !(has_own_text && is_preview) {
            let shown = attached(attachment);
            let author = attachment.text("author_name|author_subname").filter(|_| is_forwarded && !shown.is_empty());
            parts.extend(author.map(|author| format!("Forwarded from {author}:")));
            parts.extend(shown);
        }
        let link = attachment.text("from_url");
        parts.extend(link.filter(|link| !parts.iter().any(|part| part.contains(link))).map(Into::into));
    }
    if !has_own_text {
        parts.extend(message.names("files", "title|name").into_iter().map(Into::into));
    }
    parts.join("\n")
}

/// What a person types is in `text` and again in `rich_text`. With an app's blocks, `text` is only the notification.
fn own_words(message: &Value) -> Vec<String> {
    let (blocks, text) = (message.list("blocks"), message.text("text"));
    let mut parts = Vec::new();
    if text.is_none() || blocks.iter().any(|block| block.text("type") != Some("rich_text")) || message.has("bot_id") {
        texts_in(&message["blocks"], &mut parts);
    }
    parts.retain(|part| !part.trim().is_empty());
    if parts.is_empty() { text.map(Into::into).into_iter().collect() } else { parts }
}

fn attached(attachment: &Value) -> Vec<String> {
    let mut parts: Vec<String> =
        ["pretext", "title"].iter().filter_map(|field| attachment.text(field)).map(Into::into).collect();
    parts.extend(own_words(attachment));
    let field =
        |field: &Value| ["title", "value"].iter().filter_map(|part| field.text(part)).collect::<Vec<_>>().join(": ");
    parts.extend(attachment.list("fields").iter().map(field));
    if parts.is_empty() { attachment.text("fallback").map(Into::into).into_iter().collect() } else { parts }
}

fn texts_in(blocks: &Value, parts: &mut Vec<String>) {
    match (blocks, blocks.text("type")) {
        (Value::Array(blocks), _) => blocks.iter().for_each(|block| texts_in(block, parts)),
        (_, Some("rich_text_section" | "rich_text_quote" | "rich_text_preformatted")) => {
            parts.push(blocks.list("elements").iter().map(inline).collect());
        }
        // Buttons and menus say nothing.
        (_, Some("actions")) => {}
        (Value::Object(_), _) => {
            parts.extend(blocks.text("text|url").map(Into::into));
            ["text", "elements", "fields", "rows"].iter().for_each(|field| texts_in(&blocks[field], parts));
        }
        _ => {}
    }
}

fn inline(element: &Value) -> String {
    let words =
        element["text"].as_str().unwrap_or_default().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    match (element.text("user_id"), element.text("channel_id"), element.text("url")) {
        (Some(user), ..) => format!("<@{user}>"),
        (_, Some(channel), _) => format!("<#{channel}>"),
        (.., Some(url)) => format!("<{url}|{words}>"),
        _ => words,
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
