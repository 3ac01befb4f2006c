//! xlsx workbooks: each visible sheet is a table, read cell by cell.

use std::{cell::RefCell, io};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use wherefore_schema::limits;
use zip::ZipArchive;

use super::{
    TakeTable,
    row::{Cell, Row, Rows, Trouble},
};
use crate::{File, file::Stream};

type Book<'a> = Xlsx<Box<dyn Stream + 'a>>;

/// Sheets are very repetitive XML, so a small one may shrink by any ratio.
const ALWAYS_UNPACKED: u64 = 64 << 20;

fn damaged(cause: impl std::fmt::Display) -> Trouble {
    format!("this workbook is damaged, has a password or is in Excel's old format: {cause}").into()
}

pub fn each_sheet(file: &File<'_>, take: &mut TakeTable<'_>) -> Result<(), Trouble> {
    check_size(file)?;
    let book: RefCell<Book<'_>> = RefCell::new(Xlsx::new(file.stream()?).map_err(damaged)?);
    let sheets = book.borrow().sheets_metadata().to_vec();
    for sheet in sheets.iter().filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible) {
        let mut merged = book.borrow_mut().merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?;
        merged.retain(|range| range.end.0 > range.start.0);
        merged.sort_by_key(|range| range.start);
        take(&Sheet { book: &book, name: &sheet.name, merged }, &sheet.name)?;
    }
    Ok(())
}

/// Unpacks it once, to nowhere: the sizes that a zip states need not be true.
fn check_size(file: &File<'_>) -> Result<(), Trouble> {
    let limits = &file.settings.limits;
    let by_ratio = file.size().saturating_mul(limits.archive_ratio).max(ALWAYS_UNPACKED);
    let (most, mut unpacked) = (by_ratio.min(limits.export_bytes), 0);
    let mut archive = ZipArchive::new(file.stream()?).map_err(damaged)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        unpacked += io::copy(&mut io::Read::take(entry, (most - unpacked).saturating_add(1)), &mut io::sink())
            .map_err(damaged)?;
        if unpacked > most {
            let (setting, limit) = match most == limits.export_bytes {
                true => ("export_bytes", format!("{most} bytes")),
                false => ("archive_ratio", format!("{} times its size", limits.archive_ratio)),
            };
            return Err(limits::exceeded("this workbook, unpacked,", setting, limit).into());
        }
    }
    Ok(())
}

struct Sheet<'s, 'a> {
    book: &'s RefCell<Book<'a>>,
    name: &'s str,
    /// Cells merged downwards, in order. Their value belongs to each of their rows.
    merged: Vec<Dimensions>,
}

impl Sheet<'_, '_> {
    /// `carried` holds the merged cells from above, each with its last row.
    fn row(&self, number: u32, mut cells: Vec<Cell>, carried: &mut Vec<(u32, Cell)>) -> Row {
        carried.retain(|(last, _)| *last >= number);
        let from_above: Vec<Cell> = carried.iter().map(|(_, cell)| cell.clone()).collect();
        for cell in &cells {
            if let Ok(at) = self.merged.binary_search_by_key(&(number, cell.column as u32), |range| range.start) {
                carried.push((self.merged[at].end.0, cell.clone()));
            }
        }
        cells.extend(from_above);
        cells.sort_by_key(|cell| cell.column);
        cells.dedup_by_key(|cell| cell.column);
        let written = cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" | ");
        let line = number.saturating_add(1);
        Row { cells, line, written, locator: Some(format!("{}, row {line}", self.name)), fault: None }
    }
}

impl Rows for Sheet<'_, '_> {
    fn each(&self, take: &mut dyn FnMut(&Row) -> bool) -> Result<(), Trouble> {
        let mut book = self.book.borrow_mut();
        let mut reader = book.worksheet_cells_reader(self.name).map_err(damaged)?;
        let (mut number, mut cells, mut carried) = (0, Vec::new(), Vec::new());
        loop {
            let next = reader.next_cell().map_err(damaged)?;
            let ends_row = next.as_ref().is_none_or(|cell| cell.get_position().0 != number);
            if ends_row && !cells.is_empty() && !take(&self.row(number, std::mem::take(&mut cells), &mut carried)) {
                return Ok(());
            }
            let Some(cell) = next else { return Ok(()) };
            let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
            number = row;
            cells.extend(Cell::new(column as usize, &text, row.saturating_add(1), &text));
        }
    }
}

fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(time) if time.is_duration() || !(1.0..3e6).contains(&time.as_f64()) => {
            time.as_f64().to_string()
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}
