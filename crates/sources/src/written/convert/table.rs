//! Writing a Markdown table, which has no merged cells.

/// Marks, from Unicode's private area, that a cell's content may start with until its table is written.
const SPAN: char = '\u{e002}';
pub const AS_ABOVE: &str = "\u{e003}";
const WIDEST_SPAN: usize = 50;

/// The mark of a cell that covers several rows or columns.
pub fn spanning(rows: usize, columns: usize) -> String {
    if rows > 1 || columns > 1 { format!("{SPAN}{rows},{columns}{SPAN}") } else { String::new() }
}

/// A cell's content on one line, and the bar that ends it.
pub fn cell(content: &str) -> String {
    let marks = content.rfind([SPAN, '\u{e003}']).map_or(0, |at| at + SPAN.len_utf8());
    let lines = content[marks..].lines().map(|line| without_heading_mark(line.trim()));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    format!(" {}{} |", &content[..marks], lines.join("; ").replace('|', "\\|"))
}

fn without_heading_mark(line: &str) -> &str {
    line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line)
}

/// A table of rows that are already written as `| a | b |`. A cell that covers several rows is repeated in each.
pub fn whole(rows: &str) -> String {
    let mut grid: Vec<Vec<String>> = Vec::new();
    // By column, how many more rows the cell above covers.
    let (mut covered, mut caption) = (Vec::<usize>::new(), String::new());
    for line in rows.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if !line.starts_with('|') {
            caption += &format!("{line}\n\n");
            continue;
        }
        let (mut row, mut written) = (Vec::new(), crate::written::fields::piped(line).into_iter());
        let above =
            |column: usize| grid.last().and_then(|row: &Vec<String>| row.get(column)).cloned().unwrap_or_default();
        let mut width = 0;
        loop {
            if let Some(left) = covered.get_mut(row.len()).filter(|left| **left > 0) {
                *left -= 1;
                row.push(above(row.len()));
                width = row.len();
                continue;
            }
            let Some(cell) = written.next().map(str::trim) else { break };
            let (span, text) = cell.strip_prefix(SPAN).and_then(|rest| rest.split_once(SPAN)).unwrap_or(("1,1", cell));
            let mut span = span.split(',').map(|number| number.parse().unwrap_or(1usize).max(1));
            let (rows, columns) = (span.next().unwrap_or(1), span.next().unwrap_or(1).min(WIDEST_SPAN));
            covered.resize(covered.len().max(row.len() + columns), 0);
            covered[row.len()..row.len() + columns].fill(rows - 1);
            row.push(if text.starts_with(AS_ABOVE) { above(row.len()) } else { text.into() });
            width = row.len();
            row.resize(width + columns - 1, String::new());
        }
        row.truncate(width);
        grid.push(row);
    }
    let written: Vec<String> = grid.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
    let Some((first, rest)) = written.split_first() else { return caption };
    format!("\n\n{caption}{first}\n|{}\n{}\n\n", " --- |".repeat(grid[0].len()), rest.join("\n"))
}
