//! What a reader sees in a page is what is read.

use super::{
    Cases,
    files::{docx, paragraph, pdf, run, xlsx, zipped},
};
use crate::support::{Printed, read};

const SECTIONS: &str = "<h2>Context</h2><p>Slow.</p><h2>Decision</h2><p>Queue it.</p>";

fn accepted(cases: &mut Cases, path: &str, content: impl AsRef<[u8]>) {
    cases.file(path, content, "STATUS", &[&format!(r#"decision:src/{path} STATUS "accepted" stated=Accepted"#)]);
}

fn word_record(fields: &str, footer: &str) -> Vec<u8> {
    let sections = [("Heading1", "Context"), ("Normal", "Slow."), ("Heading1", "Decision"), ("Normal", "Queue it.")];
    let sections: String = sections.iter().map(|(style, text)| paragraph(style, &run(text))).collect();
    docx(&format!("{}{fields}{sections}", paragraph("Title", &run("ADR-2 Queue jobs"))), "", footer)
}

#[test]
fn what_is_struck_out_says_nothing() {
    let mut cases = Cases::default();
    for status in [
        "<s>Rejected</s> Accepted",
        "<del><b>Superseded</b> by ADR-9</del> Accepted",
        r#"<span style="text-decoration: line-through;">Rejected</span>Accepted"#,
        r#"<span class="c1 c7">Rejected</span><span class="c1"> Accepted</span>"#,
    ] {
        let html = format!(
            "<style>.c7{{color:#000;text-decoration:line-through}}</style><h1>ADR-2 Queue</h1><p>Status: {status}</p>{SECTIONS}"
        );
        accepted(&mut cases, "a.html", &html);
        cases.file("a.html", &html, "SUPERSEDES", &[]);
    }
    let markdown =
        "# 2. Queue\n\n## Status\n\n~~Superseded by\n[ADR-9](0009-x.md)~~\n\nAccepted\n\n## Context\n\nSlow.\n";
    accepted(&mut cases, "adr/0002-q.md", markdown);
    cases.file("adr/0002-q.md", markdown, "SUPERSEDES", &[]);
    accepted(&mut cases, "adr/0002-q.adoc", "= Queue\n\n== Status\n\n[.line-through]#Rejected# Accepted\n");
    accepted(
        &mut cases,
        "a.docx",
        word_record(
            &paragraph(
                "Normal",
                &format!(
                    r#"{}<w:r><w:rPr><w:dstrike w:val="1"/></w:rPr><w:t>Rejected </w:t></w:r><w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>Accepted</w:t></w:r>"#,
                    run("Status: ")
                ),
            ),
            "",
        ),
    );
    let texts = [(72, 720, "ADR-2 Queue jobs"), (72, 690, "Status:"), (110, 690, "Rejected"), (155, 690, "Accepted")];
    accepted(&mut cases, "a.pdf", pdf(&texts, "110 693 m 151 693 l S"));
    let partly = "<r><rPr><strike/></rPr><t>Borealis</t></r><r><t> Atlas</t></r>";
    let book = xlsx(&[("Services", &format!("Service,Owner\n~old,Borealis\nledger,{partly}\nrates,~Borealis"))]);
    cases.file("s.xlsx", book, "OWNS", &["team:atlas OWNS service:ledger"]);
    cases.finish();
}

#[test]
fn chips_side_by_side_are_a_list() {
    let expected = ["person:ada-obi DECIDED decision:src/a.html", "person:lin-park DECIDED decision:src/a.html"];
    let mut cases = Cases::default();
    for chip in [
        r#"<a class="confluence-userlink user-mention" href="/display/~x">NAME</a>"#,
        r#"<span class="user"><img class="icon user-icon" src="a.png"/>NAME</span>"#,
        r#"<span class="ak-mention">@NAME</span>"#,
    ] {
        let chips = chip.replace("NAME", "Ada Obi") + &chip.replace("NAME", "Lin Park");
        cases.file(
            "a.html",
            format!("<h1>ADR-2 Queue</h1><table><tr><th>Approver</th><td>{chips}</td></tr></table>{SECTIONS}"),
            "DECIDED",
            &expected,
        );
    }
    cases.finish();
}

#[test]
fn a_word_template_is_read_as_it_is_filled_in() {
    let mut cases = Cases::default();
    let footer = paragraph("Footer", &format!("{}<w:r><w:tab/></w:r>{}", run("Status: Accepted"), run("Page 1")));
    accepted(&mut cases, "a.docx", word_record("", &footer));
    accepted(
        &mut cases,
        "a.docx",
        word_record(&paragraph("Normal", &run("Status: Accepted")), &footer.replace("Accepted", "Draft")),
    );
    accepted(
        &mut cases,
        "a.docx",
        word_record(
            &paragraph(
                "Normal",
                &format!("{}<w:r><w:tab/></w:r>{}", run("Status"), run("☐ Proposed ☒ Accepted ☐ Rejected")),
            ),
            "",
        ),
    );
    let control = format!(
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
        run("Approving Manager")
    );
    for prompt in [control, run("Click or tap here to enter text.")] {
        cases.file("a.docx", word_record(&paragraph("Normal", &(run("Approved by: ") + &prompt)), ""), "DECIDED", &[]);
    }
    cases.finish();

    let styles = r#"<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="A"><w:name w:val="Acme"/><w:basedOn w:val="berschrift1"/></w:style>
        <w:style w:styleId="B"><w:name w:val="Acme red"/><w:basedOn w:val="A"/></w:style>"#;
    let body = [
        ("Title", "Postmortem INC-3"),
        ("B", "Impact on partners"),
        ("Normal", "None."),
        ("B", "Underlying cause"),
        ("Normal", "A full disk."),
    ];
    let body: String = body.iter().map(|(style, text)| paragraph(style, &run(text))).collect();
    let said = read("a.docx", docx(&body, styles, "")).lines_of("SAYS");
    assert!(said.iter().any(|line| line.contains("A full disk.") && line.contains("role=cause")), "{said:?}");
}

#[test]
fn a_pdf_has_tables() {
    let mut cases = Cases::default();
    let title = (72, 740, "ADR-2 Queue jobs");
    let across = [
        title,
        (72, 700, "Status"),
        (200, 700, "Date"),
        (330, 700, "Deciders"),
        (72, 682, "Accepted"),
        (200, 682, "2025-03-14"),
        (330, 682, "Ada Obi"),
    ];
    accepted(&mut cases, "a.pdf", pdf(&across, "72 695 m 500 695 l S"));
    let wrapped = [
        title,
        (72, 700, "Status"),
        (200, 700, "Accepted"),
        (72, 682, "Approved by"),
        (200, 682, "Ada Obi, Lin"),
        (200, 670, "Park"),
    ];
    cases.file(
        "a.pdf",
        pdf(&wrapped, ""),
        "DECIDED",
        &["person:ada-obi DECIDED decision:src/a.pdf", "person:lin-park DECIDED decision:src/a.pdf"],
    );
    let list = [
        (72, 740, "Who owns what"),
        (72, 700, "Service"),
        (200, 700, "Tier"),
        (330, 700, "Owner"),
        (72, 682, "ledger"),
        (330, 682, "Atlas"),
    ];
    cases.file("a.pdf", pdf(&list, ""), "OWNS", &["team:atlas OWNS service:ledger"]);
    cases.finish();
}

#[test]
fn other_formats_are_read_or_say_why_not() {
    let mut cases = Cases::default();
    let html = format!("<html><body><h1>ADR-2 Queue</h1><p>Status: Accepted</p>{SECTIONS}</body></html>");
    accepted(&mut cases, "a.doc", &html);
    let archive = format!(
        "From: <Saved by a browser>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=\"b\"\r\n\r\n--b\r\nContent-Type: text/css\r\n\r\np{{}}\r\n\
         --b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{}\r\n--b--\r\n",
        html.replace("Accepted", "Acc=\r\n=65pted")
    );
    accepted(&mut cases, "a.mhtml", archive);
    let content = r#"<office:document-content><office:automatic-styles><style:style style:name="T1"><style:text-properties style:text-line-through-style="solid"/></style:style></office:automatic-styles>
<text:p text:style-name="Title">ADR-2 Queue</text:p><text:p>Status: <text:span text:style-name="T1">Rejected</text:span> Accepted</text:p><text:h text:outline-level="1">Decision</text:h><text:p>Queue it.</text:p></office:document-content>"#;
    accepted(&mut cases, "a.odt", zipped(&[("content.xml", content)]));
    let row = |cells: [&str; 2]| {
        format!(
            "<table:table-row>{}</table:table-row>",
            cells
                .map(|text| format!(
                    r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
                ))
                .concat()
        )
    };
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="A">{}{}</table:table></office:spreadsheet></office:body></office:document-content>"#,
        row(["Service", "Owner"]),
        row(["ledger", "Atlas"])
    );
    let book = zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ]);
    cases.file("s.ods", book, "OWNS", &["team:atlas OWNS service:ledger"]);
    let entity = r#"{"apiVersion":"backstage.io/v1alpha1","kind":"Component","metadata":{"name":"ledger"},"spec":{"owner":"atlas"}}"#;
    cases.file(
        "dump.json",
        format!(r#"{{"items":[{entity}],"totalItems":1}}"#),
        "OWNS",
        &["team:atlas OWNS service:ledger"],
    );
    cases.finish();
    assert!(read("a.doc", b"\xd0\xcf\x11\xe0\0\0").skipped.unwrap().contains("save it as .docx"));
}
