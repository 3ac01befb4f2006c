//! The exports of directories, HR systems and service desks, and advice where a header isn't understood.

use super::{Cases, as_advised};
use crate::support::{Printed, read};

#[test]
fn directories_and_hr_systems_give_teams_managers_and_leavers() {
    let mut cases = Cases::default();
    for text in [
        // Okta's report, and its API's fields.
        "user.id,user.status,user.login,user.firstName,user.lastName,user.email,user.department,user.manager\n00u1,DEPROVISIONED,l@example.com,Lin,Park,l@example.com,Atlas,Ada Obi",
        "id,status,profile.firstName,profile.lastName,profile.email,profile.department,profile.manager\n00u1,SUSPENDED,Lin,Park,l@example.com,Atlas,Ada Obi",
        // BambooHR.
        "\"Last name, First name\",Employee #,Status,Employment Status,Department,Work Email,Reporting to\n\"Park, Lin\",7,Inactive,Full-Time,Atlas,l@example.com,\"Obi, Ada\"",
        // Workday.
        "Worker,Employee ID,Active Status,Supervisory Organization,Manager - Level 01,Worker's Manager,Primary Work Email\nLin Park (7),7,No,Atlas (Ada Obi (3)),Sam Roy,Ada Obi (3),l@example.com",
        // ServiceNow, Entra and GAM.
        "user_name,name,email,active,department,manager\nlpark,Lin Park,l@example.com,false,Atlas,Ada Obi",
        "userPrincipalName,displayName,accountEnabled,department,managerDisplayName\nl@example.com,Lin Park,False,Atlas,Ada Obi",
        "primaryEmail,name.fullName,suspended,archived,department,manager\nl@example.com,Lin Park,False,True,Atlas,Ada Obi",
        "Name,E-mail (work),Current team,Line manager's name,Left?\nLin Park,l@example.com,Atlas,Ada Obi,Yes",
    ] {
        cases.file("export.csv", text, "LEFT", &[r#"person:l@example.com LEFT "left""#]);
        let reading = read("export.csv", text);
        let links = [reading.lines_of("MEMBER_OF"), reading.lines_of("REPORTS_TO")].concat();
        if links != ["person:l@example.com MEMBER_OF team:atlas", "person:l@example.com REPORTS_TO person:ada-obi"] {
            cases.0.push(format!("{text}\n  {links:?}"));
        }
    }
    cases.finish();
}

#[test]
fn service_desks_give_services_dependencies_and_incidents() {
    let mut cases = Cases::default();
    let owners = ["person:ada-obi OWNS service:ledger", "team:atlas OWNS service:ledger"];
    cases.file("export.csv", "name,owned_by,support_group,operational_status,busines_criticality\nledger,Ada Obi,Atlas,Operational,1 - most critical", "OWNS", &owners);
    cases.file(
        "export.csv",
        "Business application,IT Application owner,Support group\nledger,Ada Obi,Atlas",
        "OWNS",
        &owners,
    );
    cases.file(
        "export.csv",
        "parent,type,child\nledger,Depends on::Used by,rates",
        "DEPENDS_ON",
        &["service:ledger DEPENDS_ON service:rates"],
    );
    let text = "number,opened_at,short_description,cmdb_ci,state,resolved_by,impact\nINC0010023,2025-01-02 00:00:00,Errors,ledger,Closed,Ada Obi,2 - Medium";
    cases.file("export.csv", text, "AFFECTS", &["incident:inc0010023 AFFECTS service:ledger [2025-01-02, ..)"]);
    let text = "Incident ID,Incident Number,Description,Service Name,Created At,Resolved By User Name\nPXYZABC,88,Errors,ledger,2025-01-02T00:00:00,Ada Obi";
    cases.file("export.csv", text, "DEFINED", &[r#"incident:pxyzabc DEFINED "Errors" [2025-01-02, ..)"#]);
    cases.finish();
}

#[test]
fn a_column_that_may_matter_is_reported_with_a_mapping_that_reads_it() {
    let text = "Name,Email,Team,Resignation effective\nLin Park,l@example.com,Atlas,2025-03-31";
    as_advised("staff [2025].csv", text).assert_has(&[r#"person:l@example.com LEFT "left" [2025-03-31, ..)"#]);
    as_advised("services.csv", "Service,Accountable party,Tier\nledger,Atlas,1")
        .assert_has(&["team:atlas OWNS service:ledger"]);
    as_advised("x.csv", "Nr,Produkt,Owner,Owner\n1,ledger,Atlas,").assert_has(&["team:atlas OWNS service:ledger"]);
    as_advised("x.csv", "Ada Obi,4000\nLin Park,5000").assert_has(&[r#"person:ada-obi DEFINED "Ada Obi""#]);
    let unsure = read("staff.csv", "Name,Email,Status\nLin Park,l@example.com,Garden");
    assert!(unsure.problem_lines()[0].starts_with("2: the status \"Garden\" is not known"));
}

#[test]
fn a_list_of_owners_that_is_not_read_is_reported_with_a_mapping_that_reads_it() {
    for (path, text) in [
        ("estate.toml", "[ledger]\nsteward = 'atlas'\n[rates]\nsteward = 'atlas'\n[auth]\nsteward = 'atlas'"),
        (
            "estate.yml",
            "things:\n- {id: ledger, steward: atlas}\n- {id: rates, steward: atlas}\n- {id: auth, steward: atlas}",
        ),
        (
            "estate.json",
            r#"{"ledger": {"custodians": ["atlas"]}, "rates": {"custodians": ["atlas"]}, "auth": {"custodians": ["atlas"]}}"#,
        ),
    ] {
        as_advised(path, text).assert_has(&["team:atlas OWNS service:ledger"]);
    }
    assert!(read("files.yml", "- {name: a, owner: www, mode: 644}\n".repeat(4)).problems.is_empty());
}
