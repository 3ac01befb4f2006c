//! Chat messages kept as rows.

use wherefore_schema::{FactId, Grade, Id, Kind, Relation, detail, text};

use super::{
    leavers::is_yes,
    things::{link_from, link_to, listed},
};
use crate::{
    File, Reading, prose,
    structured::tables::{parties, record::Record},
};

/// The message that the tables of one source know by this key.
pub fn id(file: &File<'_>, key: &str) -> Id {
    Id::new(Kind::Message, &format!("{}/{}", file.source, text::slug(key)))
}

pub fn say(record: &Record<'_>, out: &mut Reading<'_>) -> Option<()> {
    let (file, said) = (record.table.file, record.get("text")?);
    let channel = record.text("channel").unwrap_or_default().trim_start_matches('#');
    let is_direct =
        text::words(channel).first().is_some_and(|word| matches!(word.as_str(), "dm" | "direct" | "private" | "mpdm"));
    if (is_direct || record.text("private").is_some_and(is_yes)) && !file.settings.slack_private {
        return None;
    }
    let (dated, date) = (record.need("date")?, record.date("date").ok()??);
    // Slack's own rows are known by their time, and their replies name it.
    let is_timestamp = dated.text.len() > 10 && dated.text.parse::<f64>().is_ok();
    let by_content = || {
        FactId::from_bytes(format!("{channel} {date} {}", record.text("author").unwrap_or_default()).as_bytes())
            .to_string()
            + &text::words(said.text).len().to_string()
    };
    let key = record.text("id").or(is_timestamp.then_some(dated.text)).map_or_else(by_content, String::from);
    let (own, since) = (id(file, &key), (Some(date), None));
    let defined = out.define(&own, said.text, said.evidence.clone()).during(Some(date), None);
    defined.details.extend((!channel.is_empty()).then(|| (detail::CHANNEL.into(), channel.into())));
    out.value(&own, Relation::Dated, date.to_string(), dated.evidence).during(Some(date), None);
    if prose::is_key(&key) {
        out.same(&own, &Id::keyed(Kind::Ticket, &key), "the message's key", said.evidence.clone());
    }
    link_from(parties::people_in(record, "author", out), Relation::Authored, &own, since, out);
    link_to(
        &own,
        Relation::RepliesTo,
        Vec::from_iter(record.get("thread").map(|said| (id(file, said.text), said.evidence))),
        since,
        out,
    );
    link_to(&own, Relation::Mentions, listed(record, "services", Kind::Service, out), since, out);
    link_to(&own, Relation::Mentions, listed(record, "project", Kind::Project, out), since, out);
    for (_, target) in prose::targets(file, said.text) {
        let other = target.node(file, out, &said.evidence);
        out.link(&own, Relation::Mentions, &other, said.evidence.clone())
            .graded(Grade::Mentioned)
            .during(Some(date), None);
    }
    Some(())
}
