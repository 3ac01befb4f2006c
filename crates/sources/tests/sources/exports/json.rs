//! What holds for every JSON export.

use wherefore_sources::{Content, File, History, NoSurroundings, Reading, Settings, exports};

use crate::support::{Files, Printed, read};

fn issue(number: u32, summary: &str) -> String {
    format!(
        r#"{{"self": "https://j.example/rest/api/2/issue/{number}", "key": "OPS-{number}", "fields": {{"summary": "{summary}"}}}}"#
    )
}

#[test]
fn objects_are_found_in_lists_pages_lines_and_envelopes() {
    let (one, two) = (issue(1, "a [b] {c} \\\" \\\\"), issue(2, "é"));
    let expected = read("a.json", format!("[{one},{two}]")).lines();
    assert_eq!(expected.len(), 2);
    for text in [
        format!("[{one}][{two}]"),
        format!("[[{one}],\r\n[{two},]]"),
        format!("{one}\n{two}\n"),
        format!("\u{feff}{{\"names\": {{\"a\": [1]}}, \"issues\" : [{one}, {two}], \"total\": 2}}"),
        format!("[{{\"issues\": [{one}]}}, {{\"issues\": [{two}], \"more\": {{\"a\": \"]\"}}}}]"),
    ] {
        let reading = read("a.json", &text);
        assert_eq!((reading.lines(), reading.problem_lines()), (expected.clone(), vec![]), "{text}");
    }
    let utf16: Vec<u8> = format!("\u{feff}[{one},{two}]").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("A.JSON", utf16).lines(), expected);
}

#[test]
fn half_an_emoji_and_a_trailing_comma_are_mended() {
    let text = issue(1, r"\ud83d\ude00 cut,} \ud83d").replace("\"}}", "\",}}");
    assert_eq!(read("a.json", text).lines(), ["ticket:ops-1 DEFINED \"😀 cut,} \u{fffd}\""]);
}

#[test]
fn one_damaged_object_costs_only_itself() {
    let reading = read("a.json", format!("[{},\n{{\"key\":\n oops}},\n{}]", issue(1, "a"), issue(2, "b")));
    assert_eq!(reading.claims.len(), 2);
    assert_eq!(reading.problem_lines(), ["3: an object is not valid JSON (expected value) and was left out"]);
    assert!(!reading.unreadable);
}

#[test]
fn a_damaged_first_object_does_not_hide_an_export() {
    let pull = r#"{"number": 7, "title": "Fix", "state": "OPEN", "url": "https://github.com/o/r/pull/7"}"#;
    let reading = read("pulls.json", format!("[{},\n{pull}]", pull.replacen('7', "NaN", 1)));
    assert_eq!((reading.lines(), reading.problems.len()), (read("pulls.json", pull).lines(), 1));
    assert!(!reading.claims.is_empty());
}

#[test]
fn an_export_that_stops_short_is_unreadable_wherever_it_stops() {
    let whole = format!("{{\"issues\": [{}, {}]}}", issue(1, "a"), issue(2, "b"));
    for end in whole.find("summary").unwrap()..whole.len() {
        assert!(read("a.json", &whole[..end]).unreadable, "{}", &whole[..end]);
    }
}

#[test]
fn limits_are_named_with_their_settings() {
    let deep =
        issue(1, "a").replace("\"summary\"", &format!("\"x\": {}{}, \"summary\"", "[".repeat(200), "]".repeat(200)));
    let mut files = Files::default().with("a.json", deep).with("a.csv", "Summary,Issue key\nSlow,OPS-1\n");
    assert!(files.read("a.json").problem_lines()[0].contains("limits.nesting"));
    files.settings.limits.nesting = 300;
    assert_eq!(files.read("a.json").lines(), ["ticket:ops-1 DEFINED \"a\""]);
    files.settings.limits.export_bytes = 10;
    for path in ["a.json", "a.csv"] {
        let reading = files.read(path);
        assert!(reading.unreadable && reading.problem_lines()[0].contains("limits.export_bytes"), "{path}");
    }
}

fn file<'a>(path: &'a str, content: Content<'a>, settings: &'a Settings) -> File<'a> {
    File { source: "src", path, first_path: path, content, first_committed: None, around: &NoSurroundings, settings }
}

#[test]
fn other_files_are_left_to_other_readers_in_silence() {
    for (path, text) in [
        ("package.json", r#"{"name": "a", "fields": {"number": 1}}"#),
        ("users.json", r#"[{"name": "Ada", "email": "ada@example.com"}]"#),
        ("incidents.json", r#"{"incidents": [{"id": "INC-1", "number": 1, "title": "Outage"}]}"#),
        ("prices/2024-01-01.json", r#"[{"ts": 1, "price": 2}]"#),
        ("broken.json", r#"{"number": "#),
        ("incidents.csv", "Key,Summary,Severity\nINC-1,Outage,1\n"),
        ("empty.csv", ""),
    ] {
        let mut out = Reading::default();
        assert!(!exports::read(&file(path, Content::Bytes(text.as_bytes()), &Settings::default()), &mut out), "{path}");
        assert!(out.claims.is_empty() && out.problems.is_empty() && out.history == History::Replayed, "{path}");
    }
}

#[test]
fn a_large_export_is_handed_over_in_parts() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    let text: String = (1..=25_000).map(|number| issue(number, "a") + "\n").collect();
    std::fs::write(&saved, &text).unwrap();
    let mut parts = Vec::new();
    let mut count = |claims: Vec<_>| parts.push(claims.len());
    let mut out = Reading::streaming(&mut count);
    let content = Content::Disk { path: saved.path(), size: text.len() as u64 };
    assert!(exports::read(&file("a.jsonl", content, &Settings::default()), &mut out));
    let rest = out.claims.len();
    assert_eq!((parts, rest), (vec![20_000], 5_000));
}
