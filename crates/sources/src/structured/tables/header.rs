//! Which row is the header, and what kind of table it heads.

use wherefore_schema::{Time, text};

use super::{
    Mapping,
    advice::{self, Advice},
    columns::TableKind,
    groups::Groups,
    kinds,
    layout::Layout,
    place::Place,
    row::{Cell, Row, Rows, Trouble},
    spelling,
};
use crate::{DateOrder, dates, names, personal};

/// How far down titles and notes may push the header.
pub const ROWS_SEARCHED: usize = 30;
/// Nobody is on a team for so short a time, and no shift is longer.
const LONGEST_SHIFT_DAYS: i64 = 31;

pub enum Verdict {
    Known(Layout),
    Unknown(Advice),
    /// A mapping names what the table lacks.
    Misfit(Option<u32>, String),
}

/// The first rows of a table, which are all that is looked at to recognise it.
pub fn head(rows: &dyn Rows) -> Result<Vec<Row>, Trouble> {
    let mut head = Vec::new();
    rows.each(&mut |row| {
        head.push(row.clone());
        head.len() < ROWS_SEARCHED
    })?;
    Ok(head)
}

/// One verdict for each mapping or, with none, one from the headers. An empty table gets none.
pub fn judge(place: Place<'_>, head: &[Row], mappings: &[&Mapping]) -> Vec<Verdict> {
    if head.is_empty() || mappings.iter().any(|mapping| mapping.kind == TableKind::Ignore) {
        return Vec::new();
    }
    if !mappings.is_empty() {
        return mappings.iter().map(|mapping| mapping.lay_out(place.file, head)).collect();
    }
    vec![recognise(place, head).map_or_else(|| Verdict::Unknown(advice::for_unknown(place, head)), Verdict::Known)]
}

pub fn recognise(place: Place<'_>, head: &[Row]) -> Option<Layout> {
    let at_row = |at: usize| {
        // A title or a note above the header is narrower than the table.
        let width = head[at].cells.len();
        if width < 2 || head[..at].iter().filter(|above| above.cells.len() >= width).count() > 3 {
            return None;
        }
        let joined = head.get(at + 1).and_then(|lower| two_row_header(&head[at], lower));
        let title = title_above(head, at);
        // Alone, the lower row would hide what its columns hold.
        let is_private = |header: Row| header.cells.iter().any(|cell| personal::is_confidential(&cell.text));
        if at > 0 && two_row_header(&head[at - 1], &head[at]).is_some_and(is_private) {
            return None;
        }
        joined
            .and_then(|header| best_kind(place, title, &header, head, at + 2))
            .or_else(|| best_kind(place, title, &head[at], head, at + 1))
    };
    (0..head.len()).find_map(at_row).filter(|layout| !is_of_outsiders(place, layout))
}

pub fn title_above(head: &[Row], at: usize) -> &str {
    head[..at].iter().rfind(|row| row.cells.len() == 1).map_or("", |row| &row.cells[0].text)
}

/// `Owner` above `Team` and `Contact`, as one row of headers.
fn two_row_header(upper: &Row, lower: &Row) -> Option<Row> {
    let above = |cell: &Cell| upper.cells.iter().rfind(|over| over.column <= cell.column);
    let own: Vec<&Cell> =
        lower.cells.iter().filter(|cell| above(cell).is_none_or(|over| over.text != cell.text)).collect();
    let is_spanned = |cell: &&Cell| {
        above(cell).is_some_and(|over| {
            over.column < cell.column || upper.cells.iter().filter(|other| other.text == over.text).count() > 1
        })
    };
    let is_data = |cell: &Cell| cell.text.contains(['@', ':']) || cell.text.starts_with(|c: char| c.is_ascii_digit());
    let known = own.iter().filter(|cell| spelling::is_known(&cell.text)).count();
    if own.len() < 2
        || known * 2 < own.len()
        || !own.iter().any(is_spanned)
        || lower.follows_gap
        || upper.cells.iter().chain(&lower.cells).any(is_data)
    {
        return None;
    }
    let mut cells = upper.cells.clone();
    cells.retain(|over| own.iter().all(|cell| cell.column != over.column));
    for cell in own {
        let over = above(cell).map_or("", |over| &over.text);
        let both = format!("{over} {}", cell.text);
        // Under `Manager`, `Email` is not the person's own.
        let is_anothers = matches!(spelling::key(&cell.text).as_str(), "name" | "email")
            && spelling::is_known(over)
            && cells.iter().any(|left| {
                left.column < cell.column && spelling::key(&left.text).ends_with(&spelling::key(&cell.text))
            });
        let text = if spelling::is_known(&both) || is_anothers || personal::is_withheld(&both) {
            both
        } else {
            cell.text.clone()
        };
        cells.push(Cell { text, ..cell.clone() });
    }
    cells.sort_by_key(|cell| cell.column);
    Some(Row { cells, ..lower.clone() })
}

fn best_kind(place: Place<'_>, title: &str, header: &Row, head: &[Row], first_row: usize) -> Option<Layout> {
    let (bare, below, hint) =
        (Layout::under(TableKind::Ignore, header, first_row), &head[first_row..], place.hint(title));
    let spellings = bare.spellings();
    let as_kind = |kind: TableKind| {
        let mut layout = Layout { kind, ..bare.clone() };
        layout.take_known_headers(&spellings);
        let fields = layout.fields.len();
        Groups::find(&mut layout, below);
        take_team_from_place(&mut layout, place, title, hint);
        (layout.lacks().is_none() && is_likely(&layout, hint, below)).then_some((fields, layout))
    };
    // Of equals, the last is taken, so the order is turned round.
    let fitting = TableKind::READ.into_iter().rev().filter_map(as_kind);
    let (_, mut layout) = fitting.max_by_key(|(fields, layout)| (*fields, layout.kind.is_hinted_by(hint)))?;
    layout.take_attributes();
    if may_list_people(&layout, below) {
        let holds_money = |at: usize| {
            below.iter().flat_map(|row| &row.cells).any(|cell| cell.column == at && personal::is_like_money(&cell.text))
        };
        layout.attributes.retain(|(_, at)| !holds_money(*at));
    }
    Some(layout)
}

/// One team's rota, or its sheet in a workbook of teams, has no column for the team.
fn take_team_from_place(layout: &mut Layout, place: Place<'_>, title: &str, hint: &str) {
    let is_teams_own = match layout.kind {
        TableKind::OnCall => layout.has("start") && (layout.kind.is_hinted_by(hint) || layout.has("primary")),
        TableKind::People => !place.sheet.is_empty() && TableKind::Teams.is_hinted_by(place.file.name()),
        _ => false,
    };
    if is_teams_own && !layout.has_any(&["team", "service", "department"]) {
        // A calendar's events may each name their team.
        let team = place.team(title).or(layout.has("summary").then(String::new));
        layout.constants.extend(team.map(|team| ("team".into(), team)));
    }
}

/// Customers have names and addresses too.
#[rustfmt::skip]
fn is_of_outsiders(place: Place<'_>, layout: &Layout) -> bool {
    let is_staff = layout.has_any(&["manager", "manager_id", "department"]) || layout.headers.iter().any(|header| header.contains("Org Unit"));
    let headers = layout.headers.iter().map(|header| spelling::key(header)).filter(|_| !is_staff);
    layout.kind == TableKind::People && text::words(place.file.name()).into_iter().chain(headers).any(|word| matches!(word.trim_end_matches('s'),
        "customer" | "customerid" | "client" | "subscriber" | "prospect" | "candidate" | "applicant" | "application" | "attendee"
        | "order" | "orderid" | "patient" | "student" | "vendor" | "supplier" | "seed" | "sample" | "mock" | "password"))
}

/// Whether the rows are people, or have a person each, whatever the table is taken for.
fn may_list_people(layout: &Layout, below: &[Row]) -> bool {
    let is_person = |header: &str| {
        matches!(
            spelling::key(header).as_str(),
            "person" | "employee" | "employeename" | "contractor" | "fullname" | "worker"
        )
    };
    has_people_for_names(layout, below) || layout.headers.iter().any(|header| is_person(header))
}

/// Whether a column that is only called `Name` holds what look like people's names.
fn has_people_for_names(layout: &Layout, below: &[Row]) -> bool {
    let Some(field) = ["name", "title"].into_iter().find(|field| spelling::key(layout.header(field)) == "name") else {
        return false;
    };
    let values = layout.values(below, field);
    values.iter().filter(|value| names::is_full_name(value)).count() * 2 > values.len()
}

/// Whether the headers are more than a coincidence, as `name` and `status` would be.
fn is_likely(layout: &Layout, hint: &str, below: &[Row]) -> bool {
    use TableKind::*;
    let any = |fields: &[&str]| layout.has_any(fields);
    let header = |field: &str| spelling::key(layout.header(field));
    let is_hinted = layout.kind.is_hinted_by(hint);
    let hints_at = |kinds: &[TableKind]| kinds.iter().any(|kind| kind.is_hinted_by(hint));
    let says = |field: &str| layout.kind.is_hinted_by(&header(field));
    let is_plain_name = |field: &str| matches!(header(field).as_str(), "name" | "title");
    let has_header = |keys: &[&str]| layout.headers.iter().any(|header| keys.contains(&spelling::key(header).as_str()));
    let is_about_staff =
        || hints_at(&[People]) || layout.headers.iter().any(|header| personal::is_confidential(header));
    if layout.kind.takes_attributes() && has_people_for_names(layout, below) && is_about_staff() {
        return false;
    }
    match layout.kind {
        Facts => header("relation") != "type" || layout.values(below, "relation").into_iter().any(kinds::is_relation),
        Incidents => {
            is_hinted
                || says("id")
                || says("title")
                || layout.values(below, "id").iter().any(|id| id.starts_with("INC"))
                || (any(&["cause"]) && any(&["severity", "services", "date"]))
        }
        Decisions if !any(&["title", "decision"]) => says("id") && layout.fields.len() > 1,
        Decisions => {
            let is_one = header("decision") == "decision" && any(&["date", "status", "deciders", "rationale", "basis"]);
            let is_label = |value: &&str| kinds::is_decision_label(value);
            let is_of_links =
                any(&["services", "project"]) && layout.values(below, "decision").first().is_some_and(is_label);
            is_hinted
                || is_of_links
                || is_one
                || says("id")
                || any(&["deciders"])
                || (any(&["supersedes", "superseded_by"]) && !hints_at(&[Documents]))
        }
        Documents => {
            (is_hinted || header("title").starts_with("doc"))
                && any(&["authors", "owner", "services", "project", "date"])
        }
        Messages => is_hinted || (any(&["channel"]) && header("text") == "message"),
        OnCall if !any(&["person", "email", "handle", "primary"]) => {
            let titles = layout.values(below, "summary");
            any(&["start"])
                && titles
                    .iter()
                    .any(|title| kinds::shift_in_title(title).is_some() && (is_hinted || OnCall.is_hinted_by(title)))
        }
        OnCall => {
            is_hinted
                || any(&["primary"]) && (header("primary") != "primary" || any(&["start"]))
                || holds_shifts(layout, below)
        }
        Contributions => !hints_at(&[OnCall]) && (is_hinted || !is_plain_name("person") || any(&["commits"])),
        Memberships => {
            // In a directory, `Name, Email, Team, Start date, End date` are the dates of employment.
            let is_directory = hints_at(&[People])
                || (is_plain_name("person") && any(&["email", "handle"]) && header("start") != "from");
            let is_of_things = hints_at(&[Services, Projects]) && is_plain_name("person");
            !hints_at(&[OnCall]) && !is_of_things && (is_hinted || !is_directory)
        }
        Projects => is_hinted || says("name"),
        Dependencies => {
            let is_vague = matches!(header("depends_on").as_str(), "to" | "target");
            let holds_dates =
                layout.values(below, "depends_on").iter().any(|value| value.starts_with(|c: char| c.is_ascii_digit()));
            !holds_dates && (is_hinted || !is_vague)
        }
        Services if is_plain_name("name") => {
            let is_of_people = has_header(&["email", "emailaddress", "jobtitle", "title"]);
            let is_described = any(&["owner", "tier", "sla"]) || has_header(&["supportgroup", "escalationpolicy"]);
            is_hinted || (is_described && !hints_at(&[Projects, Teams, Documents]) && !is_of_people)
        }
        Services => is_hinted || any(&["owner", "team", "depends_on", "tier", "sla", "lifecycle", "repository"]),
        People => {
            let names = [&["name", "first_name"][..], &["email"], &["handle"]].into_iter().filter(|fields| any(fields));
            let is_at_work = any(&["manager", "manager_id"]) || (any(&["title"]) && any(&["team", "department"]));
            // Any program has users, so that word alone is no hint.
            let is_hinted = is_hinted && (!text::key(hint).starts_with("user") || any(&["team", "department"]));
            names.count() > 1
                || is_at_work
                || (is_hinted && layout.fields.len() > 1)
                || (any(&["team"]) && !layout.constants.is_empty())
        }
        Teams => (is_hinted || says("name")) && layout.fields.len() > 1,
        Ignore => false,
    }
}

fn holds_shifts(layout: &Layout, rows: &[Row]) -> bool {
    let is_short = |row: &Row| {
        let cell = |field| layout.cells(row, field).next().map(|cell| cell.text.clone());
        let Some((start, end)) = cell("start").zip(cell("end")).or_else(|| dates::range::split(&cell("start")?)) else {
            return false;
        };
        [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(|order| {
            let time = |text: &str| -> Option<Time> { dates::parse(text, Some(order)).ok() };
            time(&start).zip(time(&end)).is_some_and(|(a, b)| (0..=LONGEST_SHIFT_DAYS).contains(&b.days_since(a)))
        })
    };
    let rows: Vec<&Row> = rows.iter().filter(|row| row.cells.len() > 1 && !layout.is_furniture(row)).collect();
    !rows.is_empty() && rows.into_iter().all(is_short)
}
