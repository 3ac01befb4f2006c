//! Each kind of table.

use wherefore_schema::Time;

use crate::support::{Files, Printed, read};

#[test]
fn a_directory_joins_accounts_and_says_who_left() {
    let text = "Full Name,E-mail,GitHub,Job title,Team,Reports to,Start date,End date,Salary
Ada Obi,Ada@example.com,ada,CTO,Atlas,,2020-01-06,9999-12-31,123456
\"Park, Lin\",lin@example.com,@lin,Engineer,Atlas,Ada Obi,2021-02-01,2025-03-31,654321";
    let reading = read("export.csv", text);
    reading.assert_has(&[
        r#"person:lin@example.com DEFINED "Lin Park""#,
        "person:ada@example.com SAME_AS person:@ada reason=one row of a directory",
        "person:lin@example.com MEMBER_OF team:atlas [2021-02-01, 2025-03-31)",
        "person:lin@example.com REPORTS_TO person:ada-obi [2021-02-01, 2025-03-31)",
    ]);
    assert_eq!(reading.lines_of("LEFT"), [r#"person:lin@example.com LEFT "left" [2025-03-31, ..)"#]);
    assert!(!format!("{:?}", reading.claims).contains("123456"), "a column that is not read is not quoted either");
}

#[test]
fn changing_jobs_is_not_leaving() {
    let text = "Name,Email,Title,Start,End,Status
Ada Obi,a@example.com,Engineer,2020-01-01,2021-12-31,
Ada Obi,a@example.com,Manager,2022-01-01,,
Lin Park,l@example.com,Intern,2020-01-01,2020-06-01,
Lin Park,l@example.com,Engineer,2023-01-01,,
Sam Roy,s@example.com,Engineer,,,Terminated";
    let expected =
        [r#"person:l@example.com LEFT "left" [2020-06-01, 2023-01-01)"#, r#"person:s@example.com LEFT "left""#];
    assert_eq!(read("people.csv", text).lines_of("LEFT"), expected);
}

#[test]
fn managers_may_be_given_by_number() {
    let text =
        "Employee ID,First name,Last name,Work email,Manager ID\n2,Lin,Park,l@example.com,1\n1,Ada,Obi,a@example.com,";
    read("hr.csv", text).assert_has(&[
        r#"person:l@example.com DEFINED "Lin Park""#,
        "person:l@example.com REPORTS_TO person:a@example.com",
    ]);
}

#[test]
fn memberships_and_shifts_are_told_apart_by_name_then_length() {
    let table = |end: &str| format!("Team,Person,Start,End\nAtlas,ada,2025-01-06 09:00,{end} 09:00");
    for (path, end, relation) in [
        ("x.csv", "2025-01-13", "ON_CALL_FOR"),
        ("x.csv", "2026-01-13", "MEMBER_OF"),
        ("team-rota.csv", "2026-01-13", "ON_CALL_FOR"),
        ("members.csv", "2025-01-13", "MEMBER_OF"),
    ] {
        let expected = format!("person:@ada {relation} team:atlas [2025-01-06T09:00:00Z, {end}T09:00:00Z)");
        read(path, table(end)).assert_has(&[&expected]);
    }
}

#[test]
fn shifts_leave_no_gap_and_no_overlap() {
    let expected = [
        "person:@ada ON_CALL_FOR team:atlas [2025-01-06, 2025-01-13)",
        "person:@lin ON_CALL_FOR team:atlas [2025-01-13, 2025-01-20)",
    ];
    for text in [
        "Team,On call,From,To\nAtlas,ada,2025-01-06,2025-01-12\nAtlas,lin,2025-01-13,2025-01-19",
        "Team,On call,From,To\nAtlas,ada,2025-01-06,2025-01-13\nAtlas,lin,2025-01-13,2025-01-20",
        "Week of,Team,On-call\n06/01/2025,Atlas,ada\n13/01/2025,Atlas,lin",
    ] {
        assert_eq!(read("x.csv", text).lines_of("ON_CALL_FOR"), expected, "{text}");
    }
}

#[test]
fn services_have_owners_dependencies_and_any_attribute() {
    let services = "Service,Owner,Depends on,Repo,Cost centre
ledger,Night Owls,\"auth, rates\",https://github.com/o/ledger.git,42
rates,Ada Obi,,,
auth,TBD,N/A,,";
    let files = Files::default()
        .with("s.csv", services)
        .with("people.csv", "Name,Email,Team\nAda Obi,a@example.com,Night Owls");
    let reading = files.read("s.csv");
    assert_eq!(reading.lines_of("OWNS"), ["team:night-owls OWNS service:ledger", "person:ada-obi OWNS service:rates"]);
    assert_eq!(reading.lines_of("DEPENDS_ON").len(), 2);
    reading.assert_has(&[
        r#"service:ledger ATTRIBUTE "42" name=cost_centre"#,
        "service:ledger CODE_IN repository:o/ledger",
    ]);
}

#[test]
fn the_smaller_kinds() {
    for (path, text, expected) in [
        ("x.csv", "name,owner\nledger,atlas", "team:atlas OWNS service:ledger"),
        ("x.tsv", "Consumer\tProvider\na\tb", "service:a DEPENDS_ON service:b"),
        ("deps.csv", "from,to\na,b", "service:a DEPENDS_ON service:b"),
        (
            "x.csv",
            "Service,Depends on,From,To\na,b,2024-01-01,2025-01-01",
            "service:a DEPENDS_ON service:b [2024-01-01, 2025-01-01)",
        ),
        ("x.csv", "Project,Members,Services\nApollo,\"Ada, Lin\",ledger", "person:lin MEMBER_OF project:apollo"),
        ("projects.csv", "Name,Owner,Services\nApollo,atlas,ledger", "project:apollo USES service:ledger"),
        ("x.csv", "Project,Decisions\nApollo,ADR-7", "decision:ref/src/#adr-7 AFFECTS project:apollo"),
        ("x.csv", "Person,Service\nAda Obi,ledger", "person:ada-obi WORKED_ON service:ledger"),
        ("x.csv", "Name,Team\nAda Obi,Atlas", "person:ada-obi MEMBER_OF team:atlas"),
        ("x.csv", "Team,Parent,Members\nAtlas,Eng,ada", "team:atlas PART_OF team:eng"),
        (
            "x.csv",
            "from,relation,to,since\nledger,OWNED_BY,Atlas,2025-01-01",
            "team:atlas OWNS service:ledger [2025-01-01, ..)",
        ),
        ("x.csv", "subject,predicate,object\nservice:ledger,SLA,99.9", r#"service:ledger ATTRIBUTE "99.9" name=sla"#),
    ] {
        let reading = read(path, text);
        reading.assert_has(&[expected]);
        assert_eq!(reading.problem_lines(), [""; 0], "{text}");
    }
}

#[test]
fn a_decision_log_has_lineage_people_and_reasons() {
    let text = "ID,Title,Date,Status,Decided by,Service,Rationale,Supersedes
D-1,Use cron,2024-01-05,Superseded by D-2,Ada Obi,ledger,,
D-2,Use a queue,2025-02-03,Approved,Lin Park,ledger,Cron lost jobs (ENG-4),D-1";
    read("log.csv", text).assert_has(&[
        r#"decision:src/log.csv#d-2 NUMBERED "2" series=d [2025-02-03, ..)"#,
        r#"decision:src/log.csv#d-2 STATUS "accepted" stated=Approved [2025-02-03, ..)"#,
        "person:lin-park DECIDED decision:src/log.csv#d-2 [2025-02-03, ..)",
        "decision:src/log.csv#d-2 SUPERSEDES decision:ref/src/#d-1 said_by=new",
        "decision:ref/src/#d-2 SUPERSEDES decision:src/log.csv#d-1 said_by=old",
        "decision:src/log.csv#d-2 BASED_ON ticket:eng-4 mentioned",
    ]);
}

#[test]
fn an_incident_has_a_named_cause_one_in_prose_or_none() {
    let text = "Incident,Title,Date,Services,Root cause,Resolved by
INC-1,Errors,2025-01-02,ledger,ledger-db,ada
INC-2,Slow,2025-02-02,ledger,A full disk,
INC-3,Down,2025-03-02,ledger,Under investigation,";
    let reading = read("x.csv", text);
    assert_eq!(reading.lines_of("CAUSED_BY"), ["incident:inc-1 CAUSED_BY service:ledger-db [2025-01-02, ..)"]);
    assert_eq!(
        reading.lines_of("SAYS"),
        [r#"incident:inc-2 SAYS "A full disk" role=cause title=Slow [2025-02-02, ..)"#]
    );
    reading.assert_has(&["person:@ada RESOLVED incident:inc-1 [2025-01-02, ..)"]);
}

#[test]
fn data_that_is_not_about_the_company_is_not_read() {
    for (path, text) in [
        ("customers.csv", "name,email\nAda Obi,a@example.com"),
        ("x.csv", "name,status\nred,on"),
        ("x.csv", "id,title,date\n1,Dune,1965-08-01"),
        ("x.csv", "source,target\nhello,bonjour"),
    ] {
        let mut files = Files::default().with(path, text);
        assert!(files.read(path).claims.is_empty() && files.read(path).problems.len() == 1, "{text}");
        files.first_committed = Some(Time(0));
        assert!(files.read(path).problems.is_empty() && files.read(path).skipped.is_some(), "{text}");
    }
}

#[test]
fn in_git_a_cell_that_may_have_changed_starts_with_its_commit() {
    for (text, expected) in [
        (
            "Name,Email,Title,Team,Start\nAda Obi,a@example.com,CTO,Atlas,2020-01-06",
            "person:a@example.com MEMBER_OF team:atlas",
        ),
        ("Project,Members,Start\nApollo,ada,2020-01-06", "person:@ada MEMBER_OF project:apollo"),
        (
            "ADR,Title,Status,Date\n1,Use cron,Accepted,2020-01-06",
            r#"decision:src/x.csv#1 STATUS "accepted" stated=Accepted"#,
        ),
    ] {
        let mut files = Files::default().with("x.csv", text);
        files.read("x.csv").assert_has(&[&format!("{expected} [2020-01-06, ..)")]);
        files.first_committed = Some(Time(0));
        files.read("x.csv").assert_has(&[expected]);
    }
}
