//! Tables that are more than a header and rows, and tables in other places.

use super::{
    Cases,
    files::{docx, paragraph, run, xlsx},
};
use crate::support::{Files, Printed, read};

const OWNERS: &[&str] =
    &["team:atlas OWNS service:ledger", "team:atlas OWNS service:rates", "team:borealis OWNS service:auth"];

#[test]
fn headers_groups_and_second_tables_are_no_rows() {
    let mut cases = Cases::default();
    for text in [
        "Service,,Ownership,\nName,Tier,Team,Contact\nledger,1,Atlas,\nrates,2,Atlas,\nauth,1,Borealis,",
        "Service,Owner\nPayments,\nledger,Atlas\nrates,Atlas\nIdentity,\nauth,Borealis",
        "Service,Tier\nTeam Atlas,\nledger,1\nrates,2\n\nTeam Borealis,\nauth,1",
        "Team,Service,Tier\nAtlas,,\n,ledger,1\n,rates,2\nBorealis,,\n,auth,1",
        "Service,Owner\nledger,Atlas\nrates,Atlas\n\nLegacy\nOwner,Application\nBorealis,auth\n\nName,Email\nAda Obi,a@example.com",
    ] {
        let reading = read("services.csv", text);
        let expected: Vec<String> = OWNERS
            .iter()
            .map(
                |line| if text.contains("Team Atlas") { line.replace("team:", "team:team-") } else { line.to_string() },
            )
            .collect();
        cases.expect(text, &reading, "OWNS", &expected.iter().map(String::as_str).collect::<Vec<_>>());
        let services = reading.lines_of("DEFINED").into_iter().filter(|line| line.starts_with("service:")).count();
        cases.0.extend((services != 3).then(|| format!("{text}: {services} services")));
    }
    let book = xlsx(&[("Services", "Service,Owner\nLedger,Atlas\n*Back end\nAuth,Borealis\nBare")]);
    cases.file(
        "x.xlsx",
        book,
        "DEFINED",
        &[r#"service:ledger DEFINED "Ledger""#, r#"service:auth DEFINED "Auth""#, r#"service:bare DEFINED "Bare""#],
    );
    let people = "Name,Email\nAtlas,\nAda Obi,a@example.com\nLeavers,\nLin Park,l@example.com";
    cases.file("staff.csv", people, "MEMBER_OF", &["person:a@example.com MEMBER_OF team:atlas"]);
    cases.file("staff.csv", people, "LEFT", &[r#"person:l@example.com LEFT "left""#]);
    cases.finish();
}

#[test]
fn a_table_in_a_page_says_what_a_file_would() {
    let mut cases = Cases::default();
    let markdown = "# Platform\n\n| Service | Team | Slack |\n|---|---|---|\n| [`ledger`](ledger/) | Atlas | #atlas |\n| **rates** | Atlas | |\n| ~~fax~~ | Atlas | |\n| auth | Borealis | |\n";
    cases.file("README.md", markdown, "OWNS", OWNERS);
    cases.file("README.md", markdown.replace("Platform", "An example"), "OWNS", &[]);
    cases.file("README.md", "# API\n\n| Name | Type | Owner |\n|---|---|---|\n| size | int | caller |\n", "OWNS", &[]);
    let html = r#"<h1>Estate</h1><table><tr><th>Team</th><th>Application</th></tr><tr><td rowspan="2">Atlas</td><td>ledger</td></tr><tr><td>rates</td></tr><tr><td>Borealis</td><td>auth</td></tr></table>"#;
    cases.file("estate.html", html, "OWNS", OWNERS);
    let cell = |text: &str| {
        format!(
            "<w:tc><w:tcPr>{}</w:tcPr>{}</w:tc>",
            if text.is_empty() { "<w:vMerge/>" } else { "" },
            paragraph("Normal", &run(text))
        )
    };
    let rows = [["Service", "Owner"], ["ledger", "Atlas"], ["rates", ""], ["auth", "Borealis"]]
        .map(|row| format!("<w:tr>{}</w:tr>", row.map(cell).concat()));
    cases.file("estate.docx", docx(&format!("<w:tbl>{}</w:tbl>", rows.concat()), "", ""), "OWNS", OWNERS);
    let rota = "# Atlas on-call\n\n## This quarter\n\n| Week of | Engineer |\n|---|---|\n| 2025-01-06 | Ada Obi |\n";
    cases.file(
        "wiki/rota.md",
        rota,
        "ON_CALL_FOR",
        &["person:ada-obi ON_CALL_FOR team:atlas [2025-01-06, 2025-01-13)"],
    );
    cases.finish();
    read("README.md", markdown).assert_has(&[r##"service:ledger ATTRIBUTE "#atlas" name=channel"##]);
    let index = "# Decisions\n\n| ADR | Title | Status | Date |\n|---|---|---|---|\n| 1 | [Queue](0001-q.md) | Accepted | 2025-01-06 |\n| 2 | Cache | Rejected | 2025-01-07 |\n";
    assert!(read("docs/log.md", index).lines_of("STATUS").is_empty());
}

#[test]
fn a_notion_row_counts_once() {
    const ID: &str = "0123456789abcdef0123456789abcdef";
    let rows = "Name,Status,Deciders\n\"ADR-3: Queue jobs, at last\",Accepted,Ada Obi\nNo page,Accepted,Ada Obi";
    let page = "<h1>ADR-3: Queue jobs, at last</h1><table><tr><th>Status</th><td>Accepted</td></tr><tr><th>Deciders</th><td>Ada Obi</td></tr></table>";
    let paths = [format!("Log {ID}.csv"), format!("Log {ID}_all.csv"), format!("Log/ADR-3 Queue jobs {ID}.html")];
    let files = Files::default().with(&paths[0], rows).with(&paths[1], rows).with(&paths[2], page);
    let decisions = paths
        .each_ref()
        .map(|path| files.read(path).lines_of("DEFINED").iter().filter(|line| line.starts_with("decision:")).count());
    assert_eq!(decisions, [0, 1, 1]);
}

#[test]
fn a_page_with_a_driver_and_an_approver_is_a_decision_and_a_policy_is_not() {
    let mut cases = Cases::default();
    let page = "# Which queue?\n\n**Driver:** Lin Park\n**Approver:** Ada Obi\n**Informed:** Sam Roy\n**Status:** Not started\n\n## Relevant data\n\nNone yet.\n";
    cases.file(
        "wiki/queue.md",
        page,
        "STATUS",
        &[r#"decision:src/wiki/queue.md STATUS "proposed" stated=Not started"#],
    );
    let page = "# Which queue?\n\n| Driver | Approver | Contributors | Outcome |\n|---|---|---|---|\n| Lin Park | Ada Obi | Sam Roy | A managed one |\n";
    cases.file("wiki/queue.md", page, "DECIDED", &["person:ada-obi DECIDED decision:src/wiki/queue.md"]);
    cases.file(
        "wiki/leave.md",
        "# Leave\n\nStatus: Approved\nApprover: Ada Obi\n\n## Background\n\nRest.\n",
        "DECIDED",
        &[],
    );
    cases.finish();
}

#[test]
fn work_documents_messages_and_links_may_be_rows() {
    let mut cases = Cases::default();
    let text = "Engineer,Repo,# of commits,Last commit\nAda Obi,ledger,\"1,204\",2025-01-06";
    cases.file(
        "x.csv",
        text,
        "WORKED_ON",
        &["person:ada-obi WORKED_ON repository:ledger count=1204 last=2025-01-06T00:00:00Z [2025-01-06, ..)"],
    );
    let text = "Document,Type,Owner,Service\nFailover steps,Runbook,Atlas,ledger";
    cases.file("x.csv", text, "DOCUMENTS", &["document:src/x.csv#failover-steps DOCUMENTS service:ledger"]);
    let text = "id,channel,author,timestamp,text,thread_id\nm2,#eng,Ada Obi,2025-01-06,Try a queue,m1";
    cases.file("messages.csv", text, "REPLIES_TO", &["message:src/m2 REPLIES_TO message:src/m1 [2025-01-06, ..)"]);
    cases.file("messages.csv", text.replace("#eng", "dm-ada"), "DEFINED", &[]);
    cases.file(
        "x.csv",
        "decision_id,message_id\nD-4,m2",
        "BASED_ON",
        &["decision:ref/src/#d-4 BASED_ON message:src/m2"],
    );
    cases.file("x.csv", "decision,service\nD-4,ledger", "AFFECTS", &["decision:ref/src/#d-4 AFFECTS service:ledger"]);
    cases.file("x.csv", "incident,service\nINC-4,ledger", "DEFINED", &[]);
    cases.finish();
}

#[test]
fn a_notion_page_does_not_repeat_its_row() {
    const ID: &str = "0123456789abcdef0123456789abcdef";
    let path = format!("Staff {ID}/Ada Obi {ID}.md");
    let files = Files::default()
        .with(&format!("Staff {ID}_all.csv"), "Name,Team,Salary\nAda Obi,Atlas,73519")
        .with(&path, "# Ada Obi\n\nTeam: Atlas\nSalary: 73519\n\nKnows the ledger.\n");
    let lines = files.read(&path).lines().join("\n");
    assert!(lines.contains("Knows the ledger") && !lines.contains("73519") && !lines.contains("OWNS"), "{lines}");
}
