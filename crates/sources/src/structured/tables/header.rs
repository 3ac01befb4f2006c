//! Which row is the header, what kind of table it heads, and which column is which field.

use wherefore_schema::{Time, text};

use super::{
    Mapping,
    columns::{self, TableKind},
    row::{Cell, Row, Rows, Trouble},
};
use crate::{DateOrder, File, dates};

/// How far down titles and notes may push the header.
pub const ROWS_SEARCHED: usize = 30;
/// Nobody is on a team for so short a time, and no shift is longer.
const LONGEST_SHIFT_DAYS: i64 = 31;

#[derive(Clone, Debug)]
pub struct Layout {
    pub kind: TableKind,
    /// How many rows come before the first with data.
    pub first_row: usize,
    /// By column; empty for a mapped list.
    pub headers: Vec<String>,
    pub fields: Vec<(&'static str, usize)>,
    pub attributes: Vec<(String, usize)>,
    /// Fields that a mapping gives one value for every row.
    pub constants: Vec<(String, String)>,
    pub date_order: Option<DateOrder>,
}

pub enum Verdict {
    Known(Layout),
    Unknown(Unknown),
    /// A mapping names what the table lacks.
    Misfit(Option<u32>, String),
}

pub struct Unknown {
    pub line: Option<u32>,
    pub advice: String,
    /// Its name and some of its headers are those of a known kind.
    pub is_near_miss: bool,
}

/// One verdict for each mapping or, with none, one from the headers. An empty table gets none.
pub fn judge(file: &File<'_>, rows: &dyn Rows, sheet: &str, mappings: &[&Mapping]) -> Result<Vec<Verdict>, Trouble> {
    let mut head = Vec::new();
    rows.each(&mut |row| {
        head.push(row.clone());
        head.len() < ROWS_SEARCHED
    })?;
    if head.is_empty() || mappings.iter().any(|mapping| mapping.kind == TableKind::Ignore) {
        return Ok(Vec::new());
    }
    if !mappings.is_empty() {
        return Ok(mappings.iter().map(|mapping| mapping.lay_out(file, &head)).collect());
    }
    let is_own_name = |name: &&str| TableKind::READ.iter().any(|kind| kind.is_hinted_by(name));
    let folder = file.folder().rsplit('/').next().unwrap_or_default();
    let name = [sheet, file.name(), folder].into_iter().find(is_own_name).unwrap_or_default();
    let known =
        (0..head.len()).find_map(|at| recognise(&head, at, name)).filter(|layout| !is_of_outsiders(file, layout));
    Ok(vec![known.map_or_else(|| Verdict::Unknown(advise(file, &head, sheet, name)), Verdict::Known)])
}

fn recognise(head: &[Row], at: usize, name: &str) -> Option<Layout> {
    let (row, below) = (&head[at], &head[at + 1..]);
    // A title or a note above the header is narrower than the table.
    let width = |row: &Row| row.cells.len();
    if width(row) < 2 || head[..at].iter().filter(|above| width(above) >= width(row)).count() > 3 {
        return None;
    }
    let layouts = TableKind::READ.map(|kind| Layout::new(kind, head, at));
    let fitting = layouts.into_iter().filter(|layout| layout.lacks().is_none() && layout.is_likely(name, below));
    // Of equals, the last is taken, so the order is turned round.
    fitting.rev().max_by_key(|layout| (layout.fields.len(), layout.kind.is_hinted_by(name)))
}

/// Customers have names and addresses too.
#[rustfmt::skip]
fn is_of_outsiders(file: &File<'_>, layout: &Layout) -> bool {
    let words = text::words(file.name()).into_iter().chain(layout.headers.iter().map(|header| columns::key(header)));
    layout.kind == TableKind::People && words.into_iter().any(|word| matches!(word.trim_end_matches('s'),
        "customer" | "customerid" | "client" | "subscriber" | "prospect" | "candidate" | "applicant" | "attendee"
        | "order" | "orderid" | "patient" | "student" | "vendor" | "supplier" | "seed" | "sample" | "mock" | "password"))
}

impl Layout {
    pub fn empty(kind: TableKind) -> Layout {
        let (headers, fields, attributes, constants) = Default::default();
        Layout { kind, first_row: 0, headers, fields, attributes, constants, date_order: None }
    }

    /// With nothing but its headers.
    pub fn under(kind: TableKind, head: &[Row], at: usize) -> Layout {
        let mut headers = vec![String::new(); head[at].cells.last().map_or(0, |cell| cell.column + 1)];
        for cell in &head[at].cells {
            headers[cell.column] = cell.text.trim_start_matches("# ").into();
        }
        Layout { first_row: at + 1, headers, ..Layout::empty(kind) }
    }

    fn new(kind: TableKind, head: &[Row], at: usize) -> Layout {
        let mut layout = Layout::under(kind, head, at);
        layout.take_known_headers();
        layout
    }

    /// Gives each field that has no column yet the one that fits it best, and any others with the same header.
    pub fn take_known_headers(&mut self) {
        let keys: Vec<String> = self.headers.iter().map(|header| columns::key(header)).collect();
        for field in self.kind.fields() {
            let ranked = keys.iter().enumerate().filter(|(column, _)| !self.reads(*column));
            let ranked: Vec<_> = ranked.filter_map(|(at, key)| Some((columns::rank(field, key)?, at))).collect();
            let Some((best, _)) = ranked.iter().min().filter(|_| !self.has(field.0)) else { continue };
            self.fields.extend(ranked.iter().filter(|(rank, _)| rank == best).map(|(_, column)| (field.0, *column)));
        }
        for (column, header) in self.headers.iter().enumerate() {
            if self.kind.takes_attributes() && !keys[column].is_empty() && !self.reads(column) {
                self.attributes.push((header.clone(), column));
            }
        }
    }

    pub fn reads(&self, column: usize) -> bool {
        self.fields.iter().any(|(_, at)| *at == column) || self.attributes.iter().any(|(_, at)| *at == column)
    }

    pub fn has(&self, field: &str) -> bool {
        self.column(field).is_some() || self.constants.iter().any(|(name, _)| name == field)
    }

    pub fn column(&self, field: &str) -> Option<usize> {
        self.fields.iter().find(|(name, _)| *name == field).map(|(_, column)| *column)
    }

    /// The first field that its kind needs and it doesn't have.
    pub fn lacks(&self) -> Option<&'static str> {
        self.kind.needs().iter().find(|group| !group.iter().any(|field| self.has(field))).map(|group| group[0])
    }

    pub fn cells<'r>(&self, row: &'r Row, field: &str) -> impl Iterator<Item = &'r Cell> {
        row.cells.iter().filter(move |cell| self.fields.iter().any(|(name, at)| *at == cell.column && *name == field))
    }

    /// Whether the headers are more than a coincidence, as `name` and `status` would be.
    fn is_likely(&self, name: &str, below: &[Row]) -> bool {
        let any = |fields: &[&str]| fields.iter().any(|field| self.has(field));
        let header = |field: &str| self.column(field).map_or(String::new(), |at| columns::key(&self.headers[at]));
        let is_hinted = self.kind.is_hinted_by(name);
        let says = |field: &str| self.kind.is_hinted_by(&header(field));
        let is_plain_name = |field: &str| matches!(header(field).as_str(), "name" | "title");
        let is_of_people = || {
            let headers = self.headers.iter().map(|header| columns::key(header));
            headers.into_iter().any(|key| matches!(key.as_str(), "email" | "emailaddress" | "jobtitle" | "title"))
        };
        match self.kind {
            TableKind::Facts => true,
            TableKind::Incidents => {
                is_hinted || says("id") || says("title") || (any(&["cause"]) && any(&["severity", "services", "date"]))
            }
            TableKind::Decisions => {
                let is_one = header("decision") == "decision" && any(&["date", "status", "deciders", "rationale"]);
                is_hinted || is_one || says("id") || any(&["deciders", "supersedes", "superseded_by"])
            }
            TableKind::OnCall => is_hinted || any(&["primary"]) || self.holds_shifts(below),
            TableKind::Contributions => {
                let is_rota = TableKind::OnCall.is_hinted_by(name);
                !is_rota && (is_hinted || !is_plain_name("person") || any(&["commits"]))
            }
            TableKind::Memberships => {
                let is_of_another = [TableKind::Services, TableKind::Projects].iter().any(|k| k.is_hinted_by(name));
                // In a directory, `Name, Email, Team, Start date, End date` are the dates of employment.
                let is_directory = is_plain_name("person") && any(&["email", "handle"]) && header("start") != "from";
                let is_directory = TableKind::People.is_hinted_by(name) || is_directory;
                let is_of_things = is_of_another && is_plain_name("person");
                !TableKind::OnCall.is_hinted_by(name) && !is_of_things && (is_hinted || !is_directory)
            }
            TableKind::Projects => is_hinted || says("name"),
            TableKind::Dependencies => {
                let is_vague = matches!(header("depends_on").as_str(), "to" | "target");
                let is_date = |cell: &Cell| cell.text.starts_with(|c: char| c.is_ascii_digit());
                let holds_dates = below.iter().flat_map(|row| self.cells(row, "depends_on")).any(is_date);
                !holds_dates && (is_hinted || !is_vague)
            }
            TableKind::Services => {
                let is_described = any(&["owner", "team", "depends_on", "tier", "sla", "lifecycle", "repository"]);
                let is_of_another = [TableKind::Projects, TableKind::Teams].iter().any(|k| k.is_hinted_by(name));
                match is_plain_name("name") {
                    true => is_hinted || (any(&["owner", "tier", "sla"]) && !is_of_another && !is_of_people()),
                    false => is_hinted || is_described,
                }
            }
            TableKind::People => {
                let names = [&["name", "first_name"][..], &["email"], &["handle"]].into_iter().filter(|f| any(f));
                let is_at_work = any(&["manager", "manager_id"]) || (any(&["title"]) && any(&["team", "department"]));
                names.count() > 1 || is_at_work || (is_hinted && self.fields.len() > 1)
            }
            TableKind::Teams => (is_hinted || says("name")) && self.fields.len() > 1 && !any(&["start"]),
            TableKind::Ignore => false,
        }
    }

    fn holds_shifts(&self, rows: &[Row]) -> bool {
        let is_short = |row: &Row| {
            [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(|order| {
                let time =
                    |field| -> Option<Time> { dates::parse(&self.cells(row, field).next()?.text, Some(order)).ok() };
                time("start").zip(time("end")).is_some_and(|(a, b)| (0..=LONGEST_SHIFT_DAYS).contains(&b.days_since(a)))
            })
        };
        let rows: Vec<&Row> = rows.iter().filter(|row| !self.is_furniture(row)).collect();
        !rows.is_empty() && rows.into_iter().all(is_short)
    }

    /// Whether a row is a repeated header, a rule, a comment or a total.
    pub fn is_furniture(&self, row: &Row) -> bool {
        let Some(first) = row.cells.first().filter(|_| !self.headers.is_empty()) else { return false };
        let repeats = |cell: &Cell| self.headers.get(cell.column).is_some_and(|h| h.eq_ignore_ascii_case(&cell.text));
        let is_sum = |text: &str| matches!(text::key(text).as_str(), "total" | "totals" | "grandtotal" | "sum");
        let is_number = |cell: &Cell| !cell.text.contains(char::is_alphabetic);
        let is_note = row.cells.len() == 1 && (first.text.contains(": ") || first.text.split(' ').count() > 5);
        (row.cells.len() > 1 && row.cells.iter().all(repeats))
            || row.cells.iter().all(|cell| !cell.text.contains(char::is_alphanumeric))
            || (first.column == 0 && first.text.starts_with("# "))
            || (is_sum(&first.text) && row.cells[1..].iter().all(is_number))
            || (is_note && self.headers.len() > 1 && first.column == 0 && self.kind != TableKind::Decisions)
    }
}

/// The mapping that would read a table, with the likeliest kind and whatever columns are recognised.
fn advise(file: &File<'_>, head: &[Row], sheet: &str, name: &str) -> Unknown {
    let widest = head.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let at = head.iter().position(|row| row.cells.len() * 2 > widest).unwrap_or(0);
    let layouts = TableKind::READ.map(|kind| Layout::new(kind, head, at));
    let likeliest =
        |layout: &&Layout| (layout.kind.is_hinted_by(name), layout.fields.len(), layout.kind == TableKind::Services);
    let layout = layouts.iter().max_by_key(likeliest).unwrap_or(&layouts[0]);
    let quoted = |text: &str| serde_json::Value::from(text::clip(text, 200)).to_string();
    let mut unread =
        layout.headers.iter().enumerate().filter(|(at, h)| !h.is_empty() && layout.fields.iter().all(|f| f.1 != *at));
    let mut columns: Vec<String> =
        layout.fields.iter().map(|(field, at)| format!("{field} = {}", quoted(&layout.headers[*at]))).collect();
    let mut values = Vec::new();
    for group in layout.kind.needs().iter().filter(|group| !group.iter().any(|field| layout.has(field))) {
        match unread.next() {
            Some((_, header)) => columns.push(format!("{} = {}", group[0], quoted(header))),
            // One team's rota has no column for the team.
            None => values.push(format!("{} = \"NAME\"", group[0])),
        }
    }
    let values = if values.is_empty() { String::new() } else { format!(", values = {{ {} }}", values.join(", ")) };
    let sheet = if sheet.is_empty() { String::new() } else { format!(" sheet = {},", quoted(sheet)) };
    let shown: Vec<&str> = layout.headers.iter().map(String::as_str).filter(|h| !h.is_empty()).take(8).collect();
    let advice = format!(
        "a table of no known kind, with the columns {}; to read it, adapt this at the top of wherefore.toml: \
         mapping = [{{ files = {},{sheet} kind = \"{}\", columns = {{ {} }}{values} }}] (kind = \"ignore\" leaves it out)",
        text::excerpt(&shown.join(", "), 160),
        quoted(file.path),
        layout.kind.name(),
        columns.join(", "),
    );
    let line = head[at].locator.is_none().then_some(head[at].line);
    Unknown { line, advice, is_near_miss: layout.kind.is_hinted_by(name) && layout.fields.len() > 1 }
}
