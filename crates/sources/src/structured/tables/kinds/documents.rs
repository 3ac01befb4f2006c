//! Registers of documents. A row that names a file is joined with that file, if the source has it.

use wherefore_schema::{Id, Kind, Relation, detail, reference::Reference, text};

use super::{
    decisions,
    things::{link_from, link_to, listed},
};
use crate::{
    Reading, prose, secrets,
    structured::tables::{notion, parties, record::Record},
    written,
};

pub fn say(record: &Record<'_>, out: &mut Reading<'_>) -> Option<()> {
    let file = record.table.file;
    let heading = record.get("title").or(record.get("file")).or_else(|| record.need("title"))?;
    if notion::has_page(file, Kind::Document, heading.text) {
        return None;
    }
    let (title, key, date) = (text::excerpt(heading.text, 160), record.get("id"), record.date("date").ok().flatten());
    let own = text::slug(key.as_ref().map_or(text::clip(secrets::cut_short(&title), 80), |key| key.text));
    let (id, since) = (Id::file(Kind::Document, file.source, &format!("{}#{own}", file.first_path)), (date, None));
    let of_type = record.text("type").map_or("document".into(), str::to_lowercase);
    out.define(&id, &title, heading.evidence.clone()).with(detail::TYPE, of_type).during(date, None);
    if let Some(named) = Some(record.get("file").unwrap_or(heading)).filter(|said| written::wants(said.text)) {
        let link = out.reference(file.source, &Reference::Path { path: named.text.into() }, &named.evidence);
        out.same(&link, &id, "the file that a row names", named.evidence);
    }
    if let Some(key) = key.filter(|key| key.text.contains(char::is_alphabetic)) {
        out.alias(&id, key.text, key.evidence.clone()).during(date, None);
        if prose::is_key(key.text) {
            out.same(&id, &Id::keyed(Kind::Ticket, key.text), "the document's key", key.evidence.clone());
            let link = decisions::reference(file, &key, out);
            out.same(&link, &id, "the document's key", key.evidence);
        }
    }
    if let Some((date, said)) = date.zip(record.get("date")) {
        out.value(&id, Relation::Dated, date.to_string(), said.evidence).during(Some(date), None);
    }
    if let Some((status, said)) = record.get("status").and_then(|said| Some((written::status_of(said.text)?, said))) {
        let claim = out.value(&id, Relation::Status, status.as_str(), said.evidence);
        claim.with(detail::STATED, said.text).during(record.unless_tracked(date), None);
    }
    link_from(parties::people_in(record, "authors", out), Relation::Authored, &id, since, out);
    link_from(parties::owners(record, "owner", out), Relation::Owns, &id, since, out);
    link_to(&id, Relation::Documents, listed(record, "services", Kind::Service, out), since, out);
    link_to(&id, Relation::Documents, listed(record, "project", Kind::Project, out), since, out);
    decisions::say_lineage(record, &id, out);
    if let Some(said) = record.get("text") {
        out.value(&id, Relation::Says, said.text, said.evidence).with(detail::TITLE, &title).during(date, None);
    }
    record.say_attributes(&id, &[], since, out);
    Some(())
}
