//! Names are cleaned before they become ids.

use super::Cases;
use crate::support::{Files, Printed, read};

const ID: &str = "0123456789abcdef0123456789abcdef";

#[test]
fn an_owner_is_the_same_however_it_is_dressed() {
    let mut cases = Cases::default();
    for owner in [
        "Atlas (until May, then Borealis)",
        "Atlas [acting]",
        "Atlas - for now",
        "Atlas?",
        "~~Borealis~~ Atlas",
        "[[Teams/Atlas|our team]]",
        "[Atlas](../teams/atlas.md)",
        "&#65;tlas&nbsp;",
        "#atlas",
        "CN=Atlas,OU=Groups,DC=corp,DC=example",
        &format!("Atlas (https://www.notion.so/Atlas-{ID}?pvs=21)"),
        &format!("Atlas (../Teams%20{ID}/Atlas%20{ID}.html)"),
    ] {
        cases.file("s.csv", format!("Service,Owner\nledger,\"{owner}\""), "OWNS", &["team:atlas OWNS service:ledger"]);
    }
    for owner in [
        "@Inés Roy",
        "Ine\u{301}s Roy",
        "In&eacute;s Roy (on leave)",
        "CN=Roy\\, Inés,OU=Staff,DC=example",
        "Inés Roy;#14",
        "Roy, Inés; Roy, Inés",
    ] {
        cases.file(
            "s.csv",
            format!("Service,Owner\nledger,\"{owner}\""),
            "OWNS",
            &["person:ines-roy OWNS service:ledger"],
        );
    }
    cases.finish();
}

#[test]
fn and_parts_two_names_but_not_one() {
    let mut cases = Cases::default();
    let both = ["service:a DEPENDS_ON service:auth", "service:a DEPENDS_ON service:rates"];
    for cell in [
        "auth & rates",
        "auth (sync, cached), and rates (async)",
        "- auth\n- rates",
        "[[auth]] [[rates]]",
        "['auth', 'rates']",
    ] {
        cases.file("s.csv", format!("Service,Depends on\na,\"{cell}\""), "DEPENDS_ON", &both);
    }
    cases.file("s.csv", "Service,Owner\na,Trust and Safety", "OWNS", &["team:trust-and-safety OWNS service:a"]);
    let text = "Service,Depends on\nLedger (EU),\nLedger (US),\na,Ledger (US)";
    cases.file("s.csv", text, "DEPENDS_ON", &["service:a DEPENDS_ON service:ledger-us"]);
    cases.file(
        "s.csv",
        "Service,Tier,Version\na,\"2,0\",3.0",
        "ATTRIBUTE",
        &[r#"service:a ATTRIBUTE "2" name=tier"#, r#"service:a ATTRIBUTE "3.0" name=version"#],
    );
    cases.finish();
}

#[test]
fn a_comma_is_settled_by_the_other_cells_or_reported() {
    let mut cases = Cases::default();
    let expected = ["person:ada-obi OWNS service:a", "person:lin-park OWNS service:b"];
    cases.file("s.csv", "Service,Owner\na,\"Obi, Ada\"\nb,\"Park, Lin\"", "OWNS", &expected);
    let expected = ["team:atlas OWNS service:a", "team:borealis OWNS service:a", "team:atlas OWNS service:b"];
    cases.file("s.csv", "Service,Owner\na,\"Atlas, Borealis\"\nb,Atlas", "OWNS", &expected);
    cases.finish();
    let unsure = read("s.csv", "Service,Owner\na,\"Atlas, Borealis\"");
    assert!(
        unsure.lines_of("OWNS").is_empty()
            && unsure.problem_lines()[0].starts_with("2: \"Atlas, Borealis\" may be one person")
    );
}

#[test]
fn deciders_are_found_however_they_are_listed() {
    let record = |fields: &str| format!("{fields}\n\n## Context\n\nSlow.\n\n## Decision\n\nQueue it.\n");
    let expected =
        ["person:ada-obi DECIDED decision:src/adr/0001-q.md", "person:lin-park DECIDED decision:src/adr/0001-q.md"];
    let mut cases = Cases::default();
    for fields in [
        "Deciders: Obi, Ada; Park, Lin",
        "Deciders: @Ada Obi @Lin Park",
        "Deciders: @Ada Obi, @Lin Park, ~~@Sam Roy~~",
        "deciders:: [[People/Ada Obi]], [[lpark|Lin Park]]",
        "---\ndeciders:\n  - [[Ada Obi]]\n  - [[People/Lin Park#Role]]\n---",
        "Deciders:\n- Obi, Ada\n- Park, Lin",
        "Deciders: [@Ada Obi](https://wiki.example.com/people/1)[@Lin Park](https://wiki.example.com/people/2)",
        "Deciders: Ada Obi, Lin Park, [Name of approver]",
    ] {
        cases.file("adr/0001-q.md", record(fields), "DECIDED", &expected);
    }
    let files = Files::default()
        .with("adr/0001-q.md", record("Deciders: Obi, Ada"))
        .with("staff.csv", "Name,Email\nAda Obi,a@example.com");
    cases.expect("listed beside", &files.read("adr/0001-q.md"), "DECIDED", &expected[..1]);
    cases.finish();
}
