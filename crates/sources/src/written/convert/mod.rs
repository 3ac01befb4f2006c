//! Other formats, turned into Markdown or plain text.

mod html;
mod office;
mod pdf;

pub use self::{
    html::{html, is_application},
    office::{docx, pptx},
    pdf::{pdf, pdf_text},
};

/// A Markdown table of rows that are already written as `| a | b |`.
fn table(rows: &str) -> String {
    let rows: Vec<&str> = rows.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let Some((first, rest)) = rows.split_first() else { return String::new() };
    let columns = first.matches('|').count() - first.matches("\\|").count();
    format!("\n\n{first}\n|{}\n{}\n\n", " --- |".repeat(columns.saturating_sub(1)), rest.join("\n"))
}

/// A table cell's content on one line, and the bar that ends it.
fn cell(content: &str) -> String {
    let lines: Vec<&str> = content
        .lines()
        .map(|line| line.trim().trim_start_matches(['#', ' ']))
        .filter(|line| !line.is_empty())
        .collect();
    format!(" {} |", lines.join("; ").replace('|', "\\|"))
}
