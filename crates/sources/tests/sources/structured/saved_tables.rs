//! One table as people and programs save it.

use std::io::{Cursor, Write};

use proptest::{prelude::*, test_runner::RngSeed};
use wherefore_sources::{Content, DateOrder, File, NoSurroundings, Reading, Settings};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Files, Printed, read};

const PLAIN: &str = "Person,Team,From,To\nInés Roy,Atlas,2024-03-01,2025-01-31\nLin Park,Atlas,2024-04-02,\n";

#[test]
fn every_way_of_saving_reads_alike() {
    let day_first = PLAIN.replace("2024-03-01", "1/3/2024").replace("2025-01-31", "31/1/2025");
    let utf16 = format!("\u{feff}{}", PLAIN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace("Atlas", "<b>Ａｔｌａｓ</b>\u{a0}").replace("Lin Park", "\u{1b}[32m**Lin Park**\u{1b}[0m"),
        PLAIN.replace(',', " | "),
        PLAIN.replace('\n', ",,\n,,,\n"),
        PLAIN.replace("Atlas", "\"Atlas\""),
        PLAIN.replace("Person,Team,From,To", " MEMBER ,team_name,Start date (UTC),until"),
        format!("sep=;\n{}", PLAIN.replace(',', ";")),
        format!("Who is where, and since when\n\n{PLAIN}Person,Team,From,To\nTotal,2\nExported by: HR\n"),
        day_first.replace("2024-04-02", "2/4/2024"),
    ];
    let latin1 = PLAIN.chars().map(|c| c as u8).collect();
    let expected = read("x.csv", PLAIN).lines();
    assert_eq!(expected.len(), 5);
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        let reading = read("x.csv", &bytes);
        assert_eq!((reading.lines(), reading.problem_lines()), (expected.clone(), vec![]), "{}", bytes.escape_ascii());
    }
}

#[test]
fn an_ambiguous_date_names_the_setting_that_settles_it() {
    let mut files = Files::default().with("x.csv", "Person,Team,To\nAda Obi,Atlas,03/04/2025");
    let reading = files.read("x.csv");
    assert!(reading.claims.is_empty() && reading.problem_lines()[0].contains("`date_order`"));
    files.settings.date_order = Some(DateOrder::MonthFirst);
    assert!(files.read("x.csv").lines_of("MEMBER_OF")[0].ends_with("2025-03-04)"));
}

#[test]
fn a_bad_row_costs_only_itself() {
    let text = "Service,Owner,Notes\na,x,\"never closed\nb,x,\"two\nlines\"\nc,x,one,too many\n,x,\nd,x,5\" disk\n";
    let reading = read("x.csv", text);
    assert_eq!(reading.lines_of("OWNS"), ["team:x OWNS service:b", "team:x OWNS service:d"]);
    assert_eq!(reading.problems.iter().filter_map(|problem| problem.line).collect::<Vec<_>>(), [2, 5, 6]);
}

#[test]
fn a_large_table_is_handed_over_in_parts() {
    let rows = (0..15_000).map(|n| format!("s{n},atlas\n"));
    let text: String = std::iter::once("service,owner\n".into()).chain(rows).collect();
    let (settings, content, mut handed) = (Settings::default(), Content::Bytes(text.as_bytes()), 0);
    let (path, around) = ("x.csv", &NoSurroundings);
    let file =
        File { source: "src", path, first_path: path, content, first_committed: None, around, settings: &settings };
    let mut overflow = |claims: Vec<_>| handed += claims.len();
    let mut out = Reading::streaming(&mut overflow);
    wherefore_sources::read(&file, &mut out);
    let kept = out.claims.len();
    assert!(handed > kept && handed + kept == 30_001);
}

fn workbook(rows: &str, after: &str) -> Vec<u8> {
    let relation = r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/KIND" Target="TARGET"/></Relationships>"#;
    let parts = [
        ("_rels/.rels", relation.replace("KIND", "officeDocument").replace("TARGET", "xl/workbook.xml")),
        ("xl/workbook.xml", r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="Members" sheetId="1" r:id="r1"/></sheets></workbook>"#.into()),
        ("xl/_rels/workbook.xml.rels", relation.replace("KIND", "worksheet").replace("TARGET", "worksheets/a.xml")),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#.into()),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>")),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_has_dates_merged_cells_and_locators() {
    let rows = [["Our teams", "", ""], ["Team", "Person", "From"], ["Atlas", "Ada Obi", "45352"], ["", "Lin Park", ""]];
    let row = |(cells, number): (&[&str; 3], u32)| {
        let cell = |(text, column): (&&str, char)| match text.parse::<u32>() {
            Ok(days) => format!(r#"<c r="{column}{number}" s="1"><v>{days}</v></c>"#),
            Err(_) => format!(r#"<c r="{column}{number}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        format!(r#"<row r="{number}">{}</row>"#, cells.iter().zip('B'..).map(cell).collect::<String>())
    };
    let bytes = workbook(
        &rows.iter().zip(1..).map(row).collect::<String>(),
        r#"<mergeCells><mergeCell ref="B3:B4"/></mergeCells>"#,
    );
    let reading = read("org.xlsx", &bytes);
    reading
        .assert_has(&["person:ada-obi MEMBER_OF team:atlas [2024-03-01, ..)", "person:lin-park MEMBER_OF team:atlas"]);
    assert_eq!(reading.claims[0].evidence[0].locator.as_deref(), Some("Members, row 3"));

    assert!(read("org.xlsx", &bytes[..bytes.len() / 2]).problem_lines()[0].contains("damaged"));
    let mut files = Files::default().with("org.xlsx", workbook(&" ".repeat(100_000), ""));
    files.settings.limits.export_bytes = 50_000;
    assert!(files.read("org.xlsx").problem_lines()[0].contains("limits.export_bytes"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_the_cells_hold_claims_are_sound_and_quoted(
        header in prop::sample::select(vec![
            "name,email,manager,end", "service,owner,repo,notes", "from,relation,to,since", "team,on call,start,end",
            "incident,title,cause,date", "id,decision,status,supersedes", "project,members,decisions,start",
        ]),
        body in "(,|,|,|\n|\"|é| |a|Ada Obi|@|/|:|;|owns|D-1|2025-01-02|team:){0,40}",
    ) {
        let reading = read("x.csv", format!("{header}\n{body}"));
        prop_assert!(reading.claims.iter().all(|claim| claim.is_well_formed()) && !reading.unreadable);
    }
}
