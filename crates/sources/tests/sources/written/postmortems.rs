use wherefore_schema::{Kind, Relation};
use wherefore_sources::Reading;

use super::Said;
use crate::support::{Printed, read};

const BODY: &str = "## Impact\n\nNo orders for an hour.\n\n## Timeline\n\n- 09:10 Paged.\n\n## Action items\n\n\
    - Add an alert, because we had none.\n";

fn report(middle: &str) -> Reading<'static> {
    read("incidents/2024-03-15-orders.md", format!("# Orders were down\n\n{middle}\n\n{BODY}"))
}

#[test]
fn fields_name_the_key_services_cause_and_resolver() {
    let head =
        "---\nid: INC-7\ndate: 2024-03-15\nservices: [orders, cart]\ncaused_by: ledger-api\nresolved_by: Ada Obi\n---";
    let read = read("postmortems/orders.md", format!("{head}\n# Orders were down\n\n{BODY}"));
    read.assert_has(&[
        "incident:inc-7 AFFECTS service:orders",
        "incident:inc-7 AFFECTS service:cart",
        "incident:inc-7 CAUSED_BY service:ledger-api",
        "person:ada-obi RESOLVED incident:inc-7",
    ]);
    assert_eq!(read.day(), Some("2024-03-15"));
}

#[test]
fn stated_possible_and_absent_causes_are_kept_apart() {
    let causes = |middle: &str| {
        let read = report(middle);
        assert!(read.kind() == Some(Kind::Incident) && read.of(Relation::CausedBy).is_empty());
        (read.passages("cause").join("|"), read.passages("possible_cause").join("|"))
    };
    assert_eq!(causes("## Root cause\n\nA disk filled."), ("A disk filled.".into(), String::new()));
    for prose in ["It failed because a disk filled.", "We accidentally deleted it.", "It was due\nto a full disk."] {
        assert_eq!(causes(&format!("## Summary\n\n{prose}")), (String::new(), prose.into()));
    }
    for open in ["", "## Root cause\n\nUnknown.", "## Root cause\n\nThe cause was never found.", "Root cause: TBD"] {
        assert_eq!(causes(open), Default::default(), "{open}");
    }
}

#[test]
fn the_date_comes_from_a_field_then_the_name_then_the_title() {
    assert_eq!(report("**Date:** March 12-14, 2024").day(), Some("2024-03-12"));
    let titled = |path: &str| read(path, format!("# 2024-01-02, Orders were down\n\n{BODY}"));
    assert_eq!(titled("incidents/2024-03-15-orders.md").day(), Some("2024-03-15"));
    assert_eq!(titled("incidents/orders.md").day(), Some("2024-01-02"));
}

#[test]
fn a_report_is_known_by_its_sections_and_a_guide_or_form_is_not_one() {
    let kind = |path: &str, title: &str| read(path, format!("# {title}\n\n{BODY}")).kind();
    assert_eq!(kind("notes/orders.md", "Orders outage"), Some(Kind::Incident));
    assert_eq!(kind("incidents/README.md", "Incidents"), Some(Kind::Document));
    assert_eq!(kind("incidents/writing.md", "How to write a postmortem"), Some(Kind::Document));
    assert_eq!(kind("incidents/postmortem-template.md", "Title"), None);
}
