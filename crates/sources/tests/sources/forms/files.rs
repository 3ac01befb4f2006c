//! Makers of the formats that aren't text.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet's rows, with commas between cells. `~` before a cell strikes it out, `*` makes it bold, `@` makes a
/// number a date or a time, and `<r>` starts rich text.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |(text, column): (&str, char), row: u32| {
        let style = ["~", "*", "@"].iter().position(|mark| text.starts_with(mark)).map_or(0, |at| at + 1);
        match &text[style.min(1)..] {
            "" => String::new(),
            days if style == 3 => format!(r#"<c r="{column}{row}" s="3"><v>{days}</v></c>"#),
            runs if runs.starts_with("<r>") => format!(r#"<c r="{column}{row}" t="inlineStr"><is>{runs}</is></c>"#),
            text => format!(r#"<c r="{column}{row}" s="{style}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        }
    };
    let (mut listed, mut related, mut parts) = (String::new(), String::new(), Vec::new());
    for ((name, rows), n) in sheets.iter().zip(1..) {
        listed += &format!(r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#);
        related += &format!(r#"<Relationship Id="r{n}" Type="{KINDS}/worksheet" Target="worksheets/{n}.xml"/>"#);
        let row = |(line, row): (&str, u32)| {
            format!(
                r#"<row r="{row}">{}</row>"#,
                line.split(',').zip('A'..).map(|one| cell(one, row)).collect::<String>()
            )
        };
        let rows: String = rows.lines().zip(1..).map(row).collect();
        parts.push((format!("xl/worksheets/{n}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    let styles = r#"<styleSheet><fonts><font><sz val="11"/></font><font><strike/></font><font><b/></font></fonts><cellXfs><xf numFmtId="0" fontId="0"/><xf numFmtId="0" fontId="1"/><xf numFmtId="0" fontId="2"/><xf numFmtId="22" fontId="0"/></cellXfs></styleSheet>"#;
    parts.extend([
        ("_rels/.rels".into(), format!(r#"<Relationships><Relationship Id="r" Type="{KINDS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#)),
        ("xl/workbook.xml".into(), format!(r#"<workbook xmlns:r="{KINDS}"><sheets>{listed}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{related}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zipped(&parts.iter().map(|(name, xml)| (name.as_str(), xml.as_str())).collect::<Vec<_>>())
}

pub fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

pub fn paragraph(style: &str, runs: &str) -> String {
    format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>"#)
}

pub fn docx(body: &str, styles: &str, footer: &str) -> Vec<u8> {
    zipped(&[
        ("word/document.xml", &format!("<w:document><w:body>{body}</w:body></w:document>")),
        ("word/styles.xml", &format!("<w:styles>{styles}</w:styles>")),
        ("word/footer2.xml", &format!("<w:ftr>{footer}</w:ftr>")),
        (
            "word/_rels/document.xml.rels",
            r#"<Relationships><Relationship Id="f" Target="footer2.xml"/></Relationships>"#,
        ),
    ])
}

/// One page with texts at their places, and then `drawing`.
pub fn pdf(texts: &[(u32, u32, &str)], drawing: &str) -> Vec<u8> {
    let content: String = texts
        .iter()
        .map(|(x, y, text)| format!("BT /F1 10 Tf {x} {y} Td ({text}) Tj ET\n"))
        .chain([drawing.into()])
        .collect();
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[4 0 R]/Count 1/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Type/Page/Parent 2 0 R/Resources<</Font<</F1 3 0 R>>>>/Contents 5 0 R>>",
        &format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len()).into()
}
