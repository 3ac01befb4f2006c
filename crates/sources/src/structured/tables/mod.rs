//! Tables: CSV, TSV, workbooks, and the JSON and YAML lists that a mapping names.
//!
//! A format gives [`Rows`], `header` finds what kind of table they are, and `kinds` makes the claims of each row.

mod columns;
mod delimited;
mod header;
mod kinds;
mod lists;
mod mapping;
mod parties;
mod record;
mod row;
mod workbook;

use wherefore_schema::limits;

pub use self::{columns::TableKind, mapping::Mapping};
use self::{
    header::{Layout, Verdict},
    record::Table,
    row::{Row, Rows, Trouble},
};
use super::{ending, text_file};
use crate::{File, Reading, Settings};

fn is_table(path: &str) -> bool {
    // Office leaves a `~$` file beside a workbook that is open.
    matches!(ending(path).as_str(), "csv" | "tsv" | "xlsx" | "xlsm") && !path.contains("~$")
}

pub fn wants(path: &str, settings: &Settings) -> bool {
    is_table(path) || settings.mappings.iter().any(|mapping| mapping.covers(path))
}

/// Returns whether the file is a table, or a mapping names it.
pub fn read(file: &File<'_>, out: &mut Reading<'_>) -> bool {
    let mappings: Vec<&Mapping> = file.settings.mappings.iter().filter(|mapping| mapping.applies(file)).collect();
    if mappings.iter().any(|mapping| mapping.kind == TableKind::Ignore && mapping.sheet.is_none()) {
        out.skipped = Some("ignored by a mapping".into());
        return true;
    }
    if mappings.is_empty() && !is_table(file.path) {
        return false;
    }
    if matches!(ending(file.path).as_str(), "json" | "jsonl" | "ndjson" | "yaml" | "yml") {
        return text_file::open(file, out, |source, out| {
            lists::read(source, &mappings, out);
            true
        });
    }
    let limit = file.settings.limits.export_bytes;
    if file.size() > limit {
        out.fail(None, limits::exceeded("the table", "export_bytes", format_args!("{limit} bytes")));
        return true;
    }
    let mut unknown = Vec::new();
    let read = each_table(file, &mut |rows, sheet| {
        let on_sheet = |m: &&Mapping| m.sheet.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(sheet));
        let mappings: Vec<&Mapping> = mappings.iter().copied().filter(on_sheet).collect();
        for verdict in header::judge(file, rows, sheet, &mappings)? {
            match verdict {
                Verdict::Known(layout) => Table::read(file, rows, &layout, out)?,
                Verdict::Unknown(table) => unknown.push(table),
                Verdict::Misfit(line, cause) => out.problem(line, cause),
            }
        }
        Ok(())
    });
    if let Err(Trouble { line, cause }) = read {
        out.fail(line, cause);
    }
    // Repositories hold data of all sorts, and workbooks sheets of notes: neither is worth a warning.
    let is_expected = file.first_committed.is_none() && out.claims.is_empty();
    for table in unknown {
        if is_expected || table.is_near_miss {
            out.problem(table.line, table.advice);
        } else if out.claims.is_empty() {
            out.skipped = Some(table.advice);
        }
    }
    true
}

/// Given a table's rows, and the name of its sheet if it has one.
type TakeTable<'t> = dyn FnMut(&dyn Rows, &str) -> Result<(), Trouble> + 't;

fn each_table(file: &File<'_>, take: &mut TakeTable<'_>) -> Result<(), Trouble> {
    if ending(file.path).starts_with("xls") {
        workbook::each_sheet(file, take)
    } else {
        take(&delimited::Delimited::open(file)?, "")
    }
}

/// The rows below the header that hold data.
fn each_row(rows: &dyn Rows, layout: &Layout, take: &mut dyn FnMut(&Row)) -> Result<(), Trouble> {
    let mut above = layout.first_row;
    rows.each(&mut |row| {
        if above > 0 {
            above -= 1;
        } else if !layout.is_furniture(row) {
            take(row);
        }
        true
    })
}
