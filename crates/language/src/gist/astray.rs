//! Readings that are plainly of another question. In a long message the grammar always finds some cues, and a plan made
//! of them would answer with confidence what nobody asked.

use super::message::Message;
use crate::plan::{Call, Plan};

const ASKS_FOR_TEXTS: &str = "find|search|grep|mention|mentions|mentioned|mentioning|discuss|discussed|discussing|discussion|discussions,
    said|say|says|talk|talks|talked|talking|show|list|posted|wrote|written|anything|about|regarding|filed|raised|open|opened,
    which|what|any|all|latest|recent|many .. tickets|messages|threads|documents|docs|pages|prs|issues|decisions|adrs|incidents|postmortems|ticket|thread";
const ASKS_FOR_STANDING: &str = "still|current|currently|force|valid|status|superseded|supersedes|replaced|deprecated|accepted|rejected|proposed|active|live|stand|stands|apply|applies|obsolete|outdated|date";
const ASKS_HOW: &str = "how do|can|should|would i|we|you, how to";

pub fn is_astray(message: &Message, plan: &Plan, has_unknown_words: bool) -> bool {
    let [part] = &plan.parts[..] else { return false };
    let (has, Call { tool, args, input, .. }) = (|phrases: &str| message.has(phrases, &message.whole()), &part.call);
    let subject = args.get("subject").and_then(|subject| subject.as_str());
    let is_of_a_record = subject.is_some_and(|id| ["decision:", "document:"].iter().any(|kind| id.starts_with(kind)));
    match tool.as_str() {
        "owners" if has("product|business|budget|risk owner") => true,
        "list" if has("what is|'s a|an") && !has("of") => true,
        _ if !has_unknown_words => false,
        "search" => has(ASKS_HOW) || !has(ASKS_FOR_TEXTS),
        "lineage" => {
            input.is_none()
                && !is_of_a_record
                && (has(ASKS_HOW) || !has(ASKS_FOR_STANDING))
                && !message.words.iter().any(|word| word.plain.contains(char::is_numeric))
        }
        "changes" => {
            subject.is_none()
                && input.is_none()
                && !has("change|changed|changes|changing|new|happened|different|missed|updates|moved")
        }
        "path" => !has(
            "connect|connected|connects|connection|relate|related|relates|link|linked|between|path|reach|route|chain",
        ),
        _ => false,
    }
}
