//! The people and teams in cells.

use std::collections::HashMap;

use wherefore_schema::{Evidence, Id, Kind, text};

use super::{
    TableKind, each_row, each_table,
    header::{self, Verdict},
    is_table,
    record::{Record, Said},
};
use crate::{
    Content, File, NoSurroundings, Reading,
    people::{self, Written},
};

/// What a cell says of one person. A single word that is not capitalised, or holds a digit or a dash, is a login.
pub fn written(text: &str) -> Option<Written> {
    let is_login = !text.contains([' ', '@', '/', ','])
        && text.is_ascii()
        && (!text.contains(char::is_uppercase) || text.contains(|c: char| c.is_ascii_digit() || c == '_'));
    match surname_first(text) {
        Some(name) => Written::parse(&name),
        None if is_login => Written::parse(&format!("@{text}")),
        None => Written::parse(text),
    }
}

/// `Obi, Ada`, turned round.
fn surname_first(text: &str) -> Option<String> {
    let [last, first] = people::split(text)[..] else { return None };
    let is_name = |part: &str| part.contains(char::is_uppercase) && !part.contains(['@', '(', '<']);
    let is_one = text.matches(',').count() == 1 && is_name(last) && is_name(first);
    (is_one && !(last.contains(' ') && first.contains(' '))).then(|| format!("{first} {last}"))
}

/// Everyone in a field.
pub fn people_in(record: &Record<'_>, field: &str, out: &mut Reading<'_>) -> Vec<(Id, Evidence)> {
    let mut found = Vec::new();
    for said in record.all(field) {
        // In a list of members, `Ada, Grace` is two people.
        let may_be_one = field != "members" || said.text.contains(';');
        for part in said.text.split([';', '\n']).map(str::trim) {
            let pieces = if may_be_one && surname_first(part).is_some() { vec![part] } else { people::split(part) };
            let ids = pieces.into_iter().filter_map(|piece| written(piece)?.refer(out, &said.evidence));
            found.extend(ids.map(|id| (id, said.evidence.clone())));
        }
    }
    found
}

/// The person whom a row gives by name, address or handle, each in a column of its own.
pub fn subject<'a>(record: &Record<'a>, name: Option<Said<'_>>) -> Option<(Written, Evidence)> {
    let (address, handle) = (record.list("email").into_iter().next(), record.get("handle"));
    let by_name = name.as_ref().and_then(|said| written(said.text)).unwrap_or_default();
    let by_address = address.as_ref().and_then(|said| Written::parse(said.text)?.address);
    let by_handle = handle.as_ref().and_then(|said| match said.text.contains(['@', '/']) {
        true => Written::parse(said.text),
        false => Written::parse(&format!("@{}", said.text)),
    });
    let by_handle = by_handle.unwrap_or_default();
    let person = Written {
        name: by_name.name,
        address: by_address.or(by_name.address).or(by_handle.address),
        handle: by_handle.handle.or(by_name.handle),
    };
    let evidence = name.or(address).or(handle)?.evidence;
    (person != Written::default()).then_some((person, evidence))
}

/// Whoever a row is about: the people in its `person` column, or the one that its columns describe together.
pub fn subjects(record: &Record<'_>, out: &mut Reading<'_>) -> Vec<(Id, Evidence)> {
    if record.get("email").or(record.get("handle")).is_none() {
        return people_in(record, "person", out);
    }
    let found = subject(record, record.get("person"));
    found.and_then(|(person, evidence)| Some((person.refer(out, &evidence)?, evidence))).into_iter().collect()
}

pub fn team(said: &Said<'_>, out: &mut Reading<'_>) -> Id {
    let name = said.text.strip_prefix("group:").or(said.text.strip_prefix("team:"));
    let name = name.or(said.text.strip_prefix('@')).map(|name| name.rsplit('/').next().unwrap_or(name));
    Said { text: name.unwrap_or(said.text), evidence: said.evidence.clone() }.refer(Kind::Team, out)
}

/// The owners in a field, which may be people or teams.
pub fn owners(record: &Record<'_>, field: &str, out: &mut Reading<'_>) -> Vec<(Id, Evidence)> {
    let found = record.list(field).into_iter();
    found.filter_map(|said| Some((party(record.table.file, &said, out)?, said.evidence))).collect()
}

pub fn party(file: &File<'_>, said: &Said<'_>, out: &mut Reading<'_>) -> Option<Id> {
    match said.text.strip_prefix("user:") {
        Some(login) => written(&login.rsplit('/').next()?.to_lowercase())?.refer(out, &said.evidence),
        None if is_team(file, said.text) => Some(team(said, out)),
        None => written(said.text)?.refer(out, &said.evidence),
    }
}

/// `Ada Obi` is a person and `Night Owls` a team, which only the tables beside this one can tell.
#[rustfmt::skip]
fn is_team(file: &File<'_>, name: &str) -> bool {
    if name.contains('@') {
        return name.starts_with('@') && name.contains('/');
    }
    let known = file.shared(&format!("tables/parties/{}", file.folder()), |around| {
        let names = around.list(file.folder()).into_iter().filter(|name| is_table(name));
        let lists_parties = |name: &String| [TableKind::People, TableKind::Memberships].iter().any(|k| k.is_hinted_by(name));
        let mut known = HashMap::new();
        for name in names.filter(lists_parties) {
            let path = format!("{}/{name}", file.folder());
            let path = path.trim_start_matches('/');
            if let Some(bytes) = around.read(path) {
                let content = Content::Bytes(&bytes);
                note_parties(&File { path, first_path: path, content, around: &NoSurroundings, ..*file }, &mut known);
            }
        }
        known
    });
    if let Some(kind) = known.get(&text::key(name)) {
        return *kind == Kind::Team;
    }
    let is_collective = |word: &String| matches!(word.as_str(),
        "team" | "squad" | "group" | "guild" | "crew" | "tribe" | "core" | "platform" | "engineering" | "services"
        | "systems" | "security" | "operations" | "ops" | "infrastructure" | "infra" | "data" | "product" | "support"
        | "experience" | "tools" | "tooling" | "reliability" | "payments" | "mobile" | "web" | "customer" | "cloud" | "and");
    let is_capitalised = |word: Option<&str>| word.is_some_and(|word| word.starts_with(char::is_uppercase));
    let is_full_name = name.contains(' ') && is_capitalised(name.split(' ').next()) && is_capitalised(name.rsplit(' ').next());
    !is_full_name || name.contains('&') || text::words(name).iter().any(is_collective)
}

/// A table that can't be read is reported when its own turn comes.
fn note_parties(file: &File<'_>, known: &mut HashMap<String, Kind>) {
    let _ = each_table(file, &mut |rows, sheet| {
        for verdict in header::judge(file, rows, sheet, &[])? {
            let Verdict::Known(layout) = verdict else { continue };
            let fields: &[(&str, Kind)] = match layout.kind {
                TableKind::People => &[("name", Kind::Person), ("handle", Kind::Person), ("team", Kind::Team)],
                TableKind::Memberships => &[("person", Kind::Person), ("team", Kind::Team)],
                TableKind::Teams => &[("name", Kind::Team)],
                _ => continue,
            };
            each_row(rows, &layout, &mut |row| {
                for (field, kind) in fields {
                    known.extend(layout.cells(row, field).map(|cell| (text::key(&cell.text), *kind)));
                }
            })?;
        }
        Ok(())
    });
}
