//! A PDF's pages as text. A PDF only places letters, so lines, tables and struck-out words are told by position.

use pdf_extract::{ColorSpace, Document, MediaBox, OutputDev, OutputError, Path, PathOp, Transform};

use super::table;
use crate::written::{fields::Key, inline};

/// In widths of the letter M: a wider gap parts two cells.
const CELL_GAP: f64 = 0.9;

/// A letter, or a run of them, on one line. `y` grows upwards.
#[derive(Clone)]
struct Piece {
    text: String,
    left: f64,
    right: f64,
    y: f64,
    size: f64,
}

#[derive(Default)]
struct Canvas {
    letters: Vec<Piece>,
    /// Thin level strokes, as left, right and height.
    rules: Vec<(f64, f64, f64)>,
}

pub fn pages(bytes: &[u8]) -> Result<Vec<String>, OutputError> {
    let mut document = Document::load_mem(bytes)?;
    if document.is_encrypted() {
        document.decrypt("")?;
    }
    let page = |number: &u32| {
        let mut canvas = Canvas::default();
        pdf_extract::output_doc_page(&document, &mut canvas, *number).map(|()| write(&rows(canvas.runs())))
    };
    document.get_pages().keys().map(page).collect()
}

impl OutputDev for Canvas {
    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn output_character(
        &mut self,
        at: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let scale = (at.m11 * at.m22 - at.m12 * at.m21).abs().sqrt();
        let right = at.m31 + (width * size + spacing) * scale;
        self.letters.push(Piece { text: text.into(), left: at.m31, right, y: at.m32, size: size.abs() * scale });
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn stroke(&mut self, at: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Result<(), OutputError> {
        let place = |x: f64, y: f64| (x * at.m11 + y * at.m21 + at.m31, x * at.m12 + y * at.m22 + at.m32);
        // The library leaves earlier shapes at the start of a path.
        let (from, to) = match path.ops[..] {
            [.., PathOp::MoveTo(x, y), PathOp::LineTo(to_x, to_y)] => (place(x, y), place(to_x, to_y)),
            [.., PathOp::Rect(x, y, width, height)] => (place(x, y), place(x + width, y + height)),
            _ => return Ok(()),
        };
        if (from.1 - to.1).abs() < 1.5 {
            self.rules.push((from.0.min(to.0), from.0.max(to.0), (from.1 + to.1) / 2.0));
        }
        Ok(())
    }

    fn fill(&mut self, at: &Transform, space: &ColorSpace, colour: &[f64], path: &Path) -> Result<(), OutputError> {
        self.stroke(at, space, colour, path)
    }
}

impl Canvas {
    /// The letters joined into runs, in the order in which they were drawn.
    fn runs(mut self) -> Vec<Piece> {
        self.rules.sort_by(|a, b| a.2.total_cmp(&b.2));
        let mut runs: Vec<Piece> = Vec::new();
        for mut letter in self.letters {
            let (middle, low, high) =
                ((letter.left + letter.right) / 2.0, letter.y + 0.15 * letter.size, letter.y + 0.5 * letter.size);
            let mut through =
                self.rules[self.rules.partition_point(|rule| rule.2 < low)..].iter().take_while(|rule| rule.2 < high);
            if through.any(|rule| rule.0 < middle && middle < rule.1) {
                letter.text = super::struck(&letter.text);
            }
            let follows = |run: &&mut Piece| {
                let gap = letter.left - run.right;
                (run.y - letter.y).abs() <= 0.5 * letter.size.max(run.size)
                    && (-run.size..CELL_GAP * run.size).contains(&gap)
            };
            match runs.last_mut().filter(follows) {
                Some(run) => {
                    if letter.left > run.right + 0.1 * letter.size && !run.text.ends_with(' ') {
                        run.text.push(' ');
                    }
                    run.text += &letter.text;
                    run.right = letter.right;
                }
                None if letter.text.trim().is_empty() => {}
                None => runs.push(letter),
            }
        }
        runs.iter_mut().for_each(|run| run.text = run.text.trim().replace("~~~~", "").replace("~~ ~~", " "));
        runs
    }
}

/// Runs side by side are a row. A run under the row's last is the same cell, wrapped.
fn rows(runs: Vec<Piece>) -> Vec<Vec<Piece>> {
    let mut rows: Vec<Vec<Piece>> = Vec::new();
    for run in runs {
        let Some(row) = rows.last_mut() else {
            rows.push(vec![run]);
            continue;
        };
        let (cells, first, last) = (row.len(), row[0].clone(), row.len() - 1);
        let drop = (row[last].y - run.y) / run.size;
        if run.left > row[last].right && (-4.0..1.3).contains(&drop) {
            // A bullet or a section's number is no cell.
            match cells == 1 && first.text.chars().filter(|c| c.is_alphabetic()).count() < 2 {
                true => row[0] = Piece { text: format!("{} {}", first.text, run.text), left: first.left, ..run },
                false => row.push(run),
            }
        } else if cells > 1 && (run.left - row[last].left).abs() < 2.0 && (0.5..1.7).contains(&drop) {
            let is_next_name = crate::names::is_full_name(&row[last].text) && crate::names::is_full_name(&run.text);
            let text = format!(
                "{}{} {}",
                row[last].text,
                if is_next_name && !row[last].text.contains(',') { ";" } else { "" },
                run.text
            );
            row[last] = Piece { text, right: run.right.max(row[last].right), ..run };
        } else {
            rows.push(vec![run]);
        }
    }
    rows
}

fn write(rows: &[Vec<Piece>]) -> String {
    let (mut text, mut last_y) = (String::new(), f64::INFINITY);
    for block in rows.chunk_by(|one, next| one.len() > 1 && next.len() > 1) {
        let row = &block[0];
        let is_field = row.len() > 1 && Key::of(&inline::folded(&row[0].text)).is_known();
        if (block.len() > 1 || is_field) && !row[0].text.contains(": ") {
            text += &table::whole(&in_columns(block));
            continue;
        }
        for row in block {
            text += if (last_y - row[0].y).abs() > 1.5 * row[0].size { "\n\n" } else { "\n" };
            for (at, cell) in row.iter().enumerate() {
                text += if at == 0 {
                    ""
                } else if cell.text.contains(": ") {
                    "\n"
                } else {
                    " "
                };
                text += &cell.text;
                last_y = cell.y;
            }
        }
    }
    text
}

/// An empty cell leaves no trace, so the cells of a short row go under the widest row's nearest.
fn in_columns(rows: &[Vec<Piece>]) -> String {
    let widest = rows.iter().rev().max_by_key(|row| row.len()).map_or(&[][..], Vec::as_slice);
    let line = |row: &Vec<Piece>| {
        let mut cells: Vec<&str> = Vec::new();
        for cell in row {
            let distance = |at: &usize| (widest[*at].left - cell.left).abs() as u64;
            let column = (cells.len()..widest.len()).min_by_key(distance).filter(|_| row.len() < widest.len());
            cells.resize(column.unwrap_or(cells.len()), "");
            cells.push(&cell.text);
        }
        format!("|{}\n", cells.into_iter().map(table::cell).collect::<String>())
    };
    rows.iter().map(line).collect()
}
