//! A row read by field: its values, their evidence, and its dates.

use std::{cell::RefCell, collections::HashMap};

use wherefore_schema::{Evidence, Id, Kind, Time, text};

use super::{
    columns, each_row,
    header::Layout,
    kinds,
    row::{Cell, Row, Rows, Trouble},
};
use crate::{DateOrder, File, Reading, dates};

const DATES: [&str; 3] = ["start", "end", "date"];
const PROBLEMS_REPORTED: usize = 10;
/// Of a longer row, only the cell is quoted.
const LONGEST_ROW: usize = 300;

pub struct Table<'a> {
    pub file: &'a File<'a>,
    pub layout: &'a Layout,
    rows: &'a dyn Rows,
    /// By field, where its own dates or those of the other columns show it.
    orders: HashMap<&'static str, DateOrder>,
    /// Whether a whole row may be quoted: a column that isn't read may hold somebody's pay.
    quotes_rows: bool,
}

impl<'a> Table<'a> {
    pub fn read(file: &File<'_>, rows: &dyn Rows, layout: &Layout, out: &mut Reading<'_>) -> Result<(), Trouble> {
        let reads_all = (0..layout.headers.len()).all(|at| layout.reads(at) || layout.headers[at].is_empty());
        let quotes_rows =
            reads_all && !layout.headers.is_empty() && !layout.headers.iter().any(|h| columns::is_secret(h));
        let table = Table { file, layout, rows, orders: date_orders(rows, layout)?, quotes_rows };
        let mut say = kinds::reader(&table, out)?;
        let mut troubles = 0;
        table.each(&mut |record| {
            match record.fault() {
                Some(fault) => record.complain(format!("{fault}, so it was left out")),
                None => say(record, out),
            }
            for cause in record.complaints.take() {
                troubles += 1;
                match &record.row.locator {
                    _ if troubles > PROBLEMS_REPORTED => {}
                    Some(locator) => out.problem(None, format!("{locator}: {cause}")),
                    None => out.problem(Some(record.row.line), cause),
                }
            }
            out.checkpoint();
        })?;
        if troubles > PROBLEMS_REPORTED {
            out.problem(None, format!("{} more problems like these", troubles - PROBLEMS_REPORTED));
        }
        Ok(())
    }

    pub fn each(&self, take: &mut dyn FnMut(&Record<'_>)) -> Result<(), Trouble> {
        each_row(self.rows, self.layout, &mut |row| take(&Record { table: self, row, complaints: RefCell::default() }))
    }
}

fn date_orders(rows: &dyn Rows, layout: &Layout) -> Result<HashMap<&'static str, DateOrder>, Trouble> {
    let mut shown: Vec<(&str, DateOrder)> = Vec::new();
    if layout.date_order.is_none() && DATES.iter().any(|field| layout.has(field)) {
        each_row(rows, layout, &mut |row| {
            for field in DATES {
                let order = layout.cells(row, field).find_map(|cell| dates::order_shown(&cell.text));
                shown.extend(order.map(|order| (field, order)).filter(|found| !shown.contains(found)));
            }
        })?;
    }
    let agreed = |field: Option<&str>| {
        let mut orders = shown.iter().filter(|found| field.is_none_or(|field| found.0 == field)).map(|found| found.1);
        orders.next().filter(|first| orders.all(|order| order == *first))
    };
    let order = |field| Some((field, layout.date_order.or(agreed(Some(field))).or(agreed(None))?));
    Ok(DATES.into_iter().filter_map(order).collect())
}

/// A value, and where it is written.
#[derive(Clone)]
pub struct Said<'a> {
    pub text: &'a str,
    pub evidence: Evidence,
}

impl Said<'_> {
    /// The team, service or project of this name.
    pub fn refer(&self, kind: Kind, out: &mut Reading<'_>) -> Id {
        let id = Id::named(kind, self.text);
        out.refer(&id, self.text, &self.evidence);
        id
    }
}

pub struct Record<'a> {
    pub table: &'a Table<'a>,
    row: &'a Row,
    complaints: RefCell<Vec<String>>,
}

/// A row's start and end.
pub type Period = (Option<Time>, Option<Time>);

impl<'a> Record<'a> {
    pub fn complain(&self, cause: String) {
        self.complaints.borrow_mut().push(cause);
    }

    fn fault(&self) -> Option<&'static str> {
        let width = self.table.layout.headers.len();
        let overflows = width > 0 && self.row.locator.is_none() && self.row.cells.iter().any(|c| c.column >= width);
        self.row.fault.or(overflows.then_some("this row has more cells than the header (is a separator unquoted?)"))
    }

    fn cite(&self, cell: Option<&Cell>, field: &str) -> Evidence {
        let (row, kind) = (self.row, self.table.layout.kind);
        let cell = match cell {
            _ if self.table.quotes_rows && row.written.len() <= LONGEST_ROW => None,
            None if !self.table.layout.headers.is_empty() => {
                row.cells.iter().find(|c| self.table.layout.reads(c.column))
            }
            cell => cell,
        };
        let (line, quote) = cell.map_or((row.line, &row.written), |cell| (cell.line, &cell.written));
        let rule = format!("table.{}.{field}", kind.name());
        match &row.locator {
            Some(locator) => Evidence::at_locator(locator, quote, &rule),
            None => Evidence::at_line(line, quote, &rule),
        }
    }

    /// Each cell of a field that is no placeholder.
    pub fn all(&self, field: &str) -> Vec<Said<'a>> {
        let layout = self.table.layout;
        let cells = layout.cells(self.row, field).map(|cell| (cell.text.as_str(), Some(cell)));
        let constants =
            layout.constants.iter().filter(|(name, _)| name == field).map(|(_, text)| (text.as_str(), None));
        let values = cells.chain(constants).filter(|(text, _)| !is_absent(text));
        values.map(|(text, cell)| Said { text, evidence: self.cite(cell, field) }).collect()
    }

    pub fn get(&self, field: &str) -> Option<Said<'a>> {
        self.all(field).into_iter().next()
    }

    /// A field that the row is no use without.
    pub fn need(&self, field: &str) -> Option<Said<'a>> {
        let found = self.get(field);
        if found.is_none() && self.table.layout.cells(self.row, field).next().is_none() {
            self.complain(format!("this row has no {}, so it was left out", field.replace('_', " ")));
        }
        found
    }

    /// The items of a field whose cells may hold several.
    pub fn list(&self, field: &str) -> Vec<Said<'a>> {
        let items = |said: Said<'a>| {
            let items = said.text.split([',', ';', '|', '\n']).flat_map(|item| item.split(" / "));
            let items = items.map(|item| item.trim_matches([' ', '[', ']', '"', '\'']).trim_start_matches("- "));
            items.filter(|item| !is_absent(item)).map(move |text| Said { text, evidence: said.evidence.clone() })
        };
        self.all(field).into_iter().flat_map(items).collect()
    }

    /// `Err` is a date that can't be read, which has been complained of.
    pub fn date(&self, field: &str) -> Result<Option<Time>, ()> {
        let is_open = |said: &Said<'_>| {
            matches!(
                text::key(said.text).as_str(),
                "present" | "now" | "current" | "ongoing" | "today" | "open" | "active"
            )
        };
        let Some(said) = self.get(field).filter(|said| !is_open(said)) else { return Ok(None) };
        let order = self.table.orders.get(field).copied().or(self.table.file.settings.date_order);
        match dates::parse(said.text, order) {
            // Directories write 9999-12-31 for no end.
            Ok(time) => Ok(Some(time).filter(|time| time.civil().year() < 2999)),
            Err(_) if said.text.contains("9999") => Ok(None),
            Err(problem) => {
                self.complain(problem.to_string());
                Err(())
            }
        }
    }

    /// The start of what a row says is so now. Its own date will do only where git can't tell when a cell changed.
    pub fn unless_tracked(&self, date: Option<Time>) -> Option<Time> {
        date.filter(|_| self.table.file.first_committed.is_none())
    }

    /// `None` if it can't be trusted: what has ended must not be taken for what holds today.
    pub fn period(&self) -> Option<Period> {
        let period = (self.date("start").ok()?, self.date("end").ok()?);
        if let (Some(start), Some(end)) = period
            && end < start
        {
            self.complain(format!("this row ends ({}) before it starts ({})", end.date(), start.date()));
            return None;
        }
        Some(period)
    }

    /// Says some fields, and every column that is no field, as attributes.
    pub fn say_attributes(&self, id: &Id, fields: &[&str], (start, end): Period, out: &mut Reading<'_>) {
        let layout = self.table.layout;
        let mut say = |name: &str, values: Vec<Said<'_>>| {
            if let Some(first) = values.first() {
                let value = values.iter().map(|said| said.text).collect::<Vec<_>>().join(", ");
                out.attribute(id, name, value, first.evidence.clone()).during(start, end);
            }
        };
        let is_field = |name: &&str| layout.kind.fields().iter().any(|field| field.0 == *name);
        let constants = layout.constants.iter().map(|(name, _)| name.as_str()).filter(|name| !is_field(name));
        for name in fields.iter().copied().chain(constants) {
            say(name, self.all(name));
        }
        for (name, column) in layout.attributes.iter().filter(|(name, _)| !columns::is_secret(name)) {
            let cells = self.row.cells.iter().filter(|cell| cell.column == *column && !is_absent(&cell.text));
            say(
                name,
                cells.map(|cell| Said { text: &cell.text, evidence: self.cite(Some(cell), "attribute") }).collect(),
            );
        }
    }
}

fn is_absent(text: &str) -> bool {
    crate::structured::is_unfilled(text)
        || matches!(text, "NaN" | "NaT" | "nan" | "\\N" | "#REF!" | "#VALUE!" | "(blank)")
}
