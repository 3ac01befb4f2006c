//! Other formats, turned into Markdown or plain text that shows what a reader of the original would see.

mod html;
mod office;
mod open_document;
mod package;
mod pdf;
mod pdf_layout;
mod styles;
mod table;

pub use self::{
    html::{html, html_in_archive, is_application},
    office::{docx, pptx},
    open_document::odt,
    pdf::{pdf, pdf_text},
};

/// Marks each line of a text as struck out.
fn struck(text: &str) -> String {
    let line = |line: &str| match line.trim().replace("~~", "") {
        words if words.is_empty() => line.into(),
        words => {
            format!("{}~~{words}~~{}", &line[..line.len() - line.trim_start().len()], &line[line.trim_end().len()..])
        }
    };
    text.split('\n').map(line).collect::<Vec<String>>().join("\n")
}
