use wherefore_schema::Evidence;
use wherefore_sources::{Reading, people};

use crate::support::Printed;

fn ids(field: &str) -> Vec<String> {
    let (mut out, evidence) = (Reading::default(), Evidence::at_line(1, field, "test"));
    let people = people::split(field).into_iter().filter_map(|text| people::person(&mut out, text, &evidence));
    people.map(|id| id.slug().to_string()).collect()
}

#[test]
fn lists_are_split_however_they_are_written() {
    for field in [
        "Ada Quill, Bo Reyes",
        "Ada Quill and Bo Reyes",
        "Ada Quill, and Bo Reyes.",
        "Ada Quill; Bo Reyes",
        "- Ada Quill\n- Bo Reyes\n",
        "1. Ada Quill\n2. Bo Reyes",
        "[Ada Quill, Bo Reyes]",
        "\"Ada Quill, Bo Reyes\"",
        "\"Ada Quill\", \"Bo Reyes\"",
        "**Ada Quill** (chair, and scribe) & Bo Reyes [security]",
        "Ada Quill<br>Bo Reyes - on leave",
        "[Ada Quill](https://example.com/ada) [Bo Reyes](https://example.com/bo)",
    ] {
        assert_eq!(ids(field), ["ada-quill", "bo-reyes"], "{field}");
    }
    assert_eq!(ids("Cy Marsh, Jr. <cy@example.com>, Bo Reyes"), ["cy@example.com", "bo-reyes"]);
    assert_eq!(ids("\"Quill, Ada\" <ada@example.com> Bo <bo@example.com>"), ["ada@example.com", "bo@example.com"]);
    assert_eq!(ids("@ada @bo"), ["@ada", "@bo"]);
}

#[test]
fn an_address_comes_before_a_handle_and_a_handle_before_a_name() {
    assert_eq!(ids("Ada Quill <ada at example.org>"), ["ada@example.org"]);
    assert_eq!(ids("Ada Quill (@AdaQ)"), ["@adaq"]);
    assert_eq!(ids("[Ada Quill](https://github.com/adaq)"), ["@adaq"]);
    assert_eq!(ids("[Ada](mailto:ada@example.org)"), ["ada@example.org"]);

    let (mut out, evidence) = (Reading::default(), Evidence::at_line(1, "x", "test"));
    people::person(&mut out, "Ada Quill (@adaq) <ada@example.org>", &evidence);
    out.assert_has(&[
        "person:ada@example.org NAMED \"Ada Quill\"",
        "person:ada@example.org SAME_AS person:@adaq reason=an address and a handle written together",
    ]);
}

#[test]
fn placeholders_bots_teams_and_sentences_are_nobody() {
    for field in [
        "TBD",
        "N/A",
        "<name>",
        "{list everyone involved}",
        "{{ author }}",
        "renovate[bot]",
        "@release-bot",
        "@acme/platform",
        "whoever happened to be in the room on that day",
    ] {
        assert_eq!(ids(field), [""; 0], "{field}");
    }
}
