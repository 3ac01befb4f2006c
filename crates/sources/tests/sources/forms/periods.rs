//! Shifts, periods and leavers.

use super::{Cases, files::xlsx};
use crate::support::{Printed, read};

const WEEK: &[&str] = &["person:ada-obi ON_CALL_FOR team:atlas [2025-01-06, 2025-01-13)"];

#[test]
fn a_range_may_be_one_cell() {
    let mut cases = Cases::default();
    for range in [
        "2025-01-06 - 2025-01-12",
        "2025-01-06/2025-01-12",
        "6–12 Jan 2025",
        "Jan 6 - 12, 2025",
        "Jan 6 – Jan 12, 2025",
        "06.01.-12.01.2025",
        "6 January to 12 January 2025",
    ] {
        cases.file("rota.csv", format!("Team,Who,Dates\nAtlas,Ada Obi,\"{range}\""), "ON_CALL_FOR", WEEK);
    }
    cases.file(
        "rota.csv",
        "Team,Who,Week\nAtlas,Ada Obi,30 Dec - 5 Jan 2025",
        "ON_CALL_FOR",
        &["person:ada-obi ON_CALL_FOR team:atlas [2024-12-30, 2025-01-06)"],
    );
    cases.file(
        "members.csv",
        "Person,Team,Period\nAda Obi,Atlas,March 2021 – present",
        "MEMBER_OF",
        &["person:ada-obi MEMBER_OF team:atlas [2021-03-01, ..)"],
    );
    cases.finish();
}

#[test]
fn times_and_zones_may_be_anywhere() {
    let night = &["person:ada-obi ON_CALL_FOR team:atlas [2025-07-01T22:00:00Z, 2025-07-02T12:00:00Z)"];
    let mut cases = Cases::default();
    for text in [
        "Team,Who,Date,Start,End\nAtlas,Ada Obi,2025-07-01,22:00,12:00",
        "Team,Who,Date,Hours\nAtlas,Ada Obi,2025-07-01,22:00-12:00",
        "Team,Who,Start (ET),End (ET)\nAtlas,Ada Obi,2025-07-01 18:00,2025-07-02 08:00",
        "Team,Who,From,To\nAtlas,Ada Obi,2025-07-01 23:00 Europe/London,2025-07-02 13:00 Europe/London",
        "Team,Who,From,To,TZ\nAtlas,Ada Obi,2025-07-02 03:30,2025-07-02 17:30,UTC+5:30",
        "Team,Who,From,To,Time zone\nAtlas,Ada Obi,2025-07-01 15:00,2025-07-02T12:00:00Z,Pacific Time (US & Canada)",
        "Team,Who,Date\nAtlas,Ada Obi,\"July 2, 2025 12:00 AM (GMT+2) → 2:00 PM\"",
        "Subject,Start Date,Start Time,End Date,End Time,All Day Event\nAtlas on-call: Ada Obi,1 Jul 2025,10:00 PM,2 Jul 2025,12:00 PM,False",
    ] {
        cases.file("rota.csv", text, "ON_CALL_FOR", night);
    }
    let book = xlsx(&[(
        "Rota",
        "Team,Who,Start date,Start time,End date,End time\nAtlas,Ada Obi,@45839,@0.9166666667,@45840,@0.5",
    )]);
    cases.file("x.xlsx", book, "ON_CALL_FOR", night);
    cases.finish();
    let unsure = read("rota.csv", "Team,Who,From,To,Zone\nAtlas,Ada Obi,2025-07-01 09:00,2025-07-02 09:00,Head office");
    assert!(unsure.lines_of("ON_CALL_FOR").is_empty() && unsure.problem_lines()[0].contains("not a known time zone"));
}

#[test]
fn a_rota_may_be_a_grid_or_a_sheet_for_each_team() {
    let mut cases = Cases::default();
    cases.file(
        "rota.csv",
        "From,To,Atlas on-call,Notes\n2025-01-06,2025-01-12,Ada Obi,Swapped With Lin",
        "ON_CALL_FOR",
        WEEK,
    );
    cases.file("rota.csv", "Team,2025-01-06,2025-01-13\nAtlas,Ada Obi,", "ON_CALL_FOR", WEEK);
    cases.file("rota.csv", "Week of,Atlas\n45663,Ada Obi", "ON_CALL_FOR", WEEK);
    cases.file("atlas-rota.csv", "Name,6 Jan 2025,13 Jan 2025\nAda Obi,x,", "ON_CALL_FOR", WEEK);
    cases.file("Atlas on-call 2025.csv", "Week commencing,Engineer\n2025-01-06,Ada Obi", "ON_CALL_FOR", WEEK);
    let expected = [WEEK[0], "person:lin-park ON_CALL_FOR team:borealis [2025-01-06, 2025-01-13)"];
    let sheet = |name: &str| format!("Person,Start,End\n{name},2025-01-06,2025-01-12");
    cases.file(
        "on-call.xlsx",
        xlsx(&[("Atlas", &sheet("Ada Obi")), ("Team Borealis", &sheet("Lin Park"))]),
        "ON_CALL_FOR",
        &expected,
    );
    let expected = [
        format!("{} role=primary [2025-01-06, 2025-01-13)", &WEEK[0][..37]),
        "person:lin-park ON_CALL_FOR team:atlas role=secondary [2025-01-06, 2025-01-13)".into(),
    ];
    cases.file(
        "rota.csv",
        "Week,Atlas (primary),Atlas (backup)\n2025-01-06,Ada Obi,Lin Park",
        "ON_CALL_FOR",
        &[&expected[0], &expected[1]],
    );
    cases.finish();
}

#[test]
fn a_rota_may_be_a_calendar() {
    let calendar = |name: &str, events: &[&str]| {
        let events: String = events.iter().map(|event| format!("BEGIN:VEVENT\nUID:1\n{event}\nEND:VEVENT\n")).collect();
        format!("BEGIN:VCALENDAR\nX-WR-CALNAME:{name}\n{events}END:VCALENDAR\n").replace('\n', "\r\n")
    };
    let mut cases = Cases::default();
    let event = "DTSTART;VALUE=DATE-TIME:20250106T000000Z\nDTEND:20250113T000000Z\nATTENDEE:ada@example.com\nSUMMARY:On Call - Ada Obi - Atl\n as";
    cases.file("feed.ics", calendar("", &[event]), "ON_CALL_FOR", &[&WEEK[0].replace("ada-obi", "ada@example.com")]);
    let event = "DTSTART;VALUE=DATE:20250106\nDTEND;VALUE=DATE:20250113\nSUMMARY:Ada Obi";
    cases.file("basic.ics", calendar("Atlas on-call", &[event]), "ON_CALL_FOR", WEEK);
    let series = "DTSTART;TZID=W. Europe Standard Time:20250310T090000\nDURATION:P1W\nRRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3\nSUMMARY:On-call: Ada Obi";
    let swap =
        "RECURRENCE-ID:20250310T080000Z\nDTSTART:20250310T080000Z\nDTEND:20250317T080000Z\nSUMMARY:On-call: Lin Park";
    let expected = [
        "person:ada-obi ON_CALL_FOR team:atlas [2025-03-24T08:00:00Z, 2025-03-31T07:00:00Z)",
        "person:ada-obi ON_CALL_FOR team:atlas [2025-04-07T07:00:00Z, 2025-04-14T07:00:00Z)",
        "person:lin-park ON_CALL_FOR team:atlas [2025-03-10T08:00:00Z, 2025-03-17T08:00:00Z)",
    ];
    cases.file("x.ics", calendar("Atlas", &[series, swap]), "ON_CALL_FOR", &expected);
    cases.finish();
    assert!(read("x.ics", calendar("Birthdays", &[event])).skipped.is_some());
    assert!(
        read("x.ics", calendar("Atlas", &[&series.replace("WEEKLY", "MONTHLY")])).problem_lines()[0]
            .starts_with("3: this shift was left out")
    );
}

#[test]
fn only_leavers_have_left() {
    let mut cases = Cases::default();
    let row =
        |header: &str, value: &str| format!("Name,Email,Hire date,{header}\nLin Park,l@example.com,2020-01-06,{value}");
    for none in [
        "00/00/0000",
        "1900-01-01",
        "1/0/1900",
        "30.12.1899",
        "0001-01-01T00:00:00",
        "1970-01-01",
        "0",
        "31-DEC-4712",
        "-",
    ] {
        cases.file("staff.csv", row("Termination date", none), "LEFT", &[]);
    }
    for here in ["On leave", "Inactive - parental leave", "Notice period", "Fixed term", "PASSWORD_EXPIRED"] {
        cases.file("staff.csv", row("Status", here), "LEFT", &[]);
    }
    cases.file("staff.csv", row("Status,Termination date", "Active,2018-05-31"), "LEFT", &[]);
    for gone in
        ["Ex-employee", "Left the company", "Terminated - Voluntary", "No longer employed", "Disabled", "Past employee"]
    {
        cases.file("staff.csv", row("Status", gone), "LEFT", &[r#"person:l@example.com LEFT "left""#]);
    }
    for header in ["Last day of employment", "Date of exit", "Separation Date", "Employment end date", "Offboarded on"]
    {
        cases.file(
            "staff.csv",
            row(header, "2025-03-31"),
            "LEFT",
            &[r#"person:l@example.com LEFT "left" [2025-03-31, ..)"#],
        );
    }
    cases.finish();
}
