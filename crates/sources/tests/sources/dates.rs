use proptest::{prelude::*, test_runner::RngSeed};
use wherefore_sources::{
    DateOrder::{DayFirst, MonthFirst},
    dates::{DateProblem, find, parse, settle},
};

#[test]
fn every_spelling_of_a_day() {
    let spellings = "2025-03-14|2025/3/14|2025.03.14|20250314|14/03/2025|3/14/25|14.03.2025|14. 3. 2025|14-03-25|\
        14 March 2025|14th of March, 2025|March 14, 2025|Mar. 14th 2025|14-Mar-2025|14/Mar/25|14MAR2025|2025-Mar-14|\
        Friday, March 14, 2025|Fri 14 Mar 2025|14. März 2025|14 mars 2025|14 de marzo de 2025|14 maart 2025|\
        2025年3月14日|45730|1741910400|1741910400000|**2025-03-14**|2025-03-14 (revised later)|14/mars/25|14 марта 2025";
    for spelling in spellings.split('|') {
        assert_eq!(parse(spelling, None).map(|t| t.to_string()), Ok("2025-03-14T00:00:00Z".into()), "{spelling}");
    }
}

#[test]
fn every_spelling_of_a_moment() {
    let spellings = "2025-03-14T13:05:00Z|2025-03-14 13:05|2025-03-14T21:05:00.123+0800|2025-03-14T08:05:00-05:00|\
        14/Mar/25 1:05 PM|3/14/2025 1:05:00 p.m.|Fri, 14 Mar 2025 14:05:00 +0100|Fri Mar 14 14:05:00 2025 +0100|\
        Fri Mar 14 13:05:00 UTC 2025|March 14, 2025 at 6:05am PDT|2025-03-14 15:05 GMT+2|20250314T130500Z|\
        14.03.2025, 14:05 (CET)|2025-03-14 13:05:00+00";
    for spelling in spellings.split('|') {
        assert_eq!(parse(spelling, None).map(|t| t.to_string()), Ok("2025-03-14T13:05:00Z".into()), "{spelling}");
    }
    assert_eq!(parse("14/Mar/25 12:10 AM", None).unwrap().to_string(), "2025-03-14T00:10:00Z");
}

#[test]
fn a_month_is_its_first_day() {
    for spelling in ["March 2025", "2025-03", "03/2025"] {
        assert_eq!(parse(spelling, None).unwrap().date(), "2025-03-01");
    }
}

#[test]
fn an_ambiguous_date_needs_an_order() {
    let problem = parse("03/04/2025", None).unwrap_err();
    assert!(matches!(problem, DateProblem::Ambiguous(_)) && problem.to_string().contains("date_order"));
    assert_eq!(parse("03/04/2025", Some(DayFirst)).unwrap().date(), "2025-04-03");
    assert_eq!(parse("03/04/2025", Some(MonthFirst)).unwrap().date(), "2025-03-04");
    assert_eq!(parse("04/04/2025", None).unwrap().date(), "2025-04-04");
    assert_eq!(settle(["03/04/2025", "2025-01-31", "25/04/2025"]), Some(DayFirst));
    assert_eq!(settle(["03/04/2025", "on 4/25/2025"]), Some(MonthFirst));
    assert_eq!(settle(["03/04/2025"]), None);
    assert_eq!(settle(["25/04/2025", "04/25/2025"]), None);
}

#[test]
fn broken_dates_are_told_from_other_text() {
    for text in ["2024-11-1o", "2024-31-02", "YYYY-MM-DD", "31/02/2025", "30 February 2025", "2025-03-14 25:61"] {
        assert!(matches!(parse(text, None), Err(DateProblem::Broken(_))), "{text}");
    }
    for text in ["", "soon", "12", "v1.2"] {
        assert!(matches!(parse(text, None), Err(DateProblem::NotADate(_))), "{text}");
    }
}

#[test]
fn dates_are_found_in_prose_and_versions_are_not() {
    let line = "Née 2024-01-05-outage.md; v1.2.23, 10.1.2.2020 and 5 out of 2000 failed on 3 March 2025 at 09:30 UTC.";
    let found = find(line);
    assert_eq!(found.iter().map(|date| date.text).collect::<Vec<_>>(), ["2024-01-05", "3 March 2025 at 09:30 UTC"]);
    assert_eq!(&line[found[1].range.clone()], found[1].text);
    assert_eq!(found[1].time(None).unwrap().to_string(), "2025-03-03T09:30:00Z");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_found_parses_to_the_same_time(text in "(20[0-9]{2}|[0-9]{1,2}|Mar|é|[-/.:, T]){0,14}") {
        for date in find(&text) {
            prop_assert_eq!(date.time(Some(DayFirst)), parse(date.text, Some(DayFirst)));
        }
    }
}
