use proptest::{prelude::*, test_runner::RngSeed};
use wherefore_schema::Evidence;
use wherefore_sources::{Content, File, NoSurroundings, Reading, Settings, people, prose};

/// Each target as `what is written -> node`.
fn targets(text: &str) -> Vec<String> {
    let file = File {
        source: "src",
        path: "docs/a.md",
        first_path: "docs/a.md",
        content: Content::Bytes(b""),
        first_committed: None,
        around: &NoSurroundings,
        settings: &Settings::default(),
    };
    let (mut out, evidence) = (Reading::default(), Evidence::at_line(1, text, "test"));
    let found = prose::targets(&file, text).into_iter();
    found.map(|(place, target)| format!("{} -> {}", &text[place], target.node(&file, &mut out, &evidence))).collect()
}

#[test]
fn keys_and_record_numbers_are_found() {
    assert_eq!(
        targets("See OPS-12, fix/B2B-7-retry, acme/shop#3 and ADR 12 (not ADR-0013 or pep8)."),
        [
            "OPS-12 -> ticket:ops-12",
            "B2B-7 -> ticket:b2b-7",
            "acme/shop#3 -> ticket:acme/shop#3",
            "ADR 12 -> decision:ref/src/docs#adr-12",
            "ADR-0013 -> decision:ref/src/docs#adr-13",
            "pep8 -> decision:ref/src/docs#pep-8",
        ]
    );
}

#[test]
fn what_only_looks_like_a_key_is_not_one() {
    let text = "UTF-8 SHA-256 CVE-2024-1234 ISO-8601 GPL-3.0 US-EAST-1 RFC 3339 X-1 web-1 a sip 2 AB-12ab docs/a.md#3";
    assert_eq!(targets(text), [""; 0]);
}

#[test]
fn links_lead_to_what_they_name() {
    for (url, node) in [
        ("https://acme.atlassian.net/browse/OPS-12?focus=1", "ticket:ops-12"),
        ("https://acme.atlassian.net/jira/boards/1?selectedIssue=OPS-4", "ticket:ops-4"),
        ("https://linear.app/acme/issue/OPS-5/slow-login", "ticket:ops-5"),
        ("https://github.com/Acme/Shop/issues/3#issuecomment-9", "ticket:acme/shop#3"),
        ("https://github.com/acme/shop/pull/4/files", "pull_request:acme/shop#4"),
        ("https://github.com/acme/shop/blob/main/docs/b.md", "document:ref/src#acme/shop/docs/b.md"),
        ("https://acme.slack.com/archives/C01/p1700000000000100?thread_ts=1", "message:C01/1700000000.000100"),
        ("https://acme.pagerduty.com/incidents/Q1AB", "incident:q1ab"),
    ] {
        assert_eq!(
            targets(&format!("As [said]({url}). Also {url}.")),
            [format!("{url} -> {node}"), format!("{url} -> {node}")]
        );
    }
    assert_eq!(targets("https://example.com/SKU-12"), [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_breaks_them(text in r#"(ADR|OPS|://|https|[-#/ ,@<>()\[\]".]|é|\u{a0}| and | at |1|2|a|\n){0,24}"#) {
        for found in targets(&text) {
            prop_assert!(text.contains(found.split(" -> ").next().unwrap()));
        }
        for piece in people::split(&text) {
            prop_assert!(people::Written::parse(piece) != Some(people::Written::default()));
        }
    }
}
