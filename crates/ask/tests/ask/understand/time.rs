//! Dates in words, periods, and dates given by events. The clock says Saturday 17 October 2026.

use wherefore_tools::Outcome;

use super::support::{ask, check_readings, names, on_each_store};

#[test]
fn dates_and_periods() {
    check_readings(
        "
the owner of tracker, as of 2025-03-03
  who owned tracker on the 3rd of March last year
  On Mar 3, 2025, who owned tracker?
  tracker owner as at 03.03.2025
the owner of tracker, as of 2026-10-13
  who owned tracker last Tuesday
  who owned tracker four days ago
the owner of tracker, from 2026-06-01 to 2026-06-30
  who owned tracker last June
the owner of tracker, from 2025-04-01 to 2025-06-30
  who owned tracker in Q2 2025
  who owned tracker from April to June 2025
the owner of tracker, as of 2025-06-09
  who owned tracker before ADR 2
the owner of tracker, as of 2025-04-01
  who owned tracker during INC-1
the owner of tracker
  I joined last week, who owns tracker?
what changed, from 2026-01-05 to 2026-02-01
  I left for a trip on 5 January 2026. What changed between then and 1 February 2026?
",
    );
}

#[test]
fn a_date_changes_the_answer_and_one_that_cannot_be_read_is_never_today() {
    on_each_store(|workspace| {
        assert_eq!(names(&ask(workspace, "who owned parcel-router during INC-1"), "owner"), ["Otter"]);
        assert_eq!(names(&ask(workspace, "who owns parcel-router"), "owner"), ["Heron"]);
        for when in ["on 30 February 2025", "on 03/04/2025", "before the merger", "at Christmas"] {
            let answer = ask(workspace, &format!("who owned parcel-router {when}?"));
            assert!(
                matches!(answer.status, Outcome::NotUnderstood | Outcome::UnknownEntity),
                "{when}: {}",
                answer.text
            );
        }
    });
}
