//! Words that stand for plainer ones, which the vocabulary can't list: the organisation's own series of records, and
//! ways of pointing back.

use wherefore_schema::{Relation, detail};
use wherefore_store::View;

use crate::{Result, lexicon, words::Word};

pub fn plainly(view: &View, mut words: Vec<Word>) -> Result<Vec<Word>> {
    series(view, &mut words)?;
    let mut at = 1;
    while at < words.len() {
        let plain: Vec<&str> = words[at - 1..].iter().take(5).map(|word| word.plain.as_str()).collect();
        let length = match plain[..] {
            ["use" | "using" | "chose" | "choose", "the", "current" | "existing", "service" | "one", ref rest @ ..]
                if rest.first().is_none_or(|next| matches!(*next, "?" | "." | ",")) =>
            {
                3
            }
            ["review" | "approve", "the", "replacement"] | ["review" | "approve", "the", "replacement", "?"] => 2,
            _ => 0,
        };
        if length > 0 {
            let place = words[at].place.start..words[at + length - 1].place.end;
            words.splice(at..at + length, [Word { plain: "it".into(), typed: "it".into(), place, is_quoted: false }]);
        }
        at += 1;
    }
    Ok(words)
}

/// "Which KIPs are proposed?", where records are numbered KIP-1, KIP-2.
fn series(view: &View, words: &mut [Word]) -> Result<()> {
    let may_be_one = |at: &usize| {
        let (name, is_asked) = (
            words[*at].typed.trim_end_matches('s'),
            matches!(&*words[at - 1].plain, "which" | "what" | "many" | "any"),
        );
        is_asked
            && (2..=6).contains(&name.len())
            && name.chars().all(char::is_uppercase)
            && lexicon::cues(&words[*at].plain).is_empty()
    };
    let Some(at) = (1..words.len()).find(may_be_one) else { return Ok(()) };
    let name = words[at].typed.trim_end_matches('s').to_lowercase();
    if view.scan(&[Relation::Numbered], &[])?.iter().any(|number| number.detail(detail::SERIES) == Some(&name)) {
        words[at].plain = if words[at].typed.ends_with('s') { "decisions" } else { "decision" }.into();
        words[at].typed = words[at].plain.clone();
    }
    Ok(())
}
